"""Runs a kernel: uncompiled while its job may be small, compiled from then on."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np

from tca_asp.data.deadline import Deadline

INTERPRETED_SECONDS = 0.12
"""How long a job runs uncompiled before it is worth the half second that numba takes to load."""
_HASTE_ONCE_LOADED = 20
"""That time passes so many times faster for a kernel that is already compiled and loaded."""
_INTERPRETED_STEPS, _COMPILED_STEPS = 1_000, 10_000_000
"""The work between two looks at the clock: some hundredths of a second."""
_ready: set[tuple[Callable[..., Any], int]] = set()
"""The kernels and widths that are compiled and loaded."""


class Runner:
    def __init__(
        self, kernel: Callable[..., Any], deadline: Deadline, *, large: bool = False
    ) -> None:
        self._kernel, self._deadline = kernel, deadline
        self._allowance = 0.0 if large else INTERPRETED_SECONDS
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        variant = self._kernel, len(arguments[0])
        if self._allowance > 0:
            start = time.perf_counter()
            with np.errstate(over="ignore"):
                result = self._kernel(*arguments, _INTERPRETED_STEPS)
            haste = _HASTE_ONCE_LOADED if variant in _ready else 1
            self._allowance -= (time.perf_counter() - start) * haste
            return result
        if self._compiled is None:
            from tca_asp.kernels.compiler import compiled

            self._compiled = compiled(self._kernel, (*arguments, 0), self._deadline)
            _ready.add(variant)
        return self._compiled(*arguments, _COMPILED_STEPS)
