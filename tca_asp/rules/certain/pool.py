"""Good rules for a class that has too many to list, and a bound on all: column generation.

The method is the textbook's; the pricing and the dives are our own.
"""

import math

import numpy as np

from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Flags, Ints, Words, chunks, distinct, pack, sizes, unpack
from tca_asp.kernels.fractional_cover import UNIT, FractionalCover, affordable, proven_bound
from tca_asp.kernels.local_cover import improved_cover, widened
from tca_asp.kernels.premise_pricing import Dearest, DearPremises
from tca_asp.kernels.set_lists import SetLists
from tca_asp.kernels.words import Array
from tca_asp.rules.certain.space import RuleSpace

# These were tuned on letter, splice and random noisy tables.
_SEARCHES = 30
"""A proof's first searches may each take one such part of its budget."""
_STALLED = 0.98
"""If a search that was cut short leaves this much of the relaxed cover, the next may be longer."""
_CLOSE_ENOUGH = 0.997
"""A proof ends with a bound that is this much of the relaxed cover."""
_MOST_ROUNDS, _PROOF_IMPROVEMENTS = 40, 3
_MOST_DIVES, _DIVE_SEARCHES = 8, 150
"""A search in a dive may take one such part of the budget for all dives."""
_DIVE_ROUNDS, _DIVE_THRESHOLD = 2, int(0.95 * UNIT)
"""Before each choice a dive searches so often, for premises that nearly pay too."""
_CHOSEN_AT_ONCE, _STILL_NEEDED = 0.15, 0.8
"""A dive takes this part of the relaxed cover at once: the rules that keep so much of their cost."""
_KEPT = 0.5
"""Each dive but the first starts from this part of the best cover."""
_GREEDY_COVERS, _STEPS_FOR_A_GREEDY_RULE = 12, 300_000
"""If the bound is below half the cover, so many more covers join, from rows in random orders."""
_SWAP_STEPS_FOR_A_ROW, _SWAP_PARTS = 100_000, 40
"""The local search after a dive gets so much, and at most one such part of the budget."""
_STEPS_FOR_A_ROUND, _STEPS_FOR_A_WORD = 1_000_000, 4
"""What numpy's calls cost in the kernels' steps: in any round, and in making a premise minimal."""


