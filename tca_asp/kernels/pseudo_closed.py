"""The pseudo-closed sets of a matrix: the premises of its Duquenne-Guigues basis.

It is Close-by-One, as in Janostik, Konecny and Krajča's LinCbO (cited from memory), with a trie
in place of their counters. Here the second item implies the first:

>>> rows = np.array([[0, 0], [1, 0], [1, 1]], bool)
>>> np.hstack([*pseudo_closed_sets(rows, rows[:0], 0, Deadline())]).ravel().tolist()
[2, 3]
"""

from collections.abc import Iterator, Sized

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Words, pack, singletons, unite
from tca_asp.kernels.premise_trie import COMMON, KEYS, MENTIONED, NONE, RULE, empty_trie, insert
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import (
    ONE,
    Array,
    count_bits,
    lowest_bit,
    scratch,
    unsigned,
    weighted_rows,
    width_of,
    with_room,
)

_ITEM, _FLOOR, _START, _STOP = range(4)
"""A level of the search: the last item tried, the least to try, and the range of its rows."""


def pseudo_closed_sets(
    matrix: Flags, impossible: Flags, min_support: int, deadline: Deadline
) -> Iterator[tuple[Words, Words]]:
    """Batches of premises and their closures, except premises that contain an `impossible` set."""
    if len(matrix) < min_support:
        return
    items = matrix.shape[1]
    order = matrix.sum(axis=0).argsort(kind="stable")
    matrix, labels = matrix[:, order], singletons(order, items)
    rows = weighted_rows(matrix)
    everything, top = pack(np.array([np.ones(items, bool), matrix.all(axis=0)])).view(np.int64)
    words = len(everything)
    basis = np.zeros((len(impossible) + 1, 2, words), np.int64)
    basis[:-1, 0], basis[:-1, 1] = pack(impossible[:, order]).view(np.int64), everything
    basis[-1, 1] = top
    reported, count = len(impossible), len(impossible) + int(top.any())

    deepest = min(items, len(rows) + 1) + 2
    levels = np.zeros((deepest, 4), np.int64)
    levels[0] = items, 0, 0, len(rows)
    closed = np.tile(top, (deepest, 1))
    blockers = np.full((deepest, items), NONE, np.int16)
    trie, children = empty_trie(words), np.zeros(0, np.int64)
    advance = Runner(_advance, deadline)
    depth, indexed, nodes, slots = 0, 0, 1, 0
    while True:
        premises, closures = basis[reported:count].view(np.uint64).transpose(1, 0, 2)
        yield unite(premises, labels), unite(closures, labels)
        reported = count
        if depth < 0:
            return
        deadline.check(f"{count - len(impossible):,} implications")
        basis, trie = with_room(basis, count + 1), with_room(trie, nodes + 2)
        children = with_room(children, slots + 2 * items + 2)
        rows = with_room(rows, 2 * int(levels[depth, _STOP]) - int(levels[depth, _START]) + 1)
        depth, count, indexed, nodes, slots = advance(
            *(width_of(words), rows, everything, levels, closed, blockers, basis, trie, children),
            *(depth, count, indexed, nodes, slots, min_support),
        )


def _advance(
    width: Sized,
    rows: Array,
    everything: Array,
    levels: Array,
    closed: Array,
    blockers: Array,
    basis: Array,
    trie: Array,
    children: Array,
    depth: int,
    count: int,
    indexed: int,
    nodes: int,
    slots: int,
    min_support: int,
    steps: int,
) -> tuple[int, int, int, int, int]:
    """Close-by-One under the implications found so far. Returns `depth` to `slots`.

    A level tries its items from the last down, so every subset is visited before its supersets, and
    a set that respects the basis so far without being closed is a new premise. `blockers[depth, i]`
    is an earlier item that item `i` was seen to bring with it; while that is outside the level's
    set, `i` leads nowhere new. The rows' closure comes first, since no implication leads beyond it.

    The first `indexed` premises are in the trie. A search of it enters only the nodes whose common
    items are all known, and which mention one that is fresh since the last search.
    """
    words = len(width)
    common, mentioned, keys = COMMON * words, MENTIONED * words, KEYS * words
    rule_of, first_of = RULE * words, RULE * words + 1
    current, shared, early = scratch(width), scratch(width), scratch(width)
    fresh, searched = scratch(width), scratch(width)
    pending = np.empty(len(trie), np.int64)
    while depth >= 0 and steps > 0 and count < len(basis):
        if indexed < count:
            if nodes + 2 > len(trie) or slots + 2 * blockers.shape[1] + 2 > len(children):
                break
            nodes, slots = insert(width, trie, children, basis, indexed, nodes, slots)
            indexed += 1
            steps -= 20 * words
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

        at, bit, below = item >> 6, item & 63, depth + 1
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
        steps -= (1 + stop - start) * words
        if support < min_support:
            blockers[depth, item] = item
            continue

        lacking = blocking = gained = np.int64(0)
        for w in range(words):
            fresh[w] = ONE << bit if w == at else 0
            early[w] = 0 if w > at else (fresh[w] - 1) & ~closed[depth, w]
            current[w] = closed[depth, w] | fresh[w]
            lacking |= shared[w] & ~current[w]
            gained |= fresh[w]
        while lacking and gained and not blocking:
            for w in range(words):
                searched[w] = current[w]
            pending[0], waiting = 0, 1
            while waiting and lacking and not blocking:
                waiting -= 1
                visited = unsigned(pending[unsigned(waiting)])
                rule = trie[visited, rule_of]
                if rule != NONE:
                    lacking = np.int64(0)
                    for w in range(words):
                        current[w] |= basis[unsigned(rule), 1, w]
                        lacking |= shared[w] & ~current[w]
                        blocking |= current[w] & early[w]
                first = trie[visited, first_of]
                for w in range(words):
                    all_keys = trie[visited, keys + w]
                    known_keys = all_keys & current[w]
                    while known_keys:
                        place = count_bits(all_keys & ((known_keys & -known_keys) - 1))
                        known_keys &= known_keys - 1
                        entered = unsigned(children[unsigned(first + place)])
                        unknown = news = np.int64(0)
                        for v in range(words):
                            unknown |= trie[entered, common + v] & ~current[v]
                            news |= trie[entered, mentioned + v] & fresh[v]
                        pending[unsigned(waiting)] = entered
                        waiting += int((unknown == 0) & (news != 0))
                        steps -= words
                    first += count_bits(all_keys)
            gained = np.int64(0)
            for w in range(words):
                fresh[w] = current[w] & ~searched[w]
                gained |= fresh[w]

        if lacking and not blocking:
            for w in range(words):
                basis[count, 0, w], basis[count, 1, w] = current[w], shared[w]
            count += 1
        blocker = NONE
        for w in range(words - 1, -1, -1):
            brought = (current[w] if blocking else shared[w]) & early[w]
            if brought:
                blocker = 64 * w + lowest_bit(brought)
        if blocker != NONE:
            blockers[depth, item] = blocker
        elif support:
            for w in range(words):
                closed[below, w] = shared[w]
            for later in range(unsigned(item + 1), unsigned(blockers.shape[1])):
                blockers[below, later] = blockers[depth, later]
            levels[below, _ITEM], levels[below, _FLOOR] = blockers.shape[1], item + 1
            levels[below, _START], levels[below, _STOP] = stop, end
            depth = below
    return depth, count, indexed, nodes, slots
