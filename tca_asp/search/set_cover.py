"""The one module that talks to HiGHS: the fewest sets that cover, and the lightest of those."""

import math
from typing import NamedTuple

import numpy as np

from tca_asp.data.bits import Ints, Words, distinct, pack, sizes, to_int, unpack
from tca_asp.data.watch import Watch

_MOST_ENTRIES = 400_000
"""The largest reduced problem that goes to HiGHS."""
_NODES = 500


class Cover(NamedTuple):
    chosen: list[int]
    lower_bound: int
    """No cover from these sets is smaller."""
    optimal: bool
    """No cover from these sets is smaller, or as small and lighter."""


def greedy_cover(sets: Words, weights: Ints) -> list[int]:
    """Take what covers the most that is new, then drop what the others cover anyway."""
    uncovered = np.bitwise_or.reduce(sets)
    gains, chosen = sizes(sets) - weights / (weights.max(initial=0) + 1), []
    while uncovered.any():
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


def least_cover(sets: Words, weights: Ints, watch: Watch) -> Cover:
    """Cover all that the sets cover. The work is bounded by counts, so a run repeats exactly."""
    forced: list[int] = []
    kept = np.arange(len(sets))
    while True:
        watch.check()
        shape = sets.shape
        useful = _undominated(sets, weights[kept])
        kept, cells = kept[useful], unpack(sets[useful], 64 * sets.shape[1])
        needed = cells[:, cells.sum(axis=0) == 1].any(axis=1)
        forced += kept[needed].tolist()
        cells = cells[:, cells.any(axis=0) & ~cells[needed].any(axis=0)]
        if not cells.size:
            return Cover(forced, len(forced), True)
        sets = pack(unpack(distinct(pack(cells.T)), len(cells)).T)
        if sets.shape == shape:
            break
    start = greedy_cover(sets, weights[kept])
    cover = Cover(start, 1, False)
    if sizes(sets).sum() <= _MOST_ENTRIES:
        cover = _solved(sets, weights[kept], start, watch)
    return Cover(forced + kept[cover.chosen].tolist(), len(forced) + cover.lower_bound, cover.optimal)


def _undominated(sets: Words, weights: Ints) -> Ints:
    """The sets that are not empty and lie inside no other that is at most as heavy."""
    order = np.lexsort([-sizes(sets), weights])
    order = order[sets[order].any(axis=1)]
    cells = unpack(sets[order], 64 * sets.shape[1])
    holders = [to_int(row) for row in pack(cells.T)]
    kept = []
    for at, row in enumerate(cells):
        around = (1 << at) - 1
        for element in np.flatnonzero(row).tolist():
            if not (around := around & holders[element]):
                kept.append(at)
                break
    return order[kept]


def _solved(sets: Words, weights: Ints, start: list[int], watch: Watch) -> Cover:
    import highspy

    cells = unpack(sets, 64 * sets.shape[1])
    cells = cells[:, cells.any(axis=0)]
    count, elements = cells.shape
    # One set more outweighs any saving in weight, so one objective orders covers by both.
    lightest = int(weights.min())
    price = (int(weights.max()) - lightest) * len(start) + 1
    costs = (price + weights - lightest).astype(float)
    solver = highspy.Highs()
    options = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "mip_max_nodes": _NODES}
    for option, value in options.items():
        solver.setOptionValue(option, value)
    everything = np.arange(count, dtype=np.int32)
    solver.addVars(count, np.zeros(count), np.ones(count))
    solver.changeColsCost(count, everything, costs)
    solver.changeColsIntegrality(count, everything, np.ones(count, np.uint8))
    rows, columns = np.nonzero(cells.T)
    starts = np.searchsorted(rows, np.arange(elements))
    ones = np.ones(len(rows))
    solver.addRows(elements, ones[:elements], np.full(elements, np.inf), len(rows), starts, columns, ones)
    solver.setSolution(count, everything, np.isin(everything, start).astype(float))
    solver.HandleUserInterrupt = True
    watch.run(solver.run, "choosing the fewest rules", solver.cancelSolve)
    chosen = np.flatnonzero(np.array(solver.getSolution().col_value) > 0.5).tolist()
    if solver.getModelStatus() == highspy.HighsModelStatus.kOptimal:
        return Cover(chosen, len(chosen), True)
    bound = max(solver.getInfo().mip_dual_bound, 0) / costs.max()
    return Cover(chosen or start, max(1, math.ceil(bound - 1e-6)), False)
