"""Excel workbooks."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from tca_asp.base.errors import TcaError, TooLarge
from tca_asp.files.format import WORKBOOK, Fit, Format, Holds
from tca_asp.files.output import binary_file
from tca_asp.files.source import PathName, Source
from tca_asp.files.workbooks import Area, checked_archive, chosen_sheet, damaged_as, table_of
from tca_asp.schema.frames import cell_text
from tca_asp.schema.sheet import Sheet

_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([\w:]+)"')
_FORMULA = re.compile(
    rb"<(?:\w+:)?c (?P<cell>[^>]*)>\s*<(?:\w+:)?f\b(?P<formula>[^>]*?)(?:/>|>[^<]*<[^>]*>)"
    rb"\s*(?:<(?:\w+:)?v>(?P<value>[^<]*))?"
)
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SHORT_NUMBER = re.compile(r"-?(0|[1-9]\d{0,8})(\.\d{0,5}[1-9])?")


def recognise(source: Source) -> Fit:
    is_workbook = source.data.startswith(b"PK\3\4") and b"xl/" in source.data
    return Fit.SIGNATURE if is_workbook else Fit.NONE


def read(source: Source) -> Sheet:
    import openpyxl

    # openpyxl's warnings are about styles, which we do not read.
    with damaged_as(".xlsx workbook"), warnings.catch_warnings(action="ignore"):
        archive = checked_archive(source)
        book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        with closing(book):
            visible = {page.title: page.sheet_state == "visible" for page in book.worksheets}
            title = chosen_sheet(visible, lambda title: _rows(book[title]), source.sheet)
            # The streaming reader tells of no merges or formulas.
            with book[title]._get_source() as part:
                markup = part.read()
            stale = "xl/workbook.xml" in archive.namelist() and re.search(
                rb'fullCalcOnLoad="(1|true)"', archive.read("xl/workbook.xml")
            )
            merged = list(map(_area, _MERGE.findall(markup)))
            return table_of(
                _rows(book[title]), source, title, merged, _uncomputed(markup, stale=bool(stale))
            )


def _rows(page: Any) -> Iterator[list[Any]]:
    page.reset_dimensions()  # The size that a file declares is often wrong.
    for number, values in enumerate(page.iter_rows(values_only=True), 1):
        if number > _MOST_ROWS:
            raise TooLarge(f"the sheet has more than Excel's {_MOST_ROWS:,} rows")
        yield [_unescaped(value) if isinstance(value, str) else value for value in values]


def _unescaped(text: str) -> str:
    """Excel writes a carriage return as `_x000D_`."""
    return _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text) if "_x" in text else text


def _area(reference: bytes) -> Area:
    from openpyxl.utils import range_boundaries

    left, top, right, bottom = range_boundaries(reference.decode())
    return Area(top, left, bottom, right)


def _uncomputed(markup: bytes, *, stale: bool) -> list[Area]:
    """The formulas without a value. XlsxWriter saves 0 for each, and marks the workbook `stale`."""
    formulas = list(_FORMULA.finditer(markup)) if re.search(rb"[<:]f[ >/]", markup) else []
    placeholders = stale and all(found["value"] in (None, b"", b"0") for found in formulas)
    areas = []
    for found in formulas:
        if placeholders or not (found["value"] or b't="str"' in found["cell"]):
            spilled = b't="array"' in found["formula"] and re.search(
                rb'\bref="([\w:]+)"', found["formula"]
            )
            if place := spilled or re.search(rb'\br="(\w+)"', found["cell"]):
                areas.append(_area(place[1]))
    return areas


def write(sheet: Sheet, path: PathName) -> None:
    import openpyxl

    if path == "-":
        raise TcaError("xlsx output needs a file name")
    if sheet.size >= _MOST_ROWS or len(sheet.columns) >= _MOST_COLUMNS:
        raise TooLarge(
            f"a workbook holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns"
        )
    with binary_file(path) as file:
        book = openpyxl.Workbook(write_only=True)
        page = book.create_sheet("table")

        def cell(text: str) -> Any:
            if _SHORT_NUMBER.fullmatch(text) and cell_text(float(text)) == text:
                return float(text)
            escaped = _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            written = openpyxl.cell.WriteOnlyCell(page, escaped or None)
            written.data_type = "s"  # Never a formula.
            return written

        for row in sheet.rows():
            page.append([cell(text) for text in row])
        book.save(file)


FORMAT = Format(
    "xlsx",
    (".xlsx", ".xlsm"),
    read,
    recognise,
    binary=True,
    write=write,
    holds=Holds.UNKNOWN | Holds.VALUES,
    takes=WORKBOOK,
)
