import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support import as_sets, context_pair

import tca_asp as tca
from tca_asp import reference
from tca_asp.base import limits
from tca_asp.concepts import lattice, lister, search
from tca_asp.kernels import closed_sets

ENGINES = ["solver", "kernel"]
KINDS = ["classical", "oe", "ae", "merged", "central"]


@pytest.fixture(autouse=True)
def tiny_contexts_reach_the_lister(monkeypatch):
    monkeypatch.setattr(closed_sets, "_TINY_CELLS", -1)


def size(side):
    return sum(map(len, side)) if isinstance(side, tuple) else len(side)


def parts(side):
    return side if isinstance(side, tuple) else (side,)


@pytest.mark.parametrize("engine", ["solver", "kernel"])
@pytest.mark.parametrize("kind", KINDS)
def test_concepts_are_those_of_the_definition(kind, engine):
    for seed in range(60):
        context, truth = context_pair(seed, decisions=1 + seed % 2 if kind == "central" else 0)
        if kind == "central" and not context.attributes:
            continue
        found = tca.find_concepts(context, kind, engine=engine)
        assert {as_sets(concept, context) for concept in found} == truth.concepts(kind), seed
        assert (
            len(found)
            == len(truth.concepts(kind))
            == tca.count_concepts(context, kind, engine=engine)
        )
        assert [c.support for c in found] == [size(as_sets(c, context)[0]) for c in found]
        assert (found.engine, found.complete) == (engine, True)


@pytest.mark.parametrize("narrow", [31, 32, 33, 63, 64, 65, 127, 128, 129, 300])
@pytest.mark.parametrize("kind", ["classical", "ae"])
def test_engines_agree_in_content_and_order_across_word_boundaries(kind, narrow):
    chance = np.random.default_rng(narrow)
    for shape in [(narrow + 3, narrow), (narrow, narrow + 3)]:
        has = chance.random(shape) < 2.5 / narrow
        unknown = ~has & (chance.random(shape) > 2 / narrow)
        context = tca.Context.from_flags(
            [*map(str, range(shape[0]))], [*map(str, range(shape[1]))], has, unknown
        )
        solver, kernel = (tca.find_concepts(context, kind, engine=e) for e in ("solver", "kernel"))
        assert len(solver) > 20
        assert (
            list(solver)
            == list(kernel)
            == list(tca.find_concepts(context, kind, engine="kernel", jobs=2))
        )


def random_query(chance, context, kind):
    def names(pool, signed):
        chosen = chance.sample(pool, min(len(pool), 1))
        return (
            tca.Signed((), tuple(chosen))
            if signed and chance.random() < 0.5
            else tca.Signed(tuple(chosen))
        )

    signed_intent, signed_extent = kind in ("oe", "merged"), kind in ("ae", "merged")
    options = {
        name: names(context.attributes, signed_intent)
        for name in ("with_attributes", "without_attributes")
    }
    options |= {
        name: names(context.objects, signed_extent) for name in ("with_objects", "without_objects")
    }
    options |= {
        name: chance.randint(0, 3)
        for name in ("min_support", "max_support", "min_intent", "max_intent")
    }
    if signed_intent or signed_extent:
        options |= {"min_positive": chance.randint(0, 2), "min_negative": chance.randint(0, 2)}
    return dict(chance.sample(sorted(options.items()), chance.randint(1, 3)))


def meets(concept, context, query):
    extent, intent = concept
    signed = intent if isinstance(intent, tuple) else extent

    def present(side, names, wanted):
        return [
            names.index(name) in part for part, some in zip(parts(side), wanted) for name in some
        ]

    tests = {
        "with_attributes": lambda v: all(present(intent, context.attributes, v)),
        "without_attributes": lambda v: not any(present(intent, context.attributes, v)),
        "with_objects": lambda v: all(present(extent, context.objects, v)),
        "without_objects": lambda v: not any(present(extent, context.objects, v)),
        "min_support": lambda v: size(extent) >= v,
        "max_support": lambda v: size(extent) <= v,
        "min_intent": lambda v: size(intent) >= v,
        "max_intent": lambda v: size(intent) <= v,
        "min_positive": lambda v: len(signed[0]) >= v,
        "min_negative": lambda v: len(signed[1]) >= v,
    }
    return all(tests[name](value) for name, value in query.items())


