"""Further cuts, until objects of different classes that their numbers tell apart stay apart.

Such objects are *rivals* while they look alike. Each new cut is the one that separates the most
pairs of rivals (Nguyen and Skowron's heuristic).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.data import discretize
from tca_asp.data.bits import Floats, Ints, chunks
from tca_asp.data.partitions import earlier, joint, partition
from tca_asp.data.schema import Column

_BUDGET = 25_000_000
"""How many cells the search may visit, which takes a few seconds."""
_VISIT = 500
"""What looking at a column costs beside its cells."""
_ENTRIES_AT_A_TIME = 10_000
_MOST_COMPARISONS = 500_000_000
"""How many pairs of cells may be compared to find the rivals of rows with gaps."""


class Discerned(NamedTuple):
    cuts: dict[int, list[float]]
    alike: int
    """How many objects still have a rival, because the budget ran out."""
    counted_all: bool
    """Whether every row with gaps was compared for that count."""


class _Rivals(NamedTuple):
    """Groups of objects that look alike. Entry `e` puts `rows[e]` into `groups[e]`."""

    rows: Ints
    groups: Ints


def discerning_cuts(
    columns: Sequence[Column], cuts: dict[int, list[float]], labels: Ints, reading: str
) -> Discerned:
    """More cuts for the `columns` that have some in `cuts`, under a reading of missing cells."""
    search = _Search(columns, cuts, labels, reading)
    while True:
        rivals = search.rivals()
        if not len(rivals.rows) or search.budget <= 0:
            return Discerned(search.cuts, search.alike, search.counted_all)
        search.separate(rivals)


class _Search:
    def __init__(
        self, columns: Sequence[Column], cuts: dict[int, list[float]], labels: Ints, reading: str
    ) -> None:
        self._columns, self._labels, self._reading = columns, labels, reading
        self.cuts = {at: ends.copy() for at, ends in cuts.items()}
        self.budget, self.alike, self.counted_all = _BUDGET, 0, True

    def rivals(self) -> _Rivals:
        """Some of the objects that have a rival, if any has; `alike` becomes their whole number."""
        coded = [
            (discretize.cut(column, self.cuts[at]) if at in self.cuts else column).resolved(
                self._reading
            )
            for at, column in enumerate(self._columns)
        ]
        self.budget -= len(self._labels) * len(coded) // 10
        equal, pairs = self._equal_rows(coded), self._pairs_with_gaps(coded)
        self.alike = len(np.union1d(equal.rows, pairs.rows))
        if not len(equal.rows):
            return _Rivals(pairs.rows[:_ENTRIES_AT_A_TIME], pairs.groups[:_ENTRIES_AT_A_TIME])
        if len(equal.rows) <= _ENTRIES_AT_A_TIME:
            return equal
        # Whole groups where they are small, since a group's rows are rivals only to each other.
        shuffled = np.random.default_rng(0).permutation(len(equal.rows))
        chosen = shuffled[equal.groups[shuffled].argsort(kind="stable")][:_ENTRIES_AT_A_TIME]
        if np.bincount(equal.groups).max() > _ENTRIES_AT_A_TIME:
            chosen = shuffled[:_ENTRIES_AT_A_TIME]
        return _Rivals(equal.rows[chosen], equal.groups[chosen])

    def _equal_rows(self, coded: list[Column]) -> _Rivals:
        keys = [(column.codes + 2, len(column.values) + 2) for column in coded]
        groups, _ = partition(keys, len(self._labels))
        rows = np.flatnonzero(_sizes(groups) > _sizes(joint(groups, self._labels)))
        groups, labels = groups[rows], self._labels[rows]
        twins = groups
        for at in self.cuts:
            twins = joint(twins, np.unique(self._numbers(at, rows), return_inverse=True)[1])
        of_other_classes = _sizes(groups) - _sizes(joint(groups, labels))
        inseparable = _sizes(twins) - _sizes(joint(twins, labels))
        has_rival = of_other_classes > inseparable
        return _Rivals(rows[has_rival], groups[has_rival])

    def _pairs_with_gaps(self, coded: list[Column]) -> _Rivals:
        """A `*` agrees with anything, so its row looks like others than its equals. A lost cell
        counts as one here, since a rule for its row has to do without it."""
        size = len(self._labels)
        gapped = np.flatnonzero(np.any([column.codes < 0 for column in coded], axis=0))
        most = _MOST_COMPARISONS // max(size * len(coded), 1)
        self.counted_all = len(gapped) <= most
        gapped, found = gapped[:most], [np.zeros((0, 2), int)]
        for part in chunks(len(gapped), size // 4):
            rows = gapped[part]
            alike = self._labels[rows, None] != self._labels
            for column in coded:
                own = column.codes[rows, None]
                alike &= (own == column.codes) | (own < 0) | (column.codes < 0)
            own_rows, others = np.nonzero(alike)
            own_rows, differ = rows[own_rows], np.zeros(len(others), bool)
            for at in self.cuts:
                differ |= np.abs(self._numbers(at, own_rows) - self._numbers(at, others)) > 0
            found.append(np.column_stack([own_rows, others])[differ])
        self.budget -= len(gapped) * size * len(coded) // 100
        pairs = np.concatenate(found)
        return _Rivals(pairs.ravel(), np.arange(pairs.size) // 2)

    def _numbers(self, at: int, rows: Ints) -> Floats:
        column = self._columns[at]
        assert column.measured is not None
        codes = column.codes[rows]
        return np.where(codes >= 0, column.measured[np.maximum(codes, 0)], np.nan)

    def separate(self, rivals: _Rivals) -> None:
        """Add cuts until these groups hold no rivals, or the budget is spent."""
        groups, labels = rivals.groups, self._labels[rivals.rows]
        numbers = np.array([self._numbers(at, rivals.rows) for at in self.cuts])
        for column in numbers:  # A column cannot split a group in which it has a gap.
            column[np.isin(groups, groups[np.isnan(column)])] = np.nan
        while True:
            members = joint(groups, labels)
            mixed = _sizes(groups) > _sizes(members)
            groups, labels, members, numbers = (
                groups[mixed],
                labels[mixed],
                members[mixed],
                numbers[:, mixed],
            )
            self.budget -= numbers.size + _VISIT * len(numbers)
            splits = [_best_split(column, groups, members) for column in numbers]
            place = max(range(len(splits)), key=lambda place: splits[place][0])
            gain, low, high = splits[place]
            if not gain:
                return
            at = list(self.cuts)[place]
            end = discretize.between(self._columns[at], low, high)
            self.cuts[at] = sorted([*self.cuts[at], end])
            groups = joint(groups, (numbers[place] > end).astype(np.int8))
            if self.budget <= 0:
                return


def _best_split(numbers: Floats, groups: Ints, members: Ints) -> tuple[int, float, float]:
    """The most pairs of one group and different classes that a cut separates, and the numbers on
    either side of it. `members` is the partition by group and class."""
    order = numbers.argsort()[: np.count_nonzero(~np.isnan(numbers))]
    numbers, groups, members = numbers[order], groups[order], members[order]
    # Moving a row below the cut separates it from its rivals above, and joins it to those below.
    below = earlier(groups) - earlier(members)
    above = _sizes(groups) - _sizes(members) - below
    gains = np.cumsum(above - below)[:-1] * (numbers[1:] > numbers[:-1])
    if not gains.any():
        return 0, 0.0, 0.0
    best = int(gains.argmax())
    return int(gains[best]), numbers[best], numbers[best + 1]


def _sizes(classes: Ints) -> Ints:
    """For each row, the size of its class."""
    return np.bincount(classes)[classes]
