"""A result depends on the input and the options: not on its form, nor on what ran before."""

import json
import os
import subprocess
import sys
from collections import Counter

import pytest
from support import DATA, needs_shared

import tca_asp as tca
from tca_asp.concepts import search
from tca_asp.kernels import runner

ENGINES = ["auto", "solver", "kernel"]
CONCEPT_QUERIES = [
    {},
    {"limit": 3},
    {"min_support": 2},
    {"max_support": 2},
    {"top": 4, "by": "size"},
    {"with_attributes": "a", "limit": 2},
    {"without_objects": "1"},
]
REDUCT_QUERIES = [
    {},
    {"limit": 2},
    {"shortest": True},
    {"shortest": True, "limit": 1},
    {"shortest": True, "require": "a1"},
    {"shortest": True, "cost": "a1=3,a2=0"},
    {"require": "a2"},
    {"forbid": "a1"},
    {"max_size": 3},
    {"max_size": 0},
]


def assert_one_answer(find, iterate, count, *arguments, **query):
    found, stream = find(*arguments, **query), iterate(*arguments, **query)
    assert Counter(stream) == Counter(found), query
    assert count(*arguments, **query) == len(found), query
    assert stream.complete == found.complete and not len(stream.summary())


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("kind", ["classical", "oe", "ae", "merged", "central"])
def test_the_stream_the_list_and_the_count_of_concepts_agree(kind, engine):
    ways = tca.find_concepts, tca.iter_concepts, tca.count_concepts
    for seed, shape in enumerate([(5, 4), (6, 5), (12, 11)]):
        context = tca.random_context(*shape, unknown=seed % 2 / 5, decisions=1, seed=seed)
        for query in CONCEPT_QUERIES:
            assert_one_answer(*ways, context, kind, engine=engine, **query)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("preserve", ["upper", "positive-region", "lattice"])
def test_the_stream_the_list_and_the_count_of_reducts_agree(preserve, engine):
    ways = tca.find_reducts, tca.iter_reducts, tca.count_reducts
    for seed, shape in enumerate([(3, 5), (8, 6), (4, 10), (12, 11)]):
        data = tca.random_table(*shape, seed=seed)
        if preserve == "lattice":
            data = tca.Context(
                tca.random_context(*shape, seed=seed).has, attributes=data.attributes
            )
        for query in REDUCT_QUERIES:
            assert_one_answer(*ways, data, preserve=preserve, engine=engine, **query)


@needs_shared
def test_a_stream_that_the_kernel_takes_over_has_no_extra_row(tca_command):
    arguments = DATA / "tables/lymph.arff", "--require", "lymphatics", "--format", "jsonl"
    assert tca_command("reducts", *arguments).out.count("\n") == 205


@pytest.mark.parametrize("kind", ["oe", "merged"])
def test_threads_do_not_change_what_a_limit_keeps(kind):
    context = tca.random_context(60, 16, 0.5, seed=1)
    one, two = (
        tca.find_concepts(context, kind, engine="kernel", jobs=jobs, limit=500) for jobs in (1, 2)
    )
    assert not one.complete and list(one) == list(two)


@pytest.mark.parametrize(("work", "winner"), [(0, "kernel"), (10**9, "solver")])
def test_the_engine_that_ends_within_its_turn_answers(work, winner, monkeypatch):
    monkeypatch.setattr(runner, "_LONG_STEPS", 500)
    monkeypatch.setattr(search, "_SOLVER_WORK_IN_A_SLICE", work)
    context = tca.random_context(60, 14, 0.5, seed=1)
    for query in ({"max_support": 2}, {"max_support": 20, "top": 3, "by": "size"}):
        found = tca.find_concepts(context, **query)
        assert list(found) == list(tca.find_concepts(context, engine="solver", **query))
        assert found.complete and (found.engine == winner or "top" in query)


JOBS = """
import json, sys, zlib
import tca_asp as tca

context, table = tca.random_context(60, 14, 0.5, seed=1), tca.random_table(40, 18, seed=1)
tiny, vast = tca.random_context(5, 5, seed=2), tca.random_context(120, 50, 0.5, seed=3)
jobs = [
    lambda: tca.find_concepts(context, limit=2500),
    lambda: tca.find_concepts(context, limit=6000),
    lambda: tca.find_concepts(context, where=':- extent("1"), extent("2").', limit=20),
    lambda: [tca.render(tca.find_concepts(tiny, limit=3)) for _ in range(12)],
    lambda: [tca.render(tca.find_reducts(tiny)) for _ in range(12)],
    lambda: tca.find_concepts(vast, without_objects=vast.objects[4:], limit=5001),
    lambda: tca.find_reducts(table, limit=100),
    lambda: tca.find_reducts(table, shortest=True, limit=1),
    lambda: tca.find_reducts(table, shortest=True, limit=3, engine="kernel"),
    lambda: tca.find_rules(table, "fewest"),
    lambda: tca.find_rules(table, "all", limit=50),
    lambda: tca.find_basis(context, limit=40),
    lambda: tca.find_concepts(tca.random_context(200, 40, 0.3), "classical", limit=9000, jobs=2),
]
order = sorted(range(len(jobs)), reverse=sys.argv[1] == "backwards")
print(json.dumps({at: zlib.crc32(str(jobs[at]()).encode()) for at in order}))
"""


def test_limited_jobs_give_the_same_in_either_order():
    def results(order, seed):
        command, settings = [sys.executable, "-c", JOBS, order], {"PYTHONHASHSEED": seed}
        return json.loads(subprocess.check_output(command, env=os.environ | settings))

    assert results("forwards", "1") == results("backwards", "2")


def test_loops_of_tiny_jobs_need_no_compiler():
    script = """
import sys
import tca_asp as tca

def engines(context, **options):
    kinds = "classical", "oe", "ae", "merged", "central"
    found = [tca.build_lattice(context, kind, **options) for kind in kinds]
    found += [tca.find_reducts(context, preserve="lattice", **options)]
    return {each.engine for each in found}

cases = [tca.random_context(5, 5, decisions=1, seed=seed) for seed in range(20)]
assert all(engines(case, engine="kernel") == {"kernel"} for case in cases)
assert tca.find_counterexample(lambda case: engines(case) == {"kernel"}, cases).tried == 20
assert not {"numba", "clingo"} & set(sys.modules)
assert engines(cases[0]) == {"solver"}
"""
    subprocess.run([sys.executable, "-c", script], check=True)
