"""Excel workbooks."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.worksheet.cell_range import CellRange

from tca_asp.data import limits
from tca_asp.data.errors import TcaError, TooLarge, listed, quoted, unknown_name
from tca_asp.data.frames import cell_text
from tca_asp.data.sheet import Sheet
from tca_asp.files.cex import NOT_XML
from tca_asp.files.grid import Row, find_table
from tca_asp.files.source import Source

_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 16_384
_UNSAVED_FORMULA = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
)


def read(source: Source) -> Sheet:
    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
                raise TooLarge(
                    f"the workbook unpacks to more than the limit of {limits.WORKBOOK_BYTES >> 20} MB"
                )
        with warnings.catch_warnings(
            action="ignore"
        ):  # They are about styles, which we do not read.
            book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
            with closing(book):
                page = _chosen_sheet(book, source.sheet)
                return find_table(
                    _unmerged(page, source),
                    source,
                    f"workbook (sheet {page.title})",
                    positional=True,
                )
    except TcaError:
        raise
    except (
        Exception
    ) as error:  # openpyxl lets through whatever its parsers raise on a damaged file.
        raise TcaError(f"this is not a readable .xlsx workbook ({error!r:.80})") from None


def _chosen_sheet(book: Any, name: str | None) -> Any:
    pages = {page.title: page for page in book.worksheets}
    if name is not None:
        if name not in pages:
            raise unknown_name(name, "sheet", pages)
        return pages[name]
    visible = [page for page in pages.values() if page.sheet_state == "visible"]
    # A sheet of notes has one column; a table has more.
    tables = [
        page for page in visible if any(sum(map(bool, cells)) > 1 for _, cells in _rows(page))
    ]
    if len(tables) > 1:
        raise TcaError(
            f"several sheets hold a table ({listed([page.title for page in tables])}); choose with --sheet"
        )
    return (tables or visible)[0]


def _rows(page: Any) -> Iterator[Row]:
    page.reset_dimensions()  # The size that a file declares is often wrong.
    width = 0
    for number, values in enumerate(page.iter_rows(values_only=True), 1):
        if number > _MOST_ROWS:
            raise TooLarge(f"the sheet has more than Excel's {_MOST_ROWS:,} rows")
        cells = [_text(value) for value in values]
        width = max(width, len(cells))
        limits.check_cells(number, width)
        # A workbook leaves out empty cells at the end of a row; they are not missing fields.
        yield number, cells + [""] * (width - len(cells))


def _unmerged(page: Any, source: Source) -> Iterator[Row]:
    """The rows as the sheet shows them. The streaming reader tells of no merges or formulas."""
    with page._get_source() as part:
        markup = part.read()
    if unsaved := _UNSAVED_FORMULA.search(markup):
        raise TcaError(
            f"the formula in {unsaved[1].decode()} has no saved value; open and save the workbook"
        )
    merges: dict[int, list[CellRange]] = {}
    for reference in re.findall(rb'<mergeCell ref="([\w:]+)"', markup):
        merges.setdefault((merge := CellRange(reference.decode())).min_row, []).append(merge)
    running: list[tuple[CellRange, str]] = []
    for number, cells in _rows(page):
        for merge in merges.get(number, ()):
            if merge.min_col == merge.max_col <= len(cells):
                running.append((merge, cells[merge.min_col - 1]))
            elif sum(map(bool, cells)) > 1 and number > (source.skip or 0):
                raise TcaError(
                    f"{merge} is merged across columns; unmerge it, or give --skip if it is a title"
                )
        running = [(merge, text) for merge, text in running if number <= merge.max_row]
        for merge, text in running:
            cells[merge.min_col - 1] = text
        yield number, cells


def _text(value: object) -> str:
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else cell_text(value)


def write(sheet: Sheet, file: BinaryIO) -> None:
    if sheet.size >= _MOST_ROWS or len(sheet.columns) >= _MOST_COLUMNS:
        raise TooLarge(
            f"a workbook holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns"
        )
    rows = list(sheet.rows())
    for text in (text for row in rows for text in row if NOT_XML.search(text)):
        raise TcaError(f"a workbook cannot hold the control character in {quoted(text)}")
    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet("table")

    def cell(text: str) -> Any:
        if (
            re.fullmatch(r"-?(0|[1-9]\d{0,8})(\.\d{0,5}[1-9])?", text)
            and cell_text(float(text)) == text
        ):
            return float(text)
        written = WriteOnlyCell(page, text or None)
        written.data_type = "s"  # Never a formula.
        return written

    for row in rows:
        page.append([cell(text) for text in row])
    book.save(file)
