"""Runs several streams on threads and merges what they yield."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, Full, Queue
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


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
