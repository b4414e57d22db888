from fractions import Fraction

import pytest
from support import ROOT

import tca_asp as tca

CRITERIA, PUBLISHED = ROOT / "encodings/reducts", ROOT / "examples/criteria/published-blocks.lp"
PAWLAK = """
discerns((X, Y), C) :- class(X, D), class(Y, E), D < E, value(X, C, V), value(Y, C, W), V != W.
"""


def test_a_right_matrix_passes(tca_command):
    options = "--preserve", "positive-region", "--trials", "10"
    result = tca_command("encodings", "check", CRITERIA / "positive-region.lp", *options)
    assert result.status == 0 and "lost cells" in result.out


@pytest.mark.parametrize("beta", ["1", "0.7", "0.6"])
def test_the_check_refutes_theorem_5(beta):
    check = tca.check_encoding(PUBLISHED, preserve="upper", beta=beta, trials=30)
    table = check.counterexample
    assert not check and table.has_stars and "* cells" not in " ".join(check.covered[:2])
    right, published = (
        {each.attributes for each in tca.find_reducts(table, Fraction(beta), published=flag)}
        for flag in (False, True)
    )
    assert (set(check.missing), set(check.extra)) == (right - published, published - right)


def test_a_matrix_is_checked_against_a_function():
    def region(table):
        return tca.approximate(table).positive_region

    check = tca.check_encoding(PAWLAK, preserve=region)
    assert (len(check.counterexample), check.counterexample.attributes) == (4, ("a1",))
    assert (check.missing, check.extra, check.smallest) == (((),), (("a1",),), True)


def test_the_wrong_kind_is_refuted(tca_command):
    options = (
        "--preserve",
        "lattice",
        "--kind",
        "classical",
        "--const",
        "kind=oe",
        "--format",
        "json",
    )
    result = tca_command("encodings", "check", CRITERIA / "lattice.lp", *options)
    assert result.status == 1 and result.json()["context"] == [{"object": "1", "a": "X"}]


def test_only_known_cells_can_be_asked_for():
    path = PUBLISHED
    assert tca.check_encoding(path, preserve="upper", cells="known", trials=10)


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "with --preserve"), (["--preserve", "upper"], "is about a table")],
)
def test_a_check_needs_a_definition_that_fits(options, message, tca_command):
    result = tca_command("encodings", "check", CRITERIA / "lattice.lp", *options)
    assert result.status == 2 and message in result.err


@pytest.mark.parametrize(
    ("trials", "words"), [(1, "1 such random context"), (2, "2 such random contexts")]
)
def test_random_cases_are_counted_in_good_grammar(trials, words):
    found = tca.check_encoding(tca.stock_encoding("classical"), cells="known", trials=trials)
    assert found.covered[-1] == f"{words} of up to 9 by 5"


def test_a_case_on_which_the_definition_is_false_is_not_counted():
    positive = CRITERIA / "positive-region.lp"
    options = {"cells": "known", "trials": 3}
    some = tca.check_encoding(
        positive, preserve=lambda part: tca.approximate(part).dependency == 1, **options
    )
    every = tca.check_encoding(positive, preserve="positive-region", **options)
    assert some and 0 < some.tried < every.tried
    with pytest.raises(tca.TcaError, match="every case"):
        tca.check_encoding(positive, preserve=lambda part: False, **options)
