"""The canonical basis of sparse random contexts, and a CSV of decimals beside pandas."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas
from measuring import goal_row, timed

import tca_asp as tca

CONTEXTS = [(2_000, 200, 0.02), (300, 100, 0.1)]
TABLES = [(300_000, 30), (100_000, 20), (2_000, 2_000)]


def rows():
    return [*basis_rows(), *reading_rows()]


def basis_rows():
    for objects, attributes, density in CONTEXTS:
        context = tca.Context(np.random.default_rng(0).random((objects, attributes)) < density)
        seconds, basis = timed(partial(tca.find_basis, context, classical=True))
        job = f"Canonical basis, random {objects:,}×{attributes} at {density}"
        yield goal_row(job, f"{len(basis):,} implications", seconds, "0.5 Y")


def reading_rows():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "decimals.csv")
        for objects, columns in TABLES:
            write_decimals(path, objects, columns)
            theirs, _ = timed(partial(pandas.read_csv, path), 3)
            for discretize, how in [(None, "cut"), ("none", "not cut")]:
                seconds, _ = timed(partial(tca.read_table, path, discretize=discretize), 2)
                job = f"`read_table`, CSV of {objects:,}×{columns:,} decimals, {how}"
                yield goal_row(job, f"{seconds / theirs:.1f} times pandas", seconds, "")


def write_decimals(path, objects, columns):
    """Normal numbers, and a class that follows the first two with some noise."""
    rng = np.random.default_rng(0)
    numbers = rng.normal(size=(objects, columns))
    positive = numbers[:, :2].sum(axis=1) + rng.normal(size=objects) > 0
    header = ",".join([*(f"v{at}" for at in range(columns)), "class"])
    formats = ["%.6f"] * columns + ["k%d"]
    np.savetxt(path, np.column_stack([numbers, positive]), formats, ",", header=header, comments="")
