"""Converts between formats, and refuses a conversion that would drop something."""

from dataclasses import replace
from typing import Unpack

import numpy as np

from tca_asp.data.column_types import ColumnTypes
from tca_asp.data.context import Context
from tca_asp.data.deadline import log
from tca_asp.data.errors import TcaError, counted, listed
from tca_asp.data.names import NameList
from tca_asp.data.options import Choices
from tca_asp.data.roles import Named
from tca_asp.data.schema import MISSING, STAR, Column
from tca_asp.data.settling import Settled
from tca_asp.data.sheet import TEXT, Declared, RawColumn, Sheet
from tca_asp.files.format import Format, Holds, format_to_write
from tca_asp.files.output import refuse_overwrite
from tca_asp.files.reading import FileOptions, context_of, locate, naming, read_file
from tca_asp.files.source import PathName


def convert(
    source: PathName,
    target: PathName,
    format: str | None = None,
    *,
    decision: NameList | None = None,
    scale: str | None = None,
    **options: Unpack[FileOptions],
) -> str:
    """Write a file again in the format of `target`'s suffix, and say how it was understood.

    A table stays a table, cell for cell, unless the format holds only crosses or the options ask
    for scaling or discretising.
    """
    output = format_to_write(target, format)
    refuse_overwrite(target, locate(source))
    with naming(source):
        content, choices = opened = read_file(source, options, decision, scale)
        reshaping = choices.scale or choices.cuts or choices.discretize not in (None, "none")
        if isinstance(content, Sheet) and Holds.VALUES in output.holds and not reshaping:
            content = _as_told(content, choices)
            shape = f"{counted(content.size, 'row')}, {counted(len(content.columns), 'column')}"
            notes = [content.origin, shape, _options_to_give(content, output)]
        else:
            content = context_of(opened)
            if content.settled and not reshaping:
                _refuse_losses(content.settled)
            notes = [content.note]
    return "; ".join(filter(None, [*notes, _write(content, target, output)]))


def write_context(context: Context, path: PathName, format: str | None = None) -> None:
    """Save a context in a format that `read_context` reads back the same."""
    if caution := _write(context, path, format_to_write(path, format)):
        log.warning(f"{path}: {caution}")


def _as_told(sheet: Sheet, choices: Choices) -> Sheet:
    """The sheet written so that it reads right without the options that it needed."""
    if choices.decision is not None or choices.missing:
        raise TcaError(
            "a table's file cannot hold --decision or --missing; give them when reading it"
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
        if at in named.as_written:
            raw = replace(raw, declared=Declared("category", raw.declared.role))
        columns.append(_respelt(raw, types[at].column) if respell else raw)
    return replace(sheet, columns=tuple(columns), decimal=None, na=())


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
    for role, option in (("decision", "--decision"), ("other", "--ignore")):
        if names := [title for title, own in zip(sheet.titles, roles) if own == role]:
            options.append(f"{option} {','.join(names)}")
    if sheet.missing:
        options.append(f"--missing {sheet.missing}")
    return f"{output.name} holds no roles, so read it with {' '.join(options)}" if options else None


def _refuse_losses(settled: Settled) -> None:
    if settled.set_aside:
        raise TcaError(
            f"scaling would drop {listed(settled.set_aside)}; give --ignore to agree, or --id none to keep"
        )
    if rounded := [column.name for column in settled.schema.columns if column.cuts is not None]:
        raise TcaError(
            f"scaling would round the numbers in {listed(rounded)}; say how with --discretize"
        )


def _write(content: Sheet | Context, path: PathName, output: Format) -> str | None:
    assert output.write is not None
    if isinstance(content, Context):
        if Holds.UNKNOWN not in output.holds and (unknown := int(content.count_unknown().sum())):
            raise TcaError(
                f"the {output.name} format cannot hold the {counted(unknown, 'unknown cell')}; "
                "write .cxt or .csv, or give --missing value"
            )
        if Holds.VALUES in output.holds and not output.keeps_contexts:
            if not all(content.shape):
                raise TcaError(
                    f"an empty context would not read back from {output.name}; write .cxt or .json"
                )
            content = content.to_sheet()
    return output.write(content, path)
