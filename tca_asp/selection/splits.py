"""The code length of the classes, given some splits of the rows by their columns."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.partitions import first_rows, partition
from tca_asp.bits.sets import Floats, Ints
from tca_asp.rules.lists.list_search import rising_logs
from tca_asp.rules.rule_set import prior

WHOLE = -1
_CELLS_AT_A_TIME = 200_000
"""Columns are counted together up to this size, which stays in the processor's cache."""
_MOST_COUNTERS_FOR_A_ROW = 32
"""Past this, a table of counts is so empty that sorting the rows is quicker."""
_WORK_OF_A_CALL = 3_000
"""What calling numpy a few times costs, in cells."""


class Split(NamedTuple):
    """Rows are parted by all values of a column, or at one cut. Unknown cells go apart."""

    column: int
    cut: int = WHOLE
    """The greatest code on the lower side."""


Splits = frozenset[Split]


class Coded(NamedTuple):
    """A column whose codes lie in `range(width)`. If it is ordered, 0 is an unknown cell."""

    codes: Ints
    width: int
    ordered: bool

    def take(self, rows: Ints) -> "Coded":
        return self._replace(codes=self.codes[rows])

    def parted(self, cuts: Sequence[int]) -> "Coded":
        """The column as the categories that its splits make."""
        if not self.ordered:
            return self
        sides = np.searchsorted([0, *sorted(cuts)], np.arange(self.width)).astype(np.int16)
        return Coded(sides.take(self.codes), len(cuts) + 2, ordered=False)


class Blocks(NamedTuple):
    """A partition of the rows. A group is the rows of one class in one block."""

    groups: Ints
    """Each row's group. Those of one block follow each other."""
    sizes: Ints
    """Of each group."""
    starts: Ints
    """Each block's first group."""


