import random
from itertools import combinations, product

import numpy as np
import pytest
from support import literals

import tca_asp as tca
from tca_asp import reference


def random_pair(seed, width, objects=False):
    """Two seeds in three have a constant column, and every other one has unknown cells."""
    chance = random.Random(seed)
    weights = [chance.choice((1, 3)), 1, 0.4 * (seed % 2)]
    rows = [chance.choices((True, False, None), weights, k=width) for _ in range(seed % 11)]
    for row in rows if seed % 3 else []:
        row[seed % width] = seed % 3 == 1
    cells = np.array(rows, object).reshape(len(rows), width)
    names = [f"g{at}" for at in range(len(rows))], [f"m{at}" for at in range(width)]
    context = tca.Context.from_flags(
        *names, np.equal(cells, True), np.equal(cells, None), np.zeros(width, bool)
    )
    return context.transpose() if objects else context, reference.Context(rows, width)


def text(*sides):
    return " -> ".join(", ".join(f"{'' if s else 'not '}m{m}" for m, s in side) for side in sides)


@pytest.mark.parametrize("objects", [False, True])
@pytest.mark.parametrize("classical", [False, True])
def test_all_that_holds_with_a_short_premise_follows(classical, objects):
    for seed in range(60):
        context, truth = random_pair(seed, 7 if classical else 4, objects)
        longest, least = seed % 4, seed // 4 % 3
        basis = tca.find_basis(
            context, classical=classical, objects=objects, max_premise=longest, min_support=least
        )
        for each in basis:
            premise = literals(each.premise)
            assert not truth.counterexamples(premise, literals(each.conclusion)), seed
            assert (
                len(premise) <= longest and each.support == len(truth.satisfying(premise)) >= least
            )
        pool = list(product(truth.attributes, (True,) if classical else (True, False)))
        for premise in (p for size in range(longest + 1) for p in combinations(pool, size)):
            if len(truth.satisfying(premise)) >= least:
                closure = [one for one in pool if not truth.counterexamples(premise, [one])]
                assert not closure or basis.follows(text(premise, closure)), seed


@pytest.mark.parametrize("classical", [False, True])
def test_long_enough_premises_give_the_canonical_conclusions(classical):
    for seed in range(40):
        context, _ = random_pair(seed, 6 if classical else 4)
        short, whole = (
            sorted(
                (str(each.conclusion), each.support)
                for each in tca.find_basis(context, classical=classical, max_premise=longest)
            )
            for longest in (5 if classical else 7, None)
        )
        assert short == whole, seed


def test_a_constant_column_changes_no_association_rule():
    cells = np.random.default_rng(0).random((12, 5)) < 0.6
    plain, padded = (
        [
            each
            for each in tca.find_basis(
                tca.Context(rows), classical=True, max_premise=1, min_confidence=0.3
            )
            if each.confidence < 1
        ]
        for rows in (cells, np.column_stack([cells, np.ones(12, bool)]))
    )
    assert len(plain) > 5 and plain == padded


def test_a_limit_and_a_timeout_are_marked():
    context, _ = random_pair(10, 7)
    limited = tca.find_basis(context, max_premise=3, limit=2)
    assert (len(limited), limited.stopped) == (2, "limit")
    assert tca.find_basis(context, max_premise=3, timeout=0).stopped == "timeout"
