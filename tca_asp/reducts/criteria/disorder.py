"""Criteria that allow the classes to get a little more mixed, by the Gini index or the entropy."""

import math
from collections.abc import Callable
from decimal import Context as DecimalContext
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError
from tca_asp.base.fractions import Number, exact
from tca_asp.base.message import Message
from tca_asp.bits.sets import Ints
from tca_asp.data.table import DecisionTable
from tca_asp.reducts.criteria.characteristic import distribution
from tca_asp.reducts.criteria.criterion import Criterion, Measure, OpaqueCriterion
from tca_asp.rough.characteristic import Equal

_TOO_CLOSE_FOR_FLOATS = 1e-9
"""For each row. Nearer to the bound than this, the disorder is worked out again precisely."""
_LOGARITHMS = DecimalContext(prec=70)
_EQUAL = Fraction(1, 10**50)
"""Sums of those logarithms that differ by less are the same number."""


class Disorder(NamedTuple):
    """The disorder of a partition, summed over its rows, from the class counts of its parts."""

    name: str
    unit: float
    """What a measure of 1 is: for the entropy, a bit."""
    roughly: Callable[[Ints], float]
    precisely: Callable[[Ints], Fraction]
    tolerance: Fraction


def _rough_gini(counts: Ints) -> float:
    return float(counts.sum() - ((counts * counts).sum(axis=1) / counts.sum(axis=1)).sum())


def _precise_gini(counts: Ints) -> Fraction:
    sizes, which = np.unique(counts.sum(axis=1), return_inverse=True)
    squares = np.zeros(len(sizes), np.int64)
    np.add.at(squares, which, (counts * counts).sum(axis=1))
    return int(counts.sum()) - sum(map(Fraction, squares.tolist(), sizes.tolist()), Fraction())


def _entropy_terms(counts: Ints) -> tuple[Ints, Ints]:
    """Numbers and weights, such that the entropy is the weighted sum of their logarithms."""
    of_sizes = np.bincount(counts.sum(axis=1), minlength=1)
    times = of_sizes - np.bincount(counts[counts > 0], minlength=len(of_sizes))
    numbers = np.flatnonzero(times)
    return numbers, numbers * times[numbers]


def _rough_entropy(counts: Ints) -> float:
    numbers, weights = _entropy_terms(counts)
    return float(weights @ np.log(numbers))


def _precise_entropy(counts: Ints) -> Fraction:
    terms = zip(*(each.tolist() for each in _entropy_terms(counts)))
    return sum((weight * Fraction(_LOGARITHMS.ln(number)) for number, weight in terms), Fraction())


GINI = Disorder("Gini index", 1, _rough_gini, _precise_gini, Fraction(0))
ENTROPY = Disorder("entropy", math.log(2), _rough_entropy, _precise_entropy, _EQUAL)


def exact_epsilon(epsilon: Number) -> Fraction:
    value = exact(epsilon, Message("{epsilon}"))
    if not 0 <= value <= 1:
        raise TcaError(Message("{epsilon} must be from 0 to 1, not {}", epsilon))
    return value


def little_disorder(
    disorder: Disorder, table: DecisionTable, deadline: Deadline, epsilon: Fraction
) -> Criterion:
    related = Equal(table)
    if related.cells.gapped:
        raise TcaError(
            Message(
                "gini and entropy need a partition, which don't-care and lost cells do not give; "
                "use {missing:value} if no cell is *, or {preserve:distribution}"
            )
        )

    def mean(columns: int, deadline: Deadline) -> float:
        total = disorder.roughly(related.counts(columns, deadline).classes)
        return max(total, 0) / disorder.unit / max(related.size, 1)

    # Merging parts adds disorder unless their shares are the same.
    criterion = (
        LittleDisorder(disorder, related, epsilon, deadline)
        if epsilon
        else distribution(table, deadline)
    )
    criterion.measure = Measure(disorder.name, mean, falls=True)
    return criterion


class LittleDisorder(OpaqueCriterion):
    def __init__(
        self, disorder: Disorder, related: Equal, epsilon: Fraction, deadline: Deadline
    ) -> None:
        super().__init__(related.width, monotone=True)
        self._disorder, self._related = disorder, related
        least = disorder.precisely(related.whole(deadline).classes)
        most = disorder.precisely(related.counts(0, deadline).classes)
        self._bound = least + epsilon * (most - least)

    def test(self, columns: int, deadline: Deadline) -> bool:
        counts = self._related.counts(columns, deadline).classes
        excess = self._disorder.roughly(counts) - float(self._bound)
        if abs(excess) > _TOO_CLOSE_FOR_FLOATS * self._related.size:
            return excess < 0
        return self._disorder.precisely(counts) <= self._bound + self._disorder.tolerance
