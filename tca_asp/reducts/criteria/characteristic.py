"""Criteria on the classes in each object's granule."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.partitions import partition
from tca_asp.bits.sets import Flags, Ints, Words, members
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import written
from tca_asp.reducts.criteria.clauses import ExclusionCriterion
from tca_asp.reducts.criteria.criterion import Clause, Criterion, Measure, OpaqueCriterion
from tca_asp.reducts.criteria.distances import same_classes_met, same_memberships
from tca_asp.reducts.criteria.pairs import PairCriterion
from tca_asp.rough.characteristic import Equal
from tca_asp.rough.distribution import Approximating, Distribution
from tca_asp.rough.equality import ConditionCodes
from tca_asp.rough.numeric import Relation, related_by
from tca_asp.rough.relation import Counts, Related
from tca_asp.rough.three_way import Losses, Thresholds, chosen_thresholds

Summary = Callable[[Ints], Ints]
"""From the class counts of sets, one set to a row, to what is to be kept of each."""

_INTERVALS = 4
"""A failed test rules out an interval of sets for each of so many misplaced rows."""


def positive_region(
    table: DecisionTable,
    deadline: Deadline,
    relation: Relation | None = None,
    epsilon: Fraction = Fraction(0),
) -> Criterion:
    criterion: Criterion
    if relation:
        criterion = same_memberships(relation.on(table, deadline), deadline)
    else:
        related = Equal(table)
        criterion = _keeping(related, _sole_class, partial(OtherClassesStayOut, related), deadline)
        criterion.measure = Measure("dependency degree", partial(_dependency_degree, related))
    assert criterion.measure is not None
    return (
        EnoughDependency(criterion.width, criterion.measure, epsilon, deadline)
        if epsilon
        else criterion
    )


def generalized_decision(
    table: DecisionTable, deadline: Deadline, relation: Relation | None
) -> Criterion:
    if relation:
        return same_classes_met(relation.on(table, deadline), deadline)
    related = Equal(table)
    return _keeping(related, _classes_met, partial(OtherClassesStayOut, related), deadline)


def distribution(
    table: DecisionTable, deadline: Deadline, relation: Relation | None = None
) -> Criterion:
    return _keeping(related_by(relation, table, deadline), _proportions, SameShares, deadline)


def max_distribution(
    table: DecisionTable, deadline: Deadline, relation: Relation | None
) -> Criterion:
    return _keeping(
        related_by(relation, table, deadline), _most_frequent, SameMostFrequent, deadline
    )


def regions(
    table: DecisionTable,
    deadline: Deadline,
    relation: Relation | None,
    thresholds: Thresholds | None,
    losses: Losses | None,
) -> Criterion:
    pair = chosen_thresholds(thresholds, losses) or Thresholds(Fraction(1), Fraction(0))
    return _keeping(
        related_by(relation, table, deadline), pair.regions, partial(SameRegions, pair), deadline
    )


def dependency(
    table: DecisionTable, deadline: Deadline, relation: Relation | None, beta: Fraction
) -> Criterion:
    if beta == 1:  # The region only shrinks, so its size tells whether it stays.
        return positive_region(table, deadline, relation)
    return SameDependency(related_by(relation, table, deadline), beta, deadline)


def _dependency_degree(related: Related, columns: int, deadline: Deadline) -> float:
    found = related.counts(columns, deadline)
    certain = np.count_nonzero(found.classes, axis=1) == 1
    return int(np.count_nonzero(certain[found.set_of])) / max(related.size, 1)


def _classes_met(counts: Ints) -> Ints:
    return np.sign(counts)


def _sole_class(counts: Ints) -> Ints:
    """A set of several classes counts as one of all, since it may take in any."""
    return np.where(np.count_nonzero(counts, axis=1, keepdims=True) > 1, 1, np.sign(counts))


def _proportions(counts: Ints) -> Ints:
    return counts // np.gcd.reduce(counts, axis=1, keepdims=True)


def _most_frequent(counts: Ints) -> Ints:
    return (counts == counts.max(axis=1, keepdims=True, initial=0)).astype(np.int8)  # type: ignore[no-any-return]


class Summaries:
    """What is to be kept of each row's granule."""

    def __init__(self, related: Related, summary: Summary, deadline: Deadline) -> None:
        self.related, self._summary, self.whole = related, summary, related.whole(deadline)
        self.of_rows = summary(self.whole.classes)[self.whole.set_of]

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        """The rows whose summary is not the same as on all columns."""
        found = self.related.counts(columns, deadline)
        return (self._summary(found.classes)[found.set_of] != self.of_rows).any(axis=1)  # type: ignore[no-any-return]


def _keeping(
    related: Related,
    summary: Summary,
    otherwise: Callable[[Summaries], Criterion],
    deadline: Deadline,
) -> Criterion:
    kept = Summaries(related, summary, deadline)
    if isinstance(related, Equal) and not related.cells.gapped:
        return SameSummaries(related.cells, kept)
    return otherwise(kept)


class SameSummaries(PairCriterion):
    """In a partition, classes can merge exactly if their summaries are equal."""

    def __init__(self, cells: ConditionCodes, kept: Summaries) -> None:
        keys = [(column, int(column.max(initial=0)) + 1) for column in kept.of_rows.T]
        super().__init__(cells, partition(keys, cells.size)[0])
        self._kept = kept

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        return self._kept.changed(columns, deadline)


