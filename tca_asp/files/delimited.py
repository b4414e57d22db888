"""Lines of fields with a separator between them: which separator, and the rows that it gives."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

import numpy as np

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message
from tca_asp.files.grid import Row, find_table
from tca_asp.files.output import text_output
from tca_asp.files.source import PathName, Source
from tca_asp.schema.sheet import RawColumn, Sheet

SPACES, ANY_COMMA = " ", "，"
_NAMES = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_NAMES |= {ANY_COMMA: "full-width comma", "；": "full-width semicolon", SPACES: "space"}
_QUOTED = re.compile(r'"[^"]*"')
_WIDE_COMMA = re.compile(rf"({_QUOTED.pattern})|，")
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[-+](?![\d.]*(?:[eE][-+]?\d+)?\Z))")
_WHITE_SPACE = str.maketrans("\t\xa0\u3000", "   ")
_NO_ROW = re.compile(r"```.*|sep=.?")
"""A Markdown fence, or the line that tells Excel the separator."""
_FOREIGN_FIELD = re.compile(r"(?:^|\s)(?:[&\[\]<>{}=]|\\\S+|\d+:\S+\s+\d+:\S+\s*$)(?:\s|$)")
"""Between spaces, these belong to LaTeX, LIBSVM or another format, and to no plain table."""
_END = "\0end"


def read_table(source: Source, title: str, *, headless: bool = False) -> Sheet:
    """The table in delimited text. With `headless`, the format usually has no header."""
    delimiter = choose_delimiter(source)
    if (
        delimiter == SPACES
        and source.delimiter is None
        and _FOREIGN_FIELD.search("".join(source.head[:1]))
    ):
        raise TcaError(
            Message("its format is unknown; name it with {input_format}, or give {delimiter:space}")
        )
    origin = source.origin(title, _NAMES.get(delimiter, repr(delimiter)))
    sheet = find_table(read_rows(source, delimiter), source, origin, headless=headless)
    columns = tuple(map(_unguarded_column, sheet.columns))
    return replace(sheet, columns=columns, decimal="comma" if delimiter == ";" else None)


def choose_delimiter(source: Source) -> str:
    """The separator that splits the most of the first lines, and splits them most evenly."""
    if source.delimiter is not None:
        named = {name: mark for mark, name in _NAMES.items()} | {"\\t": "\t"}
        delimiter = named.get(source.delimiter, source.delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise TcaError(
                Message("{delimiter} must be one character or tab, not {}", quoted(delimiter))
            )
        return delimiter
    start = source.skip or 0
    sample = "".join(line[:20_000] for line in islice(source.lines(), start, start + 100))
    lines = [line for line in _QUOTED.sub("_", sample).splitlines() if line.strip()]

    def fit(delimiter: str) -> int:
        marks = ",，" if delimiter == ANY_COMMA else delimiter
        counts = Counter(filter(None, (sum(map(line.count, marks)) for line in lines)))
        return counts.total() + max(counts.values(), default=0)

    best = max((mark for mark in _NAMES if mark != SPACES), key=fit)
    if best == "\t" and fit(best) and _is_aligned_by_spaces(lines):
        return SPACES
    if fit(best) > len(lines) // 2:
        return best
    if _splits_evenly_at_spaces(lines):
        return SPACES
    return best if fit(best) else ","


def _splits_evenly_at_spaces(lines: list[str]) -> bool:
    """Whether the lower lines have equally many words, and some line above them can head them."""
    widths = [len(line.split()) for line in lines if not line.startswith("```")]
    width, rows = Counter(widths).most_common(1)[0] if widths else (0, 0)
    if width == 2:  # Or one column of full names.
        return len(set(widths)) == 1 and rows > 1
    return width > 2 and rows > 1 and rows >= len(widths) * 0.6


def _is_aligned_by_spaces(lines: list[str]) -> bool:
    """Whether tabs are only some of the white space between the fields."""
    spaced = sum(
        bool(re.search(r"\S[ \xa0]{2,}\S|(?:^|\s)[-\d.]+ [-\d.]+ [-\d.]", line)) for line in lines
    )
    return 2 * spaced > len(lines) and _splits_evenly_at_spaces(lines)


def read_rows(source: Source, delimiter: str) -> Iterator[Row]:
    lines: Iterable[str] = source.lines()
    if delimiter == SPACES:
        lines = (line.translate(_WHITE_SPACE).strip() + "\n" for line in lines)
    elif delimiter == ANY_COMMA:
        lines = (_WIDE_COMMA.sub(lambda found: found[1] or ",", line) for line in lines)
        delimiter = ","
    # The strict dialect would refuse a space after a closing quote. The lenient one lets an
    # unclosed quote swallow the rest of the file, which the last line reveals.
    reader = csv.reader(chain(lines, [_END]), delimiter=delimiter, skipinitialspace=True)
    line, skipped = 1, source.skip or 0
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells != [_END]:
                    raise TcaError(f"line {line} opens a quote that is never closed")
                return
            if line > skipped and (len(cells) > 2 or not _NO_ROW.fullmatch("".join(cells))):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise TcaError(f"line {line}: {error}; is a quote left open?") from None


def write_rows(rows: Iterable[Iterable[object]], file: TextIO, delimiter: str = ",") -> None:
    """Write rows so that a spreadsheet takes no cell for a formula."""
    guarded = (
        ["'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(guarded)


def write_sheet(sheet: Sheet, path: PathName, delimiter: str) -> None:
    with text_output(path, for_spreadsheet=True) as file:
        write_rows(sheet.rows(), file, delimiter)


def unguarded(text: str) -> str:
    """The text that `write_rows` was given."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _unguarded_column(column: RawColumn) -> RawColumn:
    for at in np.flatnonzero(np.strings.startswith(column.cells, "'")):
        column.cells[at] = unguarded(column.cells[at])
    return replace(column, name=unguarded(column.name))
