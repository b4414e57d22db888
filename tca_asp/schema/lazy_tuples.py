"""Long tuples that are made only when they are read. Most jobs need only how many values there are."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, TypeVar

from tca_asp.bits.sets import Floats

T = TypeVar("T")

_MOST_MADE_AT_ONCE = 1_000


def each_as(convert: Callable[[float], T], numbers: Floats) -> Sequence[T]:
    """A tuple of the converted numbers, or what stands in for it if they are many."""
    deferred = Deferred(convert, numbers)
    return deferred if len(numbers) > _MOST_MADE_AT_ONCE else tuple(deferred)


class Deferred(Sequence[T]):
    """Stands in for a tuple, and equals it."""

    def __init__(self, convert: Callable[[float], T], numbers: Floats) -> None:
        self._convert, self._numbers = convert, numbers

    @cached_property
    def _items(self) -> tuple[T, ...]:
        return tuple(map(self._convert, self._numbers.tolist()))

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, at: Any) -> Any:
        return self._items[at]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def index(self, *arguments: Any) -> int:
        return self._items.index(*arguments)

    def __eq__(self, other: object) -> bool:
        return self._items == other

    def __hash__(self) -> int:
        return hash(self._items)

    def __repr__(self) -> str:
        return repr(self._items)
