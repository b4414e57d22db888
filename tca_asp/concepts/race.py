"""Two searches for the same results, of which it is not known which is quicker."""

import threading
import time
from collections.abc import Generator
from contextlib import closing, suppress

from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, TimeLimit
from tca_asp.data.listing import Batch

_HEAD_START_SECONDS = 0.5
"""Most lattices that can be listed at all are by then."""


class Race:
    """The first search runs here, and after a head start the second in a thread. Whichever ends
    first, or first has `enough` results, gives them all. The first must give batches often."""

    def __init__(
        self,
        first: Generator[Batch],
        second: Generator[Batch],
        second_deadline: Deadline,
        enough: int,
    ) -> None:
        self._first, self._second, self._enough = first, second, enough
        self._second_deadline = second_deadline
        self._held: list[Batch] = []
        self._second_held: list[Batch] = []
        self._thread = threading.Thread(target=self._run_second, daemon=True)
        self._second_is_ready = threading.Event()
        self.second_won = False

    def batches(self) -> Generator[Batch]:
        with closing(self._first), closing(self._second):
            try:
                self._run_first()
            except TimeLimit:
                self._stop_second()
                self.second_won = _count(self._second_held) > _count(self._held)
                yield from self._second_held if self.second_won else self._held
                raise
            finally:
                if not self.second_won:
                    self._stop_second()
            yield from self._second_held if self.second_won else self._held
            yield from self._second if self.second_won else self._first

    def _run_first(self) -> None:
        start, count = time.monotonic(), 0
        for batch in self._first:
            if len(batch[0]):
                self._held.append(batch)
            if (count := count + len(batch[0])) >= self._enough:
                return
            if self._second_is_ready.is_set():
                self._thread.join()
                self.second_won = True
                return
            if self._thread.ident is None and time.monotonic() - start > _HEAD_START_SECONDS:
                self._thread.start()

    def _run_second(self) -> None:
        with suppress(TcaError):  # It ran out of time, was stopped, or cannot take the job.
            for batch in self._second:
                self._second_held.append(batch)
                if _count(self._second_held) >= self._enough:
                    break
            self._second_is_ready.set()

    def _stop_second(self) -> None:
        self._second_deadline.end = 0
        if self._thread.ident is not None:
            self._thread.join()


def _count(batches: list[Batch]) -> int:
    return sum(len(batch[0]) for batch in batches)
