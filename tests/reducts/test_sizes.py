"""The choice of method by size changes no answer, and a wide table needs little memory."""

import tracemalloc
from itertools import count
from math import comb

import numpy as np
import pytest

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.kernels.hitting_sets import absorbed
from tca_asp.reducts.criteria.pairs import PairCriterion
from tca_asp.solvers import engines, sat


def random_table(rows, width, stars=0.0):
    chance = np.random.default_rng(rows + width)
    cells = chance.integers(0, 2, (rows, width + 1)).astype(str)
    cells[:, :-1][chance.random((rows, width)) < stars] = "*"
    return tca.DecisionTable(cells, id="none")


def peak_megabytes(work):
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("rows", "width"), [(1_000, 64), (707, 65), (354, 500), (177, 2_000)])
def test_wider_tables_have_all_pairs_compared_for_fewer_rows(rows, width):
    assert engines.finds_all_clauses_first(comb(rows, 2), width)
    assert not engines.finds_all_clauses_first(comb(rows + 1, 2), width)
    assert engines.lister_can_compare(comb(29 * rows, 2), width)
    assert not engines.lister_can_compare(comb(31 * rows, 2), width)


@pytest.mark.parametrize("query", [{}, {"shortest": True}, {"cost": {}, "limit": 10_000}])
def test_finding_all_clauses_first_changes_no_reduct(query, monkeypatch):
    table, found = random_table(20, 12), []
    for most in (189, 190):
        monkeypatch.setattr(engines, "LITTLE_COMPARING", most)
        assert engines.finds_all_clauses_first(190, 12) == (most == 190)
        found.append(list(tca.find_reducts(table, engine="solver", **query)))
    assert found[0] and found[0] == found[1]


@pytest.mark.parametrize("stars", [0, 0.1])
@pytest.mark.parametrize("query", [{}, {"shortest": True}, {"cost": {}, "limit": 10_000}])
def test_both_sat_solvers_find_the_same_reducts(query, stars, monkeypatch):
    table, found = random_table(14, 10, stars), []
    for most in (9, 10):
        monkeypatch.setattr(sat, "MOST_FOR_GLUCOSE", most)
        found.append(list(tca.find_reducts(table, engine="solver", timeout=600, **query)))
    assert found[0] and found[0] == found[1]


@pytest.mark.parametrize("threshold", ["MOST_COMPARING", "MOST_CLAUSE_WORDS"])
def test_the_solver_finishes_what_is_too_large_for_the_lister(threshold, monkeypatch):
    table = random_table(20, 14)
    monkeypatch.setattr(engines, "LITTLE_COMPARING", 0)
    monkeypatch.setattr(engines, "_REDUCTS_WORTH_A_KERNEL", 5)
    listed = tca.find_reducts(table)
    monkeypatch.setattr(engines, threshold, 10)
    solved = tca.find_reducts(table)
    assert (listed.engine, solved.engine) == ("kernel", "solver")
    assert list(listed) == list(solved) and listed.core == solved.core


@pytest.mark.parametrize("stars", [0, 0.02])
def test_a_wide_table_is_reduced_in_little_memory(stars):
    table = random_table(400, 200 if stars else 500, stars)
    query = {"limit": 2, "preserve": "blocks" if stars else "upper"}
    found, peak = peak_megabytes(lambda: tca.find_reducts(table, **query))
    assert len(found) == 2 and peak < 40
    assert all(tca.check_reduct(table, each.attributes, 1, query["preserve"]) for each in found)


def test_bounding_the_size_on_a_wide_table_takes_little_memory():
    table = random_table(6, 1_500)
    found, peak = peak_megabytes(lambda: tca.find_reducts(table, shortest=True, limit=1))
    assert len(found[0].attributes) == 1 and peak < 40


def test_absorbing_keeps_no_copies():
    clauses = np.random.default_rng(0).integers(0, 1 << 63, (3_000, 8)).astype(np.uint64)
    kept, peak = peak_megabytes(lambda: absorbed(clauses))
    assert len(kept) == len(clauses) and peak < 10 * clauses.nbytes / 1e6


def test_a_timeout_before_any_reduct_gives_the_smallest_set_that_passed(monkeypatch):
    table, tests, objections = random_table(100, 300), count(), PairCriterion.objections

    def interrupted(self, columns: int, deadline: Deadline):
        if next(tests) >= 8:
            raise TimeLimit
        return objections(self, columns, deadline)

    with monkeypatch.context() as patch:
        patch.setattr(PairCriterion, "objections", interrupted)
        found = tca.find_reducts(table, timeout=100)
    (best,) = found
    assert (found.stopped, best.minimal) == ("timeout", False) and len(best.attributes) < 300
    assert tca.check_reduct(table, best.attributes).preserves
