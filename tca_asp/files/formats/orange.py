"""Orange's .tab: a line each of names, types and flags, or names such as `cD#class`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tca_asp.data.errors import TcaError
from tca_asp.data.sheet import Declared, Sheet
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.delimited import choose_delimiter, read_rows
from tca_asp.files.format import Fit, Format
from tca_asp.files.grid import Row
from tca_asp.files.source import Source

_STRINGS = ("s", "string", "text")
_TYPES = {
    **dict.fromkeys(("d", "discrete", *_STRINGS), Declared("text")),
    **dict.fromkeys(("c", "continuous"), Declared("number")),
    **dict.fromkeys(("t", "time", ""), Declared()),
}
_OTHER = ("m", "meta", "i", "ignore", "w", "weight")
_FLAG = re.compile(rf"c|class|{'|'.join(_OTHER)}|\S+=.*")
_PREFIXED = re.compile(r"(?=[^#]{1,2}#)([cim]?)([CDTS]?)([cim]?)#(.+)")
_LINES_SEARCHED = 12
"""The header may stand under a title."""


class _Header(NamedTuple):
    attributes: list[Attribute]
    last_line: int


def recognise(source: Source) -> Fit:
    start = "\n".join(source.head[:_LINES_SEARCHED])
    hinted = source.suffix == ".tab" or re.search(r"\b(class|meta)\b|#", start)
    return Fit.SIGNATURE if hinted and source.header is not False and _header(source) else Fit.NONE


def read(source: Source) -> Sheet:
    if (header := _header(source, insisting=True)) is None:
        raise TcaError("an Orange file starts with a line each of names, types and flags")
    width = len(header.attributes)
    rows = (
        (line, cells + [""] * (width - len(cells)))
        for line, cells in _rows(source)
        if line > header.last_line
    )
    return replace(declared_sheet(header.attributes, rows, source.origin("Orange")), na=("~",))


def _rows(source: Source) -> Iterator[Row]:
    """The rows that are not blank, without their blank last cells."""
    for line, cells in read_rows(source, choose_delimiter(source)):
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            yield line, cells


def _header(source: Source, *, insisting: bool = False) -> _Header | None:
    """Letters such as `c` and `d` are also data, so unless the suffix or the user says that this
    is Orange's format, some flag must be spelt out."""
    expected = insisting or source.suffix == ".tab"
    rows = [
        (line, [cell.strip() for cell in cells])
        for line, cells in islice(_rows(source), _LINES_SEARCHED)
    ]
    for at, (line, names) in enumerate(rows):
        prefixed = [found for name in names if (found := _PREFIXED.fullmatch(name))]
        if at == 0 and any(expected or (found[1] and found[2]) for found in prefixed):
            return _Header(list(map(_prefixed_attribute, names)), line)
        if at + 2 >= len(rows):
            return None
        (types_line, types), (flags_line, flags) = rows[at + 1 : at + 3]
        words = [word for cell in flags for word in cell.split()]
        if flags_line > types_line + 1 and not all(map(_FLAG.fullmatch, words)):
            flags_line, flags, words = types_line, [], []
        spelt_out = {"class", "meta"}.intersection(words) and _TYPES.keys() & {*types} - {""}
        sparse = expected and at == 0 and len(words) < len(names)
        if (spelt_out or sparse) and _are_types(types, names) and all(map(_FLAG.fullmatch, words)):
            blanks = [""] * len(names)
            return _Header(list(map(_attribute, names, types + blanks, flags + blanks)), flags_line)
    return None


def _are_types(cells: list[str], names: list[str]) -> bool:
    """A type is a keyword, or a list of values with spaces between."""
    return len(names) >= max(len(cells), 2) and all(cell in _TYPES or " " in cell for cell in cells)


def _prefixed_attribute(name: str) -> Attribute:
    if found := _PREFIXED.fullmatch(name):
        return _attribute(found[4], found[2].lower(), found[1] or found[3])
    return Attribute(name, Declared())


def _attribute(name: str, kind: str, flags: str) -> Attribute:
    declared, words = _TYPES.get(kind, Declared("category")), set(flags.split())
    if words & {"c", "class"}:
        return Attribute(name, replace(declared, role="decision"))
    is_other = words.intersection(_OTHER) or kind in _STRINGS
    return Attribute(name, replace(declared, role="other" if is_other else "condition"))


FORMAT = Format("orange", (), read, recognise, takes=("skip", "delimiter", "charset"))
