"""Names as users write them: lists, negation, quoting, and names that repeat."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from tca_asp.data.bits import members
from tca_asp.data.errors import TcaError, quoted, unknown_name
from tca_asp.data.message import Message
from tca_asp.data.spelling import tidy

NameList = str | Iterable[str]
"""Either text such as `a, "b, c"` or the names one by one."""

_NEGATION = r"(?:(?i:not)\s+|[-¬!~]\s*)"
_ITEM = re.compile(
    rf"""\s*(?:(?P<negation>{_NEGATION})?
              (?:"(?P<double>(?:[^"\\]|\\.|"")*)"|'(?P<single>[^']*+)')\s*
            | (?P<bare>(?:(?!->|\s=>\s)[^,，→])*))
        (?P<end>[,，]|->|→|\s?=>\s|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_NEEDS_QUOTES = re.compile(rf"""\A(?:{_NEGATION}|["'\s]|\Z)|[,，→\n\r]|->|\s=>(?:\s|\Z)|\s\Z""")


class Signed(NamedTuple):
    """What is had and what is lacked, or who has and who lacks."""

    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()

    def __str__(self) -> str:
        negated = (f"not {written(name)}" for name in self.negative)
        return ", ".join([*map(written, self.positive), *negated])


def written(name: str) -> str:
    """A name in the form that reads back as itself."""
    if _NEEDS_QUOTES.search(name):
        return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'
    return name


def assignments(text: str, parameter: str) -> list[tuple[str, str]]:
    """The names and values in text such as `a=3, "b, c"=0.5`."""
    pairs = []
    for item in re.findall(r'(?:"[^"]*"|[^,])+', text):
        name, equals, value = item.rpartition("=")
        if not equals:
            raise TcaError(
                Message(
                    "{} expects NAME=VALUE, with commas between, not {}",
                    Message.naming(parameter),
                    quoted(item),
                )
            )
        pairs.append((name.strip().removeprefix('"').removesuffix('"'), value.strip()))
    return pairs


def handles(names: Sequence[str]) -> list[str]:
    """A different name for each position: two called `frog` are `frog#1` and `frog#2`."""
    totals = Counter(names)
    serials: Counter[str] = Counter()
    unique = []
    for name in names:
        handle = name
        while totals[name] > 1 and handle in totals:
            serials[name] += 1
            handle = f"{name}#{serials[name]}"
        unique.append(handle)
    return unique


def _each(names: object) -> list[str]:
    """No names, one label that is not text (a frame's column 0), or several."""
    if names is None:
        return []
    return [*map(str, names)] if isinstance(names, Iterable) else [str(names)]


def named(names: Sequence[str], chosen: int) -> tuple[str, ...]:
    """The names at the bits of a set."""
    return tuple(names[at] for at in members(chosen))


class Names:
    """Finds the positions of the names that a user writes. `what` is their noun in messages, and
    `absent` says why some names that a user may expect are not among them."""

    def __init__(
        self, names: Sequence[str], what: str, absent: Mapping[str, str] | None = None
    ) -> None:
        self.names = names
        self.what = what
        self._absent = absent or {}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {handle: position for position, handle in enumerate(handles(self.names))}

    def find(self, name: str) -> int:
        for spelling in (name, tidy(name)):
            if spelling in self._positions:
                return self._positions[spelling]
        raise self.not_found(name)

    def has_handle(self, name: str) -> bool:
        return name in self._positions

    def not_found(self, name: str) -> TcaError:
        if name in self.names:
            return TcaError(
                f"several {self.what}s are named {quoted(name)}: write "
                f"{quoted(name + '#1')} for the first, {quoted(name + '#2')} for the second"
            )
        if name in self._absent:
            return TcaError(Message("{} is no {}: {}", quoted(name), self.what, self._absent[name]))
        return unknown_name(name, self.what, self._positions)

    def select(self, names: NameList | None) -> list[int]:
        """The positions of a list without negation, in its order."""
        if not isinstance(names, str):
            return list(dict.fromkeys(map(self.find, _each(names))))
        if names and names in self._positions:
            return [self._positions[names]]
        positive, negative = self.signed(names)
        if negative:
            raise TcaError(f"{quoted(names)}: a {self.what} cannot be negated here")
        return positive

    def signed(self, names: NameList | Signed | None) -> tuple[list[int], list[int]]:
        """The positions of the plain and of the negated names in a list such as `a, not b`."""
        if isinstance(names, Signed):
            return self.select(names.positive), self.select(names.negative)
        if not isinstance(names, str):
            return self._split(map(self._literal, _each(names)))
        first, *rest = self._sides(names)
        if rest:
            raise TcaError(f"{quoted(names)}: expected a list of names, not an implication")
        return first

    def implication(self, text: str) -> list[tuple[list[int], list[int]]]:
        """The premise and the conclusion of text such as `d -> b, not c`."""
        sides = self._sides(text)
        if len(sides) != 2:
            raise TcaError(f"{quoted(text)}: an implication has one arrow, as in 'a, not b -> c'")
        return sides

    def _sides(self, text: str) -> list[tuple[list[int], list[int]]]:
        sides: list[list[tuple[int, bool]]] = [[]]
        for item in _ITEM.finditer(text):
            if item["bare"] is None:
                name = item["single"] or re.sub(r'\\([\\"])|"(")', r"\1\2", item["double"] or "")
                sides[-1].append((self.find(name), bool(item["negation"])))
            elif item["bare"].strip():
                sides[-1].append(self._literal(item["bare"].strip()))
            if item["end"] not in ",，":
                sides.append([])
        return [self._split(side) for side in sides]

    def _literal(self, text: str) -> tuple[int, bool]:
        negation = re.match(_NEGATION, text)
        if not negation:
            return self.find(text), False
        rest = text[negation.end() :]
        if text not in self.names:
            return self.find(rest), True
        if rest in self.names:
            raise TcaError(
                f"{quoted(text)} is ambiguous: write {written(text)} for that {self.what}, "
                f'or not "{rest}" for the negation'
            )
        return self.find(text), False

    @staticmethod
    def _split(literals: Iterable[tuple[int, bool]]) -> tuple[list[int], list[int]]:
        unique = dict.fromkeys(literals)
        return [at for at, negated in unique if not negated], [at for at, neg in unique if neg]
