"""Settles what a column's cells are: yes and no, numbers, dates or categories."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TooLarge, quoted
from tca_asp.base.message import Message
from tca_asp.bits.sets import Floats
from tca_asp.names.orders import places
from tca_asp.names.spelling import identities, plain, tidy
from tca_asp.schema.amounts import Amounts, read_floats
from tca_asp.schema.cells import (
    LIKELY_GAPS,
    SURE_GAPS,
    Known,
    amounts_in,
    doubt_in,
    known_cells,
    marks_in,
    positions_of_known,
    spreadsheet_error,
    stand_for_gaps,
    stray_cell,
)
from tca_asp.schema.columns import MISSING, STAR, CellType, Column, ColumnSchema
from tca_asp.schema.dates import Dates, have_zones, read_dates
from tca_asp.schema.discretize import FEW_NUMBERS
from tca_asp.schema.marks import BLANK, Conventions, mark_of
from tca_asp.schema.options import Choices
from tca_asp.schema.ordering import column_orders, gaps_beside
from tca_asp.schema.sheet import FEW_TEXTS, TEXT, RawColumn, Sheet, number_text

_MOST_STRAY_TEXTS, _MOST_STRAY_SHARE = 3, 0.05
"""Numbers beside no more other texts, or beside so small a share, are measurements with a slip."""
AS_WRITTEN = Message("{categories}")
"""Why a column holds categories, if the user said so."""
_ORDERED = Message("{order}")
_DECLARED = "the source declares it"


class Typed(NamedTuple):
    column: Column
    fault: str | None = None
    """Why the column cannot be used as it is."""


class ColumnTypes:
    """Types each column of a sheet once, when it is first asked for."""

    def __init__(
        self, sheet: Sheet, choices: Choices, as_written: list[int], to_cut: list[int]
    ) -> None:
        self._sheet, self._choices, self._titles = sheet, choices, sheet.titles
        self._as_written, self._to_cut = set(as_written), set(to_cut)
        self._na = tuple(map(plain, (*sheet.na, *choices.na)))
        self._typed: dict[int, Typed] = {}
        self._columns = sheet.columns
        self.orders = column_orders(sheet, choices.order, self._na, self._to_cut)
        """The values of each column that the user ordered."""

    def __getitem__(self, at: int) -> Typed:
        if at not in self._typed:
            column, fault = self._type(at)
            self._typed[at] = Typed(column, self._columns[at].fault or fault)
        return self._typed[at]

    def as_decision(self, at: int) -> Typed:
        """A decision of one mark and blanks says no with its blanks, whatever other columns do."""
        typed, marks = self[at], self._marks[at]
        schema = typed.column.schema
        if marks and schema.truth == (True,) and BLANK in marks:
            meanings = Conventions([marks]).meanings(marks) or schema.marks
            return typed._replace(column=_yes_no(self._columns[at], schema, meanings))
        return typed

    def has_star(self, at: int) -> bool:
        cells = self._columns[at].cells
        if cells.dtype != TEXT or "*" in self._na:
            return False
        if at in self._typed:
            return bool((self._typed[at].column.codes == STAR).any())
        return "*" in map(plain, cells.tolist())

    @cached_property
    def _marks(self) -> list[frozenset[str] | None]:
        """Each column's marks. Those that are left out count too, so a choice changes no other."""
        return [marks_in(raw, self._na) for raw in self._columns]

    @cached_property
    def _conventions(self) -> Conventions:
        return Conventions(filter(None, self._marks))

    @cached_property
    def _is_cross_table(self) -> bool:
        """Whether a column of blanks is one that every object lacks, rather than a missing one."""
        meanings = [self._conventions.meanings(marks) for marks in self._marks if marks]
        if any(BLANK in meaning for meaning in meanings if meaning):
            return True
        return all(marks is not None and marks <= {BLANK} for marks in self._marks[1:])

    def _type(self, at: int) -> Typed:
        raw, marks = self._columns[at], self._marks[at]
        listed = raw.declared.type == "category"
        gaps = (*SURE_GAPS, *(() if listed else LIKELY_GAPS), *self._na)
        if order := self.orders.get(at, ()):
            raw, gaps = _as_text(raw), gaps_beside(order, self._na)
        known = known_cells(raw, gaps)
        # There NA is Namibia, or North America.
        if not order and "NA" not in self._na and _are_two_letter_codes(known.texts):
            gaps = tuple(gap for gap in gaps if gap != "NA")
            known = known_cells(raw, gaps)
        schema = ColumnSchema(
            self._titles[at], gaps=gaps, lower_is_better=raw.declared.lower_is_better
        )
        if not (known.positions >= 0).any():
            return Typed(self._without_known_cells(raw, schema, known))
        if order:
            meanings = marks and self._meanings(marks, known, listed=listed)
            if meanings and at not in self._as_written and _is_no_then_yes(order, meanings):
                return Typed(_yes_no(raw, schema, meanings))
            return _categories(raw, replace(schema, why_type=_ORDERED), known, order)
        if at in self._as_written:
            return _categories(raw, replace(schema, exact=True, why_type=AS_WRITTEN), known)
        if at not in self._to_cut:
            meanings = marks and self._meanings(marks, known, listed=listed)
            if meanings and not _puts_yes_below_no(raw.declared.order or (), meanings):
                return Typed(_yes_no(raw, schema, meanings))
            if raw.declared.type in ("category", "text"):
                return _categories(raw, replace(schema, exact=listed, why_type=_DECLARED), known)
        if typed := self._measurements(raw, schema, known, insisting=at in self._to_cut):
            return typed
        typed = _categories(raw, replace(schema, why_type="its cells are text"), known)
        return Typed(typed.column, spreadsheet_error(schema.name, known.texts))

    def _without_known_cells(self, raw: RawColumn, schema: ColumnSchema, known: Known) -> Column:
        if self._is_cross_table and BLANK in map(plain, raw.spellings()):
            return _yes_no(raw, schema, {"x": True, BLANK: False})
        schema = replace(schema, type=CellType.EMPTY, why_type="no cell is known")
        return Column(schema, known.coded(raw, [], 0))

    def _meanings(
        self, marks: frozenset[str], known: Known, *, listed: bool
    ) -> dict[str, bool] | None:
        if any(mark_of(text) is None for text in known.texts):  # NA is a value here.
            return None
        meanings = self._conventions.meanings(marks)
        if meanings and listed:  # Each listed value stays one.
            said = [meanings.get(str(mark_of(text))) for text in set(known.texts)]
            if None in said or len(set(said)) < len(said):
                return None
        letters = all(len(text) == 1 and text in "ynftYNFT" for text in known.texts)
        return None if meanings and len(meanings) == 1 and letters else meanings

    def _measurements(
        self, raw: RawColumn, schema: ColumnSchema, known: Known, *, insisting: bool
    ) -> Typed | None:
        """The column as numbers or dates, unless its cells are something else."""
        insisting = insisting or raw.declared.type == "number"
        found: Amounts | Dates = amounts_in(raw, known, self._choices.decimal, self._sheet.decimal)
        if insisting and all(map(str.isdecimal, known.texts[:FEW_TEXTS])) and known.texts:
            found = Amounts(read_floats(known.texts))
        if isinstance(found, Amounts) and not np.isnan(found.numbers).all():
            numbers = found.numbers
            schema = replace(schema, type=CellType.NUMBER, decimal=found.decimal, unit=found.unit)
        else:
            found = read_dates(known.texts, self._choices.dates or raw.declared.dates)
            numbers, schema = found.days, replace(schema, type=CellType.DATE, dates=found.order)
            if have_zones(known.texts):
                schema = replace(schema, unit=f"{schema.unit} UTC")
            if np.isnan(numbers).all():
                if raw.declared.type != "number":
                    return None
                schema = replace(schema, type=CellType.NUMBER)
        strays = [known.texts[at] for at in np.flatnonzero(np.isnan(numbers)).tolist()]
        if "." in strays:  # As SAS and Stata write a missing number.
            schema = replace(schema, gaps=(*schema.gaps, "."))
            strays = [text for text in strays if text != "."]
        if strays and not insisting and not self._is_slip(strays, numbers):
            return None
        fault = doubt_in(schema.name, found)
        if strays:
            fault = stray_cell(schema.name, f"{schema.type}s and also", strays[0])
        why = _DECLARED if raw.declared.type == "number" else f"every known cell is a {schema.type}"
        absent = np.isnan(numbers) | stand_for_gaps(numbers, self._na)
        meanings = positions_of_known(absent * np.int8(MISSING))
        codes = known.coded(raw, meanings, len(numbers))
        if absent.all():
            return Typed(Column(replace(schema, type=CellType.EMPTY), codes), fault)
        return Typed(Column(replace(schema, why_type=why), codes, numbers[~absent]), fault)

    def _is_slip(self, strays: list[str], numbers: Floats) -> bool:
        """Whether these texts are slips among measurements, which must not become categories."""
        if self._choices.discretize == "none" or any(map(str.isdigit, strays)):
            return False
        found, others = np.unique(numbers[~np.isnan(numbers)]), len(set(strays))
        fractions = (found % 1).any() and len(found) > 2 * others
        few = others <= max(_MOST_STRAY_TEXTS, _MOST_STRAY_SHARE * len(found))
        return few and (len(found) > FEW_NUMBERS or bool(fractions))


