"""Finds the table in a grid of cells: under any title, without empty rows and columns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, dropwhile, islice
from statistics import median_low

import numpy as np

from tca_asp.base.errors import TcaError, counted, quoted
from tca_asp.base.message import Message
from tca_asp.files.header import FirstRow, is_second_header, judge_first_row
from tca_asp.files.source import Source
from tca_asp.names.spelling import plain
from tca_asp.schema.marks import mark_of, usually_says_yes
from tca_asp.schema.sheet import FEW_TEXTS, RawColumn, Sheet, default_names

Row = tuple[int, list[str]]
"""A line number and that line's cells."""

_HEAD = 200
_TOTALS = re.compile(
    r"(?:(?:grand |sub)?totals?|sum|count|mean|average|[合总小]计|平均值?):?", re.I
)
_REMARK = re.compile(
    r"(?i:(?:data )?sources?|notes?|(?:数据|资料)?来源|说明|备?注) ?\d?:|[*#†] \w|(?:Table |表 ?)\d"
)


def find_table(
    grid: Iterable[Row],
    source: Source,
    origin: str,
    *,
    positional: bool = False,
    headless: bool = False,
) -> Sheet:
    """In a `positional` grid, such as a workbook, a cell's column is never in doubt. A `headless`
    one usually has no header."""
    rows = dropwhile(lambda row: row[0] <= (source.skip or 0) or not _reach(row[1]), grid)
    head = [row for at, row in enumerate(islice(rows, _HEAD)) if not _is_rule(row[1], at)]
    if not head:
        raise TcaError("the file holds no table")
    guesses_titles = source.skip is None and source.header is not False
    start = _title_rows(head) if guesses_titles else 0
    if source.skip is None and source.header is False and (title := _title_above_data(head)):
        raise title_refusal(title)
    if _has_header(head, start, source, positional=positional, headless=headless):
        origin += f", header on line {head[start][0]}" if start else ""
        (line, names), head = head[start], head[start + 1 :]
        widened = _widened(line, names, _filled(head), source, positional=positional)
        origin += ", header one field short" if widened[0] != names[0] else ""
        names, headless = widened, False
        if source.header is None:
            _refuse_second_header(line, names, head)
    else:
        width = max(_reach(cells) for _, cells in head)
        names, headless = list(default_names(width, "c")), True
        origin += ", no header"
    body = _Body(names)
    whole = Sheet.from_rows(names, body.rows(chain(head, rows)))
    sheet = body.checked(whole, source, positional=positional)
    if skipped := len(body.empty) - body.kept_empty:
        origin += f", {counted(skipped, 'empty row')} skipped"
    return replace(sheet.without_unused_columns(), origin=origin, headless=headless)


def title_refusal(line: int) -> TcaError:
    template = "line {} looks like a title; give {skip:{}} to pass it, or {skip:0} if it is data"
    return TcaError(Message(template, line, line))


def _reach(cells: list[str]) -> int:
    """The number of cells up to the last that is not blank."""
    return next((at for at in range(len(cells), 0, -1) if cells[at - 1].strip()), 0)


def _filled(rows: list[Row]) -> list[list[str]]:
    return [cells for _, cells in rows if _reach(cells)]


def _is_rule(cells: list[str], position: int) -> bool:
    """Whether this is the line under the header of a Markdown table.

    Single dashes could be cells, so they count only in the second row, and between outer bars.
    """
    if position == 1 and len(cells) > 2 and not (cells[0] + cells[-1]).strip():
        cells = ["---" if cell.strip() == "-" else cell or "x" for cell in cells[1:-1]]
    text = "".join(cells)
    return bool(re.search("---|:-|-:", text)) and not text.strip("-: ")


