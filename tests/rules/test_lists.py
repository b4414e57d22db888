import math
import operator
from itertools import combinations, permutations

import numpy as np
import pytest
from support import DATA, needs_shared, table_pair

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.rules.lists.list_search import ListBounds, ListSearch


def noisy_columns(seed, size=400, noise=0.1):
    """Ill are those from 40 to 60 years who are not from the north, but for some noise."""
    chance = np.random.default_rng(seed)
    age = chance.integers(20, 80, size)
    region = chance.choice(["north", "south", "east", "west"], size)
    is_ill = ((age > 40) & (age <= 60) & (region != "north")) ^ (chance.random(size) < noise)
    return {
        "age": age.tolist(),
        "region": region.tolist(),
        "dice": chance.random(size).round(3).tolist(),
        "class": np.where(is_ill, "ill", "well").tolist(),
    }


def first_match(rules, row):
    """By the printed meaning of the conditions, on cells as they were given."""
    bounds = {"<=": operator.le, ">": operator.gt}

    def holds(column, sign, value):
        if sign in bounds:
            return row[column] is not None and bounds[sign](row[column], float(value))
        return (("?" if row[column] is None else str(row[column])) == value) == (sign == "=")

    return next(at for at, rule in enumerate(rules) if all(holds(*c) for c in rule.conditions))


def rows_of(columns):
    return [dict(zip(columns, cells)) for cells in zip(*columns.values())]


def test_a_range_and_a_negation_are_found_and_print_so():
    rules = tca.find_rules(tca.DecisionTable(noisy_columns(0, 4000, 0.05)))
    assert (rules.method, rules.size) == ("list", 3) and "30 objects" in rules.chosen_because
    assert list(map(str, rules)) == ["40<age<=60, region!=north -> class=ill", "-> class=well"]


@pytest.mark.parametrize("seed", range(4))
def test_counts_objects_and_predictions_are_those_of_the_printed_rules(seed, tmp_path):
    columns, new = noisy_columns(seed), noisy_columns(seed + 10)
    for each in (columns, new):
        each["age"] = [None if at % 9 == 0 else age for at, age in enumerate(each["age"])]
    table = tca.DecisionTable(columns)
    tca.save(found := tca.find_rules(table, "list", objects=True), tmp_path / "rules.json")
    rules = tca.load_rules(tmp_path / "rules.json")
    assert vars(rules) == vars(found) and not rules[-1].conditions
    deciding = [first_match(rules, row) for row in rows_of(columns)]
    for at, rule in enumerate(rules):
        own = [row for row, first in enumerate(deciding) if first == at]
        classes = [columns["class"][row] for row in own]
        assert rule.counts == tuple(map(classes.count, rules.class_sizes))
        assert rule.support == classes.count(rule.decision) == max(rule.counts)
        assert rule.objects == tuple(table.objects[row] for row in own)
    for row, answer in zip(rows_of(new), tca.predict(rules, new)):
        rule = rules[first_match(rules, row)]
        assert (answer.rule, answer.decision, answer.basis) == (rule, rule.decision, "match")
        wanted = (rule.support + 0.5) / (sum(rule.counts) + 1)
        assert answer.probability == pytest.approx(wanted, abs=1e-5)


def test_a_list_is_repeatable():
    one, other = (tca.find_rules(tca.DecisionTable(noisy_columns(1)), "list") for _ in range(2))
    assert list(one) == list(other)


def code_length(premises, meets, labels, price):
    left, length = np.ones(len(labels), bool), price * sum(map(len, premises))
    for premise in [*premises, []]:
        taken = left & meets[list(premise)].all(axis=0)
        left &= ~taken
        length += math.lgamma(taken.sum() + 1)
        for count in np.bincount(labels[taken], minlength=2):
            length -= math.lgamma(count + 0.5) - math.lgamma(0.5)
    return length


