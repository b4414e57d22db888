"""The pseudo-closed sets of a matrix: the premises of its Duquenne-Guigues basis."""

from collections.abc import Iterator, Sized

import numpy as np

from tca_asp.data.bits import Flags, Words, pack, singletons, unite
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

_ITEM, _FLOOR, _START, _STOP = range(4)


def pseudo_closed_sets(
    matrix: Flags, impossible: Flags, min_support: int, deadline: Deadline
) -> Iterator[tuple[Words, Words]]:
    """Batches of premises and their closures, except premises that contain an `impossible` set."""
    if len(matrix) < min_support:
        return
    items = matrix.shape[1]
    order = matrix.sum(axis=0).argsort(kind="stable")
    matrix = matrix[:, order]
    rows = weighted_rows(matrix)
    everything, top = pack(np.array([np.ones(items, bool), matrix.all(axis=0)])).view(np.int64)
    words = len(everything)
    basis = np.zeros((len(impossible) + 1, 2, words), np.int64)
    basis[:-1, 0], basis[:-1, 1] = pack(impossible[:, order]).view(np.int64), everything
    basis[-1, 1] = top
    reported, count, indexed = len(impossible), len(impossible) + int(top.any()), 0

    deepest = min(items, len(rows) + 1) + 2
    levels = np.zeros((deepest, 4), np.int64)
    levels[0] = items, 0, 0, len(rows)
    closed = np.tile(top, (deepest, 1))
    blockers = np.full((deepest, items), -1, np.int16)
    fits = np.zeros((max(1, -(-items // 8)), 256, 0), np.int64)
    applied = np.zeros((deepest, 0), np.int64)
    advance, depth = Runner(_advance, deadline), 0
    while True:
        premises, closures = basis[reported:count].view(np.uint64).transpose(1, 0, 2)
        labels = singletons(order, items)
        yield unite(premises, labels), unite(closures, labels)
        reported = count
        if depth < 0:
            return
        deadline.check(f"{count - len(impossible):,} implications")
        if count >= 64 * fits.shape[2]:
            more = count // 64 - fits.shape[2] + 4 + count // 256
            fits = np.pad(fits, [(0, 0), (0, 0), (0, more)])
            applied = np.pad(applied, [(0, 0), (0, more)])
            basis = with_room(basis, 64 * fits.shape[2])
        rows = with_room(rows, 2 * int(levels[depth, _STOP]) - int(levels[depth, _START]) + 1)
        depth, count, indexed = advance(
            *(width_of(words), rows, everything, levels, closed, blockers, applied, fits, basis),
            *(depth, count, indexed, min_support),
        )


def _advance(
    width: Sized,
    rows: Array,
    everything: Array,
    levels: Array,
    closed: Array,
    blockers: Array,
    applied: Array,
    fits: Array,
    basis: Array,
    depth: int,
    count: int,
    indexed: int,
    min_support: int,
    steps: int,
) -> tuple[int, int, int]:
    """Close-by-One under the implications found so far. Returns `depth`, `count` and `indexed`.

    A node tries its items from the last down, so every subset is visited before its supersets, and
    a set that respects the basis so far without being closed is a new premise. `blockers[depth, i]`
    is an earlier item that item `i` was seen to bring with it; while that is outside the node's set,
    `i` leads nowhere new. Bit `r` of `fits[b, v]` says that byte `b` of premise `r` lies inside `v`,
    so one look-up a byte finds all the implications that apply.
    """
    words = len(width)
    current, shared = np.empty(words, np.int64), scratch(width)
    pending = np.empty(fits.shape[2], np.int64)
    while depth >= 0 and steps > 0 and count < 64 * fits.shape[2]:
        if indexed < count:
            for byte in range(len(fits)):
                part = (basis[indexed, 0, byte // 8] >> (byte % 8 * 8)) & 255
                marks = ((np.arange(256) & part) == part) * (ONE << (indexed % 64))
                fits[byte, :, indexed // 64] |= marks
            indexed += 1
            steps -= 8 * len(fits)
            continue
        start, stop = levels[depth, _START], levels[depth, _STOP]
        if 2 * stop - start >= len(rows):
            break
        item = levels[depth, _ITEM] - 1
        while item >= levels[depth, _FLOOR]:
            blocker = int(blockers[depth, item])
            inside = (closed[depth, item >> 6] >> (item & 63)) & 1
            if not inside and (blocker < 0 or (closed[depth, blocker >> 6] >> (blocker & 63)) & 1):
                break
            item -= 1
        levels[depth, _ITEM] = item
        if item < levels[depth, _FLOOR]:
            depth -= 1
            continue

        at, bit, below, used = item >> 6, item & 63, depth + 1, (count + 63) // 64
        for w in range(words):
            current[w] = closed[depth, w]
        current[at] |= ONE << bit
        for r in range(used):
            applied[below, r] = applied[depth, r]
        blocker, grown = -1, True
        while grown and blocker < 0:
            grown = False
            for r in range(used):
                pending[r] = ~applied[below, r]
            for byte in range(len(fits)):
                fitting = fits[byte, (current[byte >> 3] >> ((byte & 7) * 8)) & 255]
                for r in range(used):
                    pending[r] &= fitting[r]
            steps -= len(fits) * (1 + used // 4)
            for r in range(used):
                rest = pending[r]
                applied[below, r] |= rest
                while rest:
                    rule = 64 * r + lowest_bit(rest)
                    rest &= rest - 1
                    for w in range(words):
                        grown |= basis[rule, 1, w] & ~current[w] != 0
                        current[w] |= basis[rule, 1, w]
            for w in range(at, -1, -1):
                early = current[w] & ~closed[depth, w] & ((ONE << bit) - 1 if w == at else -1)
                blocker = 64 * w + lowest_bit(early) if early else blocker
        if blocker >= 0:
            blockers[depth, item] = blocker
            continue

        for w in range(words):
            shared[w] = everything[w]
        end, support = unsigned(stop), 0
        for row in range(unsigned(start), unsigned(stop)):
            selected = (rows[row, unsigned(at)] >> bit) & 1
            for w in range(words):
                rows[end, w] = items = rows[row, w]
                shared[w] &= items | (selected - 1)
            rows[end, words] = rows[row, words]
            support += rows[row, words] & -selected
            end += unsigned(selected)
        steps -= (stop - start) * words
        is_premise = False
        for w in range(words):
            is_premise |= shared[w] != current[w]
            closed[below, w] = shared[w]
            basis[count, 0, w], basis[count, 1, w] = current[w], shared[w]
        if support < min_support:
            blockers[depth, item] = item
            continue
        count += is_premise
        for w in range(at, -1, -1):
            early = closed[below, w] & ~closed[depth, w] & ((ONE << bit) - 1 if w == at else -1)
            blocker = 64 * w + lowest_bit(early) if early else blocker
        if blocker >= 0:
            blockers[depth, item] = blocker
        elif support:
            for later in range(unsigned(item + 1), unsigned(blockers.shape[1])):
                blockers[below, later] = blockers[depth, later]
            levels[below, _ITEM], levels[below, _FLOOR] = blockers.shape[1], item + 1
            levels[below, _START], levels[below, _STOP] = stop, end
            depth = below
    return depth, int(count), indexed
