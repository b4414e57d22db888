"""A bare matrix of 0 and 1, or of X and dots, with or without spaces and a first line of sizes."""

import re

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, counted, quoted
from tca_asp.files.format import Fit, Format
from tca_asp.files.source import Source
from tca_asp.names.spelling import plain
from tca_asp.schema.sheet import TEXT, RawColumn, Sheet, default_names

_ROW = re.compile(r"[01]{2,}|[01](?:\s+[01])+|[Xx.]{2,}|[Xx.](?:\s+[Xx.])+")
_SIZE = re.compile(r"([0-9]{1,9})(?:\s+|\s*[,x×]\s*)([0-9]{1,9})")


def recognise(source: Source) -> Fit:
    lines = list(map(plain, source.head))
    rows = lines[len(_size_lines(lines)) :]
    if source.header or not rows or not all(map(_ROW.fullmatch, rows)):
        return Fit.NONE
    return Fit.SHAPE


def read(source: Source) -> Sheet:
    lines = [(number, plain(line)) for number, line in source.numbered_lines() if line]
    sizes = _size_lines([text for _, text in lines[:4]])
    lines = lines[len(sizes) :]
    rows = ["".join(text.split()) for _, text in lines]
    width = len(rows[0]) if rows else 0
    for (number, text), row in zip(lines, rows):
        if row.strip("01Xx."):
            raise TcaError(f"line {number}: a matrix holds 0 and 1, not {quoted(text)}")
        if len(row) != width:
            raise TcaError(f"line {number} has {counted(len(row), 'cell')}, not {width:,}")
    announced = list(map(int, re.findall(r"\d+", " ".join(sizes))))
    if announced and announced != [len(rows), width]:
        raise TcaError(
            f"the first line announces {announced[0]:,} by {announced[1]:,} cells, "
            f"but {len(rows):,} by {width:,} follow"
        )
    limits.check_cells(len(rows), width)
    cells = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), width)
    has = np.isin(cells, list(b"1Xx")).T.astype(np.int8)
    marks = np.array(["0", "1"], TEXT)
    columns = (RawColumn(name, marks, codes) for name, codes in zip(default_names(width, "c"), has))
    sheet = Sheet(tuple(columns), len(rows), origin=source.origin("matrix"), headless=True)
    return sheet.take(np.arange(len(rows)))


def _size_lines(lines: list[str]) -> list[str]:
    """The one or two lines above the matrix that give its numbers of rows and columns."""
    widths = [len("".join(line.split())) for line in lines[:3]]
    if len(lines) > 1 and _SIZE.fullmatch(lines[0]) and not _ROW.fullmatch(lines[0]):
        return lines[:1]
    if len(lines) > 2 and lines[0].isdecimal() and lines[1] == str(widths[2]):
        return lines[:2]
    return []


FORMAT = Format("matrix", (), read, recognise, takes=("header", "skip", "charset"))
