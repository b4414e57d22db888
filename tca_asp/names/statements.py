"""Reads lists of names and implications, in every notation that people write or that we print.

A real name comes before any other reading of the same characters.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from tca_asp.base.errors import TcaError, quoted, unknown_name
from tca_asp.base.message import Message
from tca_asp.names.names import NEGATION, NameList, Signed, handles, without_escapes, written
from tca_asp.names.spelling import tidy

Literal = tuple[int, bool]
"""The position of a name, and whether it is negated."""
Sides = list[list[Literal]]
Conditions = Callable[[str], list[tuple[str, bool]] | None]
"""The names, each with whether it is negated, that say what a rule's condition does."""

EVERYTHING = "everything, as nothing has this"
"""The conclusion that is printed for a premise without support."""

_ARROWS = ("->", "→", "⇒", "=>")
_ALWAYS_ENDS = re.compile(r"[,，→]|->|\Z")
_MAY_END = re.compile(r"[,，→∧、⇒]|->|(?<!\S)=>(?!\S)|\Z")
_DOUBLE_QUOTED = r'"(?P<double>(?:[^"\\]|\\.|"")*)"'
_QUOTED = re.compile(
    rf"""\s*(?P<negation>{NEGATION}|非\s*)?(?P<opening>)
        (?:{_DOUBLE_QUOTED}|'(?P<single>[^']*)'|“(?P<curly>.*?)”)
        (?P<sign>[-+⁺⁻])?\s*(?P<end>[,，→∧、⇒]|->|=>|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_SET = r'∅|\{(?:"(?:[^"\\]|\\.)*"|[^{}"])*\}|[^\W_]+'
_PAPER_SIDE = re.compile(
    rf"""\s*(?:\(\s*(?P<positive>{_SET})\s*[,，]\s*(?P<negative>{_SET})\s*\)|(?P<only>{_SET}))
        \s*(?P<end>->|→|⇒|=>|\Z)""",
    re.VERBOSE | re.DOTALL,
)
_BEFORE = re.compile(r"\A\s*(?:\d+\.|gained|lost|(?:holds|fails)[^:]*:)\s")
_AFTER = re.compile(r"\(support [\d,]+(?:, [^()]*)?\)\s*\Z")
_TO_EVERYTHING = re.compile(rf"(?:->|→|⇒|=>)\s*(?:{EVERYTHING}|everything)\s*\Z")


class _Reader:
    """Reads text about some names."""

    def __init__(self, names: "Names", conditions: Conditions | None = None) -> None:
        self._names, self._conditions = names, conditions

    def implication(self, text: str, *, negation: bool) -> Sides:
        """The sides of a printed line, which may have a number before it and remarks after it.
        `negation` says whether `everything` includes the negated names."""
        without_remarks = _AFTER.sub("", text)
        *earlier, last = dict.fromkeys([text, without_remarks, _BEFORE.sub("", without_remarks)])
        for reading in earlier:
            with suppress(TcaError):
                return self._implication(reading, negation)
        return self._implication(last, negation)

    def _implication(self, text: str, negation: bool) -> Sides:
        try:
            return self.sides(text)
        except TcaError:
            if not (ending := _TO_EVERYTHING.search(text)):
                raise
        signs = (False, True) if negation else (False,)
        everything = [(at, sign) for sign in signs for at in range(len(self._names.names))]
        return [*self.sides(text[: ending.start()]), everything]

    def sides(self, text: str) -> Sides:
        """The literals between the arrows."""
        matches = _paper_sides(text)
        if not matches or not self._is_paper(matches):
            return self._plain(text)

        def paper(_: str) -> Sides:
            return list(map(self._paper_side, matches))

        # We print `{a} → {b}` for sets, and `{a} -> {b}` for names that have braces.
        readings: list[Callable[[str], Sides]] = (
            [paper, self._plain] if matches[0]["end"] == "→" else [self._plain]
        )
        for read in readings:
            with suppress(TcaError):
                return read(text)
        return paper(text)

    def _is_paper(self, matches: list[re.Match[str]]) -> bool:
        """Outside a pair, a word is a run of names only as we print it: in `ab → c`, where no
        name is longer."""
        if not any(match["only"] and match["only"].isalnum() for match in matches):
            return True
        return matches[0]["end"] == "→" and all(len(name) == 1 for name in self._names.names)

    def _paper_side(self, match: re.Match[str]) -> list[Literal]:
        if match["only"]:
            return self._set(match["only"])
        lacked = [(at, not negated) for at, negated in self._set(match["negative"])]
        return [*self._set(match["positive"]), *lacked]

    def _set(self, text: str) -> list[Literal]:
        if text == "∅":
            return []
        if text.startswith("{"):
            first, *rest = self._plain(text[1:-1])
            if rest:
                raise TcaError(f"{quoted(text)}: a set cannot hold an arrow")
            return first
        words = list(text) if all(map(self._names.has_handle, text)) else [text]
        return [(self._names.find(word), False) for word in words]

    def _plain(self, text: str) -> Sides:
        sides: Sides = [[]]
        start, separator = 0, ","
        while separator:
            literals, separator, start = self._item(text, start)
            sides[-1] += literals
            if separator in _ARROWS:
                sides.append([])
        return sides

    def _item(self, text: str, start: int) -> tuple[list[Literal], str, int]:
        """What stands at `start`, the separator after it, and where the next item starts."""
        candidates = [(text[start : end.start()].strip(), end) for end in _ends(text, start)]
        for word, end in reversed(candidates):
            if self._names.has_handle(word) and written(word) == word:
                return [(self._names.find(word), False)], end[0], end.end()
        if (item := _QUOTED.match(text, start)) and not self._opens_name(item):
            double = re.sub(r'\\([\\"])|"(")', r"\1\2", item["double"] or "")
            name = item["single"] or item["curly"] or double
            negated = bool(item["negation"]) != (item["sign"] in ("⁻", "-"))
            meant = None if negated else self._condition(name)
            return [self._named(name, negated)] if meant is None else meant, item["end"], item.end()
        for word, end in reversed(candidates[1:]):
            with suppress(TcaError):
                return [self.literal(word)], end[0], end.end()
        word, end = candidates[0]
        meant = [] if word in ("", "∅") else self._condition(word)
        return [self.literal(word)] if meant is None else meant, end[0], end.end()

    def _opens_name(self, item: re.Match[str]) -> bool:
        """Whether a curly quote is a name's own first character, which we print as it is."""
        rest = item.string[item.start("opening") :]
        return rest[0] == "“" and any(
            n[:1] == "“" and rest.startswith(n) for n in self._names.names
        )

    def _condition(self, text: str) -> list[Literal] | None:
        """What a rule's condition comes to, where it is not itself an attribute."""
        if self._conditions is None or self._names.knows(text):
            return None
        meant = self._conditions(text)
        if meant is None or not all(self._names.knows(name) for name, _ in meant):
            return None
        return [(self._names.find(name), negated) for name, negated in meant]

    def literal(self, text: str) -> Literal:
        """One name, with any sign of negation but without quotes."""
        names = self._names
        if negation := re.match(NEGATION, text):
            rest = text[negation.end() :]
            if text not in names.names:
                return self._named(rest, True)
            if rest in names.names:
                raise TcaError(
                    f"{quoted(text)} is ambiguous: write {written(text)} for that {names.what}, "
                    f'or not "{rest}" for the negation'
                )
        if text not in names.names:
            if text.endswith(("⁺", "⁻")):
                return self._named(text[:-1], text.endswith("⁻"))
            if text.startswith("非") and not names.knows(text):
                return self._named(text[1:].lstrip(), True)
            # After a value a plain sign may belong to it, as in `grade=A-`.
            is_signed = text.endswith(("+", "-")) and "=" not in text
            if is_signed and names.knows(text[:-1]) and not names.knows(text):
                return self._named(text[:-1], text.endswith("-"))
        return self._named(text, False)

    def _named(self, name: str, negated: bool) -> Literal:
        if not self._names.knows(name) and self._names.knows(unescaped := without_escapes(name)):
            name = unescaped
        return self._names.find(name), negated


def _ends(text: str, start: int) -> Iterator[re.Match[str]]:
    """The separators at which an unquoted name may end. It may hold all but the last."""
    for end in _MAY_END.finditer(text, start):
        yield end
        if _ALWAYS_ENDS.match(text, end.start()):
            return


def _paper_sides(text: str) -> list[re.Match[str]]:
    """The sides of text that consists only of sets and pairs of sets; else none."""
    matches: list[re.Match[str]] = []
    while not matches or matches[-1]["end"]:
        match = _PAPER_SIDE.match(text, matches[-1].end() if matches else 0)
        if match is None:
            return []
        matches.append(match)
    return matches


def _each(names: object) -> list[str]:
    """No names, one label that is not text (a frame's column 0), or several."""
    if names is None:
        return []
    return [*map(str, names)] if isinstance(names, Iterable) else [str(names)]


class Names:
    """Finds the positions of the names that a user writes. `what` is their noun in messages, and
    `absent` says why some names that a user may expect are not among them. If they were scaled
    from a table, an implication may also hold the `conditions` of its rules."""

    def __init__(
        self,
        names: Sequence[str],
        what: str,
        absent: Mapping[str, str] | None = None,
        conditions: Conditions | None = None,
    ) -> None:
        self.names = names
        self.what = what
        self._absent = absent or {}
        self._conditions = conditions

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {handle: position for position, handle in enumerate(handles(self.names))}

    def with_more(self, names: Iterable[str], what: str) -> "Names":
        """These names, and after them those of the others that are new."""
        known = set(self.names)
        new = (name for name in dict.fromkeys(names) if name not in known)
        return Names([*self.names, *new], what, self._absent)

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
            return self._split(map(_Reader(self).literal, _each(names)))
        first, *rest = _Reader(self).sides(names)
        if rest:
            raise TcaError(f"{quoted(names)}: expected a list of names, not an implication")
        return self._split(first)

    def implication(self, text: str, *, negation: bool = True) -> list[tuple[list[int], list[int]]]:
        """The premise and the conclusion of text such as `d -> b, not c`. `negation` says whether
        the conclusion `everything` includes the negated names."""
        sides = _Reader(self, self._conditions).implication(text, negation=negation)
        if len(sides) != 2:
            raise TcaError(f"{quoted(text)}: an implication has one arrow, as in 'a, not b -> c'")
        return list(map(self._split, sides))

    @staticmethod
    def _split(literals: Iterable[tuple[int, bool]]) -> tuple[list[int], list[int]]:
        unique = dict.fromkeys(literals)
        return [at for at, negated in unique if not negated], [at for at, neg in unique if neg]
