"""What the benchmarks run on: seeded random contexts, and the UCI tables if they are there."""

from pathlib import Path

import numpy as np

import tca_asp as tca

DATA = Path(__file__).parents[2] / "shared" / "data"

RANDOM = [  # name, objects, attributes, density, kind
    ("sparse", 4_000, 200, 0.05, "classical"),
    ("sparse", 10_000, 1_000, 0.01, "classical"),
    ("sparse", 300, 300, 0.12, "classical"),
    ("dense", 70, 28, 0.7, "classical"),
    ("tall", 50_000, 20, 0.3, "classical"),
    ("tall", 20_000, 11, 0.5, "oe"),
    ("wide", 40, 1_000, 0.3, "classical"),
    ("wide", 20, 200, 0.5, "ae"),
    ("even", 100, 18, 0.5, "oe"),
    ("even", 200, 22, 0.5, "oe"),
    ("even", 60, 40, 0.5, "ae"),
]
REAL = [
    ("contexts/mushroom.cxt", "classical"),
    ("tables/nursery.arff", "classical"),
    ("tables/soybean.arff", "classical"),
    ("tables/vote.arff", "oe"),
    ("tables/car.arff", "oe"),
    ("tables/car.arff", "ae"),
    ("tables/tic-tac-toe.arff", "ae"),
]


def random_context(objects, attributes, density):
    return tca.Context(np.random.default_rng(0).random((objects, attributes)) < density)


def contexts():
    for name, objects, attributes, density, kind in RANDOM:
        yield f"{name} {objects}×{attributes}", random_context(objects, attributes, density), kind
    for file, kind in REAL if DATA.is_dir() else ():
        yield Path(file).stem, tca.read_context(DATA / file), kind


def matrix_of(context, kind):
    """The classical context whose concepts are those of the kind: what a peer is given."""
    stack = {"classical": lambda parts: parts[0], "oe": np.hstack, "ae": np.vstack}[kind]
    return stack([context.has, context.lacks])


def transactions(matrix):
    return [np.flatnonzero(row).tolist() for row in matrix]
