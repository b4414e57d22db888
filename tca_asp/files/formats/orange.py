"""Orange's .tab: a line each of names, types and flags, or names such as `cD#class`."""

import re
from itertools import islice

from tca_asp.data.errors import TcaError
from tca_asp.data.sheet import Declared, Sheet
from tca_asp.files.declared import Attribute, declared_sheet
from tca_asp.files.delimited import choose_delimiter, read_rows
from tca_asp.files.format import Fit, Format
from tca_asp.files.source import Source

_CATEGORY, _NUMBER = ("d", "discrete", "s", "string", "text"), ("c", "continuous")
_TYPES = (*_CATEGORY, *_NUMBER, "t", "time", "")
_OTHER = ("m", "meta", "i", "ignore", "w", "weight")
_FLAG = re.compile(rf"c|class|{'|'.join(_OTHER)}|\S+=.*")
_PREFIXED = re.compile(r"(?=[^#]{1,2}#)([cim]?)([CDTS]?)([cim]?)#(.+)")


def recognise(source: Source) -> Fit:
    if source.header is False or not source.head:
        return Fit.NONE
    delimiter = "\t" if "\t" in source.head[0] else ","
    lines = islice(source.lines(), source.skip or 0, (source.skip or 0) + 3)
    rows = [[cell.strip() for cell in line.split(delimiter)] for line in lines]
    prefixed = [found for name in rows[0] if (found := _PREFIXED.fullmatch(name))] if rows else []
    if prefixed and (source.suffix == ".tab" or any(found[1] and found[2] for found in prefixed)):
        return Fit.SIGNATURE
    return (
        Fit.SIGNATURE if len(rows) == 3 and _is_header(rows, source.suffix == ".tab") else Fit.NONE
    )


def _is_header(rows: list[list[str]], suffixed: bool) -> bool:
    """Letters such as `c` and `d` are also data, so a flag must be spelt out or the suffix agree."""
    names, types, flags = rows
    words = [word for cell in flags for word in cell.split()]
    typed = all(kind in _TYPES or " " in kind for kind in types) and any(types) and len(names) > 1
    flagged = all(map(_FLAG.fullmatch, words))
    if suffixed:
        return (
            typed and flagged and (len(words) < len(names) or any(len(word) > 1 for word in words))
        )
    return (
        typed
        and flagged
        and bool({"class", "meta"} & set(words))
        and bool({*_TYPES[:-1]} & {*types})
    )


def read(source: Source) -> Sheet:
    delimiter = "\t" if "\t" in "".join(source.head[:1]) else choose_delimiter(source)
    rows = read_rows(source, delimiter)
    names = [name.strip() for name in next(rows, (0, []))[1]]
    while names and not names[-1]:
        names.pop()
    if any(map(_PREFIXED.fullmatch, names)):
        attributes = list(map(_prefixed_attribute, names))
    else:
        header = [cells + [""] * len(names) for _, cells in islice(rows, 2)]
        if len(header) < 2:
            raise TcaError("an Orange file starts with a line each of names, types and flags")
        attributes = list(map(_attribute, names, *header))
    padded = (
        (line, (cells + [""] * len(names))[: len(names)] if not any(cells[len(names) :]) else cells)
        for line, cells in rows
        if "".join(cells).strip()
    )
    sheet = declared_sheet(attributes, padded, source.origin("Orange"))
    return Sheet(sheet.columns, sheet.size, origin=sheet.origin, na=("~",))


def _prefixed_attribute(name: str) -> Attribute:
    if found := _PREFIXED.fullmatch(name):
        return _attribute(found[4], found[2].lower(), found[1] or found[3])
    return Attribute(name, Declared())


def _attribute(name: str, kind: str, flags: str) -> Attribute:
    kind, words = kind.strip(), set(flags.split())
    if words & {"c", "class"}:
        declared = Declared(role="decision")
    elif words.intersection(_OTHER) or kind in _CATEGORY[2:]:
        declared = Declared(role="other")
    else:
        declared = Declared(role="condition")
    if kind in _NUMBER:
        return Attribute(name, Declared("number", declared.role))
    if kind in _CATEGORY or kind not in _TYPES:
        return Attribute(name, Declared("category", declared.role))
    return Attribute(name, declared)


FORMAT = Format("orange", (), read, recognise)
