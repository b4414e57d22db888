"""From one set of columns that misplaces a row to a whole interval of sets that misplace it.

For every set between `least` and `most`, a block of the row contains the rows that match its
pattern on `most`, and lies inside those that are consistent with it on `least`. That bounds the
block's share of a class from both sides. Sets of rows and of columns are Python integers.
"""

from collections.abc import Callable

import numpy as np

from tca_asp.bits.sets import members, pack, to_int
from tca_asp.rough.blocks import Blocks
from tca_asp.rough.distribution import Approximating, Distribution
from tca_asp.rough.equality import ConditionCodes
from tca_asp.schema.columns import MISSING, STAR


class Intervals:
    def __init__(self, cells: ConditionCodes, distribution: Distribution) -> None:
        self._cells, self._distribution = cells, distribution
        self._all = (1 << cells.size) - 1
        self._sets: dict[tuple[int, int], int] = {}

    def failing(
        self, row: int, label: int, gained: bool, columns: int, found: Blocks
    ) -> tuple[int, int]:
        """An interval around `columns` in which the row wrongly has (or misses) a class."""
        pattern = own = self._cells.codes[:, row].tolist()
        if gained != (self._distribution.name is Approximating.PESSIMISTIC_LOWER):
            pattern = self._witness(row, label, gained, columns, found)
        in_class = self._rows(-1, label)
        matching: list[int] = [
            1 << row if code == MISSING else self._rows(column, code) | self._rows(column, STAR)
            for column, code in enumerate(pattern)
        ]

        def consistent(least: int, inner: int) -> int:
            outer: int = self._all
            for column in members(least):
                # A value binds the block only while a row that is sure to be in it has the value.
                bound = inner & ~self._rows(column, STAR)
                outer &= matching[column] if bound else ~self._rows(column, MISSING)
            return outer

        def share_is_wrong(least: int, inner: int) -> bool:
            outer = consistent(least, inner)
            inside = ((inner if gained else outer) & in_class).bit_count()
            outside = ((outer if gained else inner) & ~in_class).bit_count()
            return bool(self._distribution.passes(inside, inside + outside)) == gained

        core = self._all
        for column in members(columns):
            core &= matching[column]
        if share_is_wrong(columns, core):
            return self._widened(columns, core, matching, share_is_wrong)

        # The row has several blocks. They stay as they are while its neighbours and its * do.
        neighbours = consistent(columns, core)
        stars = columns & sum(1 << column for column, code in enumerate(own) if code == STAR)

        def blocks_stay(least: int, inner: int) -> bool:
            return inner == neighbours == consistent(least, core) and least & stars == stars

        return self._widened(columns, neighbours, matching, blocks_stay)

    def _widened(
        self, columns: int, inner: int, matching: list[int], fails: Callable[[int, int], bool]
    ) -> tuple[int, int]:
        least = most = columns
        others = members(self._cells.everything & ~columns)
        for column in sorted(others, key=lambda other: (inner & ~matching[other]).bit_count()):
            if fails(least, inner & matching[column]):
                most, inner = most | 1 << column, inner & matching[column]
        for column in members(columns):
            if fails(least ^ 1 << column, inner):
                least ^= 1 << column
        return least, most

    def _witness(
        self, row: int, label: int, gained: bool, columns: int, found: Blocks
    ) -> list[int]:
        """The row's cells, with its `*` filled in from the block that puts it wrong."""
        pattern = self._cells.codes[:, row].copy()
        stars = [column for column in members(columns) if pattern[column] == STAR]
        if stars:
            candidates = found.blocks[found.rows == row]
            inside = np.bincount(found.blocks, self._distribution.labels[found.rows] == label)
            shares = inside[candidates] / np.bincount(found.blocks)[candidates]
            block = candidates[shares.argmax() if gained else shares.argmin()]
            pattern[stars] = self._cells.codes[stars][:, found.rows[found.blocks == block]].max(
                axis=1
            )
        return list(pattern.tolist())

    def _rows(self, column: int, code: int) -> int:
        """The rows with a code in a column, or for column -1 the rows of a class."""
        if (column, code) not in self._sets:
            codes = self._distribution.labels if column < 0 else self._cells.codes[column]
            self._sets[column, code] = to_int(pack(codes == code))
        return self._sets[column, code]
