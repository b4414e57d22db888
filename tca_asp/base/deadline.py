"""Deadlines, cancellation and progress for long work."""

import atexit
import logging
import math
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.message import Message

T = TypeVar("T")
_QUIET_SECONDS, _SECONDS_BETWEEN_REPORTS = 1, 0.25
_POLL_SECONDS, _EXIT_SECONDS = 0.05, 30
GRACE_SECONDS = 0.5
"""A search may use up all the time. This much more names and shows thousands of its results."""

log = logging.getLogger("tca_asp")
"""Progress goes here at INFO level, and a first compile at WARNING."""
_stage: ContextVar["tuple[Deadline, str] | None"] = ContextVar("stage", default=None)
"""The job that the present work is a stage of, and that stage's name."""


class Deadline:
    """What a long loop consults between its steps. The deadline holds across processes."""

    def __init__(self, timeout: float | None = None) -> None:
        if timeout is not None and not timeout >= 0:
            raise TcaError(Message("{timeout} must be 0 or more seconds, not {}", timeout))
        self.end = math.inf if timeout is None else time.time() + timeout
        self._next_report = time.time() + _QUIET_SECONDS

    @property
    def remaining(self) -> float | None:
        return None if self.end == math.inf else max(0.0, self.end - time.time())

    def extended(self, seconds: float) -> "Deadline":
        return Deadline(None if self.remaining is None else self.remaining + seconds)

    def overtime(self) -> "Deadline":
        """One that ends a grace period after this, however late it is now: steps share that."""
        late = Deadline()
        late.end = self.end + GRACE_SECONDS
        return late

    def share(self, share: float) -> "Deadline":
        """One that ends when this share of the time left has passed."""
        return Deadline(None if self.remaining is None else self.remaining * share)

    def check(self, progress: str = "") -> None:
        """Raise `TimeLimit` once the deadline has passed."""
        if time.time() >= self.end:
            raise TimeLimit
        self.report(progress)

    def report(self, progress: str) -> None:
        """Pass on a few of the reports on work that has taken over a second."""
        job, stage = _stage.get() or (self, "")
        if progress and (now := time.time()) >= job._next_report:
            job._next_report = now + _SECONDS_BETWEEN_REPORTS
            log.info(f"{stage}: {progress}" if stage else progress)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Within, the reports to any deadline come under this name, and at this one's pace."""
        self.check(name)
        outer = _stage.set((self, name))
        try:
            yield
        finally:
            _stage.reset(outer)

    def run(self, work: Callable[[], T], progress: str, stop: Callable[[], object] = int) -> T:
        """Run a call that ignores signals in a thread, so that time and Ctrl-C end the wait.

        `stop` is called if the wait is given up; it should make the call return soon.
        """
        outcome: Future[T] = Future()

        def target() -> None:
            try:
                outcome.set_result(work())
            except BaseException as error:
                outcome.set_exception(error)

        threading.Thread(target=target, daemon=True).start()
        try:
            while not wait([outcome], _POLL_SECONDS).done:
                self.check(progress)
        except BaseException:
            stop()
            # A native call that is still running when the interpreter exits can abort it.
            atexit.register(wait, [outcome], _EXIT_SECONDS)
            raise
        return outcome.result()
