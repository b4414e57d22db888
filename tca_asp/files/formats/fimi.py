"""FIMI .dat: a line of item numbers for each object.

The format has no names, so we keep them in a second file, `NAME.dat.names.json`.
"""

import json
import re
from pathlib import Path

import numpy as np

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message
from tca_asp.bits.sparse import Sparse
from tca_asp.data.context import Context
from tca_asp.data.crosses import Crosses, of_positions
from tca_asp.files.documents import envelope, read_document, texts
from tca_asp.files.format import Fit, Format
from tca_asp.files.output import text_file
from tca_asp.files.source import PathName, Source
from tca_asp.schema.sheet import default_names

_NAMES = ".names.json"
_ITEMS = re.compile(r"(?:[0-9]{1,18}+(?:\s++|\Z))*")


def recognise(source: Source) -> Fit:
    """Lines of equal length in which a number repeats are a table's rows."""
    if source.beside("{name}" + _NAMES):
        return Fit.SIGNATURE
    rows = [line.split() for line in source.head]
    if source.header is not None or not rows or not _ITEMS.fullmatch(source.head[0]):
        return Fit.NONE
    ragged = len(set(map(len, rows))) > 1
    are_sets = all(map(_ITEMS.fullmatch, source.head)) and all(
        len(set(row)) == len(row) for row in rows
    )
    if source.suffix != ".dat":
        return Fit.SHAPE if ragged and are_sets and source.suffix in ("", ".txt") else Fit.NONE
    if not ragged and len(rows[0]) > 1 and {item for row in rows for item in row} <= {"0", "1"}:
        return Fit.NONE
    under_sizes = len(set(map(len, rows[2:]))) == 1 and len(rows[0]) <= 2 and not are_sets
    return Fit.SHAPE if are_sets or (ragged and not under_sizes) else Fit.NONE


def read(source: Source) -> Crosses:
    rows, lengths = [], []
    for number, line in source.numbered_lines():
        if not _ITEMS.fullmatch(line):
            item = next(item for item in line.split() if not _ITEMS.fullmatch(item))
            raise TcaError(
                Message(
                    "line {}: a FIMI item is a whole number, not {}; for a table, give "
                    "{input_format:csv}",
                    number,
                    quoted(item),
                )
            )
        words = line.split()
        rows.append(" ".join(words))
        lengths.append(len(words))
    beside = source.beside("{name}" + _NAMES)
    # Blank lines at the end are objects without attributes only if the names say so.
    while rows and not rows[-1] and not (beside and source.data):
        rows.pop()
    items = np.fromstring(" ".join(rows), np.int64, sum(lengths), sep=" ")
    owners = np.repeat(np.arange(len(rows)), lengths[: len(rows)])
    if beside is None:
        numbers, columns = np.unique(items, return_inverse=True)
        attributes = list(map(str, numbers))
        return of_positions(
            default_names(len(rows)), attributes, owners, columns, source.origin("FIMI")
        )
    names = read_document(Source(beside.data, charset="utf-8"), "tca-names")
    objects, attributes = texts(names, "objects"), texts(names, "attributes")
    file = f"{source.path and source.path.name}{_NAMES}"
    if len(objects) != len(rows) or ((items < 1) | (items > len(attributes))).any():
        raise TcaError(f"the names in {file} do not fit this file")
    return of_positions(
        objects,
        attributes,
        owners,
        items - 1,
        source.origin("FIMI", f"names from {file}"),
    )


def write(context: Context, path: PathName) -> None:
    if path == "-":
        raise TcaError("fimi output needs a file name")
    with (
        text_file(path) as file,
        text_file(Path(path).with_name(Path(path).name + _NAMES)) as beside,
    ):
        for row in Sparse.of(context.crosses.cells):
            file.write(" ".join(map(str, (row + 1).tolist())) + "\n")
        names = {"objects": context.objects, "attributes": context.attributes}
        json.dump(envelope("tca-names") | names, beside, ensure_ascii=False)


FORMAT = Format("fimi", (".dat",), read, recognise, write=write)
