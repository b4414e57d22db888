"""Criteria that a set passes if, and only if, it holds a column of each of some clauses."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    chunks,
    from_ints,
    not_empty,
    sizes,
    to_int,
    word_count,
)
from tca_asp.kernels.hitting_sets import absorbed, unabsorbed
from tca_asp.reducts.criteria.criterion import (
    Clause,
    Criterion,
    Matrix,
    TooManyClauses,
    check_matrix_size,
)

_LESSONS, _CLAUSES_FOR_A_LESSON = 24, 8
"""The most clauses taken from one failed test, and how many of the shortest are looked at for each."""
_ROWS_SAMPLED, _PAIRS_SAMPLED = 32, 200_000
"""A failed test compares so many misplaced rows with all others, or fewer in a large table."""
_ABSORPTION_EFFORT = 500_000_000
"""The most comparisons of two clauses in one pass; of two words, if the room is limited."""
_QUICK_ABSORBERS, _CLAUSES_BETWEEN_ABSORPTIONS = 64, 20_000
"""The shortest clauses so far absorb most new ones at once; the others wait for a full pass."""
_BRIEF_EFFORT, _TOO_MANY_TO_ABSORB, _HARDLY_FEWER = 16, 500_000, 0.99
"""For a kernel, a brief pass makes so many comparisons for each clause. If those leave so many
clauses, or this share of all, a full one would cost more than it saves."""
_FULL_SHARE = 0.9
"""Clauses that still fill so much of their room after a pass would need pass after pass."""


class ClauseCriterion(Criterion):
    monotone = True
    _clauses: Words | None = None

    @abstractmethod
    def clause_batches(self, deadline: Deadline) -> Iterator[Words]:
        """Every clause, a few megabytes at a time. One may repeat or contain another."""

    def violated(self, columns: int, deadline: Deadline) -> Words:
        """Some of the clauses that the columns miss, if they miss any."""
        return unhit(self.all_clauses(deadline), columns, self.width)

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        if self._clauses is None:
            return shortest_lessons(self.violated(columns, deadline))
        missed = unhit(self._clauses, columns, self.width)
        return [(to_int(clause), 0) for clause in missed[:_LESSONS]]

    @property
    def has_all_clauses(self) -> bool:
        return self._clauses is not None

    def all_clauses(self, deadline: Deadline, most_words: int | None = None) -> Words:
        """The discernibility function, shortest clause first. It replaces the test from now on."""
        if self._clauses is None:
            self._clauses = self._gathered(deadline, most_words)
        return self._clauses

    def _gathered(self, deadline: Deadline, most_words: int | None) -> Words:
        words = word_count(self.width)
        effort = _ABSORPTION_EFFORT // (words if most_words else 1)
        kept = np.zeros((0, words), np.uint64)
        waiting: list[Words] = []
        total = 0
        for clauses in self.clause_batches(deadline):
            total += len(clauses)
            if len(kept):
                singles = np.count_nonzero(sizes(kept[: self.width]) == 1)
                clauses = unabsorbed(clauses, kept[: singles + _QUICK_ABSORBERS])
            waiting.append(clauses)
            count = len(kept) + sum(map(len, waiting))
            if most_words is not None and count * words > most_words:
                kept, waiting = absorbed(np.concatenate([kept, *waiting]), effort, deadline), []
                if kept.size > _FULL_SHARE * most_words:
                    raise TooManyClauses
            elif count > 2 * len(kept) + _CLAUSES_BETWEEN_ABSORPTIONS:
                brief = _BRIEF_EFFORT * count if most_words else effort
                kept, waiting = absorbed(np.concatenate([kept, *waiting]), brief, deadline), []
        kept = np.concatenate([kept, *waiting])
        if most_words:
            kept = absorbed(kept, _BRIEF_EFFORT * len(kept), deadline)
            if len(kept) > min(_TOO_MANY_TO_ABSORB, _HARDLY_FEWER * total):
                return kept
        return absorbed(kept, effort, deadline)


class ExclusionCriterion(ClauseCriterion):
    """Each of some subjects must go on excluding certain items. Exclusion need not be mutual."""

    def __init__(self, width: int, subjects: int, items: int) -> None:
        self.width, self.pairs = width, subjects * items
        self._subjects, self._items = subjects, items

    @abstractmethod
    def excluding(self, subjects: Ints) -> Words:
        """For each subject and every item, the columns that exclude it; none if none has to."""

    @abstractmethod
    def failing(self, columns: int, deadline: Deadline) -> Flags:
        """Which subjects let in an item that they should exclude."""

    @abstractmethod
    def headings(self) -> tuple[Sequence[str], Sequence[str]]:
        """The names of the subjects, and of the items."""

    def violated(self, columns: int, deadline: Deadline) -> Words:
        sample = sampled(np.flatnonzero(self.failing(columns, deadline)), self._items)
        return unhit(self._clauses_of(sample), columns, self.width)

    def clause_batches(self, deadline: Deadline) -> Iterator[Words]:
        subjects = np.arange(self._subjects)
        for part in chunks(len(subjects), self._items * word_count(self.width) * 4):
            deadline.check(f"comparing row {part.start:,} of {len(subjects):,} with the others")
            yield self._clauses_of(subjects[part])

    def matrix(self, deadline: Deadline) -> Matrix:
        check_matrix_size(self._subjects, self._items)
        return Matrix(*self.headings(), list(self.excluding(np.arange(self._subjects))))

    def _clauses_of(self, subjects: Ints) -> Words:
        clauses = self.excluding(subjects).reshape(-1, word_count(self.width))
        return clauses.compress(not_empty(clauses), axis=0)


def unhit(clauses: Words, columns: int, width: int) -> Words:
    """The clauses that hold none of the columns."""
    return clauses[~not_empty(clauses & from_ints([columns], width))]


def sampled(rows: Ints, others: int) -> Ints:
    """A few of some rows, evenly spread, of which each is to be compared with so many others."""
    wanted = max(1, min(_ROWS_SAMPLED, _PAIRS_SAMPLED // max(others, 1)))
    return rows[:: len(rows) // wanted + 1]


def shortest_lessons(clauses: Words) -> list[Clause]:
    """A few of the shortest of these sets of columns, none inside another, as clauses."""
    kept: list[int] = []
    for clause in map(
        to_int, clauses[sizes(clauses).argsort(kind="stable")[: _CLAUSES_FOR_A_LESSON * _LESSONS]]
    ):
        if len(kept) < _LESSONS and all(other & ~clause for other in kept):
            kept.append(clause)
    return [(clause, 0) for clause in kept]
