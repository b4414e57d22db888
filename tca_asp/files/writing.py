"""Converts between formats, and refuses a conversion that would drop something."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tca_asp.base.deadline import log
from tca_asp.base.errors import TcaError, checks_flags, counted, listed, refuse_idle
from tca_asp.base.message import Message
from tca_asp.data import simplifying
from tca_asp.data.context import Context, as_context
from tca_asp.data.kinds import Kind, lattice_kind
from tca_asp.files.format import Format, Holds, format_to_write
from tca_asp.files.output import refuse_overwrite
from tca_asp.files.reading import Parsing, context_of, locate, naming, read_file
from tca_asp.files.source import PathName
from tca_asp.names.names import NameList
from tca_asp.names.orders import Orders
from tca_asp.schema.column_types import ColumnTypes
from tca_asp.schema.columns import MISSING, STAR, CellType, Column
from tca_asp.schema.options import Choices, Cuts, given
from tca_asp.schema.roles import Named, why_header_identifies
from tca_asp.schema.settling import Settled
from tca_asp.schema.sheet import TEXT, RawColumn, Sheet


@checks_flags
def convert(
    source: PathName,
    target: PathName,
    format: str | None = None,
    *,
    clarify: bool = False,
    reduce: bool = False,
    kind: Kind | str | None = None,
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
) -> str:
    """Write a file again in the format of `target`'s suffix, and say how it was understood.

    A table stays a table, cell for cell, unless the format holds only crosses or the options ask
    for scaling, discretising, clarifying or reducing. A conversion that would drop something
    unasked is refused.

    Args:
        source, target: The two files.
        format: The name of the target's format, if its suffix does not tell.
        clarify, reduce, kind: Write what the function of that name gives for `kind`.
        decision, scale, id, ignore, only, categories, order, missing, na, decimal, dates, discretize,
            cuts, input_format, header, skip, delimiter, charset, sheet: As for `read_context`.

    >>> convert("example:mixed", "mixed.cxt")
    'CSV (ascii, comma); 4 objects, 4 attributes; objects named by column 1'
    """
    parsing, choices = given(Parsing, locals()), given(Choices, locals())
    simplified = clarify or reduce
    kind = lattice_kind(kind)
    if kind is not Kind.OE and not simplified:
        refuse_idle(Message("a conversion without {clarify:True} or {reduce:True}"), {"kind": kind})
    output = format_to_write(target, format)
    refuse_overwrite(target, locate(source))
    with naming(source):
        opened = read_file(source, parsing, choices)
        content: Sheet | Context
        reshaping = choices.scale or choices.cuts or choices.discretize not in (None, "none")
        stays_table = Holds.VALUES in output.holds and not (reshaping or simplified)
        if isinstance(opened.content, Sheet) and stays_table:
            if choices.order and Holds.ROLES not in output.holds:
                template = "the {} format cannot hold {order}; write .json, or give it when reading"
                raise TcaError(Message(template, output.name))
            content = _as_told(opened.content, choices)
            shape = f"{counted(content.size, 'row')}, {counted(len(content.columns), 'column')}"
            notes = [content.origin, shape, _options_to_give(content, output)]
        else:
            content = context_of(opened)
            if content.crosses.scaling and not reshaping:
                _refuse_losses(content.crosses.scaling.settled)
            if clarify:
                content = simplifying.clarify(content, kind)
            if reduce:
                content = simplifying.reduce(content, kind)
            notes = [content.note]
    return Message.joined("; ", [*notes, _write(content, target, output)])


def write_context(context: Context, path: PathName, format: str | None = None) -> None:
    """Save a context in a format that `read_context` reads back the same.

    Args:
        context: What to save.
        path: The file, or `-` for standard output.
        format: The format's name, if the suffix does not tell.

    >>> from tca_asp import read_context
    >>> write_context(mixed := read_context("example:mixed"), "mixed.cex")
    >>> read_context("mixed.cex") == mixed
    True
    """
    if caution := _write(as_context(context), path, format_to_write(path, format)):
        log.warning(f"{path}: {caution}")


def _as_told(sheet: Sheet, choices: Choices) -> Sheet:
    """The sheet written so that it reads right without the options that it needed."""
    if choices.decision is not None or choices.missing:
        raise TcaError(
            Message("a table's file cannot hold {decision} or {missing}; give them when reading it")
        )
    named = Named.by(choices, sheet)
    types = ColumnTypes(sheet, choices, named.as_written, [])
    told = choices.na or choices.decimal or choices.dates or sheet.decimal or sheet.na
    columns = [] if named.id is None else [replace(sheet.columns[named.id], name="")]
    for at in range(len(sheet.columns)) if named.only is None else named.only:
        if at == named.id or at in named.ignored:
            continue
        raw = sheet.columns[at]
        respell = told or raw.declared.dates
        if fault := raw.fault or (respell and types[at].fault):
            raise TcaError(fault)
        if at in named.ordered or (
            at in types.orders and not why_header_identifies(raw, types[at].column)
        ):
            columns.append(_with_order(raw, types[at].column))
            continue
        if at in named.as_written:
            raw = replace(raw, declared=replace(raw.declared, type="category", dates=None))
        columns.append(_respelt(raw, types[at].column) if respell else raw)
    return replace(sheet, columns=tuple(columns), decimal=None, na=())


def _with_order(raw: RawColumn, column: Column) -> RawColumn:
    """The column with its order declared, and so with one spelling for each value."""
    declared = replace(raw.declared, role=raw.declared.role or "condition", order=None, dates=None)
    if column.schema.type is not CellType.CATEGORY:
        return replace(_respelt(raw, column), declared=declared)
    declared = replace(declared, type="category", order=column.schema.order)
    cells, codes = np.unique(
        np.array([*column.values, "?", "*"], TEXT)[column.codes], return_inverse=True
    )
    return replace(raw, cells=cells, codes=codes, declared=declared)


def _respelt(raw: RawColumn, column: Column) -> RawColumn:
    """The column with `?` for its missing cells, and its numbers and dates in their plain form."""
    texts = original = np.array(raw.texts(), TEXT)
    if column.measured is not None:
        numbers = [*map(column.schema.written, column.measured.tolist()), "", ""]
        texts = np.array(numbers, TEXT)[column.codes]
    texts = np.where((column.codes == MISSING) & (original != ""), "?", texts)
    cells, codes = np.unique(
        np.where(column.codes == STAR, "*", texts).astype(TEXT), return_inverse=True
    )
    return replace(raw, cells=cells, codes=codes)


def _options_to_give(sheet: Sheet, output: Format) -> str | None:
    """Says what the source declared that the new file cannot."""
    if Holds.ROLES in output.holds:
        return None
    roles = [column.declared.role for column in sheet.columns]
    options = []
    for role, template in (("decision", "{decision:{}}"), ("other", "{ignore:{}}")):
        if names := [title for title, own in zip(sheet.titles, roles) if own == role]:
            options.append(Message(template, ",".join(names)))
    if sheet.missing:
        options.append(Message("{missing:{}}", sheet.missing))
    if not options:
        return None
    return Message(
        "{} holds no roles, so read it with {}", output.name, Message.joined(" ", options)
    )


def _refuse_losses(settled: Settled) -> None:
    if settled.set_aside:
        raise TcaError(
            Message(
                "scaling would drop {}; give {ignore} to agree, or {id:none} to keep",
                listed(settled.set_aside),
            )
        )
    if rounded := [column.name for column in settled.schema.columns if column.cuts is not None]:
        raise TcaError(
            Message(
                "scaling would round the numbers in {}; say how with {discretize}", listed(rounded)
            )
        )


def _write(content: Sheet | Context, path: PathName, output: Format) -> str | None:
    assert output.write is not None
    if isinstance(content, Context):
        if Holds.UNKNOWN not in output.holds and (unknown := int(content.count_unknown().sum())):
            raise TcaError(
                Message(
                    "the {} format cannot hold the {}; write .cxt or .csv, or give {missing:value}",
                    output.name,
                    counted(unknown, "unknown cell"),
                )
            )
        if Holds.VALUES in output.holds and not output.keeps_contexts:
            if not all(content.shape):
                raise TcaError(
                    f"an empty context would not read back from {output.name}; write .cxt or .json"
                )
            content = content.crosses.to_sheet()
    return output.write(content, path)
