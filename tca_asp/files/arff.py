"""Weka's ARFF, dense and sparse."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TextIO

import numpy as np

from tca_asp.data.cells import MISSING, STAR
from tca_asp.data.errors import TcaError, counted, quoted
from tca_asp.data.names import tidy
from tca_asp.data.roles import assign_roles
from tca_asp.data.sheet import RawColumn, Sheet, number_text
from tca_asp.files.source import Source

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_CODE = re.compile(rf"""(?:{_QUOTED}|[^%])*+""")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_FIELD = re.compile(rf"""\s*+((?:[0-9]+\s+)?(?:{_QUOTED})|(?!['"])[^,]*+)\s*+(,|\Z)""")
_PLAIN_ROW = re.compile(
    r"""(?:'[^'"\\,%]*+'|[^'"\\,%{]*+)(?:, *+(?:'[^'"\\,%]*+'|[^'"\\,%]*+))*+"""
)
_SPARSE_CELL = re.compile(r"([0-9]{1,9})\s+(.+)")
_NUMERIC = re.compile(r"numeric|real|integer", re.IGNORECASE)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


@dataclass(frozen=True)
class _Attribute:
    name: str
    values: list[str] | None
    numeric: bool


def read(source: Source) -> Sheet:
    lines = ((number, line.strip()) for number, line in enumerate(source.lines(), 1))
    attributes = _read_header(lines)
    numbers: list[int] = []
    sheet = Sheet.from_rows([a.name for a in attributes], _read_rows(lines, attributes, numbers))
    columns = (_checked(*pair, numbers) for pair in zip(sheet.columns, attributes))
    return replace(sheet, columns=tuple(columns), origin=source.origin("ARFF"))


def _read_header(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        code = _without_comment(line)
        if code.lower() == "@data" and attributes:
            return attributes
        if declared := _ATTRIBUTE.fullmatch(code):
            attributes.append(_attribute(number, _unquoted(declared[1]), declared[2]))
        elif code and not code.lower().startswith("@relation"):
            raise TcaError(f"line {number}: expected @attribute NAME TYPE, not {quoted(code)}")
    raise TcaError("the file has no @data line")


def _attribute(number: int, name: str, kind: str) -> _Attribute:
    if kind.startswith("{") and kind.endswith("}"):
        values = [tidy(_unquoted(field)) for field in _fields(number, kind[1:-1])]
        return _Attribute(name, values, numeric=False)
    if not _NUMERIC.match(kind) and not kind.lower().startswith(("string", "date")):
        raise TcaError(f"line {number}: the type {quoted(kind)} is not supported")
    return _Attribute(name, None, bool(_NUMERIC.match(kind)))


def _read_rows(
    lines: Iterator[tuple[int, str]], attributes: list[_Attribute], numbers: list[int]
) -> Iterator[list[str]]:
    zeros = [attribute.values[0] if attribute.values else "0" for attribute in attributes]
    for number, line in lines:
        if line and _PLAIN_ROW.fullmatch(line):
            cells = line.replace("'", "").split(",")
        elif not (code := _without_comment(line)):
            continue
        elif code.startswith("{") and code.endswith("}"):
            cells = _sparse_row(number, code[1:-1], zeros)
        else:
            cells = [_unquoted(field) for field in _fields(number, code)]
        if len(cells) != len(attributes):
            raise TcaError(f"line {number} has {counted(len(cells), 'value')}, not {len(zeros)}")
        numbers.append(number)
        yield cells


def _sparse_row(number: int, text: str, zeros: list[str]) -> list[str]:
    cells = zeros.copy()
    for field in _fields(number, text) if text.strip() else ():
        cell = _SPARSE_CELL.fullmatch(field)
        if not cell or int(cell[1]) >= len(cells):
            raise TcaError(f"line {number}: {quoted(field)} is not a column's index and a value")
        cells[int(cell[1])] = _unquoted(cell[2])
    return cells


def _without_comment(line: str) -> str:
    code = _CODE.match(line)
    return code[0].strip() if code else ""


def _fields(number: int, text: str) -> list[str]:
    fields, position = [], 0
    while field := _FIELD.match(text, position):
        fields.append(field[1].strip())
        if not field[2]:
            return fields
        position = field.end()
    raise TcaError(f"line {number}: a quote is left open, or text follows a closing quote")


def _unquoted(field: str) -> str:
    if not re.fullmatch(_QUOTED, field):
        return field
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), field[1:-1])


def _checked(column: RawColumn, attribute: _Attribute, numbers: list[int]) -> RawColumn:
    if attribute.values is not None:
        allowed = {*attribute.values, "?", "*"}
        for code, cell in enumerate(column.cells.tolist()):
            if tidy(cell) not in allowed:
                raise TcaError(
                    f"line {numbers[int(np.argmax(column.codes == code))]}: {quoted(cell.strip())} "
                    f"is not a declared value of {quoted(column.name)}"
                )
    return replace(column, nominal=not attribute.numeric)


def write(sheet: Sheet, file: TextIO) -> None:
    file.write("@relation table\n\n")
    columns = []
    sheet = sheet.with_names_column()
    for raw, column in zip(
        sheet.columns, assign_roles(sheet, None, {"id": "none"}, guess=False).columns
    ):
        numeric = not raw.nominal and column.levels is not None and not (column.codes == STAR).any()
        if numeric:
            texts = list(map(number_text, column.numbers().tolist()))
        else:
            # A blank among crosses says no, which ARFF must spell out.
            spelt = (
                [column.values[code] if code >= 0 else "" for code in column.codes]
                if column.crosses
                else raw.texts()
            )
            texts = [
                "?" if code == MISSING else _quoted(text or "*")
                for text, code in zip(spelt, column.codes)
            ]
        values = ",".join(text for text in dict.fromkeys(texts) if text != "?")
        file.write(
            f"@attribute {_quoted(raw.name)} {'numeric' if numeric else '{' + values + '}'}\n"
        )
        columns.append(texts)
    file.write("\n@data\n")
    file.writelines(",".join(row) + "\n" for row in zip(*columns))


def _quoted(text: str) -> str:
    if re.fullmatch(r"[\w.+*-]+", text):
        return text
    escapes = {mark: letter for letter, mark in _ESCAPES.items()}
    return (
        "'"
        + re.sub(r"""[\\'"\n\t\r]""", lambda found: "\\" + escapes.get(found[0], found[0]), text)
        + "'"
    )
