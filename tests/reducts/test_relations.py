"""Relations, regions, ε and the greedy search against their plain definitions, on mixed columns.

`RELATION_SEEDS=500` gives a long run.
"""

import os
import random
from datetime import date
from fractions import Fraction
from itertools import product
from math import log2

import pytest
from reduct_checks import assert_everything_works, assert_the_clauses_give, sets
from support import numbers, run_kernels, table_pair

import tca_asp as tca
from tca_asp import reference

SEEDS = range(int(os.environ.get("RELATION_SEEDS", "7")))
UNITS = ("range", "std", "none")
RELATIONS = [
    *product(["neighborhood"], ["euclidean", "manhattan", "chebyshev"], UNITS),
    *product(["fuzzy"], ["lukasiewicz", "min"], UNITS),
    ("dominance", "as it is", None),
    ("dominance", "turned", None),
]
LOSSES = [(0, 1, 4, 5, 2, 0), (1, 2, 9, 4, 3, 2), (0, 0, 3, 7, 1, 1)]
THRESHOLDS = [(Fraction(a), Fraction(b)) for a, b in [("3/4", "2/5"), ("1/2", "1/3"), (1, "1/2")]]
CELLS = {
    "decimal": [(str(tenths / 10), tenths / 10) for tenths in range(-3, 8)],
    "whole": [(str(whole), whole) for whole in range(2, 7)],
    "date": [(str(date.fromordinal(day)), day) for day in range(737_483, 737_488)],
    "category": [(text, text) for text in "pqr"],
    "flag": [("no", 0), ("yes", 1)],
    "constant": [("7", 7)],
    "missing": [("?", "*")],
}
"""Each as it is written, and as the reference takes it."""

each_relation = pytest.mark.parametrize("form", RELATIONS, ids=str)


def related_pairs(form, monkeypatch):
    """Every other one runs with the kernels compiled."""
    for seed in SEEDS:
        run_kernels(monkeypatch, compiled=seed % 2 == 1)
        yield seed, *related_pair(seed, *form)


def related_pair(seed, name, way, unit):
    """A table, a relation and the reference. Seeds 0 to 2 give one row, one class and no column."""
    chance = random.Random(f"{seed} {name} {way} {unit}")
    height = 1 if seed == 0 else chance.randint(3, 9)
    width = 0 if seed == 2 else chance.randint(2, 5)
    types = chance.choices(list(CELLS), [5, 5, 2, 2, 2, 1, 1], k=width)
    gaps = chance.choice((0, 0, 0.15))
    cells = [
        [
            (chance.choice("?*"), "*") if chance.random() < gaps else chance.choice(CELLS[type])
            for type in types
        ]
        for _ in range(height)
    ]
    if seed % 3 == 0:
        cells[-1] = cells[0]
    decisions = chance.choices([1] if seed == 1 else chance.choice(([0, 1], [2, 5, 10])), k=height)
    columns = {f"m{at}": [row[at][0] for row in cells] for at in range(width)} | {"d": decisions}
    table = tca.DecisionTable(
        columns,
        "d",
        objects=[f"g{at}" for at in range(height)],
        id="none",
        only=list(columns),
        categories=[f"m{at}" for at in range(width) if types[at] == "category"],
    )
    turned = [
        column
        for column, type in zip(columns, [*types, "whole"])
        if way == "turned" and type != "category" and chance.random() < 0.5
    ]

    def value(at, cell):
        if name != "dominance" and types[at] == "flag":
            return str(cell)
        return -cell if f"m{at}" in turned and cell != "*" else cell

    rows = [[value(at, cell) for at, (_, cell) in enumerate(row)] for row in cells]
    decisions = [-each for each in decisions] if "d" in turned else decisions
    if name == "dominance":
        return table, tca.Dominance(turned or None), reference.Dominance(rows, width, decisions)
    plain = reference.Table(rows, width, decisions)
    if name == "fuzzy":
        return table, tca.Fuzzy(way, unit), reference.Fuzzy(plain, way, unit)
    radius = chance.choice((0, 0.1, 0.25, 0.3, 0.5, 0.5, 1, 1, 2))
    relation = tca.Neighborhood(radius, way, unit)
    return table, relation, reference.Neighborhood(plain, radius, way, unit)


def assert_the_reducts(table, wanted, width, seed, engine="solver", **definition):
    assert_everything_works(table, wanted, width, seed, engine, **definition)
    listed = sorted(map(sorted, wanted))
    assert sets(tca.find_reducts(table, **definition)) == listed
    most = seed % 4
    assert sets(tca.find_reducts(table, max_size=most, engine=engine, **definition)) == [
        each for each in listed if len(each) <= most
    ]


def assert_greedy(table, plain, preserve, epsilon, **definition):
    found = tca.find_reducts(table, preserve=preserve, epsilon=epsilon, greedy=True, **definition)
    added, kept = plain.greedy(preserve, epsilon)
    assert [(step.column, step.kept) for step in found.steps] == [
        (f"m{at}", at in kept) for at in added
    ]
    assert sets(found) == [sorted(kept)]
    for count, step in enumerate(found.steps, 1):
        columns = frozenset(added[:count])
        if preserve == "positive-region":
            assert step.measure == pytest.approx(plain.dependency(columns))
        else:
            disorder = plain.disorder(columns, preserve)
            total = disorder if preserve == "gini" else log2(disorder)
            assert step.measure == pytest.approx(total / len(table))


