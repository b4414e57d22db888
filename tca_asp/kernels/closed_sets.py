"""The closed-set lister: every intersection of rows of a matrix, each once.

The search is Kuznetsov's Close-by-One (cited from memory). Without arrays, it comes to this:

>>> sorted(few_closed_sets([0b011, 0b110], everything=0b111, most=10))
[2, 3, 6, 7]
"""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.set_keys import Keys, key_of
from tca_asp.bits.sets import Flags, Ints, Words, pack, to_ints
from tca_asp.bits.sparse import Matrix, dense_columns, row_counts
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import (
    ONE,
    Array,
    count_bits,
    helper,
    lowest_bit,
    scratch,
    unsigned,
    weighted_rows,
    width_of,
    with_room,
)

_MARK_BITS = 31
"""A row weighs 2 to this power, and one more if it is marked, so one sum counts both."""
_WORDS_IN_A_BATCH = 1 << 17
_SETS_UNDER_A_FLOOR = 4_096
"""A floor rises only between two batches, so those are then short."""
_TINY_SIDE, _TINY_CELLS = 10, 1_000
"""Such a matrix has at most 1,024 closed sets, which plain Python lists before numba has loaded."""


class Unit(NamedTuple):
    """An independent share of the search, by the items of its first and second branches."""

    first: int = 0
    firsts: int = 1
    second: int = 0
    seconds: int = 1


class Pruning(NamedTuple):
    """What the search may skip. Only `min_support` is exact: the caller filters by the rest."""

    min_support: int = 0
    min_size: int = 0
    max_size: int | None = None
    least_sizes: Sequence[tuple[Flags, int]] = ()
    """Some sets of columns, and how many of each a closed set needs."""
    barred: Flags | None = None
    """The columns that no set may hold."""
    carried: Flags | None = None
    """The columns that select no rows: they join a set only if its other columns imply them."""


@dataclass
class Floor:
    """Bounds that a caller raises while the search runs."""

    rows: int = 0
    size: int = 0


class ClosedSets:
    """The closed sets of columns that enough rows share. It can be pickled.

    `supports` counts each column's crosses. Column `c` is reported as item `labels[c]` of the
    `keys`. With `marked`, each set also comes with the number of its rows that are marked.
    """

    def __init__(
        self,
        matrix: Matrix,
        supports: Ints,
        labels: Ints,
        keys: Keys,
        pruning: Pruning,
        marked: Flags | None = None,
    ) -> None:
        self._pruning, self._keys = pruning, keys
        self._shift = 0 if marked is None else _MARK_BITS
        self._is_large = not is_tiny(matrix)
        self._take(matrix, supports, labels, marked)
        # The search finds neither what all rows share nor the full set that no row holds.
        everyone = (len(matrix) << self._shift) + (0 if marked is None else int(marked.sum()))
        ends = []
        if len(matrix) >= pruning.min_support:
            ends.append((labels[supports == len(matrix)], everyone))
        if len(matrix) and not pruning.min_support and row_counts(matrix).max() < len(labels):
            ends.append((labels, 0))
        self._ends = [(key_of(keys, items), np.array([weight])) for items, weight in ends]

    def _take(self, matrix: Matrix, supports: Ints, labels: Ints, marked: Flags | None) -> None:
        """Put the columns in the order of the search, and the rows in its form."""
        pruning, none = self._pruning, np.zeros(len(labels), bool)
        # Rarest first keeps the rows of a branch few, and most branches new. The columns of which
        # many are needed go before all others, so that a lack of them shows early.
        needed = max(pruning.least_sizes, key=lambda each: each[1], default=(none, 0))[0]
        order = np.lexsort([supports, ~needed])
        order = order[supports[order] >= pruning.min_support]
        self._labels = labels[order].astype(np.int64)
        weights = None if marked is None else marked + (1 << _MARK_BITS)
        self._rows = weighted_rows(dense_columns(matrix, order), weights)
        top = supports[order] == len(matrix)
        barred, carried = (
            none if each is None else each for each in (pruning.barred, pruning.carried)
        )
        self._open = _signed(~top & (supports[order] > 0) & ~(barred | carried)[order])
        self._barred, self._carried = _signed(barred[order]), _signed(carried[order])
        self._needs = np.array(
            [[*_signed(part[order]), least] for part, least in [(~none, 0), *pruning.least_sizes]]
        )

    def units(self) -> list[Unit]:
        """Shares that together are the whole search, the likely largest first."""
        firsts = max(1, min(len(self._labels), 64))
        seconds = 4 if len(self._labels) <= 128 else 1
        return [Unit(i, firsts, j, seconds) for i in range(firsts) for j in range(seconds)]

    def batches(
        self, unit: Unit, deadline: Deadline, counting: bool = False, floor: Floor | None = None
    ) -> Iterator[tuple[Words, Ints, Ints | None]]:
        """A unit's sets, their supports and their marked rows. When `counting`, the sets are empty."""
        for sets, weights in self._weighed(unit, deadline, counting, floor):
            if self._shift:
                yield sets, weights >> self._shift, weights & (1 << self._shift) - 1
            else:
                yield sets, weights, None

    def _weighed(
        self, unit: Unit, deadline: Deadline, counting: bool, floor: Floor | None
    ) -> Iterator[tuple[Words, Ints]]:
        if unit.first == unit.second == 0:
            yield from self._ends
        words = 0 if counting else self._keys.words
        room = _SETS_UNDER_A_FLOOR if floor else 256 + _WORDS_IN_A_BATCH // (words + 1)
        for found in self._search(unit, deadline, (room, words + 1), floor or Floor()):
            written = found[:, :words].view(np.uint64)
            yield written if counting else self._keys.of_written(written), found[:, words]

    def _search(
        self, unit: Unit, deadline: Deadline, found_shape: tuple[int, int], floor: Floor
    ) -> Iterator[Array]:
        """Batches of sets as `add_item` writes them, each followed by its weight."""
        rows = with_room(self._rows, 2 * len(self._rows) + 1)
        bounds = np.zeros(min(len(self._labels), len(self._rows)) + 3, np.int64)
        bounds[1] = len(self._rows)
        opened, passed = np.zeros((2, len(bounds), len(self._open)), np.int64)
        opened[0], passed[0] = self._open, self._barred
        width, share = width_of(len(self._open)), np.array(unit).reshape(2, 2)
        pruning, needs, stem = self._pruning, self._needs.copy(), np.zeros(found_shape[1], np.int64)
        run, depth = Runner(advance, deadline, large=self._is_large), 0
        while depth >= 0:
            deadline.check()
            rows = with_room(rows, 2 * int(bounds[depth + 1]) - int(bounds[depth]) + 1)
            found = np.empty(found_shape, np.int64)
            needs[0, -1] = max(pruning.min_size, floor.size)
            is_sized = pruning.max_size is not None or bool(needs[:, -1].any())
            depth, count, _ = run(
                width,
                rows,
                bounds,
                opened,
                passed,
                depth,
                share,
                max(pruning.min_support, floor.rows) << self._shift,
                needs[: len(needs) * is_sized],
                len(self._labels) if pruning.max_size is None else pruning.max_size,
                self._carried,
                self._labels,
                stem,
                self._keys.item_bits,
                found,
            )
            yield found[:count]


