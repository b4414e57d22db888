"""Reads any supported file as a context or a decision table."""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Unpack

from tca_asp.data.bundled import bundled_folder
from tca_asp.data.context import Context
from tca_asp.data.errors import TcaError, check_choice, counted, unknown_name
from tca_asp.data.names import NameList
from tca_asp.data.roles import TableOptions, check_options
from tca_asp.data.sheet import Sheet
from tca_asp.data.table import DecisionTable
from tca_asp.files.source import PathName, Source, read_bytes

READERS = {
    "csv": "delimited",
    "tsv": "delimited",
    "data": "delimited",
    "xlsx": "xlsx",
    "arff": "arff",
    "cxt": "cxt",
    "cex": "cex",
    "fimi": "fimi",
    "pairs": "pairs",
    "json": "native",
}
_SUFFIXES = {"ctx": "cxt", "dat": "fimi", "tab": "tsv", "xlsm": "xlsx"}


class FileOptions(TableOptions, total=False):
    """How to read a file, beside how to understand its table."""

    input_format: str | None
    """One of `READERS`; by default the suffix tells, or else the first line."""
    header: bool | None
    charset: str | None
    delimiter: str | None
    skip: int | None
    """The number of lines above the table."""
    sheet: str | None
    """The name of a workbook's sheet."""


def read_context(
    path: PathName,
    *,
    decision: NameList | None = None,
    scale: str | None = None,
    **options: Unpack[FileOptions],
) -> Context:
    """Read a file, `-` (standard input) or `example:NAME` as a context.

    >>> read_context("example:mixed")
    <Context: 4 objects, 4 attributes>
    """
    content, rest = read_file(path, options)
    with naming(path):
        return context_from(content, decision, scale, rest)


def context_from(
    content: Sheet | Context, decision: NameList | None, scale: str | None, options: TableOptions
) -> Context:
    if isinstance(content, Context):
        check_options(options)
        rescaled = (
            scale
            or options.get("missing") == "value"
            or options.get("only") is not None
            or options.get("id") not in (None, "none")
        )
        if not rescaled:
            return _marked(content, decision, options.get("ignore"))
        content = _sheet_of(content)
    return Context(content, decision=decision, scale=scale, **options)


def read_table(
    path: PathName, *, decision: NameList | None = None, **options: Unpack[FileOptions]
) -> DecisionTable:
    """Read a file, `-` (standard input) or `example:NAME` as a decision table.

    >>> read_table("example:weather")
    <DecisionTable: 14 objects, 4 conditions, 2 classes>
    """
    content, rest = read_file(path, options)
    with naming(path):
        if isinstance(content, Context):
            decision = content.decision_names if decision is None else decision
            content = _sheet_of(content)
        return DecisionTable(content, decision, **rest)


def read_sheet(path: PathName, options: FileOptions) -> tuple[Sheet, TableOptions]:
    content, rest = read_file(path, options)
    return (content if isinstance(content, Sheet) else _sheet_of(content)), rest


def read_file(path: PathName, options: FileOptions) -> tuple[Sheet | Context, TableOptions]:
    """What a file holds, and the options that are left for understanding it."""
    rest: Any = dict(options)
    located = locate(path)
    name = rest.pop("input_format", None) or format_of(located)
    settings = {
        key: rest.pop(key, None) for key in ("header", "charset", "delimiter", "skip", "sheet")
    }
    if name == "data" and settings["header"] is None:
        settings["header"] = False
    with naming(path):
        place = None if located == "-" else Path(located)
        source = Source(
            read_bytes(located), place, **settings, id_given=rest.get("id") not in (None, "none")
        )
        try:
            name = name or _format_by_content(source)
            check_choice(name, "--input-format", READERS)
            return importlib.import_module(f"tca_asp.files.{READERS[name]}").read(source), rest
        except UnicodeError:
            raise TcaError(f"this is not {source.encoding} text; give its --charset") from None


def format_of(path: PathName) -> str | None:
    suffix = Path(path).suffix.lower().removeprefix(".")
    return suffix if suffix in READERS else _SUFFIXES.get(suffix)


def locate(path: PathName) -> PathName:
    """The file that `example:NAME` stands for; any other path as it is."""
    if not isinstance(path, str) or not path.startswith("example:"):
        return path
    examples = {file.stem: file for file in sorted(bundled_folder("examples/data").iterdir())}
    name = path.removeprefix("example:").removesuffix(".csv")
    if name not in examples:
        raise unknown_name(name, "example", examples)
    return examples[name]


@contextmanager
def naming(path: PathName) -> Iterator[None]:
    """Put the file's name in front of any error's message."""
    try:
        yield
    except TcaError as error:
        raise type(error)(f"{'standard input' if path == '-' else path}: {error}") from None


def _format_by_content(source: Source) -> str:
    if source.data.startswith(b"PK\3\4"):
        return "xlsx"
    lines = (line.strip() for line in source.lines())
    first = next((line for line in lines if line and not line.startswith("%")), "")
    starts = {"@relation": "arff", "<?xml": "cex", "{": "json"}
    by_start = (name for start, name in starts.items() if first.lower().startswith(start))
    return "cxt" if first == "B" else next(by_start, "csv")


def _sheet_of(context: Context) -> Sheet:
    sheet = context.to_sheet()
    return Sheet(sheet.columns, sheet.size, sheet.objects, context.note.partition(";")[0])


def _marked(context: Context, decision: NameList | None, ignore: NameList | None) -> Context:
    """A context from a file of crosses, with the user's decisions and without what is ignored."""
    notes = [context.note]
    if decision is not None:
        context.decisions[:] = False
        context.decisions[context.attribute_names.select(decision)] = True
    if ignored := set(context.attribute_names.select(ignore)):
        context = context.restricted([at for at in range(context.shape[1]) if at not in ignored])
        notes.append(f"{len(ignored):,} ignored")
    if unknown := int(context.unknown.sum()):
        notes.append(f"{counted(unknown, 'missing cell')} read as unknown")
    context.note = "; ".join(notes)
    return context
