"""What the variety of a column's cells shows: that they name the rows, or could be classes."""

from collections.abc import Iterable

import numpy as np

from tca_asp.bits.sets import Ints
from tca_asp.schema.amounts import NO_UNIT
from tca_asp.schema.columns import CellType, Column
from tca_asp.schema.discretize import MANY_NUMBERS, has_fractions

ROWS_FOR_IDENTIFIERS = 10
"""In fewer rows, grades or words may all differ by chance."""
FEW_CLASSES = 10
"""More whole numbers than this are likelier a count than the codes of classes."""
_NEARLY_ALL = 0.9
_ROWS_FOR_RARE_VALUES = 50
"""In a smaller table, a true category may well occur only once or twice."""
_MANY_NAMES, _ROWS_FOR_A_NAME = 50, 5
"""More categories with no more rows each, on average, are names, as of patients with a few visits."""
FEW_ROWS_EACH = "its many texts have few rows each"
_ROWS_FOR_ODD_DECISION = 6
_ROWS_FOR_A_CLASS = 3
"""Whole numbers with fewer rows each, on average, are a score, such as a regression's target."""


def counts(column: Column) -> Ints:
    """How often each different known value occurs."""
    known = column.codes[column.codes >= 0]
    if column.measured is not None:
        return np.unique_counts(column.measured[known]).counts
    every = np.bincount(known)
    return every[every > 0]


def are_marks(columns: Iterable[Column]) -> bool:
    return all(column.schema.type in (CellType.YES_NO, CellType.EMPTY) for column in columns)


def nearly_all_differ(column: Column) -> bool:
    least = _NEARLY_ALL * len(column.codes)
    most = len(column.values if column.measured is None else column.measured)
    return most >= least and len(counts(column)) >= least


def rises(column: Column, *, by_one: bool) -> bool:
    if column.schema.type is not CellType.NUMBER or len(column.codes) < 2:
        return False
    steps = np.diff(column.numbers())
    return bool((steps == 1).all() if by_one else ((steps >= 1) & (steps % 1 == 0)).all())


def counts_rows(column: Column) -> bool:
    """Whether a column's numbers go up by one from 0 or 1."""
    return rises(column, by_one=True) and column.numbers()[0] in (0, 1)


def numbers_rows(column: Column) -> bool:
    """Whether each row has a whole number of its own, in any order, in so narrow a range that
    measurements would repeat."""
    rows, numbers, schema = len(column.codes), column.measured, column.schema
    if numbers is None or schema.type is not CellType.NUMBER or schema.unit != NO_UNIT:
        return False
    if not ROWS_FOR_IDENTIFIERS <= rows <= len(numbers) or has_fractions(column):
        return False
    least, most = float(numbers.min()), float(numbers.max())
    counting = least in (0, 1) and most - least < rows
    narrow = most - least < 2 * rows if rows > MANY_NUMBERS else counting
    return narrow and len(counts(column)) == rows


def why_texts_are_names(column: Column) -> str | None:
    if column.schema.type is not CellType.CATEGORY or column.schema.ordered:
        return None
    if len(column.codes) >= ROWS_FOR_IDENTIFIERS and nearly_all_differ(column):
        return "its texts nearly all differ"
    if _mostly_rare(column):
        return "its texts mostly occur once or twice"
    each = counts(column)
    return FEW_ROWS_EACH if len(each) > _MANY_NAMES and each.mean() <= _ROWS_FOR_A_NAME else None


def why_no_classes(column: Column, *, by_place: bool) -> str | None:
    """What speaks against a guessed decision. More does if only its place speaks for it."""
    rows = len(column.codes)
    if rows >= _ROWS_FOR_ODD_DECISION and nearly_all_differ(column):
        return "its cells nearly all differ"
    if by_place and 2 * np.count_nonzero(column.codes < 0) > rows:
        return "most of its cells are missing"
    if column.measured is not None and _holds_measurements(column):
        return "it holds measurements"
    return "its values mostly occur once or twice" if by_place and _mostly_rare(column) else None


def _mostly_rare(column: Column) -> bool:
    if len(column.codes) < _ROWS_FOR_RARE_VALUES:
        return False
    if column.measured is None and len(column.values) <= MANY_NUMBERS:
        return False
    each = counts(column)
    return len(each) > MANY_NUMBERS and bool(2 * each[each <= 2].sum() > each.sum())


def _holds_measurements(column: Column) -> bool:
    """Whether numbers are too many to be the codes of classes."""
    different, rows = len(counts(column)), len(column.codes)
    if has_fractions(column):
        return different > min(MANY_NUMBERS, rows / 2)
    return different > max(MANY_NUMBERS, rows / _ROWS_FOR_A_CLASS)