@pytest.mark.parametrize("kind", KINDS)
def test_a_query_equals_filtering_the_reference(kind, monkeypatch):
    monkeypatch.setattr(search, "_CELLS_FOR_ANY_SIDE", 0)
    for seed in range(2, 250):
        chance = random.Random(seed)
        decisions = int(kind == "central") * (1 + seed % 2)
        context, truth = context_pair(seed, awkward=True, decisions=decisions, most=6)
        query = random_query(chance, context, kind)
        wanted = {c for c in truth.concepts(kind) if meets(c, context, query)}
        query = {k: str(v) if isinstance(v, tca.Signed) else v for k, v in query.items()}
        found = tca.find_concepts(context, kind, engine="kernel", **query)
        assert {as_sets(c, context) for c in found} == wanted, (seed, query)
        assert tca.count_concepts(context, kind, engine="kernel", **query) == len(wanted)
        if seed % 2:
            measures = ["support", "size", "area", *["delta"] * (kind not in ("merged", "central"))]
            query |= {"top": chance.randint(1, 3), "by": chance.choice(measures)}
        solver, kernel = (tca.find_concepts(context, kind, engine=e, **query) for e in ENGINES)
        assert list(solver) == list(kernel), (seed, query)


@pytest.mark.parametrize("kind", ["classical", "oe", "ae"])
def test_a_querys_lattice_has_the_covers_of_its_concepts(kind, monkeypatch):
    for seed in range(5, 60):
        monkeypatch.setattr(lattice, "FEW_SETS", seed % 2 * 1000)
        context, _ = context_pair(seed, most=7)
        found = tca.build_lattice(context, kind, **random_query(random.Random(seed), context, kind))
        nodes = range(len(found))
        covers = reference.covers(nodes, lambda low, up, f=found: low != up and f.is_below(low, up))
        assert set(map(tuple, found.edges.tolist())) == covers, seed


