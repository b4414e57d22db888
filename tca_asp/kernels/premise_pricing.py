"""The certain premises whose rows cost most, and a proof that no other costs more.

The branch and bound is our own.
"""

from collections.abc import Sized
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Words, distinct, sizes
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import ONE, Array, lowest_bit, scratch, unsigned, width_of

_ROWS, _RIVAL_WORDS, _BRANCHES, _NEXT = range(4)
_SHARED, _TRIED = range(2)
_DEPTH, _THRESHOLD, _STEPS, _NEXT_RISE = range(4)
_COST, _ITEM = range(2)
_RISE = 8
"""Past the allowance, the threshold rises by an eighth for each further eighth of it."""
_STEPS_FOR_A_NODE = 60
"""The work at any node, however few its rows. A step takes about a nanosecond."""


class Dearest(NamedTuple):
    premises: Words
    """For each row, the dearest that was found to cover it, without repeats. They are not minimal."""
    costs: Array
    """For each row, what no certain premise that covers it can exceed, if the row has a price."""
    cut_short: bool
    """The allowance ran out."""


class DearPremises:
    """Searches the premises within `rows`. `steps` counts its work, the same on every run.

    `matchers` has, for each item, the objects that may have it. A premise is certain if none of
    the `rivals` may have all its items.
    """

    def __init__(self, rows: Words, matchers: Words, rivals: Words, deadline: Deadline) -> None:
        self._rows, self._deadline = rows, deadline
        self._matchers = np.ascontiguousarray(matchers).view(np.int64)
        places = np.flatnonzero(rivals)
        self._rivals = np.column_stack([places, rivals.view(np.int64)[places]])
        self._advance = Runner(_advance, deadline)
        self.steps = 0

    def search(self, prices: Array, threshold: int, allowance: int, progress: str) -> Dearest:
        """Look for premises that cost more than a threshold, which rises past `allowance` steps."""
        priced = np.flatnonzero(prices)
        rows, words = self._rows[priced].view(np.int64), self._rows.shape[1]
        depths = min(int(sizes(self._rows).max()), len(rows)) + 3
        counts, masks = np.zeros((depths, 4), np.int64), np.zeros((depths, 2, words), np.int64)
        members = np.empty((depths, len(rows) + 1), np.int64)
        rivals = np.empty((depths, len(self._rivals) + 1, 2), np.int64)
        branches = np.empty((depths, len(self._matchers) + 1, 2), np.int64)
        # Above the root stands a node that allows every item, and whose one branch keeps all rows.
        counts[0] = len(rows), len(self._rivals), 1, 0
        members[0, :-1], masks[0, _TRIED] = np.arange(len(rows)), -1
        rivals[:2, :-1] = self._rivals
        branches[0, 0] = prices.sum(), 0
        state = np.array([0, threshold, 0, allowance], np.int64)
        costs, premises = np.zeros(len(rows), np.int64), np.zeros_like(rows)
        given = rows, prices[priced], self._matchers, allowance
        stack = counts, masks, members, rivals, branches
        while state[_DEPTH] >= 0:
            self._deadline.check(progress)
            self._advance(width_of(words), *given, *stack, state, costs, premises)
        self.steps += int(state[_STEPS])
        ceilings = np.full(len(prices), state[_THRESHOLD])
        ceilings[priced] = np.maximum(costs, state[_THRESHOLD])
        found = distinct(premises[costs > 0].view(np.uint64))
        return Dearest(found, ceilings, bool(state[_STEPS] > allowance))


