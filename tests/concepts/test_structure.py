from itertools import product

import numpy as np
import pytest
from support import DATA, context_pair, literals, needs_shared

import tca_asp as tca
from tca_asp import reference
from tca_asp.bits import derivation

each_kind = pytest.mark.parametrize("kind", ["classical", "oe", "ae"])


def items(side):
    return literals(side if isinstance(side, tca.Signed) else (side, ()))


@each_kind
def test_irreducibles_and_arrows_agree_with_the_reference(kind):
    for seed in range(60):
        context, plain = context_pair(seed)
        incidence = reference.Incidence(plain, kind)
        found = tca.find_irreducibles(context, kind)
        assert (items(found.objects), items(found.attributes)) == incidence.irreducibles()
        arrows = tca.find_arrows(context, kind)
        cells = list(product(incidence.objects, incidence.attributes))
        for other, holds in (("up", incidence.down_arrow), ("down", incidence.up_arrow)):
            ours = {(*items(g), *items(m)) for g, m, direction in arrows if direction != other}
            assert ours == {cell for cell in cells if holds(*cell)}


@each_kind
def test_generators_agree_with_the_reference(kind):
    for seed in range(30):
        context, plain = context_pair(seed)
        incidence = reference.Incidence(plain, kind)
        everything = tca.find_generators(context, kind)
        grouped = everything.by_concept()
        assert len(grouped) == len(plain.concepts(kind))
        for concept, generators in grouped.items():
            expected = incidence.generators(items(concept.intent))
            assert len(generators) == len(expected) and set(map(items, generators)) == expected
            own = tca.find_generators(context, kind, intent=generators[-1])
            assert own.by_concept() == {concept: generators}
        bounded = tca.find_generators(context, kind, min_support=2, max_size=seed % 3)
        assert list(bounded) == [
            each
            for each in everything
            if each.concept.support >= 2 and len(items(each.attributes)) <= seed % 3
        ]


def test_the_two_ways_to_generators_agree_past_one_word():
    context = tca.Context(np.random.default_rng(0).random((70, 70)) < 0.1)
    grouped = tca.find_generators(context, "classical").by_concept()
    for concept, generators in list(grouped.items())[::25]:
        own = tca.find_generators(context, "classical", intent=concept.intent)
        assert [each.attributes for each in own] == generators


@needs_shared
@pytest.mark.parametrize(
    ("name", "joins", "meets"),
    [("livingbeings_en", 8, 8), ("planets_en", 5, 7), ("tealady", 15, 13)],
)
def test_irreducibles_are_as_many_as_in_the_lattices_of_the_concepts_package(name, joins, meets):
    context = tca.read_context(DATA / "contexts" / f"{name}.cxt")
    assert len(tca.find_irreducibles(context, "classical")) == joins + meets
    assert tca.reduce(context, "classical").shape == (joins, meets)


def test_a_contranominal_scale_has_double_arrows_on_its_diagonal():
    arrows = tca.find_arrows(tca.Context(~np.eye(70, dtype=bool)), "classical")
    assert (arrows.down == np.eye(70)).all() and (arrows.up == np.eye(70)).all()


def test_partial_generators_say_so_and_too_many_are_refused(tca_command):
    context = tca.Context(~np.eye(40, dtype=bool))
    assert tca.find_generators(context, limit=5).stopped == "limit"
    assert tca.find_generators(context, timeout=0).stopped == "timeout"
    with pytest.raises(tca.TooLarge, match="more than 1,000 minimal generators"):
        tca.find_generators(context, cap=1000)
    assert "INCOMPLETE" in tca_command("generators", "example:mixed", "--limit", 2).out


def test_too_many_comparisons_are_refused(monkeypatch):
    monkeypatch.setattr(derivation, "MOST_COMPARISONS", 3)
    with pytest.raises(tca.TooLarge, match="limit of 3 pairs"):
        tca.find_arrows(tca.read_context("example:mixed"))


@pytest.mark.parametrize("find", [tca.find_irreducibles, tca.find_arrows, tca.find_generators])
def test_every_format_shows_them(find):
    for seed, format in product(range(7), ("text", "json", "jsonl", "csv", "latex")):
        tca.render(find(context_pair(seed, awkward=True)[0]), format)
    with pytest.raises(tca.TcaError, match="kind must be one of oe, ae, classical,"):
        find(tca.read_context("example:mixed"), "merged")
