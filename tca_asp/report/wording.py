"""Conditions, attributes and lists in plain words. Names and values stay as they were typed."""

import re
from collections.abc import Sequence

from tca_asp.data.context import Context
from tca_asp.names.names import Signed, handles
from tca_asp.rules.rule_set import Condition, Operator, ranges

_END = r"-?(?:inf|\d[\d:eT+-]*(?:[. ][\d:e+-]+)*)"
_INTERVAL = re.compile(rf"\(({_END})\.\.({_END})(?:\]|(?<=inf)\))")


def joined(names: Sequence[str], most: int = 6, word: str = "and") -> str:
    """`a, b and c`, or the first few and how many more. Semicolons part names that have commas."""
    shown = (
        list(names) if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    )
    if len(shown) < 2:
        return "".join(shown)
    if any(", " in name for name in shown):
        return f"{'; '.join(shown[:-1])}; {word} {shown[-1]}"
    return f"{', '.join(shown[:-1])} {word} {shown[-1]}"


def percent(share: float, digits: int = 0) -> str:
    """Only all is 100%, and only none is 0%.

    >>> percent(0.998), percent(0.998, 1), percent(0.001), percent(1)
    ('over 99%', '99.8%', 'under 1%', '100%')
    """
    step = 0.01 / 10**digits
    if 0 < share <= step / 2:
        return f"under {step:.{digits}%}"
    if 1 - step / 2 <= share < 1:
        return f"over {1 - step:.{digits}%}"
    return f"{share:.{digits}%}"


def value_words(value: str) -> str:
    """A value or a class, with words for what we wrote ourselves: intervals and missing cells."""

    def bounds(interval: re.Match[str]) -> str:
        ends = zip(("over", "up to"), interval.groups())
        return " ".join(f"{word} {end}" for word, end in ends if "inf" not in end) or "not missing"

    return "missing" if value == "?" else _INTERVAL.sub(bounds, value)


def premise_words(conditions: Sequence[Condition]) -> str:
    parts = []
    for low, (column, operator, value) in ranges(conditions):
        if operator is Operator.AT_MOST:
            start = "" if low is None else f"{low} < "
            parts.append(f"{start}{column} ≤ {value}")
        elif operator is Operator.EQUAL:
            parts.append(_range(column, value) or f"{column} is {value_words(value)}")
        elif operator is Operator.UNEQUAL:
            values = [
                value_words(each.value) for each in conditions if each[:2] == (column, operator)
            ]
            listed = f"neither {' nor '.join(values)}" if len(values) > 1 else f"not {values[0]}"
            parts.append(f"{column} is {listed}")
        else:
            parts.append(f"{column} > {value}")
    return " and ".join(dict.fromkeys(parts))


def _range(column: str, value: str) -> str | None:
    """A value that is an interval, as bounds."""
    if not (ends := _INTERVAL.fullmatch(value)):
        return None
    low, high = ends.groups()
    if high == "inf":
        return None if low == "-inf" else f"{column} > {low}"
    return f"{column} ≤ {high}" if low == "-inf" else f"{low} < {column} ≤ {high}"


class Literals:
    """Words for a context's attributes, which may be values of columns."""

    def __init__(self, context: Context) -> None:
        self._columns = dict(zip(handles(context.attributes), context.columns))

    def had(self, name: str) -> str:
        """`legs = 4`, as a thing that an object has."""
        column, value = self._split(name)
        if value is None:
            return name
        if value == "?":
            return f"{column} missing"
        return _range(column, value) or f"{column} = {value_words(value)}"

    def said(self, side: Signed, most: int, verbs: tuple[str, str] = ("has", "lacks")) -> str:
        """`has wings and legs = 2, and lacks fins`."""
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
