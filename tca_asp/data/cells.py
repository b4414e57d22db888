"""Reads a column's cells under its schema. Settling a schema and applying one share these steps."""

import re
from collections.abc import Collection, Sequence
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np

from tca_asp.data.amounts import NO_UNIT, Amounts, read_amounts, read_floats
from tca_asp.data.bits import Flags, Floats, Ints
from tca_asp.data.dates import Dates, read_dates
from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.marks import BLANK, mark_of, pair_of, usually_says_yes
from tca_asp.data.options import Choices
from tca_asp.data.schema import MISSING, STAR, CellType, ColumnSchema
from tca_asp.data.sheet import TEXT, RawColumn, Sheet, narrowed
from tca_asp.data.spelling import all_plain, plain, word

UNSEEN = -3
"""The code of a new row's value that the schema does not have."""
SURE_GAPS = ("?", BLANK)
LIKELY_GAPS = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "<NA>")
"""These are missing too, except among declared categories."""
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")


class Known(NamedTuple):
    """A column's cells, with the missing ones and `*` told from the rest."""

    texts: list[str]
    """The known cells, as plain text. Empty for a frame's floats."""
    positions: Ints
    """For each cell of the raw column: its position among the known, `STAR` or `MISSING`."""

    def coded(self, raw: RawColumn, meanings: Ints | Sequence[int], values: int) -> Ints:
        """Each row's code, given that of each known cell."""
        table = np.append(np.array(meanings, np.int64), [MISSING, STAR])
        return narrowed(table[self.positions], values)[raw.codes]


def known_cells(raw: RawColumn, gaps: Collection[str]) -> Known:
    if raw.cells.dtype != TEXT:
        texts, signs = [], np.where(np.isnan(raw.cells), MISSING, 0)
    else:
        texts = all_plain(raw.cells.tolist())
        meanings = {"*": STAR} | dict.fromkeys(gaps, MISSING)
        signs = np.fromiter(map(meanings.get, texts, repeat(0)), np.int8, len(texts))
        texts = list(compress(texts, (signs == 0).tolist())) if signs.any() else texts
    positions = np.where(signs == 0, np.cumsum(signs == 0) - 1, signs)
    return Known(texts, narrowed(positions, len(signs)))


def amounts_in(raw: RawColumn, known: Known, decimal: str | None, likely: str | None) -> Amounts:
    """The numbers of the known cells. A program's numbers have no style to be guessed."""
    if raw.cells.dtype != TEXT:
        return Amounts(raw.cells[known.positions >= 0])
    if raw.declared.type == "number":
        return Amounts(read_floats(known.texts))
    return read_amounts(known.texts, decimal, likely)


def stand_for_gaps(numbers: Floats, gaps: Sequence[str]) -> Flags:
    """Which numbers are marks of a missing cell, such as -999, however they are spelt."""
    return np.isin(numbers, read_floats(gaps))


def spreadsheet_error(name: str, texts: Sequence[str]) -> str | None:
    error = next(filter(_SPREADSHEET_ERROR.fullmatch, texts), None)
    return error and stray_cell(name, "the error", error)


def stray_cell(name: str, what: str, text: str) -> str:
    return (
        f"column {quoted(name)} holds {what} {quoted(text)}; mend that cell, give "
        f"--na {quoted(text)} if it means missing, or --categories {quoted(name)}"
    )


def doubt_in(name: str, found: Amounts | Dates) -> str | None:
    if found.doubt is None:
        return None
    if isinstance(found, Dates):
        question = "can start with the day or the month"
        answers = "--dates day-first or --dates month-first"
    else:
        question, answers = "can be a fraction or thousands", "--decimal comma or --decimal point"
    return f"column {quoted(name)}: {quoted(found.doubt)} {question}; say which with {answers}"


class NewCells(NamedTuple):
    codes: Ints
    """Each row's position in the schema's values, `STAR`, `MISSING` or `UNSEEN`."""
    rounded: Flags
    """The rows whose number is none of the values, and counts as the nearest."""


