"""Close-by-One on rows that are lists of items, until a branch's items fit in one word.

Items are numbered from the commonest. A row is a run of numbers: its weight, its items in rising
order, and `END`. The branch on an item has the rows that hold it. The items before it are open, and
those after it are passed: a closure that holds a passed item is listed by that item's branch.

A branch's projection is a copy of its rows with only the items that enough of them hold. Rows that
are equal on the open items are always selected together, so neighbours like that are merged into
their intersection. Where at most 64 items are left, the rows become words for `advance`. Otherwise
each open item gets a branch, with its occurrences: the places of the rows that hold it.

The layout is ours. `projections.py` says whose the idea is, and runs it.
"""

from collections.abc import Sized
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tca_asp.kernels.closed_sets import add_item, advance
from tca_asp.kernels.words import ONE, Array, helper, unsigned

Numbers = NDArray[np.int32]
END = np.iinfo(np.int32).max
WORD_ITEMS = 64
_STEPS_FOR_A_ROW = 8
"""Reading a list costs about what so many words cost `advance`."""

ITEM, FIRST, LAST, SIZE, FREE, ROOM = BRANCH_FIELDS = range(6)
"""A waiting branch: its item, where its occurrences are, the size of its parent's set, where the
free part of the pool starts, and how much of that it may need. A branch of the root has it all."""


class Lists(NamedTuple):
    """The state of the search among lists."""

    pool: Numbers
    """A stack of projections, each followed by its occurrences."""
    branches: Array
    """A stack of the branches that wait."""
    path: Array
    """The labels of the current set's items. Those of every ancestor come first."""
    weights: Numbers
    """For each item, a sum of weights or whether it is kept. All zero between two branches."""
    places: Numbers
    """For each open item, its number of rows and then its next occurrence; or its bit."""
    touched: Numbers
    """The items that have a weight: the open ones, and then the passed."""


class Bits(NamedTuple):
    """The arguments of `advance` for the projection that is being searched as words."""

    rows: Array
    bounds: Array
    opened: Array
    passed: Array
    share: Array
    needs: Array
    carried: Array
    labels: Array
    stem: Array


def lay_out(
    starts: Array, columns: Numbers, items: Numbers, order: Array, ends: Array, root: Numbers
) -> None:
    """Write the occurrences and then the rows of a sparse matrix, in this `order`, to `root`.

    `items` is each column's item, or -1. Each of `ends` moves from the start of an item's
    occurrences to their end; one more says where the rows start.
    """
    head = ends[-1]
    for row in order:
        length = 0
        for cross in range(starts[row], starts[row + 1]):
            item = items[unsigned(columns[unsigned(cross)])]
            if item >= 0:
                root[unsigned(ends[unsigned(item)])] = head
                ends[unsigned(item)] += 1
                length += 1
        root[head], root[head + length + 1] = length + 1, END
        head += length + 2
    # Rows are filled from their ends. Each head counts down to the next place, and ends at weight 1.
    for item in range(len(ends) - 2, -1, -1):
        for occurrence in range(ends[item - 1] if item else 0, ends[item]):
            row = unsigned(root[unsigned(occurrence)])
            root[row] -= 1
            root[row + unsigned(root[row])] = item


