"""The compact basis: implications whose models are exactly the rows, none of them spare.

A set of literals is a Python integer: the attributes, then their negations.
"""

from collections.abc import Iterator

import numpy as np

from tca_asp.data.bits import Flags, Words, from_ints, members, pack, to_int, to_ints
from tca_asp.data.deadline import Deadline
from tca_asp.data.derivation import Derivation
from tca_asp.data.errors import TimeLimit
from tca_asp.data.listing import Batch
from tca_asp.solvers.sat import Formula

Pair = tuple[int, int]
"""A premise and its closure."""


def compact_basis(matrix: Flags, deadline: Deadline) -> Iterator[Batch]:
    """Premises and closures for the matrix [has | lacks]. On a timeout, the true ones so far."""
    found: list[Pair] = []

    def batch() -> Batch:
        return tuple(from_ints([pair[side] for pair in found], matrix.shape[1]) for side in (0, 1))

    try:
        found.extend(_complete_set(matrix, deadline))
        found = _without_spare(found, matrix.shape[1] // 2, deadline)
    except TimeLimit:
        yield batch()
        raise
    yield batch()


def entails(premises: Words, conclusions: Words, premise: Flags, conclusion: Flags) -> bool:
    count = len(premise) // 2
    with Formula(count, Deadline()) as formula:
        for left, right in zip(premises, conclusions):
            _add_implication(formula, count, to_int(left), to_int(right))
        _add_clause(formula, count, to_int(pack(conclusion)))
        return formula.model(*_halves(to_int(pack(premise)), count)) is None


def _complete_set(matrix: Flags, deadline: Deadline) -> Iterator[Pair]:
    """While some model is no row, refute it by an implication with a minimal premise."""
    count = matrix.shape[1] // 2
    rows = matrix[np.unique(np.packbits(matrix, axis=1), axis=0, return_index=True)[1]]
    derivation = Derivation(rows)
    holders, everyone = derivation.holders, derivation.everyone

    def closed(premise: int) -> Pair:
        return premise, derivation.intent(derivation.extent(premise))

    with Formula(count, deadline) as formula:
        for row in to_ints(rows):
            deadline.check()
            _add_clause(formula, count, row)
        made = 0
        while count and (model := formula.model()) is not None:
            deadline.report(f"{(made := made + 1):,} implications")
            true = [at if model >> at & 1 else count + at for at in range(count)]
            unseen, left = 0, everyone
            while left:
                literal = min(true, key=lambda at: (left & holders[at]).bit_count())
                unseen, left = unseen | 1 << literal, left & holders[literal]
            for literal in members(unseen):
                if not derivation.extent(unseen ^ 1 << literal):
                    unseen ^= 1 << literal
            # Any literal of a combination that no row has can be the one denied: say the most.
            choices = [closed(unseen ^ 1 << literal) for literal in members(unseen)] or [closed(0)]
            pair = max(choices, key=lambda choice: choice[1].bit_count())
            _add_implication(formula, count, *pair)
            yield pair


def _without_spare(found: list[Pair], count: int, deadline: Deadline) -> list[Pair]:
    """Drop the implications that follow from the others, longest premises first."""
    found = sorted(found, key=lambda pair: -pair[0].bit_count())
    kept = []
    # Beside the attributes, each implication has a switch that asserts it and one that denies it.
    with Formula(count + 2 * len(found), deadline) as formula:
        asserts = [1 << count + at for at in range(len(found))]
        for switch, (premise, closure) in zip(asserts, found):
            _add_implication(formula, count, premise, closure, switch)
            _add_clause(formula, count, closure & ~premise, switch << len(found))
        undecided = sum(asserts)
        for switch, pair in zip(asserts, found):
            deadline.report(f"simplifying: {undecided.bit_count():,} implications to go")
            undecided ^= switch
            true, false = _halves(pair[0], count)
            if formula.model(true | undecided | switch << len(found), false) is not None:
                kept.append(pair)
                formula.add(switch)
            formula.add(0, switch << len(found))
    return kept


def _halves(literals: int, count: int) -> tuple[int, int]:
    return literals & (1 << count) - 1, literals >> count


def _add_clause(formula: Formula, count: int, not_all: int, switch: int = 0) -> None:
    """Not all of these literals hold, at least while the switch is on."""
    true, false = _halves(not_all, count)
    formula.add(false, true | switch)


def _add_implication(
    formula: Formula, count: int, premise: int, conclusion: int, switch: int = 0
) -> None:
    for literal in members(conclusion & ~premise):
        _add_clause(formula, count, premise | 1 << (literal + count) % (2 * count), switch)