def _title_rows(head: list[Row]) -> int:
    """How many rows stand above the header: those that fill far less than the table's width."""
    filled = _filled(head)
    # A row that is far too long is a fault, and must not make titles of the rows above it.
    usual = median_low(map(len, filled[(len(filled) - 1) // 2 :]))
    width = max(_reach(cells) for cells in filled if len(cells) <= 2 * usual or cells is filled[0])
    for at, (_, cells) in enumerate(head[:-1]):
        if not _is_title(cells, head[at + 1][1], width):
            return at
    return len(head) - 1 if _reach(head[-1][1]) == width > 1 else 0


def _title_above_data(head: list[Row]) -> int:
    """The last line of a title above rows without a header, or 0. An object with few crosses is
    short too, so a title must also lack the separators or stand above numbers."""
    start = _title_rows(head)
    first, rows = head[0][1], _filled(head[start:])
    if not start or not rows:
        return 0
    above_values = all(_is_cell_value(cells[0]) for cells in rows) and not _is_cell_value(first[0])
    is_short = len(first) < min(map(len, rows)) and not any(map(_is_cell_value, first))
    return (
        max(line for line, cells in head[:start] if _reach(cells))
        if above_values or is_short
        else 0
    )


def _is_title(cells: list[str], following: list[str], width: int) -> bool:
    if width <= 1:
        return False
    if width == 2:
        # One name above `object,value` rows is a header that is one field short.
        heads_data = len(following) == 2 and _reach(following) and _is_cell_value(following[1])
        return _reach(cells) <= 1 and not heads_data
    filled = sum(bool(cell.strip()) for cell in cells)
    is_apart = not _reach(following) or "".join(cells).startswith("# ")
    return filled <= 1 or 2 * filled < width or (len(cells) != width and is_apart)


def _is_cell_value(text: str) -> bool:
    return mark_of(plain(text)) is not None or plain(text).replace(".", "", 1).isdigit()


def _has_header(
    head: list[Row], start: int, source: Source, *, positional: bool, headless: bool
) -> bool:
    if source.header is not None:
        return source.header
    (line, first), rows = head[start], _filled(head[start + 1 :])
    if not positional and _is_short(first, rows):
        first = ["", *first]
    margin = min(
        next(at for at, cell in enumerate(cells) if cell.strip()) for cells in [first, *rows]
    )
    reach = max(map(_reach, [first, *rows]))
    verdict = judge_first_row(
        first[margin:reach], [cells[margin:] for cells in rows], headless=headless
    )
    if verdict is FirstRow.UNSURE or (verdict is FirstRow.DATA and start and not headless):
        title = start and _title_above_data(head)
        raise TcaError(
            Message(
                "line {} may be data or column names; give {}{header:False} or {header:True}. If "
                "the lines list attributes, give {input_format:baskets} or pairs",
                line,
                Message("{skip:{}} with ", title) if title else "",
            )
        )
    return verdict is FirstRow.HEADER


def _refuse_second_header(upper: int, names: list[str], head: list[Row]) -> None:
    (line, cells), *rest = [row for row in head if _reach(row[1])] or [(0, [])]
    if is_second_header(names, cells, _filled(rest)):
        raise TcaError(
            Message(
                "line {} looks like a second header, or a row of units or types; remove one of the "
                "two, give {skip:{}} to pass the upper one, or {header:True} if it is data",
                line,
                upper,
            )
        )


def _widened(
    line: int, names: list[str], rows: list[list[str]], source: Source, *, positional: bool
) -> list[str]:
    """The header, with a blank for each column that it leaves out."""
    if positional or (source.id is not None and _is_short(names, rows)):
        return names + [""] * (max(map(len, rows), default=0) - len(names))
    return (
        ["", *names] if _is_short(names, rows) and _starts_with_names(line, names, rows) else names
    )


def _is_short(names: list[str], rows: list[list[str]]) -> bool:
    return bool(names[0].strip()) and set(map(len, rows)) == {len(names) + 1}


def _starts_with_names(line: int, names: list[str], rows: list[list[str]]) -> bool:
    """Whether the column without a header is the first, as R writes it, or is an empty last one."""
    lasts = [cells[-1].strip() for cells in rows]
    header_has_names = names[0].strip().casefold() in ("id", "name")
    firsts_differ = len({cells[0] for cells in rows}) == len(rows)
    if not any(lasts) and (header_has_names or not firsts_differ):
        return False
    decimal_commas = len(names) == 1 and all("".join(cells).strip("-").isdigit() for cells in rows)
    if any(
        cell.lstrip().startswith(("[", "{", "(")) and cell.rstrip()[-1] not in "]})"
        for cell in rows[0]
    ):
        raise TcaError(
            f"line {line + 1} has a separator inside brackets; put such a value in quotes"
        )
    lasts_are_cells = any(lasts) and (all(lasts) or all(map(_is_cell_value, lasts)))
    if lasts_are_cells and firsts_differ and not header_has_names and not decimal_commas:
        return True
    raise TcaError(
        Message(
            "line {}: the header is one field short; give {id} if the last column is the one "
            "without a header, or start the header with a separator if it is the first",
            line,
        )
    )


class _Body:
    """Evens out the rows, and remembers what can be judged only once the columns are known."""

    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.empty: list[int] = []
        """The positions of the rows without a cell."""
        self.kept_empty = 0
        self._short: list[Row] = []
        """The two shortest of the rows with too few fields."""
        self._last: Row = 0, []
        self._last_position = -1

    def rows(self, grid: Iterable[Row]) -> Iterator[list[str]]:
        width, count = len(self.names), 0
        for row in grid:
            line, cells = row
            if len(cells) != width or not cells[0].strip():
                reach = _reach(cells)
                if reach > width:
                    raise self._uneven(line, reach)
                if not reach and len(cells) < width > 1:
                    continue
                if not reach:
                    self.empty.append(count)
                    count += 1
                    yield [""] * width
                    continue
                if len(cells) < width:
                    self._short = sorted([*self._short, row], key=lambda row: len(row[1]))[:2]
                cells = cells[:width] + [""] * (width - len(cells))
            elif width > 2 and cells == self.names:
                raise TcaError(f"line {line} repeats the header; remove it")
            self._last, self._last_position = row, count
            count += 1
            yield cells

    def checked(self, sheet: Sheet, source: Source, *, positional: bool) -> Sheet:
        """Only in a cross table may a row leave out its last cells, or consist of blanks."""
        for line, cells in self._short[:1]:
            if not all(map(_is_crosses, sheet.columns[len(cells) :])):
                raise self._uneven(line, len(cells))
        if source.id is None:
            self._refuse_footer(sheet)
        if self.empty and all(map(_is_crosses, sheet.without_unused_columns().columns)):
            dropped = []
        elif source.to_classify:  # Blank lines and a sheet's unused rows may trail.
            may_trail = positional or len(self.names) == 1
            dropped = [at for at in self.empty if may_trail and at > self._last_position]
        else:
            dropped = self.empty
        self.kept_empty = len(self.empty) - len(dropped)
        return sheet.take(np.delete(np.arange(sheet.size), dropped)) if dropped else sheet

    def _refuse_footer(self, sheet: Sheet) -> None:
        line, cells = self._last
        first, *others = [plain(cell) for cell in cells if cell.strip()] or [""]
        alone = not others and len(self.names) > 1 and sheet.size > 1
        only_short_row = self._short == [self._last] and len(cells) == 1
        sums = any(map(str.isdigit, "".join(others))) and cells[0].strip()
        if sums and _TOTALS.fullmatch(first):
            what = "a row of totals"
        elif alone and (_REMARK.match(first) or (only_short_row and _is_longest(first, sheet))):
            what = "a remark below the table"
        else:
            return
        raise TcaError(
            Message("line {} looks like {}; remove it, or give {id:COL} to keep it", line, what)
        )

    def _uneven(self, line: int, fields: int) -> TcaError:
        start = quoted(", ".join(self.names[:3]))
        return TcaError(
            Message(
                "line {} has {}, but the table that starts {} has {}; mend that, or see {skip}, "
                "{delimiter} and {input_format}",
                line,
                counted(fields, "field"),
                start,
                len(self.names),
            )
        )


def _is_longest(name: str, sheet: Sheet) -> bool:
    """Whether a row's name is clearly longer than all other names."""
    others = (cell for cell in map(plain, sheet.columns[0].cells.tolist()) if cell != name)
    return len(name) > 1.5 * max(map(len, others), default=0)


def _is_crosses(column: RawColumn) -> bool:
    cells = {plain(cell) for cell in column.cells[:FEW_TEXTS].tolist()} - {"", "?", "*"}
    return all(usually_says_yes(mark_of(cell) or "") for cell in cells)
