"""Prices for the elements of a set cover, from its linear relaxation, and the bound that they prove.

If no set's elements cost more than one together, a cover needs as many sets as all elements cost.
Floating point only proposes prices. They are whole numbers, `UNIT` to the one, so a bound is exact.
The method is Chambolle and Pock's (cited from memory). Three pairs in a ring need two to cover them:

>>> ring = FractionalCover(SetLists.of(np.array([[0b011], [0b110], [0b101]], np.uint64)), Deadline())
>>> ring.improve("")
>>> proven_bound(ring.affordable_prices())
2
"""

import math

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Floats, Ints
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.set_lists import SetLists
from tca_asp.kernels.words import Array, unsigned

UNIT = 1 << 24
"""Fine enough for a million elements, and coarse enough for a product of two prices to fit a word."""
_ITERATIONS = 100
"""The iterations between two choices of the working sets."""
_WORKING_SETS = 3
"""So many of the dearest sets for each element join those in use. A basis has one for each."""
_NEGLIGIBLE = 1e-4
"""A set with a smaller share is not in use."""
_SHARES_FIRST = 2
"""Shares move so much faster than balance asks, since sets that join start from nothing."""
_STEPS_FOR_A_SET, _STEPS_TO_CHOOSE = 8, 10
"""The work for a set in an iteration, and for a member in choosing the working sets."""


def affordable(prices: Array, dearest: Array) -> Array:
    """The prices, lowered so that no set costs over one. No set with `e` costs over `dearest[e]`."""
    return prices * UNIT // np.maximum(dearest, UNIT)


def proven_bound(affordable_prices: Array) -> int:
    return -(-int(affordable_prices.sum()) // UNIT)


class FractionalCover:
    """Shares of sets and prices of elements that approach the optimum. Sets may join at any time."""

    def __init__(self, sets: SetLists, deadline: Deadline) -> None:
        self.sets, self._deadline = sets, deadline
        self._elements = int(sets.members.max()) + 1
        self.shares = np.zeros(len(sets.sizes))
        self._prices = 1 / sets.highest(sets.sizes, self._elements)
        self._wanted = np.ones(self._elements)
        self._iterate = Runner(_iterate, deadline, large=sets.large)
        self.steps = 0

    @property
    def prices(self) -> Array:
        return (self._prices * UNIT).astype(np.int64)

    @property
    def size(self) -> float:
        """About how many sets a fractional cover takes."""
        return float(self.shares.sum())

    def add(self, sets: SetLists) -> None:
        self.sets = self.sets.joined(sets)
        self.shares = np.append(self.shares, np.zeros(len(sets.sizes)))

    def want(self, elements: Flags) -> None:
        """From now on only these elements must be covered. The others cost nothing."""
        self._wanted = elements.astype(float)
        self._prices = self._prices * elements

    def restart(self, prices: Array) -> None:
        """Want every element again, from these prices."""
        self._wanted, self._prices = np.ones(self._elements), prices / UNIT

    def affordable_prices(self) -> Array:
        prices = self.prices
        return affordable(prices, self.sets.highest(self.sets.sums(prices), self._elements))

    def promising(self, count: int) -> Ints:
        """The sets in use, the dearest that holds each element, and `count` more for each element."""
        order = np.argsort(self.sets.sums(self.prices), kind="stable")
        ranks = np.empty_like(order)
        ranks[order] = np.arange(len(order))
        chosen = (self.shares > _NEGLIGIBLE) | (ranks >= len(order) - count * self._elements)
        chosen[order[self.sets.highest(ranks, self._elements)]] = True
        return np.flatnonzero(chosen)

    def improve(self, progress: str) -> None:
        """Iterate on the promising sets, and go on from the mean of the iterates."""
        working = self.promising(_WORKING_SETS)
        sets, shares, prices = self.sets.taken(working), self.shares[working], self._prices.copy()
        sizes, degrees = sets.sizes, np.bincount(sets.members)
        # Any balance converges. One that matches the lengths of the two sides does so soonest.
        # The floors are for a start, where a side may be all zero.
        share_length = max((sizes * shares**2).sum(), self._wanted.sum() / 10)
        price_length = max((degrees * prices**2).sum(), 1 / self._elements)
        balance = _SHARES_FIRST * math.sqrt(share_length / price_length)
        rates = balance / sizes, 1 / (balance * degrees)
        sums, done = (np.zeros_like(shares), np.zeros_like(prices)), np.zeros(1, np.int64)
        while done[0] < _ITERATIONS:
            self._deadline.check(progress)
            self._iterate(done, *sets, self._wanted, shares, prices, *rates, *sums)
        self.shares[:] = 0
        self.shares[working], self._prices = sums[0] / _ITERATIONS, sums[1] / _ITERATIONS
        self.steps += _ITERATIONS * (len(sets.members) + _STEPS_FOR_A_SET * len(working))
        self.steps += _STEPS_TO_CHOOSE * len(self.sets.members)


def _iterate(
    done: Array,
    starts: Array,
    members: Ints,
    wanted: Floats,
    shares: Floats,
    prices: Floats,
    share_rates: Floats,
    price_rates: Floats,
    share_sums: Floats,
    price_sums: Floats,
    steps: int,
) -> None:
    """The primal-dual iterations, which `done` counts.

    A set's share grows while its elements cost more than one, and an element's price grows while
    its sets' shares, extrapolated by their last change, add up to less than one. Both stay
    non-negative. The iterates circle the optimum, and their means converge to it.
    """
    supply = np.empty(len(prices))
    while done[0] < _ITERATIONS and steps > 0:
        supply[:] = 0.0
        for each in range(len(shares)):
            first, last = unsigned(starts[each]), unsigned(starts[each + 1])
            cost = 0.0
            for at in range(first, last):
                cost += prices[members[at]]
            share = max(0.0, shares[each] + share_rates[each] * (cost - 1))
            ahead = 2 * share - shares[each]
            if ahead != 0:
                for at in range(first, last):
                    supply[members[at]] += ahead
                shares[each] = share
                share_sums[each] += share
        for element in range(len(prices)):
            price = prices[element] + price_rates[element] * (wanted[element] - supply[element])
            prices[element] = min(wanted[element], max(0.0, price))
            price_sums[element] += prices[element]
        done[0] += 1
        steps -= len(members)
