"""The compact basis: implications whose models are exactly the rows, none of them spare.

A set of literals is a Python integer: the attributes, then their negations.

The method is ours. If rows have both of two attributes or neither, to lack one is to lack both:

>>> [(premises, closures)] = compact_basis(np.array([[1, 1, 0, 0], [0, 0, 1, 1]], bool), Deadline())
>>> np.hstack([premises, closures]).tolist()
[[8, 12], [4, 12]]
"""

from collections.abc import Iterator

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.base.listing import Batch
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Flags, Words, from_ints, pack, to_int, to_ints
from tca_asp.implications.logic import Pair, add_clause, add_implication, halves, ruling_out
from tca_asp.solvers.sat import Formula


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
            add_implication(formula, count, to_int(left), to_int(right))
        add_clause(formula, count, to_int(pack(conclusion)))
        return formula.model(*halves(to_int(pack(premise)), count)) is None


def _complete_set(matrix: Flags, deadline: Deadline) -> Iterator[Pair]:
    """While some model is no row, refute it by an implication with a minimal premise."""
    count = matrix.shape[1] // 2
    rows = matrix[np.unique(np.packbits(matrix, axis=1), axis=0, return_index=True)[1]]
    derivation = Derivation(rows)
    with Formula(count, deadline) as formula:
        for row in to_ints(rows):
            deadline.check()
            add_clause(formula, count, row)
        made = 0
        while count and (model := formula.model()) is not None:
            deadline.report(f"{(made := made + 1):,} implications")
            pair = ruling_out(model, derivation)
            add_implication(formula, count, *pair)
            yield pair


def _without_spare(found: list[Pair], count: int, deadline: Deadline) -> list[Pair]:
    """Drop the implications that follow from the others, longest premises first."""
    found = sorted(found, key=lambda pair: -pair[0].bit_count())
    kept = []
    # Beside the attributes, each implication has a switch that asserts it and one that denies it.
    with Formula(count + 2 * len(found), deadline) as formula:
        asserts = [1 << count + at for at in range(len(found))]
        for switch, (premise, closure) in zip(asserts, found):
            add_implication(formula, count, premise, closure, switch)
            add_clause(formula, count, closure & ~premise, switch << len(found))
        undecided = sum(asserts)
        for switch, pair in zip(asserts, found):
            deadline.report(f"simplifying: {undecided.bit_count():,} implications to go")
            undecided ^= switch
            true, false = halves(pair[0], count)
            if formula.model(true | undecided | switch << len(found), false) is not None:
                kept.append(pair)
                formula.add(switch)
            formula.add(0, switch << len(found))
    return kept
