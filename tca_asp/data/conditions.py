"""The conditions of a table's rules, as attributes of the context that was scaled from it."""

import re
from collections.abc import Iterable

from tca_asp.data.schema import MISSING, Column, ColumnSchema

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
