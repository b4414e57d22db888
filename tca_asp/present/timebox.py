"""Gives each part of an overview or a report its share of time."""

import time
from collections.abc import Callable
from typing import TypeVar

from tca_asp.data.errors import TimeLimit
from tca_asp.data.watch import Watch
from tca_asp.search.kernels import compiled_since

T = TypeVar("T")


def timeboxed(job: Callable[[float], T], seconds: float, watch: Watch) -> T:
    """Run a job with a timeout. One that lost its time to a first compile gets another go."""
    while True:
        start = time.time()
        allowed = seconds if watch.remaining is None else min(seconds, watch.remaining)
        try:
            result = job(allowed)
        except TimeLimit:
            if watch.remaining == 0 or not compiled_since(start):
                raise
        else:
            if (
                watch.remaining == 0
                or getattr(result, "stopped", None) != "timeout"
                or not compiled_since(start)
            ):
                return result
