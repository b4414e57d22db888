"""C4.5's .data or .test, with the .names file beside it that declares the classes and attributes.

The first entry of a C5.0 file names the attribute that is the decision instead.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from tca_asp.data.errors import TcaError
from tca_asp.data.sheet import Declared, Sheet
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.format import Fit, Format
from tca_asp.files.grid import Row
from tca_asp.files.source import Source

_COMMENT = re.compile(r"(?<!\\)\|.*")
_ENTRY_END = re.compile(r"(?<!\\)\.(?=\s|\Z)|(?<![,:\s])\s*\n")
_COMMA, _COLON = re.compile(r"(?<!\\),"), re.compile(r"(?<!\\):")
_KEYWORDS = {
    "continuous": Declared("number", "condition"),
    "discrete": Declared("text", "condition"),
    "date": Declared(role="condition"),
    "timestamp": Declared(role="condition"),
    "time": Declared(role="condition"),
    "ignore": Declared(role="other"),
    "label": Declared(role="other"),
}


def recognise(source: Source) -> Fit:
    """Most of UCI's .names files are prose, which declares nothing."""
    if source.suffix not in (".data", ".test") or source.header is not None:
        return Fit.NONE
    attributes = _attributes(source)
    first = next(_rows(source), (0, []))[1]
    return Fit.SIGNATURE if attributes and len(attributes) == len(first) else Fit.NONE


def read(source: Source) -> Sheet:
    if source.suffix == ".names":
        source = source.beside("{stem}.data") or Source(b"")
    if not (attributes := _attributes(source)):
        raise TcaError(
            "C4.5 needs a .data file and beside it a .names file, with the classes and then NAME: TYPE"
        )
    return declared_sheet(attributes, _rows(source), source.origin("C4.5"))


def _attributes(source: Source) -> list[Attribute] | None:
    names = source.beside("{stem}.names")
    if not names:
        return None
    text = _COMMENT.sub("", "\n".join(line for _, line in names.numbered_lines()))
    first, *entries = [entry for entry in _ENTRY_END.split(text) if entry.strip()] or [""]
    declarations = [_COLON.split(entry, 1) for entry in entries]
    if _COLON.search(first) or not declarations or any(len(parts) != 2 for parts in declarations):
        return None
    attributes = [_attribute(_name(name), kind.strip()) for name, kind in declarations]
    if _name(first) not in (attribute.name for attribute in attributes):
        return [*attributes, Attribute("class", Declared("category", "decision"), _names(first))]
    return [
        each._replace(declared=replace(each.declared, role="decision"))
        if each.name == _name(first)
        else each
        for each in attributes
    ]


def _attribute(name: str, kind: str) -> Attribute:
    if declared := _KEYWORDS.get(kind.rstrip("0123456789 ")):
        return Attribute(name, declared)
    values = _names(kind.removeprefix("[ordered]"))
    order = tuple(values) if kind.startswith("[ordered]") else None
    return Attribute(name, Declared("category", "condition", order), values)


def _rows(source: Source) -> Iterator[Row]:
    for number, line in source.numbered_lines():
        if code := _COMMENT.sub("", line).strip():
            yield number, _names(re.sub(r"(?<!\\)\.\Z", "", code))


def _names(text: str) -> list[str]:
    return list(map(_name, _COMMA.split(text)))


def _name(text: str) -> str:
    name = " ".join(text.split())
    return re.sub(r"\\(.)", r"\1", name) if "\\" in name else name


FORMAT = Format("c45", (".names",), read, recognise)
