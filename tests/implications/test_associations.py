import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import tca_asp as tca
from tca_asp.base import limits
from tca_asp.data import context as contexts
from tca_asp.implications import association_search, associations
from tests.support import context_pair


def by_definition(context, classical, max_premise, min_support, min_confidence, keep_pointless):
    """Each rule's support, confidence and lift. A literal is a name, and whether it is had."""
    signs = [(True, context.has)] + ([] if classical else [(False, context.lacks)])
    holders = {
        (name, sign): set(np.flatnonzero(cells[:, at]))
        for sign, cells in signs
        for at, name in enumerate(context.attributes)
    }
    column = dict(zip(context.attributes, context.columns))

    def extent(literals):
        return set(range(len(context))).intersection(*(holders[each] for each in literals))

    def confidence(premise, conclusion):
        return Fraction(len(extent([*premise, conclusion])), len(extent(premise)))

    def parts(literals):
        return [part for size in range(len(literals) + 1) for part in combinations(literals, size)]

    def restates_a_value(literals):
        if len({column[name] for name, _ in literals}) != 1 or [s for _, s in literals] == [True]:
            return False
        values = (name for name in column if column[name] == column[literals[0][0]])
        return any(
            holders[name, True] == extent(literals)
            for name in values
            if (name, True) not in literals
        )

    def pointless(premise, conclusion):
        own = confidence(premise, conclusion)
        return (
            any(confidence(part, conclusion) >= own for part in parts(premise)[:-1])
            or any(column[name] == column[conclusion[0]] for name, _ in premise)
            or any(map(restates_a_value, [*parts(premise), [conclusion]]))
        )

    rules = {}
    for size in range(1, max_premise + 1):
        for premise in combinations(holders, size):
            for conclusion in holders.keys() - premise:
                support = len(extent([*premise, conclusion]))
                if support < max(min_support, 1):
                    continue
                share = confidence(premise, conclusion)
                if share >= min_confidence and (
                    keep_pointless or not pointless(premise, conclusion)
                ):
                    lift = share / confidence((), conclusion)
                    key = frozenset(premise), frozenset([conclusion])
                    rules[key] = support, float(share), float(lift)
    return rules


def as_literals(side):
    return frozenset([(n, True) for n in side.positive] + [(n, False) for n in side.negative])


def assert_as_defined(context, seed):
    chance = random.Random(seed)
    bounds = {
        "classical": chance.random() < 0.3,
        "max_premise": chance.choice([1, 2, 3, 3, 4] if context.shape[1] < 8 else [2, 3]),
        "min_support": chance.randint(0, 3),
        "min_confidence": Fraction(chance.randint(1, 6), 6),
        "keep_pointless": chance.random() < 0.3,
    }
    found, wanted = tca.find_associations(context, **bounds), by_definition(context, **bounds)
    rules = {(as_literals(rule.premise), as_literals(rule.conclusion)): rule[2:] for rule in found}
    assert rules == wanted
    assert found.complete and len(found) == found.total == len(wanted)
    if names := sorted({*context.attributes, *context.columns}):
        asked = chance.sample(names, min(chance.choice([1, 1, 2]), len(names)))
        assert_conclusion_only_filters(context, asked, found, bounds)


def assert_conclusion_only_filters(context, asked, everything, bounds):
    meant = {pair[0] for pair in zip(context.attributes, context.columns) if {*pair} & {*asked}}
    wanted = [r for r in everything if meant & {*r.conclusion.positive, *r.conclusion.negative}]
    assert list(tca.find_associations(context, conclusion=asked, **bounds)) == wanted
    best = tca.find_associations(context, conclusion=asked, top=2, **bounds)
    assert (list(best), best.total) == (wanted[:2], len(wanted))
    some = tca.find_associations(context, conclusion=asked, limit=3, **bounds)
    assert len(some) == min(3, len(wanted)) and set(some) <= set(wanted)


