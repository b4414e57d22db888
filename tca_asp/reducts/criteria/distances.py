"""Criteria under a relation on numbers: rows of certain classes must stay far enough from each row."""

from collections.abc import Sequence

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import (
    Flags,
    Floats,
    Ints,
    Words,
    chunks,
    from_ints,
    not_empty,
    pack,
    sizes,
    unpack,
)
from tca_asp.kernels.distances import NO_COLUMN, Nearest
from tca_asp.names.names import written
from tca_asp.reducts.criteria.clauses import ExclusionCriterion
from tca_asp.reducts.criteria.criterion import Measure
from tca_asp.rough.numeric import Distances
from tca_asp.rough.relation import TOLERANCE

_LESSONS = 8
"""A test ends at so many rows that fail. More cost time, and teach little more."""


def same_memberships(distances: Distances, deadline: Deadline) -> "FarEnough":
    """Every row stays in the positive region, to the same degree."""
    barred = distances.other_classes
    memberships = distances.clearances(barred, deadline)
    ceilings = memberships - TOLERANCE if distances.is_fuzzy else memberships * distances.ceiling
    criterion = FarEnough(distances, barred, ceilings)
    criterion.measure = _Dependency(criterion, float(memberships.sum()))
    return criterion


def same_classes_met(distances: Distances, deadline: Deadline) -> "FarEnough":
    """Under dominance only the worst and the best class of a granule count."""
    met = distances.whole(deadline).classes > 0
    if (ranks := distances.class_ranks) is not None:
        worst = np.where(met, ranks, len(ranks)).min(axis=1, keepdims=True, initial=len(ranks))
        met = (worst <= ranks) & (ranks <= (met * ranks).max(axis=1, keepdims=True, initial=0))
    return FarEnough(distances, ~met, np.full(distances.size, distances.ceiling))


