import numpy as np
import pytest
from support import DATA, context_pair, literals, needs_shared

import tca_asp as tca

WORKED = tca.read_context("example:decision-context", decision="g, h, k")
MIXED = "rules", "example:mixed", "--decision", "d", "--method"


def by_inclusion(context, kind="oe", **options):
    return tca.find_rules(context, kind, inclusion=True, **options)


def noise(height, width):
    has = np.random.default_rng(0).random((height, width)) < 0.5
    names = ([f"{letter}{at}" for at in range(n)] for letter, n in zip("gm", has.shape))
    return tca.Context.from_flags(*names, has, np.zeros_like(has), np.arange(width) == 0)


def test_worked_values():
    mixed = tca.read_context("example:mixed", decision="d")
    assert list(map(str, by_inclusion(mixed))) == ["c, not b -> not d"]
    assert [len(by_inclusion(WORKED, kind)) for kind in ("classical", "oe")] == [4, 9]


@pytest.mark.parametrize("kind", ["classical", "oe"])
def test_the_rules_match_the_definition(kind):
    total = unknown = 0
    for seed in [0, *range(2, 200)]:
        context, truth = context_pair(seed, decisions=1 + seed % 3, most=8)
        if context.decisions.all():
            continue
        rules = by_inclusion(context, kind, objects=True)
        found = [(literals(rule.premise), literals(rule.conclusion), False) for rule in rules]
        assert set(found) == truth.inclusion_rules(kind) and len(set(found)) == len(found), seed
        for rule, (premise, _, _) in zip(rules, found):
            assert rule.support == len(rule.objects) == len(truth.satisfying(premise))
        assert list(by_inclusion(context, kind, objects=True, max_premise=2, min_support=2)) == [
            rule for rule in rules if rule.support >= 2 and len(literals(rule.premise)) <= 2
        ]
        total += len(rules)
        unknown += len(rules) * context.unknown.any()
    assert total > unknown > 20


@pytest.mark.parametrize("kind", ["classical", "oe"])
def test_many_objects_give_the_largest_extents_of_the_lattice(kind):
    context = noise(150, 9)
    conditions = context.take(columns=list(range(1, 9)))
    extents = [frozenset(each.extent) for each in tca.find_concepts(conditions, kind)]
    wanted = set()
    for decision in ("m0", "not m0")[: 1 + (kind == "oe")]:
        objects = set(context.extent([decision]))
        inside = [extent for extent in extents if extent and extent <= objects]
        wanted |= {one for one in inside if not any(one < other for other in inside)}
    rules = by_inclusion(context, kind, objects=True)
    assert {frozenset(rule.objects) for rule in rules} == wanted and len(rules) == len(wanted)


def test_a_limit_counts_the_rules_within_the_bounds():
    whole = by_inclusion(WORKED, min_support=2)
    assert len(whole) > 1 and by_inclusion(WORKED, min_support=2, limit=len(whole)).complete
    part = by_inclusion(WORKED, min_support=2, limit=1)
    assert (len(part), part.stopped) == (1, "limit") and part[0] in whole


def test_a_vast_search_stops():
    context = noise(2000, 40)
    assert by_inclusion(context, timeout=0.2).stopped == "timeout"
    assert len(by_inclusion(context, limit=5)) == 5


@needs_shared
def test_mushroom():
    context = tca.read_context(DATA / "tables/mushroom.arff", decision="class")
    rules = by_inclusion(context, "classical", objects=True)
    assert len({name for rule in rules for name in rule.objects}) == len(context)


def test_saved_rules_open_whole(tmp_path):
    tca.save(rules := by_inclusion(WORKED, objects=True), path := tmp_path / "rules.json")
    assert tca.render(tca.load_rules(path), "json") == tca.render(rules, "json")


def test_the_option_is_named_where_equal_extents_give_nothing(tca_command):
    assert "--inclusion may" in tca_command(*MIXED, "oe").err
    assert "--inclusion" not in tca_command(*MIXED, "ae").err
    assert "--inclusion" not in tca_command(*MIXED, "oe", "--inclusion", "--min-support", "4").err
    assert tca_command(*MIXED, "oe", "--inclusion", "--count").out == "1\n"


@pytest.mark.parametrize("method", ["auto", "list", "fewest", "all", "ae", "merged"])
def test_other_methods_refuse_it(method, tca_command):
    result = tca_command(*MIXED, method, "--inclusion")
    assert result.status == 2 and "it goes with classical, oe" in result.err