def regions_of(result):
    return {name: list(map(numbers, regions)) for name, regions in result.regions.items()}


def assert_three_ways(table, plain, seed, **relation):
    pair, losses = THRESHOLDS[seed % 3], LOSSES[seed % 3]
    for given in ({"thresholds": pair}, {"losses": losses}):
        result = tca.approximate(table, characteristic=True, **given, **relation)
        wanted = plain.regions(plain.columns, *result.thresholds)
        assert regions_of(result) == {str(d): regions for d, regions in wanted.items()}
        positive = frozenset().union(*(regions[0] for regions in wanted.values()))
        assert numbers(result.positive_region) == positive
        assert [numbers(members) for _, members in result.characteristic_sets] == [
            plain.characteristic_set(x, plain.columns) for x in sorted(plain.objects)
        ]
        reducts = plain.reducts("regions", result.thresholds)
        assert_the_reducts(table, reducts, len(plain.columns), seed, **given, **relation)
    assert result.costs == {str(d): plain.cost(d, list(map(Fraction, losses))) for d in wanted}


@each_relation
def test_reducts_under_a_relation(form, monkeypatch):
    for seed, table, relation, plain in related_pairs(form, monkeypatch):
        width, beta = len(plain.columns), Fraction(2, 3)
        for preserve in set(relation.keeps) - {"regions"}:
            definition = {"relation": relation, "preserve": preserve}
            definition["beta"] = beta if preserve == "dependency" else 1
            wanted = plain.reducts(preserve, beta)
            assert_the_reducts(table, wanted, width, seed, **definition)
            if preserve in ("positive-region", "generalized-decision"):
                assert_the_reducts(table, wanted, width, seed, engine="kernel", **definition)
                if form[0] == "dominance" or form[1] in ("chebyshev", "min"):
                    assert_the_clauses_give(table, wanted, width, **definition)
        epsilon = Fraction(1 + seed % 3, 4)
        wanted = plain.approximate_reducts("positive-region", epsilon)
        assert_the_reducts(table, wanted, width, seed, relation=relation, epsilon=epsilon)
        for each in (Fraction(), epsilon):
            assert_greedy(table, plain, "positive-region", each, relation=relation)


@each_relation
def test_approximations_under_a_relation(form, monkeypatch):
    for seed, table, relation, plain in related_pairs(form, monkeypatch):
        result, columns = tca.approximate(table, relation=relation), plain.columns
        assert result.dependency == pytest.approx(plain.dependency(columns))
        memberships = plain.memberships(columns)
        if form[0] == "fuzzy":
            assert result.memberships == pytest.approx(memberships)
            for (d, members), side in product(plain.classes.items(), ("lower", "upper")):
                wanted = [getattr(plain, side)(x, members, columns) for x in range(len(table))]
                assert getattr(result, side)[str(d)] == pytest.approx(wanted)
            continue
        assert numbers(result.positive_region) == {x for x in plain.objects if memberships[x]}
        if form[0] == "neighborhood":
            beta = Fraction(2, 3)
            assert regions_of(tca.approximate(table, beta, relation=relation)) == {
                str(d): regions for d, regions in plain.regions(columns, beta, 1 - beta).items()
            }
            assert_three_ways(table, plain, seed, relation=relation)
            continue
        spans, names = plain.spans(columns), {d: str(abs(d)) for d in sorted(plain.classes)}
        assert result.spans == tuple((names[low], names[high]) for low, high in spans)
        assert list(result.at_least) == list(result.at_most) == list(names.values())
        for t, name in names.items():
            upward = [{x for x in plain.objects if spans[x][side] >= t} for side in (0, 1)]
            downward = [{x for x in plain.objects if spans[x][side] <= t} for side in (1, 0)]
            assert list(map(numbers, result.at_least[name])) == upward
            assert list(map(numbers, result.at_most[name])) == downward


@pytest.mark.parametrize("gaps", [0, 0.15])
def test_regions_epsilon_and_greedy_under_equality(gaps):
    for seed in range(1, 2 * len(SEEDS)):
        table, plain = table_pair(seed, stars=gaps, lost=gaps)
        width, epsilon = len(plain.columns), Fraction(seed % 4, 4)
        assert_three_ways(table, plain, seed)
        wanted = plain.approximate_reducts("positive-region", epsilon)
        assert_the_reducts(table, wanted, width, seed, preserve="positive-region", epsilon=epsilon)
        assert_greedy(table, plain, "positive-region", epsilon)
        for preserve in ("gini", "entropy"):
            if any(cell in "*?" for row in plain.rows for cell in row):
                with pytest.raises(tca.TcaError):
                    tca.find_reducts(table, preserve=preserve, greedy=True)
            else:
                assert_greedy(table, plain, preserve, epsilon)
        if not gaps:
            pair = THRESHOLDS[seed % 3]
            assert_the_clauses_give(table, plain.reducts("regions", pair), width, thresholds=pair)