@pytest.mark.parametrize("seed", range(5))
def test_annealing_finds_the_least_code_length_of_a_small_case(seed):
    chance = np.random.default_rng(seed)
    meets = chance.random((5, 150)) < 0.5
    labels = ((meets[0] & meets[1] | meets[2]) ^ (chance.random(150) < 0.2)).astype(int)
    search = ListSearch(labels, 2, ListBounds(4, 2), Deadline())
    search.run(search.packed(meets), np.full(5, 1.0), 0.2)
    premises = [each for size in (1, 2) for each in combinations(range(5), size)]
    lists = (each for size in range(4) for each in permutations(premises, size))
    least = min(code_length(each, meets, labels, 1) for each in lists)
    assert code_length(search.best, meets, labels, 1) == pytest.approx(least)


@pytest.mark.parametrize("seed", range(3))
def test_bounds_hold(seed):
    table = tca.DecisionTable(noisy_columns(seed))
    assert len(tca.find_rules(table, max_rules=2)) == 2
    assert {len(rule.conditions) for rule in tca.find_rules(table, max_premise=1)} == {0, 1}
    rules = tca.find_rules(table, min_support="25%")
    assert len(rules) > 1 and min(rule.support for rule in rules[:-1]) >= 100
    assert list(rules) == list(tca.find_rules(table, min_support=100))


def test_bounds_select_among_all_rules_and_are_refused_for_a_cover():
    table = tca.read_table("example:weather")
    wanted = [r for r in tca.find_rules(table, "all") if len(r.conditions) <= 2 and r.support >= 3]
    assert list(tca.find_rules(table, "all", max_premise=2, min_support=3)) == wanted != []
    with pytest.raises(tca.TcaError, match="max_rules plays no part"):
        tca.find_rules(table, "fewest", max_rules=3)


def test_noise_gives_the_largest_class_and_is_called_no_better():
    for seed in range(4):
        table = tca.DecisionTable(noisy_columns(seed, noise=0.5))
        assert len(tca.find_rules(table)) == 1
    result = tca.evaluate(table, folds=3)
    assert not result.beats_baseline and "the rules are no better" in tca.render(result, "text")


def test_a_risk_that_is_nowhere_the_majority_still_gets_its_rule():
    columns = {
        "smoker": ["yes"] * 200 + ["no"] * 800,
        "class": ["ill"] * 60 + ["well"] * 930 + ["ill"] * 10,
    }
    rules = tca.find_rules(tca.DecisionTable(columns))
    assert {rule.counts for rule in rules} == {(60, 140), (10, 790)}
    answers = tca.predict(rules, {"smoker": ["yes", "no"]}, threshold=0.9)
    assert [answer.decision for answer in answers] == ["defer", "well"]
    result = tca.evaluate(tca.DecisionTable(columns))
    assert (result.accuracy, result.baseline, result.balanced_accuracy) == pytest.approx(
        (0.93, 0.93, 0.5)
    )
    assert result.by_class == (("ill", 70, 0, None), ("well", 930, 1, 0.93))
    assert (result.conditions, result.beats_baseline) == (1, False)
    assert result.beats_shares and "no better" not in tca.render(result, "text")
    assert result.baseline_brier == pytest.approx(2 * 0.07 * 0.93)
    risks = [(rule.counts[0] / sum(rule.counts), sum(rule.counts) / 1000) for rule in rules]
    assert result.brier == pytest.approx(sum(2 * p * (1 - p) * n for p, n in risks), rel=0.02)


def smokers():
    classes = ["ill"] * 30 + ["well"] * 70 + ["ill"] * 8 + ["well"] * 392
    return tca.DecisionTable({"smoker": ["yes"] * 100 + ["no"] * 400, "d": classes})


@pytest.mark.parametrize("weight", ["balanced", "ill=5", {"well": 0.2}])
def test_class_weights_change_the_answers_and_not_the_probabilities(weight, tmp_path):
    tca.save(tca.find_rules(smokers(), class_weight=weight), tmp_path / "rules.json")
    yes, no = tca.predict(tca.load_rules(tmp_path / "rules.json"), {"smoker": ["yes", "no"]})
    assert (yes.decision, no.decision) == ("ill", "well")
    assert yes.probability == pytest.approx(0.3, abs=0.01)
    result = tca.evaluate(smokers(), class_weight=weight)
    assert result.confusion == ((30, 8), (70, 392))
    assert result.brier == tca.evaluate(smokers()).brier