class RulePool:
    """Minimal certain premises for some rows of a class, their best cover, and a bound on any.

    The rows get prices from the relaxed cover by the premises so far. A premise whose rows cost
    more than one would improve that cover, and joins. Each search for such also shows how far the
    prices must be lowered for no certain premise to cost more than one, which proves a bound.
    `cover` and `lower_bound` hold whenever the deadline interrupts.
    """

    def __init__(self, space: RuleSpace, label: int, rows: Ints, cover: Words) -> None:
        self._space, self._label, self._known = space, label, Derivation(space.has[rows])
        self._rows = rows
        self._rivals = space.everyone & ~space.members(label)
        self._search = DearPremises(self._known.rows, space.matchers, self._rivals, space.deadline)
        self._chance = np.random.default_rng(0)
        sets = SetLists.of(self._known.extents_of(cover))
        self._relaxation = FractionalCover(sets, space.deadline)
        self._premises, self._chosen = cover, list(range(len(cover)))
        self._extents = {sets.members_of(each).tobytes() for each in self._chosen}
        self._own_steps = 0
        self.lower_bound = 1

    @property
    def steps(self) -> int:
        return self._search.steps + self._relaxation.steps + self._own_steps

    @property
    def cover(self) -> Words:
        sets, lengths = self._relaxation.sets, sizes(self._premises)
        return self._premises[widened(sets, lengths, self._chosen, self._space.deadline)]

    @property
    def _settled(self) -> bool:
        return len(self._chosen) <= self.lower_bound

    @property
    def _progress(self) -> str:
        return (
            f"class {self._label + 1}: {len(self._chosen):,} rules, at least {self.lower_bound:,}"
        )

    def raise_bound(self, budget: int) -> None:
        """Search until the relaxed cover is nearly proven, and for longer as short searches fail."""
        last_step, allowance, size = self.steps + budget, budget // _SEARCHES, math.inf
        for _ in range(_MOST_ROUNDS):
            if self._settled or self.steps >= last_step:
                return
            allowance = min(allowance, last_step - self.steps)
            prices, dearest = self._round(_PROOF_IMPROVEMENTS, UNIT, allowance)
            self.lower_bound = max(
                self.lower_bound, proven_bound(affordable(prices, dearest.costs))
            )
            before, size = size, max(self._relaxation.size, int(prices.sum()) / UNIT)
            if self.lower_bound >= _CLOSE_ENOUGH * size:
                return
            if dearest.cut_short and size > _STALLED * before:
                allowance *= 2

    def shorten_cover(self, budget: int) -> None:
        """Dive for a cover and improve it by local search; then again, from part of the best."""
        last_step, prices = self.steps + budget, self._relaxation.prices
        swap_steps = min(_SWAP_STEPS_FOR_A_ROW * len(prices), budget // _SWAP_PARTS)
        if 2 * self.lower_bound < len(self._chosen):
            self._add_greedy_covers(self.steps + budget // 4)
        kept: list[int] = []
        for _ in range(_MOST_DIVES):
            if self._settled or self.steps >= last_step:
                return
            self._relaxation.restart(prices)
            chosen = self._dive(kept, budget // _DIVE_SEARCHES, last_step)
            sets, deadline = self._relaxation.sets, self._space.deadline
            chosen = improved_cover(sets, chosen, self.lower_bound, swap_steps, deadline, "rules")
            self._own_steps += swap_steps
            self._chosen = min(chosen, self._chosen, key=len)
            kept = self._chance.permutation(self._chosen)[: int(_KEPT * len(self._chosen))].tolist()

    def _add_greedy_covers(self, last_step: int) -> None:
        """Where rules are too long for the search to reach, these give the dives a choice."""
        space = self._space
        rule_steps = _STEPS_FOR_A_GREEDY_RULE + _STEPS_FOR_A_WORD * space.items * len(self._rivals)
        for _ in range(_GREEDY_COVERS):
            self._own_steps += rule_steps * len(self._chosen)
            if self.steps > last_step:
                return
            self._add(space.greedy_cover(self._chance.permutation(self._rows), self._label))

    def _dive(self, kept: list[int], allowance: int, last_step: int) -> list[int]:
        """Choose the rules with the largest shares, find rules for the rows left, and so on."""
        relaxation, chosen = self._relaxation, kept.copy()
        wanted = np.ones(self._known.extent_items, bool)
        wanted[relaxation.sets.taken(kept).members] = False
        while wanted.any() and self.steps < last_step:
            relaxation.want(wanted)
            for _ in range(_DIVE_ROUNDS):
                self._round(1, _DIVE_THRESHOLD, allowance)
            relaxation.improve(self._progress)
            chosen += self._choose(wanted)
        # If the budget is spent, the best cover has rules for the rest.
        useful = relaxation.sets.sums(wanted.astype(np.int64))
        return chosen + [each for each in self._chosen if useful[each]]

    def _choose(self, wanted: Flags) -> list[int]:
        """At least one rule, and `wanted` loses the rows of all."""
        relaxation, chosen = self._relaxation, []
        prices, sets = relaxation.prices, relaxation.sets
        useful = np.flatnonzero(sets.sums(wanted.astype(np.int64)))
        useful = useful[np.argsort(-relaxation.shares[useful], kind="stable")]
        for each in useful[: max(1, int(_CHOSEN_AT_ONCE * relaxation.size))].tolist():
            rows = sets.members_of(each)
            fresh = rows[wanted[rows]]
            if len(fresh) and prices[fresh].sum() >= _STILL_NEEDED * prices[rows].sum():
                chosen.append(each)
                wanted[rows] = False
        return chosen

    def _round(self, improvements: int, threshold: int, allowance: int) -> tuple[Array, Dearest]:
        """Price the rows, and take in the dearest premises."""
        for _ in range(improvements):
            self._relaxation.improve(self._progress)
        prices = self._relaxation.prices
        dearest = self._search.search(prices, threshold, allowance, self._progress)
        longest = int(sizes(dearest.premises).max(initial=0))
        words = longest * len(self._rivals) + self._space.items
        for part in chunks(len(dearest.premises), words):
            self._space.deadline.check(self._progress)
            self._add(self._minimal(dearest.premises[part]))
        self._own_steps += _STEPS_FOR_A_ROUND + _STEPS_FOR_A_WORD * words * len(dearest.premises)
        return prices, dearest

    def _add(self, premises: Words) -> None:
        """Take in the premises whose rows are new, and of equals the shortest."""
        premises = distinct(premises)
        premises = premises[np.argsort(sizes(premises), kind="stable")]
        sets, fresh = SetLists.of(self._known.extents_of(premises)), []
        for each in range(len(premises)):
            if (extent := sets.members_of(each).tobytes()) not in self._extents:
                self._extents.add(extent)
                fresh.append(each)
        self._premises = np.concatenate([self._premises, premises[fresh]])
        self._relaxation.add(sets.taken(fresh))

    def _minimal(self, certain: Words) -> Words:
        """The premises without the conditions that they can spare, tried in a random order."""
        owners, items = np.nonzero(unpack(certain, self._space.items))
        conditions = np.full((len(certain), sizes(certain).max()), -1)
        conditions[owners, np.arange(len(owners)) - np.searchsorted(owners, owners)] = items
        conditions = self._chance.permuted(conditions, axis=1).T
        matchers = self._space.matchers[conditions]
        matchers[conditions < 0] = self._rivals  # What pads a short premise rules out no rival.
        matching_kept = np.tile(self._rivals, (len(certain), 1))
        matching_later = [matching_kept.copy()]
        for matching in matchers[:0:-1]:
            matching_later.append(matching_later[-1] & matching)
        kept = np.zeros((len(certain), self._space.items), bool)
        for condition, matching in zip(conditions, matchers):
            needed = np.flatnonzero((matching_kept & matching_later.pop()).any(axis=1))
            matching_kept[needed] &= matching[needed]
            kept[needed, condition[needed]] = True
        return pack(kept)
