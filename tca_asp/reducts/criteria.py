"""Tests of whether a set of columns keeps what a reduct must, and the clauses that failure teaches.

A clause `(some_of, not_all_of)` holds for a set that has one of the first columns or misses one of
the second. Every set that passes the test satisfies every clause that the test gives.
"""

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
from tca_asp.kernels.hitting_sets import absorbed, unabsorbed
from tca_asp.reducts.intervals import Intervals
from tca_asp.rough.approximation import Distribution
from tca_asp.rough.blocks import Blocks, maximal_blocks
from tca_asp.rough.disagreement import Cells

Clause = tuple[int, int]
_LESSONS = 24
"""The most clauses taken from one failed test."""
_ABSORPTION_EFFORT = 500_000_000


class Criterion:
    """Rows with different `kinds` must be told apart, unless they agree on every column."""

    monotone = True

    def __init__(self, cells: Cells, kinds: Ints, deadline: Deadline) -> None:
        self.cells, self.kinds, self.deadline = cells, kinds, deadline
        self._function: Words | None = None

    def objections(self, columns: int) -> list[Clause]:
        """Clauses that the columns violate; none if they pass."""
        if self._function is not None:
            unhit = ~(self._function & from_ints([columns], self.cells.width)).any(axis=1)
            return [(to_int(clause), 0) for clause in self._function[unhit][:_LESSONS]]
        rows, others = self._confused(maximal_blocks(self.cells, columns, self.deadline), columns)
        step = len(rows) // 2_000 + 1
        return _shortest(self.cells.disagreement(rows[::step], others[::step]))

    def changed(self, columns: int) -> Flags:
        """The rows that the columns confuse with a row of another kind."""
        found = maximal_blocks(self.cells, columns, self.deadline)
        changed = np.zeros(self.cells.size, bool)
        changed[np.concatenate(self._confused(found, columns))] = True
        return changed

    @cached_property
    def different_rows(self) -> Ints:
        """One row of each cells and kind, grouped by kind."""
        keys = [(codes + 2, count + 2) for codes, count in zip(self.cells.codes, self.cells.values)]
        keys.append((self.kinds, int(self.kinds.max(initial=0)) + 1))
        rows = first_rows(*partition(keys, self.cells.size))
        return rows[self.kinds[rows].argsort(kind="stable")]

    def function(self) -> Words:
        """The discernibility function, from all pairs of rows. It replaces the test from now on."""
        if self._function is None:
            rows = self.different_rows
            kinds = self.kinds[rows]
            later = np.searchsorted(kinds, kinds, side="right")
            parts = [np.zeros((0, word_count(self.cells.width)), np.uint64)]
            for part in chunks(len(rows), len(rows) * parts[0].shape[1] * 4):
                self.deadline.check(
                    f"comparing row {part.start:,} of {len(rows):,} with the others"
                )
                start = later[part.start]
                clauses = self.cells.disagreement(rows[part, None], rows[None, start:])
                clauses = clauses[(kinds[part, None] < kinds[None, start:]) & clauses.any(axis=-1)]
                parts.append(unabsorbed(clauses, parts[0][:64]))
                if len(parts) == 2 or sum(map(len, parts[1:])) > 100_000 + len(parts[0]):
                    parts = [absorbed(np.concatenate(parts), _ABSORPTION_EFFORT), parts[0][:0]]
            self._function = absorbed(np.concatenate(parts), _ABSORPTION_EFFORT)
        return self._function

    def _confused(self, found: Blocks, columns: int) -> tuple[Ints, Ints]:
        """Pairs of rows in one block that should be told apart."""
        if not self.cells.starred:
            others = self._one_per_block(found, slice(None))
            wrong = self.kinds[found.rows] != self.kinds[others]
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


class DistributionCriterion(Criterion):
    """The distribution itself. With `*` that is not monotone, and no clause set is complete."""

    def __init__(self, cells: Cells, distribution: Distribution, deadline: Deadline) -> None:
        self.distribution = distribution
        self.target = distribution.of_rows(maximal_blocks(cells, cells.everything, deadline))
        super().__init__(cells, kinds_of(self.target), deadline)
        self.monotone = not cells.starred
        self._intervals = Intervals(cells, distribution)

    def changed(self, columns: int) -> Flags:
        """The rows that are in other approximations than on all columns."""
        found = maximal_blocks(self.cells, columns, self.deadline)
        changed: Flags = (self.distribution.of_rows(found) != self.target).any(axis=1)
        return changed

    def objections(self, columns: int) -> list[Clause]:
        if self.monotone:
            return super().objections(columns)
        found = maximal_blocks(self.cells, columns, self.deadline)
        actual = self.distribution.of_rows(found)
        changed = np.flatnonzero((actual != self.target).any(axis=1))
        if not len(changed):
            return []
        sample = changed[:: len(changed) // max(1, min(32, 200_000 // self.cells.size)) + 1]
        everyone = np.arange(self.cells.size)
        necessary = np.concatenate(
            [self._necessary(sample[:, None], everyone), self._necessary(everyone[:, None], sample)]
        )
        unhit = ~(necessary & from_ints([columns], self.cells.width)).any(axis=1)
        if unhit.any():
            return _shortest(necessary[unhit])
        lessons = set()
        for row in sample[:: len(sample) // 8 + 1].tolist():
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
        if name == "pessimistic-lower":
            extra, separated = other & ~own, disjoint & own.any(axis=-1) & other.any(axis=-1)
        else:
            always_some = name == "upper" and self.distribution.classes * (1 - beta) < 1
            extra, separated = own & ~other, disjoint & always_some
        return np.concatenate(
            [(apart | self.cells.stars[rows])[extra.any(axis=-1)], apart[separated]]
        )


def criterion_for(cells: Cells, distribution: Distribution | None, deadline: Deadline) -> Criterion:
    """The test of a distribution, or without one the test that the blocks stay the same."""
    if distribution is not None:
        return DistributionCriterion(cells, distribution, deadline)
    kinds: Ints = np.arange(cells.size)
    if not cells.starred:
        kinds = maximal_blocks(cells, cells.everything, deadline).blocks
    return Criterion(cells, kinds, deadline)


def kinds_of(sets: Words) -> Ints:
    """A number for each row, equal where the sets are."""
    pieces = np.ascontiguousarray(sets).view(np.uint16).T
    return partition([(piece, int(piece.max(initial=0)) + 1) for piece in pieces], len(sets))[0]


def _shortest(clauses: Words) -> list[Clause]:
    kept: list[int] = []
    for clause in map(to_int, clauses[sizes(clauses).argsort(kind="stable")[: 8 * _LESSONS]]):
        if len(kept) < _LESSONS and all(other & ~clause for other in kept):
            kept.append(clause)
    return [(clause, 0) for clause in kept]
