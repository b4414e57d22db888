"""Arithmetic past 32 bits is an error, and all other arithmetic is left alone."""

import operator
import random

import clingo
import pytest

import tca_asp as tca
from tca_asp.solvers import asp
from tca_asp.solvers.plain_data import Fault

EXACT = {"+": operator.add, "-": operator.sub, "*": operator.mul, "**": operator.pow}
FACTS = 'w(3;50000). small(3). pair(50000,1). s("a";2). even(100000).\n'


def ground(program):
    try:
        asp.ground_with(clingo.Control(logger=lambda *_: None), program)
    finally:
        asp._prepared.cache_clear()  # clingo cannot free a tree once Python is shutting down.


@pytest.mark.parametrize("sign", EXACT)
def test_an_operation_is_refused_exactly_if_it_overflows(sign):
    edges = [0, 1, 2, 3, 19, 20, 31, 32, 32768, 46340, 46341, 65536, 2**30, 2**31 - 2, 2**31 - 1]
    numbers, chance = [*edges, *(-each for each in edges), -(2**31)], random.Random(0)
    pairs = [(-2, 31), (2, 31), (-1, -(2**31)), (-65536, 32768), (2**31 - 1, 1), (-(2**31), 1)]
    for left, right in pairs + [chance.choices(numbers, k=2) for _ in range(150)]:
        second = right % 100 if sign == "**" else right
        program = f"p({left},{second}). q(A {sign} B) :- p(A,B)."
        if -(2**31) <= EXACT[sign](left, second) < 2**31:
            ground(program)
        else:
            with pytest.raises(Fault, match="32-bit"):
                ground(program)


@pytest.mark.parametrize(
    "statement",
    [
        ":- w(W), W * W < 0.",
        ":- w(W), W * W > 100, W * W > 200.",
        "a :- w(W), Y = W * W, Y > 100.",
        "a :- Z = Y * Y, Y = W * 2, w(W), Z > 100.",
        "a :- pair(W, W * W / 2).",
        "a :- w(W), not small(W * W).",
        "a :- X * X > 5, even(2 * X).",
        "-a(-(W * W)) :- w(W).",
        "a((1;50000) * (49999..50000)).",
        "a(X * X) :- 49999 < X < 50001.",
        "a(1..W * W) :- w(W).",
        "#const k = 50000 * 50000.",
        "#const k = 40. a(2 ** k).",
        "{a(W * W) : w(W)}.",
        "{a} W * W :- w(W).",
        "a(W * W) ; b :- w(W).",
        "#sum{W * W : a(W) : w(W)} > 0.",
        "a :- #sum{W * W : w(W)} > 100, #sum{W * W : w(W)} > 200.",
        "a :- N = #sum{X : w(X)}, #sum{X * N : w(X), X > 3} > 0.",
        "a :- N = #sum{X + 1 : w(X)}, #sum{X * N : w(X)} > 0.",
        "a :- N = #sum{X + 1 : w(X)}, N * N > 0.",
        "a :- W * W > 0 : w(W).",
        "{a(W)} :- w(W). :- a(W), pair(W, _), W * W > 0.",
        "#minimize{W * W : w(W)}.",
        "#external a(W * W) : w(W).",
        "#heuristic small(3) : w(W). [W * W, level]",
        ":- small(3). a(W * W) :- w(W).",
        "a(1). a(2 * X) :- a(X), X > 0.",
    ],
)
def test_an_overflow_is_found_wherever_it_stands(statement):
    with pytest.raises(Fault, match="32-bit") as caught:
        ground(FACTS + statement)
    assert caught.value.line == 2


@pytest.mark.parametrize(
    "statement",
    [
        "a :- w(W), W < 1000, W * W > 0.",
        "a :- W * W > 0, w(W), W + 1 < 1000.",
        "a :- w(W), W * W > 0, small(W).",
        "a :- w(W), W * W > 0, not pair(W, _).",
        "a :- small(W), #sum{W * W : w(W)} > 0.",
        "a :- w(X), X < 9, even(2 * X + 2).",
        "a :- even(2 * _).",
        "a :- 2 * X = W, even(W).",
        'a :- s(X), X != "b*c;\\n".',
    ],
)
def test_what_a_rule_keeps_out_is_no_overflow(statement):
    mixed = tca.read_context("example:mixed")
    assert tca.count_concepts(mixed, where=FACTS + statement) == 11


def test_each_way_in_names_the_place(tca_command, file_of):
    added = file_of("#const k = 2.\nbig(k * k).\n", "added.lp")
    criterion = file_of("w(50000).\ndiscerns(W * W, C) :- column(C), w(W).", "mine.lp")
    for place, *run in [
        ("--where:1", "concepts", "example:mixed", "--where", "big(50000 * 50000)."),
        ("added.lp:2", "concepts", "example:mixed", "--include", added, "--const", "k=50000"),
        ("mine.lp:2", "reducts", "example:cars", "--encoding", criterion),
    ]:
        result = tca_command(*run)
        assert result.status == 2 and f"{place}: 50000 * 50000 is past" in result.err
