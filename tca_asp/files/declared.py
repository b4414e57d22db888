"""Tables whose header declares each column's name, type and role."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tca_asp.base.errors import TcaError, counted, quoted
from tca_asp.files.grid import Row
from tca_asp.names.spelling import tidy
from tca_asp.schema.sheet import TEXT, Declared, RawColumn, Sheet


class Attribute(NamedTuple):
    name: str
    declared: Declared
    values: Sequence[str] | None = None
    """The only values that the column may hold, beside `?` and `*`."""
    rewrite: Callable[[str], str] | None = None
    """Gives a known cell its usual spelling, or raises a `ValueError` that says what it is not."""


def declared_sheet(attributes: Sequence[Attribute], rows: Iterable[Row], origin: str) -> Sheet:
    lines: list[int] = []

    def even_rows() -> Iterator[list[str]]:
        for line, cells in rows:
            if len(cells) != len(attributes):
                raise TcaError(
                    f"line {line} has {counted(len(cells), 'value')}, not {len(attributes)}"
                )
            lines.append(line)
            yield cells

    sheet = Sheet.from_rows([attribute.name for attribute in attributes], even_rows())
    columns = (_as_declared(*pair, lines) for pair in zip(sheet.columns, attributes))
    return replace(sheet, columns=tuple(columns), origin=origin)


def _as_declared(column: RawColumn, attribute: Attribute, lines: list[int]) -> RawColumn:
    column = replace(column, declared=attribute.declared)
    if attribute.values is None and attribute.rewrite is None:
        return column
    allowed = {*map(tidy, attribute.values or ()), "?", "*"}
    cells = column.cells.tolist()
    for code, cell in enumerate(map(tidy, cells)):
        if cell in allowed:
            continue
        try:
            if attribute.rewrite is None:
                raise ValueError("a declared value")
            cells[code] = attribute.rewrite(cell)
        except ValueError as wanted:
            line = lines[int(np.argmax(column.codes == code))]
            fault = f"line {line}: {quoted(cell)} is not {wanted} of {quoted(column.name)}"
            return replace(column, fault=fault)
    return replace(column, cells=np.array(cells, TEXT))
