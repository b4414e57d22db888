"""Ganter and Wille's arrow relations, in a lattice kind's own matrix."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.results import Items
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Flags, Ints, unpack
from tca_asp.concepts.irreducibles import ItemNames, Named
from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.kinds import Kind, lattice_kind

_DIRECTIONS = {(True, False): "down", (False, True): "up", (True, True): "both"}


class Arrow(NamedTuple):
    """A cell with an arrow. Its object and attribute are sets of one name, which may have a sign."""

    object: Named
    attribute: Named
    direction: str
    """`down`, `up` or `both`."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Arrows(Items[Arrow]):
    """The cells that have an arrow, row by row."""

    context: Context
    kind: Kind
    down: Flags
    """Shaped as the kind's matrix, whose negated objects or attributes follow all the others."""
    up: Flags

    @cached_property
    def headings(self) -> tuple[list[Named], list[Named]]:
        """The matrix's rows and its columns."""
        objects, attributes = ItemNames.of(self.context, self.kind)
        return objects.each(), attributes.each()

    @cached_property
    def _cells(self) -> Ints:
        return np.flatnonzero(self.down | self.up)

    def __len__(self) -> int:
        return len(self._cells)

    def _items(self, part: slice) -> Iterable[Arrow]:
        objects, attributes = self.headings
        for cell in map(int, self._cells[part]):
            row, column = divmod(cell, len(attributes))
            direction = _DIRECTIONS[self.down.item(row, column), self.up.item(row, column)]
            yield Arrow(objects[row], attributes[column], direction)


def find_arrows(
    data: Data, kind: Kind | str | None = None, *, timeout: float | None = None
) -> Arrows:
    """The arrows in the cells without a cross (Ganter and Wille, Formal Concept Analysis).

    g ↙ m (`down`) if every object whose intent strictly contains g's has m. g ↗ m (`up`) if g has
    every attribute whose extent strictly contains m's.

    Args:
        data: A context, or a decision table to scale.
        kind: `oe` (the default), `ae` or `classical`.
        timeout: Raise `TimeLimit` after so many seconds.

    >>> from tca_asp import read_context
    >>> find_arrows(read_context("example:mixed"), "classical")[0]
    Arrow(object=('1',), attribute=('a',), direction='down')
    """
    context, kind, deadline = as_context(data), lattice_kind(kind), Deadline(timeout)
    matrix = context.incidence(kind)
    down, up = (
        unpack(Derivation(lines).column_arrows(deadline), len(lines))
        for lines in (matrix.T, matrix)
    )
    return Arrows(context=context, kind=kind, down=down, up=up.T, notes=(context.note,))
