"""Numeric columns into intervals."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tca_asp.data.bits import Floats, Ints
from tca_asp.data.cells import Column
from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.partitions import partition
from tca_asp.data.sheet import number_text

Cuts = Mapping[str, Sequence[float]]

SUPERVISED = ("discern", "mdl")
_METHOD = re.compile(r"none|discern|mdl|(?:quantile|width)(?::(?:[2-9]|[1-9]\d{1,2}))?")
_BINS = 3
_MOST_FURTHER_CUTS, _MOST_SUPERVISED_ROWS = 12, 50_000


def check_method(method: str) -> None:
    if not _METHOD.fullmatch(method):
        raise TcaError(
            "--discretize must be discern, mdl, quantile[:N], width[:N] (N from 2 to 999) or none, "
            f"not {quoted(method)}"
        )


def is_measurement(column: Column) -> bool:
    """Whether a column's numbers are measurements rather than categories."""
    if column.levels is None:
        return False
    if (column.levels != column.levels.round()).any():
        return True
    different = len(np.unique_values(column.levels))
    return different > 20 or (different > 5 and different >= 0.9 * len(column.codes))


def find_cuts(column: Column, method: str, labels: Ints | None) -> list[float]:
    """Where `method` cuts a numeric column, given each row's class if there is a decision."""
    numbers = column.numbers()
    known = ~np.isnan(numbers)
    numbers = numbers[known]
    if not len(numbers):
        return []
    name, _, bins = method.partition(":")
    shares = np.linspace(0, 1, int(bins or _BINS) + 1)[1:-1]
    if name == "width":
        ends = numbers.min() * (1 - shares) + numbers.max() * shares
        return sorted({float(f"{end:.12g}") for end in ends if end < numbers.max()})
    if name == "quantile":
        levels, counts = np.unique(numbers, return_counts=True)
        below = np.cumsum(counts)[:-1] / len(numbers)
        gaps = {int(np.abs(below - share).argmin()) for share in shares if len(below)}
    elif labels is None:
        raise TcaError(f"--discretize {name} needs a decision: name one with --decision")
    else:
        sample = _sample(len(numbers))
        levels, ranks = np.unique(numbers[sample], return_inverse=True)
        gaps = _entropy_gaps(ranks, labels[known][sample])
    return [_between(levels[gap], levels[gap + 1]) for gap in sorted(gaps)]


def discerning_cuts(
    columns: Sequence[Column], cuts: dict[int, list[float]], labels: Ints
) -> dict[int, list[float]]:
    """More cuts for the columns in `cuts`, while objects of different classes look alike.

    Each is the cut that tells the most such pairs apart (Nguyen and Skowron's heuristic).
    """
    cuts = {at: ends.copy() for at, ends in cuts.items()}
    coded = (
        cut(column, cuts[at]) if at in cuts else column.as_categories()
        for at, column in enumerate(columns)
    )
    classes, _ = partition(
        [(column.codes + 2, len(column.values) + 2) for column in coded], len(labels)
    )
    rows = np.flatnonzero(
        np.isin(classes, classes[_earlier(classes) > _earlier(_joint(classes, labels))])
    )
    rows = rows[_sample(len(rows))]
    classes, labels = classes[rows], labels[rows]
    numbers = {at: columns[at].numbers()[rows] for at in cuts}
    for _ in range(_MOST_FURTHER_CUTS):
        gain, end, at = max((*_most_discerning(numbers[at], classes, labels), at) for at in cuts)
        if not gain:
            break
        cuts[at] = sorted([*cuts[at], end])
        classes = _joint(classes, (numbers[at] > end).astype(np.int8))
    return cuts


