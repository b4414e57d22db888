import numpy as np
import pytest
from support import ROOT, context_pair, literals

import tca_asp as tca
from tca_asp import reference
from tca_asp.concepts import stability


@pytest.mark.parametrize("kind", ["classical", "oe", "ae"])
@pytest.mark.parametrize("query", [{}, {"min_support": 2}, {"top": 3}])
def test_stability_agrees_with_the_reference(kind, query):
    for seed in range(25):
        context, plain = context_pair(seed)
        lattice = tca.build_lattice(context, kind, **query)
        extents = (literals(each.extent if kind == "ae" else (each.extent, ())) for each in lattice)
        expected = map(reference.Incidence(plain, kind).stability, extents)
        assert lattice.stability.tolist() == list(expected)


def test_a_selection_has_the_values_of_the_whole_lattice():
    context = tca.Context(np.random.default_rng(1).random((150, 8)) < 0.8)
    whole, part = (tca.build_lattice(context, "classical", top=top) for top in (None, 60))
    expected = dict(zip(whole, whole.stability))
    assert part.stability == pytest.approx([expected[each] for each in part], abs=1e-14)


@pytest.mark.parametrize("query", [{}, {"top": 1}])
def test_thousands_of_objects_neither_overflow_nor_cancel(query):
    """The top's subsets must hold each of the ten objects that alone lack an attribute."""
    context = tca.Context(~np.eye(5000, 10, dtype=bool))
    lattice = tca.build_lattice(context, "classical", **query)
    assert (lattice.stability == 0.5 ** (lattice.supports - 4990)).all()


def test_a_selection_past_the_budget_is_refused(monkeypatch):
    monkeypatch.setattr(stability, "_MOST_STEPS", 3)
    with pytest.raises(tca.TooLarge, match="take the whole lattice"):
        _ = tca.build_lattice(tca.read_context("example:mixed"), top=3).stability


def test_a_variant_is_refused():
    variant = ROOT / "examples/variants/object-oriented.lp"
    with pytest.raises(tca.TcaError, match="not a variant's"):
        _ = tca.build_lattice(tca.read_context("example:mixed"), encoding=variant).stability


@pytest.mark.parametrize("kind", ["merged", "central"])
def test_other_kinds_are_refused(kind):
    with pytest.raises(tca.TcaError, match=f"not {kind} ones"):
        _ = tca.build_lattice(tca.read_context("example:decision-context"), kind).stability