def _signed(columns: Flags) -> Array:
    return pack(columns).view(np.int64)


def is_tiny(matrix: Matrix) -> bool:
    return min(matrix.shape) <= _TINY_SIDE and matrix.size <= _TINY_CELLS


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


@helper
def add_item(key: Array, size: int, item: int, item_bits: int) -> None:
    """Add to a key that has `size` items: as a bit, or in a slot of `item_bits` if that is not 0."""
    if item_bits:
        key[unsigned(size * item_bits >> 6)] |= item + 1 << (size * item_bits & 63)
    else:
        key[unsigned(item >> 6)] |= ONE << (item & 63)


@helper
def advance(
    width: Sized,
    rows: Array,
    bounds: Array,
    opened: Array,
    passed: Array,
    depth: int,
    share: Array,
    min_support: int,
    needs: Array,
    max_size: int,
    carried: Array,
    labels: Array,
    stem: Array,
    item_bits: int,
    found: Array,
    steps: int,
) -> tuple[int, int, int]:
    """Close-by-One, depth first. Returns the depth (-1 at the end), the sets found and the steps left.

    The node at `depth` owns `rows[bounds[depth]:bounds[depth + 1]]`, the rows that hold its set,
    each followed by a weight. `opened[depth]` is the items that it may still add and
    `passed[depth]` those that an earlier branch has dealt with: a closure that holds a passed item
    has been listed already. Rows that are equal on the open items are always selected together,
    so they are merged into their intersection; the order of the rows makes them neighbours.

    Each of `needs` is some items and a number. A branch ends if it cannot reach that many of them, or
    has `max_size` items; without any needs, sizes are not looked at. The first need is of all items,
    and a set that falls short of it is not reported.

    Every set is added to `stem`, which is a key followed by its number of items.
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
        is_reported = depth > 0 or share[1, 0] == 0
        if len(needs):
            size, reachable = 0, True
            for w in range(words):
                size += count_bits(shared[w])
            for need in range(len(needs)):
                most = 0
                for w in range(words):
                    most += count_bits((shared[w] | possible[w] | carried[w]) & needs[need, w])
                reachable &= most >= needs[need, words]
            if size > max_size or not reachable:
                continue
            growing = 0 if size == max_size else growing
            is_reported &= size >= needs[0, words]
        result = found[unsigned(count)]
        if len(result) > 1:
            for w in range(len(result)):
                result[w] = stem[w]
            size = stem[-1]
            for w in range(words):
                rest = shared[w]
                while rest:
                    label = labels[unsigned(64 * w + lowest_bit(rest))]
                    add_item(result, size, label, item_bits)
                    size, rest = size + 1, rest & rest - 1
        result[unsigned(len(result) - 1)] = support
        count += is_reported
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
    return depth, count, steps