def test_the_command_fixes_the_conclusion(tca_command):
    def run(names, *more):
        return tca_command("associations", "example:weather", "--conclusion", names, *more)

    heading, *rules = run("play", "--limit", "0").out.splitlines()
    assert heading.startswith(f"{len(rules)} association rules about play by lift")
    assert rules and all("-> play=" in rule for rule in rules)
    assert run("play", "--count").out == run("play=N, play=P", "--count").out == f"{len(rules)}\n"
    for names, cause in {"plai": "did you mean", "not play=N": "negated", "": "must name"}.items():
        assert run(names).status == 2 and cause in run(names).err


def test_a_fixed_conclusion_makes_a_search_possible(monkeypatch):
    monkeypatch.setattr(association_search, "_MOST_CANDIDATES", 10_000)
    context = noise(100, 30)
    with pytest.raises(tca.TooLarge):
        tca.find_associations(context)
    assert tca.find_associations(context, conclusion=context.attributes[0])


def noise(objects, attributes, density=0.5, seed=0):
    return tca.Context(np.random.default_rng(seed).random((objects, attributes)) < density)


@pytest.mark.parametrize("seed", range(80))
def test_rules_of_a_context_are_those_of_the_definition(seed):
    context, _ = context_pair(seed, most=7)
    assert_as_defined(context if seed < 60 else noise(40, 5, seed=seed), seed)


@pytest.mark.parametrize("seed", range(45))
def test_rules_of_a_scaled_table_are_those_of_the_definition(seed):
    chance = random.Random(seed)
    values = {"colour": ["red", "blue", "green", "grey"], "sex": ["f", "m", None], "n": [1, 2, 3]}
    table = {name: chance.choices(cells, k=24) for name, cells in values.items()}
    scale = ("nominal", "ordinal", "interordinal")[seed % 3]
    assert_as_defined(tca.Context(table, scale=scale, id="none"), seed)


@pytest.mark.parametrize("seed", range(20))
def test_a_sparse_context_gives_the_same_and_stays_sparse(seed, monkeypatch):
    monkeypatch.setattr(contexts, "_ALWAYS_DENSE", 0)
    monkeypatch.setattr(contexts, "_CELLS_FOR_A_CROSS", 1)
    chance = random.Random(seed)
    context = tca.Context([set(chance.sample("abcde", chance.randint(1, 3))) for _ in range(30)])
    assert tca.find_associations(context, min_confidence=0.1) and context.is_sparse
    assert "has" not in vars(context.crosses)
    assert_as_defined(context, seed)


@pytest.mark.parametrize("by", ["lift", "confidence", "support"])
def test_the_top_is_the_start_of_the_whole_order(by, monkeypatch):
    monkeypatch.setattr(associations, "_RULES_BETWEEN_CUTS", 5)
    weather = tca.read_context("example:weather")
    every = tca.find_associations(weather, max_premise=3, by=by)
    keys = [(getattr(rule, by), rule.lift, rule.confidence, rule.support) for rule in every]
    assert keys == sorted(keys, reverse=True)
    for top in (1, 7, 40, 10_000):
        best = tca.find_associations(weather, max_premise=3, by=by, top=top)
        assert list(best) == every[:top] and best.total == len(every) and best.complete


def test_thresholds_are_exact():
    context = tca.Context([[1, 1]] * 7 + [[1, 0]] * 3 + [[0, 0]] * 90, attributes=["a", "b"])

    def rules(**bounds):
        return set(map(str, tca.find_associations(context, classical=True, **bounds)))

    assert rules(min_confidence=0.7, min_support=0.07) == {"a -> b", "b -> a"}
    assert rules(min_confidence="0.70000000000000000001", min_support="7%") == {"b -> a"}
    assert rules(min_support="7.1%") == rules(min_support=8) == set()


def test_defaults_suit_baskets_and_tiny_tables():
    baskets = tca.Context([{at % 200, at % 200 + 200} for at in range(1_000)])
    found = tca.find_associations(baskets)
    assert (found.classical, found.min_support, len(found)) == (True, 5, 400)
    assert "no rule negates" in found.notes[-1]
    assert not tca.find_associations(baskets, classical=False, max_premise=1).classical
    assert tca.find_associations(tca.read_context("example:weather")).min_support == 2


