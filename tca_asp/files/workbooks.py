"""What all workbooks share: choosing a sheet, merged cells, and formulas without a value."""

import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, TooLarge, listed, unknown_name
from tca_asp.base.message import Message
from tca_asp.files.grid import Row, find_table
from tca_asp.files.source import Source
from tca_asp.schema.frames import cell_text
from tca_asp.schema.sheet import RawColumn, Sheet

_UNCOMPUTED = "\ufffe"
"""Stands before the place of a formula that has no value. No workbook's text can hold it."""


class Area(NamedTuple):
    """A range of cells, counted from 1."""

    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        return f"{_place(self.top, self.left)}:{_place(self.bottom, self.right)}"


def _place(row: int, column: int) -> str:
    letters = ""
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row}"


@contextmanager
def damaged_as(what: str) -> Iterator[None]:
    """The libraries let through whatever their parsers raise on a damaged file."""
    try:
        yield
    except (TcaError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:  # A panic in Rust is no `Exception`.
        raise TcaError(f"this is not a readable {what} ({error!r:.80})") from None


def checked_archive(source: Source) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
        raise TooLarge(
            f"the workbook unpacks to more than the limit of {limits.WORKBOOK_BYTES >> 20} MB"
        )
    return archive


def chosen_sheet(
    visible: Mapping[str, bool], rows_of: Callable[[str], Iterable[Iterable[Any]]], name: str | None
) -> str:
    """The sheet that the user named, or else the one visible sheet that holds a table."""
    if name is not None:
        if name not in visible:
            raise unknown_name(name, "sheet", visible)
        return name
    shown = [title for title, is_shown in visible.items() if is_shown]
    # A sheet of notes has one column; a table has more.
    tables = [
        title
        for title in shown
        if any(sum(cell not in (None, "") for cell in row) > 1 for row in rows_of(title))
    ]
    if len(tables) > 1:
        raise TcaError(
            Message("several sheets hold a table ({}); choose with {sheet}", listed(tables))
        )
    return (tables or shown)[0]


def table_of(
    rows: Iterable[Iterable[Any]],
    source: Source,
    title: str,
    merged: Iterable[Area],
    uncomputed: Iterable[Area],
) -> Sheet:
    """The table on a sheet, as the sheet shows it."""
    grid = _unmerged(_with_uncomputed(_texts(rows), uncomputed), merged, source)
    sheet = find_table(grid, source, f"workbook (sheet {title})", positional=True)
    for column in sheet.columns:
        if column.name.startswith(_UNCOMPUTED):
            raise TcaError(_no_value(column.name))
    return replace(sheet, columns=tuple(map(_faulted, sheet.columns)))


def _texts(rows: Iterable[Iterable[Any]]) -> Iterator[Row]:
    width = 0
    for number, values in enumerate(rows, 1):
        cells = ["" if value is None else cell_text(value) for value in values]
        width = max(width, len(cells))
        limits.check_cells(number, width)
        # A workbook leaves out empty cells at the end of a row; they are not missing fields.
        yield number, cells + [""] * (width - len(cells))


def _with_areas(rows: Iterable[Row], areas: Iterable[Area]) -> Iterator[tuple[Row, list[Area]]]:
    """Each row with the areas that lie on it."""
    starting: dict[int, list[Area]] = {}
    for area in areas:
        starting.setdefault(area.top, []).append(area)
    running: list[Area] = []
    for row in rows:
        running = [area for area in (*running, *starting.get(row[0], ())) if row[0] <= area.bottom]
        yield row, running


def _with_uncomputed(rows: Iterable[Row], areas: Iterable[Area]) -> Iterator[Row]:
    for (number, cells), running in _with_areas(rows, areas):
        for area in running:
            cells += [""] * (area.left - len(cells))
            for column in range(area.left, min(area.right, len(cells)) + 1):
                cells[column - 1] = _UNCOMPUTED + _place(area.top, area.left)
        yield number, cells


def _unmerged(rows: Iterable[Row], areas: Iterable[Area], source: Source) -> Iterator[Row]:
    above: list[str] = []
    for (number, cells), running in _with_areas(rows, areas):
        for area in running:
            if area.left == area.right <= len(above) and number > area.top:
                cells[area.left - 1] = above[area.left - 1]
            elif (
                area.left < area.right and sum(map(bool, cells)) > 1 and number > (source.skip or 0)
            ):
                raise TcaError(
                    Message(
                        "{} is merged across columns; unmerge it, or give {skip:{}} if it is a title",
                        area,
                        area.bottom,
                    )
                )
        above = cells
        yield number, cells


def _faulted(column: RawColumn) -> RawColumn:
    cell = next((text for text in column.cells.tolist() if text.startswith(_UNCOMPUTED)), None)
    return column if cell is None else replace(column, fault=_no_value(cell))


def _no_value(cell: str) -> str:
    place = cell.removeprefix(_UNCOMPUTED)
    return (
        f"the formula in {place} has no saved value; open the workbook in a spreadsheet and save it"
    )


def read_with_calamine(
    source: Source, areas: Callable[[Any], tuple[list[Area], list[Area]]], *, merges: bool
) -> Sheet:
    """`areas` gives a calamine sheet's merged cells and its formulas without a value."""
    from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(source.data))

    def page(title: str) -> Any:
        return book.get_sheet_by_name(title, load_merged_cells=merges)

    def rows(title: str) -> Iterator[list[Any]]:
        for row in page(title).to_python(skip_empty_area=False, preserve_errors=True):
            yield [cell.value if isinstance(cell, CellError) else cell for cell in row]

    visible = {
        each.name: each.visible == SheetVisibleEnum.Visible
        for each in book.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet
    }
    title = chosen_sheet(visible, rows, source.sheet)
    return table_of(rows(title), source, title, *areas(page(title)))
