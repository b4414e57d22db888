"""Criteria on the classes in each object's characteristic set."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.partitions import partition
from tca_asp.bits.sets import Flags, Ints, Words, members, to_ints
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import written
from tca_asp.reducts.criteria.clauses import ExclusionCriterion
from tca_asp.reducts.criteria.criterion import Clause, Criterion, Settings
from tca_asp.reducts.criteria.pairs import PairCriterion
from tca_asp.rough.characteristic import CharacteristicSets, Counts
from tca_asp.rough.disagreement import ConditionCodes
from tca_asp.rough.distribution import Approximating, Distribution
from tca_asp.schema.columns import STAR

Summary = Callable[[Ints], Ints]
"""From the class counts of sets, one set to a row, to what is to be kept of each."""

_INTERVALS = 4
"""A failed test rules out an interval of sets for each of so many misplaced rows."""


def positive_region(table: DecisionTable, settings: Settings, deadline: Deadline) -> Criterion:
    counted = Counted(table, deadline)
    return _by_pairs(counted, _sole_class) or OtherClassesStayOut(counted, _sole_class)


def generalized_decision(table: DecisionTable, settings: Settings, deadline: Deadline) -> Criterion:
    counted = Counted(table, deadline)
    return _by_pairs(counted, _classes_met) or OtherClassesStayOut(counted, _classes_met)


def distribution(table: DecisionTable, settings: Settings, deadline: Deadline) -> Criterion:
    counted = Counted(table, deadline)
    return _by_pairs(counted, _proportions) or SameShares(counted, _proportions)


def max_distribution(table: DecisionTable, settings: Settings, deadline: Deadline) -> Criterion:
    counted = Counted(table, deadline)
    return _by_pairs(counted, _most_frequent) or SameMostFrequent(counted, _most_frequent)


def dependency(table: DecisionTable, settings: Settings, deadline: Deadline) -> Criterion:
    if settings.beta == 1:  # The region only shrinks, so its size tells whether it stays.
        return positive_region(table, settings, deadline)
    return SameDependency(Counted(table, deadline), settings)


def _classes_met(counts: Ints) -> Ints:
    return np.sign(counts)


def _sole_class(counts: Ints) -> Ints:
    """A set of several classes counts as one of all, since it may take in any."""
    return np.where(np.count_nonzero(counts, axis=1, keepdims=True) > 1, 1, np.sign(counts))


def _proportions(counts: Ints) -> Ints:
    return counts // np.gcd.reduce(counts, axis=1, keepdims=True)


def _most_frequent(counts: Ints) -> Ints:
    return (counts == counts.max(axis=1, keepdims=True, initial=0)).astype(np.int8)  # type: ignore[no-any-return]


class Counted:
    """A table, and the class counts of its characteristic sets on any columns."""

    def __init__(self, table: DecisionTable, deadline: Deadline) -> None:
        self.table, self.cells = table, ConditionCodes.of(table)
        self.labels, self.classes = table.labels, table.class_count
        self.whole = self.on(self.cells.everything, deadline)

    def on(self, columns: int, deadline: Deadline) -> Counts:
        return CharacteristicSets(self.cells, columns).counts(self.labels, self.classes, deadline)

    def changed(self, summary: Summary, columns: int, deadline: Deadline) -> Flags:
        """The rows whose summary is not the same as on all columns."""
        found, whole = self.on(columns, deadline), self.whole
        differs = summary(found.classes)[found.set_of] != summary(whole.classes)[whole.set_of]
        return differs.any(axis=1)  # type: ignore[no-any-return]


def _by_pairs(counted: Counted, summary: Summary) -> PairCriterion | None:
    """In a partition, classes can merge exactly if their summaries are equal."""
    if counted.cells.gapped:
        return None
    summaries = summary(counted.whole.classes)
    keys = [(column, int(column.max(initial=0)) + 1) for column in summaries.T]
    groups = partition(keys, len(summaries))[0][counted.whole.set_of]
    return SameSummaries(counted, summary, groups)


class SameSummaries(PairCriterion):
    def __init__(self, counted: Counted, summary: Summary, groups: Ints) -> None:
        super().__init__(counted.cells, groups)
        self._counted, self._summary = counted, summary

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        return self._counted.changed(self._summary, columns, deadline)


class OtherClassesStayOut(ExclusionCriterion):
    """A row's set must take in no row of a class that its summary does not mark."""

    def __init__(self, counted: Counted, summary: Summary) -> None:
        super().__init__(counted.cells.width, counted.cells.size, counted.cells.size)
        self._counted, self._summary = counted, summary
        self._barred = (summary(counted.whole.classes) == 0)[counted.whole.set_of]

    def excluding(self, subjects: Ints) -> Words:
        cells = self._counted.cells
        clauses = cells.disagreement(subjects[:, None], np.arange(cells.size))
        clauses &= cells.known[subjects, None]
        clauses[~self._barred[subjects][:, self._counted.labels]] = 0
        return clauses

    def failing(self, columns: int, deadline: Deadline) -> Flags:
        return self._counted.changed(self._summary, columns, deadline)

    changed = failing

    def headings(self) -> tuple[Sequence[str], Sequence[str]]:
        names = list(map(written, self._counted.table.objects))
        return names, names


