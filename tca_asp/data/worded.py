"""Text that remembers the sets and implications in it, so that another notation can rewrite them."""

from collections.abc import Sequence
from typing import Any


class Worded(str):
    """As a string it is in plain notation."""

    pieces: tuple[str | Sequence[Any], ...]
    """Its words as strings, and its sets, implications and rules as they are."""


def worded(text: str, *pieces: str | Sequence[Any]) -> Worded:
    result = Worded(text)
    result.pieces = pieces
    return result
