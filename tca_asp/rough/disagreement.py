"""A table's condition cells, and the columns on which two rows disagree."""

from functools import cached_property

import numpy as np

from tca_asp.data.bits import Ints, Words, mask_of, pack
from tca_asp.data.schema import MISSING, STAR
from tca_asp.data.table import DecisionTable


class ConditionCodes:
    """`codes[column, row]` is a value, `STAR`, or `MISSING` for a lost cell."""

    def __init__(self, codes: Ints) -> None:
        self.codes = codes
        self.width, self.size = codes.shape
        self.values: list[int] = (codes.max(axis=1, initial=0).astype(np.int64) + 1).tolist()
        self.starred = mask_of(np.flatnonzero((codes == STAR).any(axis=1)))
        """The columns that hold a `*`."""
        self.gapped = mask_of(np.flatnonzero((codes < 0).any(axis=1)))
        """Those that hold a `*` or a lost cell."""
        self.everything = (1 << self.width) - 1

    @classmethod
    def of(cls, table: DecisionTable) -> "ConditionCodes":
        codes = [column.codes for column in table.resolved]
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
        first, *rest = self._planes
        columns = first[rows] ^ first[others]
        for plane in rest:
            columns |= plane[rows] ^ plane[others]
        if self.starred:
            columns &= ~(self.stars[rows] | self.stars[others])
        columns |= self._lost[rows]
        columns |= self._lost[others]
        return columns
