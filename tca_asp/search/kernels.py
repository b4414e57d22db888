"""What the inner loops share, and how they are run.

A kernel is plain Python that numba can compile. It keeps its state in arrays, works for about
`steps` steps and returns, so that its caller can look at the clock and Ctrl-C takes effect.
Sets are rows of signed words, since mixing signed and unsigned words gives floats.
"""

import sys
import time
from collections.abc import Callable, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tca_asp.data.bits import Flags, pack
from tca_asp.data.watch import Watch

Array = NDArray[np.int64]
ONE = np.int64(1)
_ready: set[tuple[Callable[..., Any], int]] = set()
"""The kernels and widths that are compiled and loaded, so that changing to them costs nothing."""
_COMPILER = "tca_asp.search.compiler"
INTERPRETED_SECONDS = 0.12
"""How long a job runs uncompiled before it is worth the half second that numba takes to load."""


def width_of(words: int) -> Sized:
    """A value of length `words`. A tuple's length is part of its type, so short loops unroll."""
    return (0,) * words if words <= 8 else np.zeros(words, np.int8)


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


def weighted_rows(matrix: Flags) -> Array:
    """The different rows, ordered by their last items first, each followed by its count."""
    rows = pack(matrix)
    rows = rows[np.lexsort(rows.T)]
    starts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1))[: len(rows)])
    return np.column_stack([rows[starts].view(np.int64), np.diff(starts, append=len(rows))])


def with_room(array: Array, rows: int) -> Array:
    """The array, or a longer copy if it has fewer than `rows` rows."""
    if len(array) >= rows:
        return array
    longer = np.empty((2 * rows, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer


def compiler_loaded() -> bool:
    return _COMPILER in sys.modules


def compiled_since(moment: float) -> bool:
    """Whether any time since then went into a first compile."""
    return compiler_loaded() and getattr(sys.modules[_COMPILER], "busy_until", 0) > moment


class Runner:
    """Calls a kernel: uncompiled while the job may be small, compiled from then on."""

    def __init__(self, kernel: Callable[..., Any], watch: Watch, *, large: bool = False) -> None:
        self._kernel, self._watch = kernel, watch
        self._allowance = 0.0 if large else INTERPRETED_SECONDS
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        variant = self._kernel, len(arguments[0])
        if self._allowance > 0:
            start = time.perf_counter()
            with np.errstate(over="ignore"):
                result = self._kernel(*arguments, 1_000)
            self._allowance -= (time.perf_counter() - start) * (20 if variant in _ready else 1)
            return result
        if self._compiled is None:
            from tca_asp.search.compiler import compiled

            self._compiled = compiled(self._kernel, (*arguments, 0), self._watch)
            _ready.add(variant)
        return self._compiled(*arguments, 10_000_000)
