"""What a newcomer tries first in Python works, or says what to do."""

import numpy as np
import pandas as pd
import pytest

import tca_asp as tca

WEATHER = tca.read_table("example:weather")
FRAME = WEATHER.to_frame()
RULES = tca.find_rules(WEATHER)
LATTICE = tca.build_lattice(tca.read_context("example:mixed"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tca.analyze(FRAME), "not DataFrame; make one with"),
        (lambda: tca.build_report("example:weather"), "not str; make one with"),
        (lambda: tca.predict(FRAME, RULES), "rules must come from find_rules"),
        (lambda: tca.predict(RULES, {"outlook": "sunny"}), r"for one row, give \[row\]"),
        (lambda: tca.DecisionTable(FRAME, FRAME["play"]), "decision names columns"),
        # Here every class is also the name of a column.
        (lambda: tca.DecisionTable(pd.DataFrame(np.eye(3)), [0, 1, 1]), "decision names columns"),
        (lambda: tca.DecisionTable(np.eye(2), ["c1", "c3"]), "no column is named 'c3'"),
        (lambda: tca.DecisionTable({"a": np.array([1, np.inf]), "d": [0, 1]}), "make it finite"),
        (lambda: tca.find_counterexample([WEATHER], bool), "claim must be a function"),
        (lambda: tca.find_counterexample(bool, tca.small_contexts), "candidates must be"),
        (lambda: tca.DecisionTable(FRAME, cuts=[1, 2]), "cuts must be a mapping"),
        (lambda: tca.find_reducts(WEATHER, cost=[1, 2, 3, 4]), "cost must be a mapping"),
        (lambda: tca.find_reducts(WEATHER, "positive-region"), "give this as preserve"),
        (lambda: tca.find_reducts(WEATHER, "oe"), "give this as kind"),
        (lambda: tca.save(LATTICE, "lattice.svg"), r"draw\(lattice\)\.save"),
    ],
)
def test_a_likely_mistake_is_told_what_to_do(call, message):
    with pytest.raises(tca.TcaError, match=message):
        call()


def test_json_of_another_format_is_named(tmp_path):
    tca.save(RULES, tmp_path / "rules.json")
    with pytest.raises(tca.TcaError, match='"tca-context" or "tca-table", not \'tca-rules\''):
        tca.read_table(tmp_path / "rules.json")


def test_a_score_of_whole_numbers_is_classes_only_if_named():
    scores = {"a": np.arange(120) % 2, "target": np.arange(120) * 7 % 50}
    with pytest.raises(tca.TcaError, match="holds measurements"):
        tca.DecisionTable(scores)
    assert len(tca.DecisionTable(scores, "target").classes) == 50
    assert len(tca.DecisionTable(scores | {"target": np.arange(120) % 30}).classes) == 30


def test_a_context_is_classified_as_its_table_is():
    answers = tca.predict(RULES, tca.read_context("example:weather"))
    assert list(answers) == list(tca.predict(RULES, WEATHER))


def test_rows_may_be_dictionaries():
    records = FRAME.to_dict("records")
    assert tca.render(tca.DecisionTable(records)) == tca.render(WEATHER)
    assert [each.decision for each in tca.predict(RULES, records[:1])] == ["N"]
    context = tca.Context([{"a": True}, {"b": True, "a": False}])
    assert context == tca.Context({"a": [True, False], "b": [None, True]})


@pytest.mark.parametrize(
    "make", [tca.find_rules, tca.find_reducts, tca.approximate, tca.inspect, tca.analyze]
)
def test_print_gives_the_text_of_a_result(make, capsys):
    print(result := make(WEATHER))
    assert capsys.readouterr().out == tca.render(result)


def test_a_printed_report_or_picture_says_how_to_see_it():
    assert str(tca.draw(LATTICE)) == "<Picture: 11 concepts to save(path)>"
    assert "save(path)" in str(tca.build_report(LATTICE.context))


def test_a_least_support_may_have_thousands_separators():
    context = tca.read_context("example:mixed")
    counts = [tca.count_concepts(context, min_support=each) for each in ("1,000", "0,500", 2)]
    assert counts == [0, 6, 6]


def test_true_is_no_number():
    with pytest.raises(tca.TcaError, match="whole number"):
        tca.find_concepts(tca.read_context("example:mixed"), top=True)