def read_new_cells(
    raw: RawColumn, schema: ColumnSchema, sheet: Sheet, choices: Choices
) -> NewCells:
    """Read a column of a sheet of new rows as the schema's own column was read."""
    if raw.fault:
        raise TcaError(raw.fault)
    gaps = [*schema.gaps, *map(plain, (*sheet.na, *choices.na))]
    if schema.type in (CellType.NUMBER, CellType.DATE):
        return _new_numbers(raw, schema, gaps, choices, sheet.decimal)
    if raw.cells.dtype != TEXT:
        raw = RawColumn(raw.name, np.array(raw.spellings(), TEXT), raw.codes)
    known = known_cells(raw, gaps)
    if schema.type is CellType.YES_NO:
        meanings = _new_marks(schema, known.texts)
    else:
        meanings = _new_categories(schema, known.texts)
    return NewCells(known.coded(raw, meanings, len(schema.values)), np.zeros(len(raw.codes), bool))


def _new_marks(schema: ColumnSchema, texts: list[str]) -> list[int]:
    marks = list(map(mark_of, texts))
    says = {
        mark: schema.marks.get(mark, usually_says_yes(mark)) for mark in marks if mark is not None
    }
    pair = pair_of(says.keys() - {BLANK})
    if pair and says[pair[0]] == says[pair[1]]:
        raise TcaError(
            f"column {quoted(schema.name)} holds {pair[0]} and {pair[1]}, which would mean the same; "
            f"write them as the rules' table does: {', '.join(map(quoted, schema.marks))}"
        )
    positions = {truth: at for at, truth in enumerate(schema.truth or ())}
    return [UNSEEN if mark is None else positions.get(says[mark], UNSEEN) for mark in marks]


def _new_categories(schema: ColumnSchema, texts: list[str]) -> list[int]:
    spellings = {plain(value): at for at, value in enumerate(schema.values)}
    words = {} if schema.exact else {word(text): at for text, at in spellings.items()}
    return [
        spellings[text] if text in spellings else words.get(word(text), UNSEEN) for text in texts
    ]


def _new_numbers(
    raw: RawColumn, schema: ColumnSchema, gaps: list[str], choices: Choices, likely: str | None
) -> NewCells:
    known = known_cells(raw, gaps)
    found: Amounts | Dates
    if schema.type is CellType.DATE:
        texts = known.texts or raw.spellings()[: np.count_nonzero(known.positions >= 0)]
        found = read_dates(texts, choices.dates or raw.declared.dates or schema.dates)
        numbers = found.days
    else:
        texts = known.texts
        found = amounts_in(raw, known, choices.decimal, schema.decimal or likely)
        if found.doubt and schema.decimal:
            found = amounts_in(raw, known, schema.decimal, None)
        numbers = found.numbers
        if NO_UNIT not in (found.unit, schema.unit) and found.unit != schema.unit:
            raise TcaError(f"column {quoted(schema.name)} has another unit than the rules' table")
    if doubt := doubt_in(schema.name, found):
        raise TcaError(doubt)
    strays = np.isnan(numbers)
    if schema.cuts is not None and strays.any():
        stray = quoted(texts[int(strays.argmax())])
        raise TcaError(
            f"column {quoted(schema.name)} must hold {schema.type}s, not {stray}; see --na"
        )
    if schema.cuts is not None:
        meanings, rounded = np.searchsorted(schema.cuts, numbers), np.zeros(len(numbers), bool)
    else:
        levels = np.array(schema.levels)
        meanings = np.searchsorted(levels[:-1] / 2 + levels[1:] / 2, numbers)
        rounded = ~np.isin(numbers, levels) & ~strays
    absent = stand_for_gaps(numbers, gaps)
    meanings = np.select([absent, strays], [MISSING, UNSEEN], meanings)
    codes = known.coded(raw, meanings, len(schema.values))
    return NewCells(codes, known.coded(raw, (rounded & ~absent).astype(np.int8), 2) == 1)
