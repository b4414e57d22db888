"""What a method of finding rules is given."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.listing import Listing
from tca_asp.bits.sets import Ints
from tca_asp.data.context import Data, as_table
from tca_asp.data.table import DecisionTable
from tca_asp.rules.rule_set import Rule

if TYPE_CHECKING:
    from tca_asp.concepts.query import Query

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    data: Data
    min_confidence: Fraction | None
    deadline: Deadline
    listing: Listing
    """It holds the limit, and takes the method's notes."""
    encoded: "tuple[str | None, Query] | None" = None
    """For a user's kind of concept: the stock kind that was named, and the query with the encoding."""
    max_premise: int | None = None
    min_support: int = 0
    max_rules: int | None = None
    class_weight: Mapping[str, float] | str | None = None
    """A weight for every class, or `balanced`."""
    covers_all: bool = False
    """Whether uncertain rules are wanted for whatever certain ones leave uncovered."""
    inclusion: bool = False

    @cached_property
    def table(self) -> DecisionTable:
        return as_table(self.data)

    def admits(self, rule: Rule) -> bool:
        is_short = self.max_premise is None or sum(map(len, rule.premise)) <= self.max_premise
        is_confident = rule.confidence >= float(self.min_confidence or 0)
        return is_short and is_confident and rule.support >= self.min_support

    def min_support_among(self, rows: int) -> int:
        return math.ceil(self.min_support * rows / len(self.table))

    def on_rows(self, rows: Ints) -> "Request":
        """The same for some rows, with a listing of its own."""
        return replace(
            self,
            data=self.table.take(rows),
            listing=replace(self.listing, stopped=None, notes=[]),
            min_support=self.min_support_among(len(rows)),
        )

    def bounded(self, found: Iterable[T]) -> Iterator[T]:
        """What is found before the limit or the deadline. The result says if either was reached."""
        batches = ((np.fromiter([each], object),) for each in found)
        return (each for (batch,) in self.listing.bounded(batches) for each in batch.tolist())