def _most_discerning(numbers: Floats, classes: Ints, labels: Ints) -> tuple[int, float]:
    """The most pairs of one class and different labels that a cut separates, and that cut."""
    order = numbers.argsort(kind="stable")[: np.count_nonzero(~np.isnan(numbers))]
    numbers, classes, joint = numbers[order], classes[order], _joint(classes, labels)[order]
    # Moving a row below the cut separates it from its rivals above, and joins it to those below.
    below = _earlier(classes) - _earlier(joint)
    above = (_earlier(classes[::-1]) - _earlier(joint[::-1]))[::-1]
    gains = np.cumsum(above - below)[:-1] * (numbers[1:] > numbers[:-1])
    if not gains.any():
        return 0, 0.0
    best = int(gains.argmax())
    return int(gains[best]), _between(numbers[best], numbers[best + 1])


def _sample(count: int) -> Ints:
    """The rows that supervised cuts are learned from: all, or a fixed choice among very many."""
    if count <= _MOST_SUPERVISED_ROWS:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, _MOST_SUPERVISED_ROWS, replace=False))


def _joint(first: Ints, second: Ints) -> Ints:
    return partition(
        [(codes, int(codes.max(initial=0)) + 1) for codes in (first, second)], len(first)
    )[0]


def _earlier(classes: Ints) -> Ints:
    """For each row, how many rows before it are in its class."""
    counts = np.bincount(classes)
    earlier = np.empty(len(classes), np.int64)
    order = classes.astype(np.min_scalar_type(len(counts))).argsort(kind="stable")
    earlier[order] = np.arange(len(classes)) - np.repeat(np.cumsum(counts) - counts, counts)
    return earlier


def cut(column: Column, cuts: Sequence[float]) -> Column:
    """The column with one value for each interval. An interval includes its upper end."""
    assert column.levels is not None
    ends = ["-inf", *(number_text(float(end)) for end in cuts), "inf"]
    names = [f"({low}..{high}{')' if high == 'inf' else ']'}" for low, high in pairwise(ends)]
    binned = column.recoded(np.searchsorted(cuts, column.levels), names if cuts else ["known"])
    return replace(binned, levels=None, cuts=tuple(map(float, cuts)))


def _between(low: float, high: float) -> float:
    """The midpoint, in the fewest digits that keep it well inside the gap."""
    middle = low / 2 + high / 2
    for digits in range(1, 17):
        short = float(f"{middle:.{digits}g}")
        if low <= short < high and abs(short - middle) <= (high / 2 - low / 2) / 4:
            return short
    return float(low)


def _entropy_gaps(ranks: Ints, labels: Ints) -> set[int]:
    """Fayyad and Irani's cuts: split at least entropy while that shortens the description."""
    order = ranks.argsort(kind="stable")
    gaps = set()
    pending = [(ranks[order], labels[order])]
    while pending:
        part, classes = pending.pop()
        places = np.flatnonzero(part[1:] != part[:-1]) + 1
        if not len(places):
            continue
        left, right = _information(classes), _information(classes[::-1])
        size = len(part)
        best = int(places[(left[places] + right[size - places]).argmin()])
        pieces = [(classes, left[size]), (classes[:best], left[best])]
        pieces.append((classes[best:], right[size - best]))
        whole, lower, upper = (
            np.count_nonzero(np.bincount(piece)) * bits / len(piece) for piece, bits in pieces
        )
        kinds = int(np.count_nonzero(np.bincount(classes)))
        price = math.log2(size - 1) + math.log2(3**kinds - 2)
        if left[size] - left[best] - right[size - best] > price - whole + lower + upper:
            gaps.add(int(part[best - 1]))
            pending += [(part[:best], classes[:best]), (part[best:], classes[best:])]
    return gaps


def _information(classes: Ints) -> Floats:
    """For each k, the class entropy in bits of the first k rows, times k."""
    sizes = np.arange(len(classes) + 1)
    weights = sizes * np.log2(np.maximum(sizes, 1))
    information: Floats = weights - np.append(0, np.cumsum(np.diff(weights)[_earlier(classes)]))
    return information
