"""What a file format is to the rest of the package, and how a file's format is found."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, IntEnum, auto
from functools import cache
from pathlib import Path
from typing import Any

from tca_asp.data.crosses import Crosses
from tca_asp.data.errors import TcaError, check_choice
from tca_asp.data.message import Message
from tca_asp.data.sheet import Sheet
from tca_asp.files import formats
from tca_asp.files.source import PathName, Source


class Fit(IntEnum):
    """How well a file fits a format. The best fit wins, and then the suffix."""

    NONE = 0
    POSSIBLE = 1
    SUFFIX = 2
    SHAPE = 3
    """Its lines have a shape that other formats seldom have."""
    SIGNATURE = 4


class Holds(Flag):
    """What a format can hold beside crosses."""

    CROSSES = 0
    UNKNOWN = auto()
    VALUES = auto()
    ROLES = auto()


DELIMITED = ("header", "skip", "delimiter", "charset")
WORKBOOK = ("header", "skip", "sheet")
"""What the formats of each family take."""


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    read: Callable[[Source], Sheet | Crosses]
    recognise: Callable[[Source], Fit] = lambda _: Fit.NONE
    binary: bool = False
    """It is told by its first bytes, before any text is decoded."""
    write: Callable[[Any, PathName], str | None] | None = None
    """Takes a `Context`, or a `Sheet` if the format holds values. It may return a word of caution."""
    holds: Holds = Holds.CROSSES
    takes: tuple[str, ...] = ("skip", "charset")
    """The options on parsing that its reader heeds. Any other is refused."""
    uses_id: bool = False
    """The reader itself takes the objects' names from where `--id` says."""
    keeps_contexts: bool = False
    """`write` takes a `Context` as it is, though the format holds values too."""


@cache
def all_formats() -> dict[str, Format]:
    modules = (f"{formats.__name__}.{each.name}" for each in pkgutil.iter_modules(formats.__path__))
    records: list[Format] = [importlib.import_module(module).FORMAT for module in modules]
    return {record.name: record for record in sorted(records, key=lambda record: record.name)}


def writable_formats() -> dict[str, Format]:
    return {name: record for name, record in all_formats().items() if record.write}


def format_to_read(source: Source, name: str | None) -> Format:
    if name is not None:
        check_choice(name, "input_format", all_formats())
        return all_formats()[name]
    for record in all_formats().values():
        if record.binary and record.recognise(source) is Fit.SIGNATURE:
            return record

    def fit(record: Format) -> tuple[Fit, bool, Fit]:
        by_content, suffixed = record.recognise(source), source.suffix in record.suffixes
        return max(by_content, Fit.SUFFIX if suffixed else Fit.NONE), suffixed, by_content

    return max((record for record in all_formats().values() if not record.binary), key=fit)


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