def _puts_yes_below_no(order: tuple[str, ...], meanings: dict[str, bool]) -> bool:
    """A yes/no column has no below yes, so it would turn such an order round."""
    marks = (str(mark_of(plain(value))) for value in order)
    says = [meanings[mark] for mark in marks if mark in meanings]
    return says != sorted(says)


def _is_no_then_yes(order: tuple[str, ...], meanings: dict[str, bool]) -> bool:
    return [meanings.get(str(mark_of(plain(value)))) for value in order] == [False, True]


def _as_text(raw: RawColumn) -> RawColumn:
    return raw if raw.cells.dtype == TEXT else replace(raw, cells=np.array(raw.spellings(), TEXT))


def _are_two_letter_codes(texts: list[str]) -> bool:
    codes = all(len(text) == 2 and text.isalpha() and text.isupper() for text in texts)
    return codes and bool(texts)


def _yes_no(raw: RawColumn, schema: ColumnSchema, meanings: dict[str, bool]) -> Column:
    spellings = list(map(plain, raw.spellings()))
    silent = [text for text in spellings if mark_of(text) not in (None, *meanings)]
    gaps = [
        gap
        for gap in dict.fromkeys([*schema.gaps, *silent])
        if gap not in meanings.keys() & {BLANK}
    ]
    known = known_cells(raw, gaps)
    says = [meanings[str(mark_of(text))] for text in known.texts]
    if BLANK in meanings:
        values, why = {True: "yes", False: "no"}, "marks beside blanks"
    else:
        values, why = {}, "its marks say yes and no"
        for text, said in zip(known.texts, says):
            values.setdefault(said, text[0] if text[0] in "01" else text)
    truth = tuple(values)
    schema = replace(
        schema,
        type=CellType.YES_NO,
        values=tuple(values.values()),
        gaps=tuple(gaps),
        marks=meanings,
        truth=truth,
        why_type=why,
    )
    return Column(schema, known.coded(raw, [truth.index(each) for each in says], 2))


