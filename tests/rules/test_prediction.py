import json

import numpy as np
import pytest
from support import ROOT, table_pair

import tca_asp as tca
from tca_asp.rules.folds import stratified_folds

WEATHER = tca.find_rules(tca.read_table("example:weather"))


def test_coverable_training_objects_are_classified_by_a_matching_rule():
    for seed in range(1, 50):
        table, _ = table_pair(seed, stars=0)
        rules = tca.find_rules(table, "fewest")
        for answer, label in zip(tca.predict(rules, table), table.labels):
            if answer.object not in rules.uncovered:
                assert (answer.decision, answer.basis) == (table.classes[label], "match")
                assert rules[answer.number - 1] == answer.rule


def test_only_the_used_columns_are_needed_in_any_order_and_spelling():
    answers = tca.predict(
        WEATHER, {"windy": ["1", "no"], "humidity": ["high"] * 2, "outlook": [" rainy", "rainy"]}
    )
    assert [answer.decision for answer in answers] == ["N", "P"]
    with pytest.raises(tca.TcaError, match="humidity"):
        tca.predict(WEATHER, {"windy": [1], "outlook": ["rainy"]})


def test_the_policy_for_conflicts_no_match_and_unseen_values():
    answers = tca.predict(
        WEATHER,
        {
            "outlook": ["*", "foggy", "foggy"],
            "humidity": ["high", "high", "?"],
            "windy": ["false", "?", "?"],
        },
    )
    assert [(a.decision, a.basis) for a in answers] == [
        ("P", "conflict"),
        ("N", "nearest"),
        ("P", "majority"),
    ]
    assert "never saw" in answers.notes[-1]


def test_cuts_are_saved_and_applied(tmp_path):
    table = tca.DecisionTable({"size": np.arange(40) / 4, "d": ["small"] * 20 + ["large"] * 20})
    tca.save(tca.find_rules(table), tmp_path / "rules.json")
    rules = tca.load_rules(tmp_path / "rules.json")
    assert rules.schema[0].cuts == (4.9,)
    assert [a.decision for a in tca.predict(rules, {"size": [-7, 4.9, 5, 1e9]})] == [
        "small",
        "small",
        "large",
        "large",
    ]


@pytest.mark.parametrize(
    "method",
    ["auto", "list", "fewest", "all", "central", "partition", "classical", "oe", "ae", "merged"],
)
def test_a_saved_rule_set_opens_whole(method, tmp_path):
    rules = tca.find_rules(tca.read_table("example:weather"), method)
    tca.save(rules, tmp_path / "rules.json")
    notes = tuple(note.replace("inclusion=True", "--inclusion") for note in rules.notes)
    # A file names an option as the command line does.
    assert vars(tca.load_rules(tmp_path / "rules.json")) == vars(rules) | {"notes": notes}


def test_version_1_rule_sets_stay_readable():
    rules = tca.load_rules(ROOT / "tests" / "saved" / "rules-v1.json")
    assert [a.decision for a in tca.predict(rules, tca.read_table("example:weather"))] == list(
        "NNPPPNPNPPPPPN"
    )


def test_a_later_version_is_refused_by_name(file_of):
    document = json.loads(tca.render(WEATHER, "json")) | {"version": 9}
    with pytest.raises(tca.TcaError, match="version is 9"):
        tca.load_rules(file_of(json.dumps(document), "rules.json"))


def test_folds_are_stratified_and_seeded():
    labels = np.repeat([0, 1, 2], [50, 30, 20])
    parts = stratified_folds(labels, 10, 1)
    assert all(np.bincount(labels[parts == part]).tolist() == [5, 3, 2] for part in range(10))
    assert (parts == stratified_folds(labels, 10, 1)).all() and (
        parts != stratified_folds(labels, 10, 2)
    ).any()


def test_cuts_come_from_the_training_part_only():
    table = tca.DecisionTable({"x": np.arange(40) + 0.5, "d": ["A"] * 20 + ["B"] * 20})
    assert table.conditions[0].schema.cuts == (20,)
    assert table.take(np.r_[0:10, 20:40]).conditions[0].schema.cuts == (15,)


def test_evaluation_tells_signal_from_noise():
    chance = np.random.default_rng(0)
    columns = {f"x{c}": chance.random(120) for c in range(3)}
    signal = tca.evaluate(
        tca.DecisionTable(columns | {"d": np.where(columns["x0"] > 0.5, "A", "B")})
    )
    noise = tca.evaluate(
        tca.DecisionTable(columns | {"d": chance.choice(["A", "B"], 120)}), folds=4
    )
    assert signal.accuracy > 0.95 and signal.rules == 2 and noise.accuracy < 0.65
    assert tca.evaluate(tca.read_table("example:weather"), half=True)[0].tested == 14


def test_every_fold_reads_cells_as_the_whole_table_does():
    spelt = tca.DecisionTable({"a": list("uv") * 50, "y": ["Yes", "No"] + ["yes", "no"] * 49})
    assert tca.evaluate(spelt).accuracy == 1
    rare = tca.DecisionTable({"a": ["0", "1", "2"] * 6 + ["3+"], "y": list("abc") * 6 + ["c"]})
    assert tca.evaluate(rare).accuracy > 0.9


def test_new_data_is_read_as_the_training_data_was():
    columns = {"a": [1.5, 2.5, -999, 3.5, 1.2, 3.1, -999], "y": list("pqrqpqr")}
    rules = tca.find_rules(tca.DecisionTable(columns, na=[-999], missing="value"))
    assert [answer.decision for answer in tca.predict(rules, columns)] == columns["y"]


def test_a_handful_of_objects_shows_no_clear_gain_in_probabilities():
    result = tca.evaluate(tca.read_table("example:weather"), folds=7)
    assert result.brier < result.baseline_brier
    assert not result.beats_shares