def advance_lists(
    width: Sized,
    root: Numbers,
    labels: Array,
    lists: Lists,
    waiting: int,
    bits: Bits,
    depth: int,
    min_support: int,
    min_size: int,
    max_size: int,
    item_bits: int,
    found: Array,
    steps: int,
) -> tuple[int, int, int]:
    """Returns the branches that wait, the depth among `bits` (-1 for none) and the sets found.

    It also returns when a stack needs more room.
    """
    pool, branches, path, weights, places, touched = lists
    rows, bounds, opened, passed, share, needs, carried, bit_labels, stem = bits
    is_sized = min_size > 0 or max_size < len(labels)
    count = 0
    while steps > 0 and count < len(found):
        if depth >= 0:
            needs[0, -1] = min_size - stem[-1]
            depth, more, steps = advance(
                width,
                rows,
                bounds,
                opened,
                passed,
                depth,
                share,
                min_support,
                needs[: np.int64(is_sized)],
                max_size - stem[-1],
                carried,
                bit_labels,
                stem,
                item_bits,
                found[count:],
                steps,
            )
            count += more
            if depth >= 0:
                break
            continue
        if not waiting or waiting + len(labels) > len(branches):
            break
        branch = branches[waiting - 1]
        item, size, free = branch[ITEM], branch[SIZE], branch[FREE]
        if free + branch[ROOM] > len(pool):
            break
        waiting -= 1
        source = pool if free else root
        occurrences = source[branch[FIRST] : branch[LAST]]
        steps -= _STEPS_FOR_A_ROW * len(occurrences)
        if _share_a_passed_item(source, occurrences, item, pool, free):
            continue

        support, met = _weigh_open(source, occurrences, item, weights, touched)
        path[size] = labels[item]
        size += 1
        for at in range(met):
            if weights[unsigned(touched[at])] == support:
                path[size] = labels[unsigned(touched[at])]
                size += 1
        open_count = _keep(weights, touched, 0, met, min_support, support * (size < max_size))
        if support < min_support or size > max_size:
            continue
        if len(stem) > 1:
            stem[:] = 0
            for at in range(size):
                add_item(stem, at, path[at], item_bits)
        stem[-1] = size
        for word in range(len(stem) - 1):
            found[count, word] = stem[word]
        found[count, -1] = support
        count += size >= min_size
        if not open_count:
            continue

        end = _project(source, occurrences, item, weights, max(min_size - size, 1), pool, free)
        steps -= end - free
        met = _weigh_passed(pool, free, end, item, weights, places, touched, open_count)
        kept = _keep(weights, touched, open_count, met, min_support, END)
        if kept <= WORD_ITEMS:
            _number_bits(touched, open_count, kept, places, labels, bit_labels)
            bounds[1] = _write_words(pool, free, end, weights, places, rows)
            opened[0, 0] = ~(-ONE << open_count - 1 << 1)
            passed[0, 0], depth = ~opened[0, 0], 0
        else:
            waiting = _push(branches, waiting, touched[:open_count], places, size, free, end)
            _write_occurrences(pool, free, end, item, weights, places)
        for at in range(kept):
            weights[unsigned(touched[at])] = 0
    return waiting, depth, count


@helper
def _share_a_passed_item(
    source: Numbers, occurrences: Numbers, item: int, pool: Numbers, free: int
) -> bool:
    """The intersection is worked out in the free part of the pool, and is mostly empty soon."""
    at = occurrences[0] + 1
    while source[unsigned(at)] != item:
        at += 1
    _copy_rest(source, at + 1, pool, free)
    for other in range(1, len(occurrences)):
        if pool[unsigned(free)] == END:
            return False
        _intersect(pool, free, source, occurrences[other] + 1)
    return bool(pool[unsigned(free)] != END)


@helper
def _copy_rest(source: Numbers, at: int, pool: Numbers, end: int) -> int:
    """Copy the rest of a row with its `END`, and return the place after it."""
    while True:
        item = pool[unsigned(end)] = source[unsigned(at)]
        at, end = at + 1, end + 1
        if item == END:
            return end


@helper
def _intersect(pool: Numbers, at: int, source: Numbers, other: int) -> int:
    """Keep of the rest of a row what the rest of another holds, and return the place after it."""
    end = at
    while pool[unsigned(at)] != END:
        own, others = pool[unsigned(at)], source[unsigned(other)]
        pool[unsigned(end)] = own
        end += own == others
        at += own <= others
        other += others <= own
    pool[unsigned(end)] = END
    return end + 1


@helper
def _weigh_open(
    source: Numbers, occurrences: Numbers, item: int, weights: Numbers, touched: Numbers
) -> tuple[int, int]:
    """Returns the branch's support, and how many items it has touched."""
    support, met = 0, 0
    for row in occurrences:
        weight, at = source[unsigned(row)], row + 1
        support += weight
        while source[unsigned(at)] < item:
            other = source[unsigned(at)]
            touched[unsigned(met)] = other
            met += weights[unsigned(other)] == 0
            weights[unsigned(other)] += weight
            at += 1
    return support, met


@helper
def _keep(weights: Numbers, touched: Numbers, start: int, stop: int, least: int, above: int) -> int:
    """Keep those of some touched items whose weight is in a range, and return where they end.

    Their weights become 1, and the others' 0.
    """
    end = start
    for at in range(start, stop):
        item = touched[unsigned(at)]
        weight = weights[unsigned(item)]
        is_kept = (weight >= least) & (weight < above)
        touched[unsigned(end)], weights[unsigned(item)] = item, is_kept
        end += is_kept
    return end


