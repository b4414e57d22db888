"""The kernels give the solver's reducts, and its bounds."""

import random
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from support import run_kernels

import tca_asp as tca
from tca_asp import reference
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import from_ints, mask_of, to_int
from tca_asp.kernels import short_hitting_sets
from tca_asp.reducts import listing
from tca_asp.reducts.kernel_search import KernelSearch
from tca_asp.solvers import engines

SPLICE = Path(__file__).parents[3] / "shared" / "data" / "tables" / "splice.arff"


def random_table(seed, rows, width, constant=0):
    """With `constant` more columns that tell nothing, spread among the others."""
    chance = np.random.default_rng(seed)
    cells = np.zeros((rows, width + constant + 1), int)
    used = [*chance.choice(width + constant, width, replace=False), -1]
    cells[:, used] = chance.integers(0, 2 + seed % 2, (rows, width + 1))
    return tca.DecisionTable(cells.astype(str), f"c{cells.shape[1]}", id="none")


@pytest.mark.parametrize("compiled", [False, True])
@pytest.mark.parametrize("room", [1, 32])
def test_short_hitting_sets_are_those_of_the_definition(room, compiled, monkeypatch):
    monkeypatch.setattr(short_hitting_sets, "_ROOM_FOR_TWO", room)
    run_kernels(monkeypatch, compiled=compiled)
    for seed in range(60):
        chance = random.Random(seed)
        width = 600 if seed % 2 else 64
        items = [width - 1, *chance.sample(range(width - 1), 7)]
        clauses = [
            frozenset(chance.sample(items, chance.randint(1, 5)))
            for _ in range(chance.randint(1, 25))
        ]
        require, within = set(items[: seed % 3]), set(items[: chance.randint(6, 8)])
        most = chance.randint(0, 6)
        hitting = [s for s in reference.subsets(within) if all(s & each for each in clauses)]
        wanted = [mask_of(s) for s in reference.minimal(hitting) if require <= s and len(s) <= most]
        batches = short_hitting_sets.short_hitting_sets(
            from_ints(map(mask_of, clauses), width),
            *from_ints([mask_of(require), mask_of(within)], width),
            most,
            Deadline(),
        )
        assert sorted(to_int(row) for sets in batches for row in sets) == sorted(wanted), seed


@pytest.mark.parametrize("constant", [0, 150])
def test_engines_agree_on_queries(constant, monkeypatch):
    for seed in range(32):
        chance, table = random.Random(seed), random_table(seed, 14, 9, constant)
        telling = [column.name for column in table.conditions if len(column.values) > 1]
        query = {
            "require": telling[: chance.choice([0, 0, 1, 2])],
            "forbid": telling[7 + seed % 3 :],
            "max_size": chance.choice([None, None, 3, 5]),
            "shortest": seed % 4 > 1,
            "cost": {telling[2]: 3} if seed % 5 == 0 else None,
        }
        monkeypatch.setattr(engines, "proposals_before_handover", lambda *_: None)
        solved = tca.find_reducts(table, engine="solver", **query)
        others = [tca.find_reducts(table, engine="kernel", **query)]
        monkeypatch.setattr(engines, "proposals_before_handover", lambda *_, at=seed: at)
        monkeypatch.setattr(listing, "_RARE", 0)
        others.append(tca.find_reducts(table, **query))
        for found in others:
            assert (list(found), found.lower_bound) == (list(solved), solved.lower_bound), seed
            assert (found.core, found.unnecessary) == (solved.core, solved.unnecessary)


@pytest.mark.skipif(not SPLICE.exists(), reason="needs the shared tables")
def test_the_solver_proves_the_same_bound_on_samples_of_splice():
    whole, chance = tca.read_table(SPLICE), np.random.default_rng(0)
    for rows in (15, 25, 35):
        table = whole.take(chance.choice(len(whole), rows, replace=False))
        solved, found = (
            tca.find_reducts(table, shortest=True, limit=1, engine=engine)
            for engine in ("solver", "kernel")
        )
        assert found.lower_bound == solved.lower_bound == len(found[0].attributes)
        assert tca.check_reduct(table, found[0].attributes)


def test_a_timeout_in_the_kernel_leaves_the_best_so_far_and_a_bound(monkeypatch):
    table, up_to, slices = random_table(0, 200, 40), KernelSearch.up_to, count()
    least = tca.find_reducts(table, shortest=True, limit=1, engine="kernel").lower_bound

    def interrupted(self, size):
        for sets in up_to(self, size):
            if next(slices) >= 8:
                raise TimeLimit
            yield sets

    monkeypatch.setattr(KernelSearch, "up_to", interrupted)
    found = tca.find_reducts(table, shortest=True, limit=1, engine="kernel", timeout=600)
    assert found.stopped == "timeout" and 0 < found.lower_bound < least <= len(found[0].attributes)
    assert tca.check_reduct(table, found[0].attributes)


def test_a_wide_table_is_refused_only_past_the_cap():
    table = random_table(1, 20, 14, constant=200)
    total = tca.count_reducts(table, engine="solver")
    assert len(tca.find_reducts(table, cap=total, engine="kernel")) == total
    with pytest.raises(tca.TooLarge, match=f"more than {total - 1:,} reducts"):
        tca.find_reducts(table, cap=total - 1, engine="kernel")


@pytest.mark.parametrize("preserve", ["upper", "positive-region", "lattice", "granules"])
@engines.loop_of_jobs()
def test_a_loop_of_tiny_jobs_gives_the_solvers_reducts(preserve):
    for seed in range(40):
        data = random_table(seed, 1 + seed % 7, 5)
        if preserve in ("lattice", "granules"):
            data = tca.Context(np.random.default_rng(seed).random((5, 5)) < 0.5)
        query = {"preserve": preserve, "max_size": 2 if seed % 3 == 0 else None}
        found, solved = (tca.find_reducts(data, engine=e, **query) for e in ("auto", "solver"))
        assert (found.engine, list(found)) == ("kernel", list(solved)), seed
        assert (found.core, found.relative) == (solved.core, solved.relative)
        assert tca.find_reducts(data, limit=1, **query).engine == "solver"


@pytest.mark.parametrize("tests", [2, 10_000])
def test_a_learned_function_is_that_of_all_pairs(tests, monkeypatch):
    tables = [random_table(seed, 1 + seed, 7) for seed in range(30)]
    compared = [tca.discernibility(table).function for table in tables]
    monkeypatch.setattr(engines, "tests_before_comparing", lambda *_: tests)
    assert [tca.discernibility(table).function for table in tables] == compared
