"""Reads any supported file as a context or a decision table."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, Unpack

from tca_asp.data.bundled import bundled_folder
from tca_asp.data.context import Context, context_from
from tca_asp.data.errors import TcaError, quoted, unknown_name
from tca_asp.data.marks import mark_of
from tca_asp.data.names import NameList
from tca_asp.data.options import NONE, Choices, TableOptions
from tca_asp.data.schema import STAR, CellType, Column
from tca_asp.data.sheet import Sheet
from tca_asp.data.spelling import plain
from tca_asp.data.table import DecisionTable
from tca_asp.files.format import Holds, format_to_read
from tca_asp.files.source import PathName, Source, read_bytes

Readable = PathName | bytes | BinaryIO
"""A path, `-` (standard input), `example:NAME`, or a file's bytes."""

_NUMBER = re.compile(r"[-+.\deE]+")
_UNKNOWN_FORMAT = "if it is in another format, name that with --input-format or --delimiter"


class FileOptions(TableOptions, total=False):
    """How to read a file, beside how to understand its table."""

    input_format: str | None
    """By default the file's content tells, or else its suffix."""
    header: bool | None
    charset: str | None
    delimiter: str | None
    skip: int | None
    """The number of lines above the table."""
    sheet: str | None
    """The name of a workbook's sheet."""


class Opened(NamedTuple):
    content: Sheet | Context
    choices: Choices
    """The options that are left for understanding it."""

    @property
    def sheet(self) -> Sheet:
        return self.content if isinstance(self.content, Sheet) else self.content.to_sheet()


def read_context(
    path: Readable,
    *,
    decision: NameList | None = None,
    scale: str | None = None,
    **options: Unpack[FileOptions],
) -> Context:
    """Read a file, `-` (standard input) or `example:NAME` as a context.

    >>> read_context("example:mixed")
    <Context: 4 objects, 4 attributes>
    """
    with naming(path):
        return context_of(read_file(path, options, decision, scale))


def context_of(opened: Opened) -> Context:
    context = context_from(*opened)
    if context.settled is not None and isinstance(opened.content, Sheet):
        _refuse_if_useless(
            [*context.settled.conditions, *context.settled.decisions], opened.choices
        )
    return context


def read_table(
    path: Readable, *, decision: NameList | None = None, **options: Unpack[FileOptions]
) -> DecisionTable:
    """Read a file, `-` (standard input) or `example:NAME` as a decision table.

    >>> read_table("example:weather")
    <DecisionTable: 14 objects, 4 conditions, 2 classes>
    """
    with naming(path):
        return table_of(read_file(path, options, decision))


def table_of(opened: Opened) -> DecisionTable:
    table = DecisionTable.from_sheet(opened.sheet, opened.choices)
    if not len(table) and opened.sheet.size:
        raise TcaError("no row has a decision; name another with --decision")
    _refuse_if_useless(list(table.conditions), opened.choices)
    return table


def read_file(
    path: Readable,
    options: FileOptions,
    decision: NameList | None = None,
    scale: str | None = None,
    *,
    to_classify: bool = False,
) -> Opened:
    """What a file holds, before its cells have a meaning."""
    rest: Any = dict(options)
    name = rest.pop("input_format", None) or None
    settings = {
        key: rest.pop(key, None) for key in ("header", "charset", "delimiter", "skip", "sheet")
    }
    choices = Choices.of(rest, decision, scale)
    source = Source(
        *_located_bytes(path),
        **settings,
        id=None if choices.id == NONE else choices.id,
        to_classify=to_classify,
    )
    try:
        format = format_to_read(source, name)
        content = format.read(source)
    except UnicodeError:
        raise TcaError(f"this is not {source.encoding} text; give its --charset") from None
    if not to_classify:
        told = name is not None or source.delimiter is not None or source.header is not None
        _refuse_if_no_table(
            content,
            told=told,
            may_be_empty=(format.write is not None and Holds.VALUES not in format.holds)
            or format.keeps_contexts,
        )
    return Opened(content, replace(choices, id=None) if format.uses_id else choices)


def _located_bytes(path: Readable) -> tuple[bytes, Path | None]:
    if isinstance(path, bytes):
        return path, None
    if not isinstance(path, str | PathLike):
        content = path.read() if hasattr(path, "read") else None
        if not isinstance(content, bytes | str):
            raise TcaError(
                f"expected a path or a file, not {type(path).__name__}; see Context and DecisionTable"
            )
        return content.encode() if isinstance(content, str) else content, None
    located = locate(path)
    return read_bytes(located), None if located == "-" else Path(located)


def _refuse_if_no_table(content: Sheet | Context, *, told: bool, may_be_empty: bool) -> None:
    if isinstance(content, Context):
        if not may_be_empty and not all(content.shape):
            raise TcaError(f"it holds no objects with attributes; {_UNKNOWN_FORMAT}")
        return
    if not (content.size and content.columns) and not may_be_empty:
        raise TcaError(f"it holds no rows under its header; {_UNKNOWN_FORMAT}")
    if len(content.columns) == 1 and not told and _is_odd(content):
        raise TcaError(
            f"its format is unknown: it reads as one column, {quoted(content.titles[0])}; {_UNKNOWN_FORMAT}"
        )


def _is_odd(sheet: Sheet) -> bool:
    """Whether a lone column is lines of text, and neither categories that repeat nor numbers."""
    (column,) = sheet.columns
    if column.declared.type is not None or sheet.objects is not None:
        return False
    texts = [text for text in map(plain, column.spellings()) if text not in ("?", "*")]
    if all(mark_of(text) is not None or _NUMBER.fullmatch(text) for text in texts):
        return False
    return len(texts) > sheet.size / 2


def _refuse_if_useless(columns: list[Column], choices: Choices) -> None:
    if not columns and choices.only is None and choices.ignore is None:
        raise TcaError(
            f"it holds no attributes (see tca inspect, and --id none); {_UNKNOWN_FORMAT}"
        )
    # `*` beside blanks is a cross that reads as don't care, and would leave nothing had.
    starred = any((column.codes == STAR).any() for column in columns[:100])
    if starred and all(_holds_no_value(column) for column in columns):
        raise TcaError("every cell is blank or *, which means don't care; write a cross as X")


def _holds_no_value(column: Column) -> bool:
    if column.schema.crosses:
        return not (column.codes == 0).any()
    return column.schema.type is CellType.EMPTY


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
def naming(path: object) -> Iterator[None]:
    """Put the file's name in front of any error's message."""
    try:
        yield
    except TcaError as error:
        if not isinstance(path, str | PathLike):
            raise
        raise type(error)(f"{'standard input' if path == '-' else path}: {error}") from None
