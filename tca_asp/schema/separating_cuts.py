"""Further cuts, until objects of different classes that their numbers tell apart stay apart.

Such objects are *rivals* while they look alike. Each new cut is the one that separates the most
pairs of rivals (Nguyen and Skowron's heuristic).

>>> from tca_asp.schema.columns import ColumnSchema
>>> column = Column(ColumnSchema("size"), np.arange(3), measured=np.array([1.0, 3.0, 5.0]))
>>> discerning_cuts([column], {0: []}, labels=np.array([0, 1, 0]), reading="value").cuts
{0: [2.0, 4.0]}
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.bits.partitions import earlier, joint, partition, renumber
from tca_asp.bits.sets import Floats, Ints, chunks
from tca_asp.schema import discretize
from tca_asp.schema.columns import Column

_BUDGET = 25_000_000
"""How many cells the search may visit, which takes a few seconds."""
_VISIT = 500
"""What looking at a column costs beside its cells."""
_ENTRIES_AT_A_TIME = 10_000
_CELLS_AT_A_TIME = 50_000
"""So many stay in a processor's cache."""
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
        self._coded = list(map(self._as_cut, range(len(columns))))

    def _as_cut(self, at: int) -> Column:
        column = self._columns[at]
        if at in self.cuts:
            column = discretize.cut(column, self.cuts[at])
        return column.resolved(self._reading)

    def rivals(self) -> _Rivals:
        """Some of the objects that have a rival, if any has; `alike` becomes their whole number."""
        coded = self._coded
        self.budget -= len(self._labels) * len(coded) // 10
        equal, pairs = self._equal_rows(coded), self._pairs_with_gaps(coded)
        self.alike = int(np.count_nonzero(np.bincount(np.append(equal.rows, pairs.rows))))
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
        telling = (column for column in coded if column.codes.any())
        keys = ((column.codes + 2, len(column.values) + 2) for column in telling)
        groups, _ = partition(keys, len(self._labels))
        rows = np.flatnonzero(_of_other_classes(groups, self._labels))
        groups, labels = groups[rows], self._labels[rows]
        has_rival = _of_other_classes(groups, labels) > self._inseparable(rows, groups)
        return _Rivals(rows[has_rival], groups[has_rival])

    def _inseparable(self, rows: Ints, groups: Ints) -> Ints:
        """For each row, how many of its group differ from it in class, and in no number."""
        places, twins = np.arange(len(rows)), groups
        for at in self.cuts:
            if not len(places):
                break
            twins = joint(twins, np.unique(self._numbers(at, rows[places]), return_inverse=True)[1])
            has_twin = _sizes(twins) > 1
            places, twins = places[has_twin], twins[has_twin]
        counts = np.zeros(len(rows), np.int64)
        counts[places] = _of_other_classes(twins, self._labels[rows[places]])
        return counts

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
        for place in np.flatnonzero(np.isnan(numbers).any(axis=1)).tolist():
            column = numbers[place]  # A column cannot split a group in which it has a gap.
            column[np.isin(groups, groups[np.isnan(column)])] = np.nan
        orders = numbers.argsort(axis=1)
        rising = np.take_along_axis(numbers, orders, axis=1)
        while True:
            members = joint(groups, labels)
            mixed = _sizes(groups) > _sizes(members)
            if not mixed.all():
                kept, shape = np.flatnonzero(mixed.take(orders)), (len(orders), mixed.sum())
                orders, rising = orders.take(kept).reshape(shape), rising.take(kept).reshape(shape)
            self.budget -= orders.size + _VISIT * len(orders)
            gain, place, gap = _best_split(orders, rising, groups, members)
            if not gain:
                return
            at = list(self.cuts)[place]
            end = discretize.between(self._columns[at], *rising[place, gap : gap + 2])
            self.cuts[at] = sorted([*self.cuts[at], end])
            self._coded[at] = self._as_cut(at)
            groups = joint(groups, (numbers[place] > end).astype(np.int8))
            if self.budget <= 0:
                return


def _best_split(orders: Ints, rising: Floats, groups: Ints, members: Ints) -> tuple[int, int, int]:
    """The most pairs of one group and different classes that a cut separates, its column, and the
    place of the number below it.

    For each column, `orders` has the entries of some whole groups by their `rising` numbers.
    `members` is the partition by group and class.
    """
    best, size = (0, 0, 0), orders.shape[1]
    if not size:
        return best
    of_groups, of_members = _PairCounter(groups, orders[0]), _PairCounter(members, orders[0])
    step = max(1, _CELLS_AT_A_TIME // size)
    for start in range(0, len(orders), step):
        order, numbers = orders[start : start + step], rising[start : start + step]
        changes = of_groups.changes(order) - of_members.changes(order)
        gains = changes.cumsum(axis=1, dtype=np.int32)[:, :-1] * (numbers[:, 1:] > numbers[:, :-1])
        place, gap = divmod(int(gains.argmax()), size - 1)
        if gains[place, gap] > best[0]:
            best = int(gains[place, gap]), start + place, gap
    return best


class _PairCounter:
    """Counts the pairs within the classes of a partition that a rising cut separates."""

    def __init__(self, classes: Ints, entries: Ints) -> None:
        present, count = renumber(classes[entries], int(classes.max()) + 1)
        # Narrow integers sort faster.
        self._classes = np.zeros(len(classes), np.min_scalar_type(count))
        self._classes[entries] = present
        ordered = np.sort(present)
        # Moving an entry below the cut separates it from those above, and joins it to those below.
        below = earlier(ordered)
        self._changes = (_sizes(ordered) - 1 - 2 * below).astype(np.int32)

    def changes(self, orders: Ints) -> Ints:
        """For each order of the entries, how the count changes as the cut passes each."""
        places = self._classes.take(orders).argsort(axis=1, kind="stable")
        changes = np.empty(orders.shape, np.int32)
        for row, where in zip(changes, places):
            row[where] = self._changes
        return changes


def _of_other_classes(groups: Ints, labels: Ints) -> Ints:
    """For each row, how many of its group have another label."""
    return _sizes(groups) - _sizes(joint(groups, labels))


def _sizes(classes: Ints) -> Ints:
    """For each row, the size of its class."""
    return np.bincount(classes)[classes]
