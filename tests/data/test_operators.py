import pickle

import numpy as np
import pytest
from support import context_pair, numbers

import tca_asp as tca
from tca_asp.reference import subsets


def named(positions, letter):
    return [f"{letter}{at}" for at in positions]


def test_derivation_is_the_references():
    for seed in range(40):
        context, truth = context_pair(seed)
        for objects in subsets(truth.objects):
            had, lacked = truth.shared(objects, True), truth.shared(objects, False)
            names = named(objects, "g")
            assert tuple(map(numbers, context.intent(names))) == (had, lacked)
            assert numbers(context.intent(names, "classical")) == had
            closed = truth.holders(had, True) & truth.holders(lacked, False)
            assert numbers(context.close_objects(names)) == closed
        for attributes in subsets(truth.attributes):
            having, lacking = truth.holders(attributes, True), truth.holders(attributes, False)
            names = named(attributes, "m")
            assert tuple(map(numbers, context.extent(names, "ae"))) == (having, lacking)
            assert numbers(context.extent(tca.Signed((), tuple(names)))) == lacking
            closed = truth.shared(having, True) & truth.shared(lacking, False)
            assert numbers(context.close_attributes(names, "ae")) == closed


@pytest.mark.parametrize("kind", ["classical", "oe", "ae"])
def test_a_concept_is_a_fixed_point(kind):
    for seed in range(20):
        context, _ = context_pair(seed, awkward=True)
        for extent, intent in tca.find_concepts(context, kind):
            assert context.intent(extent, kind) == context.close_attributes(intent, kind) == intent
            assert context.extent(intent, kind) == context.close_objects(extent, kind) == extent


def test_transposing_exchanges_oe_and_ae_and_complementing_the_signs():
    for seed in range(20):
        context, _ = context_pair(seed)
        assert context.transpose().transpose() == context == context.complement().complement()
        assert np.array_equal(context.complement().has, context.lacks)
        turned = {
            (intent, extent) for extent, intent in tca.find_concepts(context.transpose(), "ae")
        }
        assert turned == set(map(tuple, tca.find_concepts(context)))


def test_selection_keeps_cells_decisions_and_source_columns():
    weather = tca.read_context("example:weather", decision="play")
    part = weather.select(weather.objects[:2], ["play=P", "outlook=sunny"])
    assert part.has.tolist() == [[False, True]] * 2 and part.decisions.tolist() == [True, False]
    assert part.columns == ("play", "outlook") and part != weather
    assert tca.Context([[1]], attributes=["a=b"]).columns == ("a=b",)


def test_a_context_cannot_be_changed():
    cells = np.eye(3, dtype=bool)
    first = tca.Context(cells)
    cells[0, 0] = False
    for context in (first, pickle.loads(pickle.dumps(first)), first.complement().complement()):
        assert context == tca.Context(np.eye(3)) and hash(context) == hash(first)
        with pytest.raises(AttributeError):
            context.objects = ()
        for flags in (context.has, context.lacks, context.unknown, context.decisions):
            with pytest.raises(ValueError, match="read-only"):
                flags[0] = True


def test_a_negation_that_the_kind_lacks_is_refused():
    with pytest.raises(tca.TcaError, match="kind='oe'"):
        tca.read_context("example:mixed").extent("not a", "classical")