@helper
def _project(
    source: Numbers,
    occurrences: Numbers,
    item: int,
    is_kept: Numbers,
    shortest: int,
    pool: Numbers,
    end: int,
) -> int:
    """Write the rows at `end`, with the kept open items and all passed ones. Returns the new end.

    A row with fewer than `shortest` open items holds no set that is wanted, and is left out.
    """
    previous, previous_length = 0, 0
    for row in occurrences:
        at, length = row + 1, 0
        while source[unsigned(at)] < item:
            other = source[unsigned(at)]
            pool[unsigned(end + 1 + length)] = other
            length += is_kept[unsigned(other)]
            at += 1
        if length < shortest:
            continue
        unequal = length if length == previous_length else -1
        while unequal > 0 and pool[unsigned(end + unequal)] == pool[unsigned(previous + unequal)]:
            unequal -= 1
        if unequal == 0:
            pool[unsigned(previous)] += source[unsigned(row)]
            end = _intersect(pool, previous + 1 + length, source, at + 1)
        else:
            pool[unsigned(end)] = source[unsigned(row)]
            previous, previous_length = end, length
            end = _copy_rest(source, at + 1, pool, end + 1 + length)
    return end


@helper
def _weigh_passed(
    pool: Numbers,
    at: int,
    end: int,
    item: int,
    weights: Numbers,
    row_counts: Numbers,
    touched: Numbers,
    met: int,
) -> int:
    """It also counts the rows of each open item. Returns how many items are touched by now."""
    for open_item in touched[:met]:
        row_counts[unsigned(open_item)] = 0
    while at < end:
        weight = pool[unsigned(at)]
        at += 1
        while pool[unsigned(at)] < item:
            other = pool[unsigned(at)]
            row_counts[unsigned(other)] += 1
            at += 1
        while pool[unsigned(at)] != END:
            other = pool[unsigned(at)]
            touched[unsigned(met)] = other
            met += weights[unsigned(other)] == 0
            weights[unsigned(other)] += weight
            at += 1
        at += 1
    return met


@helper
def _number_bits(
    items: Numbers, open_count: int, count: int, bits: Numbers, labels: Array, bit_labels: Array
) -> None:
    """`advance` wants the rarest open item first. The passed ones follow in any order."""
    for at in range(count):
        item, bit = items[at], at
        if at < open_count:
            bit = 0
            for other in range(open_count):
                bit += items[other] > item
        bits[unsigned(item)], bit_labels[unsigned(bit)] = bit, labels[unsigned(item)]


@helper
def _write_words(
    pool: Numbers, at: int, end: int, is_kept: Numbers, bits: Numbers, rows: Array
) -> int:
    """Returns the number of rows."""
    count = 0
    while at < end:
        weight, word = pool[unsigned(at)], np.int64(0)
        at += 1
        while pool[unsigned(at)] != END:
            item = pool[unsigned(at)]
            word |= np.int64(is_kept[unsigned(item)]) << (bits[unsigned(item)] & 63)
            at += 1
        rows[unsigned(count), 0], rows[unsigned(count), 1] = word, weight
        at, count = at + 1, count + 1
    return count


@helper
def _push(
    branches: Array, waiting: int, items: Numbers, places: Numbers, size: int, start: int, end: int
) -> int:
    """Make the branches of the projection from `start` to `end`, and return how many wait now."""
    first, free = waiting, end
    for item in items:
        row_count = places[unsigned(item)]
        if row_count:
            places[unsigned(item)] = free
            branches[waiting, ITEM], branches[waiting, SIZE] = item, size
            branches[waiting, FIRST], branches[waiting, LAST] = free, free + row_count
            waiting, free = waiting + 1, free + row_count
    for branch in range(first, waiting):
        branches[branch, FREE], branches[branch, ROOM] = free, 2 * (end - start)
    return waiting


@helper
def _write_occurrences(
    pool: Numbers, at: int, end: int, item: int, is_kept: Numbers, places: Numbers
) -> None:
    """On the way, the rows are moved together over the passed items that are not kept."""
    place = at
    while at < end:
        row = place
        pool[unsigned(row)] = pool[unsigned(at)]
        at, place = at + 1, place + 1
        while pool[unsigned(at)] < item:
            other = pool[unsigned(at)]
            pool[unsigned(place)] = other
            pool[unsigned(places[unsigned(other)])] = row
            places[unsigned(other)] += 1
            at, place = at + 1, place + 1
        while pool[unsigned(at)] != END:
            other = pool[unsigned(at)]
            pool[unsigned(place)] = other
            at, place = at + 1, place + is_kept[unsigned(other)]
        pool[unsigned(place)] = END
        at, place = at + 1, place + 1
