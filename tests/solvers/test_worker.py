"""Users' programs run in a process of their own, which can be lost without harm."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

import tca_asp as tca
from tca_asp.base import limits
from tca_asp.solvers import programs, worker

MIXED = tca.read_context("example:mixed")
ENDLESS = "n(1..3000). :- n(X), n(Y), n(Z), (X * Y + Z) ^ 1 = -7."
PAIRS = ":- #count{X,Y : extent(X), extent(Y), X<Y} > 5."


def workers():
    return {each for each in psutil.Process().children() if "serving" in "".join(each.cmdline())}


@pytest.fixture(autouse=True)
def _no_worker_before_or_after():
    worker.end_idle()
    yield
    worker.end_idle()
    assert not workers()


@pytest.mark.parametrize(
    "text",
    [
        "p(0). p(N+1) :- p(N).",
        "p(1..2000000000).",
        "p(" + ",".join(["(1;2)"] * 60) + ").",
        PAIRS,
    ],
    ids=["recursion", "interval", "pools", "aggregate"],
)
def test_a_runaway_program_is_refused(text, monkeypatch):
    monkeypatch.setattr(limits, "SOLVER_BYTES", 150 << 20)
    tall = tca.Context(np.random.default_rng(0).random((3000, 4)) < 0.5)
    with pytest.raises(tca.TooLarge, match=r"limit of 15. MB"):
        tca.find_concepts(tall, where=text)
    assert not workers() and tca.count_concepts(MIXED, where="a.") == 11


@pytest.mark.parametrize(
    "text",
    [
        "q(-2147483647-1). p(X \\ (-1)) :- q(X).",
        "p(@divide).",
        pytest.param(
            "p(" * 300_000 + "1" + ")" * 300_000 + ".",
            marks=pytest.mark.skipif(
                os.name == "nt", reason="Wine ends only the overflowing thread"
            ),
        ),
    ],
    ids=["division", "call", "nesting"],
)
def test_a_crash_is_one_error(text):
    with pytest.raises(tca.TcaError, match=r"crashed|undefined"):
        tca.find_concepts(MIXED, where=text)
    assert tca.count_concepts(MIXED, where="a.") == 11


def test_a_timeout_ends_the_worker():
    assert tca.find_concepts(MIXED, where=ENDLESS, timeout=1).stopped == "timeout"
    assert not workers()


def test_a_timeout_ends_the_reading_of_a_long_program():
    facts = " ".join(f"p({number},a,b,c)." for number in range(200_000))
    with pytest.raises(tca.TimeLimit):
        tca.find_concepts(MIXED, where=facts, timeout=1)


def test_a_timeout_keeps_the_best_answer_so_far():
    pigeons = "{ in(1..14, 1..13) }. :- in(P,H), in(Q,H), P < Q. #maximize{1,P : in(P,_)}."
    found = tca.find_concepts(MIXED, where=pigeons, best=True, timeout=3)
    assert (len(found), found.stopped, found.optimal) == (1, "timeout", False)


def test_one_worker_serves_many_calls_and_a_lost_one_is_replaced():
    assert tca.count_concepts(MIXED, where="a.") == 11
    (first,) = workers()
    with pytest.raises(tca.TcaError, match="unsafe"):
        tca.find_concepts(MIXED, where="p(X) :- not extent(X).")
    assert len(tca.find_concepts(MIXED, where="b.", limit=2)) == 2
    assert len(tca.find_concepts(MIXED, where="c.", top=3)) == 3
    assert workers() == {first}
    first.kill()
    first.wait()
    assert tca.count_concepts(MIXED, where="d.") == 11


def test_streams_and_threads_do_not_share_a_worker():
    def least(support):
        return f":- #count{{O : extent(O)}} < {support}."

    expected = [tca.count_concepts(MIXED, min_support=support) for support in range(4)]
    stream = tca.iter_concepts(MIXED, where=least(1))
    next(stream)
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda n: tca.count_concepts(MIXED, where=least(n)), range(4))
    assert list(counts) == expected and 1 + len(list(stream)) == expected[1]


def test_a_script_needs_no_guard_and_its_death_ends_the_worker(tmp_path):
    (script := tmp_path / "script.py").write_text(f"""import psutil, tca_asp as tca
mixed = tca.read_context("example:mixed")
print(tca.count_concepts(mixed, where="a."), psutil.Process().children()[0].pid, flush=True)
tca.find_concepts(mixed, where={ENDLESS!r})
""")
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as process:
        count, pid = map(int, process.stdout.readline().split())
        orphan = psutil.Process(pid)
        process.kill()
    _, alive = psutil.wait_procs([orphan], 3)
    assert count == 11 and all(each.status() == psutil.STATUS_ZOMBIE for each in alive)


def test_a_slow_start_is_not_counted_against_a_short_timeout(monkeypatch):
    listen = worker.Worker._listen

    def listen_late(self):
        time.sleep(programs._LEAST_SECONDS_TO_READ + 0.2)
        listen(self)

    monkeypatch.setattr(worker.Worker, "_listen", listen_late)
    found = tca.find_concepts(MIXED, where="slow_start.", timeout=0.01)
    assert found.stopped == "timeout" or len(found) == 11
