"""Approximations under relations and thresholds, against worked values and other programs."""

import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from support import DATA, ROOT, expected, needs_shared

import tca_asp as tca


@pytest.mark.parametrize(
    "row", expected("relations.tsv"), ids=lambda row: " ".join([*row.values()][:3])
)
def test_expected_dependency(row):
    table, relation = tca.read_table(DATA / row["file"]), eval(f"tca.{row['relation']}")
    dependency = tca.approximate(table, relation=relation).dependency
    assert dependency == pytest.approx(float(row["dependency"]), abs=1e-6)


@pytest.mark.parametrize("row", expected("neighborhoods.tsv"), ids=lambda row: row["file"])
def test_expected_positive_region(row):
    result = tca.approximate(tca.read_table(DATA / row["file"]), relation="neighborhood")
    assert len(result.positive_region) == int(row["positive"])


@needs_shared
def test_windsor_is_as_in_rulelearn():
    result = tca.approximate(tca.read_table(DATA / "numeric/windsor.csv"), relation="dominance")
    assert [len(result.at_least[name].lower) for name in "123"] == [294, 200, 90]
    assert [len(result.at_most[name].lower) for name in "012"] == [46, 179, 337]


@pytest.mark.parametrize(
    ("only", "dependency"), [("a", 0.1002), ("b", 0.3597), ("c", 0.4078), ("a,c", 0.5501)]
)
def test_jensen_and_shens_example(only, dependency):
    result = tca.approximate(tca.read_table("example:fuzzy", only=only), relation="fuzzy")
    assert round(result.dependency, 4) == dependency


def test_a_pupil_dominates_another_with_a_better_result():
    pandas = pytest.importorskip("pandas")
    marks = pandas.CategoricalDtype(["bad", "medium", "good"], ordered=True)
    types = dict.fromkeys(["maths", "physics", "essay", "result"], marks)
    table = tca.DecisionTable(pandas.read_csv(ROOT / "examples/data/pupils.csv", dtype=types))
    relation = tca.Dominance(lower_is_better="absences")
    result = tca.approximate(table, relation=relation)
    assert result.dependency == Fraction(6, 8) and list(result.at_least) == list(marks.categories)
    assert result.spans[2] == result.spans[3] == ("medium", "good")
    for preserve in relation.keeps:
        found = tca.find_reducts(table, preserve=preserve, relation=relation)
        assert [each.attributes for each in found] == [("physics", "essay"), ("essay", "absences")]


def test_losses_give_thresholds_regions_and_a_cost():
    table = tca.read_table("example:weather", only="outlook")
    result = tca.approximate(table, losses=(0, 1, 4, 5, 2, 0))
    assert result.thresholds == (Fraction(3, 4), Fraction(2, 5)) and result.costs["P"] == 15
    overcast, rainy, sunny = "3 7 12 13", "4 5 6 10 14", "1 2 8 9 11"
    assert list(map(" ".join, result.regions["P"])) == [overcast, rainy, sunny]
    assert tca.approximate(table, thresholds="0.75,0.4").regions == result.regions


@pytest.mark.parametrize("relation", ["neighborhood", "fuzzy", "dominance"])
def test_no_rows_and_no_matrix_of_pairs(relation):
    empty = tca.approximate(tca.DecisionTable({"a": [], "d": []}, "d"), relation=relation)
    assert empty.dependency is None and "undefined" in str(empty)
    rows, chance = 4_000, np.random.default_rng(0)
    table = tca.DecisionTable({"a": chance.random(rows), "d": chance.integers(0, 2, rows)}, "d")
    tca.approximate(table, relation=relation)  # Compiling takes memory of its own.
    tracemalloc.start()
    tca.approximate(table, relation=relation)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows**2 / 4


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ("--relation neighborhood --beta 0.7", "boundary"),
        ("--relation neighborhood --losses 0,1,4,5,2,0", "cost"),
        ("--thresholds 0.7,0.2", "boundary"),
        ("--relation fuzzy", "upper"),
        ("--relation dominance", "least"),
    ],
)
@pytest.mark.parametrize("format", ["text", "json", "jsonl", "csv", "tsv", "latex"])
def test_every_format(options, word, format, tca_command):
    result = tca_command("approximate", "example:fuzzy", *options.split(), "--format", format)
    assert result.status == 0 and word in result.out and "yes" in result.out, result.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--beta 0.7 --thresholds 0.7,0.2", "--beta plays no part"),
        ("--beta 0.7 --losses 0,1,4,5,2,0", "--beta plays no part"),
        ("--beta 0.7 --relation fuzzy", "--beta plays no part"),
        ("--relation dominance --thresholds 0.7,0.2", "--thresholds plays no part"),
        ("--relation fuzzy --losses 0,1,4,5,2,0", "--losses plays no part"),
        ("--relation fuzzy --characteristic", "--characteristic plays no part"),
        ("--relation fuzzy --discretize mdl", "--discretize plays no part"),
        ("--thresholds 0.7,0.2 --losses 0,1,4,5,2,0", "leave out --thresholds"),
        ("--losses 0,3,4,5,4,0", "the first must be larger"),
    ],
)
def test_a_refusal_is_one_line(options, cause, tca_command):
    result = tca_command("approximate", "example:fuzzy", *options.split())
    assert (result.status, result.err.count("\n")) == (2, 1) and cause in result.err, result.err
