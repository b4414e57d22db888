"""What approximations and reducts need to know of a relation between the rows of a table."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.bits.sets import Ints
from tca_asp.data.table import DecisionTable

TOLERANCE = 1e-9
"""Two values that differ by less are equal."""


class Counts(NamedTuple):
    """Row `r` has the granule `set_of[r]`, with `classes[granule, d]` rows of class `d`."""

    set_of: Ints
    classes: Ints


class Related(ABC):
    """A table under a relation. A row's granule is the rows that it is related to on some columns.

    It holds the row itself, and more columns never enlarge it.
    """

    def __init__(self, table: DecisionTable) -> None:
        self.table, self.size, self.width = table, len(table), len(table.conditions)
        self.labels, self.classes = table.labels, table.class_count
        self._whole: Counts | None = None

    @abstractmethod
    def counts(self, columns: int, deadline: Deadline) -> Counts:
        """The classes in every row's granule."""

    @abstractmethod
    def counter(self, row: int) -> Callable[[int], list[int]]:
        """The same for one row, quickly, on one set of columns after another."""

    def whole(self, deadline: Deadline) -> Counts:
        """The counts on all columns."""
        if self._whole is None:
            self._whole = self.counts((1 << self.width) - 1, deadline)
        return self._whole


def check_counts(granules: int, classes: int) -> None:
    if granules * classes > limits.CLASS_COUNTS:
        raise TooLarge(
            f"{granules:,} different rows by {classes:,} classes is past the limit of "
            f"{limits.CLASS_COUNTS:,} counts"
        )
