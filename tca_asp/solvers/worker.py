"""The process in which users' ASP runs, so that no program can crash, fill or hold up this one.

It runs `serving.py`. A request is a method, its arguments and a memory limit; a reply is a
value or an error.
"""

import atexit
import os
import pickle
import sys
import threading
from collections import defaultdict
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TooLarge
from tca_asp.base.processes import start_python

OUT_OF_MEMORY = 77
"""The status with which a worker ends itself."""
_POLL_SECONDS = 0.05
_BRIEF_SECONDS = 0.3
"""A worker that takes longer to wind up a job is not worth keeping."""
_SECONDS_TO_START = 30
"""Starting takes under a second on an idle machine, and far longer on a busy one or a cold disk."""
_MOST_IDLE = 2

_idle: dict[int, list["Worker"]] = defaultdict(list)
"""By the id of the process that owns them, since a fork copies the list but not the threads."""


class Worker:
    def __init__(self) -> None:
        self.most_bytes = limits.SOLVER_BYTES
        """It ends itself past this."""
        self._process = start_python("-m", "tca_asp.solvers.serving")
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies: SimpleQueue[object] = SimpleQueue()
        self._has_started = False
        threading.Thread(target=self._listen, daemon=True).start()

    @classmethod
    def take(cls) -> "Worker":
        """A worker for the caller alone, until it is given back."""
        with suppress(IndexError):
            while (worker := _idle[os.getpid()].pop())._process.poll() is not None:
                worker.end()
            return worker
        return cls()

    def give_back(self) -> None:
        idle = _idle[os.getpid()]
        if len(idle) < _MOST_IDLE and self.ask_briefly("forget"):
            self.most_bytes = limits.SOLVER_BYTES
            idle.append(self)
        else:
            self.end()

    def ask(
        self, method: str, arguments: tuple[object, ...], deadline: Deadline, doing: str
    ) -> Any:
        """What a method of `serving.Service` returns. If the wait is given up, the worker is ended.

        The time that the worker takes to start is not counted against the request.
        """
        try:
            if not self._has_started:
                seconds = deadline.remaining
                self._reply(deadline.extended(_SECONDS_TO_START), "starting the solver")
                self._has_started, deadline = True, Deadline(seconds)
            with suppress(OSError):  # If it has ended, `_listen` says why.
                pickle.dump((method, arguments, self.most_bytes), self._requests)
                self._requests.flush()
            reply = self._reply(deadline, doing)
        except BaseException:
            self.end()
            raise
        if isinstance(reply, Exception):
            raise reply
        return reply

    def ask_briefly(self, method: str) -> object:
        """As `ask`, for a step that only tidies up. None if the worker was ended instead."""
        if self._requests.closed or sys.is_finalizing():
            return None
        with suppress(TcaError):
            return self.ask(method, (), Deadline(_BRIEF_SECONDS), "")
        self.end()
        return None

    def end(self) -> None:
        self._process.kill()
        self._process.wait()
        with suppress(OSError):
            self._requests.close()

    def _reply(self, deadline: Deadline, doing: str) -> object:
        while True:
            try:
                reply = self._replies.get(timeout=_POLL_SECONDS)
            except Empty:
                deadline.check(doing)
                continue
            if reply is EOFError:
                raise self._cause_of_end()
            return reply

    def _listen(self) -> None:
        with cast(IO[bytes], self._process.stdout) as replies, suppress(Exception):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(EOFError)

    def _cause_of_end(self) -> TcaError:
        if (status := self._process.wait()) == OUT_OF_MEMORY:
            return TooLarge(
                f"the program needs more than the limit of {self.most_bytes >> 20:,} MB; look for "
                "a rule that never ends, or an aggregate over pairs of objects"
            )
        return TcaError(
            f"clingo crashed on this program (status {status}); look for a term that is nested very "
            "deeply, or for arithmetic past 32 bits"
        )


@atexit.register
def end_idle() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.end()
