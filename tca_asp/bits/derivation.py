"""The two derivation operators of a Boolean matrix, on which every closure rests."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.bits.partitions import by_appearance, equal_rows, groups
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    chunks,
    from_ints,
    intersect,
    mask_of,
    members,
    not_empty,
    pack,
    sizes,
    to_int,
    to_ints,
    unpack,
)
from tca_asp.bits.sparse import Matrix, Sparse, dense

MOST_COMPARISONS = 10_000_000_000
"""So many pairs of columns take up to a minute or so to compare."""
_WORDS_FOR_A_CALL = 1_000
"""numpy goes through about so many words in the time that it takes to start a call."""


class Derivation:
    """The matrix's rows are the items of extents, and its columns those of intents.

    Many sets at once are rows of words. A single set is a Python integer, which is far quicker.
    """

    def __init__(self, matrix: Matrix) -> None:
        self.cells = matrix
        self.extent_items, self.intent_items = matrix.shape
        self.everyone: int = (1 << self.extent_items) - 1

    @cached_property
    def matrix(self) -> Flags:
        """`cells` as an array. That is refused for a huge sparse one, and so are its bits."""
        return dense(self.cells)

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
        if isinstance(self.cells, Sparse):
            return self.cells.T.intersect(intents)
        return intersect(intents, self.columns, self.extent_items)

    def intents_of(self, extents: Words) -> Words:
        if isinstance(self.cells, Sparse):
            return self.cells.intersect(extents)
        calls = extents.size // _WORDS_FOR_A_CALL
        if len(extents) > self.intent_items and 0 < calls * self.intent_items < self.extent_items:
            # `intersect` takes about a call for each row, which a tall matrix makes the dearer way.
            return pack(np.array([~(extents & ~each).any(axis=1) for each in self.columns]).T)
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
        for part in self._column_chunks(len(intents)):
            deadline.check()
            larger, arrows = self._above(part, intents[part])
            yield unpack((intents[part] & ~larger)[not_empty(arrows)], self.intent_items)

    def column_arrows(self, deadline: Deadline) -> Words:
        """For each column, the rows that it lacks and that all the columns around it hold.

        A column has such a row just if it is irreducible.
        """
        class_of, firsts = by_appearance(*equal_rows(self.columns))
        if len(firsts) < self.intent_items:
            return Derivation(self.matrix[:, firsts]).column_arrows(deadline)[class_of]
        # Nothing lies around the largest columns, and the rows of a scaled table are all as large.
        smaller = np.flatnonzero(self._supports < self._supports.max(initial=0))
        if len(smaller) * self.intent_items > MOST_COMPARISONS:
            raise TooLarge(
                f"comparing {self.intent_items:,} different objects or attributes is past the "
                f"limit of {MOST_COMPARISONS:,} pairs"
            )
        arrows = pack(np.ones(self.extent_items, bool)) & ~self.columns
        for part in self._column_chunks(len(smaller)):
            deadline.check(f"compared {part.start:,} of {len(smaller):,} objects or attributes")
            chosen = smaller[part]
            arrows[chosen] = self._above(chosen, self.intents_of(self.columns[chosen]))[1]
        return arrows

    @cached_property
    def _supports(self) -> Ints:
        return sizes(self.columns)

    def _column_chunks(self, count: int) -> Iterator[slice]:
        return chunks(count, max(self.columns.shape[1], self.intent_items // 8))

    def _above(self, chosen: slice | Ints, intents: Words) -> tuple[Words, Words]:
        """For some columns with these intents: the larger columns, and what those all add."""
        larger = intents & pack(self._supports > self._supports[chosen][:, None])
        return larger, self.extents_of(larger) & ~self.columns[chosen]

    def irreducible_classes(self, deadline: Deadline) -> list[Ints]:
        """The irreducible columns, with equal ones together, in the order of each class's first."""
        irreducible = np.flatnonzero(not_empty(self.column_arrows(deadline)))
        class_of, firsts = by_appearance(*equal_rows(self.columns[irreducible]))
        return [irreducible[each] for each in groups(class_of, len(firsts))]

    def extent(self, intent: int) -> int:
        """The rows that hold all these columns."""
        if isinstance(self.cells, Sparse):
            return to_int(self.extents_of(from_ints([intent], self.intent_items)))
        extent, holders = self.everyone, self.holders
        for column in members(intent):
            extent &= holders[column]
        return extent

    def intent(self, extent: int, among: int | None = None) -> int:
        """The columns that all these rows hold, of `among` or of all."""
        if isinstance(self.cells, Sparse):
            intent = to_int(self.intents_of(from_ints([extent], self.extent_items)))
            return intent if among is None else intent & among
        columns = range(self.intent_items) if among is None else members(among)
        holders = self.holders
        return mask_of(column for column in columns if not extent & ~holders[column])
