"""Baskets: a line of items for each object. With `--id c1`, the first is the object's name."""

from collections.abc import Sequence
from functools import cache

from tca_asp.data.crosses import Crosses, of_baskets
from tca_asp.data.names import Names
from tca_asp.data.sheet import default_names
from tca_asp.data.spelling import commonest_spellings, tidy
from tca_asp.files.delimited import SPACES, choose_delimiter, read_rows
from tca_asp.files.format import DELIMITED, Format
from tca_asp.files.source import Source


def read(source: Source) -> Crosses:
    delimiter = choose_delimiter(source)
    if source.delimiter is None and not any(delimiter in line for line in source.head):
        delimiter = SPACES
    name_of = cache(tidy)  # Each spelling is then also stored once.
    lines = [list(map(name_of, cells)) for _, cells in read_rows(source, delimiter)]
    lines = [cells for cells in lines if any(cells)]
    header = lines.pop(0) if source.header and lines else default_names(1, "c")
    objects: Sequence[str] = default_names(len(lines))
    if source.id is not None:
        at = Names(header, "column").find(source.id)
        objects = [cells.pop(at) if at < len(cells) else "" for cells in lines]
    items = commonest_spellings(item for cells in lines for item in cells)
    baskets = [[items[item] for item in cells if item] for cells in lines]
    return of_baskets(objects, baskets, origin=source.origin("baskets"))


FORMAT = Format("baskets", (".basket", ".baskets"), read, uses_id=True, takes=DELIMITED)