class _ByIntervals(Criterion):
    """With gaps, a set that grows can change its summary and then regain it.

    For all columns between `least` and `most`, a row's set lies between those on `most` and on
    `least`. Where that alone proves the summary wrong, one clause rules out the whole interval.
    """

    monotone = False

    def __init__(self, counted: Counted, summary: Summary) -> None:
        self.width, self._counted, self._summary = counted.cells.width, counted, summary
        self._class_rows = to_ints(counted.labels == np.arange(counted.classes)[:, None])

    def surely_wrong(self, inner: list[int], outer: list[int], target: list[int]) -> bool:
        """Whether all class counts between two others differ in summary from the target."""
        raise NotImplementedError

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        return self._counted.changed(self._summary, columns, deadline)

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        changed = np.flatnonzero(self.changed(columns, deadline))
        rows = changed[:: len(changed) // _INTERVALS + 1].tolist()
        return sorted({self._lesson(row, columns) for row in rows})

    def _lesson(self, row: int, columns: int) -> Clause:
        codes, whole = self._counted.cells.codes, self._counted.whole
        own = codes[:, row, None]
        matching = to_ints((codes == own) | (codes == STAR) | (own < 0))
        target = whole.classes[whole.set_of[row]].tolist()

        def counts(chosen: int) -> list[int]:
            rows = -1
            for column in members(chosen):
                rows &= matching[column]
            return [(rows & each).bit_count() for each in self._class_rows]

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


class SameDependency(Criterion):
    """As many rows as on all columns have a set in which some class has a share of β."""

    monotone = False

    def __init__(self, counted: Counted, settings: Settings) -> None:
        self.width, self._counted = counted.cells.width, counted
        self._lower = Distribution(
            Approximating.LOWER, settings.beta, counted.labels, counted.classes
        )
        self._target = self._sure_and_possible(counted.whole, counted.whole)[0]

    def _sure_and_possible(self, inner: Counts, outer: Counts) -> tuple[int, int]:
        """Bounds on the number of such rows, if each one's set lies between two others."""
        # Classes by rows, since numpy is slow along a short last axis.
        low, high = (each.classes.T.take(each.set_of, axis=1) for each in (inner, outer))
        others_low, others_high = low.sum(axis=0) - low, high.sum(axis=0) - high
        sure = self._lower.passes_each(low, low + others_high).any(axis=0)
        possible = self._lower.passes_each(high, high + others_low).any(axis=0)
        return int(np.count_nonzero(sure)), int(np.count_nonzero(possible))

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        counts = cache(lambda chosen: self._counted.on(chosen, deadline))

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
