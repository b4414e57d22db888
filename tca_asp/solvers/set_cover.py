"""The one module that talks to HiGHS: the fewest sets that cover, and the lightest of those.

The steps are the usual ones, in an order of our own: reduce, bound by prices, search locally, branch.
"""

import math
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import Ints, Words, distinct, pack, sizes, to_ints, unpack
from tca_asp.kernels.fractional_cover import UNIT, FractionalCover, proven_bound
from tca_asp.kernels.local_cover import greedy_cover, improved_cover, widened
from tca_asp.kernels.set_lists import SetLists
from tca_asp.kernels.words import Array

# These limits were tuned on the UCI tables and on random noisy ones.
_MANY_SETS, _SMALL_SET = 12_000, 8
"""So many sets, of fewer elements on average, are not reduced: it takes long and leaves most."""
_HARDLY_REDUCED = 0.97
"""Reduction ends with a pass that leaves this part of the sets."""
_IMPROVEMENTS = 15
"""The relaxation is improved so often, which brings it within a few thousandths of its optimum."""
_SWAPPED_SETS = 5
"""The local search uses so many of the dearest sets for each element."""
_SWAP_STEPS_FOR_AN_ELEMENT, _MOST_SWAP_STEPS = 400_000, 500_000_000
"""Its budget. The most, at an effort of 1, takes about half a second."""
_MOST_ENTRIES = 150_000
"""The largest problem that goes to HiGHS."""
_NODE_ENTRIES = 5_000_000
"""HiGHS may visit this many nodes, divided by the entries of the problem."""
_MOST_SETS = 4_000
"""Unless it branches fully, it gets no more sets: its cuts then raise the bound within a second."""
_FEW_SETS, _NODE_SETS = 800, 300_000
"""It branches briefly on so few sets, or at a gap of one, for so many nodes divided by the sets."""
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


class Branching(Enum):
    """How hard HiGHS tries for a proof, beyond the cuts at its root."""

    NONE = auto()
    BRIEF = auto()
    FULL = auto()


class Cover(NamedTuple):
    chosen: list[int]
    lower_bound: int
    """No cover from these sets is smaller."""
    optimal: bool
    """No cover from these sets is smaller, or as small and lighter."""


class _Search(NamedTuple):
    deadline: Deadline
    effort: float
    branching: Branching
    noun: str


def least_cover(
    sets: Words,
    weights: Ints | None = None,
    *,
    deadline: Deadline,
    effort: float = 1,
    branching: Branching = Branching.BRIEF,
    noun: str = "sets",
) -> Cover:
    """Cover every element that some set holds. Progress calls the sets by the `noun`.

    The budget is `effort`, a part of the local search's most, and `branching`. It counts work, so a
    run repeats exactly. At the deadline the best cover so far is the answer; `TimeLimit` means that
    there is none yet.

    >>> least_cover(np.array([[0b0011], [0b0110], [0b1100]], np.uint64), deadline=Deadline())
    Cover(chosen=[0, 2], lower_bound=2, optimal=True)
    """
    if not sets.any():
        return Cover([], 0, True)
    weights = np.zeros(len(sets), int) if weights is None else weights
    different = _lightest_of_equals(sets, weights)
    different = different[sets[different].any(axis=1)]
    sets, weights = sets[different], weights[different]
    lists = rest = SetLists.of(sets).without_gaps()
    forced: list[int] = []
    kept: Ints = np.arange(len(sets))
    if len(sets) <= _MANY_SETS or len(lists.members) >= _SMALL_SET * len(sets):
        forced, kept, reduced = _reduced(sets, weights, deadline)
        rest = SetLists.of(reduced)
    cover = _searched(rest, weights[kept], _Search(deadline, effort, branching, noun))
    chosen = widened(lists, weights, forced + kept[cover.chosen].tolist(), deadline)
    return Cover(different[chosen].tolist(), len(forced) + cover.lower_bound, cover.optimal)


def _lightest_of_equals(sets: Words, weights: Ints) -> Ints:
    """Equal sets meet in the order of a hash. If another comes between them, both stay."""
    factors = np.random.default_rng(0).integers(1 << 63, size=sets.shape[1], dtype=np.uint64)
    hashes = (sets ^ sets >> np.uint64(32)) @ (factors | np.uint64(1))
    order = np.lexsort([weights, hashes])
    ordered = sets[order]
    return np.sort(order[np.append(True, (ordered[1:] != ordered[:-1]).any(axis=1))])


def _reduced(sets: Words, weights: Ints, deadline: Deadline) -> tuple[list[int], Ints, Words]:
    """Sets that a best cover holds, those that may complete it, and what these have left to cover."""
    forced: list[int] = []
    kept = np.arange(len(sets))
    while True:
        deadline.check()
        count = len(sets)
        useful = _undominated(sets, weights[kept], deadline)
        kept, cells = kept[useful], unpack(sets[useful], 64 * sets.shape[1])
        needed = cells[:, cells.sum(axis=0) == 1].any(axis=1)
        forced += kept[needed].tolist()
        cells = cells[:, cells.any(axis=0) & ~cells[needed].any(axis=0)]
        if not cells.size:
            return forced, kept[:0], sets[:0]
        left = cells.any(axis=1)
        kept, sets = kept[left], pack(unpack(distinct(pack(cells[left].T)), int(left.sum())).T)
        if len(sets) >= _HARDLY_REDUCED * count:
            return forced, kept, sets


