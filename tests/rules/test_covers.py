"""The bounds and covers behind `fewest`, against the definitions."""

import random
from itertools import combinations

import numpy as np
import pytest
from support import run_kernels

import tca_asp as tca
from tca_asp import reference
from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import pack, unpack
from tca_asp.kernels import set_lists
from tca_asp.kernels.fractional_cover import UNIT, affordable
from tca_asp.kernels.premise_pricing import DearPremises
from tca_asp.kernels.set_lists import SetLists
from tca_asp.rules.certain import fewest
from tca_asp.rules.certain.space import RuleSpace
from tca_asp.solvers import set_cover


def noisy_pair(seed, height=30, width=5):
    """A random table, with `*` and lost cells in turn, and its minimal rules by the definition."""
    chance = random.Random(seed)
    weights = [1, 1, 1, 0.1 * (seed % 2), 0.2 * (seed % 3)]
    rows = [chance.choices("pqr*?", weights, k=width) for _ in range(height)]
    decisions = chance.choices("AB", k=height)
    columns = {f"m{at}": [row[at] for row in rows] for at in range(width)} | {"d": decisions}
    table = tca.DecisionTable(columns, "d", id="none", missing="lost")
    return table, reference.Table(rows, width, decisions).minimal_rules()


@pytest.fixture
def little_work(monkeypatch):
    run_kernels(monkeypatch, compiled=True)
    monkeypatch.setattr("tca_asp.rules.certain.pool._SWAP_STEPS_FOR_A_ROW", 100)
    monkeypatch.setattr("tca_asp.rules.certain.pool._MOST_DIVES", 2)
    monkeypatch.setattr(set_cover, "_SWAP_STEPS_FOR_AN_ELEMENT", 100)


def test_set_lists_hold_what_the_bits_do():
    cells = np.random.default_rng(0).random((40, 200)) < 0.3
    sets = SetLists.of(pack(cells))
    for lists, matrix in (
        (sets, cells),
        (sets.holders(), cells.T),
        (sets.taken([7, 2]), cells[[7, 2]]),
    ):
        assert [lists.members_of(at).tolist() for at in range(len(lists.sizes))] == [
            np.flatnonzero(row).tolist() for row in matrix
        ]


@pytest.mark.parametrize("compiled", [True, False], ids=["compiled", "interpreted"])
@pytest.mark.parametrize("allowance", [300, 10**9], ids=["cut short", "complete"])
def test_no_certain_rule_costs_more_than_the_search_says(compiled, allowance, monkeypatch):
    run_kernels(monkeypatch, compiled=compiled)
    for seed in range(18):
        table, minimal = noisy_pair(seed)
        space, chance = RuleSpace(table, Deadline()), np.random.default_rng(seed)
        prices = chance.integers(-UNIT // 4, UNIT, len(table)).clip(0) * (table.labels == 0)
        rivals = space.everyone & ~space.members(0)
        search = DearPremises(space.rows, space.matchers, rivals, Deadline())
        dearest = search.search(prices, UNIT, allowance, "")
        costs, lowered = np.full(len(table), UNIT), affordable(prices, dearest.costs)
        for rows in map(list, minimal.values()):
            costs[rows] = np.maximum(costs[rows], prices[rows].sum())
            assert lowered[rows].sum() <= UNIT, seed
        assert dearest.cut_short or (costs == dearest.costs)[prices > 0].all(), seed
        assert space.are_certain(dearest.premises, np.zeros(len(dearest.premises), int)).all()


@pytest.mark.parametrize("steps", [3_000_000, 10**9], ids=["starved", "ample"])
def test_a_pool_gives_minimal_rules_and_a_true_bound(steps, little_work, monkeypatch):
    monkeypatch.setattr(fewest, "_MOST_POOL_STEPS", steps)
    gaps = 0
    for seed in range(12):
        table, minimal = noisy_pair(seed, height=50)
        best = tca.find_rules(table, "fewest")
        with monkeypatch.context() as patch:
            patch.setattr(fewest, "_MOST_CANDIDATES", 0)
            rules = tca.find_rules(table, "fewest")
        keys = [(frozenset((int(c[1:]), v) for c, _, v in r.conditions), r.decision) for r in rules]
        assert set().union(*(minimal[key] for key in keys)) == set().union(*minimal.values())
        assert best.optimal and rules.lower_bound <= len(best) <= len(rules), seed
        gaps += len(rules) - rules.lower_bound
    assert gaps <= 3 or steps < 10**9


@pytest.mark.parametrize("reduce", [True, False])
def test_prices_rule_out_no_set_of_a_best_cover(reduce, little_work, monkeypatch):
    monkeypatch.setattr(set_lists, "_FEW_MEMBERS", 0)
    if not reduce:
        monkeypatch.setattr(set_cover, "_MANY_SETS", 0)
    for seed in range(25):
        chance = np.random.default_rng(seed)
        cells = chance.random((12, 10)) < 0.3
        cells = cells[cells.any(axis=1)][:, cells.any(axis=0)]
        weights = chance.integers(1, 5, len(cells))
        sets = pack(cells)
        least = min(
            (size, weights[list(chosen)].sum())
            for size in range(1, 7)
            for chosen in combinations(range(len(cells)), size)
            if cells[list(chosen)].any(axis=0).all()
        )
        cover = set_cover.least_cover(sets, weights, deadline=Deadline())
        assert unpack(sets[cover.chosen], cells.shape[1]).any(axis=0).all()
        assert (len(cover.chosen), weights[cover.chosen].sum()) == least, seed
        assert cover.optimal and cover.lower_bound == least[0]


@pytest.mark.parametrize("reduce", [True, False])
@pytest.mark.parametrize("few", [0, 500], ids=["priced", "plain"])
def test_any_sets_are_covered_without_weights(reduce, few, little_work, monkeypatch):
    """Some sets are empty, some elements are in none, and at first there are no sets."""
    monkeypatch.setattr(set_lists, "_FEW_MEMBERS", few)
    if not reduce:
        monkeypatch.setattr(set_cover, "_MANY_SETS", 0)
    for seed in range(36):
        cells = np.random.default_rng(seed).random((seed // 3, 10)) < 0.25
        held = cells.any(axis=0)
        least = next(
            size
            for size in range(len(cells) + 1)
            for chosen in combinations(range(len(cells)), size)
            if (cells[list(chosen)].any(axis=0) == held).all()
        )
        cover = set_cover.least_cover(pack(cells), deadline=Deadline())
        assert (cells[cover.chosen].any(axis=0) == held).all(), seed
        assert cover.optimal and len(cover.chosen) == cover.lower_bound == least, seed
