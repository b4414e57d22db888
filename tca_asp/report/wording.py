"""Conditions, attributes and lists in plain words, in which `=<5` cannot be taken for `≤5`."""

import re
from collections.abc import Sequence

from tca_asp.data.context import Context
from tca_asp.names.names import Signed, handles, written
from tca_asp.rules.rule_set import Condition, Operator, ranges

_INTERVAL = re.compile(r"\((.+?)\.\.(.+)[\])]")
_SIGNS = ("<", ">", "=", "≤", "≥", "!")


def joined(names: Sequence[str], most: int = 6, word: str = "and") -> str:
    """`a, b and c`, or the first few and how many more."""
    shown = (
        list(names) if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    )
    return f"{', '.join(shown[:-1])} {word} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def named(names: Sequence[str], most: int = 6) -> str:
    return joined(list(map(value_words, names)), most)


def value_words(value: str) -> str:
    """A name or a value, quoted if it could be read as a comparison or as part of the sentence."""
    is_ambiguous = value.startswith(_SIGNS) or " " in value
    return f'"{value}"' if is_ambiguous and '"' not in value else written(value)


def premise_words(conditions: Sequence[Condition]) -> str:
    parts = []
    for low, (column, operator, value) in ranges(conditions):
        if operator is Operator.AT_MOST:
            start = "" if low is None else f"{_bound(low)} < "
            parts.append(f"{start}{column} ≤ {_bound(value)}")
        elif operator is Operator.EQUAL:
            parts.append(_range(column, value) or f"{column} is {_cell(value)}")
        elif operator is Operator.UNEQUAL:
            values = [_cell(each.value) for each in conditions if each[:2] == (column, operator)]
            listed = f"neither {' nor '.join(values)}" if len(values) > 1 else f"not {values[0]}"
            parts.append(f"{column} is {listed}")
        else:
            parts.append(f"{column} > {_bound(value)}")
    return " and ".join(dict.fromkeys(parts))


def _range(column: str, value: str) -> str | None:
    """A value that is an interval, as bounds."""
    if not (ends := _INTERVAL.fullmatch(value)):
        return None
    low, high = ends.groups()
    if high == "inf":
        return f"{column} > {low}"
    return f"{column} ≤ {high}" if low == "-inf" else f"{low} < {column} ≤ {high}"


def _cell(value: str) -> str:
    return "missing" if value == "?" else value_words(value)


def _bound(value: str) -> str:
    return value_words(value) if value.startswith(_SIGNS) else value


class Literals:
    """Words for a context's attributes, which may be values of columns."""

    def __init__(self, context: Context) -> None:
        self._columns = dict(zip(handles(context.attributes), context.columns))

    def had(self, name: str) -> str:
        """`legs = 4`, as a thing that an object has."""
        column, value = self._split(name)
        if value is None:
            return value_words(name)
        if value == "?":
            return f"{column} missing"
        return _range(column, value) or f"{column} = {value_words(value)}"

    def said(self, side: Signed, most: int, verbs: tuple[str, str] = ("has", "lacks")) -> str:
        """`has wings and legs = 2, and lacks fins`. That a cell is not missing goes unsaid."""
        lacked = tuple(name for name in side.negative if self._split(name)[1] != "?")
        side = Signed(side.positive, lacked if lacked or side.positive else side.negative)
        parts = (
            f"{verb} {joined(list(map(self.had, names)), most)}"
            for verb, names in zip(verbs, side)
            if names
        )
        return (", and " if len(side.positive) > 1 else " and ").join(parts)

    def _split(self, name: str) -> tuple[str, str | None]:
        column = self._columns[name]
        if name.startswith(f"{column}="):
            return column, name.removeprefix(f"{column}=")
        return name, None
