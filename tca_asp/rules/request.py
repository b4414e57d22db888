"""What a method of finding rules is given."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.listing import Listing
from tca_asp.data.table import DecisionTable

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

    @cached_property
    def table(self) -> DecisionTable:
        return as_table(self.data)

    def bounded(self, found: Iterable[T]) -> Iterator[T]:
        """What is found before the limit or the deadline. The result says if either was reached."""
        batches = ((np.fromiter([each], object),) for each in found)
        return (each for (batch,) in self.listing.bounded(batches) for each in batch.tolist())
