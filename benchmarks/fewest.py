"""The fewest rules where all minimal rules are too many to list, or to choose from exactly."""

import json
import tempfile
import time
from pathlib import Path

import numpy as np
from inputs import DATA
from measuring import command, goal_row

LARGE = [("letter", 2_200, 2_000), ("splice", 135, 100)]  # table, most rules, least bound
NOISY = [  # rows, values in a column, classes, share of random labels, widest gap
    (1_000, 2, 2, 0.2, 6),
    (1_000, 3, 3, 0.3, 15),
    (1_000, 4, 2, 0.3, 18),
    (2_000, 3, 2, 0.2, 35),
]
COLUMNS, TELLING_COLUMNS = 12, 4


def rows():
    found = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "noisy.csv"
        for height, values, classes, noise, gap in NOISY:
            path.write_text(noisy_table(height, values, classes, noise))
            if not found:
                command("rules", path, "--method", "fewest")()  # Compiles the kernels.
            job = f"{height:,} noisy rows, {values} values, {classes} classes"
            found.append(measured(job, [path], f"3 s, a gap of at most {gap}"))
    for name, most, least in LARGE if DATA.is_dir() else ():
        arguments = [DATA / f"tables/{name}.arff", "--discretize", "none"]
        found.append(measured(name, arguments, f"60 s, {most:,} rules, bound {least:,}"))
    return found


def noisy_table(height, values, classes, noise):
    """As CSV. The class goes by the sum of the first columns, unless it is drawn at random."""
    chance = np.random.default_rng(0)
    cells = chance.integers(0, values, (height, COLUMNS))
    sums = cells[:, :TELLING_COLUMNS].sum(axis=1)
    labels = sums * classes // (TELLING_COLUMNS * (values - 1) + 1)
    labels = np.where(chance.random(height) < noise, chance.integers(0, classes, height), labels)
    lines = [[*(f"c{at}" for at in range(COLUMNS)), "d"]]
    lines += [[*(f"v{cell}" for cell in row), f"k{label}"] for row, label in zip(cells, labels)]
    return "".join(",".join(line) + "\n" for line in lines)


def measured(job, arguments, goal):
    start = time.perf_counter()
    finished = command("rules", *arguments, "--method", "fewest", "--format", "json")()
    seconds, answer = time.perf_counter() - start, json.loads(finished.stdout)
    result = f"{len(answer['rules']):,} rules, bound {answer['lower_bound']:,}"
    return goal_row(f"Fewest rules: {job}", result, seconds, goal)
