from itertools import combinations

import numpy as np
import pytest
from support import context_pair, literals, numbers, run_kernels, table_pair

import tca_asp as tca
from tca_asp.rules.certain import central
from tca_asp.schema.columns import MISSING, STAR, CellType, ColumnSchema


def keyed(rules):
    return [
        (frozenset((int(c[1:]), v) for c, _, v in rule.conditions), rule.decision) for rule in rules
    ]


def covered(rules, minimal):
    return frozenset().union(*(minimal[key] for key in keyed(rules)))


@pytest.mark.parametrize("compiled", [True, False], ids=["compiled", "interpreted"])
def test_all_minimal_rules(compiled, monkeypatch):
    run_kernels(monkeypatch, compiled=compiled)
    for seed in range(100):
        table, truth = table_pair(seed)
        rules, minimal = tca.find_rules(table, "all"), truth.minimal_rules()
        assert dict(zip(keyed(rules), (r.support for r in rules))) == {
            k: len(v) for k, v in minimal.items()
        }, seed
        assert len(rules) == len(minimal)
        assert numbers(rules.uncovered) == truth.objects - covered(rules, minimal)


def test_fewest_rules_are_fewest_and_then_shortest():
    for seed in range(150):
        table, truth = table_pair(seed, stars=0.05 * (seed % 2), most=12)
        rules, minimal = tca.find_rules(table, "fewest"), truth.minimal_rules()
        assert covered(rules, minimal) == frozenset().union(*minimal.values())
        assert (len(rules), sum(len(r.conditions) for r in rules)) == truth.fewest_rules(), seed
        assert rules.optimal and rules.lower_bound == len(rules)


def test_past_its_budget_fewest_still_covers_and_bounds(monkeypatch):
    monkeypatch.setattr("tca_asp.rules.certain.fewest._MOST_CANDIDATES", 0)
    for seed in range(5, 40):
        table, truth = table_pair(seed, most=12)
        rules, minimal = tca.find_rules(table, "fewest"), truth.minimal_rules()
        assert covered(rules, minimal) == frozenset().union(*minimal.values())
        assert rules.lower_bound <= truth.fewest_rules()[0] <= len(rules)
        assert list(rules) == list(tca.find_rules(table, "fewest")) and rules.optimal == (
            not minimal
        )


def published_procedure(truth):
    """The procedure as the paper states it, with pairwise intersections."""
    cells = [{(c, v) for c, v in enumerate(row) if v not in "*?"} for row in truth.rows]
    uncovered = set().union(*truth.minimal_rules().values())

    def certain(premise, decision):
        return all(
            truth.decisions[y] == decision
            for y in truth.objects
            if all(truth.rows[y][c] in (v, "*") for c, v in premise)
        )

    layer = {
        frozenset(x for x in truth.objects if item in cells[x]) for row in cells for item in row
    }
    layer |= set(truth.classes.values())
    pool, rules = set(layer), []
    while uncovered:
        for extent in sorted(layer, key=lambda x: (-len(x), sorted(x))):
            premise, decision = (
                sorted(set.intersection(*(cells[x] for x in extent))),
                truth.decisions[min(extent)],
            )
            if extent & uncovered and certain(premise, decision):
                for item in premise[::-1]:
                    shorter = [other for other in premise if other != item]
                    premise = shorter if certain(shorter, decision) else premise
                uncovered -= extent
                rules.append((frozenset(premise), decision))
        layer = {a & b for a, b in combinations(pool, 2) if a & b} - pool
        pool |= layer
    return list(dict.fromkeys(rules))


def test_the_central_method_is_the_published_procedure():
    for seed in range(150):
        table, truth = table_pair(seed, stars=0.1 * (seed % 2), most=12)
        assert keyed(tca.find_rules(table, "central")) == published_procedure(truth), seed


def test_past_its_budget_the_central_method_says_so(monkeypatch):
    monkeypatch.setattr(central, "_MOST_CONCEPTS", 0)
    rules = tca.find_rules(tca.read_table("example:central"), "central")
    assert "one at a time" in rules.notes[-1]
    assert {p.basis for p in tca.predict(rules, tca.read_table("example:central"))} == {"match"}


def test_worked_rules_with_stars():
    cars = tca.read_table("example:cars")
    for method in ("all", "fewest", "central"):
        rules = tca.find_rules(cars, method)
        assert set(map(str, rules)) == {"S=compact -> d=poor", "S=full, X=low -> d=good"}
        assert rules.uncovered == ("4", "5", "6")


