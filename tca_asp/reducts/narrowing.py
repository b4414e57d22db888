"""A discernibility function on only the columns that a kernel has to choose among."""

import numpy as np

from tca_asp.data.bits import Ints, Words, from_ints, not_empty, sizes, to_int, unpack, word_count

_OCTET_BITS = unpack(np.arange(256, dtype=np.uint64)[:, None], 8).astype(np.uint64)


class Narrowed:
    """The `clauses` that the `core` misses, on the allowed columns that they mention.

    A large core would be chosen anew on every branch, and in a wide table whose numbers were cut
    most columns are in no clause. Columns are renumbered only if that saves a word.
    """

    def __init__(self, clauses: Words, width: int, within: int) -> None:
        self._width = width
        self._core: Words = np.bitwise_or.reduce(clauses[sizes(clauses) == 1])
        self.core = to_int(self._core)
        if self.core:
            clauses = clauses.compress(~not_empty(clauses & self._core), axis=0)
        self.mentioned = to_int(np.bitwise_or.reduce(clauses)) & within
        self._columns: Ints | None = None
        if word_count(self.mentioned.bit_count()) < word_count(width):
            self._columns = np.flatnonzero(unpack(from_ints([self.mentioned], width), width))
        self.clauses = self._narrowed(clauses)

    def narrow(self, columns: int) -> Words:
        """One set of the table's columns, as the kernel sees it."""
        row: Words = self._narrowed(from_ints([columns & self.mentioned], self._width))[0]
        return row

    def widen(self, sets: Words) -> Words:
        """A kernel's sets as sets of the table's columns, with the core."""
        if self._columns is not None:
            sets = _moved(sets, np.arange(len(self._columns)), self._columns, self._width)
        return sets | self._core

    def _narrowed(self, sets: Words) -> Words:
        if self._columns is None:
            return sets
        return _moved(sets, self._columns, np.arange(len(self._columns)), len(self._columns))


def _moved(sets: Words, sources: Ints, targets: Ints, width: int) -> Words:
    """The sets with the item at each source put at its target. Both rise, so a byte moves at once."""
    moved = np.zeros((len(sets), word_count(width)), np.uint64)
    if not len(sets) or not len(sources):
        return moved
    octets = np.ascontiguousarray(sets).view(np.uint8)
    breaks = np.flatnonzero(np.diff(sources // 8) | np.diff(targets // 64)) + 1
    for old, new in zip(np.split(sources, breaks), np.split(targets, breaks)):
        table = _OCTET_BITS[:, old % 8] @ (np.uint64(1) << (new % 64).astype(np.uint64))
        moved[:, new[0] // 64] |= table.take(octets[:, old[0] // 8])
    return moved
