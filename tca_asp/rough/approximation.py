"""The approximations of the decision classes, by blocks and by characteristic sets."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import checks_flags
from tca_asp.base.fractions import Number
from tca_asp.base.results import Result
from tca_asp.bits.sets import Flags, unpack
from tca_asp.data.context import Data, as_table
from tca_asp.rough.blocks import maximal_blocks
from tca_asp.rough.characteristic import Approximated, CharacteristicSets, approximated
from tca_asp.rough.distribution import Approximating, Distribution, exact_beta
from tca_asp.rough.equality import ConditionCodes
from tca_asp.schema.columns import MISSING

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
class Approximation(Result):
    """The blocks of a table, and by the name of each class its approximations.

    `classes` goes by the blocks, and all else by characteristic sets. Without `*` and lost cells
    the two are the same.
    """

    beta: Fraction
    objects: Objects
    blocks: tuple[Objects, ...]
    classes: dict[str, ClassApproximation]
    _lower: Approximated
    _upper: Approximated
    is_partition: bool
    characteristic_sets: tuple[tuple[str, Objects], ...] | None = None
    """Each object with its characteristic set, if they were asked for."""

    @property
    def positive_region(self) -> Objects:
        """The objects that are in the positive region of some class."""
        return self._named(np.logical_or.reduce(self._lower.singleton))

    @property
    def dependency(self) -> Fraction | None:
        """The share of the objects that are in the positive region."""
        return Fraction(len(self.positive_region), len(self.objects)) if self.objects else None

    @cached_property
    def regions(self) -> dict[str, Regions]:
        """The singleton lower approximation, the rest of the upper one, and what is outside."""
        return {
            name: Regions(*map(self._named, (lower, upper & ~lower, ~upper)))
            for name, lower, upper in zip(
                self.classes, self._lower.singleton, self._upper.singleton
            )
        }

    @cached_property
    def singleton(self) -> dict[str, Bounds]:
        """The objects whose characteristic set has the share needed."""
        return self._bounds(self._lower.singleton, self._upper.singleton)

    @cached_property
    def subset(self) -> dict[str, Bounds]:
        """The unions of those sets."""
        return self._bounds(self._lower.subset, self._upper.subset)

    @cached_property
    def concept(self) -> dict[str, Bounds]:
        """The unions of those that are the sets of the class's own objects."""
        return self._bounds(self._lower.concept, self._upper.concept)

    def _bounds(self, lowers: Flags, uppers: Flags) -> dict[str, Bounds]:
        return {
            name: Bounds(self._named(lower), self._named(upper))
            for name, lower, upper in zip(self.classes, lowers, uppers)
        }

    def _named(self, flags: Flags) -> Objects:
        return tuple(compress(self.objects, flags.tolist()))


@checks_flags
def approximate(
    data: Data,
    beta: Number = 1,
    *,
    characteristic: bool = False,
    timeout: float | None = None,
) -> Approximation:
    """The maximal consistent blocks, each class's approximations and regions, and the dependency.

    An object is in a class's lower approximation if the class has at least β of some block of the
    object; in the pessimistic one if that is so for all its blocks; and in the upper one if the
    class has more than 1 − β of some block. The regions, the dependency degree and the singleton,
    subset and concept approximations put an object's characteristic set in the place of its blocks.

    Args:
        data: A decision table, or a context.
        beta: The precision β: above 0.5 and at most 1.
        characteristic: Also give each object's characteristic set.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from tca_asp import read_table
    >>> approximate(read_table("example:cars"), 0.7).classes["good"].lower
    ('1', '2', '6')
    >>> approximate(read_table("example:cars")).positive_region
    ('1', '2', '3')
    """
    table, value = as_table(data), exact_beta(beta)
    cells = ConditionCodes.of(table)
    deadline = Deadline(timeout)
    found = maximal_blocks(cells, cells.everything, deadline)
    names, count = np.array(table.objects, object), len(table.classes)
    lower, pessimistic, upper = (
        Distribution(name, value, table.labels, count)
        for name in (Approximating.LOWER, Approximating.PESSIMISTIC_LOWER, Approximating.UPPER)
    )
    by_blocks = [unpack(each.of_rows(found), count).T for each in (lower, pessimistic, upper)]
    if cells.gapped:
        lower_sets, upper_sets = approximated(cells, [lower, upper], deadline)
    else:
        lower_sets, upper_sets = (Approximated(*[by_blocks[at]] * 3) for at in (0, 2))
    return Approximation(
        beta=value,
        objects=table.objects,
        blocks=tuple(tuple(map(table.objects.__getitem__, rows)) for rows in found.listed()[1]),
        classes={
            name: ClassApproximation(*(tuple(names[flags[at]]) for flags in by_blocks))
            for at, name in enumerate(table.classes)
        },
        _lower=lower_sets,
        _upper=upper_sets,
        is_partition=not cells.gapped,
        characteristic_sets=_named_sets(cells, table.objects, deadline) if characteristic else None,
        notes=(table.note,),
    )


def _named_sets(
    cells: ConditionCodes, objects: Objects, deadline: Deadline
) -> tuple[tuple[str, Objects], ...]:
    found, names = CharacteristicSets(cells, cells.everything), np.array(objects, object)
    sets = [
        tuple(names[np.sort(batch.rows[flags])])
        for batch in found.batches(deadline)
        for flags in unpack(batch.sets, len(batch.rows))
    ]
    # As published, a row of which the only cell is lost is alone.
    alone = (cells.codes == MISSING).all(axis=0) & (cells.width == 1)
    return tuple(
        (name, (name,) if is_alone else sets[number])
        for name, number, is_alone in zip(objects, found.set_of.tolist(), alone.tolist())
    )
