"""Criteria that a user gives, as a function or as ASP."""

import random
from fractions import Fraction

import clingo
import numpy as np
import pytest
from support import AWKWARD, ROOT, context_pair, numbers, table_pair

import tca_asp as tca
from tca_asp import reference

POSITIVE, LATTICE = (
    ROOT / f"encodings/reducts/{name}.lp" for name in ("positive-region", "lattice")
)
PUBLISHED = ROOT / "examples/criteria/published-blocks.lp"


def names(reducts):
    return [each.attributes for each in reducts]


def positive_region(table):
    return tca.approximate(table).positive_region


def test_any_function_at_all_gives_its_exact_reducts():
    table = tca.DecisionTable({f"m{at}": ["p", "q"] for at in range(6)} | {"d": ["A", "B"]})
    for seed in range(40):
        chance = random.Random(seed)
        values = {each: chance.random() < seed / 80 for each in reference.subsets(range(6))}
        values[frozenset(range(6))] = True
        wanted = reference.minimal(each for each in values if values[each])
        definition = {"preserve": lambda part, values=values: values[numbers(part.attributes)]}
        assert set(map(numbers, names(tca.find_reducts(table, **definition)))) == wanted
        first = tca.find_reducts(table, limit=1, **definition)
        assert numbers(first.core) == frozenset.intersection(*wanted)
        assert numbers(first.core + first.relative) == frozenset.union(*wanted)
        assert len(tca.find_reducts(table, shortest=True, **definition)[0].attributes) == min(
            map(len, wanted)
        )


@pytest.mark.parametrize("monotone", [False, True])
def test_a_function_agrees_with_the_named_criterion(monotone):
    for seed in range(1, 40):
        table, _ = table_pair(seed)
        found = tca.find_reducts(table, preserve=positive_region, monotone=monotone)
        assert names(found) == names(tca.find_reducts(table, preserve="positive-region"))


def test_a_function_of_a_context_gets_a_context():
    def extents(context):
        return {concept.extent for concept in tca.find_concepts(context, "ae")}

    context = tca.read_context("example:lattice-reducts")
    found = tca.find_reducts(context, preserve=extents, monotone=True)
    assert names(found) == [tuple("acde"), tuple("bcde")] and "value of extents" in tca.render(
        found
    )


def test_a_part_keeps_the_cuts_of_the_whole():
    chance = np.random.default_rng(0)
    table = tca.DecisionTable({"x": chance.random(40), "y": chance.random(40), "d": [0, 1] * 20})
    part = table.take_conditions([1])
    assert part.attributes == ("y",) and part.conditions[0] is table.conditions[1]


def test_monotone_saves_calls():
    table = tca.DecisionTable({f"m{at}": ["p", "q"] for at in range(40)} | {"d": ["A", "B"]})
    calls = []

    def has_the_evens(part):
        calls.append(part)
        return len(numbers(part.attributes) & frozenset(range(0, 40, 2))) >= 19

    assert tca.count_reducts(table, preserve=has_the_evens, monotone=True) == 20
    assert len(calls) < 4_000


def test_a_function_that_is_not_monotone_is_caught():
    table = tca.read_table("example:twelve")
    with pytest.raises(tca.TcaError, match=r"monotone=True does not hold: \{.*\} keeps the value"):
        tca.find_reducts(table, preserve=lambda part: len(part.attributes) % 2, monotone=True)


@pytest.mark.parametrize(
    "wrap",
    [
        np.array,
        lambda sizes: {"sizes": np.array(sizes, float), "undefined": float("nan")},
        lambda sizes: 0 if sum(sizes) == 14 and random.random() < 0.5 else 14 - sum(sizes) + 1e-17,
        lambda sizes: [np.array(sizes)],
        lambda sizes: sum(sizes) + 1e-15 * random.random(),
        lambda sizes: pytest.importorskip("pandas").Series(sizes),
    ],
)
def test_arrays_frames_and_rounded_floats_are_compared_by_value(wrap):
    def sizes(part):
        return wrap([len(each.lower) for each in tca.approximate(part).classes.values()])

    table = tca.read_table("example:weather")
    assert names(tca.find_reducts(table, preserve=sizes)) == names(tca.find_reducts(table))


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda part: None, "returns None"),
        (tca.approximate, "unequal"),
        (lambda part: False, "False for all"),
        (lambda part: np.False_, "False for all"),
    ],
)
def test_a_value_that_cannot_be_kept_is_refused(function, message):
    with pytest.raises(tca.TcaError, match=message):
        tca.find_reducts(tca.read_table("example:cars"), preserve=function)


def test_the_example_encodings_agree_with_the_named_criteria():
    for seed in range(2, 40):
        (table, _), (context, _) = table_pair(seed), context_pair(seed, decisions=seed % 2)
        beta = Fraction(("1", "0.7", "0.6")[seed % 3])
        for data, encoded, named in [
            (table, {"encoding": POSITIVE}, {"preserve": "positive-region"}),
            (context, {"encoding": LATTICE}, {"preserve": "lattice"}),
            (table, {"encoding": PUBLISHED, "beta": beta}, {"published": True, "beta": beta}),
        ]:
            ours, theirs = (
                tca.find_reducts(data, limit=99, **encoded),
                tca.find_reducts(data, **named),
            )
            assert names(ours) == names(theirs) and ours.relative == theirs.relative, seed


