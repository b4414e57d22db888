"""The one module that talks to HiGHS: the fewest sets that cover, and the lightest of those."""

import math
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from tca_asp.data.bits import Flags, Ints, Words, distinct, pack, sizes, to_ints, unpack
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TimeLimit
from tca_asp.kernels.local_cover import good_cover

_MOST_ENTRIES = 150_000
"""The largest reduced problem that goes to HiGHS."""
_NODE_ENTRIES = 5_000_000
"""HiGHS may visit this many nodes, divided by the entries of the problem."""
_OPTIONS = {
    "output_flag": False,
    "threads": 1,
    "mip_rel_gap": 0.0,
    # The start is nearly always optimal, so plain branching proves it six times faster than
    # the defaults, which spend their time on heuristics, cuts and strong branching.
    "mip_heuristic_effort": 0.0,
    "mip_heuristic_run_rins": False,
    "mip_heuristic_run_rens": False,
    "mip_heuristic_run_root_reduced_cost": False,
    "mip_heuristic_run_feasibility_jump": False,
    "mip_pscost_minreliable": 0,
    "mip_allow_cut_separation_at_nodes": False,
    "mip_pool_soft_limit": 20,
}


class Cover(NamedTuple):
    chosen: list[int]
    lower_bound: int
    """No cover from these sets is smaller."""
    optimal: bool
    """No cover from these sets is smaller, or as small and lighter."""


def least_cover(
    sets: Words, weights: Ints, deadline: Deadline, *, prove: bool, effort: float
) -> Cover:
    """Cover all that the sets cover. The work is bounded by counts, so a run repeats exactly.

    At the deadline the best cover so far is the answer; `TimeLimit` means that there is none yet.
    """
    forced: list[int] = []
    kept = np.arange(len(sets))
    while True:
        deadline.check()
        shape = sets.shape
        useful = _undominated(sets, weights[kept], deadline)
        kept, cells = kept[useful], unpack(sets[useful], 64 * sets.shape[1])
        needed = cells[:, cells.sum(axis=0) == 1].any(axis=1)
        forced += kept[needed].tolist()
        cells = cells[:, cells.any(axis=0) & ~cells[needed].any(axis=0)]
        if not cells.size:
            return Cover(forced, len(forced), True)
        cells = unpack(distinct(pack(cells.T)), len(cells)).T
        if (sets := pack(cells)).shape == shape:
            break
    weights, cover = weights[kept], Cover([], 1, False)
    if prove and cells.sum() <= _MOST_ENTRIES:
        cover = _solved(cells, weights, good_cover(cells, weights, deadline, effort / 20), deadline)
    if len(cover.chosen) != cover.lower_bound:
        rivals = [cover.chosen] if cover.chosen else []
        with suppress(TimeLimit):
            rivals.append(good_cover(cells, weights, deadline, effort))
        if not rivals:
            raise TimeLimit
        cover = cover._replace(chosen=min(rivals, key=len))
    return Cover(
        forced + kept[cover.chosen].tolist(), len(forced) + cover.lower_bound, cover.optimal
    )


def _undominated(sets: Words, weights: Ints, deadline: Deadline) -> Ints:
    """The sets that are not empty and lie inside no other that is at most as heavy, best first."""
    order = np.lexsort([-sizes(sets), weights])
    order = order[sets[order].any(axis=1)]
    cells = unpack(sets[order], 64 * sets.shape[1])
    holders = to_ints(cells.T)
    kept = []
    for at, row in enumerate(cells):
        deadline.check()
        around = (1 << at) - 1
        for element in np.flatnonzero(row).tolist():
            if not (around := around & holders[element]):
                kept.append(at)
                break
    return order[kept]


def _solved(cells: Flags, weights: Ints, start: list[int], deadline: Deadline) -> Cover:
    """First the number of sets, whose bound HiGHS can round up, and then their weight."""
    import highspy

    count, elements = cells.shape
    solver = highspy.Highs()
    for option, value in (_OPTIONS | {"mip_max_nodes": _NODE_ENTRIES // int(cells.sum())}).items():
        solver.setOptionValue(option, value)
    solver.HandleUserInterrupt = True
    everything, ones = np.arange(count, dtype=np.int32), np.ones(count)
    solver.addVars(count, np.zeros(count), ones)
    solver.changeColsIntegrality(count, everything, np.ones(count, np.uint8))
    rows, columns = np.nonzero(cells.T)
    bounds = np.ones(elements), np.full(elements, np.inf)
    starts = np.searchsorted(rows, np.arange(elements))
    solver.addRows(elements, *bounds, len(rows), starts, columns, np.ones(len(rows)))

    def minimise(costs: Ints, known: list[int]) -> tuple[list[int], bool]:
        solver.changeColsCost(count, everything, costs.astype(float))
        solver.setSolution(count, everything, np.isin(everything, known).astype(float))
        deadline.run(solver.run, "choosing the fewest rules", solver.cancelSolve)
        chosen = np.flatnonzero(np.array(solver.getSolution().col_value) > 0.5).tolist()
        return chosen or known, solver.getModelStatus() == highspy.HighsModelStatus.kOptimal

    cover = Cover(start, 1, False)
    with suppress(TimeLimit):
        deadline.check()
        fewest, proven = minimise(np.ones(count, int), start)
        if not proven:
            return Cover(fewest, math.ceil(max(solver.getInfo().mip_dual_bound, 1) - 1e-6), False)
        cover = Cover(fewest, len(fewest), False)
        solver.addRow(len(fewest), len(fewest), count, everything, ones)
        lightest, proven = minimise(weights, fewest)
        cover = Cover(lightest, len(fewest), proven)
    return cover
