"""Cells that say yes or no. What a mark says depends on its partner: × beside √, or beside blank."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from itertools import product

BLANK = ""
_SPELLINGS = {
    "1": ("1,0",),
    "0": ("0,0",),
    "true": ("t", "wahr", "vrai"),
    "false": ("f", "falsch", "faux"),
    "yes": ("y", "是"),
    "no": ("n", "否"),
    "✓": ("✔", "√", "☑", "✅", "🗸"),
    "○": ("〇", "◯"),
    "●": ("•", "■"),
    "+": (),
    "x": (),
    "×": ("✕", "╳", "⨯"),
    "✗": ("✘", "❌", "✖"),
    "-": (),
    ".": ("·",),
    BLANK: (),
}
_MARKS = {spelling: mark for mark, more in _SPELLINGS.items() for spelling in (mark, *more)}
_YES_WORDS, _NO_WORDS = {"1", "true", "yes"}, {"0", "false", "no"}
_TICKS, _CROSSES, _FILLERS = {"✓", "○", "●"}, {"x", "×", "✗"}, {"-", "."}
_USUALLY_YES = _YES_WORDS | _TICKS | {"+", "x", "×"}
_FLOAT_BIT = re.compile(r"([01])\.0*(?:[eE][-+]?0+)?")
_EMOJI_STYLE = "\ufe0f"

Pair = tuple[str, str]
"""The marks for yes and for no."""


def mark_of(text: str) -> str | None:
    """The mark that plain text spells, if it is one.

    >>> mark_of("TRUE"), mark_of("√"), mark_of("maybe")
    ('true', '✓', None)
    """
    bit = _FLOAT_BIT.fullmatch(text)
    return bit[1] if bit else _MARKS.get(text.casefold().removesuffix(_EMOJI_STYLE))


def usually_says_yes(mark: str) -> bool:
    return mark in _USUALLY_YES


def marks_of(texts: Collection[str]) -> frozenset[str] | None:
    """The marks of a column's known and blank cells; None if some cell is anything else."""
    if any(mark_of(text) is None for text in texts):
        return None
    letters = {text.casefold() for text in texts} & set("xyntf")
    # Single letters are also plain categories, so two count only as each other's partners.
    if len(letters) > 1 and letters not in ({"y", "n"}, {"t", "f"}):
        return None
    return frozenset(mark for text in texts if (mark := mark_of(text)) is not None)


def pair_of(marks: Collection[str]) -> Pair | None:
    """The two marks as yes and no, if they are opposites."""
    if len(marks) != 2:
        return None
    first, second = marks
    for yes, no in ((first, second), (second, first)):
        if (
            (yes in _TICKS and no in _CROSSES)
            or (yes, no) == ("●", "○")
            or (yes in _USUALLY_YES and no in _NO_WORDS | {"✗"})
            or (yes in (_TICKS | _CROSSES | {"+"}) and no in _FILLERS)
        ):
            return yes, no
    return None


def _spoken(marks: frozenset[str]) -> frozenset[str]:
    """The marks without blanks, and with one cross for all kinds of it. A dot or a dash is a blank
    beside words, or beside a whole pair."""
    marks -= {BLANK, *sorted(marks & _CROSSES)[:-1]}
    others = marks - _FILLERS
    beside_words = others and others <= _YES_WORDS | _NO_WORDS
    return others if beside_words or (pair_of(others) and "+" not in others) else marks


class Conventions:
    """How a table as a whole says yes and no, which settles the columns that show only one mark."""

    def __init__(self, columns: Iterable[frozenset[str]]) -> None:
        self._pairs: Counter[Pair] = Counter()
        self._beside_blank: Counter[str] = Counter()
        seen: set[str] = set()
        for marks in columns:
            seen |= (spoken := _spoken(marks))
            if pair := pair_of(spoken):
                self._pairs[pair] += 1
            elif len(spoken) == 1 and (marks - spoken) & {*_FILLERS, BLANK}:
                self._beside_blank.update(spoken)
        # Beside ticks a cross says no, though a typed X beside blanks may be another hand's tick.
        for tick, cross in product(sorted(seen & _TICKS), sorted(seen & _CROSSES)):
            if cross != "x" or not self._beside_blank[cross]:
                self._pairs[tick, cross] = max(self._pairs[tick, cross], 1)
                self._beside_blank[cross] = 0

    def meanings(self, marks: frozenset[str]) -> dict[str, bool] | None:
        """What a column's marks say; those left out are missing. None if it is not yes and no."""
        meanings, crosses = self._meanings(marks), sorted(marks & _CROSSES)
        if meanings is None or not crosses:
            return meanings
        return meanings | dict.fromkeys(crosses, meanings[crosses[-1]])

    def _meanings(self, marks: frozenset[str]) -> dict[str, bool] | None:
        spoken = _spoken(marks)
        if pair := pair_of(spoken):
            return {pair[0]: True, pair[1]: False}
        if len(spoken) != 1:
            return None
        (mark,) = spoken
        for (yes, no), columns in self._pairs.most_common():
            if mark in (yes, no) and columns >= self._beside_blank[mark]:
                return {yes: True, no: False}
        blanks = (marks - spoken) & {*_FILLERS, BLANK}
        if mark in _YES_WORDS and not blanks:
            return {mark: True}
        if mark in _USUALLY_YES or (mark == "✗" and self._beside_blank[mark]):
            return {mark: True} | dict.fromkeys([BLANK, *sorted(blanks)], False)
        return {mark: False}
