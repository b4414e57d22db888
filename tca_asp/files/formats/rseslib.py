"""Rseslib: a line `NAME ROLE, TYPE` for each column, then the rows.

The header stands between `\\beginheader` and `\\endheader`, or in a .hdr file beside the data.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.sheet import Declared, Sheet
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.format import Fit, Format
from tca_asp.files.source import Source

_FIELD = re.compile(r'"([^"]*)"|([^\s,]+)')
_KEYWORDS = ("conditional", "decision", "text", "skip", "numeric", "nominal")


def recognise(source: Source) -> Fit:
    first = next((line for line in source.head if not line.startswith("#")), "")
    has_header = first.startswith("\\beginheader") or (
        source.suffix == ".dat" and source.beside("{stem}.hdr")
    )
    return Fit.SIGNATURE if has_header else Fit.NONE


def read(source: Source) -> Sheet:
    lines = _code(source)
    if next(_code(source), (0, ""))[1].startswith("\\b"):
        header = takewhile(lambda line: not line[1].startswith("\\e"), lines)
        attributes, gaps = _read_header(header)
    elif beside := source.beside("{stem}.hdr"):
        attributes, gaps = _read_header(_code(beside))
    else:
        raise TcaError("an Rseslib file starts with \\beginheader, or has a .hdr file beside it")
    rows = ((number, _fields(line)) for number, line in lines)
    return replace(declared_sheet(attributes, rows, source.origin("Rseslib")), na=tuple(gaps))


def _code(source: Source) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in source.numbered_lines() if line[:1] not in "#")


def _fields(line: str) -> list[str]:
    return [in_quotes or bare for in_quotes, bare in _FIELD.findall(line)]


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


FORMAT = Format("rseslib", (), read, recognise)
