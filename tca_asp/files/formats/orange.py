"""Orange's .tab: a line each of names, types and flags, or names such as `cD#class`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from tca_asp.base.errors import TcaError, quoted
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.delimited import choose_delimiter, read_rows
from tca_asp.files.format import TITLE_LINES, Fit, Format
from tca_asp.files.grid import Row
from tca_asp.files.source import Source
from tca_asp.schema.sheet import Declared, Sheet

_STRINGS = ("s", "string", "text")
_TYPES = {
    **dict.fromkeys(("d", "discrete", "categorical", *_STRINGS), Declared("text")),
    **dict.fromkeys(("c", "continuous", "n", "numeric"), Declared("number")),
    **dict.fromkeys(("t", "time", ""), Declared()),
}
_OTHER = ("m", "meta", "i", "ignore", "w", "weight")
_FLAG = re.compile(rf"c|class|{'|'.join(_OTHER)}|.+=.*")
_PREFIXED = re.compile(r"(?=[^#]{1,2}#)([cim]?)([CDNTS]?)([cim]?)#(.+)")
_WORD = re.compile(r"(?:\\ |\S)+")
"""A backslash keeps a space within a flag or a listed value."""
_SPELT_OUT = {"class", "meta"}


class _Header(NamedTuple):
    attributes: list[Attribute]
    last_line: int
    fault: str | None = None


def recognise(source: Source) -> Fit:
    start = "\n".join(source.head[:TITLE_LINES])
    hinted = source.suffix == ".tab" or re.search(r"\b(class|meta)\b|#", start)
    return Fit.SIGNATURE if hinted and _header(source) else Fit.NONE


def read(source: Source) -> Sheet:
    if (header := _header(source, insisting=True)) is None:
        raise TcaError("an Orange file starts with a line each of names, types and flags")
    if header.fault:
        raise TcaError(header.fault)
    width = len(header.attributes)
    rows = (
        (line, cells + [""] * (width - len(cells)))
        for line, cells in _rows(source)
        if line > header.last_line
    )
    return replace(declared_sheet(header.attributes, rows, source.origin("Orange")), na=("~", "."))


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
        for line, cells in islice(_rows(source), TITLE_LINES)
    ]
    for at, (line, names) in enumerate(rows):
        prefixed = [found for name in names if (found := _PREFIXED.fullmatch(name))]
        if at == 0 and any(expected or (found[1] and found[2]) for found in prefixed):
            return _Header(list(map(_prefixed_attribute, names)), line)
        if at + 2 >= len(rows):
            return None
        (types_line, types), (flags_line, flags) = rows[at + 1 : at + 3]
        if len(names) < max(2, len(types)):
            continue
        is_first = expected and at == 0
        typed = all(map(_is_type, types))
        keywords = sum(cell in _TYPES for cell in types if cell)
        words = [word for cell in flags for word in _WORD.findall(cell)]
        flagged = all(map(_FLAG.fullmatch, words))
        spelt_out = any(
            _SPELT_OUT.intersection(cell.split()) and _are_flags(cell) for cell in flags
        )
        sparse = 2 * sum(map(bool, flags)) <= len(names)
        # Lines that are nearly a header are one with a fault, and not two rows.
        nearly = typed or 2 * keywords > len(names) or (flagged and len(words) < len(names))
        if spelt_out and ((keywords and nearly) or (is_first and typed and flagged)):
            return _declaring(names, rows[at + 1], rows[at + 2])
        if is_first and typed:
            adjacent = flags_line == types_line + 1
            if (flagged and len(words) < len(names)) or (keywords and sparse and adjacent):
                return _declaring(names, rows[at + 1], rows[at + 2])
            if not adjacent or (keywords and _are_no_values(types, rows[2:])):
                return _declaring(names, rows[at + 1], (types_line, []))
    return None


def _is_type(cell: str) -> bool:
    """A type is a keyword, or a list of values with spaces between."""
    return cell in _TYPES or " " in cell


def _are_flags(cell: str) -> bool:
    return all(map(_FLAG.fullmatch, _WORD.findall(cell)))


def _are_no_values(types: list[str], rows: list[Row]) -> bool:
    """Whether no keyword comes again in its column, and each list has the values below it."""
    return all(
        not cell or (cell != kind if kind in _TYPES else cell in [*kind.split(), "?"])
        for _, cells in rows
        for kind, cell in zip(types, cells)
    )


def _declaring(names: list[str], types: Row, flags: Row) -> _Header:
    faults = (
        f"line {line}: {quoted(cell)} is not Orange's {noun} for that column"
        for (line, cells), noun, sound in [(types, "type", _is_type), (flags, "flag", _are_flags)]
        for at, cell in enumerate(cells)
        if at >= len(names) or not sound(cell)
    )
    blanks = [""] * len(names)
    attributes = list(map(_attribute, names, types[1] + blanks, flags[1] + blanks))
    return _Header(attributes, flags[0], next(faults, None))


def _prefixed_attribute(name: str) -> Attribute:
    if found := _PREFIXED.fullmatch(name):
        return _attribute(found[4], found[2].lower(), found[1] or found[3])
    return Attribute(name, Declared())


def _attribute(name: str, kind: str, flags: str) -> Attribute:
    declared, words = _TYPES.get(kind, Declared("category")), set(_WORD.findall(flags))
    if words & {"c", "class"}:
        return Attribute(name, replace(declared, role="decision"))
    is_other = words.intersection(_OTHER) or kind in _STRINGS
    return Attribute(name, replace(declared, role="other" if is_other else "condition"))


FORMAT = Format("orange", (), read, recognise, takes=("skip", "delimiter", "charset"))
