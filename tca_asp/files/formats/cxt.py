"""Burmeister's .cxt: counts, names, and a row of `X`, `.` and `?` for each object."""

import re
from collections.abc import Sequence

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, counted, quoted
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags
from tca_asp.data.context import Context
from tca_asp.data.crosses import Crosses, of_cells
from tca_asp.files.format import Fit, Format, Holds
from tca_asp.files.output import text_output
from tca_asp.files.source import PathName, Source
from tca_asp.names.spelling import tidy

_COUNT = re.compile(r"[0-9]{1,18}")
_BAD_CELL = re.compile(r"[^Xx.?]")


def recognise(source: Source) -> Fit:
    counts = sum(bool(_COUNT.fullmatch(line)) for line in source.head[1:4])
    return Fit.SIGNATURE if source.head[:1] == ["B"] and counts >= 2 else Fit.NONE


def read(source: Source) -> Crosses:
    lines = list(source.numbered_lines()) or [(1, "")]
    lines = lines[next((at for at, (_, text) in enumerate(lines) if text), 0) :]
    texts = [text for _, text in lines[:4]] + [""] * 4
    if texts[0].upper() != "B":
        raise TcaError(f"line {lines[0][0]}: a .cxt file starts with B, not {quoted(texts[0])}")
    # Line 2 is the context's name, which may be a number, blank or left out.
    starts = [at for at in (2, 1) if all(map(_COUNT.fullmatch, texts[at : at + 2]))]
    if not starts:
        raise TcaError("lines 3 and 4 must give the numbers of objects and of attributes")
    objects, attributes = map(int, texts[starts[0] : starts[0] + 2])
    limits.check_cells(objects, attributes)
    body = _body(lines[starts[0] + 2 :], objects, attributes)
    names = [tidy(text) for _, text in body[: objects + attributes]]
    rows = [(f"line {number}", text) for number, text in body[objects + attributes :]]
    has, unknown = read_cells(rows or [("", "")] * objects, attributes)
    origin = source.origin("Burmeister")
    return of_cells(names[:objects], names[objects:], has, unknown, origin=origin)


def _body(lines: list[tuple[int, str]], objects: int, attributes: int) -> list[tuple[int, str]]:
    """The names and rows. A blank line among them is an empty name only if one is needed."""
    needed = objects + attributes + (objects if attributes else 0)
    filled = [line for line in lines if line[1]]
    if len(filled) == needed:
        return filled
    around = lines[:1] + lines[needed + 1 :]
    if needed < len(lines) and not any(text for _, text in around):
        return lines[1 : needed + 1]
    raise TcaError(
        f"the header announces {counted(objects, 'object')} and "
        f"{counted(attributes, 'attribute')}, which take {needed:,} lines of names and rows, "
        f"but {len(filled):,} follow"
    )


def read_cells(rows: Sequence[tuple[str, str]], attributes: int) -> tuple[Flags, Flags]:
    """Which cells are had and which unknown, from rows such as `X.?` with their places."""
    for place, row in rows:
        if bad := _BAD_CELL.search(row):
            raise TcaError(f"{place}: a cell must be X, . or ?, not {quoted(bad[0])}")
        if len(row) != attributes:
            raise TcaError(f"{place} has {counted(len(row), 'cell')}, not {attributes:,}")
    marks = "".join(row for _, row in rows).upper().encode()
    cells = np.frombuffer(marks, np.uint8).reshape(len(rows), attributes)
    return cells == ord("X"), cells == ord("?")


def cell_rows(context: Context) -> list[str]:
    marks = np.frombuffer(b".X?", np.uint8)[context.has + 2 * context.unknown.view(np.uint8)]
    return [row.tobytes().decode() for row in marks]


def write(context: Context, path: PathName) -> str | None:
    names = [*context.objects, *context.attributes]
    for name in filter(re.compile(r"[\r\n]").search, names):
        raise TcaError(f"a .cxt file cannot hold the line break in {quoted(name)}")
    lines = ["B", "", *map(str, context.shape), "", *names, *cell_rows(context)]
    with text_output(path) as file:
        file.writelines(line + "\n" for line in lines)
    if not (unknown := int(context.count_unknown().sum())):
        return None
    return Message(
        "{} written as ?, which ConExp refuses and ConExp-NG reads as a cross; "
        "{missing:value} writes none",
        counted(unknown, "unknown cell"),
    )


FORMAT = Format("cxt", (".cxt", ".ctx"), read, recognise, write=write, holds=Holds.UNKNOWN)
