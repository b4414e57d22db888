import random
from fractions import Fraction

import numpy as np
import pytest
from support import numbers, table_pair

import tca_asp as tca
from tca_asp import reference
from tca_asp.base import limits
from tca_asp.solvers import engines

PRESERVED = ["upper", "lower", "pessimistic-lower", "blocks"]
BETAS = [Fraction(1), Fraction(2, 3), Fraction(3, 4), Fraction(3, 5), Fraction(7, 10)]


def beta_for(preserve, seed):
    return 1 if preserve == "blocks" else BETAS[seed % 5]


def sets(reducts):
    found = [numbers(reduct.attributes) for reduct in reducts]
    assert len(set(found)) == len(found)
    return set(found)


def test_blocks_approximations_and_characteristic_sets():
    for seed in range(150):
        (table, truth), beta = table_pair(seed, stars=0.3), BETAS[seed % 5]
        columns = frozenset(c for c in truth.columns if seed % 3 or c % 2 == 0)
        table, _ = table_pair(seed, stars=0.3, only=[f"m{c}" for c in columns])
        result = tca.approximate(table, beta, characteristic=True)
        assert sorted(map(sorted, map(numbers, result.blocks))) == sorted(
            map(sorted, truth.blocks(columns))
        ), seed
        for name in PRESERVED[:3]:
            ours = {
                d: numbers(getattr(each, name.replace("-", "_")))
                for d, each in result.classes.items()
            }
            assert ours == truth.distribution(columns, name, beta)
        wanted = [truth.characteristic_set(x, columns) for x in sorted(truth.objects)]
        assert [numbers(members) for _, members in result.characteristic_sets] == wanted


@pytest.mark.parametrize("stars", [0, 0.15, 0.4])
@pytest.mark.parametrize("preserve", PRESERVED)
def test_reducts_are_those_of_the_definition(preserve, stars, monkeypatch):
    for seed in range(120):
        monkeypatch.setattr(engines, "LITTLE_COMPARING", seed % 2 * 1000)
        (table, truth), beta = table_pair(seed, stars, most=12), beta_for(preserve, seed)
        wanted, found = truth.reducts(preserve, beta), tca.find_reducts(table, beta, preserve)
        core = frozenset.intersection(*wanted)
        assert (sets(found), numbers(found.core), found.complete) == (wanted, core, True), seed
        assert numbers(tca.find_reducts(table, beta, preserve, limit=1).core) == core
        if not stars or preserve == "blocks":
            assert list(tca.find_reducts(table, beta, preserve, engine="kernel")) == list(found)


@pytest.mark.parametrize("preserve", PRESERVED)
def test_published_sets_are_marked_truthfully(preserve, monkeypatch):
    for seed in range(80):
        monkeypatch.setattr(engines, "LITTLE_COMPARING", seed % 2 * 1000)
        (table, truth), beta = table_pair(seed, 0.2 * (seed % 4 > 0)), beta_for(preserve, seed)
        found = tca.find_reducts(table, beta, preserve, published=True)
        assert sets(found) == truth.published(preserve, beta), seed
        target = truth.distribution(truth.columns, preserve, beta)
        for each in found:
            assert each.preserves == (
                truth.distribution(numbers(each.attributes), preserve, beta) == target
            )
        function = tca.discernibility(table, beta, preserve, published=True).function
        clauses = [numbers(clause) for clause in function]
        assert reference.minimal(
            b for b in reference.subsets(truth.columns) if all(b & c for c in clauses)
        ) == sets(found)


@pytest.mark.parametrize("stars", [0, 0.2])
def test_queries_select_among_true_reducts(stars):
    for seed in range(200):
        chance, (table, truth) = random.Random(seed), table_pair(seed, stars, most=6)
        require, forbid = ({c} if chance.random() < 0.3 else set() for c in (0, max(truth.columns)))
        forbid -= require
        max_size, shortest = chance.choice([None, None, 0, 1, 2]), chance.random() < 0.4
        every = truth.reducts("upper", Fraction(7, 10))
        wanted = {
            r
            for r in every
            if require <= r and not forbid & r and len(r) <= (9 if max_size is None else max_size)
        }
        wanted = {r for r in wanted if not shortest or len(r) == min(map(len, wanted))}
        query = {
            "require": [f"m{c}" for c in require],
            "forbid": [f"m{c}" for c in forbid],
            "max_size": max_size,
            "shortest": shortest,
        }
        found = tca.find_reducts(table, 0.7, **query)
        assert (sets(found), numbers(found.core)) == (wanted, frozenset.intersection(*every)), seed
        assert wanted or found.notes[-1].startswith("no reduct")
        if not stars and not shortest:
            assert tca.count_reducts(table, 0.7, engine="kernel", **query) == len(wanted)
        costs = {name: chance.choice(["0", "0.1", "0.25", "1/3", "2"]) for name in table.attributes}
        totals = sorted(sum(Fraction(costs[f"m{c}"]) for c in reduct) for reduct in wanted)
        assert [r.cost for r in tca.find_reducts(table, 0.7, cost=costs, **query)] == totals
        assert [r.cost for r in tca.iter_reducts(table, 0.7, cost=costs, **query)] == totals
        assert [
            r.cost for r in tca.find_reducts(table, 0.7, cost=costs, limit=2, **query)
        ] == totals[:2]


