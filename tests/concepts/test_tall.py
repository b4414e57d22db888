"""Many objects and few attributes, where the extents of one batch of concepts are huge."""

import tracemalloc

import numpy as np
import pytest

import tca_asp as tca
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import intersect, pack


def test_a_few_merged_concepts_take_about_the_memory_of_ae_ones():
    values = np.random.default_rng(1).integers(3, size=(20_000, 10, 1))
    context = tca.Context((values == np.arange(3)).reshape(-1, 30))
    peaks = {}
    tca.find_concepts(context, "ae", limit=10, engine="kernel")  # Loads what the others need.
    for kind in ("ae", "merged"):
        tracemalloc.start()
        assert len(tca.find_concepts(context, kind, limit=10, engine="kernel")) == 10
        peaks[kind] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peaks["merged"] < peaks["ae"] + (50 << 20)


@pytest.mark.parametrize("columns", [0, 1, 10, 70])
def test_intents_are_the_same_by_columns_as_by_rows(columns):
    chance = np.random.default_rng(columns)
    matrix = Derivation(chance.random((3_000, columns)) < 0.8)
    extents = pack(chance.random((200, 3_000)) < 0.001)
    assert np.array_equal(matrix.intents_of(extents), intersect(extents, matrix.rows, columns))
