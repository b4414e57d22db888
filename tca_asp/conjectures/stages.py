"""The cases on which an encoding is checked: first complete ones, and then those with gaps."""

import random
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from tca_asp.base.errors import Choice, counted
from tca_asp.conjectures.cases import (
    Cases,
    random_context,
    random_table,
    small_contexts,
    small_tables,
)
from tca_asp.data.context import Context, Data
from tca_asp.data.table import DecisionTable

_MOST_OBJECTS, _MOST_COLUMNS = 9, 5
"""Of a random case. Shares near β need some objects, and few columns leave their blocks large."""
_CELLS, _ORDERED_CELLS = 8, 6
"""Of a small table. Ordered ones are so many more that 8 cells take half a minute."""
_ORDERED_VALUES = (2, 3, 4, 12)
"""Among a dozen numbers, some that differ lie within the default radius."""


class Cells(Choice):
    """The cells that the cases may have."""

    KNOWN = "known"
    DONT_CARE = "dont-care"
    ALL = "all"


class Stage(NamedTuple):
    small: Cases[Data]
    random: Cases[Data]


def context_stages(cells: Cells, decisions: int, trials: int, seed: int) -> Iterator[Stage]:
    def randoms(unknown: float) -> Cases[Data]:
        def generate() -> Iterator[Context]:
            chance = random.Random(seed)
            for shape in _random_shapes(chance, trials):
                yield random_context(
                    *shape,
                    chance.uniform(0.2, 0.8),
                    unknown=unknown,
                    decisions=decisions and chance.randint(1, decisions),
                    seed=chance.getrandbits(32),
                )

        return Cases(_described(trials, "context"), generate)

    one = min(decisions, 1)
    yield Stage(small_contexts(4 - one, 4 - one, decisions=one, cells=9), randoms(0))
    if cells is not Cells.KNOWN:
        yield Stage(small_contexts(2, 2, decisions=one, unknown=True), randoms(0.2))


def table_stages(cells: Cells, trials: int, seed: int, *, ordered: bool) -> Iterator[Stage]:
    def randoms(dont_care: float, lost: float) -> Cases[Data]:
        def generate() -> Iterator[DecisionTable]:
            chance = random.Random(seed)
            for shape in _random_shapes(chance, trials):
                yield random_table(
                    *shape,
                    values=chance.choice(_ORDERED_VALUES if ordered else (2, 2, 3)),
                    classes=chance.choice((2, 2, 3)),
                    dont_care=dont_care,
                    lost=lost,
                    ordered=ordered,
                    seed=chance.getrandbits(32),
                )

        return Cases(_described(trials, "table"), generate)

    small = partial(small_tables, ordered=ordered, cells=_ORDERED_CELLS if ordered else _CELLS)
    yield Stage(small(5, 3, values=3, classes=3), randoms(0, 0))
    if cells is not Cells.KNOWN:
        yield Stage(small(4, 3, classes=3, dont_care=True), randoms(0.25, 0))
    if cells is Cells.ALL:
        yield Stage(small(3, 2, dont_care=True, lost=True, cells=4), randoms(0.15, 0.15))


def _random_shapes(chance: random.Random, count: int) -> list[tuple[int, int]]:
    shapes = [
        (chance.randint(3, _MOST_OBJECTS), chance.randint(2, _MOST_COLUMNS)) for _ in range(count)
    ]
    return sorted(shapes, key=lambda shape: shape[0] * shape[1])


def _described(count: int, noun: str) -> str:
    cases = counted(count, f"such random {noun}")
    return f"{cases} of up to {_MOST_OBJECTS} by {_MOST_COLUMNS}"
