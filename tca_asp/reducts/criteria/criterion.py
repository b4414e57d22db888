"""What the search for reducts needs to know of what a reduct must keep."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Floats, Words, from_ints, word_count
from tca_asp.rough.relation import TOLERANCE

Clause = tuple[int, int]
"""`(some_of, not_all_of)` holds for a set that has one of the first columns or misses one of the
second. Sets of columns are Python integers, with column `c` at bit `c`."""

MOST_MATRIX_SIDE = 500


class Matrix(NamedTuple):
    """Clauses laid out as a paper would. A row may end early, and an empty set is no clause."""

    rows: Sequence[str]
    columns: Sequence[str]
    entries: Sequence[Words]


class Measure:
    """A number for each set of columns, which more columns never make worse. Greedy goes by it."""

    def __init__(
        self, name: str, of: Callable[[int, Deadline], float], *, falls: bool = False
    ) -> None:
        self.name, self.of, self._sign = name, of, -1 if falls else 1

    def best_addition(
        self, columns: int, candidates: list[int], deadline: Deadline
    ) -> tuple[int, float]:
        """The candidate that gives the best measure with the columns, and that measure."""
        values = [self.of(columns | 1 << candidate, deadline) for candidate in candidates]
        best = self.first_best(values)
        return candidates[best], values[best]

    def first_best(self, values: Sequence[float]) -> int:
        best = max(values, key=lambda value: self._sign * value)
        return next(at for at, value in enumerate(values) if not self.is_better(best, value))

    def is_better(self, value: float, other: float) -> bool:
        return self._sign * (value - other) > TOLERANCE

    def reaches(self, columns: int, bound: float, deadline: Deadline) -> bool:
        return not self.is_better(bound, self.of(columns, deadline))


class TooManyClauses(Exception):
    """The clauses of a criterion outgrew the room that they were given."""


class Criterion(ABC):
    """A test of sets of columns, which all columns together pass."""

    width: int
    """The number of columns."""
    monotone: bool
    """Whether every superset of a set that passes does too."""
    pairs: int | None = None
    """How many comparisons `all_clauses` makes, at most; None if it is not available."""
    opaque: bool = False
    """A failure shows no more than `plain_objection`, so the search looks for larger sets that fail."""
    measure: Measure | None = None
    """What a greedy search raises or lowers until the criterion holds, if it has such a thing."""
    adds_up: bool = False
    """A set passes if its columns' values reach a sum in each of many lines; see `unmet_sums`."""

    @abstractmethod
    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        """Clauses that these columns violate, and every passing set satisfies; none if they pass."""

    def all_clauses(self, deadline: Deadline, most_words: int | None = None) -> Words:
        """Sets of columns such that a set passes if, and only if, it meets each.

        `TooManyClauses` is raised as soon as they take more than `most_words`.
        """
        raise NotImplementedError

    def head_start(self, deadline: Deadline) -> tuple[int, int] | None:
        """A small set that passes and a bound on the size of all, if it has a quick way to them."""
        return None

    def unmet_sums(self, columns: int, deadline: Deadline) -> tuple[Floats, Floats]:
        """Some of the lines that these columns do not meet, if any: their values, and their needs."""
        raise NotImplementedError

    @property
    def has_all_clauses(self) -> bool:
        """Whether `all_clauses` would answer at once."""
        return False

    def count_different_pairs(self) -> int:
        """`pairs` exactly, which may take a pass over the data."""
        return self.pairs or 0

    def matrix(self, deadline: Deadline) -> Matrix | None:
        """Where each clause comes from."""
        return None

    def changed(self, columns: int, deadline: Deadline) -> Flags | None:
        """For each object, whether the columns fail on it; None if a failure is no object's."""
        return None

    def holds(self, columns: int, deadline: Deadline) -> bool:
        changed = self.changed(columns, deadline)
        return not self.objections(columns, deadline) if changed is None else not changed.any()

    @property
    def everything(self) -> int:
        return (1 << self.width) - 1

    def plain_objection(self, columns: int) -> Clause:
        """A clause for any failing set: it rules out the set and, if monotone, its subsets."""
        return self.everything & ~columns, 0 if self.monotone else columns


def check_matrix_size(rows: int, columns: int) -> None:
    if rows * columns > MOST_MATRIX_SIDE**2:
        template = (
            "a matrix of {:,} by {:,} entries is past the limit of {} by {}; use {matrix:False} for "
            "the function alone"
        )
        raise TooLarge(Message(template, rows, columns, MOST_MATRIX_SIDE, MOST_MATRIX_SIDE))


class Family:
    """A growing list of sets of columns."""

    def __init__(self, width: int) -> None:
        self._width, self._count = width, 0
        self._sets: Words = np.zeros((16, word_count(width)), np.uint64)

    def add(self, columns: int) -> None:
        if self._count == len(self._sets):
            self._sets = np.concatenate([self._sets, self._sets])
        self._sets[self._count] = from_ints([columns], self._width)
        self._count += 1

    def has_one_inside(self, columns: int) -> bool:
        outside = (self._sets[: self._count] & ~from_ints([columns], self._width)).any(axis=1)
        return not outside.all()


class OpaqueCriterion(Criterion):
    """If it is monotone, `test` is not asked what its earlier answers imply."""

    opaque = True

    def __init__(self, width: int, *, monotone: bool) -> None:
        self.width, self.monotone = width, monotone
        self._passed, self._left_out_of_failed = Family(width), Family(width)

    @abstractmethod
    def test(self, columns: int, deadline: Deadline) -> bool: ...

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        passes = (
            self._inferred(columns, deadline) if self.monotone else self.test(columns, deadline)
        )
        return [] if passes else [self.plain_objection(columns)]

    def _inferred(self, columns: int, deadline: Deadline) -> bool:
        left_out = self.everything & ~columns
        if self._passed.has_one_inside(columns):
            return True
        if self._left_out_of_failed.has_one_inside(left_out):
            return False
        if passes := self.test(columns, deadline):
            self._passed.add(columns)
        else:
            self._left_out_of_failed.add(left_out)
        return passes