@pytest.mark.parametrize("preserve", PRESERVED)
def test_checking_a_set(preserve):
    for seed in range(25):
        table, truth = table_pair(seed, 0.3)
        reducts, target = (
            truth.reducts(preserve, BETAS[3]),
            truth.distribution(truth.columns, preserve, BETAS[3]),
        )
        for columns in reference.subsets(truth.columns):
            verdict = tca.check_reduct(
                table, [f"m{c}" for c in columns], beta_for(preserve, 3), preserve
            )
            actual = truth.distribution(columns, preserve, BETAS[3])
            assert (verdict.is_reduct, verdict.preserves) == (columns in reducts, actual == target)
            if preserve != "blocks":
                assert numbers(verdict.changed) == frozenset().union(
                    *(actual[d] ^ target[d] for d in target)
                )
            if verdict.preserves:
                spare = {
                    c
                    for c in columns
                    if truth.distribution(columns - {c}, preserve, BETAS[3]) == target
                }
                assert numbers(verdict.spare) == spare
                assert verdict.smaller is None or numbers(verdict.smaller) in reducts


@pytest.mark.parametrize("width", [63, 64, 65, 129])
def test_engines_agree_on_wide_tables(width):
    table = tca.DecisionTable(
        np.random.default_rng(width).integers(0, 9, (5, width + 1)) // 8
        + np.eye(5, width + 1, width - 4, int),
        id="none",
    )
    solver, kernel, auto = (
        tca.find_reducts(table, preserve="blocks", max_size=3, engine=e)
        for e in ("solver", "kernel", "auto")
    )
    assert len(solver) > 10 and list(solver) == list(kernel) == list(auto)


@pytest.mark.parametrize(
    ("name", "beta", "preserve", "published", "reducts"),
    [
        ("cars", 0.6, "lower", {"SX": False}, {"PSX"}),
        ("cars", 0.6, "pessimistic-lower", {"PSX": True, "MSX": False}, {"PSX"}),
        *[("flu", 0.7, preserve, None, {"HeadacheCough"}) for preserve in PRESERVED[:3]],
        ("twelve", 0.7, "upper", None, {"bdfg", "cdefg"}),
        ("twelve", 0.7, "pessimistic-lower", None, {"bdfg", "cdefg"}),
        ("twelve", 0.7, "lower", None, {"abdfgh", "defgh"}),
    ],
)
def test_worked_reducts(name, beta, preserve, published, reducts):
    table = tca.read_table(f"example:{name}")
    assert {"".join(r.attributes) for r in tca.find_reducts(table, beta, preserve)} == reducts
    if published:
        found = tca.find_reducts(table, beta, preserve, published=True)
        assert {"".join(r.attributes): r.preserves for r in found} == published


def test_worked_blocks():
    blocks = {
        name: " ".join(map(",".join, tca.approximate(tca.read_table(f"example:{name}")).blocks))
        for name in ("flu", "twelve")
    }
    assert blocks == {
        "flu": "1,6 2 3 4 5 6,7 8",
        "twelve": "1,5 1,9 2,3,4 2,11 6,7 8 9,10 10,11 12",
    }


def test_shares_are_compared_exactly():
    table = tca.DecisionTable({"a": ["p"] * 10, "d": ["A"] * 7 + ["B"] * 3})
    classes = tca.approximate(table, 0.7).classes
    assert (len(classes["A"].lower), classes["B"].upper, classes["B"].accuracy) == (10, (), None)
    assert tca.approximate(table, "0.70000000000000000001").classes["A"].lower == ()


def test_a_timeout_leaves_a_verified_set_that_is_marked():
    table = tca.read_table("example:twelve")
    found = tca.find_reducts(table, 0.7, timeout=0)
    assert (found.stopped, [r.minimal for r in found]) == ("timeout", [False])
    verdict = tca.check_reduct(table, found[0].attributes, 0.7)
    assert verdict.preserves and not verdict.spare
    assert list(tca.iter_reducts(table, 0.7, timeout=0)) == list(found)


def test_too_many_blocks_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "BLOCK_MEMBERSHIPS", 100_000)
    columns = {f"c{c}": ["pq"[r % 2] if r // 2 == c else "*" for r in range(80)] for c in range(40)}
    with pytest.raises(tca.TooLarge, match="blocks"):
        tca.find_reducts(tca.DecisionTable(columns | {"d": list("AB" * 40)}))
