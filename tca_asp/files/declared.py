"""Tables whose header declares each column's name, type and role."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tca_asp.data.errors import TcaError, counted, quoted
from tca_asp.data.sheet import Declared, RawColumn, Sheet
from tca_asp.data.spelling import tidy
from tca_asp.files.grid import Row


class Attribute(NamedTuple):
    name: str
    declared: Declared
    values: Sequence[str] | None = None
    """The only values that the column may hold, beside `?` and `*`."""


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
    columns = (
        replace(column, declared=attribute.declared, fault=_undeclared(column, attribute, lines))
        for column, attribute in zip(sheet.columns, attributes)
    )
    return replace(sheet, columns=tuple(columns), origin=origin)


def _undeclared(column: RawColumn, attribute: Attribute, lines: list[int]) -> str | None:
    if attribute.values is None:
        return None
    allowed = {*map(tidy, attribute.values), "?", "*"}
    for code, cell in enumerate(map(tidy, column.cells.tolist())):
        if cell not in allowed:
            line = lines[int(np.argmax(column.codes == code))]
            return f"line {line}: {quoted(cell)} is not a declared value of {quoted(column.name)}"
    return None
