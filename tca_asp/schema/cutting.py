"""Makes every column one of categories: settles which numbers are cut, and learns the cuts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tca_asp.base.errors import TcaError, counted, listed, quoted
from tca_asp.base.message import Message
from tca_asp.bits.partitions import partition
from tca_asp.bits.sets import Ints
from tca_asp.schema import discretize
from tca_asp.schema.amounts import read_floats
from tca_asp.schema.columns import CellType, Column, Role
from tca_asp.schema.dates import read_dates
from tca_asp.schema.options import Choices
from tca_asp.schema.separating_cuts import discerning_cuts

GIVEN = "given"


class Cut(NamedTuple):
    columns: list[Column]
    notes: list[str]


def planned(
    column: Column, choices: Choices, *, discerning: bool, is_level: bool = False
) -> Column:
    """The column as categories, or else with the method that is to learn its cuts in `cut_by`.

    `discerning` says that the default cuts will keep objects apart, and so may be used freely.
    """
    if (given := choices.cuts.get(column.name)) is not None:
        return column.settling(cut_by=GIVEN, cuts=tuple(_given_cuts(column, given)))
    if column.measured is None:
        return column
    method, why = (
        (None, "not cut, since it is a level")
        if is_level
        else _method(column, choices, discerning=discerning)
    )
    column = column.settling(why_type=Message.joined("; ", [column.schema.why_type, why]))
    return discretize.as_values(column) if method is None else column.settling(cut_by=method)


def _given_cuts(column: Column, given: Sequence[Any]) -> list[float]:
    texts = list(map(str, given))
    is_date = column.schema.type is CellType.DATE
    ends = read_dates(texts, column.schema.dates).days if is_date else read_floats(texts)
    if column.measured is None or np.isnan(ends).any():
        kind = "dates" if is_date else "numbers"
        raise TcaError(Message("{cuts} for {} needs {} on both sides", quoted(column.name), kind))
    return sorted(set(ends.tolist()))


def _method(column: Column, choices: Choices, *, discerning: bool) -> tuple[str | None, str]:
    """The method that cuts a column, if any does, and why."""
    asked = choices.discretize
    if asked == "none":
        return None, Message("not cut, by {discretize}")
    if column.schema.role is Role.DECISION:
        if column.schema.type is CellType.NUMBER and not discretize.has_fractions(column):
            return None, "whole numbers are classes"
        if asked is not None and asked not in discretize.SUPERVISED:
            return asked, Message("cut, by {discretize}")
        if discretize.count_numbers(column) <= discretize.FEW_NUMBERS:
            return None, "its few values are classes"
        return "quantile", "cut, since it has many values"
    if asked is not None:
        return asked, Message("cut, by {discretize}")
    keeps_order = choices.scale in ("ordinal", "interordinal")
    most = discretize.FEW_NUMBERS if discerning and not keeps_order else discretize.MANY_NUMBERS
    if why := discretize.why_measurement(column, most):
        return "discern" if discerning else "quantile", f"cut, since {why}"
    return None, "its few values stay as they are"


def classes_of(decisions: Sequence[Column], size: int) -> Ints:
    return partition([(column.codes + 2, len(column.values) + 2) for column in decisions], size)[0]


def learn_cuts(columns: Sequence[Column], labels: Ints | None, reading: str) -> Cut:
    """Cut the `planned` columns that still hold numbers. Without `labels`, `discern` starts from
    quantiles and keeps all objects apart."""
    columns = [
        column if column.schema.cuts is None else discretize.cut(column, column.schema.cuts)
        for column in columns
    ]
    methods = {
        at: str(column.schema.cut_by)
        for at, column in enumerate(columns)
        if column.measured is not None
    }
    discerning = "discern" in methods.values()
    cuts = {
        at: discretize.find_cuts(
            columns[at], "quantile" if discerning and labels is None else method, labels
        )
        for at, method in methods.items()
    }
    notes: list[str] = []
    if discerning:
        classes = np.arange(len(columns[0].codes)) if labels is None else labels
        cuts, alike, counted_all = discerning_cuts(columns, cuts, classes, reading)
        if alike or not counted_all:
            number = counted(alike, "object") if counted_all else f"{alike:,} or more objects"
            notes.append(
                Message(
                    "the search for cuts spent its budget, so {} look like one that differs in class "
                    "and numbers ({discretize:none} keeps all apart)",
                    number,
                )
            )
    done = [
        discretize.cut(column, cuts[at]) if at in cuts else column
        for at, column in enumerate(columns)
    ]
    return Cut(done, notes)


def left_uncut(columns: Sequence[Column]) -> Cut:
    """The `planned` columns with each of their numbers as a value."""
    return Cut(
        [
            each
            if each.measured is None
            else discretize.as_values(each.settling(cut_by=None, cuts=None))
            for each in columns
        ],
        [],
    )


def cuts_note(columns: Sequence[Column]) -> list[str]:
    shown: dict[str, list[str]] = {}
    for schema in (column.schema for column in columns if column.schema.cuts is not None):
        ends = [*map(schema.written, schema.cuts or ())]
        places = " ".join(ends) if len(ends) <= 8 else counted(len(ends), "point")
        how = "as given" if schema.cut_by == GIVEN else f"by {schema.cut_by}"
        shown.setdefault(how, []).append(f"{schema.name} at {places or 'no point'}")
    return [f"numbers cut {how}: {listed(places, 20)}" for how, places in shown.items()]


def default_cuts_note(columns: Sequence[Column]) -> list[str]:
    """The note on the default cuts, which a search with cuts of its own leaves out."""
    return cuts_note([column for column in columns if column.schema.cut_by == "discern"])
