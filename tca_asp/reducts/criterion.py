"""What the search for reducts needs to know of what a reduct must keep."""

from abc import ABC, abstractmethod

from tca_asp.data.bits import Flags, Words
from tca_asp.data.deadline import Deadline

Clause = tuple[int, int]
"""`(some_of, not_all_of)` holds for a set that has one of the first columns or misses one of the
second. Sets of columns are Python integers, with column `c` at bit `c`."""


class TooManyClauses(Exception):
    """The clauses of a criterion outgrew the room that they were given."""


class Criterion(ABC):
    """A test of sets of columns, which all columns together pass."""

    width: int
    """The number of columns."""
    monotone: bool
    """Whether every superset of a set that passes does too."""
    rows: int | None = None
    """How many rows `all_clauses` compares in pairs, at most; None if it is not available."""

    @abstractmethod
    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        """Clauses that these columns violate, and every passing set satisfies; none if they pass."""

    def all_clauses(self, deadline: Deadline, most_words: int | None = None) -> Words:
        """Sets of columns such that a set passes if, and only if, it meets each.

        `TooManyClauses` is raised as soon as they take more than `most_words`.
        """
        raise NotImplementedError

    def count_different_rows(self) -> int:
        """`rows` exactly, which may take a pass over the data."""
        return self.rows or 0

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
