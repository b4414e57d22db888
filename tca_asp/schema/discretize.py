"""Numbers and dates into values or intervals: which columns are cut, and where each is on its own.

`mdl` is Fayyad and Irani's (1993) method: split at least entropy while that shortens the
description. Here the classes change after the fourth number, whose rank is 3:

>>> _entropy_gaps(np.arange(8), np.array([0, 0, 0, 0, 1, 1, 1, 1]))
{3}
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from tca_asp.base.errors import TcaError
from tca_asp.base.message import Message
from tca_asp.bits.partitions import earlier
from tca_asp.bits.sets import Floats, Ints
from tca_asp.schema.columns import CellType, Column
from tca_asp.schema.lazy_tuples import each_as

SUPERVISED = ("discern", "mdl")
FEW_NUMBERS = 7
"""So many whole numbers are codes or grades, as in the papers' tables. They stay as they are."""
MANY_NUMBERS = 20
"""Where cuts may merge rows, or a scale keeps the order, this many whole numbers stay."""
_BINS = 3
_MOST_CUTS_COMPARED = 40
"""Up to here, comparing all numbers with each cut is quicker than a search for each number."""
_MOST_SUPERVISED_ROWS = 50_000


def has_fractions(column: Column) -> bool:
    assert column.measured is not None
    numbers = column.measured
    return column.schema.type is CellType.NUMBER and bool((numbers != np.trunc(numbers)).any())


def count_numbers(column: Column) -> int:
    assert column.measured is not None
    return len(np.unique_values(column.measured))


def why_measurement(column: Column, most: int) -> str | None:
    """Why a column's numbers are measurements, and not up to `most` codes."""
    if has_fractions(column):
        return "it has fractions"
    different = count_numbers(column)
    if different > most:
        return f"it has more than {most} values"
    if different > 5 and different >= 0.9 * len(column.codes):
        return "its values nearly all differ"
    return None


def as_values(column: Column) -> Column:
    """The column with each different number as a value, in rising order."""
    assert column.measured is not None
    levels, ranks = np.unique(column.measured, return_inverse=True)
    values = each_as(column.schema.written, levels)
    return column.recoded(ranks, values, levels=each_as(float, levels), ordered=True)


def cut(column: Column, cuts: Sequence[float]) -> Column:
    """The column with one value for each interval. An interval includes its upper end."""
    assert column.measured is not None
    ends = ["-inf", *map(column.schema.written, cuts), "inf"]
    names = tuple(f"({low}..{high}{')' if high == 'inf' else ']'}" for low, high in pairwise(ends))
    intervals: Ints = np.zeros(len(column.measured), np.int8)
    if len(cuts) > _MOST_CUTS_COMPARED:
        intervals = np.searchsorted(cuts, column.measured)
    else:
        for end in cuts:
            intervals += column.measured > end
    return column.recoded(intervals, names if cuts else ("known",), cuts=tuple(cuts), ordered=True)


def find_cuts(column: Column, method: str, labels: Ints | None) -> list[float]:
    """Where `method` cuts a column, given each row's class if there is a decision."""
    assert column.measured is not None
    name, _, bins = method.partition(":")
    rows = np.flatnonzero(column.codes >= 0)
    if not len(rows):
        return []
    if name in SUPERVISED:
        rows = rows[sample(len(rows), _MOST_SUPERVISED_ROWS)]
    numbers = column.measured[column.codes[rows]]
    shares = np.linspace(0, 1, int(bins or _BINS) + 1)[1:-1]
    if name == "width":
        ends = numbers.min() * (1 - shares) + numbers.max() * shares
        return sorted({float(f"{end:.12g}") for end in ends if end < numbers.max()})
    if name == "quantile":
        levels, counts = np.unique(numbers, return_counts=True)
        below = np.cumsum(counts)[:-1] / len(numbers)
        gaps = {int(np.abs(below - share).argmin()) for share in shares if len(below)}
    elif labels is None:
        raise TcaError(Message("{discretize:{}} needs a decision: name one with {decision}", name))
    else:
        levels, ranks = np.unique(numbers, return_inverse=True)
        gaps = _entropy_gaps(ranks.astype(np.min_scalar_type(len(levels))), labels[rows])
    return [between(column, levels[gap], levels[gap + 1]) for gap in sorted(gaps)]


@lru_cache(maxsize=1)
def sample(count: int, most: int) -> Ints:
    """The rows to learn from: all, or a fixed choice among very many."""
    if count <= most:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def between(column: Column, low: float, high: float) -> float:
    """The midpoint, in the fewest digits that keep it well inside the gap; for dates, a whole day
    or second if one fits."""
    middle = float(low / 2 + high / 2)
    if column.schema.type is CellType.DATE:
        shortened = [math.floor(middle * parts) / parts for parts in (1, 24, 86_400)]
    else:
        rounded = (float(f"{middle:.{digits}g}") for digits in range(1, 17))
        shortened = [end for end in rounded if abs(end - middle) <= (high / 2 - low / 2) / 4]
    return next((end for end in shortened if low <= end < high), float(low))


def _entropy_gaps(ranks: Ints, labels: Ints) -> set[int]:
    """The ranks after which `mdl` cuts."""
    order = ranks.argsort(kind="stable")
    gaps = set()
    weights, steps = _weights(len(ranks))
    pending = [(ranks[order], labels[order])]
    while pending:
        part, classes = pending.pop()
        places = np.flatnonzero(part[1:] != part[:-1]) + 1
        if not len(places):
            continue
        size, counts, before = len(part), np.bincount(classes), earlier(classes)
        after = counts.take(classes) - 1 - before
        left, right = (_information(each, weights, steps) for each in (before, after[::-1]))
        best = int(places[(left[places] + right[size - places]).argmin()])
        kinds = int(np.count_nonzero(counts))
        whole = kinds * left[size] / size
        lower = np.count_nonzero(before[:best] == 0) * left[best] / best
        upper = np.count_nonzero(after[best:] == 0) * right[size - best] / (size - best)
        price = math.log2(size - 1) + math.log2(3**kinds - 2)
        if left[size] - left[best] - right[size - best] > price - whole + lower + upper:
            gaps.add(int(part[best - 1]))
            pending += [(part[:best], classes[:best]), (part[best:], classes[best:])]
    return gaps


@lru_cache(maxsize=1)
def _weights(rows: int) -> tuple[Floats, Floats]:
    """k log k for each k up to `rows`, and the step from each to the next."""
    sizes = np.arange(rows + 1.0)
    weights = sizes * np.log2(np.maximum(sizes, 1))
    return weights, np.diff(weights)


def _information(before: Ints, weights: Floats, steps: Floats) -> Floats:
    """For each k, the class entropy in bits of the first k rows, times k. Each row comes as the
    number of rows of its class before it."""
    information = weights[: len(before) + 1].copy()
    information[1:] -= steps.take(before).cumsum()
    return information
