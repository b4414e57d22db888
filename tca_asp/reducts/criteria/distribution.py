"""The criterion that keeps one approximation of every class."""

from fractions import Fraction

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.partitions import equal_rows
from tca_asp.bits.sets import Flags, Ints, Words, members, to_int
from tca_asp.data.table import DecisionTable
from tca_asp.reducts.criteria.clauses import sampled, shortest_lessons, unhit
from tca_asp.reducts.criteria.criterion import Clause
from tca_asp.reducts.criteria.intervals import Intervals
from tca_asp.reducts.criteria.pairs import BlockCriterion
from tca_asp.rough.blocks import Blocks, maximal_blocks
from tca_asp.rough.distribution import Approximating, Distribution, fold_rows
from tca_asp.rough.equality import ConditionCodes

_INTERVALS = 8
"""For so many misplaced rows a failed test rules out an interval of sets, if no pair explains the failure."""


class DistributionCriterion(BlockCriterion):
    """With `*` it is not monotone, and no set of clauses is complete."""

    def __init__(
        self, name: Approximating, table: DecisionTable, deadline: Deadline, beta: Fraction
    ) -> None:
        cells = ConditionCodes.of(table)
        self.distribution = Distribution(name, beta, table.labels, table.class_count)
        self.target = self.distribution.of_rows(maximal_blocks(cells, cells.everything, deadline))
        super().__init__(cells, equal_rows(self.target)[0])
        if cells.starred:
            self.monotone, self.pairs = False, None
        self._intervals = Intervals(cells, self.distribution)

    def block_groups(self, blocks: Blocks) -> Ints:
        """A block is labelled with the classes whose approximation holds it."""
        labels = fold_rows(np.bitwise_and, self.target[blocks.rows], blocks.blocks, blocks.total)
        return equal_rows(labels)[0]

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
        sample = sampled(changed, self.cells.size)
        everyone = np.arange(self.cells.size)
        necessary = np.concatenate(
            [self._necessary(sample[:, None], everyone), self._necessary(everyone[:, None], sample)]
        )
        if len(missed := unhit(necessary, columns, self.width)):
            return shortest_lessons(missed)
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
