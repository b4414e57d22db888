"""A side of a concept with several named parts, and text that remembers the sets in it."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from tca_asp.names.names import written

INTERVAL = ("lower", "upper")
"""A side with just these parts is an interval of sets."""


class Parts(tuple[tuple[str, ...], ...]):
    """A named tuple whose fields are the predicates that an encoding shows.

    >>> Parts({"lower": ("a",), "upper": ("a", "b")}).upper
    ('a', 'b')
    """

    _fields: tuple[str, ...]

    def __new__(cls, named: Mapping[str, tuple[str, ...]]) -> Self:
        parts = super().__new__(cls, named.values())
        vars(parts).update(named, _fields=tuple(named))
        return parts

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self._asdict(),)

    def _asdict(self) -> dict[str, tuple[str, ...]]:
        return dict(zip(self._fields, self))

    def __str__(self) -> str:
        shown = (
            f"{name} {{{', '.join(map(written, part))}}}" for name, part in zip(self._fields, self)
        )
        return "  ".join(shown)

    def __repr__(self) -> str:
        return f"Parts({self._asdict()!r})"


class Worded(str):
    """As a string it is in plain notation."""

    pieces: tuple[str | Sequence[Any], ...]
    """Its words as strings, and its sets, implications and rules as they are."""


def worded(text: str, *pieces: str | Sequence[Any]) -> Worded:
    result = Worded(text)
    result.pieces = pieces
    return result
