"""Names as users write them: lists, negation, quoting, and names that repeat."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message
from tca_asp.bits.sets import members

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


def named(names: Sequence[str], chosen: int) -> tuple[str, ...]:
    """The names at the bits of a set."""
    return tuple(names[at] for at in members(chosen))


NEGATION = r"(?:(?i:not)\s+|[-¬!~]\s*)"
_NEEDS_QUOTES = re.compile(rf"""\A(?:{NEGATION}|["'\s]|\Z)|[,，→\n\r]|->|\s=>(?:\s|\Z)|\s\Z""")
_ESCAPE = re.compile(r"\\(?:[nrt]|x[0-9a-f]{2})")


def written(name: str) -> str:
    """A name in the form that reads back as itself."""
    return in_quotes(name) if _NEEDS_QUOTES.search(name) else name


def in_quotes(name: str) -> str:
    return '"' + name.replace("\\", "\\\\").replace('"', '\\"') + '"'


def without_escapes(name: str) -> str:
    """A name with the control characters that are printed as escapes."""
    return _ESCAPE.sub(lambda found: found[0].encode().decode("unicode_escape"), name)
