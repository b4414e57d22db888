"""The columns that shorten the code of the classes by more than they cost, alone and together."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, check_natural
from tca_asp.base.message import Message
from tca_asp.base.results import TupleItems
from tca_asp.data.context import Data, as_table
from tca_asp.data.table import DecisionTable
from tca_asp.rules.lists.thresholds import testable
from tca_asp.schema.columns import Column
from tca_asp.schema.cutting import default_cuts_note
from tca_asp.schema.sheet import narrowed
from tca_asp.selection.split_search import SplitSearch
from tca_asp.selection.splits import Coded, Coder, Splits, cuts_by_column, without

_BIT = math.log(2)
_MOST_ORDERED_VALUES = 1_000
"""A column with more is not cut, but taken as categories."""
_DECIMALS = 6
"""Savings that differ later do so by rounding errors, and keep the table's order."""


class SelectedColumn(NamedTuple):
    column: str
    saves: float
    """The bits by which the code grows if this column alone is left out."""
    cuts: tuple[str, ...]
    """For numbers, dates and ordered categories: the upper ends of all intervals but the last."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Selection(TupleItems[SelectedColumn]):
    """A few columns that do well together. Others may do as well, so `alone` is the ranking."""

    alone: dict[str, float]
    """The bits that each column saves by itself, or 0; the strongest first. It is empty if time
    ran out before all were measured."""
    left_out: tuple[str, ...]
    bits: float
    """The code length of the classes with these columns, which includes naming them."""
    baseline_bits: float
    """That with no column."""

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(each.column for each in self)


def select_columns(data: Data, *, seed: int = 0, timeout: float | None = None) -> Selection:
    """What each column says about a noisy decision, and a few columns that do well together.

    Those give the shortest code that a local search finds: the Dirichlet-multinomial code of the
    classes in each block of rows that agree on the columns, plus log(columns) for each column, plus
    the naming of each cut of a number. Unknown cells are a value of their own.

    Args:
        data: A decision table, or a context with decisions.
        seed: Seeds the search's restarts.
        timeout: Stop after so many seconds with the best columns so far, marked incomplete.

    >>> from tca_asp import DecisionTable
    >>> rows = [(a, b, c, a != b) for a in "xy" for b in "xy" for c in "xy"] * 5
    >>> found = select_columns(DecisionTable(rows, columns=["a", "b", "c", "class"]))
    >>> found.columns, found.alone
    (('a', 'b'), {'a': 0.0, 'b': 0.0, 'c': 0.0})
    """
    check_natural(seed=seed)
    deadline, table = Deadline(timeout), as_table(data)
    if not len(table.labels):
        raise TcaError("there are no objects to select columns by")
    columns = list(testable(table))
    search, stopped = SplitSearch(list(map(_coded, columns)), table.labels, deadline), None
    alone: dict[str, float] = {}
    try:
        alone = _alone(columns, search.whole)
        if columns and table.class_count > 1:
            search.run(seed)
    except TimeLimit:
        stopped = "timeout"
    items = sorted(_selected(columns, search.whole, search.best), key=lambda each: -each.saves)
    kept = {each.column for each in items}
    return Selection(
        items=tuple(items),
        alone=alone,
        left_out=tuple(name for name in table.attributes if name not in kept),
        bits=search.whole.length(search.best) / _BIT,
        baseline_bits=search.whole.length(frozenset()) / _BIT,
        notes=_notes(table),
        stopped=stopped,
    )


def _coded(column: Column) -> Coded:
    schema, codes = column.schema, np.maximum(column.codes.astype(np.int32) + 1, 0)
    width = len(schema.values) + 1
    ordered = schema.ordered and schema.truth is None and width <= _MOST_ORDERED_VALUES
    return Coded(narrowed(codes, width), width, ordered and width > 2)


def _alone(columns: list[Column], coder: Coder) -> dict[str, float]:
    saved = np.maximum(coder.length(frozenset()) - coder.alone(), 0) / _BIT
    order = np.argsort(-saved.round(_DECIMALS), kind="stable")
    return {columns[at].name: float(saved[at]) for at in order}


def _selected(columns: list[Column], coder: Coder, splits: Splits) -> Iterator[SelectedColumn]:
    length = coder.length(splits)
    for at, cuts in cuts_by_column(splits).items():
        ends = columns[at].schema.upper_ends if coder.columns[at].ordered else ()
        saves = (coder.length(without(splits, at)) - length) / _BIT
        shown = tuple(ends[cut - 1] for cut in cuts if 0 < cut <= len(ends))
        yield SelectedColumn(columns[at].name, saves, shown)


def _notes(table: DecisionTable) -> tuple[str, ...]:
    idle = default_cuts_note(table.conditions)
    read = (note for note in table.notes_with("value", "value") if note not in idle)
    return (Message.joined("; ", read),)
