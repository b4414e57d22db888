"""FIMI .dat: a line of item numbers for each object.

The format has no names, so we keep them in a second file, `NAME.dat.names.json`.
"""

import json
from pathlib import Path
from typing import TextIO

import numpy as np

from tca_asp.data import limits
from tca_asp.data.context import Context
from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.frames import default_names
from tca_asp.files.native import FORMAT_VERSION, read_document, texts
from tca_asp.files.source import Source, read_bytes


def names_path(path: Path) -> Path:
    return path.with_name(path.name + ".names.json")


def read(source: Source) -> Context:
    rows = []
    for number, line in enumerate(source.lines(), 1):
        items = line.split()
        for item in items:
            if not (item.isascii() and item.isdigit() and len(item) < 19):
                raise TcaError(
                    f"line {number}: a FIMI item is a whole number, not {quoted(item)}; "
                    "for a table, give --input-format csv"
                )
        rows.append(np.array(items, np.int64))
    beside = source.path and names_path(source.path)
    named = beside is not None and beside.exists()
    # Blank lines at the end are objects without attributes only if the names say so.
    while rows and not len(rows[-1]) and not (named and source.data):
        rows.pop()
    cells = np.concatenate([np.zeros(0, np.int64), *rows])
    numbers, columns = np.unique(cells, return_inverse=True)
    objects, attributes, details = list(default_names(len(rows))), list(map(str, numbers)), []
    if beside and named:
        names = read_document(Source(read_bytes(beside)), "tca-names")
        objects, attributes, columns = (
            texts(names, "objects"),
            texts(names, "attributes"),
            cells - 1,
        )
        if len(objects) != len(rows) or not np.isin(numbers - 1, range(len(attributes))).all():
            raise TcaError(f"the names in {beside.name} do not fit this file")
        details.append(f"names from {beside.name}")
    limits.check_cells(len(rows), len(attributes))
    has = np.zeros((len(rows), len(attributes)), bool)
    has[np.repeat(np.arange(len(rows)), [len(row) for row in rows]), columns] = True
    return Context.from_flags(objects, attributes, has, origin=source.origin("FIMI", *details))


def write(context: Context, file: TextIO) -> None:
    for row in context.has:
        file.write(" ".join(map(str, (np.flatnonzero(row) + 1).tolist())) + "\n")


def write_names(context: Context, file: TextIO) -> None:
    names = {"objects": context.objects, "attributes": context.attributes}
    json.dump({"format": "tca-names", "version": FORMAT_VERSION} | names, file, ensure_ascii=False)
