"""The rows that are near a row, on some columns, with no matrix of all pairs. The loops are ours.

A column's *gap* between two rows is their difference, or its square. Gaps add up to a distance, or
the largest one counts. A missing cell leaves no gap. In a *directed* column there is a gap only if
the row of the better class has the better value, so rows are near if they break a dominance.

>>> values, labels = np.array([[0.0, 0.0], [0.3, 0.4], [3.0, 4.0]]), np.array([0, 1, 1])
>>> points = Points(values, labels, Form(squared=True, adds=True), Deadline())
>>> points.counts(0b11, 1.0, Deadline()).tolist()
[[1, 1], [1, 1], [0, 1]]
"""

from collections.abc import Sized
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Floats, Ints, members
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import Array, helper

NO_COLUMN = -1
"""A candidate that adds nothing to the columns."""
_BLOCK = 256
"""The distances to so many rows are summed at a time, which fits the fastest cache."""
_CELLS_KEPT_SORTED = 4_000_000
"""Sorted copies of the table are kept up to 32 MB, and at least two."""
_MOST_UNCOMPILED = 20_000
"""Plain Python compares so many cells in the time that it is worth waiting for numba."""
_CELLS_IN_A_STEP = 4
"""Compiled, about so many cells are compared at once."""


class Form(NamedTuple):
    squared: bool
    adds: bool
    directed: Flags | None = None
    """Which columns are."""
    ranks: Ints | None = None
    """With those, the place of each class from worst to best."""


class Nearest(NamedTuple):
    """For the subjects that were reached, in their order."""

    distances: Floats
    """For each candidate: the subject's ceiling, or the distance to a row that is nearer than that."""
    witnesses: Array
    """Such a row, for the first candidate."""


