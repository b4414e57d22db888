"""Runs several streams on threads and merges what they yield."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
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

    def offer(result: T) -> bool:
        while not abandoned.is_set():
            with suppress(Full):
                results.put(result, timeout=0.05)
                return True
        return False

    def work() -> None:
        all(offer(result) for unit in waiting for result in stream(unit))

    with ThreadPoolExecutor(jobs) as pool:
        workers = [pool.submit(work) for _ in range(jobs)]
        try:
            while not all(worker.done() for worker in workers) or not results.empty():
                with suppress(Empty):
                    yield results.get(timeout=0.005)
            for worker in workers:
                worker.result()
        finally:
            abandoned.set()
