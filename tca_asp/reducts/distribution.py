"""The criterion that keeps one approximation of every class."""

from fractions import Fraction

import numpy as np

from tca_asp.data.bits import Flags, Ints, Words, from_ints, members, to_int
from tca_asp.data.deadline import Deadline
from tca_asp.data.partitions import partition
from tca_asp.data.table import DecisionTable
from tca_asp.reducts.criterion import Clause
from tca_asp.reducts.intervals import Intervals
from tca_asp.reducts.pairs import BlockCriterion, shortest_lessons
from tca_asp.rough.approximation import Approximating, Distribution, fold_rows
from tca_asp.rough.blocks import Blocks, maximal_blocks
from tca_asp.rough.disagreement import ConditionCodes

_ROWS_SAMPLED, _PAIRS_SAMPLED = 32, 200_000
"""A failed test compares so many misplaced rows with all others, or fewer in a large table."""
_INTERVALS = 8
"""For so many of them it rules out an interval of sets, if no pair explains the failure."""


class DistributionCriterion(BlockCriterion):
    """With `*` it is not monotone, and no set of clauses is complete."""

    def __init__(
        self, name: Approximating, table: DecisionTable, beta: Fraction, deadline: Deadline
    ) -> None:
        cells = ConditionCodes.of(table)
        self.distribution = Distribution(name, beta, table.labels, len(table.classes))
        self.target = self.distribution.of_rows(maximal_blocks(cells, cells.everything, deadline))
        super().__init__(cells, _groups_of(self.target))
        if cells.starred:
            self.monotone, self.rows = False, None
        self._intervals = Intervals(cells, self.distribution)

    def block_groups(self, blocks: Blocks) -> Ints:
        """A block is labelled with the classes whose approximation holds it."""
        return _groups_of(
            fold_rows(np.bitwise_and, self.target[blocks.rows], blocks.blocks, blocks.total)
        )

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        """The rows that are in other approximations than on all columns."""
        found = maximal_blocks(self.cells, columns, deadline)
        changed: Flags = (self.distribution.of_rows(found) != self.target).any(axis=1)
        return changed

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        if self.monotone:
            return super().objections(columns, deadline)
        found = maximal_blocks(self.cells, columns, deadline)
        actual = self.distribution.of_rows(found)
        changed = np.flatnonzero((actual != self.target).any(axis=1))
        if not len(changed):
            return []
        sample = changed[
            :: len(changed) // max(1, min(_ROWS_SAMPLED, _PAIRS_SAMPLED // self.cells.size)) + 1
        ]
        everyone = np.arange(self.cells.size)
        necessary = np.concatenate(
            [self._necessary(sample[:, None], everyone), self._necessary(everyone[:, None], sample)]
        )
        unhit = ~(necessary & from_ints([columns], self.cells.width)).any(axis=1)
        if unhit.any():
            return shortest_lessons(necessary[unhit])
        lessons = set()
        for row in sample[:: len(sample) // _INTERVALS + 1].tolist():
            label = next(members(to_int(actual[row] ^ self.target[row])))
            gained = bool(to_int(actual[row]) >> label & 1)
            least, most = self._intervals.failing(row, label, gained, columns, found)
            lessons.add((self.cells.everything & ~most, least))
        return sorted(lessons)

    def _necessary(self, rows: Ints, others: Ints) -> Words:
        """Clauses from pairs of rows whose approximations cannot arise if the two stay consistent."""
        name, beta = self.distribution.name, self.distribution.beta
        own, other = self.target[rows], self.target[others]
        apart = self.cells.disagreement(rows, others)
        disjoint = ~(own & other).any(axis=-1)
        if name is Approximating.PESSIMISTIC_LOWER:
            extra, separated = other & ~own, disjoint & own.any(axis=-1) & other.any(axis=-1)
        else:
            always_some = name is Approximating.UPPER and self.distribution.classes * (1 - beta) < 1
            extra, separated = own & ~other, disjoint & always_some
        return np.concatenate(
            [(apart | self.cells.stars[rows])[extra.any(axis=-1)], apart[separated]]
        )


def _groups_of(sets: Words) -> Ints:
    """A number for each row, equal where the sets are."""
    pieces = np.ascontiguousarray(sets).view(np.uint16).T
    return partition([(piece, int(piece.max(initial=0)) + 1) for piece in pieces], len(sets))[0]
