"""The covers among closed sets: for each, the closed sets just above it.

The test is that of Lindig's Fast Concept Analysis (cited from memory).

>>> closed_set_covers(np.eye(2, dtype=bool), np.uint64([[0], [1], [2], [3]]), Deadline()).tolist()
[[0, 1], [0, 2], [1, 3], [2, 3]]
"""

from collections.abc import Sized

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Ints, Words, distinct, pack, unpack
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import ONE, Array, lowest_bit, scratch, unsigned, width_of


def closed_set_covers(matrix: Flags, sets: Words, deadline: Deadline) -> Ints:
    """The pairs (smaller, larger) of `sets` that are neighbours among all closed sets."""
    items = matrix.shape[1]
    rows = distinct(pack(matrix))
    flags = unpack(rows, items)
    columns = pack(np.vstack([flags.T, np.ones(len(rows), bool)]))
    arrays = [np.ascontiguousarray(a).view(np.int64) for a in (rows, columns, sets)]
    everything = pack(np.ones(items, bool)).view(np.int64)
    table = np.full(1 << (2 * len(sets)).bit_length(), -1, np.int32)
    found = np.empty((items + (1 << 16), 2), np.int32)
    advance = Runner(_advance, deadline, large=len(sets) > 3_000)
    pairs, position = [found[:0]], -len(sets)
    while position < len(sets):
        deadline.check(f"cover edges: {max(position, 0):,} of {len(sets):,} concepts")
        position, count = advance(
            width_of(len(everything)), *arrays, everything, table, position, found
        )
        pairs.append(found[:count].copy())
    return np.concatenate(pairs)


def _advance(
    width: Sized,
    rows: Array,
    columns: Array,
    sets: Array,
    everything: Array,
    table: Ints,
    position: int,
    found: Ints,
    steps: int,
) -> tuple[int, int]:
    """Lindig's test for each set from `position` on. Returns the next position and the pairs found.

    Negative positions come first and enter the sets in the hash `table`. For a set, one pass over
    the rows that hold it gives its closure with every further item. Such a closure is a neighbour
    if it brings no other item that is still a candidate; else the item stops being one.
    """
    words, extent_words = len(width), columns.shape[1]
    candidates = scratch(width)
    closures = np.empty((len(columns), words), np.int64)
    extent = np.empty(extent_words, np.int64)
    count = 0

    def slot_of(keys: Array, key: int) -> int:
        """Where the table holds `keys[key]`, or has room for it."""
        mixed = np.int64(0)
        for w in range(words):
            mixed = (mixed ^ keys[key, w]) * 0x2545F4914F6CDD1D
            mixed = (mixed ^ (mixed >> 32)) * 0x2545F4914F6CDD1D
        slot = (mixed >> 32) & (len(table) - 1)
        while table[slot] >= 0:
            differs = np.int64(0)
            for w in range(words):
                differs |= sets[table[slot], w] ^ keys[key, w]
            if not differs:
                break
            slot = (slot + 1) & (len(table) - 1)
        return int(slot)

    closures[:] = -1
    while position < len(sets) and steps > 0 and count + len(columns) <= len(found):
        current = position
        position += 1
        steps -= 8
        if current < 0:
            table[slot_of(sets, current + len(sets))] = current + len(sets)
            continue

        for e in range(extent_words):
            extent[e] = columns[len(columns) - 1, e]
        for w in range(words):
            candidates[w], rest = 0, sets[current, w]
            while rest:
                item = unsigned(64 * w + lowest_bit(rest))
                rest &= rest - 1
                steps -= extent_words // 4
                for e in range(extent_words):
                    extent[e] &= columns[item, e]
        for e in range(extent_words):
            holders = extent[e]
            while holders:
                row = unsigned(64 * e + lowest_bit(holders))
                holders &= holders - 1
                for w in range(words):
                    rest = rows[row, w] & ~sets[current, w]
                    candidates[w] |= rest
                    while rest:
                        item = unsigned(64 * w + lowest_bit(rest))
                        rest &= rest - 1
                        steps -= words
                        for other in range(words):
                            closures[item, other] &= rows[row, other]

        can_grow, is_full = False, True
        for w in range(words):
            can_grow |= candidates[w] != 0
            is_full &= sets[current, w] == everything[w]
        if not can_grow and not is_full:  # No row holds more, so only the full set is above.
            for w in range(words):
                closures[len(columns) - 1, w] = everything[w]
            found[count, 0], found[count, 1] = current, table[slot_of(closures, len(columns) - 1)]
            count += found[count, 1] >= 0
        for w in range(words):
            rest = candidates[w]
            while rest:
                bit = lowest_bit(rest)
                rest &= rest - 1
                candidates[w] ^= ONE << bit
                brings = np.int64(0)
                for other in range(words):
                    brings |= closures[64 * w + bit, other] & candidates[other]
                if not brings:
                    candidates[w] |= ONE << bit
                    found[count, 0] = current
                    found[count, 1] = table[slot_of(closures, 64 * w + bit)]
                    count += found[count, 1] >= 0
                for other in range(words):
                    closures[64 * w + bit, other] = -1
    return position, int(count)
