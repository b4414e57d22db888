"""Sparse storage, lists as keys and projections give what arrays, bits and the solver give."""

import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import tca_asp as tca
from tca_asp.base import limits
from tca_asp.bits import set_keys
from tca_asp.bits.sets import pack
from tca_asp.bits.sparse import Sparse
from tca_asp.concepts import search
from tca_asp.data import context as contexts
from tca_asp.data import crosses
from tca_asp.kernels import closed_sets, projections, runner


def baskets(seed, height, width):
    """Some common items, many rare ones, and rows that are near copies of others."""
    chance = np.random.default_rng(seed)
    has = chance.random((height, width)) < chance.uniform(0.01, 0.08) + 0.6 / np.arange(
        1, width + 1
    )
    for row in range(0, height - 1, 5):
        has[row] |= has[row + 1] & (chance.random(width) < 0.9)
    has[:, 0] |= seed % 4 == 0
    has[-1] |= seed % 7 == 0
    has[0] &= seed % 3 > 0
    return has[:, chance.permutation(width)]


def both_forms(has):
    array = tca.Context(has)
    return tca.Context.of(crosses.of_cells(None, None, Sparse.of(has))), array


@pytest.fixture
def as_if_huge(monkeypatch):
    """Sparse contexts stay sparse and are projected, in slices and batches of a few steps."""
    monkeypatch.setattr(contexts, "_ALWAYS_DENSE", 0)
    monkeypatch.setattr(contexts, "_CELLS_FOR_A_CROSS", 0)
    monkeypatch.setattr(set_keys, "_SAVING_WORTH_A_LIST", 0)
    monkeypatch.setattr(search, "_HARDLY_PRUNED", set())
    monkeypatch.setattr(closed_sets, "_SETS_UNDER_A_FLOOR", 7)
    monkeypatch.setattr(runner, "_LONG_STEPS", 2_000)
    return lambda pay: monkeypatch.setattr(projections, "_lists_pay", lambda *_: pay)


def random_query(chance, context):
    top = {"top": chance.randint(1, 30), "by": chance.choice(["support", "size", "area"])}
    common = [context.attributes[at] for at in context.has.sum(axis=0).argsort()[-4:]]
    options = [
        {"min_support": chance.randint(1, 4)},
        {"max_support": chance.randint(1, 9)},
        {"min_intent": chance.randint(1, 6)},
        {"max_intent": chance.randint(0, 4)},
        {"with_attributes": chance.sample(common, 1)},
        {"without_attributes": chance.sample(common, 2)},
        {"with_objects": chance.sample(context.objects, 1)},
        {"without_objects": chance.sample(context.objects, 2)},
        top,
    ]
    chosen = chance.sample(options, chance.randint(0, 3))
    return {name: value for option in chosen for name, value in option.items()}


def listed(context, **query):
    found = tca.find_concepts(context, "classical", **query)
    return [(concept.extent_bits, concept.intent_bits, concept.support) for concept in found]


@pytest.mark.parametrize("shape", [(12, 9), (110, 100), (40, 200)])
def test_projections_answer_queries_as_words_do(shape, as_if_huge):
    for seed in range(20):
        sparse, array = both_forms(baskets(seed, *shape))
        query = random_query(random.Random(seed + shape[0]), array) | {"engine": "kernel"}
        as_if_huge(False)
        wanted = listed(array, **query)
        assert sorted(listed(sparse, **query)) == sorted(wanted), (seed, query)
        as_if_huge(True)
        assert listed(array, **query) == wanted, (seed, query)
        assert sorted(listed(sparse, jobs=1 + seed % 2, **query)) == sorted(wanted), (seed, query)
        assert tca.count_concepts(sparse, "classical", **query) == len(wanted)


@pytest.mark.parametrize("by", ["support", "size", "area"])
def test_a_rising_floor_keeps_the_best(by, as_if_huge):
    for seed in range(6):
        sparse, array = both_forms(baskets(seed, 200, 150))
        as_if_huge(False)
        wanted = listed(array, top=20, by=by, engine="kernel")
        as_if_huge(True)
        assert listed(sparse, top=20, by=by, engine="kernel") == wanted


