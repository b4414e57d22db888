"""Shares of a class against the precision β, and the approximations that blocks give."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from tca_asp.base.errors import Choice, TcaError
from tca_asp.base.fractions import Number, exact
from tca_asp.base.message import Message
from tca_asp.bits.partitions import renumber
from tca_asp.bits.sets import Flags, Ints, Words, pack, singletons
from tca_asp.rough.blocks import Blocks

_SPARE_COUNTS = 1_000
"""Every block and class gets a count, unless that makes so many more than there are members."""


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

    def passes_each(self, inside: Ints, size: Ints) -> Flags:
        """`passes` for arrays, in integers that cannot overflow."""
        exactly = np.int64 if self.beta.denominator < 1 << 31 else object
        return np.asarray(self.passes(np.asarray(inside, exactly), np.asarray(size, exactly)), bool)

    def of_blocks(self, found: Blocks) -> Words:
        """For each block, the classes of which it has the share needed."""
        keys = found.blocks.astype(np.int64) * self.classes + self.labels[found.rows]
        if found.total * self.classes <= len(keys) + _SPARE_COUNTS:
            counts = np.bincount(keys, minlength=found.total * self.classes)
            counts = counts.reshape(found.total, self.classes)
            return pack(self.passes_each(counts, np.bincount(found.blocks)[:, None]))
        pairs, count = renumber(keys, found.total * self.classes)
        key_of = np.zeros(count, np.int64)
        key_of[pairs] = keys
        blocks, classes = np.divmod(key_of, max(self.classes, 1))
        enough = self.passes_each(np.bincount(pairs), np.bincount(found.blocks)[blocks])
        marks = singletons(classes[enough], self.classes)
        return fold_rows(np.bitwise_or, marks, blocks[enough], found.total)

    def of_rows(self, found: Blocks) -> Words:
        of_members = self.of_blocks(found)[found.blocks]
        if len(found.rows) == len(self.labels):  # Each row has one block.
            of_rows = np.empty_like(of_members)
            of_rows[found.rows] = of_members
            return of_rows
        operation = (
            np.bitwise_and if self.name is Approximating.PESSIMISTIC_LOWER else np.bitwise_or
        )
        return fold_rows(operation, of_members, found.rows, len(self.labels))


def fold_rows(operation: np.ufunc, sets: Words, targets: Ints, count: int) -> Words:
    """The union, or the intersection, of the sets that go to each of `count` targets."""
    folded = np.full((sets.shape[1], count), operation.identity, np.int64).view(np.uint64)
    for word, column in zip(folded, sets.T):
        operation.at(word, targets, column)
    return folded.T