def _categories(
    raw: RawColumn, schema: ColumnSchema, known: Known, given: tuple[str, ...] = ()
) -> Typed:
    """One value for each different word, or each of a `given` order, in its commonest spelling."""
    if raw.cells.dtype != TEXT:
        raw = _as_text(raw)
        known = known_cells(raw, schema.gaps)
    order: list[str] | None
    if given:
        order, keys = list(given), [given[at or 0] for at in places(known.texts, given)]
    else:
        keys = (
            known.texts
            if schema.exact
            else [*map(identities(known.texts).__getitem__, known.texts)]
        )
        order = _declared_order(raw, known.texts) if raw.declared.type or schema.exact else None
    used = dict.fromkeys(keys)
    positions = {key: at for at, key in enumerate(filter(used.__contains__, order or used))}
    meanings = list(map(positions.__getitem__, keys))
    is_known = known.positions >= 0
    spellings = raw.cells[is_known].tolist()
    counts = np.bincount(raw.codes, minlength=len(raw.cells))[is_known]
    values = [""] * len(positions)
    for at in np.argsort(-counts, kind="stable")[::-1].tolist():
        values[meanings[at]] = spellings[at]
    values = list(map(tidy, values))
    whole = tuple(values[positions[key]] if key in used else key for key in order or ())
    schema = replace(
        schema, type=CellType.CATEGORY, values=tuple(values), ordered=bool(order), order=whole
    )
    column = Column(schema, known.coded(raw, meanings, len(values)))
    try:
        limits.check_names(values)
    except TooLarge as error:
        return Typed(column, f"column {quoted(schema.name)}: {error}")
    return Typed(column)


def _declared_order(raw: RawColumn, texts: list[str]) -> list[str] | None:
    """The categories from least to greatest, if the source orders them or they are plain numbers."""
    used = set(texts)
    if raw.declared.order is not None:
        stated = dict.fromkeys(map(plain, raw.declared.order))
        order = [text for text in stated if text not in (*SURE_GAPS, "*")]
        return order if used.issubset(order) else None
    numbers = read_floats(texts)
    if texts and list(map(number_text, numbers.tolist())) == texts:
        return sorted(used, key=float)
    return None