class Points:
    """A table's rows, of the classes `labels`, as points."""

    def __init__(self, values: Floats, labels: Ints, form: Form, deadline: Deadline) -> None:
        self._values, self._labels = np.ascontiguousarray(values), labels.astype(np.int64)
        self.squared, self.adds = form.squared, form.adds
        self._starts = np.append(0, np.cumsum(np.bincount(labels)))
        classes, (size, width) = len(self._starts) - 1, values.shape
        self._directed = np.zeros(width, bool) if form.directed is None else form.directed.copy()
        self._ranks = np.zeros(classes) if form.ranks is None else form.ranks.astype(float)
        # Sorting by the most spread column leaves the fewest rows to look at. NaN cannot be sorted.
        self._spreads = np.nan_to_num(
            values.std(axis=0) if size else np.zeros(width), nan=-1
        ).tolist()
        self._sorted = lru_cache(max(2, _CELLS_KEPT_SORTED // (values.size + 1)))(self._sorted_by)
        large = size * values.size > _MOST_UNCOMPILED
        self._nearest = Runner(_nearest, deadline, large=large)
        self._count = Runner(_count, deadline, large=large)

    def gaps(self, rows: Ints, others: Ints) -> Floats:
        """The gap in every column. The two arrays broadcast."""
        sides = np.sign(self._ranks[self._labels[others]] - self._ranks[self._labels[rows]])
        rising, falling = (np.where(self._directed, sides[..., None], way) for way in (1.0, -1.0))
        return _gap(self._values[others] - self._values[rows], rising, falling, self.squared)  # type: ignore[no-any-return]

    def counts(self, columns: int, ceiling: float, deadline: Deadline) -> Array:
        """For each row and class, how many rows of the class are nearer than the ceiling."""
        counts, done = np.zeros((len(self._labels), len(self._ranks)), np.int64), 0
        table = self._table(columns)
        while done < len(counts):
            deadline.check(f"granules: row {done:,} of {len(counts):,}")
            done = self._count((0,), *table, ceiling, counts, done)
        return counts

    def nearest(
        self,
        columns: int,
        candidates: list[int],
        subjects: Array,
        barred: Flags,
        ceilings: Floats,
        deadline: Deadline,
        *,
        exact: bool,
        allowance: float = np.inf,
    ) -> Nearest:
        """How near the rows of the `barred` classes come to each subject, as each candidate joins.

        Both `barred` and `ceilings` have an entry for every row. Unless `exact`, any row that is
        under the ceiling will do. The search ends once the first candidate's loss is past the
        `allowance`: the sum of the shortfalls if `exact`, and else their number.
        """
        distances = np.empty((len(subjects), len(candidates)))
        witnesses, done, loss = np.zeros(len(subjects), np.int64), 0, 0.0
        given = *self._table(columns), np.array(candidates, np.int64), subjects, barred, ceilings
        while done < len(subjects) and loss <= allowance:
            deadline.check()
            done, loss = self._nearest(
                (0,), *given, exact, float(allowance), distances, witnesses, done, loss
            )
        return Nearest(distances[:done], witnesses[:done])

    def _table(self, columns: int) -> tuple[Any, ...]:
        """What both loops take first."""
        chosen = list(members(columns))
        key = max(chosen, key=self._spreads.__getitem__, default=NO_COLUMN)
        key = key if chosen and self._spreads[key] > 0 else NO_COLUMN
        return (
            *(self._values, self._labels, self._ranks, self._directed, self.squared, self.adds),
            *(*self._sorted(key), self._starts, key, np.array(chosen, np.int64)),
        )

    def _sorted_by(self, key: int) -> tuple[Floats, Array]:
        """The columns with their rows ordered by class and then by the key, and that order."""
        order = np.lexsort([*([] if key == NO_COLUMN else [self._values[:, key]]), self._labels])
        return np.ascontiguousarray(self._values[order].T), order.astype(np.int64)


@helper
def _gap(difference: Any, rising: Any, falling: Any, squared: bool) -> Any:
    gap = np.fmax(np.fmax(rising * difference, falling * difference), 0.0)
    return gap * gap if squared else gap


@helper
def _ways(is_directed: bool, side: float) -> tuple[float, float]:
    """What a positive difference is multiplied by, and a negative one."""
    return (side, side) if is_directed else (1.0, -1.0)


@helper
def _window(
    keys: Floats, start: int, stop: int, own: float, reach: float, ways: tuple[float, float]
) -> tuple[int, int]:
    """The part of some sorted rows whose gap in the key is within reach."""
    low = np.searchsorted(keys[start:stop], own - reach) if ways[1] < 0 else 0
    high = np.searchsorted(keys[start:stop], own + reach, "right") if ways[0] > 0 else stop - start
    return start + int(low), start + int(high)


@helper
def _distances(
    totals: Floats,
    own: Floats,
    by_column: Floats,
    start: int,
    columns: Array,
    directed: Flags,
    side: float,
    squared: bool,
    adds: bool,
) -> None:
    """From a row with the values `own` to the sorted rows from `start` on."""
    totals[:] = 0.0
    for column in columns:
        value, cells = own[column], by_column[column, start : start + len(totals)]
        rising, falling = _ways(directed[column], side)
        for at in range(len(totals)):
            gap = _gap(cells[at] - value, rising, falling, squared)
            totals[at] = totals[at] + gap if adds else max(totals[at], gap)


def _count(
    width: Sized,
    values: Floats,
    labels: Array,
    ranks: Floats,
    directed: Flags,
    squared: bool,
    adds: bool,
    by_column: Floats,
    order: Array,
    starts: Array,
    key: int,
    columns: Array,
    ceiling: float,
    counts: Array,
    done: int,
    steps: int,
) -> int:
    """Counts for the rows from `done` on, and returns how many are done."""
    room, reach = np.empty(_BLOCK), ceiling**0.5 if squared else ceiling
    while done < len(counts) and steps > 0:
        own = values[done]
        for label in range(len(ranks)):
            side, start, stop = (
                np.sign(ranks[label] - ranks[labels[done]]),
                starts[label],
                starts[label + 1],
            )
            if key != NO_COLUMN:
                start, stop = _window(
                    by_column[key], start, stop, own[key], reach, _ways(directed[key], side)
                )
            for block in range(start, stop, _BLOCK):
                totals = room[: min(_BLOCK, stop - block)]
                _distances(totals, own, by_column, block, columns, directed, side, squared, adds)
                for total in totals:
                    counts[done, label] += total < ceiling
            steps -= 1 + (stop - start) * (len(columns) + 1) // _CELLS_IN_A_STEP
        done += 1
    return done


def _nearest(
    width: Sized,
    values: Floats,
    labels: Array,
    ranks: Floats,
    directed: Flags,
    squared: bool,
    adds: bool,
    by_column: Floats,
    order: Array,
    starts: Array,
    key: int,
    columns: Array,
    candidates: Array,
    subjects: Array,
    barred: Flags,
    ceilings: Floats,
    exact: bool,
    allowance: float,
    distances: Floats,
    witnesses: Array,
    done: int,
    loss: float,
    steps: int,
) -> tuple[int, float]:
    """Goes on from subject number `done`. Returns how many are done, and their loss.

    A further column never brings a row nearer. So one pass serves all candidates: only a row that
    is under the `highest` of their distances so far is tried with each. `live[:count]` are those
    whose distance may still fall.
    """
    room, live = np.empty(_BLOCK), np.empty(len(candidates), np.int64)
    while done < len(subjects) and steps > 0 and loss <= allowance:
        subject, best = subjects[done], distances[done]
        own, highest, count = values[subject], ceilings[subject], len(candidates)
        for at in range(count):
            best[at], live[at] = highest, at
        for label in range(len(ranks)):
            if not barred[subject, label] or not count:
                continue
            side, start, stop = (
                np.sign(ranks[label] - ranks[labels[subject]]),
                starts[label],
                starts[label + 1],
            )
            if key != NO_COLUMN:
                reach = highest**0.5 if squared else highest
                start, stop = _window(
                    by_column[key], start, stop, own[key], reach, _ways(directed[key], side)
                )
            while start < stop and count:
                totals = room[: min(_BLOCK, stop - start)]
                _distances(totals, own, by_column, start, columns, directed, side, squared, adds)
                steps -= 1 + len(totals) * (len(columns) + 1) // _CELLS_IN_A_STEP
                for place in range(len(totals)):
                    if totals[place] >= highest:
                        continue
                    other, before, count, highest = order[start + place], count, 0, 0.0
                    for slot in range(before):
                        at, total = live[slot], totals[place]
                        column = candidates[at]
                        if column != NO_COLUMN:
                            rising, falling = _ways(directed[column], side)
                            gap = _gap(
                                values[other, column] - own[column], rising, falling, squared
                            )
                            total = total + gap if adds else max(total, gap)
                        if total < best[at]:
                            best[at] = total
                            witnesses[done] = witnesses[done] if at else other
                            if not exact or total == 0:
                                continue
                        live[count], count, highest = at, count + 1, max(highest, best[at])
                    steps -= before
                start += len(totals)
        shortfall = ceilings[subject] - best[0]
        loss += shortfall if exact else np.sign(shortfall)
        done, steps = done + 1, steps - 1
    return done, loss
