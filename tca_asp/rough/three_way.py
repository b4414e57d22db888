"""Three-way decisions: the thresholds of a class's regions, and the losses that give them.

They are Yao's decision-theoretic rough sets (cited from memory).

>>> print(Losses.of("0, 1, 4, 5, 2, 0").thresholds)
0.75, 0.4
"""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from tca_asp.base.errors import TcaError
from tca_asp.base.fractions import Number, exact
from tca_asp.base.message import Message
from tca_asp.bits.sets import Ints

Numbers = str | Iterable[Number]
"""Text such as `0.75, 0.4`, or the numbers one by one."""
NEGATIVE, BOUNDARY, POSITIVE = range(3)


class Thresholds(NamedTuple):
    """An object is positive for a class with at least `alpha` of its granule, and negative for one
    with at most `beta`."""

    alpha: Fraction
    beta: Fraction

    @classmethod
    def of(cls, given: Numbers) -> "Thresholds":
        own = cls(*_numbers(given, "thresholds", "A,B"))
        if not 0 <= own.beta < own.alpha <= 1:
            raise TcaError(Message("{thresholds} must have 1 ≥ A > B ≥ 0, unlike {}", str(own)))
        return own

    def __str__(self) -> str:
        return _shown(self)

    def region(self, inside: Any, size: Any) -> Any:
        """That of a class with `inside` of a granule's `size` rows. Both may be arrays."""
        alpha, beta = self
        positive = inside * alpha.denominator >= alpha.numerator * size
        return 1 * positive + 1 * (inside * beta.denominator > beta.numerator * size)

    def regions(self, counts: Ints) -> Ints:
        """For the class counts of each granule, each class's region."""
        if max(self.alpha.denominator, self.beta.denominator) >= 1 << 31:
            counts = counts.astype(object)
        return np.asarray(self.region(counts, counts.sum(axis=1, keepdims=True)), np.int8)


class Losses(NamedTuple):
    """Those of accepting, deferring and rejecting a member of a class, and then a non-member."""

    pp: Fraction
    bp: Fraction
    np: Fraction
    pn: Fraction
    bn: Fraction
    nn: Fraction

    @classmethod
    def of(cls, given: Numbers) -> "Losses":
        own = cls(*_numbers(given, "losses", "PP,BP,NP,PN,BN,NN"))
        if not (own.pp <= own.bp < own.np and own.nn <= own.bn < own.pn):
            raise TcaError(
                Message("{losses} must have PP ≤ BP < NP and NN ≤ BN < PN, unlike {}", str(own))
            )
        if own.thresholds.alpha <= own.thresholds.beta:
            template = "{losses} give the thresholds {}, but the first must be larger; make deferring cheaper"
            raise TcaError(Message(template, str(own.thresholds)))
        return own

    def __str__(self) -> str:
        return _shown(self)

    @property
    def thresholds(self) -> Thresholds:
        accepting, deferring = self.pn - self.bn, self.bn - self.nn
        return Thresholds(
            accepting / (accepting + self.bp - self.pp), deferring / (deferring + self.np - self.bp)
        )

    def costs(self, counts: Ints) -> list[Fraction]:
        """For the class counts of each object's granule, each class's summed expected loss."""
        by_region = {POSITIVE: self[0::3], BOUNDARY: self[1::3], NEGATIVE: self[2::3]}
        sizes, costs = counts.sum(axis=1), []
        for inside, regions in zip(counts.T, self.thresholds.regions(counts).T):
            cost = Fraction()
            for region, (of_member, of_other) in by_region.items():
                chosen = regions == region
                members = _sum_of_shares(inside[chosen], sizes[chosen])
                cost += members * of_member + (int(chosen.sum()) - members) * of_other
            costs.append(cost)
        return costs


def _sum_of_shares(inside: Ints, sizes: Ints) -> Fraction:
    """Exactly, with one fraction for each size."""
    distinct, which = np.unique(sizes, return_inverse=True)
    totals = np.bincount(which, inside).astype(np.int64)
    return sum(map(Fraction, totals.tolist(), distinct.tolist()), Fraction())


def chosen_thresholds(thresholds: Thresholds | None, losses: Losses | None) -> Thresholds | None:
    if thresholds and losses:
        raise TcaError(Message("{losses} give the thresholds, so leave out {thresholds}"))
    return losses.thresholds if losses else thresholds


def _numbers(given: Numbers, parameter: str, form: str) -> list[Fraction]:
    name, count = Message.naming(parameter), form.count(",") + 1
    if isinstance(given, str):
        given = given.replace("，", ",").split(",")
    numbers = list(given) if isinstance(given, Iterable) else [given]
    if len(numbers) != count:
        raise TcaError(Message("{} takes {} numbers, as {}", name, count, form))
    return [exact(number, Message("each of {}", name)) for number in numbers]


def _shown(numbers: Iterable[Fraction]) -> str:
    return ", ".join(f"{float(number):g}" for number in numbers)
