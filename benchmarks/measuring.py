"""How jobs are timed: ours in this process or as commands, and a peer's in a fork."""

import multiprocessing
import subprocess
import sys
import time
from functools import cache, partial

import fim
from inputs import DATA, transactions

import tca_asp as tca

PEER_SECONDS = 20


def timed(job, repeats=5):
    """The least time of a few runs after one to warm up, and the answer."""
    answer, times = job(), []
    while len(times) < repeats and sum(times) < 2:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times), answer


def peer(job):
    """A peer's least time and its answer, or None if it takes too long. It runs in a fork."""
    receiver, sender = multiprocessing.Pipe(duplex=False)

    def work():
        start = time.perf_counter()
        answer = job()
        first = time.perf_counter() - start
        sender.send((min(first, timed(job, 2)[0]) if first < 1 else first, answer))

    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    result = receiver.recv() if receiver.poll(PEER_SECONDS) else None
    process.kill()
    process.join()
    return result


def ratio(ours, result, wanted):
    if result is None:
        return f"> {PEER_SECONDS / ours:,.0f}"
    if result[1] != wanted:
        sys.exit(f"a peer answers {result[1]}, and we {wanted}")
    return f"{result[0] / ours:,.1f}"


def fim_closed(matrix, **report):
    """pyfim leaves out the set that no row holds, and the one that all do."""
    rows = transactions(matrix)
    omitted = 1 + int(not matrix.all(axis=1).any())

    def job():
        found = fim.fpgrowth(rows, target="c", supp=-1, zmin=0, **report)
        return int(sum(found.values()) if report else len(found)) + omitted

    return job


def process(*arguments):
    return partial(
        subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True
    )


def command(*arguments):
    return process("-m", "tca_asp", *arguments)


def peak_memory(code, *arguments):
    """The most MB that a new process holds while it runs the code, which may use `tca` and `sys`."""
    # getrusage would count the memory that this process had when it forked.
    program = f"import sys, tca_asp as tca\n{code}\nprint(open('/proc/self/status').read())"
    status = process("-c", program, *arguments)().stdout
    return int(status.split(b"VmHWM:")[1].split()[0]) >> 10


@cache
def yardstick():
    """Y: the seconds in which pyfim counts the concepts of mushroom."""
    return peer(fim_closed(tca.read_context(DATA / "contexts/mushroom.cxt").has, report="#"))[0]


GOAL_COLUMNS = ["Job", "Result", "Seconds", "In Y", "Goal"]


def goal_row(job, result, seconds, goal):
    return [job, result, f"{seconds:.3f}", f"{seconds / yardstick():.2f}", goal]
