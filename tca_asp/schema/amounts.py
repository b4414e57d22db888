"""Numbers as people write them: with either decimal mark, thousands, a currency or a unit."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.bits.sets import Floats

NO_UNIT = "{}"

_FEW_CODES = 7
"""More texts of two digits than this are hours or months, though 01 alone would be a code."""
_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
# A leading zero, as in 007, marks a code, and more than 15 digits would be rounded.
_WHOLE = r"0|[1-9]\d{0,14}"
_PLAIN_NUMBER = rf"[-+]?+(?:(?:{_WHOLE})(?:\.\d*+|)|\.\d++)(?:\n|{_EXPONENT}\n)"
"""With its line's end. Empty branches and `+` spare the matcher its records for backtracking."""
_NO_PLAIN_NUMBER = re.compile(rf"\n(?!{_PLAIN_NUMBER}|\Z)", re.ASCII)
_NUMBERS = {
    decimal: re.compile(
        rf"[-+]?(?:(?:{_WHOLE}|[1-9]\d{{0,2}}(?:[{thousands} ']\d{{3}}){{1,4}})"
        rf"(?:[{point}]\d*)?|[{point}]\d+){_EXPONENT}",
        re.ASCII,
    )
    for decimal, point, thousands in [("point", ".", ","), ("comma", ",", ".")]
}
_AS_FLOAT = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}
_CURRENCY = r"[A-Z]{0,2}\$|[€£¥￥₹₩₽]|USD|EUR|GBP|CNY|RMB|JPY|CHF"
_MEASURES = r"[%‰°℃℉]|°[CF]|[kmc]?m|[km]?g|m?[lL]|[万亿]?元|万|岁|天|分|个|人|次|年|月|公斤|厘米|米"
_MEASURES += r"|(?<= )[A-Za-zµ/]{1,6}"
_SCALES = ("%", "‰", "万", "万元", "亿元")
"""People leave out a currency or a measure, but 0.5 beside 50% is on another scale."""
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+]?)(?:(?P<before>{_CURRENCY}) ?)?(?P<number>[-+]?[\d.,][\d.,' ]*?)"
    rf"(?P<minus>-)? ?(?P<after>{_CURRENCY}|{_MEASURES})?(?(open)\))"
)


class Amounts(NamedTuple):
    numbers: Floats
    """NaN for a text that is no number."""
    decimal: str | None = None
    """The decimal mark, if the texts show one."""
    unit: str = NO_UNIT
    """A template such as `${}` or `{}%`."""
    doubt: str | None = None
    """A text that may be a fraction or thousands, if nothing tells which."""


def read_amounts(texts: Sequence[str], decimal: str | None, likely: str | None) -> Amounts:
    """The numbers in a column's plain texts, under the one decimal mark and unit that fit them.

    `decimal` is the mark if it is known. `likely` is the source's hint, which settles `1,234`.

    >>> read_amounts(["$41,200", "($5)", "n.a."], None, None)
    Amounts(numbers=array([ 4.12e+04, -5.00e+00,       nan]), decimal='point', unit='${}', doubt=None)
    """
    if len(texts) > _FEW_CODES and all(
        len(text) == 2 and text.isascii() and text.isdigit() for text in texts
    ):
        return Amounts(read_floats(texts))
    joined = "".join(texts)
    points, commas = "." in joined, "," in joined
    simple = not points or (decimal or likely) != "comma"
    if simple and _are_plain_numbers(texts):
        numbers = np.fromiter(map(float, texts), np.float64, len(texts))
        return Amounts(_finite(numbers), "point" if points else decimal)
    bare, unit = _without_unit(texts)
    if decimal is None and not commas and simple:
        decimal = "point"
    if decimal is not None:
        return Amounts(_parsed(bare, decimal), decimal if points or commas else None, unit)
    point, comma = _parsed(bare, "point"), _parsed(bare, "comma")
    point_misses, comma_misses = np.isnan(point).sum(), np.isnan(comma).sum()
    if point_misses != comma_misses:
        takes_comma = comma_misses < point_misses
    elif unit.endswith(NO_UNIT) and unit.startswith(("$", "£", "¥", "￥", "₹", "₩")):
        takes_comma = False
    elif likely and commas:
        takes_comma = likely == "comma"
    else:
        differing = np.flatnonzero(~np.isnan(point) & (point != comma))
        return Amounts(point, None, unit, texts[differing[0]] if len(differing) else None)
    return Amounts(comma, "comma", unit) if takes_comma else Amounts(point, "point", unit)


def _are_plain_numbers(texts: Collection[str]) -> bool:
    """Whether all are numbers as a program writes them."""
    lines = "\n".join(["", *texts, ""])
    return lines.count("\n") == len(texts) + 1 and not _NO_PLAIN_NUMBER.search(lines)


def are_comparable(unit: str, other: str) -> bool:
    """Whether numbers in two units are on one scale."""
    return unit == other or (
        NO_UNIT in (unit, other) and not any(each.endswith(_SCALES) for each in (unit, other))
    )


def _without_unit(texts: Sequence[str]) -> tuple[list[str], str]:
    """The texts without the column's unit. One with another unit stays as it is, so is no number."""
    amounts = list(map(_AMOUNT.fullmatch, texts))
    if all(amount is None or amount["open"] for amount in amounts):  # (1), (2) number things.
        return list(texts), NO_UNIT
    units = [
        amount and f"{amount['before'] or ''}{{}}{amount['after'] or ''}" for amount in amounts
    ]
    written = Counter(unit for unit in units if unit and unit != NO_UNIT)
    unit = max(written, key=written.__getitem__, default=NO_UNIT)
    bare_is_alike = are_comparable(unit, NO_UNIT)
    bare = []
    for text, amount, own in zip(texts, amounts, units):
        if amount and (own == unit or (own == NO_UNIT and bare_is_alike)):
            sign = "-" if amount["open"] or amount["minus"] else ""
            bare.append(sign + amount["sign"] + amount["number"])
        else:
            bare.append(text if bare_is_alike or text == "0" else "")
    return bare, unit


def _parsed(texts: Sequence[str], decimal: str) -> Floats:
    spells, as_float = _NUMBERS[decimal].fullmatch, _AS_FLOAT[decimal]
    numbers = [float(text.translate(as_float)) if spells(text) else np.nan for text in texts]
    return _finite(np.array(numbers, np.float64))


def _finite(numbers: Floats) -> Floats:
    return np.where(np.isfinite(numbers), numbers, np.nan)


def read_floats(texts: Sequence[str]) -> Floats:
    """The numbers of a column that is declared to hold a program's numbers, or NaN."""

    def number(text: str) -> float:
        try:
            return float(text)
        except ValueError:
            return np.nan

    return _finite(np.fromiter(map(number, texts), np.float64, len(texts)))