@pytest.mark.parametrize("notation", ["plain", "paper", "short"])
@pytest.mark.parametrize("classical", [False, True])
def test_printed_rules_read_back(notation, classical):
    awkward = [context_pair(seed, awkward=True, most=7)[0] for seed in range(5, 12)]
    twins = tca.Context(noise(9, 3).has, attributes=["frog", "frog", "a"])
    for context in [*awkward, twins, tca.read_context("example:weather")]:
        found = tca.find_associations(context, classical=classical, min_support=1, top=15)
        lines = tca.render(found, notation=notation).splitlines()[1:]
        for line, rule in zip(lines, found, strict=True):
            assert tca.check_implication(context, line).implication[2:] == rule[2:4]


def test_limits_and_timeouts_mark_the_result():
    context = noise(60, 12)
    every, some = tca.find_associations(context), tca.find_associations(context, limit=5)
    assert len(some) == 5 and some.stopped == "limit" and set(some) < set(every)
    assert tca.find_associations(context, limit=len(every)).complete
    assert tca.find_associations(context, top=3, timeout=0).stopped == "timeout"


def test_too_many_are_refused_with_the_ways_on(monkeypatch):
    context = noise(60, 12)
    monkeypatch.setattr(limits, "LISTING", 10)
    with pytest.raises(tca.TooLarge, match=r"more than 10 association rules; use top=N"):
        tca.find_associations(context)
    assert len(tca.find_associations(context, top=20)) == 20
    monkeypatch.setattr(association_search, "_MOST_CANDIDATES", 1_000)
    with pytest.raises(tca.TooLarge, match=r"length 2 .* min_support.*max_premise.*classical"):
        tca.find_associations(context, top=20)
    assert len(tca.find_associations(context, limit=0)) > 20
    with pytest.raises(tca.TooLarge, match="tca associations"):
        tca.find_basis(noise(12, 4), max_premise=1, min_confidence=0.6, limit=0)


@pytest.mark.parametrize("classical", [False, True])
def test_premises_that_outgrow_memory_are_refused(classical, monkeypatch):
    monkeypatch.setattr(limits, "RESULT_BYTES", 2_000)
    with pytest.raises(tca.TooLarge, match=r"premises of length 1 .* max_premise"):
        tca.find_associations(noise(60, 12), classical=classical, min_confidence=1, limit=0)


@pytest.mark.parametrize(
    "options",
    [
        "--top 0",
        "--max-premise 0",
        "--by area",
        "--min-support 1.5",
        "--min-confidence 2",
        "--top 1 --limit 1",
    ],
)
def test_bad_options_get_one_line(options, tca_command):
    result = tca_command("associations", "example:weather", *options.split())
    assert result.status == 2 and result.err.count("\n") == 1 and options.split()[0] in result.err


def test_the_command_shows_a_screenful_and_writes_all(tca_command):
    def run(*options):
        return tca_command("associations", "example:weather", *options)

    total = len(tca.find_associations(tca.read_context("example:weather")))
    assert run().out.startswith(f"the top 20 of {total} ") and "--limit 0" in run().err
    assert run("--count").out == f"{total}\n" and run("--count", "--top", 3).out == "3\n"
    for options in (["--limit", 0], ["--format", "csv"]):
        assert run(*options).out.count("\n") == total + 1
    assert run("--format", "jsonl").out.count("\n") == total
    assert run("--format", "latex").out.count(r"\rightarrow") == total
    document = run("--format", "json").json()
    implication = tca_command("basis", "example:weather", "--format", "json").json()[
        "implications"
    ][0]
    assert document["format"] == "tca-associations" and len(document["rules"]) == total
    assert document["rules"][0].keys() == {*implication, "lift"}
    assert document["rules"][0]["premise"].keys() == implication["premise"].keys()