@pytest.mark.parametrize("by", ["support", "size", "area"])
def test_a_rising_floor_loses_none_of_the_best(by, monkeypatch):
    monkeypatch.setattr(closed_sets, "_SETS_UNDER_A_FLOOR", 3)
    monkeypatch.setattr(search, "_CELLS_FOR_ANY_SIDE", 0)
    monkeypatch.setattr(lister, "_CONCEPTS_BEFORE_CLIMBING", 10)
    for seed, shape in enumerate([(30, 8), (7, 30), (12, 9)] * 3):
        context, kind = tca.random_context(*shape, seed=seed), ("classical", "oe", "ae")[seed // 3]
        solver, kernel = (tca.find_concepts(context, kind, top=5, by=by, engine=e) for e in ENGINES)
        assert list(solver) == list(kernel), seed


@pytest.mark.parametrize("limit", [None, 5])
def test_the_solver_takes_over_where_the_lister_cannot_prune(limit):
    context = tca.random_context(200, 60)
    found = tca.find_concepts(context, without_objects=context.objects[2:], limit=limit, timeout=60)
    assert (found.engine, found.complete) == ("solver", True)
    assert {each.extent for each in found} == {("1", "2"), ("1",), ("2",), ()}


def test_small_extents_of_a_lattice_that_cannot_be_listed():
    assert tca.count_concepts(tca.random_context(200, 60), max_support=2, timeout=60) == 20_101


@pytest.mark.parametrize("where", [":- not X(_).", ":- object(O), lacks(O, _), X(O)."])
@pytest.mark.parametrize("kind", ["classical", "oe", "ae", "central"])
def test_grounding_less_changes_no_answer(kind, where):
    where = where.replace("X", "positive" if kind == "ae" else "extent")
    for seed in range(5, 30):
        context, _ = context_pair(seed, decisions=int(kind == "central"))
        least = seed % 4
        found = tca.find_concepts(
            context, kind, where=where, with_attributes="m0", min_support=least
        )
        assert set(found) == {
            each
            for each in tca.find_concepts(context, kind, where=where)
            if each.support >= least
            and "m0" in each.parts["positive" if kind == "oe" else "intent"]
        }


def test_the_top_by_area_gives_its_best_and_a_bound_at_a_timeout():
    found = tca.find_concepts(tca.random_context(400, 70, 0.05), top=2, by="area", timeout=1)
    areas = [each.support * sum(map(len, each.intent)) for each in found]
    assert found.stopped == "timeout" and found.upper_bound >= max(areas)
    assert f"above {found.upper_bound:,}" in found.notes[-1]


@pytest.mark.parametrize("by", ["support", "size", "area"])
@pytest.mark.parametrize("engine", ENGINES)
def test_top_gives_the_best_scores(by, engine):
    def score(extent, intent):
        return {"support": size(extent), "size": size(intent), "area": size(extent) * size(intent)}[
            by
        ]

    for seed in range(45):
        kind, count = KINDS[seed % 4], 1 + seed % 7
        context, truth = context_pair(seed, awkward=True)
        found = [
            as_sets(c, context)
            for c in tca.find_concepts(context, kind, top=count, by=by, engine=engine)
        ]
        assert set(found) <= truth.concepts(kind) and len(set(found)) == len(found)
        best = sorted((score(*c) for c in truth.concepts(kind)), reverse=True)[:count]
        assert [score(*c) for c in found] == best, seed


@pytest.mark.parametrize("engine", ["solver", "kernel"])
def test_a_limit_marks_only_a_result_that_it_cut(engine):
    context = tca.read_context("example:mixed")
    cut, whole = (tca.find_concepts(context, limit=n, engine=engine) for n in (10, 11))
    assert (len(cut), cut.stopped, len(whole), whole.complete) == (10, "limit", 11, True)
    stream = tca.iter_concepts(context, engine=engine)
    assert not stream.complete
    assert set(stream) == set(whole) and stream.complete


@pytest.mark.parametrize(
    "options", [{"engine": "solver"}, {"engine": "kernel"}, {"engine": "kernel", "jobs": 2}]
)
def test_a_timeout_never_passes_for_a_count(options):
    huge = tca.Context(~np.eye(60, dtype=bool))
    with pytest.raises(tca.TimeLimit):
        tca.count_concepts(huge, "classical", timeout=0.2, **options)
    assert tca.find_concepts(huge, "classical", timeout=0.1, **options).stopped == "timeout"


def test_too_many_concepts_are_refused_with_the_way_out(monkeypatch):
    huge = tca.Context(~np.eye(40, dtype=bool))
    with pytest.raises(tca.TooLarge, match=r"count_concepts.*min_support=N.*limit=N"):
        tca.find_concepts(huge, "classical", cap=1000)
    monkeypatch.setattr(limits, "RESULT_BYTES", 1 << 24)
    with pytest.raises(tca.TooLarge, match="will not fit in memory"):
        tca.find_concepts(huge, "classical")


def test_names_may_repeat_and_be_shared():
    context = tca.Context(np.eye(2, dtype=bool), ["frog", "frog"], ["frog", "x"])
    assert [c.extent for c in tca.find_concepts(context, "classical")] == [
        ("frog", "frog"),
        ("frog",),
        ("frog",),
        (),
    ]
    assert tca.find_concepts(context, "classical", with_objects="frog#2", max_support=1)[
        0
    ].intent == ("x",)
    with pytest.raises(tca.TcaError, match="frog#1"):
        tca.find_concepts(context, with_objects="frog")


def test_results_pickle():
    table = tca.read_table("example:weather")
    for result in [
        tca.build_lattice(table),
        tca.find_basis(table),
        tca.find_reducts(table),
        tca.find_rules(table),
    ]:
        assert tca.render(pickle.loads(pickle.dumps(result)), "json") == tca.render(result, "json")


def test_calls_from_several_threads_agree():
    table = tca.read_table("example:twelve")

    def job(number):
        concepts = tca.find_concepts(table, engine=("solver", "kernel")[number % 2])
        return (
            [*map(tuple, concepts)],
            list(tca.find_reducts(table, 0.7)),
            list(tca.find_rules(table)),
        )

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(job, range(18))) == [job(0)] * 18


def test_a_stream_that_was_not_read_to_its_end_is_never_complete():
    stream = tca.iter_concepts(tca.read_context("example:mixed"))
    next(stream)
    assert not stream.summary().complete
    with pytest.raises(tca.TcaError, match="has been read"):
        tca.render(stream, "json")
    stream.close()
    assert list(stream) == [] and not stream.complete