def test_projections_give_the_solvers_concepts_in_its_order(as_if_huge):
    as_if_huge(True)
    for seed in range(8):
        sparse, array = both_forms(baskets(seed, 90, 80))
        assert listed(sparse, engine="kernel") == listed(array, engine="solver")


def test_units_limits_and_lattices_of_projections(as_if_huge):
    sparse, array = both_forms(baskets(1, 150, 140))
    wanted = tca.build_lattice(array, "classical", min_support=3)
    as_if_huge(True)
    lattice = tca.build_lattice(sparse, "classical", min_support=3)
    assert list(lattice) == list(wanted)
    assert np.array_equal(lattice.edges, wanted.edges)
    assert list(lattice.labels) == list(wanted.labels)
    assert list(pickle.loads(pickle.dumps(lattice))) == list(wanted)
    with ThreadPoolExecutor(2) as pool:
        assert tca.count_concepts(sparse, "classical", min_support=3, executor=pool) == len(wanted)
    assert tca.find_concepts(sparse, "classical", limit=9).stopped == "limit"
    assert tca.find_concepts(sparse, "classical", timeout=1e-9).stopped == "timeout"


@pytest.mark.parametrize("items", [70, 70_000])
def test_lists_as_keys_behave_as_bits(items):
    chance = np.random.default_rng(items)
    flags = np.zeros((60, items), bool)
    flags[:, [0, 1, 63, 64, items - 2, items - 1]] = chance.random((60, 6)) < 0.5
    flags[0], flags[1] = True, False
    bits, lists, sets = set_keys.BitKeys(items), set_keys.ListKeys(items, 6), pack(flags)
    short, rank, chosen = lists.of_sets(sets), chance.integers(0, 3, 60), flags[2]
    assert np.array_equal(lists.sets(short), sets)
    assert np.array_equal(lists.sizes(short), bits.sizes(sets))
    assert np.array_equal(lists.meet(short, chosen), bits.meet(sets, chosen))
    assert np.array_equal(lists.order(short, rank), bits.order(sets, rank))


def test_a_sparse_context_never_needs_its_cells(as_if_huge, monkeypatch, tmp_path):
    sparse, array = both_forms(baskets(2, 90, 80))
    common = [array.attributes[at] for at in array.has.sum(axis=0).argsort()[-3:]]
    claim = "{}, not {} -> {}".format(*common)
    verdict, wanted = tca.check_implication(array, claim), listed(array, min_support=2)
    monkeypatch.setattr(limits, "CELLS", 1_000)
    as_if_huge(True)
    assert listed(sparse, min_support=2) == wanted
    assert tca.check_implication(sparse, claim).counterexamples == verdict.counterexamples
    assert sparse.close_attributes(common, "classical") == array.close_attributes(
        common, "classical"
    )
    assert sparse.transpose() == array.transpose()
    assert sparse.take([5, 1, 5], [7, 2]) == array.take([5, 1, 5], [7, 2])
    for name in ("a.dat", "a.pairs"):
        tca.write_context(sparse, tmp_path / name)
        assert tca.read_context(tmp_path / name) == array
    assert tca.read_context(tmp_path / "a.dat", only=common).shape == (90, 3)
    with pytest.raises(tca.TooLarge, match="classical"):
        tca.find_concepts(sparse, "oe")


def test_scipy_matrices_stay_sparse(monkeypatch):
    scipy_sparse = pytest.importorskip("scipy.sparse")
    has = baskets(3, 90, 80)
    array, counts = tca.Context(has), scipy_sparse.coo_array(([1, 1, 0], ([0, 0, 1], [0, 0, 1])))
    assert tca.Context(counts) == tca.Context(counts.toarray())
    monkeypatch.setattr(limits, "CELLS", 1_000)
    for form in (scipy_sparse.csr_matrix, scipy_sparse.csc_array, scipy_sparse.coo_array):
        assert tca.Context(form(has.astype(float))) == array
