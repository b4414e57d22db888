"""Reads any supported file as a context or a decision table."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tca_asp.base import limits
from tca_asp.base.bundled import bundled_folder
from tca_asp.base.errors import (
    TcaError,
    check_natural,
    checks_flags,
    quoted,
    refuse_idle,
    unknown_name,
)
from tca_asp.base.message import Message
from tca_asp.data.context import Context
from tca_asp.data.crosses import Crosses, as_chosen
from tca_asp.data.table import DecisionTable
from tca_asp.files.format import Holds, all_formats, format_to_read
from tca_asp.files.source import PathName, Source, read_bytes
from tca_asp.names.names import NameList
from tca_asp.names.orders import Orders
from tca_asp.names.spelling import plain
from tca_asp.schema.columns import STAR, CellType, Column
from tca_asp.schema.marks import mark_of
from tca_asp.schema.options import NONE, Choices, Cuts, given, says_none
from tca_asp.schema.sheet import Sheet

Readable = PathName | bytes | BinaryIO
"""A path, `-` (standard input), `example:NAME`, or a file's bytes."""

_NUMBER = re.compile(r"[-+.\deE]+")
_UNKNOWN_FORMAT = Message(
    "if it is in another format, name that with {input_format} or {delimiter}"
)


@dataclass(frozen=True)
class Parsing:
    """The keywords of `read_table` on how to read a file, which it explains."""

    input_format: str | None = None
    header: bool | None = None
    skip: int | None = None
    delimiter: str | None = None
    charset: str | None = None
    sheet: str | None = None

    def __post_init__(self) -> None:
        check_natural(skip=self.skip)
        if (self.skip or 0) > limits.FILE_BYTES:
            raise TcaError(Message("{skip} is past the end of any file that can be read"))


class Opened(NamedTuple):
    content: Sheet | Crosses
    choices: Choices
    """The options that are left for understanding it."""

    @property
    def sheet(self) -> Sheet:
        return self.content if isinstance(self.content, Sheet) else self.content.to_sheet()

    @property
    def undecided(self) -> bool:
        """Whether the user says that it has no decision, or it is plain crosses and none is named."""
        if self.choices.decision is not None:
            return says_none(self.choices.decision)
        return isinstance(self.content, Crosses) and self.content.undecided


@checks_flags
def read_table(
    path: Readable,
    *,
    decision: NameList | None = None,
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
) -> DecisionTable:
    """Read a file as a decision table.

    Args:
        path: A path, `-` (standard input), `example:NAME`, an open file, or a file's bytes.
        decision, id, ignore, only, categories, order, missing, na, decimal, dates, discretize, cuts: As
            for `DecisionTable`.
        input_format: The format's name. By default the content tells, or else the suffix.
        header: Whether the first row names the columns.
        skip: The number of lines above the table.
        delimiter: The separator between fields.
        charset: The text's encoding, such as `gbk`.
        sheet: The sheet of a workbook, or a MATLAB file's matrix and labels, as in `X,Y`.

    >>> read_table("example:weather")
    <DecisionTable: 14 objects, 4 conditions, 2 classes>
    """
    parsing, choices = given(Parsing, locals()), given(Choices, locals())
    with naming(path):
        return table_of(read_file(path, parsing, choices))


def table_of(opened: Opened) -> DecisionTable:
    table = DecisionTable.from_sheet(opened.sheet, opened.choices)
    if not len(table) and opened.sheet.size:
        raise TcaError(Message("no row has a decision; name another with {decision}"))
    _refuse_if_useless(list(table.conditions), opened.choices)
    return table


@checks_flags
def read_context(
    path: Readable,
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
) -> Context:
    """Read a file as a context.

    Args:
        path, input_format, header, skip, delimiter, charset, sheet: As for `read_table`.
        decision, scale, id, ignore, only, categories, order, missing, na, decimal, dates, discretize,
            cuts: As for `Context`.

    >>> read_context("example:mixed")
    <Context: 4 objects, 4 attributes>
    """
    parsing, choices = given(Parsing, locals()), given(Choices, locals())
    with naming(path):
        return context_of(read_file(path, parsing, choices))


def context_of(opened: Opened) -> Context:
    content = as_chosen(*opened)
    if content.scaling is not None and isinstance(opened.content, Sheet):
        settled = content.scaling.settled
        _refuse_if_useless([*settled.conditions, *settled.decisions], opened.choices)
    return Context.of(content)


def read_file(
    path: Readable, parsing: Parsing, choices: Choices, *, to_classify: bool = False
) -> Opened:
    """What a file holds, before its cells have a meaning."""
    source = Source(
        *_located_bytes(path),
        charset=parsing.charset,
        header=parsing.header,
        delimiter=parsing.delimiter,
        skip=parsing.skip,
        sheet=parsing.sheet,
        id=None if choices.id == NONE else choices.id,
        only=choices.only,
        to_classify=to_classify,
    )
    try:
        format = format_to_read(source, parsing.input_format or None)
        told = vars(parsing) | {"input_format": None, "skip": parsing.skip or None}
        refuse_idle(f"the {format.name} format", told, format.takes, all_formats())
        content = format.read(source)
    except UnicodeError:
        raise TcaError(
            Message("this is not {} text; give its {charset}", source.encoding)
        ) from None
    if isinstance(content, Crosses):
        cut = None if choices.discretize == NONE else choices.discretize
        of_values = {"decimal": choices.decimal, "dates": choices.dates, "discretize": cut}
        refuse_idle("a file of crosses", of_values | {"na": choices.na or None})
    # Our own files of crosses may hold an empty context.
    may_be_empty = format.keeps_contexts or (format.write and Holds.VALUES not in format.holds)
    if not to_classify and not may_be_empty:
        _refuse_if_no_table(content, parsing)
    choices = replace(choices, only=None) if format.uses_only(source) else choices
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


def _refuse_if_no_table(content: Sheet | Crosses, parsing: Parsing) -> None:
    if isinstance(content, Crosses):
        if not (content.objects and content.attributes):
            raise TcaError(Message("it holds no objects with attributes; {}", _UNKNOWN_FORMAT))
        return
    if not (content.size and content.columns):
        raise TcaError(Message("it holds no rows under its header; {}", _UNKNOWN_FORMAT))
    told = parsing.input_format or parsing.delimiter or parsing.header is not None
    if len(content.columns) == 1 and not told and _is_odd(content):
        template = "its format is unknown: it reads as one column, {}; {}"
        raise TcaError(Message(template, quoted(content.titles[0]), _UNKNOWN_FORMAT))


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
            Message("it holds no attributes (see tca inspect, and {id:none}); {}", _UNKNOWN_FORMAT)
        )
    # `*` beside blanks is a cross that reads as don't care, and would leave nothing had.
    if all(map(_holds_no_value, columns)) and any(
        (column.codes == STAR).any() for column in columns
    ):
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
        raise type(error)(
            Message("{}: {}", "standard input" if path == "-" else str(path), error.message)
        ) from None
