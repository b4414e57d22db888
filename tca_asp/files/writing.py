"""Converts between formats, and refuses a conversion that would drop something."""

import importlib
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Unpack

import numpy as np

from tca_asp.data.categories import categorise
from tca_asp.data.cells import MISSING, STAR, read_column
from tca_asp.data.context import Context
from tca_asp.data.errors import TcaError, check_choice, counted, listed
from tca_asp.data.names import NameList, Names
from tca_asp.data.roles import TableOptions, assign_roles, check_options, spelling_of
from tca_asp.data.sheet import TEXT, Sheet, number_text
from tca_asp.files.delimited import write_rows
from tca_asp.files.output import binary_file, refuse_overwrite, text_file
from tca_asp.files.reading import (
    READERS,
    FileOptions,
    context_from,
    format_of,
    locate,
    naming,
    read_file,
)
from tca_asp.files.source import PathName

TABLE_FORMATS = ("csv", "tsv", "xlsx", "arff", "json")
CONTEXT_FORMATS = ("cxt", "cex", "fimi", "pairs")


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
    name = _format(target, format)
    refuse_overwrite(target, locate(source))
    content, rest = read_file(source, options)
    reshaping = scale or rest.get("cuts") or rest.get("discretize") not in (None, "none")
    with naming(source):
        if isinstance(content, Sheet) and name in TABLE_FORMATS and not reshaping:
            if decision is not None or rest.get("missing"):
                raise TcaError(
                    "a table's file cannot hold --decision or --missing; give them when reading it"
                )
            content = _as_told(content, rest)
            shape = counted(content.size, "row"), counted(len(content.columns), "column")
            note = f"{content.origin}; {', '.join(shape)}"
        else:
            if isinstance(content, Sheet) and not reshaping:
                _refuse_losses(content, rest)
            content = context_from(content, decision, scale, rest)
            note = content.note
    _write(content, target, name)
    return note


def write_context(context: Context, path: PathName, format: str | None = None) -> None:
    """Save a context in a format that `read_context` reads back the same."""
    _write(context, path, _format(path, format))


def _format(path: PathName, given: str | None) -> str:
    name = given or format_of(path)
    if name is None:
        raise TcaError(f"{path}: name the format with a suffix, or with --output-format")
    check_choice(name, "the output format", (*TABLE_FORMATS, *CONTEXT_FORMATS))
    return name


def _as_told(sheet: Sheet, options: TableOptions) -> Sheet:
    """The sheet written so that it reads right without the options that it needed."""
    check_options(options)
    names, spelling = (
        Names([column.name for column in sheet.columns], "column"),
        spelling_of(sheet, options),
    )
    first = names.select(None if options.get("id") in (None, "none") else [str(options["id"])])
    kept = (
        range(len(sheet.columns)) if options.get("only") is None else names.select(options["only"])
    )
    dropped = {*first, *names.select(options.get("ignore"))}
    columns = [replace(sheet.columns[at], name="") for at in first]
    for raw in (sheet.columns[at] for at in kept if at not in dropped):
        if spelling.na or spelling.decimal or spelling.likely_decimal:
            column = read_column(raw, spelling)
            texts = np.array(
                raw.texts()
                if column.levels is None
                else [*map(number_text, column.numbers().tolist())],
                TEXT,
            )
            texts[column.codes == STAR], texts[(column.codes == MISSING) & (texts != "")] = "*", "?"
            cells, codes = np.unique(texts, return_inverse=True)
            raw = replace(raw, cells=cells, codes=codes)
        columns.append(raw)
    return replace(sheet, columns=tuple(columns), decimal=None)


def _refuse_losses(sheet: Sheet, options: TableOptions) -> None:
    roles = assign_roles(sheet, None, options, guess=False)
    if roles.set_aside:
        raise TcaError(
            f"scaling would drop {listed(roles.set_aside)}; give --ignore to agree, or --id none to keep"
        )
    columns = categorise(roles, options)[0]
    if rounded := [column.name for column in columns if column.cuts is not None]:
        raise TcaError(
            f"scaling would round the numbers in {listed(rounded)}; say how with --discretize"
        )


def _write(content: Sheet | Context, path: PathName, name: str) -> None:
    module = importlib.import_module(f"tca_asp.files.{READERS[name]}")
    if isinstance(content, Context):
        if name in ("cex", "fimi", "pairs") and (unknown := int(content.unknown.sum())):
            raise TcaError(
                f"the {name} format cannot hold the {counted(unknown, 'unknown cell')}; "
                "write .cxt or .csv, or give --missing value"
            )
        if name in TABLE_FORMATS and name != "json":
            content = content.to_sheet()
    if path == "-" and name in ("xlsx", "fimi"):
        raise TcaError(f"{name} output needs a file name")
    if name == "xlsx":
        with binary_file(path) as workbook:
            module.write(content, workbook)
        return
    with nullcontext(sys.stdout) if path == "-" else text_file(path) as file:
        if isinstance(content, Sheet) and name in ("csv", "tsv"):
            write_rows(
                content.rows(),
                file,
                "\t" if name == "tsv" else ",",
            )
        else:
            module.write(content, file)
        if name == "fimi":
            with text_file(module.names_path(Path(path))) as names:
                module.write_names(content, names)
