"""Pair lists: a line `object,attribute` for each cross. A line with one side blank only names."""

from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from tca_asp.data.context import Context
from tca_asp.data.errors import TcaError
from tca_asp.data.roles import DECISION_HEADERS
from tca_asp.data.spelling import tidy
from tca_asp.files.delimited import choose_delimiter, read_rows, unguarded, write_rows
from tca_asp.files.format import Fit, Format
from tca_asp.files.grid import Row
from tca_asp.files.output import text_output
from tca_asp.files.source import PathName, Source

_HEADERS = (["object", "attribute"], ["objects", "attributes"], ["对象", "属性"])
_LINES_FOR_A_SHAPE = 10


def recognise(source: Source) -> Fit:
    if source.to_classify or any(sum(map(line.count, ",;\t")) > 3 for line in source.head[:1]):
        return Fit.NONE
    rows = [cells for _, cells in islice(_rows(source), 1000)]
    if not rows or any(len(cells) != 2 for cells in rows):
        return Fit.NONE
    return Fit.SHAPE if _is_header(rows[0]) or _are_like_pairs(rows) else Fit.NONE


def _are_like_pairs(rows: list[list[str]]) -> bool:
    """Both sides repeat, but no line does. As a table, nothing in it would decide anything."""
    if len(rows) < _LINES_FOR_A_SHAPE or len(set(map(tuple, rows))) < len(rows):
        return False
    if any(cell.casefold() in DECISION_HEADERS for cell in rows[0]):
        return False
    return all(len(set(side)) <= 0.6 * len(rows) for side in zip(*rows))


def _is_header(cells: list[str]) -> bool:
    return [cell.casefold() for cell in cells[:2]] in _HEADERS


def _rows(source: Source) -> Iterator[Row]:
    for line, cells in read_rows(source, choose_delimiter(source)):
        names = [unguarded(tidy(cell)) for cell in cells]
        while len(names) > 2 and not names[-1]:
            names.pop()
        if any(names):
            yield line, names


def read(source: Source) -> Context:
    lines = list(_rows(source))
    for line, cells in lines:
        if len(cells) != 2:
            raise TcaError(f"line {line} is not a pair of an object and an attribute")
    rows = [cells for _, cells in lines]
    if rows and _has_header(rows, source):
        del rows[0]
    objects, attributes = (
        {name: at for at, name in enumerate(dict.fromkeys(row[side] for row in rows if row[side]))}
        for side in (0, 1)
    )
    crosses = [(objects[name], attributes[item]) for name, item in rows if name and item]
    owners, columns = np.array(crosses, int).reshape(-1, 2).T
    return Context.from_crosses(
        list(objects), list(attributes), owners, columns, source.origin("pairs")
    )


def _has_header(rows: list[list[str]], source: Source) -> bool:
    if source.header is not None or _is_header(rows[0]):
        return source.header is not False
    recurs = any(row[side] == rows[0][side] for row in rows[1:] for side in (0, 1))
    if not recurs and _are_like_pairs(rows):
        raise TcaError(
            "the lines look like object,attribute pairs under a header; give --header or "
            "--no-header to read them so, or --input-format csv for a table of two columns"
        )
    return False


def write(context: Context, path: PathName) -> None:
    objects, attributes = context.objects, context.attributes
    if any("" in names or len(set(names)) < len(names) for names in (objects, attributes)):
        raise TcaError("a pair list cannot hold names that are blank or repeat")
    by_first_cross = list(dict.fromkeys(np.nonzero(context.has)[1].tolist()))
    in_order = by_first_cross == list(range(len(attributes)))
    declarations = [] if in_order else [("", name) for name in attributes]
    crosses = (
        (name, attribute)
        for name, row in zip(objects, context.has)
        for attribute in [attributes[at] for at in np.flatnonzero(row)] or [""]
    )
    with text_output(path, for_spreadsheet=True) as file:
        write_rows(chain([_HEADERS[0]], declarations, crosses), file)


FORMAT = Format("pairs", (".pairs",), read, recognise, write=write)
