"""Runs a kernel in slices: uncompiled while its job may be small, compiled from then on.

The length of a slice goes by its number alone, so that searches which take turns or count their
work end alike, whether or not numba was loaded before.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tca_asp.base.deadline import Deadline

SHORT_SLICES = 120
"""Uncompiled, so many take about a tenth of a second. Loading numba takes four times that."""
_SHORT_STEPS, _LONG_STEPS = 1_000, 10_000_000
"""The work between two looks at the clock. A long slice, compiled, is some hundredths of a second."""
_ready: set[tuple[Callable[..., Any], int]] = set()
"""The kernels and widths that are compiled and loaded."""


class Runner:
    def __init__(
        self, kernel: Callable[..., Any], deadline: Deadline, *, large: bool = False
    ) -> None:
        self._kernel, self._deadline = kernel, deadline
        self._short_slices = 0 if large else SHORT_SLICES
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        variant, is_short = (self._kernel, len(arguments[0])), self._short_slices > 0
        self._short_slices -= 1
        if is_short and variant not in _ready:
            with np.errstate(over="ignore"):
                return self._kernel(*arguments, _SHORT_STEPS)
        if self._compiled is None:
            from tca_asp.kernels.compiler import compiled

            self._compiled = compiled(self._kernel, (*arguments, 0), self._deadline)
            _ready.add(variant)
        return self._compiled(*arguments, _SHORT_STEPS if is_short else _LONG_STEPS)
