"""Criteria that ask for pairs of rows to be told apart: the blocks, and the published method."""

from collections.abc import Iterator
from functools import cached_property
from math import comb

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.partitions import first_rows, partition
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    chunks,
    members,
    not_empty,
    word_count,
)
from tca_asp.data.table import DecisionTable
from tca_asp.reducts.criteria.clauses import ClauseCriterion
from tca_asp.reducts.criteria.criterion import Criterion
from tca_asp.rough.blocks import Blocks, maximal_blocks
from tca_asp.rough.equality import ConditionCodes, agree
from tca_asp.schema.columns import MISSING, STAR

_PAIRS_SAMPLED = 2_000
"""A failed test looks for its lessons among so many confused pairs."""


class PairCriterion(ClauseCriterion):
    """Rows of different `groups` must be told apart, unless they agree on every column."""

    def __init__(self, cells: ConditionCodes, groups: Ints) -> None:
        self.cells, self.groups = cells, groups
        self.width, self.pairs = cells.width, comb(cells.size, 2)

    def violated(self, columns: int, deadline: Deadline) -> Words:
        rows, others = self._confused(maximal_blocks(self.cells, columns, deadline), columns)
        step = len(rows) // _PAIRS_SAMPLED + 1
        return self.cells.disagreement(rows[::step], others[::step])

    def block_groups(self, blocks: Blocks) -> Ints:
        """A number for each block. A matrix keeps those of different numbers apart."""
        groups = np.zeros(blocks.total, self.groups.dtype)
        groups[blocks.blocks] = self.groups[blocks.rows]
        return groups

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        """The rows that the columns confuse with a row of another group."""
        found = maximal_blocks(self.cells, columns, deadline)
        changed = np.zeros(self.cells.size, bool)
        changed[np.concatenate(self._confused(found, columns))] = True
        return changed

    def count_different_pairs(self) -> int:
        return comb(len(self._different_rows), 2)

    @cached_property
    def _different_rows(self) -> Ints:
        """One row of each cells and group, ordered by group."""
        keys = [(codes + 2, count + 2) for codes, count in zip(self.cells.codes, self.cells.values)]
        keys.append((self.groups, int(self.groups.max(initial=0)) + 1))
        rows = first_rows(*partition(keys, self.cells.size))
        return rows[self.groups[rows].argsort(kind="stable")]

    def clause_batches(self, deadline: Deadline) -> Iterator[Words]:
        """What tells each two rows of different groups apart, a few megabytes at a time."""
        rows = self._different_rows
        groups = self.groups[rows]
        for part in chunks(len(rows), len(rows) * word_count(self.width) * 4):
            deadline.check(f"comparing row {part.start:,} of {len(rows):,} with the others")
            start = groups.searchsorted(groups[part.start], side="right")
            clauses = self.cells.disagreement(rows[part, None], rows[None, start:])
            needed = (groups[part, None] < groups[None, start:]) & not_empty(clauses)
            yield clauses.reshape(-1, clauses.shape[-1]).compress(needed.ravel(), axis=0)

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
            wrong = (codes[others] == MISSING) | ~agree(codes[others], own)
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
    """A criterion for which the published method gives a matrix: here, that the blocks stay."""

    def block_groups(self, blocks: Blocks) -> Ints:
        return np.arange(blocks.total)


def same_blocks(table: DecisionTable, deadline: Deadline) -> BlockCriterion:
    cells = ConditionCodes.of(table)
    if cells.starred:
        return BlockCriterion(cells, np.arange(cells.size))
    return BlockCriterion(cells, maximal_blocks(cells, cells.everything, deadline).blocks)


def between_blocks(truth: PairCriterion, deadline: Deadline) -> tuple[PairCriterion, Blocks]:
    """The method's test for what a criterion keeps, and the blocks, which are that test's rows."""
    blocks = maximal_blocks(truth.cells, truth.everything, deadline)
    values = ConditionCodes(blocks.values(truth.cells, range(truth.width)))
    return PairCriterion(values, truth.block_groups(blocks)), blocks


def published_criterion(truth: Criterion, deadline: Deadline) -> Criterion:
    """Without `*` the method is exactly right, and the true criterion serves."""
    assert isinstance(truth, BlockCriterion)
    if not truth.cells.starred:
        return truth
    criterion = between_blocks(truth, deadline)[0]
    # With *, the test by blocks knows nothing of labels, so only the clauses state this method.
    criterion.all_clauses(deadline)
    return criterion
