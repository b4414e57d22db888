"""Rseslib: a line `NAME ROLE, TYPE` for each column, then the rows.

The header stands between `\\beginheader` and `\\endheader`, or in a .hdr file beside the data.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from tca_asp.base.errors import TcaError, quoted
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.format import Fit, Format
from tca_asp.files.grid import Row
from tca_asp.files.source import Source
from tca_asp.schema.sheet import Declared, Sheet

_FIELD = re.compile(r'"([^"]*)"|([^\s,]+)')
_QUOTED = re.compile(r'"[^"]*"')
_CELL = re.compile(r',\s*+(?:"([^"]*)"\s*(?=,|$)|([^,]*))')
_KEYWORDS = ("conditional", "decision", "text", "skip", "numeric", "nominal")


def recognise(source: Source) -> Fit:
    return Fit.SIGNATURE if source.suffix == ".dat" and source.beside("{stem}.hdr") else Fit.NONE


def read(source: Source) -> Sheet:
    lines = _code(source)
    if next(_code(source), (0, ""))[1].lower().startswith("\\b"):
        header = takewhile(lambda line: not line[1].lower().startswith("\\e"), lines)
        attributes, gaps = _read_header(header)
    elif beside := source.beside("{stem}.hdr"):
        attributes, gaps = _read_header(_code(beside))
    else:
        raise TcaError("an Rseslib file starts with \\beginheader, or has a .hdr file beside it")
    rows = _rows(list(lines), len(attributes))
    return replace(declared_sheet(attributes, rows, source.origin("Rseslib")), na=tuple(gaps))


def _code(source: Source) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in source.numbered_lines() if line[:1] not in "#")


def _rows(lines: list[tuple[int, str]], width: int) -> Iterator[Row]:
    """If the rows have commas, a space is part of a value. A row may end with a full stop."""
    has_commas = any("," in _QUOTED.sub("", line) for _, line in lines)
    for number, line in lines:
        code = line.removesuffix(".")
        cells = _fields(f",{code}", _CELL) if has_commas else _fields(code)
        yield number, cells[:width] if cells[width:] == [""] else cells


def _fields(line: str, field: re.Pattern[str] = _FIELD) -> list[str]:
    return [in_quotes or bare for in_quotes, bare in field.findall(line)]


def _read_header(lines: Iterable[tuple[int, str]]) -> tuple[list[Attribute], list[str]]:
    attributes, gaps = [], []
    for number, line in lines:
        name, *words = _fields(line.partition("{")[0]) or [""]
        if name.lower() == "missing_value":
            gaps += words
        elif not name.startswith("\\"):
            attributes.append(
                Attribute(name, _declared({_keyword(number, word) for word in words}))
            )
    return attributes, gaps


def _keyword(number: int, word: str) -> str:
    """A keyword may be shortened."""
    matches = [keyword for keyword in _KEYWORDS if keyword.startswith(word.lower())]
    if len(matches) != 1:
        raise TcaError(f"line {number}: {quoted(word)} is none of {', '.join(_KEYWORDS)}")
    return matches[0]


def _declared(keywords: set[str]) -> Declared:
    if keywords & {"text", "skip"}:
        return Declared(role="other")
    return Declared(
        "number" if "numeric" in keywords else "text",
        "decision" if "decision" in keywords else "condition",
    )


FORMAT = Format("rseslib", (), read, recognise, opening=r"\\beginheader", comment=("#",))
