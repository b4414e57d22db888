import logging
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest
from support import numbers, run_kernels, table_pair

import tca_asp as tca
from tca_asp.base import deadline
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import pack
from tca_asp.kernels import runner
from tca_asp.solvers.set_cover import least_cover

TICK = 1e-4


@pytest.fixture
def ticking(monkeypatch):
    """A clock that moves only when it is read, by so many seconds."""
    run_kernels(monkeypatch, compiled=False)

    def start(step):
        monkeypatch.setattr(deadline, "time", SimpleNamespace(time=count(0, step).__next__))

    return start


def covered(rules, truth):
    """The objects that the rules cover. A rule that is not minimal and certain is a `KeyError`."""
    minimal = truth.minimal_rules()
    keys = ((frozenset((int(c[1:]), v) for c, _, v in r.conditions), r.decision) for r in rules)
    return frozenset().union(*(minimal[key] for key in keys))


def give_up(*_):
    raise TimeLimit


@pytest.mark.parametrize("candidates", [0, 100_000], ids=["pool", "exhaustive"])
def test_fewest_covers_everything_wherever_time_runs_out(candidates, ticking, monkeypatch):
    monkeypatch.setattr("tca_asp.rules.certain.fewest._MOST_CANDIDATES", candidates)
    ticking(TICK)
    stopped = 0
    for seed in range(25):
        table, truth = table_pair(seed, stars=0.05 * (seed % 2), most=12)
        coverable, least = frozenset().union(*truth.minimal_rules().values()), truth.fewest_rules()
        for ticks in (0, 5, 15, 25, 40, 60, 90):
            rules = tca.find_rules(table, "fewest", timeout=ticks * TICK)
            assert covered(rules, truth) == coverable == truth.objects - numbers(rules.uncovered)
            assert rules.lower_bound <= least[0] <= len(rules)
            if rules.stopped:
                stopped += 1
                assert rules.stopped == "timeout" and rules.optimal is False
    assert stopped > 50


def test_classes_take_turns_when_even_greedy_covers_are_cut_short(ticking):
    table = tca.DecisionTable(
        {"a": [f"v{at % 45}" for at in range(90)], "d": list("xyz") * 30}, categories="a"
    )
    ticking(0.02)
    rules = tca.find_rules(table, "fewest", timeout=0)
    assert {rule.decision for rule in rules} == set("xyz")
    assert 3 <= rules.lower_bound <= 45 and len(rules.uncovered) == 90 - 2 * len(rules) > 0


def test_a_timeout_in_the_compiler_leaves_a_cover(monkeypatch):
    monkeypatch.setattr(runner.Runner, "__call__", give_up)
    rules = tca.find_rules(tca.read_table("example:weather"), timeout=1000)
    assert rules.stopped == "timeout" and len(rules) >= 5 and not rules.uncovered


def test_a_timeout_in_the_solver_leaves_its_start(monkeypatch):
    monkeypatch.setattr(Deadline, "run", give_up)
    ring = np.eye(7, dtype=bool) | np.roll(np.eye(7, dtype=bool), 1, axis=1)
    cover = least_cover(pack(ring), np.ones(7, int), deadline=Deadline(), effort=0.01)
    assert ring[cover.chosen].any(axis=0).all()
    assert cover.lower_bound <= len(cover.chosen) == 4 and not cover.optimal


@pytest.mark.parametrize("method", ["fewest", "central", "all", "partition", "oe", "merged"])
def test_a_timeout_that_is_not_reached_changes_nothing(method):
    for seed in range(15):
        table, _ = table_pair(seed, stars=0, most=12)
        if method in ("oe", "merged"):
            table = tca.read_context("example:decision-context", decision="g, h, k")
        free, timed = (tca.find_rules(table, method, timeout=limit) for limit in (None, 1000))
        assert vars(free) == vars(timed)


@pytest.mark.parametrize("method", ["central", "all", "partition"])
def test_other_methods_give_what_they_have(method, ticking):
    table = tca.read_table("example:weather")
    whole, sizes = tca.find_rules(table, method), set()
    ticking(1)
    for ticks in range(0, 400, 3):
        rules = tca.find_rules(table, method, timeout=ticks)
        assert set(rules) <= set(whole) and (rules.stopped or len(rules) == len(whole))
        answers = tca.predict(rules, table)
        assert set(rules.uncovered) == {each.object for each in answers if each.basis != "match"}
        sizes.add(len(rules))
    assert len(sizes) > 2


def test_marking_concept_rules_stops_too(ticking):
    context = tca.read_context("example:decision-context", decision="g, h, k")
    whole = {str(rule) for rule in tca.find_rules(context, "oe")}
    ticking(0.2)
    parts = [tca.find_rules(context, "oe", timeout=ticks) for ticks in range(0, 40, 2)]
    assert all({str(rule) for rule in part} <= whole for part in parts)
    assert all(part.stopped == "timeout" for part in parts if len(part) < len(whole))
    assert any(0 < len(part) < len(whole) for part in parts)


def test_an_evaluation_keeps_the_folds_that_are_done(ticking):
    table = tca.read_table("example:weather")
    whole = list(tca.evaluate(table, "partition", folds=7))
    ticking(1)
    part = tca.evaluate(table, "partition", folds=7, timeout=100)
    assert part.stopped == "timeout" and list(part) == whole[: len(part)] != whole


def test_an_evaluation_names_the_fold_in_every_report(ticking, caplog):
    table = tca.read_table("example:weather")
    ticking(0.3)
    with caplog.at_level(logging.INFO, "tca_asp"):
        tca.evaluate(table, folds=3)
        reports = caplog.messages
        tca.find_rules(table)
    assert all(report.startswith("fold ") for report in reports)
    assert {report[:11] for report in reports if ": class" in report} == {
        f"fold {fold} of 3" for fold in (1, 2, 3)
    }
    assert not any("fold" in report for report in caplog.messages[len(reports) :])
