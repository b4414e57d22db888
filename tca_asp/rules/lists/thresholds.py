"""The conditions that a rule list can use: tests of categories, and thresholds on numbers."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from tca_asp.data.table import DecisionTable
from tca_asp.rules.rule_set import Condition, Operator
from tca_asp.schema import discretize
from tca_asp.schema.columns import MISSING, Column

_THRESHOLDS, _ROWS_FOR_A_THRESHOLD, _MOST_THRESHOLDS = 24, 250, 100
"""A column of numbers offers so many quantiles, or more in a long table."""
_MOST_CATEGORIES = 200


def testable(table: DecisionTable) -> list[Column]:
    """The conditions, with each column of numbers cut at all thresholds that are worth trying.

    Cuts that the user gave or asked for are the only ones.
    """
    return [_finely_cut(*each) for each in zip(table.settled.uncut, table.conditions)]


def _finely_cut(uncut: Column, column: Column) -> Column:
    schema = column.schema
    if schema.levels is not None:
        uncut = replace(column, measured=np.asarray(schema.levels, float))
    elif uncut.measured is None or schema.cut_by != "discern":
        return column
    numbers = uncut.numbers()
    levels, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    wanted = min(max(_THRESHOLDS, len(numbers) // _ROWS_FOR_A_THRESHOLD), _MOST_THRESHOLDS)
    gaps = np.arange(max(len(levels) - 1, 0))
    if len(gaps) > wanted:
        quantiles = np.linspace(0, counts.sum(), wanted + 2)[1:-1]
        learned = np.searchsorted(levels, (schema.cuts or ())[:_MOST_THRESHOLDS], side="right") - 1
        gaps = np.intersect1d(gaps, [*np.searchsorted(np.cumsum(counts), quantiles), *learned])
    # Between whole numbers that follow each other, the lower one reads best.
    cuts = [
        low if high - low == 1 and low % 1 == 0 else discretize.between(uncut, low, high)
        for low, high in zip(levels[gaps].tolist(), levels[gaps + 1].tolist())
    ]
    return discretize.cut(uncut.settling(levels=None), cuts)


def conditions_on(column: Column, reading: str) -> Iterator[Condition]:
    """Each operator's conditions come together, in the order of the values."""
    schema, name = column.schema, column.name
    if schema.ordered and schema.truth is None:
        for operator in (Operator.AT_MOST, Operator.ABOVE):
            yield from (Condition(name, operator, end) for end in schema.upper_ends)
    if schema.cuts is None:
        counts = np.bincount(column.codes[column.codes >= 0], minlength=len(column.values))
        common = np.sort(np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES])
        values = [column.values[at] for at in common[counts[common] > 0].tolist()]
        yield from (Condition(name, Operator.EQUAL, value) for value in values)
        if len(values) > 2:
            yield from (Condition(name, Operator.UNEQUAL, value) for value in values)
    if reading == "value" and (column.codes == MISSING).any():
        yield Condition(name, Operator.EQUAL, "?")


def with_only(column: Column, ends: Collection[str]) -> Column:
    """A cut column, cut at only some of its thresholds. Any other column stays as it is."""
    schema = column.schema
    if schema.cuts is None:
        return column
    kept = [cut for cut, end in zip(schema.cuts, schema.upper_ends) if end in ends]
    return discretize.cut(replace(column, measured=np.array([*schema.cuts, np.inf])), kept)
