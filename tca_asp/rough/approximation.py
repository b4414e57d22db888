"""The β-approximations of the decision classes, and characteristic sets."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from tca_asp.data.bits import Flags, Ints, Words, singletons, unpack
from tca_asp.data.choice import Choice
from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError
from tca_asp.data.exact import Number, exact
from tca_asp.data.message import Message
from tca_asp.data.partitions import renumber
from tca_asp.data.results import Result
from tca_asp.data.schema import MISSING, STAR
from tca_asp.rough.blocks import Blocks, maximal_blocks
from tca_asp.rough.disagreement import ConditionCodes


class Approximating(Choice):
    """The approximations of a class."""

    UPPER = "upper"
    LOWER = "lower"
    PESSIMISTIC_LOWER = "pessimistic-lower"


def exact_beta(beta: Number) -> Fraction:
    value = exact(beta, Message("{beta}"))
    if not Fraction(1, 2) < value <= 1:
        raise TcaError(Message("{beta} must be above 0.5 and at most 1, not {}", beta))
    return value


@dataclass(frozen=True)
class Distribution:
    """One approximation of every class. Its value for a row is the classes that hold the row."""

    name: Approximating
    beta: Fraction
    labels: Ints
    classes: int

    def passes(self, inside: Any, size: Any) -> Any:
        """Whether a block of `size` rows, of which `inside` are in a class, has the share needed."""
        numerator, denominator = self.beta.as_integer_ratio()
        if self.name is Approximating.UPPER:
            return inside * denominator > (denominator - numerator) * size
        return inside * denominator >= numerator * size

    def of_blocks(self, found: Blocks) -> Words:
        """For each block, the classes of which it has the share needed."""
        keys = found.blocks.astype(np.int64) * self.classes + self.labels[found.rows]
        pairs, count = renumber(keys, found.total * self.classes)
        key_of = np.zeros(count, np.int64)
        key_of[pairs] = keys
        blocks, classes = np.divmod(key_of, max(self.classes, 1))
        exactly = np.int64 if self.beta.denominator < 1 << 31 else object
        shares = (
            np.bincount(pairs).astype(exactly),
            np.bincount(found.blocks)[blocks].astype(exactly),
        )
        enough = self.passes(*shares).astype(bool)
        marks = singletons(classes[enough], self.classes)
        return fold_rows(np.bitwise_or, marks, blocks[enough], found.total)

    def of_rows(self, found: Blocks) -> Words:
        operation = (
            np.bitwise_and if self.name is Approximating.PESSIMISTIC_LOWER else np.bitwise_or
        )
        return fold_rows(
            operation, self.of_blocks(found)[found.blocks], found.rows, len(self.labels)
        )


def fold_rows(operation: np.ufunc, sets: Words, targets: Ints, count: int) -> Words:
    """The union, or the intersection, of the sets that go to each of `count` targets."""
    folded = np.full((sets.shape[1], count), operation.identity, np.int64).view(np.uint64)
    for word, column in zip(folded, sets.T):
        operation.at(word, targets, column)
    return folded.T


class ClassApproximation(NamedTuple):
    lower: tuple[str, ...]
    pessimistic_lower: tuple[str, ...]
    upper: tuple[str, ...]

    @property
    def accuracy(self) -> Fraction | None:
        return Fraction(len(self.lower), len(self.upper)) if self.upper else None

    @property
    def pessimistic_accuracy(self) -> Fraction | None:
        return Fraction(len(self.pessimistic_lower), len(self.upper)) if self.upper else None


@dataclass(frozen=True, kw_only=True, eq=False)
class Approximation(Result):
    """The blocks of a table, and by the name of each class its approximations."""

    beta: Fraction
    blocks: tuple[tuple[str, ...], ...]
    classes: dict[str, ClassApproximation]
    characteristic_sets: tuple[tuple[str, tuple[str, ...]], ...] | None = None
    """Each object with its characteristic set, if they were asked for."""


def approximate(
    data: Data,
    beta: Number = 1,
    *,
    characteristic: bool = False,
    timeout: float | None = None,
) -> Approximation:
    """The maximal consistent blocks, and each class's approximations.

    An object is in a class's lower approximation if the class has at least β of some block of the
    object; in the pessimistic one if that is so for all its blocks; and in the upper one if the
    class has more than 1 − β of some block.

    Args:
        data: A decision table, or a context.
        beta: The precision β: above 0.5 and at most 1.
        characteristic: Also give each object's characteristic set.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from tca_asp import read_table
    >>> approximate(read_table("example:cars"), 0.7).classes["good"].lower
    ('1', '2', '6')
    """
    table, value = as_table(data), exact_beta(beta)
    cells = ConditionCodes.of(table)
    deadline = Deadline(timeout)
    found = maximal_blocks(cells, cells.everything, deadline)
    names, count = np.array(table.objects, object), len(table.classes)
    by_class = [
        unpack(Distribution(name, value, table.labels, count).of_rows(found), count).T
        for name in (Approximating.LOWER, Approximating.PESSIMISTIC_LOWER, Approximating.UPPER)
    ]
    sets = None
    if characteristic:
        sets = tuple(
            (name, tuple(names[_characteristic_set(cells, row, deadline)]))
            for row, name in enumerate(table.objects)
        )
    return Approximation(
        beta=value,
        blocks=tuple(tuple(map(table.objects.__getitem__, rows)) for rows in found.listed()[1]),
        classes={
            name: ClassApproximation(*(tuple(names[flags[at]]) for flags in by_class))
            for at, name in enumerate(table.classes)
        },
        characteristic_sets=sets,
        notes=(table.note,),
    )


def _characteristic_set(cells: ConditionCodes, row: int, deadline: Deadline) -> Flags:
    deadline.check(f"characteristic sets: {row:,} of {cells.size:,}")
    own = cells.codes[:, row]
    if own.tolist() == [MISSING]:
        return np.isin(np.arange(cells.size), row)
    known = cells.codes[own >= 0]
    matching: Flags = ((known == own[own >= 0, None]) | (known == STAR)).all(axis=0)
    return matching
