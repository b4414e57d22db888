"""What approximations and reducts need to know of a relation between the rows of a table."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Ints, Words
from tca_asp.data.table import DecisionTable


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

    @abstractmethod
    def excluding(self, rows: Ints) -> Words:
        """For each of these rows and every row, the columns that alone keep it out of the granule."""

    def whole(self, deadline: Deadline) -> Counts:
        """The counts on all columns."""
        if self._whole is None:
            self._whole = self.counts((1 << self.width) - 1, deadline)
        return self._whole
