import pickle
from itertools import compress, product

import pytest

import tca_asp as tca
from tca_asp.implications import questions


def meets(side, row):
    return set(side.positive) <= row and not row & set(side.negative)


def respects(implication, row):
    return not meets(implication.premise, row) or meets(implication.conclusion, row)


def rows_of(context):
    return [frozenset(compress(context.attributes, row)) for row in context.has]


def models(attributes, implications):
    rows = (frozenset(compress(attributes, row)) for row in product((0, 1), repeat=len(attributes)))
    return {row for row in rows if all(respects(each, row) for each in implications)}


def literals(side):
    yield from (tca.Signed((name,), ()) for name in side.positive)
    yield from (tca.Signed((), (name,)) for name in side.negative)


def expert_on(hidden):
    def expert(question):
        named = zip(hidden.objects, rows_of(hidden))
        return next(((name, row) for name, row in named if not respects(question, row)), None)

    return expert


class Watchful:
    """Answers from a hidden context, and checks by brute force that no question was settled."""

    def __init__(self, hidden, start, background=(), minimal=True):
        self.expert, self.seen, self.minimal = expert_on(hidden), rows_of(start), minimal
        self.models, self.sizes = models(hidden.attributes, background), []

    def __call__(self, question):
        assert all(respects(question, row) for row in self.seen) and any(question.conclusion)
        for literal in literals(question.conclusion):
            single = question._replace(conclusion=literal)
            assert not all(respects(single, row) for row in self.models)
        parts = list(literals(question.premise))
        for spare in parts if self.minimal else ():
            rest = [row for row in self.seen if all(meets(p, row) for p in parts if p != spare)]
            assert not all(meets(question.conclusion, row) for row in rest)
        self.sizes.append(len(parts))
        if (answer := self.expert(question)) is None:
            self.models = {row for row in self.models if respects(question, row)}
        else:
            self.seen.append(answer[1])
        return answer


def case(seed):
    hidden = tca.random_context(seed % 13, 1 + seed % 7, (0.3, 0.5, 0.7)[seed % 3], seed=seed)
    return hidden, hidden.take(range(min(len(hidden), seed % 4)))


@pytest.mark.parametrize("in_order", [0, 15, questions.MOST_PREMISES_IN_ORDER])
def test_it_ends_with_the_hidden_rows_and_asks_nothing_settled(in_order, monkeypatch):
    shortest_first = in_order == questions.MOST_PREMISES_IN_ORDER
    monkeypatch.setattr(questions, "MOST_PREMISES_IN_ORDER", in_order)
    for hidden, start in map(case, range(60)):
        found = tca.explore(start, expert := Watchful(hidden, start))
        assert found.complete and found.given == start
        rows = set(rows_of(hidden))
        assert set(rows_of(found.context)) == rows == models(hidden.attributes, found.implications)
        assert not shortest_first or expert.sizes == sorted(expert.sizes)


@pytest.mark.parametrize("with_background", [False, True])
def test_the_classical_one_ends_with_the_duquenne_guigues_basis(with_background):
    for hidden, start in map(case, range(60)):
        background = tca.find_basis(hidden, compact=True)[:2] if with_background else ()
        expert = Watchful(hidden, start, background, minimal=False)
        found = tca.explore(start, expert, classical=True, background=background)
        assert sorted(found.implications) == sorted(tca.find_basis(found.context, classical=True))
        basis = tca.find_basis(hidden, classical=True)
        assert {each[:2] for each in found.implications} == {each[:2] for each in basis}


def test_the_background_is_never_asked():
    for hidden, start in map(case, range(30)):
        background = tca.find_basis(hidden, compact=True)[:3]
        expert = Watchful(hidden, start, background)
        found = tca.explore(start, expert, background=map(str, background))
        assert models(hidden.attributes, found.background + found.implications) == set(
            rows_of(hidden)
        )
    with pytest.raises(tca.TcaError, match="the object '3' refutes c -> a"):
        tca.explore(tca.read_context("example:mixed"), print, background="c -> a")


@pytest.mark.parametrize("scale", ["nominal", "values", "ordinal", "interordinal"])
def test_what_a_scale_says_is_not_asked(scale):
    every = list(product([1, 2, 3, 4], ["red", "green", "blue"], ["yes", "no"]))
    columns = dict(zip(("size", "colour", "ripe"), map(list, zip(*every))))
    context = tca.Context(columns, scale=scale, discretize="none")
    for classical in (False, True):
        assert tca.explore(context, pytest.fail, classical).complete


def test_a_table_is_scaled_and_an_empty_interval_stays_possible():
    table = tca.read_table("example:weather")
    first = tca.explore(table, lambda question: None).implications[0]
    assert str(first) == "outlook=overcast -> play=P"
    context = tca.Context({"size": [1, 9]}, cuts={"size": [3, 6]}, scale="ordinal")
    found = tca.explore(context, lambda question: ("middle", ["size>3"]))
    assert found.context.objects[-1] == "middle"


@pytest.mark.parametrize("classical", [False, True])
def test_stopping_saving_and_resuming_change_nothing(classical, tmp_path):
    hidden = tca.random_context(9, 5, seed=1)
    steps = []
    whole = tca.explore(hidden.take([]), expert_on(hidden), classical, on_answer=steps.append)
    for step in steps:
        tca.save(step, tmp_path / "state.json")
        resumed = tca.explore(tca.load_exploration(tmp_path / "state.json"), expert_on(hidden))
        assert not step.complete and resumed.added == whole.added
        assert (resumed.context, resumed.implications) == (whole.context, whole.implications)

    def tired(question):
        raise tca.StopExploring

    stopped = tca.explore(steps[3], tired)
    assert not stopped.complete and stopped.context == steps[3].context


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (("x", "a, c"), "fails the premise on not a"),
        (("x", "b"), "meets the whole conclusion"),
        (("x", "c"), "contradicts the accepted implication -> not c"),
        (("x", "z"), "no attribute is named 'z'"),
        (("x", "b, not b"), "both have and lack"),
        ((" ", []), "needs a name"),
        (False, "returns None to accept"),
    ],
)
def test_a_wrong_answer_is_refused_and_the_work_is_kept(answer, reason):
    context = tca.Context([[1, 0, 0], [0, 1, 0]], attributes=["a", "b", "c"])
    answers = iter([None, None, answer])
    with pytest.raises(tca.RefusedAnswer, match=reason) as caught:
        tca.explore(context, lambda question: next(answers))
    kept = pickle.loads(pickle.dumps(caught.value)).exploration
    assert len(kept.implications) == 2 and kept.context == context and not kept.complete
    assert tca.explore(kept, lambda question: None).complete


def test_unknown_cells_are_refused():
    with pytest.raises(tca.TcaError, match="fill in the 1 unknown cell"):
        tca.explore(tca.Context([[1, None], [0, 1]]), print)


def test_attributes_of_one_name_are_told_apart(tmp_path):
    context = tca.Context([[1, 0], [0, 1]], attributes=["a", "a"])
    tca.save(tca.explore(context, lambda question: None), tmp_path / "state.json")
    assert str(tca.load_exploration(tmp_path / "state.json").implications[0]) == "a#1 -> not a#2"


def test_many_attributes():
    hidden = tca.random_context(8, 24, seed=2)
    found = tca.explore(hidden.take([]), expert_on(hidden))
    assert set(rows_of(found.context)) == set(rows_of(hidden))
