import pytest
from support import DATA, as_sets, context_pair, needs_shared

import tca_asp as tca
from tca_asp.concepts import delta
from tca_asp.solvers import engines


def size(extent):
    return sum(map(len, extent)) if isinstance(extent, tuple) else len(extent)


def inside(low, high):
    return all(a <= b for a, b in zip(low, high)) if isinstance(low, tuple) else low <= high


@pytest.mark.parametrize("kind", ["classical", "oe", "ae"])
def test_the_top_by_delta_is_that_of_the_definition(kind, monkeypatch):
    monkeypatch.setattr(delta, "_LEAST_ROOM", 1)
    monkeypatch.setattr(delta, "_GROWTH", 2)
    for seed in range(60):
        context, truth = context_pair(seed, most=8)
        extents = [extent for extent, _ in truth.concepts(kind)]
        deltas = {
            x: min((size(x) - size(y) for y in extents if y != x and inside(y, x)), default=0)
            for x in extents
        }
        least, top = seed % 3, 1 + seed % 4
        wanted = sorted(((deltas[x], size(x)) for x in extents if size(x) >= least), reverse=True)
        query = {"top": top, "by": "delta", "min_support": least}
        solver, kernel = (
            tca.find_concepts(context, kind, engine=e, **query) for e in ("solver", "kernel")
        )
        assert list(solver) == list(kernel), seed
        assert list(zip(kernel.delta.tolist(), kernel.supports.tolist())) == wanted[:top]
        assert [deltas[as_sets(each, context)[0]] for each in kernel] == kernel.delta.tolist()


def test_delta_is_shown(tca_command):
    run = "concepts", "example:weather", "--top", "2", "--by", "delta", "--with", "not windy"
    assert [each["delta"] for each in tca_command(*run, "--format", "json").json()["concepts"]] == [
        2,
        2,
    ]
    assert "delta" in tca_command(*run).out.splitlines()[0]


@needs_shared
def test_delta_needs_no_lattice():
    context = tca.read_context(DATA / "contexts/bob-ross.cxt")
    found = tca.find_concepts(context, top=3, by="delta", timeout=120)
    assert found.complete and len(found) == 3 and found.delta[0] >= found.delta[2] > 1


@pytest.mark.parametrize("kind", ["classical", "oe", "ae"])
def test_a_loop_over_tiny_contexts_gives_the_solvers_concepts(kind):
    cases = [context_pair(seed)[0] for seed in range(40)]
    queries = [
        {"min_support": at % 3, "with_attributes": each.attributes[: at % 2]}
        for at, each in enumerate(cases)
    ]
    with engines.loop_of_jobs():
        quick = [tca.find_concepts(each, kind, **query) for each, query in zip(cases, queries)]
    assert quick[-1].engine == "kernel"
    for found, each, query in zip(quick, cases, queries):
        assert list(found) == list(tca.find_concepts(each, kind, engine="solver", **query))


def test_stability_is_shown_on_request(tca_command):
    shown = tca_command("lattice", "example:mixed", "--stability", "--format", "json").json()
    values = tca.build_lattice(tca.read_context("example:mixed")).stability.tolist()
    assert [each["stability"] for each in shown["concepts"]] == values and values[-1] == 1
