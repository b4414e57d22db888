"""Reads new rows through the schema of another table, as prediction must."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Floats, Ints
from tca_asp.names.orders import places
from tca_asp.names.spelling import plain, word
from tca_asp.names.statements import Names
from tca_asp.schema.amounts import are_comparable, read_floats
from tca_asp.schema.cells import Known, amounts_in, doubt_in, known_cells, marks_in, stand_for_gaps
from tca_asp.schema.columns import MISSING, CellType, ColumnSchema
from tca_asp.schema.dates import read_dates
from tca_asp.schema.marks import Conventions, mark_of, usually_says_yes
from tca_asp.schema.options import Choices
from tca_asp.schema.sheet import TEXT, RawColumn, Sheet

UNSEEN = -3
"""The code of a value that the schema does not have."""


class NewCells(NamedTuple):
    codes: Ints
    """Each row's position in the schema's values, `STAR`, `MISSING` or `UNSEEN`."""
    rounded: Flags
    """The rows whose number is none of the values, and counts as the nearest."""


class NewRows:
    def __init__(self, sheet: Sheet, choices: Choices) -> None:
        self._sheet, self._choices, self._titles = sheet, choices, sheet.titles
        self._na = tuple(map(plain, (*sheet.na, *choices.na)))

    def position(self, name: str) -> int:
        """Where the rows have a column, if need be in another letter case."""
        wanted = plain(name).casefold()
        alike = [at for at, title in enumerate(self._titles) if plain(title).casefold() == wanted]
        try:
            return alike[0] if len(alike) == 1 else Names(self._titles, "column").find(name)
        except TcaError as error:
            raise TcaError(
                Message("the rules need a column that the data does not have: {}", error.message)
            ) from None

    def read(self, schema: ColumnSchema) -> NewCells:
        raw = self._sheet.columns[self.position(schema.name)]
        if raw.fault:
            raise TcaError(raw.fault)
        if raw.cells.dtype != TEXT and schema.type is not CellType.NUMBER:
            raw = RawColumn(raw.name, np.array(raw.spellings(), TEXT), raw.codes)
        gaps = [*schema.gaps, *self._na]
        known = known_cells(raw, gaps)
        if schema.type in (CellType.NUMBER, CellType.DATE):
            numbers = self._numbers(raw, known, schema)
            meanings, rounded = _placed(numbers, known, schema)
            absent = stand_for_gaps(numbers, gaps)
            meanings[absent], rounded[absent] = MISSING, False
        elif schema.type is CellType.YES_NO:
            meanings, rounded = self._truths(raw, known, schema)
        else:
            meanings, rounded = _categories(known, schema), np.zeros(len(known.texts), bool)
        codes = known.coded(raw, meanings, len(schema.values))
        return NewCells(codes, known.coded(raw, rounded.astype(np.int8), 2) == 1)

    def _numbers(self, raw: RawColumn, known: Known, schema: ColumnSchema) -> Floats:
        """New rows may be saved in another style; the schema's settles what both can spell."""
        choices = self._choices
        if schema.type is CellType.DATE:
            dates = read_dates(known.texts, choices.dates or raw.declared.dates or schema.dates)
            numbers, doubt = dates.days, doubt_in(schema.name, dates)
        else:
            if any(text.isdecimal() for text in known.texts[:1]):  # Here 01 is no code.
                known = known._replace(
                    texts=[
                        text.lstrip("0") or "0" if text.isdecimal() else text
                        for text in known.texts
                    ]
                )
            amounts = amounts_in(raw, known, choices.decimal, self._sheet.decimal or schema.decimal)
            if amounts.doubt and schema.decimal:
                amounts = amounts_in(raw, known, schema.decimal, None)
            if amounts.numbers.any() and not are_comparable(amounts.unit, schema.unit):
                example = quoted(schema.written(1))
                raise TcaError(
                    f"column {quoted(schema.name)} must be in the rules' unit, as in {example}"
                )
            numbers, doubt = amounts.numbers, doubt_in(schema.name, amounts)
        if doubt:
            raise TcaError(doubt)
        return numbers

    @cached_property
    def _conventions(self) -> Conventions:
        return Conventions(filter(None, (marks_in(raw, self._na) for raw in self._sheet.columns)))

    def _truths(self, raw: RawColumn, known: Known, schema: ColumnSchema) -> tuple[Ints, Flags]:
        """A mark that the schema lacks means what the new rows' own table makes of it."""
        own = self._conventions.meanings(marks_in(raw, self._na) or frozenset()) or {}
        if any(schema.marks.get(mark) and not says for mark, says in own.items()):
            raise TcaError(
                f"in column {quoted(schema.name)} a cross says no, but in the rules' table it says "
                "yes; write the marks as that table does"
            )
        says: list[bool | None] = [
            None if mark is None else (own | schema.marks).get(mark, usually_says_yes(mark))
            for mark in map(mark_of, known.texts)
        ]
        numbers = read_floats(known.texts)
        rounded = np.array([each is None for each in says], bool) & ~np.isnan(numbers)
        rounded &= schema.marks.keys() <= {"0", "1"}
        for at in np.flatnonzero(rounded).tolist():
            says[at] = bool(numbers[at] > 0.5)
        positions = {truth: at for at, truth in enumerate(schema.truth or ())}
        return np.array(
            [UNSEEN if each is None else positions.get(each, UNSEEN) for each in says], int
        ), rounded


def _categories(known: Known, schema: ColumnSchema) -> Ints:
    if schema.ordered and not schema.exact:
        found = places(known.texts, schema.values)
        return np.array([UNSEEN if at is None else at for at in found], int)
    spellings = {plain(value): at for at, value in enumerate(schema.values)}
    words = {} if schema.exact else {word(text): at for text, at in spellings.items()}
    codes = [
        spellings[text] if text in spellings else words.get(word(text), UNSEEN)
        for text in known.texts
    ]
    return np.array(codes, int)


def _placed(numbers: Floats, known: Known, schema: ColumnSchema) -> tuple[Ints, Flags]:
    """Each number's interval or nearest value, and whether that value is another number."""
    strays = np.isnan(numbers)
    if schema.cuts is None:
        levels = np.array(schema.levels)
        nearest = np.searchsorted(levels[:-1] / 2 + levels[1:] / 2, numbers)
        return np.where(strays, UNSEEN, nearest), ~np.isin(numbers, levels) & ~strays
    if strays.any():
        stray = quoted(known.texts[int(strays.argmax())])
        raise TcaError(
            Message(
                "column {} must hold {}s, not {}; see {na}", quoted(schema.name), schema.type, stray
            )
        )
    return np.searchsorted(schema.cuts, numbers), strays
