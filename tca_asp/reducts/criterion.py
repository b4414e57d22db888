"""What the search for reducts needs to know of what a reduct must keep."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from tca_asp.data.bits import Flags, Words
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TooLarge
from tca_asp.data.kinds import Kind
from tca_asp.data.message import Message

Clause = tuple[int, int]
"""`(some_of, not_all_of)` holds for a set that has one of the first columns or misses one of the
second. Sets of columns are Python integers, with column `c` at bit `c`."""

MOST_MATRIX_SIDE = 500


class Settings(NamedTuple):
    """What a user can set for a criterion."""

    beta: Fraction = Fraction(1)
    epsilon: Fraction = Fraction(0)
    kind: Kind = Kind.OE


class Matrix(NamedTuple):
    """Clauses laid out as a paper would. A row may end early, and an empty set is no clause."""

    rows: Sequence[str]
    columns: Sequence[str]
    entries: Sequence[Words]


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

    @abstractmethod
    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        """Clauses that these columns violate, and every passing set satisfies; none if they pass."""

    def all_clauses(self, deadline: Deadline, most_words: int | None = None) -> Words:
        """Sets of columns such that a set passes if, and only if, it meets each.

        `TooManyClauses` is raised as soon as they take more than `most_words`.
        """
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
