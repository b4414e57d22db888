"""Dates as numbers of days, so that they can be ordered and cut."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from tca_asp.bits.sets import Floats
from tca_asp.schema.sheet import DateOrder

_EPOCH, _DAY = datetime(1970, 1, 1), timedelta(days=1)
_CLEAR = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%Y-%m", "%Y/%m", "%Y年%m月", "%d.%m.%Y"),
    *("%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %Y", "%B %Y"),
)
_SHORT = ("%d.%m.%y", "%H:%M", "%H:%M:%S")
"""Versions and scores look like these, so they count only with two digits in each part."""
_TWO_DIGITS_EACH = re.compile(r"\d\d(?:\.\d\d\.\d\d|:\d\d(?::\d\d)?)")
_NO_DATE = "1900-01-01 "
"""The day that `strptime` gives a bare time."""
_BY_ORDER: dict[DateOrder, tuple[str, ...]] = {
    "day-first": ("%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"),
    "month-first": ("%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"),
}
_TIMES = (" %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_ZONED = re.compile(r"\d{4}-\d\d-\d\d.[\d:.,]+(?:Z|[+-]\d)")
_SHAPE = re.compile(r"\d{4}[-/.年]\d|\d\d?([-/. ])\w+\1\d\d|[A-Za-z]{3,9} (?:\d\d?, )?\d{4}")
_MOST_STRAYS = 3
"""Past this many texts that are no dates, the column is not one of dates with a slip."""
_JAVA_PART = re.compile(r"'(?:[^']|'')*'|([A-Za-z])\1*|.", re.DOTALL)
_JAVA_FIELDS = {"y": "Y", "M": "m", "d": "d", "D": "j", "E": "a", "a": "p", "H": "H", "h": "I"}
_JAVA_FIELDS |= {"m": "M", "s": "S", "S": "f", "z": "z", "Z": "z", "X": "z"}
"""The letters of Java's SimpleDateFormat, and those of `strptime`."""
_LONG_FIELDS = (("%y", "%Y"), ("%b", "%B"), ("%a", "%A"))
"""Java takes the long spelling wherever it takes the short one."""


class Dates(NamedTuple):
    days: Floats
    """NaN for a text that is no date."""
    order: DateOrder | None = None
    """Whether the day or the month comes first, if the texts show it."""
    doubt: str | None = None
    """A text in which either may come first, if nothing tells which."""


def read_dates(texts: Sequence[str], order: DateOrder | None) -> Dates:
    """The dates in a column's plain texts. `order` says what comes first in 01/02/2024.

    >>> dates = read_dates(["1/2/1970", "13/2/1970"], None)
    >>> dates.days.tolist(), dates.order
    ([31.0, 43.0], 'day-first')
    """
    if order is not None:
        return Dates(_days(texts, order), order)
    day_first = _days(texts, "day-first")
    if all(map(_ISO.match, texts)):
        return Dates(day_first)
    month_first = _days(texts, "month-first")
    more_misses = np.isnan(day_first).sum() - np.isnan(month_first).sum()
    if more_misses:
        return (
            Dates(month_first, "month-first") if more_misses > 0 else Dates(day_first, "day-first")
        )
    differing = np.flatnonzero(~np.isnan(day_first) & (day_first != month_first))
    return Dates(day_first, None, texts[differing[0]] if len(differing) else None)


def by_java_pattern(pattern: str) -> Callable[[str], str]:
    """Rewrites dates in a pattern of Java's SimpleDateFormat so that they have only one reading.

    >>> by_java_pattern("yy/MM/dd 'at' h a")("01/02/03 at 4 PM")
    '2001-02-03 16:00:00'
    """
    parts = [part[0] for part in _JAVA_PART.finditer(pattern)]
    short = "".join(map(_strptime_part, parts))
    swaps = [[(brief, brief), (brief, full)] for brief, full in _LONG_FIELDS if brief in short]
    forms = [
        reduce(lambda form, swap: form.replace(*swap), each, short) for each in product(*swaps)
    ]

    def rewritten(text: str) -> str:
        for form in forms:
            with suppress(ValueError, re.error):
                return (
                    str(datetime.strptime(text, form))
                    .removeprefix(_NO_DATE)
                    .removesuffix(" 00:00:00")
                )
        raise ValueError(f"a date in the pattern {pattern!r:.60}")

    return rewritten


def _strptime_part(part: str) -> str:
    if part[0].isascii() and part[0].isalpha():
        if part == "yy" or part.startswith("MMM"):
            return "%y" if part == "yy" else "%b"
        return "%" + _JAVA_FIELDS.get(part[0], "!")  # No text fits a field that we do not know.
    text = part[1:-1].replace("''", "'") or "'" if part[0] == "'" else part
    return text.replace("%", "%%")


def have_zones(texts: Sequence[str]) -> bool:
    """Whether any time has an offset, and so was turned to UTC."""
    return any(map(_ZONED.match, texts))


def date_text(days: float) -> str:
    moment = _EPOCH + timedelta(milliseconds=round(days * 86_400_000))
    return str(moment).removeprefix(_NO_DATE).removesuffix(" 00:00:00")


def _days(texts: Sequence[str], order: DateOrder) -> Floats:
    forms = [*_CLEAR, *_BY_ORDER[order]]
    forms += [form + time for form in forms for time in _TIMES]
    known: dict[str, float] = {}
    strays = 0
    for text in dict.fromkeys(texts):
        if _TWO_DIGITS_EACH.fullmatch(text):
            moment = _moment(text, list(_SHORT))
        else:
            moment = _moment(text, forms) if _SHAPE.match(text) else None
        if moment is not None:
            known[text] = (moment - _EPOCH) / _DAY
        elif (strays := strays + 1) > _MOST_STRAYS:
            return np.full(len(texts), np.nan)
    return np.array([known.get(text, np.nan) for text in texts], np.float64)


def _moment(text: str, forms: list[str]) -> datetime | None:
    """The form that fits moves to the front of `forms`, since the next cell will have it too."""
    if _ISO.match(text):
        try:
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            pass
    for at, form in enumerate(forms):
        try:
            moment = datetime.strptime(text, form)
        except ValueError:
            continue
        forms.insert(0, forms.pop(at))
        return moment
    return None
