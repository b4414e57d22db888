"""Orders as users write them, such as `size=small<large`, and the texts that spell their values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message
from tca_asp.names.spelling import plain, tidy, word

Orders = str | Iterable[str] | Mapping[str, str | Iterable[Any]]
"""Text such as `bad<good` or `COL=bad<good`, several such, or each column's values in order."""
Levels = str | Iterable[str | Iterable[str]]
"""Text such as `country<region<town`, or several attributes' levels, each as text or as names."""

_PART = re.compile(
    r"""\s*(?:"(?P<double>(?:[^"\\]|\\.)*)"\s*|['“](?P<other>[^'”]*)['”]\s*|(?P<bare>[^<＜=＝]*))
        (?P<end>[<＜=＝]|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_ZERO_FRACTION = re.compile(r"\A(-?\d+)\.0+\Z")


class Order(NamedTuple):
    column: str | None
    """None stands for every column whose values are all among these."""
    values: tuple[str, ...]

    def __str__(self) -> str:
        return quoted("<".join(self.values))


def read_orders(given: Any) -> tuple[Order, ...]:
    """
    >>> read_orders('pay = "<=50K" < >50K')
    (Order(column='pay', values=('<=50K', '>50K')),)
    """
    if hasattr(given, "items"):
        orders = [Order(str(name), _values(values)) for name, values in given.items()]
    else:
        several = given if _is_list(given) else [given]
        orders = [each if isinstance(each, Order) else _order(str(each)) for each in several]
    return tuple(map(_checked, orders))


def read_levels(given: Any) -> tuple[tuple[str, ...], ...]:
    """
    >>> read_levels(['year < "month=1"', ("a", "b")])
    (('year', 'month=1'), ('a', 'b'))
    """
    return tuple(map(_chain, given if _is_list(given) else [given]))


def _is_list(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str)


def _chain(given: Any) -> tuple[str, ...]:
    is_listed = _is_list(given) and not isinstance(given, set | frozenset)
    names, ends = (list(map(str, given)), []) if is_listed else _split(str(given))
    if "=" in ends or len(names) < 2 or not all(names):
        template = (
            "{levels} expects two or more columns, as in 'country<region<town', with double quotes "
            "around a name that holds < or =, not {}"
        )
        raise TcaError(Message(template, quoted(str(given))))
    return tuple(names)


def places(texts: Iterable[str], values: Sequence[str]) -> list[int | None]:
    """Which of an order's values each plain text spells, if need be in another case or spacing."""
    exact = {plain(value): at for at, value in enumerate(values)}
    loose: dict[str, int | None] = {}
    for value, at in exact.items():
        loose[_loosely(value)] = None if _loosely(value) in loose else at
    return [exact[text] if text in exact else loose.get(_loosely(text)) for text in texts]


def _loosely(text: str) -> str:
    return _ZERO_FRACTION.sub(r"\1", " ".join(word(text).casefold().split()))


def _values(given: Any) -> tuple[str, ...]:
    if isinstance(given, str):
        return _order(f"_={given}", given).values
    if isinstance(given, set | frozenset) or not isinstance(given, Iterable):
        raise TcaError(Message("{order} needs a list of each column's values, from the least"))
    return tuple(tidy(str(value)) for value in given)


def _split(text: str) -> tuple[list[str], list[str]]:
    """The parts of a text, and the sign that ends each."""
    parts: list[str] = []
    ends: list[str] = []
    for part in _PART.finditer(text):
        escaped = re.sub(r'\\(["\\])', r"\1", part["double"] or "")
        parts.append(tidy(escaped or part["other"] or part["bare"] or ""))
        ends.append(plain(part["end"]))
        if not part["end"]:
            break
    return parts, ends


def _order(text: str, shown: str | None = None) -> Order:
    parts, ends = _split(text)
    if "=" in ends[1:] or not all(parts):
        template = (
            "{order} expects LEAST<...<GREATEST or COL=LEAST<...<GREATEST, with double quotes "
            "around a name that holds < or =, not {}"
        )
        raise TcaError(Message(template, quoted(shown or text)))
    return Order(parts[0], tuple(parts[1:])) if ends[0] == "=" else Order(None, tuple(parts))


def _checked(order: Order) -> Order:
    if len(order.values) < 2:
        template = "{order} needs two or more values, as in 'bad<medium<good', not {}"
        raise TcaError(Message(template, str(order)))
    seen = set()
    for value in map(plain, order.values):
        if value in ("", "?", "*"):
            raise TcaError(Message("{order} has no place for {}, a missing cell", quoted(value)))
        if word(value) in seen:
            raise TcaError(Message("{order} has {} twice, in {}", quoted(value), str(order)))
        seen.add(word(value))
    return order