class Coder:
    """Code lengths in nats. `work` counts the cells that were looked at."""

    def __init__(self, columns: Sequence[Coded], labels: Ints, deadline: Deadline) -> None:
        self.columns, self.labels, self.deadline = columns, labels, deadline
        self.work = 0
        self._classes = int(labels.max()) + 1
        self._of_count = rising_logs(prior(self._classes), len(labels))
        self._of_total = rising_logs(prior(self._classes) * self._classes, len(labels))
        self.column_price = math.log(max(len(columns), 2))
        self.cut_prices = np.array([math.log(c.width) if c.ordered else 0 for c in columns])
        alike = defaultdict(list)
        for at, column in enumerate(columns):
            # Widths are rounded up, so that there are few stacks.
            width = column.width + -column.width % 8 if column.width > 8 else column.width
            alike[width, column.ordered].append(at)
        self._stacks = [
            (np.array(members), np.array([columns[at].codes for at in members]), width, ordered)
            for (width, ordered), members in alike.items()
        ]

    def length(self, splits: Splits) -> float:
        """That of the splits, and of the classes given them."""
        length = self._of_classes(self.blocks(splits)) + self.price(splits)
        if splits:
            return length
        # A row that is alone costs log(classes). If the empty set could not do as well, a column
        # of names would seem to say something about classes of equal size.
        return min(length, len(self.labels) * math.log(self._classes))

    def price(self, splits: Splits) -> float:
        columns = [split.column for split in splits]
        return len(set(columns)) * self.column_price + float(self.cut_prices[columns].sum())

    def blocks(self, splits: Splits) -> Blocks:
        columns = (self.columns[at].parted(cuts) for at, cuts in cuts_by_column(splits).items())
        parts, size = [(column.codes, column.width) for column in columns], len(self.labels)
        self.work += (len(parts) + 4) * (size + _WORK_OF_A_CALL)
        blocks, count = partition(parts, size)
        groups, count = partition([(blocks, count), (self.labels, self._classes)], size)
        owners = blocks[first_rows(groups, count)]
        return Blocks(groups, np.bincount(groups), np.flatnonzero(np.diff(owners, prepend=-1)))

    def _of_classes(self, blocks: Blocks) -> float:
        totals = np.add.reduceat(blocks.sizes, blocks.starts)
        return float(self._of_total[totals].sum() - self._of_count[blocks.sizes].sum())

    def additions(self, splits: Splits, first: int = 0) -> tuple[Floats, Ints]:
        """For each column from `first` on: the length with its best split added, and that cut."""
        blocks = self.blocks(splits)
        lengths, cuts = np.full(len(self.columns), np.inf), np.full(len(self.columns), WHOLE)
        for members, codes, width, ordered in self._batches(len(blocks.sizes), first):
            self.deadline.check()
            if ordered:
                by_cut = self._at_each_cut(self._counts(codes, width, blocks), blocks)
                lengths[members], cuts[members] = by_cut.min(axis=1), by_cut.argmin(axis=1) + 1
            elif width * len(blocks.sizes) <= _MOST_COUNTERS_FOR_A_ROW * len(self.labels):
                lengths[members] = self._of(self._counts(codes, width, blocks), blocks).sum(axis=1)
            else:
                for at in members.tolist():
                    lengths[at] = self._of_classes(self.blocks(splits | {Split(at)}))
        lengths += self.price(splits) + self.cut_prices + self.column_price
        lengths[list({split.column for split in splits})] -= self.column_price
        return lengths, cuts

    def alone(self) -> Floats:
        """For each column, the least length with splits of that column only."""
        blocks, (lengths, _) = self.blocks(frozenset()), self.additions(frozenset())
        for members, codes, width, ordered in self._batches(len(blocks.sizes), 0):
            if ordered:
                counts, prices = self._counts(codes, width, blocks), self.cut_prices[members]
                lengths[members] = self._at_best_cuts(counts, prices, blocks) + self.column_price
        return lengths

    def _at_best_cuts(self, counts: Ints, prices: Floats, blocks: Blocks) -> Floats:
        """With at least one cut. `least` is for the codes up to each one, and a cut after it."""
        below = counts[:, 1:].cumsum(axis=1)
        least = self._of(below, blocks) + prices[:, None]
        for end in range(1, below.shape[1]):
            self.deadline.check()
            parted = least[:, :end] + self._of(below[:, end, None] - below[:, :end], blocks)
            least[:, end] = np.minimum(least[:, end], parted.min(axis=1) + prices)
        known = (least + self._of(below[:, -1:] - below, blocks)).min(axis=1)
        return self._of(counts[:, 0], blocks) + known  # type: ignore[no-any-return]

    def _batches(self, groups: int, first: int) -> Iterator[tuple[Ints, Ints, int, bool]]:
        for members, codes, width, ordered in self._stacks:
            step = max(_CELLS_AT_A_TIME // (len(self.labels) + width * groups), 1)
            for start in range(members.searchsorted(first), len(members), step):
                yield members[start : start + step], codes[start : start + step], width, ordered

    def _counts(self, codes: Ints, width: int, blocks: Blocks) -> Ints:
        """The rows of each column, code and group."""
        shape = len(codes), width, len(blocks.sizes)
        keys = codes + np.arange(len(codes))[:, None] * width
        keys *= len(blocks.sizes)
        keys += blocks.groups
        self.work += keys.size + 4 * math.prod(shape) + 4 * _WORK_OF_A_CALL
        return np.bincount(keys.ravel(), minlength=math.prod(shape)).reshape(shape)

    def _at_each_cut(self, counts: Ints, blocks: Blocks) -> Floats:
        """The last cut parts only the unknown cells from the known."""
        low = counts[:, 1:].cumsum(axis=1)
        high = low[:, -1:] - low
        return self._of(counts[:, :1], blocks) + self._of(low, blocks) + self._of(high, blocks)

    def _of(self, counts: Ints, blocks: Blocks) -> Floats:
        """The code length of some rows, whose numbers in each group are the last axis."""
        totals = np.add.reduceat(counts, blocks.starts, axis=-1)
        lengths: Floats = self._of_total.take(totals).sum(axis=-1)
        return lengths - self._of_count.take(counts).sum(axis=-1)  # type: ignore[no-any-return]


def cuts_by_column(splits: Splits) -> dict[int, list[int]]:
    cuts = defaultdict(list)
    for split in sorted(splits):
        cuts[split.column].append(split.cut)
    return cuts


def without(splits: Splits, column: int) -> Splits:
    return frozenset(split for split in splits if split.column != column)
