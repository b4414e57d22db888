import random
from itertools import product

import pytest
from support import ROOT, as_sets, context_pair, literals, numbers, run_kernels

import tca_asp as tca
from tca_asp import reference
from tca_asp.bits import sets
from tca_asp.concepts import lattice as lattice_module
from tca_asp.concepts import order, stability


def inside(first, second):
    return (
        all(a <= b for a, b in zip(first, second)) if isinstance(first, tuple) else first <= second
    )


def below(lower, upper):
    return lower != upper and inside(lower[0], upper[0]) and inside(upper[1], lower[1])


@pytest.mark.parametrize(
    "query", [{}, {"min_support": 2}, {"with_attributes": "m0"}, {"max_intent": 2}, {"limit": 5}]
)
@pytest.mark.parametrize("kind", ["classical", "oe", "ae", "merged", "central"])
def test_edges_are_the_covers_of_what_was_selected(kind, query, monkeypatch):
    for seed in range(2 if query or kind == "central" else 0, 30):
        run_kernels(monkeypatch, compiled=not seed % 2)
        for module in (lattice_module, order):
            monkeypatch.setattr(module, "FEW_SETS", 0 if seed % 3 else 1_000)
        context, _ = context_pair(seed, decisions=int(kind == "central"))
        lattice = tca.build_lattice(context, kind, **query)
        nodes = [as_sets(concept, context) for concept in lattice]
        assert {(nodes[low], nodes[up]) for low, up in lattice.edges} == reference.covers(
            nodes, below
        ), seed


@pytest.mark.parametrize("kind", ["classical", "oe", "ae"])
def test_meet_and_join_are_the_bounds(kind):
    for seed in range(12):
        context, _ = context_pair(seed, most=4)
        lattice = tca.build_lattice(context, kind)
        extents = [as_sets(concept, context)[0] for concept in lattice]
        for a, b in product(range(len(lattice)), repeat=2):
            lower = [x for x in extents if inside(x, extents[a]) and inside(x, extents[b])]
            upper = [x for x in extents if inside(extents[a], x) and inside(extents[b], x)]
            meet, join = extents[lattice.meet(a, b)], extents[lattice.join(a, b)]
            assert meet in lower and all(inside(x, meet) for x in lower)
            assert join in upper and all(inside(join, x) for x in upper)
        assert lattice.meet(lattice[0], lattice[-1]) == lattice[-1]


def test_merged_concepts_offer_no_meet():
    with pytest.raises(tca.TcaError, match="ordered set"):
        tca.build_lattice(tca.read_context("example:mixed"), "merged").meet(0, 1)


def test_labels_sit_where_the_definition_puts_them():
    for seed in range(30):
        context, truth = context_pair(seed)
        oe, ae = tca.build_lattice(context), tca.build_lattice(context, "ae")
        placed = [
            (x, numbers(c.extent))
            for c, label in zip(oe, oe.labels)
            for x in literals(label.attributes)
        ]
        assert sorted(placed) == sorted(
            (x, truth.satisfying([x])) for x in product(truth.attributes, (True, False))
        )
        for g in truth.objects:
            holders = [at for at, c in enumerate(oe) if f"g{g}" in c.extent]
            assert [at for at, label in enumerate(oe.labels) if f"g{g}" in label.objects] == [
                holders[-1]
            ]
        placed = [
            (x, numbers(c.intent))
            for c, label in zip(ae, ae.labels)
            for x in literals(label.objects)
        ]
        assert sorted(placed) == sorted(
            ((g, s), truth.shared({g}, s)) for g in truth.objects for s in (True, False)
        )


def test_a_neighbourhood_is_a_concept_and_its_covers():
    for seed in range(2, 25):
        context, truth = context_pair(seed)
        whole, part = tca.build_lattice(context), tca.build_lattice(context, around="m0, not m1")
        centre = [numbers(c.extent) for c in whole].index(truth.satisfying([(0, True), (1, False)]))
        nodes = {
            centre,
            *(node for edge in whole.edges.tolist() if centre in edge for node in edge),
        }
        assert set(part) == {whole[node] for node in nodes} and not part.whole


def test_networkx_graph_rises():
    graph = tca.build_lattice(tca.read_context("example:mixed")).to_networkx()
    assert (len(graph), graph.size()) == (11, 16)
    assert all(
        set(graph.nodes[a]["extent"]) < set(graph.nodes[b]["extent"]) for a, b in graph.edges
    )


@pytest.mark.parametrize("objects", [False, True])
def test_implications_agree_directly_on_the_lattice_and_by_definition(objects):
    for seed in range(2, 40):
        chance, (context, truth) = random.Random(seed), context_pair(seed, awkward=True)
        lattice = tca.build_lattice(context, "ae" if objects else "oe")
        if objects:
            truth = reference.Context(list(zip(*truth.rows)), len(truth.rows))
        names, witnesses = (context.objects, context.attributes)[:: 1 if objects else -1]
        for _ in range(8):
            pool = list(product(truth.attributes, (True, False)))
            sides = [chance.sample(pool, chance.randint(0, 2)) for _ in range(2)]
            texts = (
                tca.Signed(
                    *(tuple(names[m] for m, s in side if s is sign) for sign in (True, False))
                )
                for side in sides
            )
            text = " -> ".join(map(str, texts))
            verdict = tca.check_implication(context, text, objects=objects)
            assert set(map(witnesses.index, verdict.counterexamples)) == truth.counterexamples(
                *sides
            )
            assert verdict.holds == (not truth.counterexamples(*sides))
            assert verdict.holds == tca.check_implication(lattice, text, objects=objects).holds
            assert verdict.vacuous == (not truth.satisfying(sides[0]))


@pytest.mark.parametrize("query", [{}, {"encoding": ROOT / "examples/variants/object-oriented.lp"}])
@pytest.mark.parametrize("method", ["meet", "join", "is_below"])
def test_a_node_that_is_not_there_is_refused(method, query):
    lattice = tca.build_lattice(tca.read_context("example:mixed"), **query)
    strangers = [tca.find_concepts(tca.Context([[True]] * rows))[0] for rows in (4, 100)]
    call = getattr(lattice, method)
    for node in (99, len(lattice), -99, 10**30, 1.5, "C1", None, *strangers):
        with pytest.raises(tca.TcaError, match=r"no node|not among"):
            call(0, node)
    assert call(-1, 0) == call(len(lattice) - 1, 0)


@pytest.mark.parametrize("kind", ["classical", "oe", "ae", "merged"])
def test_labels_do_not_depend_on_the_size_of_a_chunk(kind, monkeypatch):
    contexts = [context_pair(seed)[0] for seed in range(20)]
    whole = [tca.build_lattice(context, kind).labels for context in contexts]
    monkeypatch.setattr(sets, "_WORDS_IN_A_CHUNK", 24)
    assert [tca.build_lattice(context, kind).labels for context in contexts] == whole


def test_a_lattice_outlives_a_timeout_in_its_stability(monkeypatch):
    def too_slow(*_):
        raise tca.TimeLimit

    monkeypatch.setattr(stability, "stabilities", too_slow)
    lattice = tca.build_lattice(tca.read_context("example:mixed"), stability=True)
    assert (len(lattice), lattice.stopped, lattice.measures) == (11, "timeout", ())
