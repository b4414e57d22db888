"""Weka's ARFF, dense and sparse, with KEEL's `@inputs` and `@outputs`.

A quoted `'?'` and a declared `*` are values. They keep quotes in their spelling, which tells them
from missing and don't-care cells everywhere else.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, quoted
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.format import Format, Holds
from tca_asp.files.grid import Row
from tca_asp.files.output import text_output
from tca_asp.files.source import PathName, Source
from tca_asp.schema.amounts import read_floats
from tca_asp.schema.column_types import ColumnTypes
from tca_asp.schema.columns import MISSING, STAR, CellType, Column
from tca_asp.schema.dates import by_java_pattern, date_text
from tca_asp.schema.options import Choices
from tca_asp.schema.sheet import Declared, RawColumn, Sheet, number_text

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_CODE = re.compile(rf"""(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_ROLES = re.compile(r"@(input|output)s?\s+(.*)", re.IGNORECASE)
_FIELD = re.compile(rf"""\s*+((?:[0-9]+\s+)?(?:{_QUOTED})|(?!['"])[^,]*+)\s*+(,|\Z)""")
_TOKEN = re.compile(rf"""{_QUOTED}|[^\s,'"][^\s,]*""")
_PLAIN_ROW = re.compile(
    r"""(?:'[^'"\\,%?]*+'|[^'"\\,%{]*+)(?:, *+(?:'[^'"\\,%?]*+'|[^'"\\,%{]*+))*"""
)
_WEIGHT = re.compile(r"(?<=\S)[\s,]+\{\s*([\d.eE+-]+)\s*\}\Z")
_SPARSE_CELL = re.compile(r"([0-9]{1,9})\s+(.+)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_OURS = "% tca-table, version 2"
_STARS_ARE_OURS = f"{_OURS}: * is a don't-care cell"
_VERSION_1 = re.compile(rb"@relation table\r?\n\r?\n@attribute ")
"""How version 1 of our files begins. There too, `*` is a don't-care cell."""


def read(source: Source) -> Sheet:
    lines = source.numbered_lines()
    attributes = _read_header(lines)
    weights: list[int] = []
    rows = _read_rows(lines, attributes, weights)
    sheet = declared_sheet(attributes, rows, source.origin("ARFF"))
    if not (_VERSION_1.match(source.data) or _STARS_ARE_OURS in source.head[:1]):
        sheet = replace(sheet, columns=tuple(map(_with_star_as_value, sheet.columns, attributes)))
    if any(weight != 1 for weight in weights):
        limits.check_cells(sum(weights), len(attributes))
        sheet = sheet.take(np.repeat(np.arange(sheet.size), weights))
        sheet = replace(sheet, origin=f"{sheet.origin}, each row as often as its weight says")
    return replace(sheet, class_is_last=True)


def _read_header(lines: Iterator[tuple[int, str]]) -> list[Attribute]:
    attributes: list[Attribute] = []
    roles: dict[str, list[str]] = {}
    for number, line in lines:
        code = _without_comment(line)
        if code.lower() == "@data" and attributes:
            return [_with_role(attribute, roles) for attribute in attributes]
        if declared := _ATTRIBUTE.fullmatch(code):
            attributes.append(_attribute(number, _unquoted(declared[1]), declared[2]))
        elif listing := _ROLES.fullmatch(code):
            roles[listing[1].lower()] = [
                _unquoted(name).casefold() for name in _list(number, listing[2])
            ]
        elif code and not code.lower().startswith("@relation"):
            raise TcaError(f"line {number}: expected @attribute NAME TYPE, not {quoted(code)}")
    raise TcaError("the file has no @data line")


def _attribute(number: int, name: str, kind: str) -> Attribute:
    if kind.startswith("{") and kind.endswith("}"):
        fields = [field for field in _list(number, kind[1:-1]) if field]
        # Weka also splits at spaces; other programs take `{dark red, blue}` for two values.
        values = map(_value, [*fields, *_TOKEN.findall(kind[1:-1])])
        return Attribute(name, Declared("category"), list(values))
    word = kind.lower()
    if word.startswith(("numeric", "real", "integer")):
        return Attribute(name, Declared("number"))
    if word.startswith("string"):
        return Attribute(name, Declared("text"))
    if word.startswith("date"):
        if not (pattern := _unquoted(kind[len("date") :].strip())):
            return Attribute(name, Declared(dates="month-first"))
        return Attribute(name, Declared(), rewrite=by_java_pattern(pattern))
    raise TcaError(f"line {number}: the type {quoted(kind)} is not supported")


def _with_role(attribute: Attribute, roles: dict[str, list[str]]) -> Attribute:
    name, declared = attribute.name.casefold(), attribute.declared
    if name in roles.get("output", ()):
        declared = replace(declared, role="decision")
    elif name in roles.get("input", ()):
        declared = replace(declared, role="condition")
    elif "input" in roles and "output" in roles:
        declared = replace(declared, role="other")
    return attribute._replace(declared=declared)


def _read_rows(
    lines: Iterator[tuple[int, str]], attributes: list[Attribute], weights: list[int]
) -> Iterator[Row]:
    """Each row's weight is added to `weights`."""
    zeros = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    for number, line in lines:
        line = line.replace("<null>", "?")
        if line and _PLAIN_ROW.fullmatch(line):
            cells = line.replace("'", "").split(",")
            if len(cells) == len(zeros) and cells[-1]:
                weights.append(1)
                yield number, cells
                continue
        if not (code := _without_comment(line)):
            continue
        if weight := _WEIGHT.search(code):
            code = code[: weight.start()]
        weights.append(_weight(number, weight[1]) if weight else 1)
        if code.startswith("{") and code.endswith("}"):
            yield number, _sparse_row(number, code[1:-1], zeros)
        else:
            fields = _TOKEN.findall(code)
            yield (
                number,
                list(map(_value, fields if len(fields) == len(zeros) else _fields(number, code))),
            )


def _weight(number: int, text: str) -> int:
    with suppress(ValueError):
        if (weight := float(text)) >= 0 and weight.is_integer():
            return int(weight)
    raise TcaError(f"line {number}: the weight {quoted(text)} is not a whole number of rows")


def _sparse_row(number: int, text: str, zeros: list[str]) -> list[str]:
    cells = zeros.copy()
    for field in filter(None, _fields(number, text)):
        cell = _SPARSE_CELL.fullmatch(field)
        if not cell or int(cell[1]) >= len(cells):
            raise TcaError(f"line {number}: {quoted(field)} is not a column's index and a value")
        cells[int(cell[1])] = _value(cell[2])
    return cells


def _without_comment(line: str) -> str:
    code = _CODE.match(line)
    return code[0].strip() if code else ""


def _list(number: int, text: str) -> list[str]:
    """Fields with commas between them, or else with spaces."""
    tokens: list[str] = _TOKEN.findall(text)
    has_commas = "," in re.sub(_QUOTED, "", text)
    return (
        _fields(number, text)
        if has_commas and not re.search(r"""['"]\s+[^\s,]""", re.sub(_QUOTED, "'", text))
        else tokens
    )


def _fields(number: int, text: str) -> list[str]:
    fields, position = [], 0
    while field := _FIELD.match(text, position):
        fields.append(field[1].strip())
        if not field[2]:
            return fields
        position = field.end()
    raise TcaError(f"line {number}: a quote is left open, or text follows a closing quote")


def _value(field: str) -> str:
    return "'?'" if field in ("'?'", '"?"') else _unquoted(field)


def _unquoted(field: str) -> str:
    if not re.fullmatch(_QUOTED, field):
        return field
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), field[1:-1])


