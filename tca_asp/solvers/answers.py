"""The form in which answers leave the solver."""

from collections.abc import Sequence
from typing import NamedTuple

LEVEL_BITS = 30
"""An answer is read as its cost: atoms weigh powers of two, and weights have 32 bits."""


def levels_for(atoms: int) -> int:
    """How many 64-bit costs one answer takes."""
    return max(1, -(-atoms // LEVEL_BITS))


class Progress(NamedTuple):
    answers: bytes
    done: bool
    incumbent: bytes | None
    """In a search for the best, the latest answer that is not proven optimal."""
    costs: tuple[int, ...]
    optimal: bool


class Derived(NamedTuple):
    """The clauses that a program derives, as sets of columns, or else what is wrong with it."""

    clauses: Sequence[int] = ()
    places: Sequence[tuple[str, str]] = ()
    """If asked for: each clause's row and column in a matrix."""
    fault: str | None = None


class OutOfConflicts(Exception):
    """A search has had all the conflicts that it was allowed."""
