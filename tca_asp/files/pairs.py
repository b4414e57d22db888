"""Pair lists: a line `object,attribute` for each cross. A line with one side blank only names."""

from dataclasses import replace
from itertools import chain
from typing import TextIO

import numpy as np

from tca_asp.data import limits
from tca_asp.data.context import Context
from tca_asp.data.errors import TcaError
from tca_asp.data.names import tidy
from tca_asp.files.delimited import choose_delimiter, read_rows, unguarded, write_rows
from tca_asp.files.source import Source


def read(source: Source) -> Context:
    rows = read_rows(source, choose_delimiter(replace(source, header=False)))
    lines = (
        (line, [unguarded(tidy(cell)) for cell in cells])
        for line, cells in rows
        if line > (source.skip or 0)
    )
    objects: dict[str, int] = {}
    attributes: dict[str, int] = {}
    crosses = []
    for count, (line, cells) in enumerate(row for row in lines if any(row[1])):
        if len(cells) < 2 or any(cells[2:]):
            raise TcaError(f"line {line} is not a pair of an object and an attribute")
        looks_like_header = [cell.casefold() for cell in cells[:2]] == ["object", "attribute"]
        if count == 0 and (looks_like_header if source.header is None else source.header):
            continue
        places = [
            seen.setdefault(name, len(seen))
            for name, seen in zip(cells, (objects, attributes))
            if name
        ]
        crosses += [places] * (len(places) == 2)
    limits.check_cells(len(objects), len(attributes))
    has = np.zeros((len(objects), len(attributes)), bool)
    has[tuple(np.array(crosses, int).reshape(-1, 2).T)] = True
    return Context.from_flags(list(objects), list(attributes), has, origin=source.origin("pairs"))


def write(context: Context, file: TextIO) -> None:
    objects, attributes = context.objects, context.attributes
    if any("" in names or len(set(names)) < len(names) for names in (objects, attributes)):
        raise TcaError("a pair list cannot hold names that are blank or repeat")
    in_order = list(dict.fromkeys(np.nonzero(context.has)[1].tolist())) == list(
        range(len(attributes))
    )
    declarations = [] if in_order else [("", name) for name in attributes]
    crosses = (
        (name, attribute)
        for name, row in zip(objects, context.has)
        for attribute in [attributes[at] for at in np.flatnonzero(row)] or [""]
    )
    write_rows(chain([("object", "attribute")], declarations, crosses), file)
