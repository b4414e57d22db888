"""The .isf of jMAF and ROSE2: `**ATTRIBUTES`, perhaps `**PREFERENCES`, `**EXAMPLES` and `**END`.

An attribute is `+ NAME: (continuous)` or `+ NAME: [a, b]`, with `-` if it is not in use. A list is
an order only if the attribute's preference is `gain` or `cost`.
"""

import re
from dataclasses import replace

from tca_asp.base.errors import TcaError, quoted
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.format import Format
from tca_asp.files.source import Source
from tca_asp.schema.sheet import Declared, Sheet

_Lines = list[tuple[int, str]]

_SECTIONS = ("FILEINFO", "ATTRIBUTES", "PREFERENCES", "EXAMPLES", "END")
_ATTRIBUTE = re.compile(r"([-+]?)([^:]+):\s*(?:\((\w+)\)|\[(.*)\])")
_FIELD = re.compile(r"[^\s,]+")
_TYPES = {
    **dict.fromkeys(("continuous", "integer"), Declared("number", "condition")),
    **dict.fromkeys(("nominal", "numbercoded"), Declared("category", "condition", order=())),
}


def read(source: Source) -> Sheet:
    sections = _sections(source)
    attributes = _attributes(sections["ATTRIBUTES"])
    for number, line in sections.get("PREFERENCES", []):
        name, _, preference = (part.strip() for part in line.partition(":"))
        if preference.lower() not in ("gain", "cost", "none"):
            raise TcaError(f"line {number}: expected NAME: gain, cost or none, not {quoted(line)}")
        attribute = _named(attributes, name, number)
        if preference.lower() != "none":
            order = None if attribute.values is None else tuple(attribute.values)
            is_cost = preference.lower() == "cost"
            declared = replace(attribute.declared, order=order, lower_is_better=is_cost)
            attributes[name] = attribute._replace(declared=declared)
    rows = ((number, _FIELD.findall(line)) for number, line in sections["EXAMPLES"])
    sheet = declared_sheet(list(attributes.values()), rows, source.origin("ISF"))
    return replace(sheet, class_is_last=True)


def _sections(source: Source) -> dict[str, _Lines]:
    sections: dict[str, _Lines] = {}
    lines: _Lines | None = None
    for number, line in source.numbered_lines():
        name = line.removeprefix("**").strip().upper()
        if line.startswith("**") and name in _SECTIONS and name not in sections:
            lines = sections[name] = []
        elif line.startswith("**") or (line and (lines is None or "END" in sections)):
            raise TcaError(f"line {number}: {quoted(line)} has no place in an .isf file")
        elif line and lines is not None:
            lines.append((number, line))
    if not (sections.get("ATTRIBUTES") and "EXAMPLES" in sections):
        raise TcaError("an .isf file needs the sections **ATTRIBUTES and **EXAMPLES")
    return sections


def _attributes(lines: _Lines) -> dict[str, Attribute]:
    attributes: dict[str, Attribute] = {}
    decisions = []
    for number, line in lines:
        found = _ATTRIBUTE.fullmatch(line)
        key, _, name = (part.strip() for part in line.partition(":"))
        if not found and key.lower() == "decision":
            decisions.append((number, name))
            continue
        if not found or not (declared := _TYPES.get((found[3] or "nominal").lower())):
            raise TcaError(
                f"line {number}: expected + NAME: (continuous) or + NAME: [a, b], not {quoted(line)}"
            )
        if (name := found[2].strip()) in attributes:
            raise TcaError(f"line {number}: {quoted(name)} is declared twice")
        declared = replace(declared, role="other") if found[1] == "-" else declared
        attributes[name] = Attribute(name, declared, None if found[3] else _FIELD.findall(found[4]))
    for number, name in decisions:
        attribute = _named(attributes, name, number)
        attributes[name] = attribute._replace(declared=replace(attribute.declared, role="decision"))
    return attributes


def _named(attributes: dict[str, Attribute], name: str, number: int) -> Attribute:
    if name not in attributes:
        raise TcaError(f"line {number}: {quoted(name)} is not an attribute")
    return attributes[name]


FORMAT = Format("isf", (".isf",), read, opening=r"\*\*\s*(?:ATTRIBUTES|FILEINFO)$")
