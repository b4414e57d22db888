"""Views of contexts and decision tables."""

from collections.abc import Iterable, Iterator

from tca_asp.data.context import Context
from tca_asp.data.names import handles
from tca_asp.data.table import DecisionTable
from tca_asp.output.text import aligned
from tca_asp.output.views import View, view


@view.register
def _context(context: Context, _: object) -> View:
    rows = (
        [name, *map(_mark, has, unknowns)]
        for name, has, unknowns in zip(context.objects, context.has, context.unknown)
    )
    return _grid(context.attributes, rows)


def _mark(had: bool, unknown: bool) -> str:
    if unknown:
        return "?"
    return "X" if had else ""


@view.register
def _table(table: DecisionTable, _: object) -> View:
    columns = [*table.conditions, *table.decisions]
    spellings = [(*column.values, "?", "*") for column in columns]
    rows = (
        [name, *(values[column.codes[row]] for column, values in zip(columns, spellings))]
        for row, name in enumerate(table.objects)
    )
    return _grid([column.name for column in columns], rows)


def _grid(names: Iterable[str], rows: Iterator[list[str]]) -> View:
    fields = tuple(handles(["object", *names]))

    def lines() -> Iterator[str]:
        yield from aligned([fields, *rows])

    return View("rows", fields, (dict(zip(fields, row)) for row in rows), lines())
