"""Pieces of plain text: sets of names and aligned columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from tca_asp.base.errors import counted
from tca_asp.names.names import Signed, written
from tca_asp.names.parts import Parts

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_CENTRAL_PARTS = ("conditions", "decisions")
"""A central intent is one set in two halves, unlike the parts of a variant's side."""
_MOST_IN_FULL, _FIRST_NAMES = 30, 5
"""An extent of thirty numbers still fits on a line or two."""
_ALMOST_CERTAIN = 0.999


def parts_of(side: Sequence[Any]) -> dict[str, Any]:
    """The named parts of a side; none for a plain set."""
    return dict(zip(getattr(side, "_fields", ()), side))


def _has_own_parts(side: Sequence[object]) -> bool:
    parts = parts_of(side)
    if isinstance(side, Signed) or tuple(parts) in ((), _CENTRAL_PARTS):
        return False
    return all(isinstance(part, tuple) for part in side)


def phrase(names: Sequence[object]) -> str:
    """`a, not b`: names as they would be typed. The parts of any other side are kept apart."""
    if isinstance(names, Signed):
        return str(names)
    if _has_own_parts(names):
        return str(Parts(parts_of(names)))
    if names and not isinstance(names[0], str):
        return " | ".join(phrase(part) for part in names)  # type: ignore[arg-type]
    return ", ".join(map(written, names))  # type: ignore[arg-type]


def braced(names: Sequence[object]) -> str:
    return phrase(names) if _has_own_parts(names) else "{" + phrase(names) + "}"


def size(side: Sequence[Any]) -> int:
    """The number of names in all parts of a side."""
    return sum(map(len, side)) if parts_of(side) else len(side)


def is_long(extent: Sequence[Any]) -> bool:
    return size(extent) > _MOST_IN_FULL


def abridged(extent: Sequence[Any]) -> str:
    """`2,300 objects {1, 2, 3, 4, 5, ...}`, for each part of an extent."""
    if parts := parts_of(extent):
        return "  ".join(f"{name} {abridged(part)}" for name, part in parts.items())
    rest = ", ..." if len(extent) > _FIRST_NAMES else ""
    return f"{counted(len(extent), 'object')} {{{phrase(extent[:_FIRST_NAMES])}{rest}}}"


def flat(value: Any) -> Any:
    """A record's value as one cell."""
    if isinstance(value, list):
        return " ".join(map(str, value))
    if isinstance(value, dict):
        return ", ".join(f"{written(str(key))}: {each}" for key, each in value.items())
    if isinstance(value, tuple):
        return phrase(value)
    return float(value) if isinstance(value, Fraction) else value


def printable(text: str) -> str:
    """Text in which no control character can act on a terminal or break a document."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def share(value: float | Fraction | None) -> str:
    return "undefined" if value is None else f"{float(value):.3f}".rstrip("0").removesuffix(".")


def confidence_text(confidence: float) -> str:
    """That of a rule with exceptions is never rounded to 1."""
    return share(1 if confidence == 1 else min(confidence, _ALMOST_CERTAIN))


def cell_width(text: str) -> int:
    """The columns that text takes on a terminal."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Its tables take longer to load than a small job to run.

    return wcswidth(printable(text))


def aligned(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    table = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(cell_width, column)) for column in zip(*table)]
    for row in table:
        padded = (cell + " " * (width - cell_width(cell)) for cell, width in zip(row, widths))
        yield "  ".join(padded).rstrip()
