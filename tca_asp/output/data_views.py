"""Views of contexts, decision tables and lists of records."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any

from tca_asp.base.errors import TcaError
from tca_asp.data.context import Context
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import handles
from tca_asp.output.text import aligned, flat
from tca_asp.output.views import Table, View, view


@view.register
def _context(context: Context, _: object) -> View:
    def grid(cross: str) -> View:
        rows = (
            [name, *map(partial(_mark, cross), has, unknowns)]
            for name, has, unknowns in zip(context.objects, context.has, context.unknown)
        )
        return _grid(context.attributes, rows)

    typeset = grid("×")
    return replace(grid("X"), typeset=Table(typeset.fields, typeset.records, own_headings=True))


def _mark(cross: str, had: bool, unknown: bool) -> str:
    if unknown:
        return "?"
    return cross if had else ""


@view.register
def _table(table: DecisionTable, _: object) -> View:
    columns = [*table.conditions, *table.decisions]
    spellings = [(*column.values, "?", "*") for column in columns]
    rows = (
        [name, *(values[column.codes[row]] for column, values in zip(columns, spellings))]
        for row, name in enumerate(table.objects)
    )
    return _grid([column.name for column in columns], rows)


@view.register(list)
def _records(records: list[Any], _: object) -> View:
    """A user's own table of results: a dictionary for each row."""
    if not all(isinstance(record, Mapping) for record in records):
        raise TcaError("a list is shown as a table only if each of its rows is a dictionary")
    fields = tuple(dict.fromkeys(key for record in records for key in record))
    rows = [{str(key): record.get(key) for key in fields} for record in records]
    cells = ([("" if cell is None else flat(cell)) for cell in row.values()] for row in rows)
    return View("rows", tuple(map(str, fields)), rows, aligned(chain([fields], cells)))


def _grid(names: Iterable[str], rows: Iterator[list[str]]) -> View:
    fields = tuple(handles(["object", *names]))

    def lines() -> Iterator[str]:
        yield from aligned([fields, *rows])

    return View("rows", fields, (dict(zip(fields, row)) for row in rows), lines())
