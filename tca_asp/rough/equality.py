"""Equality of cells, where `*` equals every value and a lost cell none."""

from functools import cached_property

import numpy as np

from tca_asp.bits.sets import Flags, Ints, Words, mask_of, pack
from tca_asp.data.table import DecisionTable
from tca_asp.schema.columns import MISSING, STAR


def agree(value: Ints, cells: Ints) -> Flags:
    """Whether cells have a value, or `*`. The two arrays broadcast."""
    return (cells == value) | (cells == STAR)  # type: ignore[no-any-return]


class ConditionCodes:
    """`codes[column, row]` is a value, `STAR`, or `MISSING` for a lost cell."""

    def __init__(self, codes: Ints) -> None:
        self.codes = codes
        self.width, self.size = codes.shape
        self.values: list[int] = [top + 1 for top in codes.max(axis=1, initial=0).tolist()]
        self.starred = 0
        """The columns that hold a `*`."""
        self.gapped = 0
        """Those that hold a `*` or a lost cell."""
        if codes.min(initial=0) < 0:
            self.starred = mask_of(np.flatnonzero((codes == STAR).any(axis=1)))
            self.gapped = mask_of(np.flatnonzero((codes < 0).any(axis=1)))
        self.everything = (1 << self.width) - 1

    @classmethod
    def of(cls, table: DecisionTable) -> "ConditionCodes":
        columns = table.resolved if table.has_gaps else table.conditions
        codes = [column.codes for column in columns]
        return cls(np.array(codes) if codes else np.zeros((0, len(table)), np.int8))

    @cached_property
    def stars(self) -> Words:
        """For each row, the columns in which it has `*`."""
        return pack((self.codes == STAR).T)

    @cached_property
    def known(self) -> Words:
        """For each row, the columns in which it has a value."""
        return pack((self.codes >= 0).T)

    @cached_property
    def _lost(self) -> Words:
        return pack((self.codes == MISSING).T)

    @cached_property
    def _planes(self) -> list[Words]:
        """For each bit of the codes and each row, the columns in which that bit is set."""
        bits = max(1, (max(self.values, default=1) - 1).bit_length())
        return [pack((self.codes >> bit & 1).astype(bool).T) for bit in range(bits)]

    def disagreement(self, rows: Ints, others: Ints) -> Words:
        """The columns on which rows disagree with others. The two arrays broadcast."""
        columns = self._unequal(rows, others)
        if self.starred:
            columns &= ~(self.stars[rows] | self.stars[others])
        if self.gapped:
            columns |= self._lost[rows]
            columns |= self._lost[others]
        return columns

    def _unequal(self, rows: Ints, others: Ints) -> Words:
        first, *rest = self._planes
        columns = first[rows] ^ first[others]
        for plane in rest:
            columns |= plane[rows] ^ plane[others]
        return columns
