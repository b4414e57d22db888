"""Pair lists: a line `object,attribute` for each cross. A line with one side blank only names."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import chain, islice

import numpy as np

from tca_asp.base.errors import TcaError
from tca_asp.base.message import Message
from tca_asp.bits.sets import Ints
from tca_asp.bits.sparse import Sparse
from tca_asp.data.context import Context
from tca_asp.data.crosses import Crosses, of_positions
from tca_asp.files.delimited import choose_delimiter, read_rows, unguarded, write_rows
from tca_asp.files.format import DELIMITED, Fit, Format
from tca_asp.files.header import FirstRow, judge_first_row
from tca_asp.files.output import text_output
from tca_asp.files.source import PathName, Source
from tca_asp.names.names import handles
from tca_asp.names.spelling import commonest_spellings, tidy
from tca_asp.names.statements import Names
from tca_asp.schema.roles import DECISION_HEADERS
from tca_asp.schema.sheet import default_names

_OUR_HEADER = ("object", "attribute")
"""Under this header every spelling is a name of its own, as it was in the context that we saved."""
_SIDES = {"object": 0, "objects": 0, "对象": 0, "attribute": 1, "attributes": 1, "属性": 1}
_LINES_SEARCHED, _LINES_FOR_A_SHAPE, _LINES_JUDGED = 12, 10, 1000


def recognise(source: Source) -> Fit:
    narrow = any(sum(map(line.count, ",;\t")) <= 3 for line in source.head[-1:])
    if source.to_classify or not narrow:
        return Fit.NONE
    rows = [cells for _, cells in islice(_rows(source), _LINES_JUDGED)]
    return Fit.SHAPE if _header_at(rows) is not None or _are_like_pairs(rows) else Fit.NONE


def _are_like_pairs(rows: list[tuple[str, ...]]) -> bool:
    """Both sides repeat, but no line does. As a table, nothing in it would decide anything."""
    if len(rows) < _LINES_FOR_A_SHAPE or len(set(rows)) < len(rows):
        return False
    if set(map(len, rows)) != {2} or any(cell.casefold() in DECISION_HEADERS for cell in rows[0]):
        return False
    return all(len(set(side)) <= 0.6 * len(rows) for side in zip(*rows))


def _header_at(rows: list[tuple[str, ...]]) -> int | None:
    """Where a line says `object,attribute`, in either order. A title may stand above it."""
    sides = [
        {_SIDES.get(cell.casefold()) for cell in cells[:2]} for cells in rows[:_LINES_SEARCHED]
    ]
    return sides.index({0, 1}) if {0, 1} in sides else None


def _rows(source: Source) -> Iterator[tuple[int, tuple[str, ...]]]:
    name_of = cache(lambda cell: unguarded(tidy(cell)))  # Each spelling is then also stored once.
    for line, cells in read_rows(source, choose_delimiter(source)):
        names = list(map(name_of, cells))
        while len(names) > 2 and not names[-1]:
            names.pop()
        if any(names):
            yield line, tuple(names)


def read(source: Source) -> Crosses:
    rows = [cells for _, cells in _rows(source)]
    if not rows:
        raise TcaError("the file holds no pairs")
    if chosen := _chosen_columns(source):
        start, places = chosen
        rows[start:] = [
            tuple(row[at] if at < len(row) else "" for at in places) for row in rows[start:]
        ]
    else:
        start = _first_pair(rows, source)
    header, pairs = rows[start - 1] if start else ("",), rows[start:]
    if set(map(len, pairs)) - {2}:
        line = next(line for line, cells in islice(_rows(source), start, None) if len(cells) != 2)
        template = (
            "line {} is not a pair of an object and an attribute; among more columns, name those "
            "two as in {only:{}}, or see {input_format}"
        )
        named = source.header is not False and len(first := rows[max(start - 1, 0)]) > 1
        titles = handles(first) if named else default_names(2, "c")
        raise TcaError(Message(template, line, ",".join(titles[:2])))
    sides = (1, 0) if not chosen and _SIDES.get(header[0].casefold()) else (0, 1)
    (objects, owners), (attributes, columns) = (
        _numbered([pair[side] for pair in pairs], respell=header != _OUR_HEADER) for side in sides
    )
    crosses = (owners >= 0) & (columns >= 0)
    origin = source.origin("pairs")
    return of_positions(objects, attributes, owners[crosses], columns[crosses], origin)


def _chosen_columns(source: Source) -> tuple[int, list[int]] | None:
    """Where the pairs start, and the object's and the attribute's column, if `only` names two
    columns. Otherwise it names attributes, as for any context."""
    if source.only is None:
        return None
    rows = [cells for _, cells in islice(_rows(source), _LINES_SEARCHED)]
    headless = source.header is False
    for at, cells in enumerate(rows):
        with suppress(TcaError):
            titles = default_names(len(cells), "c") if headless else cells
            places = Names(titles, "column").select(source.only)
            if len(places) == 2 and (len(cells) > 2 or not (at or headless)):
                return 0 if headless else at + 1, places
    return None


def _numbered(cells: list[str], *, respell: bool) -> tuple[list[str], Ints]:
    """The names in their order of appearance, and each cell's place among them; -1 for a blank."""
    if respell:
        cells = list(map(commonest_spellings(cells).__getitem__, cells))
    names = list(filter(None, dict.fromkeys(cells)))
    places = {name: at for at, name in enumerate(names)} | {"": -1}
    return names, np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))


def _first_pair(rows: list[tuple[str, ...]], source: Source) -> int:
    if source.header is not False and (at := _header_at(rows)) is not None:
        return at + 1
    if source.header is not None or set(map(len, rows)) != {2}:
        return int(bool(source.header))
    if any(row[side] == rows[0][side] for row in rows[1:] for side in (0, 1)):
        return 0
    verdict = judge_first_row(rows[0], rows[1:_LINES_JUDGED], headless=True)
    if verdict is not FirstRow.DATA or _are_like_pairs(rows):
        raise TcaError(
            Message(
                "the lines look like object,attribute pairs under a header; give {header:True} or "
                "{header:False} to read them so, or {input_format:csv} for a table of two columns"
            )
        )
    return 0


def write(context: Context, path: PathName) -> None:
    objects, attributes = context.objects, context.attributes
    if any("" in names or len(set(names)) < len(names) for names in (objects, attributes)):
        raise TcaError("a pair list cannot hold names that are blank or repeat")
    cells = Sparse.of(context.crosses.cells)
    by_first_cross = list(dict.fromkeys(cells.columns.tolist()))
    in_order = by_first_cross == list(range(len(attributes)))
    declarations = [] if in_order else [("", name) for name in attributes]
    crosses = (
        (name, attribute)
        for name, row in zip(objects, cells)
        for attribute in [attributes[at] for at in row.tolist()] or [""]
    )
    with text_output(path, for_spreadsheet=True) as file:
        write_rows(chain([_OUR_HEADER], declarations, crosses), file)


FORMAT = Format(
    "pairs",
    (".pairs",),
    read,
    recognise,
    write=write,
    takes=DELIMITED,
    uses_only=lambda source: bool(_chosen_columns(source)),
)
