"""Random inputs, in our form and in the reference's, and where the shared data is."""

import csv
import math
import random
from pathlib import Path

import numpy as np
import pytest

import tca_asp as tca
from tca_asp import reference
from tca_asp.kernels import runner

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
needs_shared = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is not there")
AWKWARD = [
    'say "hi"',
    "back\\slash",
    "会飞",
    "a, b",
    "not x",
    "-y",
    "<script>",
    "50%_x",
    "a&b",
    "it's",
]


def expected(name):
    if not SHARED.is_dir():
        return []
    with (SHARED / "expected" / name).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def random_cells(seed, most=5, unknown=True):
    """Seeds 0 to 4 give no rows, no columns, one row, all-equal cells and duplicate rows."""
    chance = random.Random(seed)
    height = {0: 0, 2: 1}.get(seed, chance.randint(2, most))
    width = 0 if seed == 1 else chance.randint(2, most)
    weights = chance.uniform(0.2, 1), chance.uniform(0.2, 1), unknown * chance.choice((0, 0.25))
    rows = [chance.choices((True, False, None), weights, k=width) for _ in range(height)]
    if seed == 3:
        rows = [[True] * width for _ in rows]
    if seed % 5 == 4:
        rows[-1] = rows[0]
    return rows, width


def context_pair(seed, *, decisions=0, awkward=False, **shape):
    rows, width = random_cells(seed, **shape)
    deciding = range(max(width - decisions, 0), width)
    cells = np.array(rows, object).reshape(len(rows), width)
    objects = AWKWARD[: len(rows)] if awkward else [f"g{at}" for at in range(len(rows))]
    attributes = AWKWARD[::-1][:width] if awkward else [f"m{at}" for at in range(width)]
    flags = np.equal(cells, True), np.equal(cells, None), np.isin(np.arange(width), deciding)
    return tca.Context.from_flags(objects, attributes, *flags), reference.Context(
        rows, width, deciding
    )


def table_pair(seed, stars=0.15, lost=0.1, most=9, only=None):
    """Seeds 0 to 4 give no rows, one class, one row, all-equal rows and duplicate rows."""
    chance = random.Random(seed)
    height, width = {0: 0, 2: 1}.get(seed, chance.randint(3, most)), chance.randint(1, 5)
    weights = [0.3, 0.3, chance.choice((0, 0.3)), stars, lost * chance.choice((0, 1))]
    rows = [chance.choices("pqr*?", weights, k=width) for _ in range(height)]
    if seed == 3:
        rows = [["p"] * width for _ in rows]
    if seed % 5 == 4:
        rows[-1] = rows[0]
    decisions = chance.choices("A" if seed == 1 else chance.choice(("AB", "ABC")), k=height)
    columns = {f"m{at}": [row[at] for row in rows] for at in range(width)} | {"d": decisions}
    names = [f"g{at}" for at in range(height)]
    table = tca.DecisionTable(columns, "d", objects=names, id="none", missing="lost", only=only)
    return table, reference.Table(rows, width, decisions)


def numbers(names):
    """The positions behind names such as g3 and m0."""
    return frozenset(int(name[1:]) for name in names)


def literals(side):
    return frozenset(
        (int(name[1:]), sign) for names, sign in zip(side, (True, False)) for name in names
    )


def as_sets(concept, context):
    """A concept in the reference's form."""

    def side(value, names):
        if isinstance(value, tca.Signed):
            return tuple(side(part, names) for part in value)
        flat = [name for part in value for name in part] if hasattr(value, "decisions") else value
        return frozenset(map(names.index, flat))

    return side(concept.extent, context.objects), side(concept.intent, context.attributes)


def run_kernels(monkeypatch, *, compiled):
    """All kernels of small jobs run compiled from the start, or never do."""
    monkeypatch.setattr(runner, "SHORT_SLICES", 0 if compiled else math.inf)
    monkeypatch.setattr(runner, "UNCOMPILED_SECONDS", math.inf)
    monkeypatch.setattr(runner, "_ready", set())
