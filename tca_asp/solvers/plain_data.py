"""The plain data that passes between processes: what a program says, and its answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tca_asp.base.errors import TcaError

Signature = tuple[str, int]
"""A predicate's name and arity."""
INTEGERS = range(-(1 << 31), 1 << 31)
TOO_LARGE = "is past clingo's 32-bit integers; use a larger unit"
NO_ANSWER_SET = "it has no answer set on this data: one of its constraints rules the data out"


class Fault(TcaError):
    """A mistake on a line of the user's whole text. Whoever joined its parts can name the file."""

    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause, line)
        self.line = line


class Place(NamedTuple):
    """One argument of a predicate."""

    predicate: Signature
    position: int


class Constant(NamedTuple):
    text: str
    is_string: bool


Constants = dict[Constant, int]
"""Each with the first line that it stands on."""


@dataclass
class Variable:
    """Where one variable of one statement occurs."""

    bound_at: set[Place] = field(default_factory=set)
    """In positive atoms of the body."""
    tested_at: set[Place] = field(default_factory=set)
    """In negated ones."""
    derived_at: set[Place] = field(default_factory=set)
    """In the head."""
    compared_with: Constants = field(default_factory=dict)


@dataclass
class Outline:
    derived: set[Signature] = field(default_factory=set)
    """The predicates that a head gives."""
    declared: set[Signature] = field(default_factory=set)
    """Those that `#defined` allows to be absent."""
    used: dict[Signature, int] = field(default_factory=dict)
    """Those that a body asks for, each with its first line."""
    shown: list[str] = field(default_factory=list)
    """The unary predicates that `#show` names, in their order."""
    shown_terms: dict[str, int] = field(default_factory=dict)
    """The unary terms that it shows under some other condition, each with its line."""
    optimises: bool = False
    given: dict[Place, Constants] = field(default_factory=dict)
    """The constants in heads."""
    asked: dict[Place, Constants] = field(default_factory=dict)
    """The constants in bodies."""
    variables: list[Variable] = field(default_factory=list)

    @property
    def predicates(self) -> set[str]:
        return {name for name, _ in (*self.derived, *self.used)}


LEVEL_BITS = 30
"""An answer is read as its cost: atoms weigh powers of two, and weights have 32 bits."""


def levels_for(atoms: int) -> int:
    """How many 64-bit costs one answer takes."""
    return max(1, -(-atoms // LEVEL_BITS))


class Poll(NamedTuple):
    answers: bytes
    done: bool
    incumbent: bytes | None
    """In a search for the best, the latest answer that is not proven optimal."""
    costs: tuple[int, ...]
    optimal: bool


class Derived(NamedTuple):
    """The clauses that a program derives, as sets of columns, or else what is wrong with it."""

    clauses: Sequence[int] = ()
    places: Sequence[tuple[str, str]] = ()
    """If asked for: each clause's row and column in a matrix."""
    fault: str | None = None


class OutOfConflicts(Exception):
    """A search has had all the conflicts that it was allowed."""
