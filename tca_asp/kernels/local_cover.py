"""A good set cover without a proof: greedy, then improved by a seeded local search."""

import numpy as np

from tca_asp.data.bits import Flags, Ints, Words, pack, sizes, unpack
from tca_asp.data.deadline import Deadline

_SWAPS, _ENTRIES = 40_000, 500_000
"""At full effort this many swaps are made, and fewer on a problem with more entries than this."""


def greedy_cover(sets: Words, weights: Ints, deadline: Deadline) -> list[int]:
    """Take what covers the most that is new, then drop what the others cover anyway."""
    uncovered = np.bitwise_or.reduce(sets)
    gains, chosen = sizes(sets) - weights / (weights.max(initial=0) + 1), []
    while uncovered.any():
        deadline.check("choosing a cover")
        best = int(gains.argmax())
        chosen.append(best)
        fresh = sets[best] & uncovered
        uncovered ^= fresh
        touched = np.flatnonzero(fresh)
        gains -= sizes(sets[:, touched] & fresh[touched])
    cells = unpack(sets[chosen], 64 * sets.shape[1])
    times = cells.sum(axis=0)
    for at in reversed(range(len(chosen))):
        if (times[cells[at]] > 1).all():
            times -= cells[at]
            del chosen[at]
    return chosen


def widened(sets: Words, weights: Ints, chosen: list[int], deadline: Deadline) -> list[int]:
    """The cover with each set exchanged for the largest, and no heavier, that can stand in for it.

    At the deadline the remaining sets stay as they are.
    """
    chosen, extents = chosen.copy(), sizes(sets)
    for at, current in enumerate(chosen):
        if deadline.remaining == 0:
            break
        own = sets[current] & ~np.bitwise_or.reduce(sets[chosen[:at] + chosen[at + 1 :]])
        words = np.flatnonzero(own)
        able = (sets[:, words] & own[words] == own[words]).all(axis=1) & (
            weights <= weights[current]
        )
        chosen[at] = int(np.where(able, extents, -1).argmax()) if own.any() else current
    return chosen


def good_cover(cells: Flags, weights: Ints, deadline: Deadline, effort: float) -> list[int]:
    """Keep one set fewer than the best cover, and swap sets while uncovered elements gain urgency.

    At the deadline the best cover so far is the answer; `TimeLimit` means that there is none yet.
    """
    cells, holders = np.ascontiguousarray(cells), np.ascontiguousarray(cells.T)
    best = greedy_cover(pack(cells), weights, deadline)
    chosen, times = best.copy(), cells[best].sum(axis=0)
    urgency, moved = np.ones(len(holders), np.int64), np.zeros(len(cells), np.int64)
    # The sum of the chosen sets that hold an element names its holder when there is one only.
    holder_sums = np.array(best) @ cells[best]
    random = np.random.default_rng(0)
    swaps = int(effort * _SWAPS * min(1, _ENTRIES / cells.sum()))
    for swap in range(1, swaps + 1):
        if deadline.remaining == 0:
            break
        deadline.report("improving the cover")
        while chosen and len(chosen) >= len(best) - 1:
            alone = times == 1
            losses = np.bincount(holder_sums[alone], urgency[alone], len(cells))[chosen].astype(
                float
            )
            losses[moved[chosen] == swap - 1] = np.inf
            dropped = chosen.pop(int(np.lexsort([moved[chosen], losses])[0]))
            times, holder_sums = times - cells[dropped], holder_sums - dropped * cells[dropped]
            moved[dropped] = swap
        if len(uncovered := np.flatnonzero(times == 0)):
            candidates = np.flatnonzero(holders[uncovered[random.integers(len(uncovered))]])
            gains = urgency[uncovered] @ holders[np.ix_(uncovered, candidates)]
            gains[moved[candidates] == swap] = 0
            chosen.append(added := int(candidates[np.lexsort([moved[candidates], -gains])[0]]))
            times, holder_sums = times + cells[added], holder_sums + added * cells[added]
            moved[added] = swap
        urgency += times == 0
        if times.all() and len(chosen) < len(best):
            best = chosen.copy()
    return best
