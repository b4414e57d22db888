from itertools import combinations, product

import numpy as np
import pytest
from support import context_pair, literals, run_kernels

import tca_asp as tca
from tca_asp import reference


def pairs(basis):
    return {
        (literals(each.premise), literals(each.premise) | literals(each.conclusion))
        for each in basis
    }


def text(premise, conclusion):
    return " -> ".join(
        ", ".join(f"{'' if s else 'not '}m{m}" for m, s in side) for side in (premise, conclusion)
    )


@pytest.mark.parametrize("compiled", [True, False], ids=["compiled", "interpreted"])
@pytest.mark.parametrize("classical", [True, False])
def test_the_basis_is_the_pseudo_intents(classical, compiled, monkeypatch):
    run_kernels(monkeypatch, compiled=compiled)
    for seed in range(40):
        context, truth = context_pair(seed, most=6 if classical else 4)
        wanted, basis = truth.basis(classical), tca.find_basis(context, classical=classical)
        assert pairs(basis) == wanted and len(basis) == len(wanted), seed
        assert all(each.support == len(truth.satisfying(literals(each.premise))) for each in basis)
        pruned = tca.find_basis(context, classical=classical, min_support=seed % 3)
        assert pairs(pruned) == {(p, c) for p, c in wanted if len(truth.satisfying(p)) >= seed % 3}


@pytest.mark.parametrize("compact", [False, True])
def test_exactly_the_valid_implications_follow(compact):
    for seed in range(2, 14):
        context, truth = context_pair(seed, most=3, unknown=not compact)
        basis, pool = (
            tca.find_basis(context, compact=compact),
            list(product(truth.attributes, (True, False))),
        )
        for premise, literal in product(reference.subsets(pool), pool):
            assert basis.follows(text(premise, [literal])) == (
                not truth.counterexamples(premise, [literal])
            )


def test_no_canonical_implication_follows_from_the_others():
    for seed in range(2, 30):
        found = pairs(tca.find_basis(context_pair(seed)[0]))
        for premise, closure in found:
            assert premise != closure
            assert all(c <= premise for p, c in found - {(premise, closure)} if p <= premise)


def test_the_compact_basis_has_the_rows_as_models_and_nothing_spare():
    for seed in [0, *range(2, 50)]:
        context, truth = context_pair(seed, most=6, unknown=False)
        found = pairs(tca.find_basis(context, compact=True))
        worlds = [
            frozenset(enumerate(row)) for row in product((True, False), repeat=context.shape[1])
        ]

        def models(implications, worlds=worlds):
            return {w for w in worlds if all(c <= w for p, c in implications if p <= w)}

        rows = {frozenset(enumerate(row)) for row in truth.rows}
        assert models(found) == rows
        for premise, closure in found:
            assert models(found - {(premise, closure)}) != rows
            assert all(
                truth.counterexamples(premise - {literal}, closure - premise) for literal in premise
            )


def test_a_compact_basis_refuses_unknown_cells():
    with pytest.raises(tca.TcaError, match="unknown"):
        tca.find_basis(tca.Context([[1, None], [0, 1]]), compact=True)


def test_association_rules_have_the_stated_confidence():
    total = 0
    for seed in range(2, 20):
        context, truth = context_pair(seed)
        for rule in tca.find_basis(context, min_support=1, min_confidence=0.5):
            left = truth.satisfying(literals(rule.premise))
            both = left & truth.satisfying(literals(rule.conclusion))
            assert (rule.support, rule.confidence) == (len(both), len(both) / len(left))
            assert rule.confidence >= 0.5
            total += rule.confidence < 1
    assert total > 20


def test_the_object_basis_is_that_of_the_transposed_context():
    context = tca.read_context("example:mixed")
    basis = tca.find_basis(context, objects=True)
    assert len(basis) and all(
        tca.check_implication(context, str(each), objects=True) for each in basis
    )


@pytest.mark.parametrize("compiled", [True, False], ids=["compiled", "interpreted"])
@pytest.mark.parametrize("classical", [True, False])
def test_the_basis_does_not_depend_on_the_words_that_its_items_lie_in(
    classical, compiled, monkeypatch
):
    """Columns that no object has come first in the search, and push the others over a word's end."""
    run_kernels(monkeypatch, compiled=compiled)
    for seed in range(2, 12):
        context, truth = context_pair(seed, most=7 if classical else 4, unknown=False)
        width = context.shape[1]
        has = np.pad(context.has, [(0, 0), (0, 61)])
        wide = tca.Context(has, attributes=[f"m{at}" for at in range(width + 61)])
        found = {
            tuple(frozenset(item for item in side if item[0] < width) for side in pair)
            for pair in pairs(tca.find_basis(wide, classical=classical, min_support=1))
        }
        wanted = {pair for pair in truth.basis(classical) if truth.satisfying(pair[0])}
        assert {(p, c) for p, c in found if p != c} == wanted, seed


@pytest.mark.parametrize("find", [tca.find_basis, tca.find_associations])
def test_the_second_parameter_is_the_kind(find):
    context = tca.read_context("example:mixed")
    mixed, classical = (list(find(context, classical=flag)) for flag in (False, True))
    assert list(find(context, "oe")) == mixed != classical == list(find(context, "classical"))
    for kind in ("ae", "", True, False):
        with pytest.raises(tca.TcaError, match="kind must be one of oe, classical"):
            find(context, kind)
    with pytest.raises(tca.TcaError, match="kind='oe' contradicts classical=True"):
        find(context, "oe", classical=True)


@pytest.mark.parametrize("kind", ["oe", "classical"])
@pytest.mark.parametrize("bound", ["limit", "max_premise", "min_support"])
def test_a_part_of_a_basis_is_right_or_names_what_cut_it(bound, kind):
    outcomes = set()
    for seed in range(2, 14):
        context, truth = context_pair(seed, most=6)
        basis = tca.find_basis(context, kind, **{bound: 2 if bound == "min_support" else 1})
        pool = list(product(truth.attributes, (True, False) if kind == "oe" else (True,)))
        for premise, literal in product(combinations(pool, 2), pool[:4]):
            try:
                answer = basis.follows(text(premise, [literal]))
            except tca.TcaError as error:
                answer = error.parameter
            assert answer in (not truth.counterexamples(premise, [literal]), bound)
            outcomes.add(answer)
    assert outcomes >= {True, bound}


def test_a_basis_that_ran_out_of_time_cannot_say_no():
    basis = tca.find_basis(tca.read_context("example:mixed"), max_premise=2, timeout=0)
    assert basis.follows("a -> a")
    with pytest.raises(tca.TimeLimit, match="cannot tell"):
        basis.follows("a -> b")
