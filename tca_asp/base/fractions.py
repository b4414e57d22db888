"""Thresholds and costs as the exact fractions that the user wrote."""

import math
import re
from fractions import Fraction

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message

Number = float | str | Fraction
_THOUSANDS = r"[1-9]\d{0,2}(,\d{3})+"
"""No count has decimals, so in one these commas part the thousands."""


def exact(number: Number, what: str) -> Fraction:
    """The number as it was written: 0.7 is 7/10."""
    text = str(number).strip().replace(",", ".")
    if not re.fullmatch(
        r"\d{1,30}/0*[1-9]\d{0,29}|-?(\d{1,30}\.?\d{0,30}|\.\d{1,30})([eE][-+]?\d\d?)?", text
    ):
        raise TcaError(
            Message("{} must be a number such as 0.7 or 2/3, not {}", what, quoted(str(number)))
        )
    return Fraction(text)


def exact_confidence(confidence: Number | None) -> Fraction:
    value = exact(1 if confidence is None else confidence, Message("{min_confidence}"))
    if not 0 < value <= 1:
        raise TcaError(
            Message("{min_confidence} must be above 0 and at most 1, not {}", confidence)
        )
    return value


def least_rows(support: Number | None, size: int) -> int:
    """A least support as a number of rows. One below 1, or with `%`, is a share of `size`."""
    text = str(support or 0).strip()
    if re.fullmatch(_THOUSANDS, text):
        text = text.replace(",", "")
    value = exact(text.removesuffix("%"), Message("{min_support}"))
    if text.endswith("%") or 0 < value < 1:
        value = Fraction(math.ceil(value * size / (100 if text.endswith("%") else 1)))
    if value < 0 or value.denominator != 1:
        raise TcaError(
            Message("{min_support} must be a whole number, or a share below 1, not {}", support)
        )
    return int(value)
