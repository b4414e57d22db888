"""The approximations of the decision classes, as results."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from tca_asp.base.results import Result
from tca_asp.bits.sets import Flags
from tca_asp.rough.characteristic import Approximated
from tca_asp.rough.numeric import Relation
from tca_asp.rough.three_way import Thresholds

Objects = tuple[str, ...]


class ClassApproximation(NamedTuple):
    lower: Objects
    pessimistic_lower: Objects
    upper: Objects

    @property
    def accuracy(self) -> Fraction | None:
        return Fraction(len(self.lower), len(self.upper)) if self.upper else None

    @property
    def pessimistic_accuracy(self) -> Fraction | None:
        return Fraction(len(self.pessimistic_lower), len(self.upper)) if self.upper else None


class Regions(NamedTuple):
    """The objects that are surely in a class, perhaps in it, and surely not."""

    positive: Objects
    boundary: Objects
    negative: Objects


class Bounds(NamedTuple):
    lower: Objects
    upper: Objects


@dataclass(frozen=True, kw_only=True, eq=False)
class GranuleApproximation(Result):
    """By the name of each class, its regions by characteristic sets or by neighbourhoods.

    An object has one such granule, so the pessimistic lower approximation is the lower one.
    """

    objects: Objects
    classes: dict[str, ClassApproximation]
    thresholds: Thresholds
    """The pair (α, β). For a precision B it is (B, 1 − B)."""
    _positive: Flags
    _possible: Flags
    relation: Relation | None = None
    costs: dict[str, Fraction] | None = None
    """Each class's expected loss, summed over the objects, if losses were given."""
    characteristic_sets: tuple[tuple[str, Objects], ...] | None = None
    """Each object with its characteristic set or neighbourhood, if they were asked for."""

    @property
    def positive_region(self) -> Objects:
        """The objects that are in the positive region of some class."""
        return named(self.objects, np.logical_or.reduce(self._positive))

    @property
    def dependency(self) -> Fraction | None:
        """The share of the objects that are in the positive region."""
        return Fraction(len(self.positive_region), len(self.objects)) if self.objects else None

    @cached_property
    def regions(self) -> dict[str, Regions]:
        """The singleton lower approximation, the rest of the upper one, and what is outside."""
        return {
            name: Regions(*(named(self.objects, each) for each in (lower, upper & ~lower, ~upper)))
            for name, lower, upper in zip(self.classes, self._positive, self._possible)
        }

    @cached_property
    def singleton(self) -> dict[str, Bounds]:
        """The objects whose granule has the share needed."""
        return bounds(self.objects, self.classes, self._positive, self._possible)


@dataclass(frozen=True, kw_only=True, eq=False)
class Approximation(GranuleApproximation):
    """The blocks of a table, and by the name of each class its approximations.

    `classes` goes by the blocks, and all else by characteristic sets. Without `*` and lost cells
    the two are the same.
    """

    beta: Fraction
    blocks: tuple[Objects, ...]
    _lower: Approximated
    _upper: Approximated
    is_partition: bool

    @cached_property
    def subset(self) -> dict[str, Bounds]:
        """The unions of the characteristic sets that have the share needed."""
        return bounds(self.objects, self.classes, self._lower.subset, self._upper.subset)

    @cached_property
    def concept(self) -> dict[str, Bounds]:
        """The unions of those that are the sets of the class's own objects."""
        return bounds(self.objects, self.classes, self._lower.concept, self._upper.concept)


@dataclass(frozen=True, kw_only=True, eq=False)
class FuzzyApproximation(Result):
    """Degrees of membership from 0 to 1, each in the order of the `objects`."""

    objects: Objects
    relation: Relation
    memberships: tuple[float, ...]
    """Those of the positive region."""
    lower: dict[str, tuple[float, ...]]
    """For each class, 1 less the similarity to the nearest object outside it."""
    upper: dict[str, tuple[float, ...]]
    """For each class, the similarity to its nearest member."""

    @property
    def dependency(self) -> float | None:
        """The mean membership of the positive region."""
        return sum(self.memberships) / len(self.objects) if self.objects else None


@dataclass(frozen=True, kw_only=True, eq=False)
class DominanceApproximation(Result):
    """The approximations of the unions of classes, from the worst class to the best."""

    objects: Objects
    relation: Relation
    at_least: dict[str, Bounds]
    at_most: dict[str, Bounds]
    spans: tuple[tuple[str, str], ...]
    """For each object, l and u: the worst class that dominates it, and the best that it dominates."""

    @property
    def positive_region(self) -> Objects:
        """The objects for which the two are the same."""
        return tuple(compress(self.objects, (worst == best for worst, best in self.spans)))

    @property
    def dependency(self) -> Fraction | None:
        """Their share of the objects, also called the quality of the approximation."""
        return Fraction(len(self.positive_region), len(self.objects)) if self.objects else None


def bounds(
    objects: Objects, classes: Iterable[str], lowers: Flags, uppers: Flags
) -> dict[str, Bounds]:
    return {
        name: Bounds(named(objects, lower), named(objects, upper))
        for name, lower, upper in zip(classes, lowers, uppers)
    }


def named(objects: Objects, flags: Flags) -> Objects:
    return tuple(compress(objects, flags.tolist()))
