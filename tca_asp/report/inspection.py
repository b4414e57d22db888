"""How each column of a file was read, why, and the option that changes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tca_asp.base.errors import TcaError, checks_flags, counted, listed
from tca_asp.base.message import Message, for_command_line
from tca_asp.base.results import TupleItems
from tca_asp.data.context import Context, Data
from tca_asp.data.table import DecisionTable
from tca_asp.files.reading import Parsing, Readable, context_of, naming, read_file, table_of
from tca_asp.names.names import NameList, written
from tca_asp.names.orders import Orders
from tca_asp.output.text import aligned
from tca_asp.output.views import View, view
from tca_asp.schema.columns import MISSING, STAR, CellType, Column, ColumnSchema, Role
from tca_asp.schema.options import Choices, Cuts, given
from tca_asp.schema.settling import Settled
from tca_asp.schema.sheet import Sheet

_VALUES_SHOWN, _LONGEST_VALUE = 4, 20


class InspectedColumn(NamedTuple):
    name: str
    role: str
    """`names`, `condition`, `decision`, `attribute` (of a context) or `left out`."""
    type: str
    values: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    """For a yes/no column, what each mark says, as in `✓=yes`."""
    missing: int = 0
    dont_care: int = 0
    cuts: tuple[str, ...] | None = None
    why: str = ""
    options: tuple[str, ...] = ()
    """What changes the role or the type."""
    ordered: bool = False
    """Whether the values are categories that go from least to greatest."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Inspection(TupleItems[InspectedColumn]):
    """One entry for each column. Reasons and options are spelt as on the command line."""

    origin: str
    objects: int
    missing: str
    """How missing cells are read: `value`, `lost`, `dont-care` or, in a context, `unknown`."""
    remarks: tuple[str, ...]


@checks_flags
def inspect(
    data: Readable | Data,
    *,
    decision: NameList | None = None,
    scale: str | None = None,
    id: str | None = None,
    ignore: NameList | None = None,
    only: NameList | None = None,
    categories: NameList | None = None,
    order: Orders | None = None,
    missing: str | None = None,
    na: Sequence[str] | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    discretize: str | None = None,
    cuts: Cuts | None = None,
    input_format: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    delimiter: str | None = None,
    charset: str | None = None,
    sheet: str | None = None,
) -> Inspection:
    """How each column of a file, a context or a table was read.

    A file is shown as a decision table, unless it is a cross table or has no fit decision.

    Args:
        data: What `read_table` takes, or a context or a table that is already read.
        decision, scale, id, ignore, only, categories, order, missing, na, decimal, dates, discretize,
            cuts, input_format, header, skip, delimiter, charset, sheet: As for `read_context`.

    >>> [(column.name, column.role) for column in inspect("example:cars")][-2:]
    [('X', 'condition'), ('d', 'decision')]
    """
    parsing, choices = given(Parsing, locals()), given(Choices, locals())
    if isinstance(data, Context | DecisionTable):
        if (parsing, choices) != (Parsing(), Choices()):
            raise TcaError("this data is already read; give the options where it is read")
        return _inspection(data)
    with naming(data):
        opened = read_file(data, parsing, choices)
        if not isinstance(opened.content, Sheet) or scale:
            return _inspection(context_of(opened))
        try:
            table = table_of(opened)
        except TcaError as error:
            return _inspection(
                context_of(opened), Message("as a decision table it is refused: {}", error.message)
            )
        return _inspection(context_of(opened) if table.is_cross_table else table)


def _inspection(data: Data, *remarks: str) -> Inspection:
    if isinstance(data, DecisionTable):
        columns = _settled_columns(data.settled, "condition")
        origin, missing = data.sheet.origin, data.reading
        if any(column.missing for column in columns):
            why = for_command_line(data.schema.why_missing)
            is_alike = data.missing_was_chosen and missing == "value"
            also = "" if is_alike else ", and as unknown in lattices and implications"
            remarks += (
                f"missing cells are read as {missing} ({why}){also}; --missing and --na change that",
            )
        is_guessed = any(not isinstance(each.schema.why_role, Message) for each in data.decisions)
        if is_guessed and any(column.cuts is not None for column in columns):
            remarks += (
                "for concepts and implications, numbers are cut by quantile unless --decision is given",
            )
        remarks += data.settled.remarks
    elif (scaling := data.crosses.scaling) is not None:
        columns = _settled_columns(scaling.settled, "attribute")
        origin, missing = (
            data.crosses.origin,
            "value" if scaling.choices.missing == "value" else "unknown",
        )
        remarks += scaling.settled.remarks
    else:
        columns, origin, missing = list(_attributes(data)), data.crosses.origin, "unknown"
    return Inspection(
        items=tuple(columns),
        origin=origin,
        objects=len(data),
        missing=missing,
        remarks=tuple(map(for_command_line, remarks)),
    )


