"""The closed-set lister: every intersection of rows of a matrix, each once."""

from collections.abc import Iterable, Iterator, Sized
from typing import NamedTuple

import numpy as np

from tca_asp.data.bits import Flags, Ints, Words, from_ints, mask_of, pack, to_ints, word_count
from tca_asp.data.deadline import Deadline
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import (
    ONE,
    Array,
    lowest_bit,
    scratch,
    unsigned,
    weighted_rows,
    width_of,
    with_room,
)


class Unit(NamedTuple):
    """An independent share of the search, by the items of its first and second branches."""

    first: int = 0
    firsts: int = 1
    second: int = 0
    seconds: int = 1


class ClosedSets:
    """The closed sets of columns that at least `min_support` rows share. It can be pickled.

    Column `c` is reported as item `labels[c]` of a set over `count` items.
    """

    def __init__(self, matrix: Flags, labels: Ints, count: int, min_support: int = 0) -> None:
        supports = np.count_nonzero(matrix, axis=0)
        # Rarest first keeps the rows of a branch few, and most branches new.
        order = supports.argsort(kind="stable")
        order = order[supports[order] >= min_support]
        self._min_support, self._words = min_support, word_count(count)
        self._labels = labels[order].astype(np.int64)
        self._rows = weighted_rows(matrix.take(order, axis=1))
        top = supports[order] == len(matrix)
        self._open = pack(~top & (supports[order] > 0)).view(np.int64)
        # The search finds neither what all rows share nor the full set that no row holds.
        ends = [(self._labels[top], len(matrix))] if len(matrix) >= min_support else []
        if len(matrix) and not min_support and not matrix.all(axis=1).any():
            ends.append((self._labels, 0))
        self._ends = [(from_ints([mask_of(items)], count), np.array([n])) for items, n in ends]

    def units(self) -> list[Unit]:
        """Shares that together are the whole search, the likely largest first."""
        firsts = max(1, min(len(self._labels), 64))
        seconds = 4 if len(self._labels) <= 128 else 1
        return [Unit(i, firsts, j, seconds) for i in range(firsts) for j in range(seconds)]

    def batches(
        self, unit: Unit, deadline: Deadline, *, counting: bool = False
    ) -> Iterator[tuple[Words, Ints]]:
        """A unit's sets and their supports. When `counting`, the sets are left empty."""
        if unit.first == unit.second == 0:
            yield from self._ends
        rows = with_room(self._rows, 2 * len(self._rows) + 1)
        bounds = np.zeros(min(len(self._labels), len(self._rows)) + 3, np.int64)
        bounds[1] = len(self._rows)
        opened, passed = np.zeros((2, len(bounds), len(self._open)), np.int64)
        opened[0] = self._open
        width, share = width_of(len(self._open)), np.array(unit).reshape(2, 2)
        words = 0 if counting else self._words
        advance, depth = Runner(_advance, deadline, large=True), 0
        while depth >= 0:
            deadline.check()
            rows = with_room(rows, 2 * int(bounds[depth + 1]) - int(bounds[depth]) + 1)
            found = np.empty((256 + (1 << 17) // (words + 1), words + 1), np.int64)
            depth, count = advance(
                width,
                rows,
                bounds,
                opened,
                passed,
                depth,
                share,
                self._min_support,
                self._labels,
                found,
            )
            yield found[:count, :words].view(np.uint64), found[:count, words]


def few_closed_sets(lines: Iterable[int], everything: int, most: int) -> set[int] | None:
    """All intersections of some sets, or None if there are more than `most`.

    It needs nothing to start, so it shows which engine pays, and serves where none does.
    """
    closed = {everything}
    for line in sorted(lines, key=int.bit_count, reverse=True):
        closed.update([line & other for other in closed])
        if len(closed) > most:
            return None
    return closed


def has_more_than(matrix: Flags, threshold: int) -> bool:
    narrow = matrix if matrix.shape[0] < matrix.shape[1] else matrix.T
    return few_closed_sets(to_ints(narrow), -1, threshold) is None


def _advance(
    width: Sized,
    rows: Array,
    bounds: Array,
    opened: Array,
    passed: Array,
    depth: int,
    share: Array,
    min_support: int,
    labels: Array,
    found: Array,
    steps: int,
) -> tuple[int, int]:
    """Close-by-One, depth first. Returns the new depth (-1 at the end) and the sets found.

    The node at `depth` owns `rows[bounds[depth]:bounds[depth + 1]]`, the rows that hold its set,
    each followed by a weight. `opened[depth]` is the items that it may still add and
    `passed[depth]` those that an earlier branch has dealt with: a closure that holds a passed item
    has been listed already. Rows that are equal on the open items are always selected together,
    so they are merged into their intersection; the order of the rows makes them neighbours.
    """
    words = len(width)
    shared, possible, elsewhere = scratch(width), scratch(width), scratch(width)
    count = 0
    while depth >= 0 and steps > 0 and count < len(found):
        level = unsigned(depth)
        word = 0
        while word < words and opened[level, word] == 0:
            word += 1
        if word == words:
            depth -= 1
            continue
        start, stop = unsigned(bounds[level]), unsigned(bounds[depth + 1])
        if stop + (stop - start) >= unsigned(len(rows)):
            break
        at = unsigned(word if words > 1 else 0)
        bit = lowest_bit(opened[level, at])
        opened[level, at] ^= ONE << bit
        if depth < 2 and (64 * word + bit) % share[level, 1] != share[level, 0]:
            passed[level, at] |= ONE << bit
            continue

        # Masking a row is cheaper than branching on it, unless the rows are wide and many.
        masked = words <= 4 or stop - start <= 12
        for w in range(words):
            shared[w], possible[w], elsewhere[w] = -1, 0, 0 if masked else -1
        support = 0
        for row in range(start, stop):
            selected = -((rows[row, at] >> bit) & 1)
            if masked or selected:
                for w in range(words):
                    items = rows[row, w]
                    shared[w] &= items | ~selected
                    possible[w] |= items & selected
                    elsewhere[w] |= items & ~selected
                support += rows[row, words] & selected
        steps -= bounds[depth + 1] - bounds[level] + words

        listed, growing = 0, 0
        below = unsigned(depth + 1)
        for w in range(words):
            listed |= shared[w] & passed[level, w]
            possible[w] &= opened[level, w] & ~shared[w]
            growing |= possible[w]
            opened[below, w], passed[below, w] = possible[w], passed[level, w]
            # An item that occurs only beside this one would bring it into any later closure.
            opened[level, w] &= elsewhere[w]
        passed[level, at] |= ONE << bit
        if listed or support < min_support:
            continue
        result = found[unsigned(count)]
        if len(result) > 1:
            result[:] = 0
            for w in range(words):
                rest = shared[w]
                while rest:
                    label = labels[unsigned(64 * w + lowest_bit(rest))]
                    result[unsigned(label >> 6)] |= ONE << (label & 63)
                    rest &= rest - 1
        result[unsigned(len(result) - 1)] = support
        count += depth > 0 or share[1, 0] == 0
        if not growing:
            continue

        end = stop
        for row in range(start, stop):
            if (rows[row, at] >> bit) & 1:
                differs = np.int64(end == stop)
                for w in range(words):
                    differs |= (rows[row, w] ^ shared[w]) & possible[w]
                kept = -np.int64(differs == 0)
                end += unsigned(1 + kept)
                last = end - unsigned(1)
                for w in range(words):
                    shared[w] = rows[row, w] & (shared[w] | ~kept)
                    rows[last, w] = shared[w]
                support = rows[row, words] + (support & kept)
                rows[last, words] = support
        depth += 1
        bounds[depth + 1] = end
    return depth, count
