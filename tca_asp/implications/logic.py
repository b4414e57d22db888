"""Implications with negation as clauses, and the implication that rules out a model.

A set of literals is a Python integer: the `count` attributes, then their negations.
"""

from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import members
from tca_asp.solvers.sat import Formula

Pair = tuple[int, int]
"""A premise, and its closure or its conclusion."""


def halves(literals: int, count: int) -> tuple[int, int]:
    """The attributes that are plain, and those that are negated."""
    return literals & (1 << count) - 1, literals >> count


def row_literals(has: int, count: int) -> int:
    """All that is true of an object with exactly these attributes."""
    return has | (has ^ (1 << count) - 1) << count


def opposite(literal: int, count: int) -> int:
    return (literal + count) % (2 * count)


def add_clause(formula: Formula, count: int, not_all: int, switch: int = 0) -> None:
    """Not all of these literals hold, at least while the switch is on."""
    true, false = halves(not_all, count)
    formula.add(false, true | switch)


def add_implication(
    formula: Formula, count: int, premise: int, conclusion: int, switch: int = 0
) -> None:
    for literal in members(conclusion & ~premise):
        add_clause(formula, count, premise | 1 << opposite(literal, count), switch)


def ruling_out(model: int, rows: Derivation) -> Pair:
    """A minimal premise whose closure in [has | lacks] is false of a model that is no row."""
    holders = rows.holders

    def closed(premise: int) -> Pair:
        return premise, rows.intent(rows.extent(premise))

    count = rows.intent_items // 2
    true = [at if model >> at & 1 else count + at for at in range(count)]
    unseen, left = 0, rows.everyone
    while left:
        literal = min(true, key=lambda at: (left & holders[at]).bit_count())
        unseen, left = unseen | 1 << literal, left & holders[literal]
    for literal in members(unseen):
        if not rows.extent(unseen ^ 1 << literal):
            unseen ^= 1 << literal
    # Any literal of a combination that no row has can be the one denied: say the most.
    choices = [closed(unseen ^ 1 << literal) for literal in members(unseen)] or [closed(0)]
    return max(choices, key=lambda choice: choice[1].bit_count())