def _attributes(context: Context) -> Iterator[InspectedColumn]:
    for name, decides, unknown in zip(
        context.attributes, context.decisions, context.count_unknown().tolist()
    ):
        role = "decision" if decides else "attribute"
        yield InspectedColumn(
            name,
            role,
            CellType.YES_NO.value,
            ("yes", "no"),
            missing=unknown,
            why="the source holds only crosses",
        )


def _settled_columns(settled: Settled, condition: str) -> list[InspectedColumn]:
    read = {column.name: column for column in (*settled.conditions, *settled.decisions)}
    return [_column(schema, read.get(schema.name), condition) for schema in settled.schema.columns]


def _column(schema: ColumnSchema, column: Column | None, condition: str) -> InspectedColumn:
    codes = np.zeros(0, int) if column is None else column.codes
    return InspectedColumn(
        name=schema.name,
        role=condition if schema.role is Role.CONDITION else schema.role.value,
        type=schema.type.value,
        values=tuple(schema.values),
        marks=tuple(
            f"{mark or 'blank'}={'yes' if says else 'no'}" for mark, says in schema.marks.items()
        ),
        missing=int(np.count_nonzero(codes == MISSING)),
        dont_care=int(np.count_nonzero(codes == STAR)),
        cuts=None if schema.cuts is None else tuple(map(schema.written, schema.cuts)),
        why="; ".join(
            dict.fromkeys(map(for_command_line, filter(None, [schema.why_role, schema.why_type])))
        ),
        options=tuple(_options(schema)),
        ordered=schema.type is CellType.CATEGORY and schema.ordered,
    )


def _options(schema: ColumnSchema) -> Iterator[str]:
    name = written(schema.name)
    if schema.role is Role.NAMES:
        yield "--id COL|none"
    elif schema.role is Role.LEFT_OUT:
        by_option = isinstance(schema.why_role, Message)
        yield for_command_line(schema.why_role) if by_option else f"--categories {name}"
        return
    else:
        yield "--decision COLS|none" if schema.role is Role.DECISION else "--ignore"
    if schema.type is CellType.CATEGORY and schema.ordered:
        yield "--order"
    elif schema.type in (CellType.NUMBER, CellType.DATE):
        yield from ("--cuts", "--discretize") if schema.role is Role.CONDITION else ("--cuts",)
    elif schema.type is CellType.YES_NO or (schema.type is CellType.CATEGORY and not schema.exact):
        yield "--categories"


def cells_words(column: InspectedColumn) -> str:
    if column.cuts is not None:
        return f"cut at {listed(column.cuts, _VALUES_SHOWN) or 'no point'}"
    values = [
        value if len(value) <= _LONGEST_VALUE else f"{value[: _LONGEST_VALUE - 1]}…"
        for value in column.values
    ]
    if column.ordered:
        if len(values) > _VALUES_SHOWN + 1:
            values[_VALUES_SHOWN - 1 : -1] = ["..."]
        return " < ".join(values)
    return listed(column.marks or values, _VALUES_SHOWN)


@view.register
def _view(inspection: Inspection, _: object) -> View:
    def lines() -> Iterator[str]:
        size = f"{counted(inspection.objects, 'object')}, {counted(len(inspection), 'column')}"
        yield f"{inspection.origin}: {size}" if inspection.origin else size
        header = ("column", "role", "type", "cells", "missing", "why", "change with")
        rows = (
            (
                each.name,
                each.role,
                each.type,
                cells_words(each),
                gaps_words(each),
                each.why,
                " ".join(each.options),
            )
            for each in inspection
        )
        yield from aligned([header, *rows])
        yield from inspection.remarks

    summary = {
        name: getattr(inspection, name) for name in ("origin", "objects", "missing", "remarks")
    }
    records = (column._asdict() for column in inspection)
    return View("columns", InspectedColumn._fields, records, lines(), summary)


def gaps_words(column: InspectedColumn) -> str:
    counts = [(column.missing, ""), (column.dont_care, " *")]
    return ", ".join(f"{count:,}{kind}" for count, kind in counts if count)
