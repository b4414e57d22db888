"""The worker process's own side: answers requests, and ends itself when it is too large or alone."""

import os
import pickle
import sys
import threading
import time
from queue import SimpleQueue
from typing import Any

import psutil

from tca_asp.solvers.asp import Solver
from tca_asp.solvers.deriving import derive
from tca_asp.solvers.plain_data import Poll
from tca_asp.solvers.syntax import outline_of
from tca_asp.solvers.worker import OUT_OF_MEMORY

_WATCH_SECONDS = 0.02
_MOST_KEPT_BYTES = 300 << 20
"""clingo never frees a symbol, so a worker that has grown past this is replaced."""

Request = tuple[str, tuple[object, ...], int]


class Service:
    outline = staticmethod(outline_of)
    derive = staticmethod(derive)

    def __init__(self) -> None:
        self._solver: Any = None
        self.most_bytes = 0

    def ground(self, own: str, atoms: list[str], user: str, optimises: bool) -> None:
        self._solver = Solver(own, atoms, user, optimises)

    def start(self, most: int, unless: str, best: bool) -> None:
        self._solver.start(most, unless, best)

    def poll(self) -> Poll:
        progress: Poll = self._solver.poll()
        return progress

    def stop(self) -> None:
        self._solver.stop()

    def forget(self) -> bool:
        """Drop the program, and say whether this process is fit for another."""
        if _size() > _MOST_KEPT_BYTES:
            return False
        if self._solver is not None:
            self._solver.stop()
        self._solver = None
        return True


def _size() -> int:
    size: int = psutil.Process().memory_info().rss
    return size


def _read(requests: SimpleQueue[Request]) -> None:
    """The input ends when the caller does, however that came about."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def _watch(service: Service, busy: threading.Event) -> None:
    while busy.wait() and _size() <= service.most_bytes:
        time.sleep(_WATCH_SECONDS)
    os._exit(OUT_OF_MEMORY)


def main() -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.SetErrorMode(msvcrt.SEM_NOGPFAULTERRORBOX)  # A crash must not wait in a dialog.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # Nothing that clingo prints is a reply.
    requests: SimpleQueue[Request] = SimpleQueue()
    service, busy = Service(), threading.Event()
    threading.Thread(target=_read, args=(requests,), daemon=True).start()
    threading.Thread(target=_watch, args=(service, busy), daemon=True).start()
    reply: object = None  # The first says only that this process has started.
    while True:
        pickle.dump(reply, replies)
        replies.flush()
        method, arguments, service.most_bytes = requests.get()
        busy.set()
        try:
            reply = getattr(service, method)(*arguments)
        except MemoryError:
            os._exit(OUT_OF_MEMORY)
        except Exception as error:
            reply = error
        if method == "forget":
            busy.clear()


if __name__ == "__main__":
    main()
