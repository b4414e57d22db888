"""Tables for LaTeX, using no package. The type of a value says how it is set."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from tca_asp.names.parts import Worded
from tca_asp.output.latex_text import RawLatex, escaped
from tca_asp.output.notation import Formulas, Notation, is_concept, is_implication
from tca_asp.output.views import Record, Table

_BARE_IN_MATHEMATICS = re.compile(r"[A-Za-z]|[0-9]+")
_IMPLICATION, _CONCEPT = ("premise", "conclusion"), ("extent", "intent")
_COMPARISONS = {"<=": "≤", ">=": "≥", "!=": "≠"}


class Latex(Formulas):
    """Formulas for LaTeX's mathematics mode."""

    EMPTY, SET, ARROW, NOT = r"\emptyset", r"\{%s\}", r" \rightarrow ", r"\neg "
    AND, OR, TRUE, FALSE = r" \wedge ", r" \vee ", r"\top", r"\bot"

    def name(self, name: str) -> str:
        if isinstance(name, RawLatex):
            return rf"\mbox{{{name}}}"
        if _BARE_IN_MATHEMATICS.fullmatch(name):
            return name
        for typed, symbol in _COMPARISONS.items():
            name = name.replace(typed, symbol)
        text = f"``{escaped(name)}''" if "," in name or not name else escaped(name)
        return rf"\mbox{{{text}}}"


def tabular(table: Table, notation: Notation) -> Iterator[str]:
    """The lines of a `tabular`."""
    latex = Latex(notation)
    columns = _columns(table, notation)
    headings = [
        name if table.own_headings or isinstance(name, RawLatex) else name.replace("_", " ")
        for name in columns
    ]
    yield from (rf"\begin{{tabular}}{{{'l' * max(len(columns), 1)}}}", r"\hline")
    yield from (_row([_cell(heading, latex) for heading in headings]), r"\hline")
    for record in table.records:
        yield _row([_joint_cell(record, fields, latex) for fields in columns.values()])
    yield from (r"\hline", r"\end{tabular}")


def _columns(table: Table, notation: Notation) -> dict[str, tuple[str, ...]]:
    """The fields under each heading. The two sides of one formula share a column."""
    if table.own_headings:
        return {field: (field,) for field in table.fields}
    fields = table.fields
    pairs = {"implication": _IMPLICATION}
    if notation is not Notation.PLAIN:
        pairs["concept"] = _CONCEPT
    shared = {
        field: (heading, pair)
        for heading, pair in pairs.items()
        if set(pair) <= set(fields) and heading not in fields
        for field in pair
    }
    return dict(shared.get(field, (field, (field,))) for field in fields)


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _joint_cell(record: Record, fields: tuple[str, ...], latex: Latex) -> str:
    values = [record[field] for field in fields]
    if len(values) == 1 or not all(isinstance(value, tuple) for value in values):
        return ", ".join(filter(None, (_cell(value, latex) for value in values)))
    return f"${latex.implication(*values) if fields == _IMPLICATION else latex.together(values)}$"


def _cell(value: Any, latex: Latex) -> str:
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float | Fraction):
        return _number(value)
    if isinstance(value, Worded):
        return "".join(_cell(piece, latex) for piece in value.pieces)
    if is_implication(value) or is_concept(value):
        return f"${latex.formula(value)}$"
    if hasattr(value, "_asdict") and not all(isinstance(part, tuple) for part in value):
        value = value._asdict()
    if isinstance(value, set | frozenset):
        value = tuple(sorted(value, key=str))
    if isinstance(value, tuple):
        return f"${latex.side(value)}$"
    if isinstance(value, list):
        return ", ".join(_cell(each, latex) for each in value)
    if isinstance(value, Mapping):
        pairs = (f"{escaped(str(key))}: {_cell(each, latex)}" for key, each in value.items())
        return "; ".join(pairs)
    return escaped(str(value))


def _number(value: int | float | Fraction) -> str:
    if not isinstance(value, int) and math.isnan(value):
        return ""
    text = str(value) if isinstance(value, int) else f"{float(value):.3g}"
    digits, _, exponent = text.replace("inf", r"\infty").partition("e")
    if exponent:
        return rf"${digits} \times 10^{{{int(exponent)}}}$"
    return digits if digits[0].isdigit() else f"${digits}$"
