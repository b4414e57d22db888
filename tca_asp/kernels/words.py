"""What the inner loops share.

A kernel is plain Python that numba can compile. It keeps its state in arrays, works for about
`steps` steps and returns, so that its caller can look at the clock and Ctrl-C takes effect.
Sets are rows of signed words, since mixing signed and unsigned words gives floats.
"""

from collections.abc import Callable, Sized
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tca_asp.bits.sets import Flags, pack

Array = NDArray[np.int64]
ONE = np.int64(1)
F = TypeVar("F", bound=Callable[..., Any])

new_helpers: list[Callable[..., Any]] = []
"""The helpers that the compiler has yet to learn of."""


_MOST_UNROLLED = 8
"""Each width up to this many words is compiled on its own; wider sets share one loop."""


def helper(function: F) -> F:
    """Lets kernels call this function."""
    new_helpers.append(function)
    return function


def width_of(words: int) -> Sized:
    """A value of length `words`. A tuple's length is part of its type, so short loops unroll."""
    return (0,) * words if words <= _MOST_UNROLLED else np.zeros(words, np.int8)


def scratch(width: Sized) -> Array:
    """Room for one set. Compiled for a short width, it lives in registers."""
    return np.empty(len(width), np.int64)


def lowest_bit(word: Any) -> int:
    return (int(word) & -int(word)).bit_length() - 1


def count_bits(word: Any) -> int:
    return (int(word) & (1 << 64) - 1).bit_count()


def unsigned(index: Any) -> int:
    """An index that is never negative, which spares compiled code a test at every use."""
    return int(index)


def weighted_rows(matrix: Flags, weights: Array | None = None) -> Array:
    """The different rows, ordered by their last items first, each followed by its count or weight."""
    rows = pack(matrix)
    order = np.lexsort(rows.T)
    rows = rows[order]
    starts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1))[: len(rows)])
    totals = np.diff(starts, append=len(rows))
    if weights is not None and len(rows):
        totals = np.add.reduceat(weights[order], starts)
    return np.column_stack([rows[starts].view(np.int64), totals])


def with_room(array: NDArray[Any], rows: int) -> NDArray[Any]:
    """The array, or a longer copy if it has fewer than `rows` rows."""
    if len(array) >= rows:
        return array
    longer = np.empty((2 * rows, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
