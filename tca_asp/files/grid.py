"""Finds the table in a grid of cells: under any title, without empty rows and columns."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice

import numpy as np

from tca_asp.data.cells import truth_of
from tca_asp.data.errors import TcaError, counted, quoted
from tca_asp.data.frames import default_names
from tca_asp.data.sheet import FEW_TEXTS, RawColumn, Sheet
from tca_asp.files.source import Source

Row = tuple[int, list[str]]
"""A line number and that line's cells."""

_HEAD = 200
_TOTALS = ("total", "totals", "grand total", "sum", "合计", "总计")


def find_table(
    grid: Iterable[Row], source: Source, origin: str, *, positional: bool = False
) -> Sheet:
    """In a `positional` grid, such as a workbook, a cell's column is never in doubt."""
    rows = dropwhile(lambda row: row[0] <= (source.skip or 0) or not _reach(row[1]), grid)
    head = list(islice(rows, _HEAD))
    if not head:
        raise TcaError("the file holds no table")
    if source.header is False:
        names = list(default_names(max(_reach(cells) for _, cells in head), "c"))
        origin += ", no header"
    else:
        start = 0 if source.skip is not None else _title_rows(head)
        origin += f", header on line {head[start][0]}" if start else ""
        (line, names), head = head[start], head[start + 1 :]
        filled = [cells for _, cells in head if _reach(cells)]
        if positional or source.id_given:
            names = names + [""] * (max(map(len, filled), default=0) - len(names)) * (
                positional or _is_short(names, filled)
            )
        elif _is_short(names, filled) and _starts_with_names(line, names, filled):
            names, origin = ["", *names], f"{origin}, header one field short"
    body = _Body(names)
    sheet = Sheet.from_rows(names, body.rows(chain(head, rows)))
    size, sheet = sheet.size, body.checked(sheet)
    origin += f", {counted(size - sheet.size, 'empty row')} skipped" * (size > sheet.size)
    if body.last[1].strip().casefold() in _TOTALS and not source.id_given:
        raise TcaError(
            f"line {body.last[0]} looks like a row of totals; remove it, or give --id COL to keep it"
        )
    if source.header is None and _header_is_data(names, sheet):
        raise TcaError(
            f"line {line} looks like data, not column names; give --no-header, "
            "--input-format pairs for object,attribute pairs, or --header if it is the header"
        )
    used = [column for column in sheet.columns if column.name or not _is_blank(column)]
    if sheet.columns and not sheet.size and not sheet.columns[0].name:
        used.insert(0, sheet.columns[0])
    return replace(sheet, columns=tuple(used), origin=origin)


def _reach(cells: list[str]) -> int:
    """The number of cells up to the last that is not blank."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _title_rows(head: list[Row]) -> int:
    """How many rows stand above the header: those that fill far less than the table's width."""
    width = max(_reach(cells) for _, cells in head)
    for at, (_, cells) in enumerate(head[:-1]):
        filled = sum(bool(cell.strip()) for cell in cells)
        following = head[at + 1][1]
        if width == 2:
            # One name above `object,value` rows is a header that is one field short.
            is_data = (
                len(following) == 2 and _reach(following) and _is_cell_value(following[1].strip())
            )
            title = _reach(cells) <= 1 and not is_data
        else:
            apart = len(cells) != width and (
                not _reach(following) or "".join(cells).startswith("# ")
            )
            title = width > 2 and (filled <= 1 or 2 * filled < width or apart)
        if not title:
            return at
    return len(head) - 1 if _reach(head[-1][1]) == width > 1 else 0


def _is_cell_value(text: str) -> bool:
    return not text or truth_of(text) is not None or text.replace(".", "", 1).isdigit()


def _is_short(names: list[str], rows: list[list[str]]) -> bool:
    return bool(names[0].strip()) and set(map(len, rows)) == {len(names) + 1}


def _starts_with_names(line: int, names: list[str], rows: list[list[str]]) -> bool:
    """Whether the column without a header is the first, as R writes it, or is an empty last one."""
    lasts = [cells[-1].strip() for cells in rows]
    header_has_names = names[0].strip().casefold() in ("id", "name")
    if not any(lasts) and (header_has_names or len({cells[0] for cells in rows}) < len(rows)):
        return False
    if any(lasts) and not header_has_names and (all(lasts) or all(map(_is_cell_value, lasts))):
        return True
    raise TcaError(
        f"line {line}: the header is one field short; give --id if the last column is the one "
        "without a header, or start the header with a separator if it is the first"
    )


class _Body:
    """Evens out the rows, and remembers what can be judged only once the columns are known."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.empty: list[int] = []
        self.last = 0, ""
        self.shortest: tuple[int, int] = (len(names), 0)

    def rows(self, grid: Iterable[Row]) -> Iterator[list[str]]:
        width, count = len(self.names), 0
        for line, cells in grid:
            if len(cells) != width or not cells[0].strip():
                reach = _reach(cells)
                if reach > width:
                    raise self._uneven(line, reach)
                if (
                    (not reach and len(cells) < max(width, 2))
                    or cells == ["```"]
                    or _is_rule(cells)
                ):
                    continue
                if not reach:
                    self.empty.append(count)
                self.shortest = min(self.shortest, (len(cells), line))
                cells = cells[:width] + [""] * (width - len(cells))
            elif width > 2 and cells == self.names:
                raise TcaError(f"line {line} repeats the header; remove it")
            if cells[0]:
                self.last = line, cells[0]
            count += 1
            yield cells

    def checked(self, sheet: Sheet) -> Sheet:
        """Only in a cross table may a row leave out its last cells, or consist of blanks."""
        fields, line = self.shortest
        if not all(map(_is_crosses, sheet.columns[fields:])):
            raise self._uneven(line, fields)
        if self.empty and not all(map(_is_crosses, sheet.columns)):
            return sheet.take(np.delete(np.arange(sheet.size), self.empty))
        return sheet

    def _uneven(self, line: int, fields: int) -> TcaError:
        start = quoted(", ".join(self.names[:3]))
        return TcaError(
            f"line {line} has {counted(fields, 'field')}, but the table that starts {start} has "
            f"{len(self.names)}; mend that, or see --skip and --delimiter"
        )


def _is_rule(cells: list[str]) -> bool:
    """Whether this is the line under the header of a Markdown table."""
    return "---" in "".join(cells) and not "".join(cells).strip("-: ")


def _is_blank(column: RawColumn) -> bool:
    return not any(_some_cells(column))


def _is_crosses(column: RawColumn) -> bool:
    return all(cell in ("", "?", "*") or truth_of(cell) for cell in _some_cells(column))


def _some_cells(column: RawColumn) -> list[str]:
    """The column's different cells, or the first few thousand."""
    return [str(cell).strip() for cell in column.cells[:FEW_TEXTS].tolist()]


def _header_is_data(names: list[str], sheet: Sheet) -> bool:
    """Whether each supposed name is a value of its own column, or a number with a fraction."""
    named = [(name.strip(), column) for name, column in zip(names, sheet.columns)]
    judged = named[1:] if len(named) > 2 else named
    return len(judged) > 1 and all(
        name in _some_cells(column) or ("." in name and name.replace(".", "", 1).isdigit())
        for name, column in judged
    )
