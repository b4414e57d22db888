"""What a file format is to the rest of the package, and how a file's format is found."""

import importlib
import pkgutil
import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, IntEnum, auto
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from tca_asp.base.errors import TcaError, check_choice
from tca_asp.base.message import Message
from tca_asp.data.crosses import Crosses
from tca_asp.files import formats
from tca_asp.files.source import PathName, Source
from tca_asp.schema.sheet import Sheet


class Fit(IntEnum):
    """How well a file fits a format. The best fit wins, and then the suffix."""

    NONE = 0
    POSSIBLE = 1
    SUFFIX = 2
    SHAPE = 3
    """Its lines have a shape that other formats seldom have."""
    SIGNATURE = 4
    """It begins as the format does. Whether the rest is sound is for the reader to say."""


class Holds(Flag):
    """What a format can hold beside crosses."""

    CROSSES = 0
    UNKNOWN = auto()
    VALUES = auto()
    ROLES = auto()


DELIMITED = ("header", "skip", "delimiter", "charset")
WORKBOOK = ("header", "skip", "sheet")
"""What the formats of each family take."""
TITLE_LINES = 12
"""A header is looked for in so many lines, since it may stand under a title."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Sheet | Crosses]
    recognise: Callable[[Source], Fit] = lambda _: Fit.NONE
    opening: str | None = None
    """A pattern for the start of the first line, in any letter case. It is a signature."""
    comment: tuple[str, ...] = ()
    """What starts a line that may stand above the opening."""
    binary: bool = False
    """It is told by its first bytes, before any text is decoded."""
    write: Callable[[Any, PathName], str | None] | None = None
    """Takes a `Context`, or a `Sheet` if the format holds values. It may return a word of caution."""
    holds: Holds = Holds.CROSSES
    takes: tuple[str, ...] = ("skip", "charset")
    """The options on parsing that its reader heeds. Any other is refused."""
    uses_id: bool = False
    """The reader itself takes the objects' names from where `--id` says."""
    uses_only: Callable[[Source], bool] = lambda _: False
    """Whether the reader itself takes this file's columns from `--only`."""
    keeps_contexts: bool = False
    """`write` takes a `Context` as it is, though the format holds values too."""


@cache
def all_formats() -> dict[str, Format]:
    modules = (f"{formats.__name__}.{each.name}" for each in pkgutil.iter_modules(formats.__path__))
    members = (each for name in modules for each in vars(importlib.import_module(name)).values())
    records = (each for each in members if isinstance(each, Format))
    return {record.name: record for record in sorted(records, key=lambda record: record.name)}


def writable_formats() -> dict[str, Format]:
    return {name: record for name, record in all_formats().items() if record.write}


def format_to_read(source: Source, name: str | None) -> Format:
    """The format named, or else the one that fits best. A file with a signature has that format
    however it goes on, so it is read as that or refused, and never taken for a plain table."""
    if name is not None:
        check_choice(name, "input_format", all_formats())
        return all_formats()[name]
    for record in all_formats().values():
        if record.binary and record.recognise(source) is Fit.SIGNATURE:
            return record
    source.head  # noqa: B018 - Bytes that are no text are refused once, not by each format.
    fits, errors = {}, []
    for record in (each for each in all_formats().values() if not each.binary):
        try:
            fits[record] = Fit.SIGNATURE if _opens(source, record) else record.recognise(source)
        except TcaError as error:  # What is a fault in one format may be a comment in another.
            errors.append(error)
    if errors and Fit.SIGNATURE not in fits.values():
        raise errors[0]

    def fit(record: Format) -> tuple[Fit, bool, Fit]:
        suffixed = source.suffix in record.suffixes
        return max(fits[record], Fit.SUFFIX if suffixed else Fit.NONE), suffixed, fits[record]

    return max(fits, key=fit)


def _opens(source: Source, record: Format) -> bool:
    """Whether the file has the format's opening. Under other text, that is refused."""
    if record.opening is None:
        return False
    lines = (
        (number, line)
        for number, line in source.numbered_lines()
        if line and not line.startswith(record.comment)
    )
    for above, (number, line) in enumerate(islice(lines, TITLE_LINES)):
        if re.match(record.opening, line, re.IGNORECASE):
            if above:
                template = "the {} format begins in line {}, under other text; give {skip:{}}"
                raise TcaError(Message(template, record.name, number, number - 1))
            return True
    return False


def format_to_write(path: PathName, name: str | None) -> Format:
    if name is None:
        suffix = Path(path).suffix.lower()
        suffixed = (each.name for each in writable_formats().values() if suffix in each.suffixes)
        if (name := next(suffixed, None)) is None:
            raise TcaError(
                Message("{}: name the format with a suffix, or with {output_format}", path)
            )
    check_choice(name, "output_format", writable_formats())
    return writable_formats()[name]