def test_an_encoding_is_a_criterion_by_itself(tca_command):
    result = tca_command("reducts", "example:cars", "--encoding", PUBLISHED, "--preserve", "upper")
    assert result.status == 2 and "use encodings check" in result.err


def test_ranks_order_numbers_as_numbers():
    dominance = """discerns((X, Y), C) :-
        class_rank(X, K), class_rank(Y, L), K > L, rank(X, C, V), rank(Y, C, W), V > W."""
    table = tca.DecisionTable({"a": [10, 9], "b": [1, 2], "d": [2, 1]}, id="none")
    assert names(tca.find_reducts(table, encoding=dominance)) == [("a",)]


def test_zero_is_a_value_to_keep():
    found = tca.find_reducts(tca.read_table("example:cars"), preserve=lambda part: 0)
    assert names(found) == [()]


@pytest.mark.parametrize(
    ("fact", "body", "columns"),
    [
        ("rank/3", "rank(_, C, _)", {"a": ["p", "q"], "d": [1, 2]}),
        ("class_rank/2", "class_rank(_, _)", {"a": [1, 2], "d": ["p", "q"]}),
    ],
)
def test_an_order_that_the_table_lacks_is_refused_unless_declared(fact, body, columns):
    table, program = (
        tca.DecisionTable(columns, "d", id="none"),
        f"discerns(1, C) :- column(C), {body}.",
    )
    with pytest.raises(tca.TcaError, match=f"encoding:1: the table has no fact {fact}"):
        tca.find_reducts(table, encoding=program)
    assert names(tca.find_reducts(table, encoding=f"#defined {fact}. {program}")) == [()]


def test_ziarkos_dependency_is_seen_not_to_be_monotone():
    def dependency(table):
        return tca.approximate(table, 0.6).dependency

    with pytest.raises(tca.TcaError, match="does not hold"):
        tca.find_reducts(tca.read_table("example:twelve"), preserve=dependency, monotone=True)


def test_an_error_in_a_function_names_the_columns():
    with pytest.raises(ZeroDivisionError) as caught:
        tca.find_reducts(tca.read_table("example:cars"), preserve=lambda t: 0 / len(t.attributes))
    assert "given: none" in caught.value.__notes__[0]


def test_queries_and_the_matrix_of_an_encoding(tca_command):
    run = "example:weather", "--encoding", POSITIVE
    assert tca_command("reducts", *run, "--count").out == "2\n"
    assert tca_command("reducts", *run, "--forbid", "humidity", "--count").out == "1\n"
    assert (
        "needs one of: windy"
        in tca_command("reducts", *run, "--check", "outlook,humidity,temperature").out
    )
    shown = tca_command("discernibility", *run, "--format", "json").json()
    assert shown["rows"][:3] == ["1", "2", "3"] and shown["matrix"][0][2] == ["outlook"]
    assert shown["function"] == [["outlook"], ["windy"], ["temperature", "humidity"]]


def test_names_stay_text_in_a_tables_facts():
    columns = {
        name: [name, "x", "y"][at % 3 :] + ["x", "y"][: at % 3] for at, name in enumerate(AWKWARD)
    }
    table = tca.DecisionTable(columns | {"d": AWKWARD[:3]}, "d", objects=AWKWARD[3:6], id="none")
    assert names(tca.find_reducts(table, encoding=POSITIVE)) == names(tca.find_reducts(table))


@pytest.mark.parametrize("options", [[], ["--kind", "table"]])
def test_plain_clingo_runs_an_encoding_on_the_printed_facts(options, tca_command):
    control = clingo.Control()
    control.add(tca_command("facts", "example:cars", "--beta", "0.7", *options).out)
    control.load(str(PUBLISHED))
    control.ground()
    clauses = {}
    for atom in control.symbolic_atoms.by_signature("discerns", 2):
        clauses.setdefault(atom.symbol.arguments[0], set()).add(atom.symbol.arguments[1].string)
    assert reference.minimal(map(frozenset, clauses.values())) == {frozenset("S"), frozenset("X")}


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("discerns(1, C) :- colum(C).", "undefined predicate colum/1"),
        ('discerns(1, "Q") :- column(_).', "no condition column is named 'Q'"),
        ("discerns(C, f(C)) :- column(C).", "ends in no condition"),
        ('discerns(1, C) :- value(_, C, "hihg").', "did you mean 'high'"),
        ("discerns(1, C) :- column(C), has(_, C).", "runs on one of them"),
        ("{discerns(1, C)} :- column(C).", "answer sets differ"),
        ("discerns(1, C) :- column(C). :- object(_).", "no answer set"),
    ],
)
def test_a_faulty_encoding_gets_one_line(program, message, tca_command, file_of):
    result = tca_command("reducts", "example:cars", "--encoding", file_of(program, "mine.lp"))
    assert result.status == 2 and message in result.err and "mine.lp" in result.err


def test_a_grounding_that_never_ends_stops_in_time():
    program = "n(0). n(N+1) :- n(N). discerns(N, C) :- n(N), N < 0, column(C)."
    found = tca.find_reducts(tca.read_table("example:cars"), encoding=program, timeout=0.2)
    assert (len(found), found.stopped) == (0, "timeout")
