"""Gives each part of an overview or a report its share of time."""

import time
from collections.abc import Callable
from typing import TypeVar

from tca_asp.base.deadline import Deadline, compiler_status
from tca_asp.base.errors import TimeLimit

T = TypeVar("T")


def timeboxed(job: Callable[[float], T], seconds: float, deadline: Deadline) -> T:
    """Run a job with a timeout. One that lost its time to a first compile gets another go."""
    while True:
        start = time.time()
        allowed = seconds if deadline.remaining is None else min(seconds, deadline.remaining)
        try:
            result = job(allowed)
        except TimeLimit:
            if deadline.remaining == 0 or compiler_status.busy_until <= start:
                raise
        else:
            if (
                deadline.remaining == 0
                or getattr(result, "stopped", None) != "timeout"
                or compiler_status.busy_until <= start
            ):
                return result
