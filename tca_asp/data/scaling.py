"""Many-valued columns into attributes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.data import limits
from tca_asp.data.bits import Flags
from tca_asp.data.cells import STAR, Column
from tca_asp.data.sheet import number_text

SCALES = ("nominal", "values", "ordinal", "interordinal")
"""`values` is nominal scaling that also gives a yes/no column an attribute for each value."""


class Scaled(NamedTuple):
    names: list[str]
    has: Flags
    unknown: Flags
    columns: list[int]
    """The column that each attribute came from."""


def scale_columns(columns: Sequence[Column], size: int, scale: str, *, lost_lacks: bool) -> Scaled:
    """Scale every column. A lost cell is unknown, or with `lost_lacks` lacks every value."""
    limits.check_cells(size, sum(max(1, len(column.values)) for column in columns))
    attributes = [
        (at, name, codes)
        for at, column in enumerate(columns)
        for name, codes in _attributes(column, scale)
    ]
    has = np.zeros((len(attributes), size), bool)
    unknown = np.zeros(has.shape, bool)
    for row, (at, _, codes) in enumerate(attributes):
        cells = columns[at].codes
        has[row] = (cells >= codes.start) & (cells < codes.stop)
        if (gaps := cells == STAR if lost_lacks else cells < 0).any():
            unknown[row] = gaps
    return Scaled([name for _, name, _ in attributes], has.T, unknown.T, [a[0] for a in attributes])


def _attributes(column: Column, scale: str) -> Iterator[tuple[str, range]]:
    """Each attribute's name, and the codes that have it."""
    ends = column.cuts if column.levels is None else column.levels.tolist()
    values = list(enumerate(column.values))
    if column.truth is not None and scale != "values" and len(column.truth) == len(values):
        yes = column.truth.index(True) if True in column.truth else len(values)
        yield column.name, range(yes, yes + 1)
        return
    if ends is not None and scale in ("ordinal", "interordinal"):
        steps = len(ends) + (column.cuts is not None)
        for code in range(steps - 1) if scale == "interordinal" else ():
            yield f"{column.name}<={number_text(ends[code])}", range(code + 1)
        for code in range(1, steps):
            relation, end = (">=", ends[code]) if column.cuts is None else (">", ends[code - 1])
            yield f"{column.name}{relation}{number_text(end)}", range(code, steps)
        values = values[steps:]  # Only a missing cell read as a value is left.
    for code, value in values:
        yield f"{column.name}={value}", range(code, code + 1)