def _advance(
    width: Sized,
    rows: Array,
    prices: Array,
    matchers: Array,
    allowance: int,
    counts: Array,
    masks: Array,
    members: Array,
    rivals: Array,
    branches: Array,
    state: Array,
    costs: Array,
    premises: Array,
    steps: int,
) -> None:
    """Close-by-One over the priced rows, depth first, down to where a premise is certain.

    A node has its rows (`members`), the items that they share, and the rivals that may match all
    those, as the words that are not zero, each after its place. Its branches are the allowed items
    whose rows cost more than the threshold, dearest first. A branch allows only those tried before
    it, and is left if its rows share any other, since a later branch reaches the same rows.
    The threshold never falls. So at the end every certain premise that costs more than it has all
    its priced rows under one that was reached, and `costs` has, for each, at least that one's cost.
    """
    words = len(width)
    shared, allowed = scratch(width), scratch(width)
    totals = np.zeros(64 * words, np.int64)
    depth, threshold, taken = state[_DEPTH], state[_THRESHOLD], state[_STEPS]
    pause = taken + steps
    while depth >= 0 and taken < pause:
        if taken > state[_NEXT_RISE]:
            threshold += threshold // _RISE + 1
            state[_NEXT_RISE] = taken + allowance // _RISE
        turn, below = counts[depth, _NEXT], depth + 1
        if turn == counts[depth, _BRANCHES] or branches[depth, turn, _COST] <= threshold:
            depth -= 1
            continue
        counts[depth, _NEXT] += 1
        cost, item = branches[depth, turn, _COST], branches[depth, turn, _ITEM]
        word, bit = unsigned(item >> 6), item & 63
        masks[depth, _TRIED, word] |= ONE << bit

        size, at_root = 0, 1 if depth == 0 else 0
        for at in range(unsigned(counts[depth, _ROWS])):
            members[below, unsigned(size)] = row = members[depth, at]
            size += (rows[unsigned(row), word] >> bit) & 1 | at_root
        for w in range(words):
            shared[w] = -1
        for at in range(unsigned(size)):
            for w in range(words):
                shared[w] &= rows[unsigned(members[below, at]), w]
        taken += _STEPS_FOR_A_NODE + counts[depth, _ROWS] + size * words
        repeated = 0
        for w in range(words):
            repeated |= shared[w] & ~masks[depth, _SHARED, w] & ~masks[depth, _TRIED, w]
            allowed[w] = masks[depth, _TRIED, w] & ~shared[w]
        if repeated:
            continue

        source, left = depth, counts[depth, _RIVAL_WORDS]
        for w in range(words):
            fresh = shared[w] & ~masks[depth, _SHARED, w]
            while fresh and left:
                condition, kept = unsigned(64 * w + lowest_bit(fresh)), 0
                for at in range(unsigned(left)):
                    place = rivals[source, at, 0]
                    matching = rivals[source, at, 1] & matchers[condition, unsigned(place)]
                    rivals[below, unsigned(kept), 0] = place
                    rivals[below, unsigned(kept), 1] = matching
                    kept += 1 if matching else 0
                taken += 2 * left
                source, left, fresh = below, kept, fresh & (fresh - 1)
        if left == 0:
            for at in range(size):
                row = members[below, at]
                if cost > costs[row]:
                    costs[row] = cost
                    for w in range(words):
                        premises[row, w] = shared[w]
            continue

        for w in range(words):
            if allowed[w]:
                for at in range(unsigned(size)):
                    row = members[below, at]
                    items, price = rows[unsigned(row), w] & allowed[w], prices[unsigned(row)]
                    while items:
                        totals[unsigned(64 * w + lowest_bit(items))] += price
                        items &= items - 1
                        taken += 1
                taken += 4 * size
        count = 0
        for w in range(words):
            masks[below, _SHARED, w], masks[below, _TRIED, w] = shared[w], 0
            while allowed[w]:
                item = 64 * w + lowest_bit(allowed[w])
                if totals[item] > threshold:
                    slot = count
                    while slot and branches[below, slot - 1, _COST] < totals[item]:
                        branches[below, slot, _COST] = branches[below, slot - 1, _COST]
                        branches[below, slot, _ITEM] = branches[below, slot - 1, _ITEM]
                        slot -= 1
                    branches[below, slot, _COST], branches[below, slot, _ITEM] = totals[item], item
                    taken, count = taken + count - slot, count + 1
                totals[item], taken = 0, taken + 2
                allowed[w] &= allowed[w] - 1
        counts[below, _ROWS], counts[below, _RIVAL_WORDS] = size, left
        counts[below, _BRANCHES], counts[below, _NEXT] = count, 0
        depth = below
    state[_DEPTH], state[_THRESHOLD], state[_STEPS] = depth, threshold, taken
