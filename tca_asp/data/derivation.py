"""The two derivation operators of a Boolean matrix, on which every closure rests."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tca_asp.data.bits import (
    Flags,
    Words,
    chunks,
    intersect,
    mask_of,
    members,
    pack,
    sizes,
    to_ints,
    unpack,
)
from tca_asp.data.deadline import Deadline


class Derivation:
    """The matrix's rows are the items of extents, and its columns those of intents.

    Many sets at once are rows of words. A single set is a Python integer, which is far quicker.
    """

    def __init__(self, matrix: Flags) -> None:
        self.matrix = matrix
        self.extent_items, self.intent_items = matrix.shape
        self.everyone: int = (1 << self.extent_items) - 1

    @cached_property
    def rows(self) -> Words:
        return pack(self.matrix)

    @cached_property
    def columns(self) -> Words:
        return pack(self.matrix.T)

    @cached_property
    def holders(self) -> list[int]:
        """`columns`, each as an integer."""
        return to_ints(self.matrix.T)

    def extents_of(self, intents: Words) -> Words:
        return intersect(intents, self.columns, self.extent_items)

    def intents_of(self, extents: Words) -> Words:
        return intersect(extents, self.rows, self.intent_items)

    def column_intents(self, deadline: Deadline) -> Words:
        """For each column, those that contain it."""
        intents = np.zeros((self.intent_items, self.rows.shape[1]), np.uint64)
        for part in chunks(len(intents), self.rows.shape[1]):
            deadline.check()
            intents[part] = self.intents_of(self.columns[part])
        return intents

    def irreducible_columns(self, intents: Words, deadline: Deadline) -> Iterator[Flags]:
        """For each column that is no intersection of larger ones, those that equal it.

        `intents` is `column_intents`.
        """
        supports = sizes(self.columns)
        for part in chunks(len(intents), max(self.columns.shape[1], self.intent_items // 8)):
            deadline.check()
            around = unpack(intents[part], self.intent_items)
            equal = around & (supports == supports[part, None])
            yield equal[sizes(self.extents_of(pack(around & ~equal))) > supports[part]]

    def extent(self, intent: int) -> int:
        """The rows that hold all these columns."""
        extent, holders = self.everyone, self.holders
        for column in members(intent):
            extent &= holders[column]
        return extent

    def intent(self, extent: int, among: int | None = None) -> int:
        """The columns that all these rows hold, of `among` or of all."""
        columns = range(self.intent_items) if among is None else members(among)
        holders = self.holders
        return mask_of(column for column in columns if not extent & ~holders[column])
