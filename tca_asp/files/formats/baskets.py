"""Baskets: a line of items for each object. With `--id`, the first of them is the object's name."""

from tca_asp.data.context import Context
from tca_asp.data.sheet import default_names
from tca_asp.data.spelling import commonest_spellings, tidy
from tca_asp.files.delimited import SPACES, choose_delimiter, read_rows
from tca_asp.files.format import Format
from tca_asp.files.source import Source


def read(source: Source) -> Context:
    delimiter = choose_delimiter(source)
    if source.delimiter is None and not any(delimiter in line for line in source.head):
        delimiter = SPACES
    lines = [list(map(tidy, cells)) for _, cells in read_rows(source, delimiter)]
    lines = [cells for cells in lines if any(cells)][bool(source.header) :]
    objects = [cells.pop(0) for cells in lines] if source.id_given else default_names(len(lines))
    items = commonest_spellings(item for cells in lines for item in cells)
    baskets = [[items[item] for item in cells if item] for cells in lines]
    return Context.from_baskets(objects, baskets, origin=source.origin("baskets"))


FORMAT = Format("baskets", (".basket", ".baskets"), read, uses_id=True)
