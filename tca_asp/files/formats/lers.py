"""LERS: `< a a d >` gives the roles, `[ x y class ]` the names, and the values follow.

`*` is don't care and `?` lost. `-`, an attribute-concept value, is read as a missing cell.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from tca_asp.base.errors import TcaError, counted, quoted
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.format import Format
from tca_asp.files.grid import Row
from tca_asp.files.source import Source
from tca_asp.schema.sheet import Declared, Sheet

_ROLES = {
    "a": Declared(role="condition"),
    "d": Declared(role="decision"),
    "x": Declared(role="other"),
}
_HEADER = re.compile(r"\s*<([^<>\[\]]*)>\s*\[([^\]]*)\]")


def read(source: Source) -> Sheet:
    lines = ((number, line.partition("!")[0]) for number, line in source.numbered_lines())
    start, number = "", 0
    for number, line in lines:  # noqa: B007
        start += f" {line}"
        if "]" in line:
            break
    if not (header := _HEADER.match(start)):
        raise TcaError("a LERS file starts with roles and names, as in < a a d > [ x y class ]")
    roles, names = "".join(header[1].lower().split()), header[2].split()
    if len(roles) != len(names):
        # Files in the field often list too few a's: the last name is then the decision.
        if not re.fullmatch("a*d", roles):
            raise TcaError(
                f"{quoted(header[1].strip())} must give a role to each of {counted(len(names), 'name')}"
            )
        roles = "a" * (len(names) - 1) + "d"
    if unknown := set(roles) - _ROLES.keys():
        raise TcaError(f"a LERS role is a, d or x, not {quoted(min(unknown))}")
    attributes = [Attribute(name, _ROLES[role]) for name, role in zip(names, roles)]
    body = [(number, start[header.end() :]), *lines]
    sheet = declared_sheet(attributes, _rows(body, len(names)), source.origin("LERS"))
    has_lost_cells = any("?" in column.cells for column in sheet.columns)
    return replace(sheet, na=("-",), missing="lost" if has_lost_cells else None)


def _rows(lines: list[tuple[int, str]], width: int) -> Iterator[Row]:
    """A case may run over several lines, but ends with one."""
    cells: list[str] = []
    start = 0
    for number, line in lines:
        start = start if cells else number
        cells += line.split()
        if len(cells) >= width:
            yield start, cells
            cells = []
    if cells:
        yield start, cells


FORMAT = Format(
    "lers", (".lers",), read, opening=r"<(?:\s*[adx])++\s*(?:>\s*(?:[\[!]|$)|!|$)", comment=("!",)
)
