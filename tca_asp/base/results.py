"""What all results share: notes, and whether they are complete."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar, overload

import numpy as np

from tca_asp.base.display import Displayed

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result(Displayed):
    notes: tuple[str, ...] = ()
    """How the data was understood, then anything else that the reader should know."""
    stopped: str | None = None
    """Why the result is partial: `limit`, `timeout`, or for a stream `unfinished`."""

    def __post_init__(self) -> None:
        freeze(vars(self).values())

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        freeze(state.values())

    @property
    def complete(self) -> bool:
        return self.stopped is None

    def __str__(self) -> str:
        """The text that the command prints."""
        return self.presenter.to_text(self).removesuffix("\n")


class Items(Result, Sequence[T]):
    """A result that is a sequence. Subclasses give its length and `_items`."""

    def _items(self, part: slice) -> Iterable[T]:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return list(self._items(index))
        at = range(len(self))[index]
        return next(iter(self._items(slice(at, at + 1))))

    def __iter__(self) -> Iterator[T]:
        return iter(self._items(slice(None)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {len(self):,}{'' if self.complete else ', incomplete'}>"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class TupleItems(Items[T]):
    """A result whose items are simply kept."""

    items: tuple[T, ...]

    def __len__(self) -> int:
        return len(self.items)

    def _items(self, part: slice) -> Iterable[T]:
        return self.items[part]


def freeze(values: Iterable[object]) -> None:
    """Make the arrays among these values read-only."""
    for value in values:
        if isinstance(value, np.ndarray):
            value.flags.writeable = False
