"""The steps of reading a column's cells, which settling a schema and applying one share."""

import re
from collections.abc import Collection, Sequence
from itertools import compress, repeat
from typing import NamedTuple

import numpy as np

from tca_asp.base.errors import quoted
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Floats, Ints
from tca_asp.names.spelling import all_plain
from tca_asp.schema.amounts import Amounts, read_amounts, read_floats
from tca_asp.schema.columns import MISSING, STAR, code_table
from tca_asp.schema.dates import Dates
from tca_asp.schema.marks import BLANK, marks_of
from tca_asp.schema.sheet import FEW_TEXTS, TEXT, RawColumn, narrowed

SURE_GAPS = ("?", BLANK)
LIKELY_GAPS = ("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "<NA>")
"""These are missing too, except among declared categories."""
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")


class Known(NamedTuple):
    """A column's cells, with the missing ones and `*` told from the rest."""

    texts: list[str]
    """The known cells, as plain text. Empty for floats."""
    positions: Ints
    """For each cell of the raw column: its position among the known, `STAR` or `MISSING`."""

    def coded(self, raw: RawColumn, meanings: Ints | Sequence[int], values: int) -> Ints:
        """Each row's code, given that of each known cell."""
        codes = code_table(meanings, values)
        if len(meanings) < len(self.positions):
            codes = codes.take(self.positions)
        return codes.take(raw.codes)


def known_cells(raw: RawColumn, gaps: Collection[str]) -> Known:
    if raw.cells.dtype != TEXT:
        texts, signs = [], np.isnan(raw.cells) * np.int8(MISSING)
    else:
        texts = all_plain(raw.cells.tolist())
        meanings = {"*": STAR} | dict.fromkeys(gaps, MISSING)
        signs = np.fromiter(map(meanings.get, texts, repeat(0)), np.int8, len(texts))
        texts = list(compress(texts, (signs == 0).tolist())) if signs.any() else texts
    return Known(texts, positions_of_known(signs))


def positions_of_known(signs: Ints) -> Ints:
    """Each 0 replaced by the number of those before it, and `MISSING` and `STAR` as they are."""
    known = signs == 0
    if known.all():
        return narrowed(np.arange(len(signs), dtype=np.int32), len(signs))
    positions = narrowed(signs, len(signs))
    positions[known] = np.arange(np.count_nonzero(known), dtype=positions.dtype)
    return positions


def marks_in(raw: RawColumn, na: Collection[str]) -> frozenset[str] | None:
    """The marks and blanks of a column that holds nothing else but missing cells."""
    if len(raw.cells) > FEW_TEXTS or raw.cells.dtype != TEXT:
        return None
    return marks_of(set(all_plain(raw.cells.tolist())) - {"*", "?", *LIKELY_GAPS, *na})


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
    return Message(
        "column {} holds {} {}; mend that cell, give {na:{}} if it means missing, or "
        "{categories:{}}",
        quoted(name),
        what,
        quoted(text),
        quoted(text),
        quoted(name),
    )


def doubt_in(name: str, found: Amounts | Dates) -> str | None:
    if found.doubt is None:
        return None
    if isinstance(found, Dates):
        question = "can start with the day or the month"
        answers = Message("{dates:day-first} or {dates:month-first}")
    else:
        question, answers = (
            "can be a fraction or thousands",
            Message("{decimal:comma} or {decimal:point}"),
        )
    return Message(
        "column {}: {} {}; say which with {}", quoted(name), quoted(found.doubt), question, answers
    )
