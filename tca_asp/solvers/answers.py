"""The form in which answers leave the solver."""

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