def _searched(sets: SetLists, weights: Ints, search: _Search) -> Cover:
    """A good cover and a bound, which HiGHS improves if few sets can be in a best cover."""
    if not len(weights):
        return Cover([], 0, True)
    if not sets.large:
        start = Cover(greedy_cover(sets, weights, search.deadline), 1, False)
        return _solved(sets, weights, start, _nodes(sets, 0, Branching.FULL), search)
    cover, prices = _estimated(sets, weights, search)
    if len(cover.chosen) == cover.lower_bound and not weights.any():
        return cover._replace(optimal=True)
    # A cover's size is at least the sum of all prices, plus what its sets cost less than one.
    spare = len(cover.chosen) * UNIT - int(prices.sum())
    useful = np.flatnonzero(UNIT - sets.sums(prices) <= spare)
    sets = sets.taken(useful)
    if not (nodes := _nodes(sets, len(cover.chosen) - cover.lower_bound, search.branching)):
        return cover
    start = cover._replace(chosen=np.searchsorted(useful, cover.chosen).tolist())
    cover = _solved(sets, weights[useful], start, nodes, search)
    return cover._replace(chosen=useful[cover.chosen].tolist())


def _nodes(sets: SetLists, gap: int, branching: Branching) -> int:
    """How many nodes HiGHS may visit, with this gap between cover and bound. 0: it is not asked."""
    count, entries = len(sets.sizes), len(sets.members)
    if entries > _MOST_ENTRIES:
        return 0
    if branching is Branching.FULL:
        return _NODE_ENTRIES // entries
    if count > _MOST_SETS:
        return 0
    if branching is Branching.NONE:
        return min(gap, 1)
    if count > _FEW_SETS and gap > 1:
        return 1
    return min(_NODE_SETS // count, _NODE_ENTRIES // entries)


def _estimated(sets: SetLists, weights: Ints, search: _Search) -> tuple[Cover, Array]:
    """A good cover by the sets that the relaxation favours, and the prices that prove its bound."""
    relaxation = FractionalCover(sets, search.deadline)
    for _ in range(_IMPROVEMENTS):
        relaxation.improve(f"bounding the number of {search.noun}")
    prices, promising = relaxation.affordable_prices(), relaxation.promising(_SWAPPED_SETS)
    sets, bound = sets.taken(promising), max(proven_bound(prices), 1)
    steps = min(_SWAP_STEPS_FOR_AN_ELEMENT * len(prices), int(search.effort * _MOST_SWAP_STEPS))
    start = greedy_cover(sets, weights[promising], search.deadline)
    chosen = improved_cover(sets, start, bound, steps, search.deadline, search.noun)
    return Cover(promising[chosen].tolist(), bound, False), prices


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


def _solved(sets: SetLists, weights: Ints, cover: Cover, nodes: int, search: _Search) -> Cover:
    """First the number of sets, whose bound HiGHS can round up, and then their weight."""
    import highspy

    holders = sets.holders()
    count, elements = len(weights), len(holders.sizes)
    solver = highspy.Highs()
    for option, value in (_OPTIONS | {"mip_max_nodes": nodes}).items():
        solver.setOptionValue(option, value)
    solver.HandleUserInterrupt = True
    everything, ones = np.arange(count, dtype=np.int32), np.ones(count)
    solver.addVars(count, np.zeros(count), ones)
    solver.changeColsIntegrality(count, everything, np.ones(count, np.uint8))
    bounds = np.ones(elements), np.full(elements, np.inf)
    entries = len(holders.members)
    solver.addRows(
        elements, *bounds, entries, holders.starts[:-1], holders.members, np.ones(entries)
    )

    def minimise(costs: Ints, known: list[int]) -> tuple[list[int], bool]:
        solver.changeColsCost(count, everything, costs.astype(float))
        solver.setSolution(count, everything, np.isin(everything, known).astype(float))
        search.deadline.run(solver.run, f"choosing the fewest {search.noun}", solver.cancelSolve)
        chosen = np.flatnonzero(np.array(solver.getSolution().col_value) > 0.5).tolist()
        return chosen or known, solver.getModelStatus() == highspy.HighsModelStatus.kOptimal

    with suppress(TimeLimit):
        search.deadline.check()
        fewest = cover.chosen
        if len(fewest) > cover.lower_bound:
            fewest, proven = minimise(np.ones(count, int), fewest)
            if not proven:
                bound = max(solver.getInfo().mip_dual_bound, cover.lower_bound)
                return Cover(fewest, math.ceil(bound - 1e-6), False)
        cover = Cover(fewest, len(fewest), False)
        if not weights.any():
            return cover._replace(optimal=True)
        solver.addRow(len(fewest), len(fewest), count, everything, ones)
        lightest, proven = minimise(weights, fewest)
        cover = Cover(lightest, len(fewest), proven)
    return cover
