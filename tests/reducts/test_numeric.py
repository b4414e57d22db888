"""Reducts under relations on numbers, against values from brute force and from other programs."""

import numpy as np
import pytest
from support import DATA, expected, needs_shared

import tca_asp as tca

FUZZY = tca.read_table("example:fuzzy")


def table_of(row):
    return tca.read_table(DATA / row["file"])


@pytest.mark.parametrize(
    "row", expected("relations.tsv"), ids=lambda row: " ".join([*row.values()][:3])
)
def test_expected_reducts(row):
    table = table_of(row)
    definition = {"relation": eval(f"tca.{row['relation']}"), "epsilon": row["epsilon"]}
    found = tca.find_reducts(table, **definition)
    assert (len(found), len(found[0].attributes)) == (int(row["reducts"]), int(row["shortest"]))
    assert ",".join(found.core) == row["core"]
    shortest = tca.find_reducts(table, shortest=True, **definition)
    assert list(shortest) == [
        each for each in found if len(each.attributes) == int(row["shortest"])
    ]
    assert (shortest.core, shortest.relative) == (found.core, found.relative)
    greedy = tca.find_reducts(table, greedy=True, **definition)
    assert ",".join(step.column for step in greedy.steps) == row["greedy_order"]
    assert len(greedy[0].attributes) == int(row["greedy_size"]) and greedy[0] in found
    if row["epsilon"] == "0":
        assert greedy.steps[-1].measure == pytest.approx(float(row["dependency"]), abs=1e-6)


@pytest.mark.parametrize("row", expected("neighborhoods.tsv"), ids=lambda row: row["file"])
def test_expected_neighborhoods(row):
    table = table_of(row)
    query = {"shortest": True, "limit": 1} if row["shortest"] else {"greedy": True}
    found = tca.find_reducts(table, relation="neighborhood", **query)
    assert len(found.steps) == int(row["greedy_steps"])
    assert round(found.steps[-1].measure * len(table)) == int(row["positive"])
    if row["shortest"]:
        assert len(found[0].attributes) == found.lower_bound == int(row["shortest"])


@needs_shared
def test_a_timeout_gives_no_longer_a_reduct_than_greedy():
    table = tca.read_table(DATA / "numeric/sonar.arff")
    relation = tca.Neighborhood(0.5)
    greedy = tca.find_reducts(table, relation=relation, greedy=True)
    found = tca.find_reducts(table, relation=relation, shortest=True, timeout=1)
    assert found.stopped == "timeout" and found.steps == greedy.steps
    assert found.lower_bound <= len(found[0].attributes) <= len(greedy[0].attributes)


def test_jensen_and_shens_example():
    found = tca.find_reducts(FUZZY, relation="fuzzy")
    assert [each.attributes for each in found] == [("a", "b"), ("b", "c")]
    steps = tca.find_reducts(FUZZY, relation="fuzzy", greedy=True).steps
    assert [(step.column, round(step.measure, 4)) for step in steps] == [("c", 0.4078), ("b", 1)]


def test_greedy_goes_on_without_a_gain_and_drops_what_it_can_spare(tca_command, file_of):
    path = file_of("u,a,b,class\n0,0,0,n\n0,0,1,y\n0,1,0,y\n0,1,1,n\n")
    steps = tca.find_reducts(tca.read_table(path), greedy=True).steps
    assert steps == (("u", 0, False, False), ("a", 0, False, True), ("b", 1, True, True))
    lines = tca_command("reducts", path, "--greedy").out.splitlines()
    assert lines[0] == "{a, b}" and "stop before it; dropped in the end" in lines[3]
    document = tca_command("reducts", path, "--greedy", "--format", "json").json()
    assert document["complete"] and document["steps"][2]["measure"] == 1


@pytest.mark.parametrize(("preserve", "first"), [("gini", 12 / 35), ("entropy", 0.693536)])
def test_greedy_by_disorder_starts_as_a_decision_tree_does(preserve, first):
    found = tca.find_reducts(tca.read_table("example:weather"), preserve=preserve, greedy=True)
    assert found.steps[0][:2] == ("outlook", pytest.approx(first, abs=1e-6))
    assert found.steps[-1].measure == 0


def test_a_relation_reads_the_numbers_whatever_was_cut(tca_command):
    for options in ({}, {"cuts": {"a": [0]}}, {"discretize": "width:2"}, {"discretize": "none"}):
        table = tca.read_table("example:fuzzy", **options)
        assert table.numbers()[0].tolist() == [-0.4, -0.3, -0.5]
        found = tca.find_reducts(table, relation="fuzzy")
        assert len(found) == 2 and "fuzzy" in found.notes[0] and "cut" not in found.notes[0]
    for more in ([], ["--count"], ["--check", "a,b"]):
        note = tca_command("reducts", "example:fuzzy", "--relation", "fuzzy", *more).err
        assert "under fuzzy similarity" in note and "cut" not in note


def test_a_criterion_of_ones_own_can_use_distances():
    def nearest(table):
        points = table.numbers()
        return np.linalg.norm(points[1:] - points[0], axis=1).argmin()

    assert ("b",) not in [each.attributes for each in tca.find_reducts(FUZZY, preserve=nearest)]
    assert tca.check_reduct(FUZZY, "a, b", preserve=nearest).preserves


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fuzzy --relation neighborhood --radius -1", "--radius must be"),
        ("fuzzy --relation neighborhood --radius nan", "--radius must be"),
        ("fuzzy --radius 0.2", "--radius plays no part"),
        ("fuzzy --relation fuzzy --metric manhattan", "--metric plays no part"),
        ("fuzzy --relation fuzzy --preserve distribution", "must be positive-region"),
        ("fuzzy --relation fuzzy --preserve upper", "--relation plays no part"),
        ("fuzzy --relation fuzzy --missing lost", "leave out --missing lost"),
        ("fuzzy --relation fuzzy --discretize mdl", "--discretize plays no part"),
        ("fuzzy --relation dominance --lower-is-better z", "no column is named 'z'"),
        ("weather --relation dominance", "needs an order of column 'outlook'"),
        ("weather --losses 0,3,4,5,4,0", "the first must be larger"),
        ("weather --losses 0,1,4", "takes 6 numbers"),
        ("weather --thresholds 0.4,0.6", "A > B"),
        ("weather --greedy --preserve upper", "--greedy plays no part"),
        ("weather --greedy --shortest", "--shortest plays no part"),
    ],
)
def test_a_refusal_is_one_line(line, cause, tca_command):
    result = tca_command("reducts", *f"example:{line}".split())
    assert (result.status, result.err.count("\n")) == (2, 1) and cause in result.err, result.err
