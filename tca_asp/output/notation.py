"""Sets, concepts, implications and Boolean functions, in our notation and in the papers'."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from tca_asp.base.errors import Choice
from tca_asp.names.names import Signed, in_quotes, written
from tca_asp.names.parts import INTERVAL, Parts, Worded
from tca_asp.output.text import braced, parts_of

_ENDS_A_SET = re.compile(r'[{}"]')


class Notation(Choice):
    PLAIN = "plain"
    """`d -> b, not c`"""
    PAPER = "paper"
    """`({d}, ∅) → ({b}, {c})`"""
    SHORT = "short"
    """`(d, ∅) → (b, c)`. A set with a longer name keeps its braces, so `bd` is always two names."""


def is_letter(name: object) -> bool:
    """Whether a name can stand beside another with nothing between them."""
    return isinstance(name, str) and len(name) == 1 and name.isalnum()


def is_implication(value: object) -> bool:
    return hasattr(value, "premise") and hasattr(value, "conclusion")


def is_concept(value: object) -> bool:
    return hasattr(value, "extent") and hasattr(value, "intent")


@dataclass(frozen=True)
class Formulas:
    """Writes values as mathematics. A subclass has other symbols."""

    notation: Notation

    EMPTY: ClassVar[str] = "∅"
    SET: ClassVar[str] = "{%s}"
    ARROW: ClassVar[str] = " → "
    NOT: ClassVar[str] = "¬"
    AND: ClassVar[str] = " ∧ "
    OR: ClassVar[str] = " ∨ "
    TRUE: ClassVar[str] = "⊤"
    FALSE: ClassVar[str] = "⊥"

    def name(self, name: str) -> str:
        return in_quotes(name) if _ENDS_A_SET.search(name) else written(name)

    def side(self, value: Sequence[Any]) -> str:
        """A set of names or of sets, or a side with several parts."""
        if isinstance(value, Signed) and self.notation is Notation.PLAIN:
            negated = (self.NOT + self.name(name) for name in value.negative)
            return self._set([*map(self.name, value.positive), *negated])
        if isinstance(value, Parts) and set(value._fields) == set(INTERVAL):
            return f"[{', '.join(self.side(getattr(value, bound)) for bound in INTERVAL)}]"
        if parts_of(value):
            return self.together(value)
        if value and self.notation is Notation.SHORT and all(map(is_letter, value)):
            return "".join(map(self.name, value))
        return self._set(map(self._member, value))

    def together(self, sides: Iterable[Sequence[Any]]) -> str:
        """A concept, or any other tuple of sides."""
        return f"({', '.join(map(self.side, sides))})"

    def implication(self, premise: Sequence[Any], conclusion: Sequence[Any]) -> str:
        return self.side(premise) + self.ARROW + self.side(conclusion)

    def function(self, clauses: Iterable[Iterable[str]]) -> str:
        """A conjunction of disjunctions."""
        disjunctions = (self.OR.join(map(self.name, each)) or self.FALSE for each in clauses)
        return self.AND.join(f"({each})" for each in disjunctions) or self.TRUE

    def formula(self, value: Any) -> str:
        """An implication, a rule, a concept or a side."""
        if is_implication(value):
            return self.implication(value.premise, value.conclusion)
        if is_concept(value):
            return self.together([value.extent, value.intent])
        return self.side(value)

    def reworded(self, text: str) -> str:
        """Text with any formulas that it remembers in this notation."""
        if self.notation is Notation.PLAIN or not isinstance(text, Worded):
            return text
        return "".join(
            each if isinstance(each, str) else self.formula(each) for each in text.pieces
        )

    def _member(self, value: object) -> str:
        return self.side(value) if isinstance(value, tuple) else self.name(str(value))

    def _set(self, members: Iterable[str]) -> str:
        inside = ", ".join(members)
        return self.SET % inside if inside else self.EMPTY


class PlainText(Formulas):
    """What can be typed on any keyboard."""

    AND, OR, TRUE, FALSE = " and ", " or ", "true", ""

    def name(self, name: str) -> str:
        return written(name)

    def side(self, value: Sequence[Any]) -> str:
        return braced(value)

    def implication(self, premise: Sequence[Any], conclusion: Sequence[Any]) -> str:
        sides = (side if parts_of(side) else Signed(tuple(side)) for side in (premise, conclusion))
        return " -> ".join(map(str, sides)).strip()


PLAIN = PlainText(Notation.PLAIN)


def in_text(notation: Notation) -> Formulas:
    return PLAIN if notation is Notation.PLAIN else Formulas(notation)


def sides_of(implication: Any, *, classical: bool) -> dict[str, Any]:
    """A classical implication is about sets, and any other about pairs of them."""
    both = {"premise": implication.premise, "conclusion": implication.conclusion}
    return {name: side.positive for name, side in both.items()} if classical else both


def for_sets_of(formulas: Formulas, names: Iterable[str]) -> Formulas:
    """The notation for implications between plain sets of these names.

    Outside a pair `ab → c` reads back as two names only if no name could be `ab`.
    """
    if formulas.notation is Notation.SHORT and not all(map(is_letter, names)):
        return Formulas(Notation.PAPER)
    return formulas
