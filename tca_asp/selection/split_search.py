"""Our own local search for the splits of least code length. Its budgets count work, never time."""

from collections.abc import Iterator, Sequence

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Ints
from tca_asp.schema import discretize
from tca_asp.selection.splits import Coded, Coder, Split, Splits, cuts_by_column, without

_MOST_ROWS = 20_000
"""The search sees a fixed sample of so many rows. Its result is then improved on all."""
_PAIR_CELLS, _LEAST_PAIR_ROWS, _PAIRS_TRIED = 200_000_000, 100, 3
"""All pairs of columns are ranked on as many rows as these cells allow, and the best are tried."""
_RESTARTS, _RESTART_WORK = 40, 300_000_000
_ROWS_IN_A_BLOCK = 4
"""A restart takes random columns until its blocks have about so many rows."""
_CLEAR = 1e-6
"""A smaller saving may be a rounding error."""


class SplitSearch:
    """`best` is always the best splits so far."""

    def __init__(self, columns: Sequence[Coded], labels: Ints, deadline: Deadline) -> None:
        self.whole = Coder(columns, labels, deadline)
        self._coder = self.whole if len(labels) <= _MOST_ROWS else _sample(self.whole, _MOST_ROWS)
        self._halves = [_halving(at, column) for at, column in enumerate(self._coder.columns)]
        self.best: Splits = frozenset()
        self._least = self._coder.length(self.best)

    def run(self, seed: int) -> None:
        self._descend(self.best)
        self._add_pairs()
        random, end = np.random.default_rng(seed), self._coder.work + _RESTART_WORK
        for restart in range(_RESTARTS):
            if self._coder.work < end:
                self._descend(self._random_start(random, keeping=0.5 if restart % 2 else 0))
        if self._coder is not self.whole:
            self._coder, self._least = self.whole, self.whole.length(self.best)
            self._descend(self.best, thorough=False)

    def _descend(self, splits: Splits, *, thorough: bool = True) -> None:
        """Move to a shorter neighbour while there is one."""
        coder, length = self._coder, self._coder.length(splits)
        while True:
            if length < self._least - _CLEAR:
                self.best, self._least = splits, length
            for neighbour in self._neighbours(splits, thorough=thorough):
                if (shorter := coder.length(neighbour)) < length - _CLEAR:
                    splits, length = neighbour, shorter
                    break
            else:
                return

    def _neighbours(self, splits: Splits, *, thorough: bool) -> Iterator[Splits]:
        """The best with less, the best with one split more, and then exchanges.

        Only a thorough search drops single cuts, or exchanges anything.
        """
        smaller = [without(splits, column) for column in cuts_by_column(splits)]
        if thorough:
            smaller = list(dict.fromkeys([*smaller, *(splits - {each} for each in sorted(splits))]))
        if smaller:
            yield min(smaller, key=self._length_in_time)
        yield self._grown(splits)
        if thorough:
            yield from map(self._grown, smaller)

    def _length_in_time(self, splits: Splits) -> float:
        self._coder.deadline.check(f"selecting: {len(cuts_by_column(self.best)):,} columns so far")
        return self._coder.length(splits)

    def _grown(self, splits: Splits) -> Splits:
        lengths, cuts = self._coder.additions(splits)
        column = int(lengths.argmin())
        return splits | {Split(column, int(cuts[column]))}

    def _add_pairs(self) -> None:
        """Two columns may say much together, though neither says anything alone."""
        before = None
        while self.best != before:
            before = self.best
            for pair in self._best_pairs():
                self._descend(before | pair)

    def _best_pairs(self) -> list[Splits]:
        """The other columns' halves, ranked in pairs by what they add to the best splits."""
        coder, chosen = self._coder, cuts_by_column(self.best)
        others = [half for half in self._halves if half.column not in chosen]
        rows = max(2 * _PAIR_CELLS // max(len(others), 1) ** 2, _LEAST_PAIR_ROWS)
        given = [coder.columns[at].parted(cuts) for at, cuts in chosen.items()]
        halved = [coder.columns[half.column].parted([half.cut]) for half in others]
        screen = _sample(Coder(given + halved, coder.labels, coder.deadline), rows)
        base, ranked = frozenset(map(Split, range(len(given)))), []
        for at, half in enumerate(others[:-1], len(given)):
            coder.deadline.check("selecting: pairs of columns")
            lengths, _ = screen.additions(base | {Split(at)}, first=at + 1)
            ranked.append((lengths.min(), half, others[lengths.argmin() - len(given)]))
        return [frozenset(pair) for _, *pair in sorted(ranked)[:_PAIRS_TRIED]]

    def _random_start(self, random: np.random.Generator, keeping: float) -> Splits:
        """A share of the best splits, and random ones. Those that serve nothing soon go again."""
        coder = self._coder
        splits = frozenset(split for split in sorted(self.best) if random.random() < keeping)
        for at in random.permutation(len(self._halves))[: len(coder.labels).bit_length()]:
            more = splits | {self._halves[at]}
            if len(coder.blocks(more).starts) * _ROWS_IN_A_BLOCK <= len(coder.labels):
                splits = more
        return splits


def _sample(coder: Coder, most: int) -> Coder:
    rows = discretize.sample(len(coder.labels), most)
    columns = [column.take(rows) for column in coder.columns]
    return Coder(columns, coder.labels[rows], coder.deadline)


def _halving(at: int, column: Coded) -> Split:
    """A column's plainest split: its categories, or the cut nearest to its median."""
    if not column.ordered:
        return Split(at)
    below = np.bincount(column.codes, minlength=column.width)[1:].cumsum()
    return Split(at, int(np.abs(below - below[-1] / 2).argmin()) + 1)
