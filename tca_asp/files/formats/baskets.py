"""Baskets: a line of items for each object. With `--id c1`, the first is the object's name."""

from collections.abc import Sequence
from functools import cache
from itertools import takewhile

from tca_asp.data.crosses import Crosses, of_baskets
from tca_asp.files.delimited import SPACES, choose_delimiter, read_rows
from tca_asp.files.format import DELIMITED, Format
from tca_asp.files.grid import Row, title_refusal
from tca_asp.files.source import Source
from tca_asp.names.spelling import commonest_spellings, tidy
from tca_asp.names.statements import Names
from tca_asp.schema.sheet import default_names


def read(source: Source) -> Crosses:
    delimiter = choose_delimiter(source)
    if source.delimiter is None and not any(delimiter in line for line in source.head):
        delimiter = SPACES
    name_of = cache(tidy)  # Each spelling is then also stored once.
    rows = [(line, list(map(name_of, cells))) for line, cells in read_rows(source, delimiter)]
    if source.skip is None and (title := _title(rows)):
        raise title_refusal(title)
    lines = [cells for _, cells in rows if any(cells)]
    header = lines.pop(0) if source.header and lines else default_names(1, "c")
    objects: Sequence[str] = default_names(len(lines))
    if source.id is not None:
        at = Names(header, "column").find(source.id)
        objects = [cells.pop(at) if at < len(cells) else "" for cells in lines]
    items = commonest_spellings(item for cells in lines for item in cells)
    baskets = [[items[item] for item in cells if item] for cells in lines]
    return of_baskets(objects, baskets, origin=source.origin("baskets"))


def _title(rows: list[Row]) -> int:
    """The last of the leading comments, or a first line that a blank one sets apart; else 0."""
    if comments := list(takewhile(lambda row: " ".join(row[1]).startswith("# "), rows)):
        return comments[-1][0]
    filled = [sum(map(bool, cells)) for _, cells in rows[:4]]
    return rows[0][0] if filled[:2] == [1, 0] and len(filled) == 4 and all(filled[2:]) else 0


FORMAT = Format("baskets", (".basket", ".baskets"), read, uses_id=True, takes=DELIMITED)
