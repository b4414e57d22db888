"""Names as users write them: lists, negation, quoting, and names that repeat."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from tca_asp.data.bits import members
from tca_asp.data.errors import TcaError, quoted, unknown_name
from tca_asp.data.message import Message
from tca_asp.data.quoting import written as written
from tca_asp.data.spelling import tidy
from tca_asp.data.statements import Reader

if TYPE_CHECKING:
    from tca_asp.data.schema import Column

NameList = str | Iterable[str]
"""Either text such as `a, "b, c"` or the names one by one."""


class Signed(NamedTuple):
    """What is had and what is lacked, or who has and who lacks."""

    positive: tuple[str, ...] = ()
    negative: tuple[str, ...] = ()

    def __str__(self) -> str:
        negated = (f"not {written(name)}" for name in self.negative)
        return ", ".join([*map(written, self.positive), *negated])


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
    `absent` says why some names that a user may expect are not among them. If they were scaled
    from `columns`, an implication may also hold the conditions of those columns' rules."""

    def __init__(
        self,
        names: Sequence[str],
        what: str,
        absent: Mapping[str, str] | None = None,
        columns: "Sequence[Column]" = (),
    ) -> None:
        self.names = names
        self.what = what
        self._absent = absent or {}
        self._columns = columns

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

    def knows(self, name: str) -> bool:
        return name in self._positions or tidy(name) in self._positions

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
            raise TcaError(f"{quoted(names)}: no {self.what} can be negated here")
        return positive

    def signed(self, names: NameList | Signed | None) -> tuple[list[int], list[int]]:
        """The positions of the plain and of the negated names in a list such as `a, not b`."""
        if isinstance(names, Signed):
            return self.select(names.positive), self.select(names.negative)
        if not isinstance(names, str):
            return self._split(map(Reader(self).literal, _each(names)))
        first, *rest = Reader(self).sides(names)
        if rest:
            raise TcaError(f"{quoted(names)}: expected a list of names, not an implication")
        return self._split(first)

    def implication(self, text: str, *, negation: bool = True) -> list[tuple[list[int], list[int]]]:
        """The premise and the conclusion of text such as `d -> b, not c`. `negation` says whether
        the conclusion `everything` includes the negated names."""
        sides = Reader(self, self._columns).implication(text, negation=negation)
        if len(sides) != 2:
            raise TcaError(f"{quoted(text)}: an implication has one arrow, as in 'a, not b -> c'")
        return list(map(self._split, sides))

    @staticmethod
    def _split(literals: Iterable[tuple[int, bool]]) -> tuple[list[int], list[int]]:
        unique = dict.fromkeys(literals)
        return [at for at, negated in unique if not negated], [at for at, neg in unique if neg]