class OtherClassesStayOut(ExclusionCriterion):
    """A row's set must take in no row of a class that its summary does not mark."""

    def __init__(self, related: Equal, kept: Summaries) -> None:
        super().__init__(related.width, related.size, related.size)
        self._kept, self._related = kept, related

    def excluding(self, subjects: Ints) -> Words:
        clauses = self._related.excluding(subjects)
        clauses[self._kept.of_rows[subjects][:, self._related.labels] != 0] = 0
        return clauses

    def failing(self, columns: int, deadline: Deadline) -> Flags:
        return self._kept.changed(columns, deadline)

    changed = failing

    def headings(self) -> tuple[Sequence[str], Sequence[str]]:
        names = list(map(written, self._related.table.objects))
        return names, names


class _ByIntervals(Criterion):
    """Outside a partition, a set that grows can change its summary and then regain it.

    For all columns between `least` and `most`, a row's set lies between those on `most` and on
    `least`. Where that alone proves the summary wrong, one clause rules out the whole interval.
    """

    monotone = False

    def __init__(self, kept: Summaries) -> None:
        self.width, self._kept = kept.related.width, kept

    def surely_wrong(self, inner: list[int], outer: list[int], target: list[int]) -> bool:
        """Whether all class counts between two others differ in summary from the target."""
        raise NotImplementedError

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        return self._kept.changed(columns, deadline)

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        changed = np.flatnonzero(self.changed(columns, deadline))
        rows = changed[:: len(changed) // _INTERVALS + 1].tolist()
        return sorted({self._lesson(row, columns) for row in rows})

    def _lesson(self, row: int, columns: int) -> Clause:
        counts, whole = self._kept.related.counter(row), self._kept.whole
        target = whole.classes[whole.set_of[row]].tolist()

        def fails(least: int, most: int) -> bool:
            return self.surely_wrong(counts(most), counts(least), target)

        # The columns that shrink the set least are the likeliest to fit in.
        order = sorted(range(self.width), key=lambda column: -sum(counts(columns | 1 << column)))
        return _ruled_out(columns, order, fails)


class SameShares(_ByIntervals):
    def surely_wrong(self, inner: list[int], outer: list[int], target: list[int]) -> bool:
        size, least, most = sum(target), sum(inner), sum(outer)
        return any(
            low * size > wanted * (low + most - high) or high * size < wanted * (high + least - low)
            for low, high, wanted in zip(inner, outer, target)
        )


class SameMostFrequent(_ByIntervals):
    def surely_wrong(self, inner: list[int], outer: list[int], target: list[int]) -> bool:
        top = max(target)
        at_best = min(high for high, wanted in zip(outer, target) if wanted == top)
        return any(
            low > at_best if wanted == top else low >= at_best for low, wanted in zip(inner, target)
        )


class SameRegions(_ByIntervals):
    def __init__(self, thresholds: Thresholds, kept: Summaries) -> None:
        super().__init__(kept)
        self._region = thresholds.region

    def surely_wrong(self, inner: list[int], outer: list[int], target: list[int]) -> bool:
        size, least, most, region = sum(target), sum(inner), sum(outer), self._region
        return any(
            not region(low, low + most - high)
            <= region(wanted, size)
            <= region(high, high + least - low)
            for low, high, wanted in zip(inner, outer, target)
        )


class EnoughDependency(OpaqueCriterion):
    """The dependency degree loses at most the share ε of what all columns add to it."""

    def __init__(self, width: int, measure: Measure, epsilon: Fraction, deadline: Deadline) -> None:
        super().__init__(width, monotone=True)
        self.measure, self._reaches = measure, measure.reaches
        least, most = measure.of(0, deadline), measure.of(self.everything, deadline)
        self._bound = most - float(epsilon) * (most - least)

    def test(self, columns: int, deadline: Deadline) -> bool:
        return self._reaches(columns, self._bound, deadline)


class SameDependency(Criterion):
    """As many rows as on all columns have a set in which some class has a share of β."""

    monotone = False

    def __init__(self, related: Related, beta: Fraction, deadline: Deadline) -> None:
        self.width, self._related, whole = related.width, related, related.whole(deadline)
        self._lower = Distribution(Approximating.LOWER, beta, related.labels, related.classes)
        self._target = self._sure_and_possible(whole, whole)[0]

    def _sure_and_possible(self, inner: Counts, outer: Counts) -> tuple[int, int]:
        """Bounds on the number of such rows, if each one's set lies between two others."""
        # Classes by rows, since numpy is slow along a short last axis.
        low, high = (each.classes.T.take(each.set_of, axis=1) for each in (inner, outer))
        others_low, others_high = low.sum(axis=0) - low, high.sum(axis=0) - high
        sure = self._lower.passes_each(low, low + others_high).any(axis=0)
        possible = self._lower.passes_each(high, high + others_low).any(axis=0)
        return int(np.count_nonzero(sure)), int(np.count_nonzero(possible))

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        counts = cache(lambda chosen: self._related.counts(chosen, deadline))

        def fails(least: int, most: int) -> bool:
            deadline.check("ruling out sets of columns around one that fails")
            sure, possible = self._sure_and_possible(counts(most), counts(least))
            return not sure <= self._target <= possible

        return [_ruled_out(columns, range(self.width), fails)] if fails(columns, columns) else []


def _ruled_out(columns: int, order: Sequence[int], fails: Callable[[int, int], bool]) -> Clause:
    """The clause against a widest interval around some columns in which `fails` proves failure."""
    least = most = columns
    for column in order:
        if not most >> column & 1 and fails(least, most | 1 << column):
            most |= 1 << column
    for column in members(columns):
        if fails(least ^ 1 << column, most):
            least ^= 1 << column
    return (1 << len(order)) - 1 & ~most, least