def _with_star_as_value(column: RawColumn, attribute: Attribute) -> RawColumn:
    if "*" in (attribute.values or ()):
        column.cells[[cell.strip() == "*" for cell in column.cells.tolist()]] = "'*'"
    return column


def write(sheet: Sheet, path: PathName) -> None:
    sheet = sheet.with_names_column()
    types = ColumnTypes(sheet, Choices(), [], [])
    last = len(sheet.columns) - 1
    columns = [
        _written(raw, *(types.as_decision(at) if at == last else types[at]))
        for at, raw in enumerate(sheet.columns)
    ]
    starred = any("*" in cells for _, cells in columns)
    with text_output(path) as file:
        file.write(f"{_STARS_ARE_OURS if starred else _OURS}\n@relation table\n\n")
        for raw, (kind, _) in zip(sheet.columns, columns):
            file.write(f"@attribute {_quoted(raw.name)} {kind}\n")
        file.write("\n@data\n")
        file.writelines(",".join(row) + "\n" for row in zip(*(cells for _, cells in columns)))


def _written(raw: RawColumn, column: Column, fault: str | None) -> tuple[str, list[str]]:
    """A column's type and cells. Other programs refuse a type without values."""
    schema, codes = column.schema, column.codes.tolist()
    if schema.type is CellType.NUMBER and raw.name and not fault and STAR not in codes:
        numbers = column.numbers()
        # A number keeps its spelling where Weka reads that the same: 1.10 may be an id.
        kept = read_floats(texts := raw.texts()) == numbers
        spelt = zip(texts, numbers.tolist(), kept)
        return "numeric", [
            text if same and text.isascii() else number_text(number) for text, number, same in spelt
        ]
    if schema.type is CellType.DATE and not fault and STAR not in codes:
        days = column.numbers().tolist()
        dates = [_quoted(date_text(day)) if day == day else "?" for day in days]
        for pattern in ("yyyy-MM-dd", "'yyyy-MM-dd HH:mm:ss'"):
            if all(len(date) in (1, len(pattern)) for date in dates):
                return f"date {pattern}", dates
    # A blank among crosses says no, which ARFF must spell out; and words are spelt one way.
    respelt = schema.crosses or schema.type is CellType.CATEGORY
    texts = (
        [schema.values[code] if code >= 0 else "*" for code in codes]
        if respelt and raw.name
        else raw.texts()
    )
    cells = [
        "?" if code == MISSING and raw.name else _quoted(text) for text, code in zip(texts, codes)
    ]
    values = [cell for cell in dict.fromkeys(cells) if cell != "?"]
    return "{" + ",".join(values) + "}" if values else "numeric", cells


def _quoted(text: str) -> str:
    if re.fullmatch(r"[\w.+*-]+", text) or text == "'?'":
        return text
    escapes = {mark: letter for letter, mark in _ESCAPES.items()}
    escaped = re.sub(
        r"""[\\'"\n\t\r]""", lambda found: "\\" + escapes.get(found[0], found[0]), text
    )
    return f"'{escaped}'"


FORMAT = Format(
    "arff",
    (".arff",),
    read,
    opening=r"@(?:relation|attribute)\b",
    comment=("%",),
    write=write,
    holds=Holds.UNKNOWN | Holds.VALUES,
)


def _read_keel(source: Source) -> Sheet:
    return replace(read(source), origin=source.origin("KEEL"))


KEEL = Format("keel", (".dat",), _read_keel, opening=FORMAT.opening, comment=FORMAT.comment)
"""Only the suffix tells it from ARFF, whose reader takes its roles and its `<null>` too."""