class FarEnough(ExclusionCriterion):
    """No row of a class that a row bars may be nearer to it than its ceiling.

    Where the largest gap is the distance, each such pair is a clause. Where gaps add up it is a sum.
    """

    def __init__(self, distances: Distances, barred: Flags, ceilings: Floats) -> None:
        super().__init__(distances.width, distances.size, distances.size)
        self.distances, self._points = distances, distances.points
        self._barred, self._ceilings = np.ascontiguousarray(barred), ceilings
        self.adds_up = self._points.adds
        # Comparing one number of two rows takes as long as a word of their codes.
        self.pairs = None if self.adds_up else distances.size**2 * self.width
        self._suspects = np.flatnonzero((ceilings > 0) & barred.any(axis=1))
        """The rows that can fail, first those that did so last."""
        self._enough = np.repeat(from_ints([self.everything], self.width), distances.size, axis=0)
        """For each row, the fewest columns that were seen to do. Their supersets need no test."""

    def holds(self, columns: int, deadline: Deadline) -> bool:
        return not len(self._failures(columns, deadline, 0)[0])

    def failing(self, columns: int, deadline: Deadline) -> Flags:
        rows = self._failures(columns, deadline, np.inf)[0]
        return np.bincount(rows, minlength=self.distances.size) > 0

    changed = failing

    def unmet_sums(self, columns: int, deadline: Deadline) -> tuple[Floats, Floats]:
        rows, others = self._failures(columns, deadline, _LESSONS - 1)
        return self._points.gaps(rows, others), self._ceilings[rows]

    def violated(self, columns: int, deadline: Deadline) -> Words:
        """For each pair, what is left when the smallest gaps join for as long as it stays too near."""
        gaps, needs = self.unmet_sums(columns, deadline)
        chosen = unpack(from_ints([columns], self.width), self.width)[0]
        order = np.where(chosen, -1, gaps).argsort(axis=1, kind="stable")
        places = np.arange(len(gaps))[:, None], order
        clauses = np.empty(gaps.shape, bool)
        norm = np.add if self.adds_up else np.maximum
        clauses[places] = norm.accumulate(gaps[places], axis=1) >= needs[:, None]
        return pack(clauses & ~chosen)

    def excluding(self, subjects: Ints) -> Words:
        everyone, labels = np.arange(self.distances.size), self.distances.labels
        clauses = np.zeros((len(subjects), len(everyone), self._enough.shape[1]), np.uint64)
        for part in chunks(len(subjects), len(everyone) * self.width):
            rows = subjects[part, None]
            ceilings = self._ceilings[rows]
            needed = self._barred[rows, labels] & (ceilings > 0)
            far = self._points.gaps(rows, everyone) >= ceilings[..., None]
            clauses[part] = pack(far & needed[..., None])
        return clauses

    def headings(self) -> tuple[Sequence[str], Sequence[str]]:
        names = list(map(written, self.distances.table.objects))
        return names, names

    def losses(
        self, columns: int, candidates: list[int], deadline: Deadline, allowance: float = np.inf
    ) -> tuple[Ints, Floats]:
        """Some rows, and the membership that each loses with each candidate. No other loses any."""
        exact = self.distances.is_fuzzy
        rows, found = self._nearest(columns, candidates, deadline, exact, allowance)
        shortfalls = self._ceilings[rows, None] - found.distances
        # A fuzzy ceiling is the membership less the tolerance, which is lost too.
        return rows, shortfalls + TOLERANCE * (shortfalls > 0) if exact else np.sign(shortfalls)

    def learn(self, columns: int, rows: Ints, fails: Flags) -> None:
        """Remember how some rows have fared on a set of columns."""
        passed = rows[~fails]
        passed = passed[sizes(self._enough[passed]) >= columns.bit_count()]
        self._enough[passed] = from_ints([columns], self.width)
        others = np.ones(self.distances.size, bool)
        others[rows[fails]] = False
        self._suspects = np.concatenate([rows[fails], self._suspects[others[self._suspects]]])

    def _failures(self, columns: int, deadline: Deadline, allowance: float) -> tuple[Ints, Ints]:
        """Up to one more than `allowance` rows that fail, each with a row that is too near."""
        rows, found = self._nearest(columns, [NO_COLUMN], deadline, False, allowance)
        fails = found.distances[:, 0] < self._ceilings[rows]
        self.learn(columns, rows, fails)
        return rows[fails], found.witnesses[fails]

    def _nearest(
        self, columns: int, candidates: list[int], deadline: Deadline, exact: bool, allowance: float
    ) -> tuple[Ints, Nearest]:
        in_doubt = not_empty(self._enough & ~from_ints([columns], self.width))
        rows = self._suspects[in_doubt[self._suspects]]
        given = columns, candidates, rows, self._barred, self._ceilings, deadline
        found = self._points.nearest(*given, exact=exact, allowance=allowance)
        return rows[: len(found.witnesses)], found


class _Dependency(Measure):
    """The mean membership of the positive region, which is `total` less what is lost."""

    def __init__(self, criterion: FarEnough, total: float) -> None:
        super().__init__("dependency degree", self._of)
        self._criterion, self._total = criterion, total
        self._size = max(criterion.distances.size, 1)

    def _of(self, columns: int, deadline: Deadline, allowance: float = np.inf) -> float:
        rows, losses = self._criterion.losses(columns, [NO_COLUMN], deadline, allowance)
        self._criterion.learn(columns, rows, losses[:, 0] > 0)
        return float(self._total - losses.sum()) / self._size

    def reaches(self, columns: int, bound: float, deadline: Deadline) -> bool:
        allowance = self._total - (bound - 2 * TOLERANCE) * self._size
        return not self.is_better(bound, self._of(columns, deadline, allowance))

    def best_addition(
        self, columns: int, candidates: list[int], deadline: Deadline
    ) -> tuple[int, float]:
        rows, losses = self._criterion.losses(columns, candidates, deadline)
        values = ((self._total - losses.sum(axis=0)) / self._size).tolist()
        best = self.first_best(values)
        self._criterion.learn(columns | 1 << candidates[best], rows, losses[:, best] > 0)
        return candidates[best], values[best]
