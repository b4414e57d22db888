"""Criteria that ask for pairs of rows to be told apart, and the one that keeps the blocks."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

import numpy as np

from tca_asp.data.bits import (
    Flags,
    Ints,
    Words,
    chunks,
    from_ints,
    members,
    sizes,
    to_int,
    word_count,
)
from tca_asp.data.deadline import Deadline
from tca_asp.data.partitions import first_rows, partition
from tca_asp.data.schema import MISSING, STAR
from tca_asp.data.table import DecisionTable
from tca_asp.kernels.hitting_sets import absorbed, unabsorbed
from tca_asp.reducts.criterion import Clause, Criterion, TooManyClauses
from tca_asp.rough.blocks import Blocks, maximal_blocks
from tca_asp.rough.disagreement import ConditionCodes

_LESSONS, _CLAUSES_FOR_A_LESSON = 24, 8
"""The most clauses taken from one failed test, and how many of the shortest are looked at for each."""
_PAIRS_SAMPLED = 2_000
"""A failed test looks for its lessons among so many confused pairs."""
_ABSORPTION_EFFORT = 500_000_000
"""The most comparisons of two clauses in one pass; of two words, if the room is limited."""
_QUICK_ABSORBERS, _CLAUSES_BETWEEN_ABSORPTIONS = 64, 100_000
"""The shortest clauses so far absorb most new ones at once; the others wait for a full pass."""
_FULL_SHARE = 0.9
"""Clauses that still fill so much of their room after a pass would need pass after pass."""


class PairCriterion(Criterion):
    """Rows of different `groups` must be told apart, unless they agree on every column."""

    def __init__(self, cells: ConditionCodes, groups: Ints) -> None:
        self.cells, self.groups = cells, groups
        self.width, self.monotone, self.rows = cells.width, True, cells.size
        self._clauses: Words | None = None

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        if self._clauses is not None:
            unhit = ~(self._clauses & from_ints([columns], self.cells.width)).any(axis=1)
            return [(to_int(clause), 0) for clause in self._clauses[unhit][:_LESSONS]]
        rows, others = self._confused(maximal_blocks(self.cells, columns, deadline), columns)
        step = len(rows) // _PAIRS_SAMPLED + 1
        return shortest_lessons(self.cells.disagreement(rows[::step], others[::step]))

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        """The rows that the columns confuse with a row of another group."""
        found = maximal_blocks(self.cells, columns, deadline)
        changed = np.zeros(self.cells.size, bool)
        changed[np.concatenate(self._confused(found, columns))] = True
        return changed

    def count_different_rows(self) -> int:
        return len(self._different_rows)

    @cached_property
    def _different_rows(self) -> Ints:
        """One row of each cells and group, ordered by group."""
        keys = [(codes + 2, count + 2) for codes, count in zip(self.cells.codes, self.cells.values)]
        keys.append((self.groups, int(self.groups.max(initial=0)) + 1))
        rows = first_rows(*partition(keys, self.cells.size))
        return rows[self.groups[rows].argsort(kind="stable")]

    def all_clauses(self, deadline: Deadline, most_words: int | None = None) -> Words:
        """The discernibility function, from all pairs of rows. It replaces the test from now on."""
        if self._clauses is None:
            words = word_count(self.width)
            effort = _ABSORPTION_EFFORT // (words if most_words else 1)
            kept = np.zeros((0, words), np.uint64)
            waiting: list[Words] = []
            for clauses in self._pair_clauses(deadline):
                waiting.append(unabsorbed(clauses, kept[:_QUICK_ABSORBERS]))
                count = sum(map(len, waiting))
                full = most_words is not None and (len(kept) + count) * words > most_words
                if full or not len(kept) or count > _CLAUSES_BETWEEN_ABSORPTIONS + len(kept):
                    kept, waiting = absorbed(np.concatenate([kept, *waiting]), effort, deadline), []
                if full and most_words is not None and kept.size > _FULL_SHARE * most_words:
                    raise TooManyClauses
            if waiting:
                kept = absorbed(np.concatenate([kept, *waiting]), effort, deadline)
            self._clauses = kept
        return self._clauses

    def _pair_clauses(self, deadline: Deadline) -> Iterator[Words]:
        """What tells each two rows of different groups apart, a few megabytes at a time."""
        rows = self._different_rows
        groups = self.groups[rows]
        later = np.searchsorted(groups, groups, side="right")
        for part in chunks(len(rows), len(rows) * word_count(self.width) * 4):
            deadline.check(f"comparing row {part.start:,} of {len(rows):,} with the others")
            start = later[part.start]
            clauses = self.cells.disagreement(rows[part, None], rows[None, start:])
            yield clauses[(groups[part, None] < groups[None, start:]) & clauses.any(axis=-1)]

    def _confused(self, found: Blocks, columns: int) -> tuple[Ints, Ints]:
        """Pairs of rows in one block that should be told apart."""
        if not self.cells.starred:
            others = self._one_per_block(found, slice(None))
            wrong = self.groups[found.rows] != self.groups[others]
            return found.rows[wrong], others[wrong]
        # With *, agreeing is not transitive: compare with a member that is known in each column.
        pairs = [(found.rows[:0], found.rows[:0])]
        for column in members(self.cells.everything & ~columns):
            codes = self.cells.codes[column]
            own = codes[found.rows]
            others = self._one_per_block(found, own != STAR)
            wrong = (codes[others] == MISSING) | ((own != STAR) & (own != codes[others]))
            wrong &= (others != found.rows) & (others >= 0)
            pairs.append((found.rows[wrong], others[wrong]))
        rows, others = map(np.concatenate, zip(*pairs))
        return rows, others

    @staticmethod
    def _one_per_block(found: Blocks, eligible: Flags | slice) -> Ints:
        """For each membership, one eligible row of the same block, or -1."""
        chosen = np.full(found.total, -1)
        chosen[found.blocks[eligible]] = found.rows[eligible]
        return chosen[found.blocks]


class BlockCriterion(PairCriterion):
    """A criterion that is stated on the maximal consistent blocks: here, that they stay."""

    def block_groups(self, blocks: Blocks) -> Ints:
        """A number for each block. The published method keeps those of different numbers apart."""
        return np.arange(blocks.total)


def same_blocks(table: DecisionTable, beta: Fraction, deadline: Deadline) -> BlockCriterion:
    cells = ConditionCodes.of(table)
    if cells.starred:
        return BlockCriterion(cells, np.arange(cells.size))
    return BlockCriterion(cells, maximal_blocks(cells, cells.everything, deadline).blocks)


def shortest_lessons(clauses: Words) -> list[Clause]:
    """A few of the shortest of these sets of columns, none inside another, as clauses."""
    kept: list[int] = []
    for clause in map(
        to_int, clauses[sizes(clauses).argsort(kind="stable")[: _CLAUSES_FOR_A_LESSON * _LESSONS]]
    ):
        if len(kept) < _LESSONS and all(other & ~clause for other in kept):
            kept.append(clause)
    return [(clause, 0) for clause in kept]
