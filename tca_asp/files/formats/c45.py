"""C4.5's .data or .test, with the .names file beside it that declares the classes and attributes.

The first entry of a C5.0 file names the attribute that is the decision instead. An attribute that
a formula defines has no column, and is not computed.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from tca_asp.base.errors import TcaError, listed, quoted
from tca_asp.base.message import Message
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.format import Fit, Format
from tca_asp.files.grid import Row
from tca_asp.files.source import Source
from tca_asp.schema.sheet import Declared, Sheet

_COMMENT = re.compile(r"(?<!\\)\|.*")
_ENTRY_END = re.compile(r"(?<!\\)\.(?=\s|\Z)|(?<![,:\s])\s*\n")
_COMMA, _COLON = re.compile(r"(?<!\\),"), re.compile(r"(?<!\\):")
_KEYWORDS = {
    "continuous": Declared("number", "condition"),
    "discrete": Declared("category", "condition"),
    "date": Declared(role="condition"),
    "timestamp": Declared(role="condition"),
    "time": Declared(role="condition"),
    "ignore": Declared(role="other"),
    "label": Declared(role="other"),
}
_SELECTIONS = ("attributes included", "attributes excluded")
_WEIGHT = "case weight"


def recognise(source: Source) -> Fit:
    declared = source.suffix in (".data", ".test") and _declare_attributes(_entries(source))
    return Fit.SIGNATURE if declared else Fit.NONE


def read(source: Source) -> Sheet:
    if source.suffix == ".names":
        source = replace(source.beside("{stem}.data") or Source(b""), skip=source.skip)
    if len(entries := _entries(source)) < 2:
        raise TcaError(
            "C4.5 needs a .data file and beside it a .names file, with the classes and then NAME: TYPE"
        )
    derived = [name for name, kind in entries if kind.startswith("=")]
    details = [f"without {listed(derived)}, defined by formula"] if derived else []
    try:
        return declared_sheet(_attributes(entries), _rows(source), source.origin("C4.5", *details))
    except TcaError as error:
        template = (
            "by the .names file, {}; to read the .data file alone, give it with {input_format:data}"
        )
        raise type(error)(Message(template, error.message)) from None


def _entries(source: Source) -> list[tuple[str, str]]:
    """What stands before and after the colon in each entry of the .names file."""
    names = source.beside("{stem}.names") or source.beside("{stem}.NAMES") or Source(b"")
    text = _COMMENT.sub("", "\n".join(line for _, line in names.numbered_lines()))
    entries = ([*_COLON.split(entry, 1), ""] for entry in _ENTRY_END.split(text) if entry.strip())
    return [(" ".join(parts[0].split()), parts[1].strip()) for parts in entries]


def _declare_attributes(entries: list[tuple[str, str]]) -> bool:
    """Most of UCI's .names files are prose. That starts with a title or a section's number, and few
    of its sentences give a type or a list of values."""
    if len(entries) < 2:
        return False
    (first, title), *rest = entries
    keywords = [_keyword(kind) for _, kind in rest]
    typed = [kind for _, kind in rest if _keyword(kind) or "," in kind or kind.startswith("=")]
    if first.isdecimal() or (title and not _keyword(title) and first not in dict(rest)):
        return False
    if "," in first or first in dict(rest):
        return 2 * len(typed) >= len(rest) or all(kind for _, kind in rest)
    return any(keywords) and 2 * len(typed) > len(rest)


def _attributes(entries: list[tuple[str, str]]) -> list[Attribute]:
    (first, thresholds), *rest = entries
    if thresholds:
        raise TcaError(f"the first entry is {quoted(f'{first}: {thresholds}')}, not the classes")
    kinds, target = {_name(name): kind for name, kind in rest}, _name(first)
    included, excluded = (_names(kinds.pop(key)) if key in kinds else None for key in _SELECTIONS)
    for name in [*(included or ()), *(excluded or ()), *([] if "," in first else [target])]:
        if name not in kinds:
            raise TcaError(f"{quoted(name)} is not an attribute")
    if kinds.get(target, "").startswith("="):
        raise TcaError(f"the decision {quoted(target)} is a formula, and none is computed")
    attributes = []
    for name, kind in ((_name(name), kind) for name, kind in rest if name not in _SELECTIONS):
        if not kind:
            raise TcaError(f"{quoted(name)} has no type")
        if kind.startswith("="):
            continue
        declared, values = _declared(kind)
        if name == target:
            declared = replace(declared, role="decision")
        elif name not in (included or kinds) or name in (*(excluded or ()), _WEIGHT):
            declared = replace(declared, role="other")
        attributes.append(
            Attribute(name, declared, values if name == target else values and [*values, "N/A"])
        )
    if target not in kinds:
        attributes.append(Attribute("class", Declared("category", "decision"), _names(first)))
    return attributes


def _keyword(kind: str) -> Declared | None:
    return _KEYWORDS.get(kind.rstrip("0123456789 ").lower())


def _declared(kind: str) -> tuple[Declared, list[str] | None]:
    if declared := _keyword(kind):
        return declared, None
    values = _names(kind.removeprefix("[ordered]"))
    order = tuple(values) if kind.startswith("[ordered]") else None
    return Declared("category", "condition", order), values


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
