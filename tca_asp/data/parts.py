"""A side of a concept that has several named parts."""

from collections.abc import Mapping
from typing import Any, Self

from tca_asp.data.names import written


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
