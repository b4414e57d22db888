"""Whatever is printed as an implication can be typed back."""

import random

import numpy as np
import pytest
from support import AWKWARD, ROOT

import tca_asp as tca
from tca_asp import Signed

MIXED = tca.read_context("example:mixed")
NAMES = [
    *AWKWARD,
    *["a", "b", "ab", "1", "12", "1.", "非a", "非", "a⁺", "b⁻", "a∧b", "a ∧ b", "a、b", "a⇒b", "⇒"],
    *["∅", "{a}", "{", "})", "(a", "a → b", "a->b", "=>", "a => b", "a (support 3)", "everything"],
    *["a\tb", "two\nlines", '非"a"', '"a"', "'", "fails: a", "x²", "≥5"],
    *["a+", "b-", "“a”", "“a", "b”", "“a, b”"],
]


def sides(data, text):
    return tca.check_implication(data, text).implication[:2]


@pytest.mark.parametrize("notation", ["plain", "paper", "short"])
@pytest.mark.parametrize("seed", range(60))
def test_a_basis_reads_back(seed, notation):
    chance = random.Random(seed)
    names = chance.sample(NAMES if seed % 6 else list("abc12非会"), 5)
    if seed % 6 == 1:
        names = list(dict.fromkeys(["a", "b", *names]))[:5]
    context = tca.Context(np.random.default_rng(seed).random((6, 5)) < 0.5, attributes=names)
    for options in ({}, {"classical": True}, {"compact": True}, {"min_confidence": 0.6}):
        basis = tca.find_basis(context, **options)
        lines = tca.render(basis, notation=notation).split("\n")[1:-1]
        for line, implication in zip(lines, basis, strict=True):
            premise, conclusion = sides(context, line)
            assert premise == implication.premise, line
            if implication.support:
                assert conclusion == implication.conclusion, line
            if implication.confidence == 1:
                assert basis.follows(line), line


@pytest.mark.parametrize(
    "text",
    [
        "d⁺ ⇒ b⁺ ∧ c⁻",
        "d⇒b、非c",
        "d+->b+, c-",
        "“d” -> “b”+, “c”-",
        "d => b, 非 c",
        '"d"⁺ → "b" ∧ "c"⁻',
        "({d}, ∅) → ({b}, {c})",
        "({d},{}) -> ({b},{c})",
        " 12. (d, ∅) → (b, c)  (support 1,200, confidence 0.5, mirrored)",
        "{d} → {b, ¬c}",
        "holds, with support 1: d -> b, not c",
    ],
)
def test_the_spellings_of_one_implication(text):
    assert sides(MIXED, text) == (Signed(("d",)), Signed(("b",), ("c",)))


def test_lists_take_the_same_signs():
    expected = list(tca.find_concepts(MIXED, with_attributes="b, not c"))
    for text in ("b⁺ ∧ c⁻", "b、非c", "({b}, {c})", ["b⁺", "非c"]):
        assert list(tca.find_concepts(MIXED, with_attributes=text)) == expected


def test_a_real_name_comes_first():
    names = ["a", "b", "ab", "非a", "a∧b", "a⁻", "{a}"]
    context = tca.Context(np.eye(7, dtype=bool), attributes=names)
    for name in names:
        assert sides(context, f"{name} ⇒ {name} ∧ b⁻") == (Signed((name,)), Signed((name,), ("b",)))
    assert sides(context, "ab → b")[0] == Signed(("ab",))
    assert sides(context, "(ab, ∅) → (b, ∅)")[0] == Signed(("a", "b"))


def test_everything_means_that_nothing_has_the_premise():
    assert tca.check_implication(MIXED, "a, b -> everything, as nothing has this  (support 0)")
    assert not tca.check_implication(tca.Context([[1, 1]]), "c1 -> everything")


@pytest.mark.parametrize("text", ["a -> q", "({a}, ∅) → ({q}, ∅)", "1. a -> q  (support 2)"])
def test_the_unknown_name_is_the_one_reported(text):
    with pytest.raises(tca.TcaError, match="named 'q'"):
        tca.check_implication(MIXED, text)


@pytest.mark.parametrize("notation", ["plain", "paper", "short"])
@pytest.mark.parametrize("source", ["example:weather", ROOT / "tests/cases/heat.csv"])
def test_the_rules_of_a_table_read_back(source, notation):
    rules, context = tca.find_rules(tca.read_table(source), "fewest"), tca.read_context(source)
    lines = tca.render(rules, notation=notation).splitlines()[1:]
    for line, rule in zip(lines, rules, strict=True):
        verdict = tca.check_implication(context, line)
        assert verdict and verdict.implication.support == rule.support


def test_a_plain_list_refuses_negation():
    with pytest.raises(tca.TcaError, match="'not 1': no object can be negated here"):
        MIXED.select("not 1")


def test_a_sign_after_a_value_is_no_negation():
    context = tca.Context([[1, 0], [0, 1]], attributes=["grade=A", "passed"])
    with pytest.raises(tca.TcaError, match="grade=A-"):
        tca.check_implication(context, "grade=A- -> passed")
