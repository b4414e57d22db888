"""Runs kernels: in slices, uncompiled while a job may be small, and on several threads.

The length of a slice goes by its number alone, so that searches which take turns or count their
work end alike, whether or not numba was loaded before.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, Full, Queue
from typing import Any, TypeVar

import numpy as np

from tca_asp.base.deadline import Deadline

T = TypeVar("T")
U = TypeVar("U")

SHORT_SLICES, UNCOMPILED_SECONDS = 120, 0.12
"""So many slices are short, and may run uncompiled for so long. Loading numba takes three times that."""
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
        self._spent = 0.0
        self._compiled: Callable[..., Any] | None = None

    def __call__(self, *arguments: Any) -> Any:
        variant, is_short = (self._kernel, len(arguments[0])), self._short_slices > 0
        self._short_slices -= 1
        if is_short and variant not in _ready and self._spent < UNCOMPILED_SECONDS:
            start = time.perf_counter()
            with np.errstate(over="ignore"):
                result = self._kernel(*arguments, _SHORT_STEPS)
            self._spent += time.perf_counter() - start
            return result
        if self._compiled is None:
            from tca_asp.kernels.compiler import compiled

            self._compiled = compiled(self._kernel, (*arguments, 0), self._deadline)
            _ready.add(variant)
        return self._compiled(*arguments, _SHORT_STEPS if is_short else _LONG_STEPS)


def merged(stream: Callable[[U], Iterable[T]], units: Sequence[U], jobs: int) -> Iterator[T]:
    """Everything that `stream` yields for each unit. Workers wait for a slow consumer."""
    results: Queue[T] = Queue(4 * jobs)
    abandoned = threading.Event()
    waiting = iter(units)
    failures: list[BaseException] = []

    def offer(result: T) -> bool:
        while not abandoned.is_set():
            with suppress(Full):
                results.put(result, timeout=0.05)
                return True
        return False

    def work() -> None:
        try:
            all(offer(result) for unit in waiting for result in stream(unit))
        except BaseException as error:
            failures.append(error)

    # A pool would be joined at exit before a half-read stream is closed, and never end.
    workers = [threading.Thread(target=work, daemon=True) for _ in range(jobs)]
    try:
        for worker in workers:
            worker.start()
        while not failures and (
            any(map(threading.Thread.is_alive, workers)) or not results.empty()
        ):
            with suppress(Empty):
                yield results.get(timeout=0.005)
        if failures:
            raise failures[0]
    finally:
        abandoned.set()
        for worker in filter(threading.Thread.is_alive, workers):
            worker.join()
