"""The goals for reducts: a proof of the shortest, a quick refusal, and loops of tiny jobs."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from inputs import DATA
from measuring import goal_row, timed

import tca_asp as tca

LOOP = 1_000


def rows():
    shortest = [shortest_of_splice()] if (DATA / "tables/splice.arff").exists() else []
    return [*shortest, refusal(100, 2_000), tiny_tables(), tiny_contexts()]


def shortest_of_splice():
    table = tca.read_table(DATA / "tables/splice.arff")
    tca.find_reducts(table.take(np.arange(0, len(table), 40)), shortest=True, engine="kernel")
    start = time.perf_counter()
    found = tca.find_reducts(table, shortest=True, limit=1, timeout=30)
    seconds = time.perf_counter() - start
    result = f"{len(found[0].attributes)} columns, bound {found.lower_bound}"
    return goal_row("Shortest reduct of splice", result, seconds, "9, proven, in 30 Y")


def refusal(size, width):
    """One column in twenty is shifted by the class, so that many get a cut."""
    chance = np.random.default_rng(0)
    classes, cells = chance.integers(0, 2, size), chance.normal(size=(size, width))
    cells[:, ::20] += classes[:, None]
    header = ",".join([*(f"g{column}" for column in range(width)), "class"])
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "wide.csv"
        formats = ["%.4f"] * width + ["%d"]
        np.savetxt(
            file, np.column_stack([cells, classes]), formats, ",", header=header, comments=""
        )
        arguments = [sys.executable, "-m", "tca_asp", "reducts", file]
        seconds, run = timed(lambda: subprocess.run(arguments, capture_output=True, text=True), 1)
    result = "refused" if "more than 1,000,000 reducts" in run.stderr else "not refused"
    return goal_row(f"`tca reducts`, {size}×{width:,} numbers", result, seconds, "refused in 5 s")


def tiny_tables():
    def table(chance):
        return tca.DecisionTable(chance.integers(0, 3, (5, 6)).astype(str), "c6", id="none")

    return loop("Reducts of 1,000 tables of 5×5", table, "upper")


def tiny_contexts():
    def context(chance):
        return tca.Context(chance.random((5, 5)) < 0.5)

    return loop("Lattice reducts of 1,000 contexts of 5×5", context, "lattice")


def loop(job, make, preserve):
    """Each run gets new data, which has nothing cached."""
    times = []
    for _ in range(3):
        chance = np.random.default_rng(0)
        cases = [make(chance) for _ in range(LOOP)]
        start = time.perf_counter()
        total = sum(
            len(tca.find_reducts(case, preserve=preserve, engine="kernel")) for case in cases
        )
        times.append(time.perf_counter() - start)
    return goal_row(f"{job}, kernel", f"{total:,} reducts", min(times), "1 Y")