def test_a_weighted_class_may_be_absent_from_a_fold():
    table = tca.DecisionTable({"a": ["x", "y"] * 3, "d": [*"pqpqpr"]})
    assert tca.evaluate(table, class_weight="r=9").method == "list"


@pytest.mark.parametrize(
    ("weight", "words"),
    [("even", "balanced"), ("sick=2", "sick"), ("ill=x", "number"), ("ill=0,well=0", "above 0")],
)
def test_bad_class_weights_are_refused(weight, words):
    with pytest.raises(tca.TcaError, match=words):
        tca.find_rules(smokers(), class_weight=weight)


@pytest.mark.parametrize(("size", "method"), [(29, "fewest"), (30, "list")])
def test_auto_goes_by_the_number_of_objects(size, method):
    table = tca.DecisionTable({"a": ["x", "y"] * 15, "d": ["p", "q"] * 15}).take(np.arange(size))
    assert tca.find_rules(table).method == tca.evaluate(table, folds=2).method == method


def test_a_list_without_conditions_does_not_lead_by_how_it_breaks_ties():
    table = tca.DecisionTable({"a": ["x"] * 31, "d": ["p"] * 16 + ["q"] * 15})
    result = tca.evaluate(table, folds=31)
    assert result.brier == result.baseline_brier and not result.beats_shares


def test_on_few_objects_auto_adds_uncertain_rules_for_all_that_is_left():
    for seed in range(1, 80):
        table, _ = table_pair(seed)
        rules, fewest = tca.find_rules(table, objects=True), tca.find_rules(table, "fewest")
        certain = [rule._replace(objects=None) for rule in rules if rule.confidence == 1]
        assert set(fewest) <= set(certain)
        assert {name for rule in rules for name in rule.objects} == set(table.objects)


def test_a_bound_that_the_fewest_rules_of_a_small_table_meet_changes_nothing():
    table = tca.read_table("example:weather")
    assert list(tca.find_rules(table, min_support=2, max_rules=5)) == list(tca.find_rules(table))
    assert tca.find_rules(table, max_rules=4).method == "list"


def test_a_star_meets_no_condition_of_a_list():
    columns = {"x": [at % 50 for at in range(100)] + ["*"] * 30, "y": ["a"] * 100 + ["b"] * 30}
    rules = tca.find_rules(tca.DecisionTable(columns, id="none"), "list")
    assert (str(rules[-1]), rules[-1].counts) == ("-> y=b", (0, 30))
    assert [each.decision for each in tca.predict(rules, {"x": ["*", 7]})] == ["b", "a"]


def test_a_threshold_on_times_with_an_offset_names_its_zone(tmp_path):
    times = [f"2020-01-04 {hour:02}:00:00+08:00" for hour in range(24)]
    table = tca.DecisionTable({"t": times, "y": ["early"] * 13 + ["late"] * 11}, id="none")
    tca.save(tca.find_rules(table, "list"), tmp_path / "rules.json")
    rules = tca.load_rules(tmp_path / "rules.json")
    assert rules[0].conditions[0].value == "2020-01-04 04:00:00 UTC"
    assert [each.decision for each in tca.predict(rules, {"t": times[12:14]})] == ["early", "late"]


def test_the_nearest_rule_names_what_failed():
    rules = tca.find_rules(tca.read_table("example:weather"))
    row = {"outlook": ["foggy"], "humidity": ["high"], "windy": ["?"]}
    (answer,) = tca.predict(rules, row)
    assert (str(answer.rule), answer.failed) == (
        "outlook=sunny, humidity=high -> play=N",
        ("outlook=sunny",),
    )
    assert sum(answer.probabilities) == pytest.approx(1)


def test_a_list_out_of_time_still_decides_and_says_so():
    rules = tca.find_rules(tca.DecisionTable(noisy_columns(0)), timeout=0)
    assert rules.stopped == "timeout" and not rules[-1].conditions


@needs_shared
def test_a_noisy_table_needs_few_conditions():
    result = tca.evaluate(tca.read_table(DATA / "noisy/credit.a.arff"))
    tuned_tree = 0.854
    assert result.accuracy > tuned_tree and result.conditions < 12 and result.beats_baseline