def test_uncertain_rules_cover_what_certain_ones_cannot():
    table = tca.DecisionTable({"a": list("ppppq"), "d": list("AAABB")}, id="none")
    rules = tca.find_rules(table, min_confidence=0.75)
    assert [(str(r), r.support, r.confidence) for r in rules] == [
        ("a=q -> d=B", 1, 1),
        ("a=p -> d=A", 3, 0.75),
    ]


def test_three_hundred_classes():
    chance = np.random.default_rng(0)
    columns = {f"c{c}": chance.choice(list("pqrs"), 600) for c in range(8)}
    table = tca.DecisionTable(columns | {"d": [f"k{row % 300}" for row in range(600)]}, "d")
    rules = tca.find_rules(table, "fewest")
    right = sum(
        p.decision == table.classes[k] for p, k in zip(tca.predict(rules, table), table.labels)
    )
    assert rules.optimal and right >= 600 - len(rules.uncovered) > 550


@pytest.mark.parametrize("method", ["classical", "oe", "ae", "merged"])
def test_rules_from_concepts_match_the_definition_and_hold(method):
    total = 0
    for seed in [0, *range(2, 110)]:
        context, truth = context_pair(seed, decisions=1 + seed % 2, most=6)
        rules = tca.find_rules(context, method)
        found = {
            (literals(r.premise), literals(r.conclusion), r.mirrored): r.redundant for r in rules
        }
        assert found == truth.rules(method) and len(found) == len(rules), seed
        assert rules.consistent == truth.is_consistent(method) == (rules.witness is None)
        for premise, conclusion, mirrored in found:
            assert not truth.counterexamples(premise, conclusion)
            assert not mirrored or not truth.counterexamples(
                *({(m, False) for m, _ in s} for s in (premise, conclusion))
            )
        assert list(tca.find_rules(context, method, irredundant=method != "classical")) == [
            r for r in rules if not r.redundant
        ]
        total += len(rules)
    assert total > 10


def test_ae_oe_consistency():
    verdicts = [
        (bool(tca.check_consistency(c, "ae-oe")), t.is_consistent("ae-oe"))
        for c, t in map(context_pair, range(60))
    ]
    assert set(verdicts) == {(True, True), (False, False)}


def test_classical_rules_are_among_the_three_way_ones():
    for seed in range(2, 80):
        context, truth = context_pair(seed, decisions=2, most=6, unknown=False)
        classical, oe, ae = (
            {r[:2] for r in tca.find_rules(context, m)} for m in ("classical", "oe", "ae")
        )
        assert classical <= oe
        assert classical <= ae or not truth.is_consistent("ae")


def test_a_huge_condition_lattice_is_no_obstacle():
    conditions = ~np.eye(80, dtype=bool)
    context = tca.Context(
        np.column_stack([conditions, conditions[:, 0] & conditions[:, 1]]), decision="c81"
    )
    for method in ("classical", "oe", "merged"):
        assert tca.find_rules(context, method).complete
    assert str(tca.find_rules(context, "classical")[0]) == "c1, c2 -> c81"


def test_partition_rules_have_their_certainty_factors():
    for seed in range(40):
        table, truth = table_pair(seed, stars=0)
        wanted = {
            (frozenset(enumerate(truth.rows[min(block)])), d): len(block & members) / len(block)
            for block in truth.blocks(truth.columns)
            for d, members in truth.classes.items()
            if block & members and "?" not in truth.rows[min(block)]
        }
        rules = tca.find_rules(table, "partition")
        assert dict(zip(keyed(rules), (r.confidence for r in rules))) == wanted
        assert rules.consistent == all(factor == 1 for factor in wanted.values())
    with pytest.raises(tca.TcaError, match="reducts"):
        tca.find_rules(tca.read_table("example:cars"), "partition")


@pytest.mark.parametrize(
    ("operator", "met"), [("=", "010100"), ("!=", "101101"), ("<=", "110100"), (">", "001100")]
)
def test_a_condition_meets_a_star_and_no_lost_cell(operator, met):
    cells = np.array([0, 1, 2, STAR, MISSING, 3])  # The last is a missing cell read as a value.
    condition = tca.Condition("size", tca.Operator(operator), "medium")
    schema = ColumnSchema("size", type=CellType.CATEGORY, values=("small", "medium", "large"))
    assert condition.met(cells, schema).tolist() == [c == "1" for c in met]
