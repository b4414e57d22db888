"""Many-valued columns into attributes, and a rule's conditions into statements about those."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.bits.sets import Flags
from tca_asp.schema.columns import MISSING, STAR, Column, ColumnSchema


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
        for name, codes in _attributes(column.schema, scale)
    ]
    has = np.zeros((len(attributes), size), bool)
    unknown = np.zeros(has.shape, bool)
    for row, (at, _, codes) in enumerate(attributes):
        cells = columns[at].codes
        has[row] = (cells >= codes.start) & (cells < codes.stop)
        if (gaps := cells == STAR if lost_lacks else cells < 0).any():
            unknown[row] = gaps
    return Scaled([name for _, name, _ in attributes], has.T, unknown.T, [a[0] for a in attributes])


def _attributes(column: ColumnSchema, scale: str) -> Iterator[tuple[str, range]]:
    """Each attribute's name, and the codes that have it."""
    truth, values = column.truth or (), list(enumerate(column.values))
    # A column without a known cell is still an attribute, of which nothing is known.
    if scale != "values" and len(truth) == len(values):
        yes = truth.index(True) if True in truth else len(values)
        yield column.name, range(yes, yes + 1)
        return
    if column.ordered and scale in ("ordinal", "interordinal"):
        steps = len(values) - column.values.count("?")
        yield from _ordinal_attributes(column, steps, both_ways=scale == "interordinal")
        values = values[steps:]  # Only a missing cell read as a value is left.
    for code, value in values:
        yield f"{column.name}={value}", range(code, code + 1)


def _ordinal_attributes(
    column: ColumnSchema, steps: int, *, both_ways: bool
) -> Iterator[tuple[str, range]]:
    if column.cuts is None:
        at_most = [f"<={value}" for value in column.values[: steps - 1]]
        above = [f">={value}" for value in column.values[1:steps]]
    else:
        at_most = [f"<={column.written(end)}" for end in column.cuts]
        above = [f">{column.written(end)}" for end in column.cuts]
    for code, relation in enumerate(at_most if both_ways else (), 1):
        yield column.name + relation, range(code)
    for code, relation in enumerate(above, 1):
        yield column.name + relation, range(code, steps)


_TEST = re.compile(r"(!=|<=|=|>)(.*)", re.DOTALL)
_NUMBER = r"-?(?:inf|\d+(?:\.\d+)?(?:e[-+]?\d+)?)"
_INTERVAL = re.compile(rf"\(({_NUMBER})\.\.({_NUMBER})[\])]")


def as_attributes(condition: str, columns: Iterable[Column]) -> list[tuple[str, bool]] | None:
    """Attributes, each with whether it is negated, that together say what a condition such as
    `windy=false` or `heat=(70..80]` says. None if the text is no condition that they can state."""
    for column in columns:
        test = condition.startswith(column.name) and _TEST.fullmatch(condition, len(column.name))
        if not test or (met := _values_met(column.schema, test[1], test[2])) is None:
            continue
        truth = column.schema.truth or ()
        if len(truth) == len(met):
            said = {says for says, meets in zip(truth, met) if meets}
            return [(column.name, not said.pop())] if len(said) == 1 else None
        # A lost cell may be read as lacking every value, and would then meet the negations.
        if not (column.codes == MISSING).any():
            others = (value for value, meets in zip(column.values, met) if not meets)
            return [(f"{column.name}={value}", True) for value in others]
    return None


def _values_met(column: ColumnSchema, operator: str, value: str) -> list[bool] | None:
    positions = range(len(column.values))
    if value in column.values:
        own = column.values.index(value)
        known = [each != "?" for each in column.values]
        return {
            "=": [at == own for at in positions],
            "!=": [at != own for at in positions],
            "<=": [known[at] and at <= own for at in positions],
            ">": [known[at] and at > own for at in positions],
        }[operator]
    if operator == "=" and column.levels and (interval := _INTERVAL.fullmatch(value)):
        low, high = map(float, interval.groups())
        return [at < len(column.levels) and low < column.levels[at] <= high for at in positions]
    return None
