"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import TextIO

import numpy as np

from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.sheet import TEXT, RawColumn, Sheet
from tca_asp.files.grid import Row, find_table
from tca_asp.files.source import Source

_DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma", "|": "bar"}
_FORMULA = re.compile(r"'*(?:[=@\t\r]|[-+](?![\d.]*(?:[eE][-+]?\d+)?\Z))")
_END = "\0end"


def read(source: Source) -> Sheet:
    delimiter = choose_delimiter(source)
    origin = source.origin("CSV", _DELIMITERS.get(delimiter, repr(delimiter)))
    sheet = find_table(read_rows(source, delimiter), source, origin)
    columns = tuple(map(_unguarded_column, sheet.columns))
    return replace(sheet, columns=columns, decimal="comma" if delimiter == ";" else None)


def choose_delimiter(source: Source) -> str:
    """The separator that splits the most of the first lines, and splits them most evenly."""
    if source.delimiter is not None:
        named = {name: mark for mark, name in _DELIMITERS.items()} | {"\\t": "\t", "space": " "}
        delimiter = named.get(source.delimiter, source.delimiter)
        if len(delimiter) != 1 or delimiter in '"\r\n':
            raise TcaError(f"--delimiter must be one character or tab, not {quoted(delimiter)}")
        return delimiter
    start = source.skip or 0
    sample = "".join(line[:20_000] for line in islice(source.lines(), start, start + 100))
    lines = re.sub(r'"[^"]*"', "", sample).splitlines()

    def fit(delimiter: str) -> int:
        counts = Counter(line.count(delimiter) for line in lines if delimiter in line)
        return counts.total() + max(counts.values(), default=0)

    best = max(_DELIMITERS, key=fit)
    if fit(best) or source.header is False:
        return best if fit(best) else " "
    if (
        len(lines) > 1
        and len(widths := {len(line.split()) for line in lines if line.strip()}) == 1
        and min(widths) > 1
    ):
        raise TcaError(
            "line 1 may be one column or several; give --delimiter space or --delimiter comma"
        )
    return ","


def read_rows(source: Source, delimiter: str) -> Iterator[Row]:
    # The strict dialect would refuse a space after a closing quote. The lenient one lets an
    # unclosed quote swallow the rest of the file, which the last line reveals.
    reader = csv.reader(chain(source.lines(), [_END]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells != [_END]:
                    raise TcaError(f"line {line} opens a quote that is never closed")
                return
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


def unguarded(text: str) -> str:
    """The text that `write_rows` was given."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def _unguarded_column(column: RawColumn) -> RawColumn:
    guarded = column.cells.dtype == TEXT and np.strings.startswith(column.cells, "'")
    for at in np.flatnonzero(guarded):
        column.cells[at] = unguarded(column.cells[at])
    return replace(column, name=unguarded(column.name))
