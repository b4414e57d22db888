"""The course of a search: its bounds, its answers as a stream, and gathering them."""

import weakref
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from tca_asp.base.errors import TimeLimit, TooLarge, check_natural
from tca_asp.base.message import Message
from tca_asp.base.results import Result

T = TypeVar("T")
Batch = tuple[NDArray[Any], ...]
"""Arrays with one row for each result."""


@dataclass
class Listing:
    """The course of one search: its bounds, and how it ended."""

    what: str
    ways_out: str
    limit: int | None = None
    cap: int | None = None
    """Without a limit, more results than this are refused."""
    engine: str = "solver"
    stopped: str | None = None
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_natural(limit=self.limit, cap=self.cap)
        if self.limit is not None or self.cap == 0:
            self.cap = None

    def bounded(self, batches: Iterable[Batch], *, peek: bool = True) -> Iterator[Batch]:
        """The batches up to the limit or the deadline.

        Without `peek`, reaching the limit ends the search before it can show that nothing is left.
        """
        count = 0
        try:
            for batch in batches:
                size = len(batch[0])
                if self.cap is not None and count + size > self.cap:
                    raise self.too_many(self.cap)
                if self.limit and count + size + (not peek) > self.limit:
                    self.stopped = "limit"
                    yield tuple(array[: self.limit - count] for array in batch)
                    return
                count += size
                yield batch
        except TimeLimit:
            self.stopped = "timeout"

    def too_many(self, most: int) -> TooLarge:
        return TooLarge(Message("there are more than {:,} {}; {}", most, self.what, self.ways_out))

    def count(self, batches: Iterable[Batch]) -> int:
        total = sum(len(batch[0]) for batch in batches)
        if self.stopped == "timeout":
            raise TimeLimit.after(total, self.what)
        return total


class Stream(Generic[T]):
    """Results as they are found, in no stated order. `complete` is known once it is used up."""

    def __init__(
        self, items: Generator[T], listing: Listing, summary: Callable[[], Result]
    ) -> None:
        self._items, self._listing, self._summary = items, listing, summary
        self.started = self.gave_any = self._exhausted = False
        self.close = weakref.finalize(self, items.close)
        """Ends the search. That also happens when the stream is dropped, and at exit."""

    def __iter__(self) -> Iterator[T]:
        return self

    def __next__(self) -> T:
        self.started = True
        try:
            item = next(self._items)
        except StopIteration:
            self._exhausted = self.close.alive
            raise
        except BaseException:
            self.close()
            raise
        self.gave_any = True
        return item

    def summary(self) -> Result:
        """The result without its items, as far as it is known."""
        summary = self._summary()
        return summary if self._exhausted else replace(summary, stopped="unfinished")

    @property
    def complete(self) -> bool:
        return self._exhausted and self._listing.stopped is None

    @property
    def engine(self) -> str:
        return self._listing.engine


class Collector:
    """Gathers rows in a buffer that grows in place, so that joining them needs no second copy."""

    def __init__(self, dtype: type, *shape: int) -> None:
        self._dtype, self._shape, self._buffer = dtype, shape, bytearray()

    def add(self, rows: NDArray[Any]) -> None:
        self._buffer += np.ascontiguousarray(rows, self._dtype).reshape(-1).view(np.uint8).data

    def array(self) -> NDArray[Any]:
        return np.frombuffer(self._buffer, self._dtype).reshape(-1, *self._shape)
