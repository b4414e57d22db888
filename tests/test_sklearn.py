import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import ROOT

import tca_asp as tca
from tca_asp.rules.lists.weights import weighted_rows
from tca_asp.sklearn import ReductSelector, RuleClassifier


@parametrize_with_checks(
    [RuleClassifier(), ReductSelector(), ReductSelector(relation=tca.Fuzzy(), greedy=True)]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_pipeline_on_a_data_frame():
    frame = pd.read_csv(ROOT / "examples/data/weather.csv", index_col=0)
    X, y = frame.drop(columns="play"), frame["play"].map({"N": "?", "P": "go"})
    model = make_pipeline(ReductSelector(cost={"temperature": 5}), RuleClassifier()).set_output(
        transform="pandas"
    )
    assert model.fit(X, y).score(X, y) == 1
    assert list(model[0].get_feature_names_out()) == ["outlook", "humidity", "windy"]
    assert str(model[1].explain(model[0].transform(X))[2].rule) == "outlook=overcast -> class=go"
    assert len(cross_val_score(model, X, y, cv=2, error_score="raise")) == 2


def test_columns_of_mixed_types_and_classes_that_look_alike():
    X = pd.DataFrame({"c": pd.Categorical(list("abba")), "b": [True, False, True, False]})
    y = ["1.1", "1.10", "1,000", "1.1"]
    assert list(RuleClassifier().fit(X, y).predict(X)) == y


def patients(size=400, seed=0):
    """Columns of every type. Only `smokes` and `ward` bear on the class."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "patient": [f"p{seed}-{at}" for at in range(size)],
            "ward": pd.Categorical(random.choice(list("abc"), size)),
            "smokes": random.random(size) < 0.5,
            "town": pd.array(random.choice(["Ayr", "Ely", None], size), "string"),
            "visits": pd.array(random.choice([1, 2, 30, None], size), "Int64"),
            "insured": pd.array(random.choice([True, False, None], size), "boolean"),
            "weight": np.where(random.random(size) < 0.1, np.nan, random.normal(70, 9, size)),
        }
    )
    is_ill = (X["smokes"] & (X["ward"] != "a")) ^ (random.random(size) < 0.1)
    return X, np.where(is_ill, "ill", "well")


def test_by_default_the_selector_keeps_what_matters_and_pipes_a_mixed_frame():
    model = make_pipeline(ReductSelector(), RuleClassifier()).fit(*patients())
    assert (model[0].method_, model[0].reduct_) == ("select", ("ward", "smokes"))
    X, y = patients(seed=1)
    assert model[0].transform(X).equals(X[["ward", "smokes"]])
    assert {each.column for rule in model[1].rules_ for each in rule.conditions} == {
        *X.columns[1:3]
    }
    assert pickle.loads(pickle.dumps(model)).score(X, y) > 0.85


@pytest.mark.parametrize(
    "options", [{"method": "reduct"}, {"beta": 1}, {"preserve": "upper"}, {"shortest": True}]
)
def test_a_reduct_option_asks_for_a_reduct(options):
    X, y = patients()
    X = X.drop(columns="patient")
    model = make_pipeline(ReductSelector(**options), RuleClassifier("fewest")).fit(X, y)
    table = tca.DecisionTable(X.assign(y=y), "y", id="none")
    assert model[0].method_ == "reduct"
    assert tca.check_reduct(table, model[0].reduct_)
    assert model.score(X, y) > 0.95
    assert len(model.predict(patients(seed=1)[0].drop(columns="patient"))) == len(X)


def test_a_pipeline_whose_selector_keeps_nothing_answers_the_largest_class():
    X, y = patients()
    X = X.drop(columns=["ward", "smokes"])
    model = make_pipeline(ReductSelector(method="select"), RuleClassifier()).fit(X, y)
    assert model[0].reduct_ == ()
    assert list(model.predict(X)) == ["well"] * len(X)
    assert model.predict_proba(X)[0, 0] == pytest.approx((y == "ill").mean(), abs=0.01)


def test_a_grid_search_over_the_bounds():
    model = make_pipeline(ReductSelector(method="select"), RuleClassifier(max_premise=2))
    grid = {"ruleclassifier__max_rules": [1, 3], "ruleclassifier__min_support": [0.1]}
    search = GridSearchCV(model, grid, cv=2, scoring="neg_log_loss", error_score="raise")
    rules = search.fit(*patients()).best_estimator_[1].rules_
    assert 1 < len(rules) <= 3
    assert all(len(rule.conditions) <= 2 and sum(rule.counts) >= 40 for rule in rules)


@pytest.mark.parametrize("class_weight", ["balanced", {"rare": 8}])
def test_class_weights_turn_the_rules_that_predict(class_weight):
    random = np.random.default_rng(0)
    X = pd.DataFrame({"a": random.choice(list("xyz"), 900), "b": random.random(900)})
    y = np.where(random.random(900) < np.where(X["a"] == "x", 0.3, 0.02), "rare", "common")
    plain = RuleClassifier("list").fit(X, y)
    model = clone(plain).set_params(class_weight=class_weight).fit(X, y)
    assert (plain.predict(X)[y == "rare"] == "rare").mean() < 0.2
    assert (model.predict(X)[y == "rare"] == "rare").mean() > 0.8
    assert [rule.counts for rule in model.rules_] == [rule.counts for rule in plain.rules_]
    assert [each.rule.decision for each in model.explain(X)] == list(model.predict(X))
    assert [each.decision for each in tca.predict(model.rules_, X)] == list(model.predict(X))


def test_a_class_without_weight_is_never_predicted():
    X, y = patients()
    model = RuleClassifier().fit(X, y, sample_weight=y == "well")
    assert model.predict_proba(X[:2]).tolist() == [[0, 1], [0, 1]]


def test_weights_with_fractions_keep_their_proportions_and_add_no_rows():
    random = np.random.default_rng(0)
    for scale in (1e-9, 1, 1e9):
        weights, labels = (
            random.random(500) * (random.random(500) < 0.8),
            random.integers(0, 3, 500),
        )
        taken = np.bincount(weighted_rows(weights * scale, labels), minlength=500)
        assert taken.sum() <= np.count_nonzero(weights)
        assert np.abs(taken - weights / weights.sum() * taken.sum()).max() < 1
    assert list(weighted_rows(np.full(500, 0.002), labels)) == list(range(500))
    assert len(weighted_rows(np.full(500, 1e12), labels)) == 1_000_000


@pytest.mark.parametrize("selecting", [{}, {"method": "select"}, {"shortest": True}])
@pytest.mark.parametrize("method", ["auto", "list", "fewest"])
def test_a_timeout_leaves_a_model_that_says_it_is_partial(selecting, method):
    X, y = patients()
    selector = ReductSelector(timeout=0, **selecting)
    model = make_pipeline(selector, RuleClassifier(method, timeout=0))
    with pytest.warns(ConvergenceWarning, match="partial"):
        model.fit(X, y)
    assert selector.reduct_
    assert not selector.complete_
    assert not model[1].complete_
    assert not model[1].rules_.complete
    assert model.score(X, y) >= (y == "well").mean()


@pytest.mark.parametrize(
    ("estimator", "weights", "words"),
    [
        (RuleClassifier("fewest", class_weight="balanced"), None, "goes with list"),
        (RuleClassifier(class_weight="even"), None, "balanced"),
        (RuleClassifier(class_weight={"ill": -1}), None, "0 or more"),
        (RuleClassifier(), -1, "negative"),
        (ReductSelector(method="select", shortest=True), None, "do not go with"),
        (ReductSelector(method="select", relation="fuzzy"), None, "do not go with"),
        (ReductSelector(greedy=True, shortest=True), None, "greedy search"),
        (ReductSelector(greedy="no"), None, "True or False"),
        (ReductSelector(shortest=""), None, "True or False"),
        (ReductSelector(relation="near"), None, "neighborhood"),
        (ReductSelector(relation="dominance"), None, "order"),
    ],
)
def test_bad_parameters_are_refused(estimator, weights, words):
    with pytest.raises(tca.TcaError, match=words):
        estimator.fit(*patients(), sample_weight=weights)


def test_the_default_selector_keeps_columns_that_each_matter_in_few_rows():
    X = np.random.default_rng(0).choice(list("abcd"), (600, 7))
    y = (X[:, :6] == "a").reshape(-1, 3, 2).all(axis=2).any(axis=1)
    selector = ReductSelector().fit(X, y)
    assert len(selector.selection_) < 6
    assert list(selector.get_support(indices=True)) == list(range(6))


def test_the_selector_keeps_no_row_numbers_of_a_sorted_table():
    y = np.arange(200) // 100
    X = np.column_stack([np.arange(200), y ^ (np.arange(200) % 10 == 0)])
    assert ReductSelector(method="select").fit(X, y).get_support().tolist() == [False, True]


def test_the_selector_shows_the_greedy_steps_and_the_proven_bound():
    X, y = load_breast_cancer(return_X_y=True)
    greedy = ReductSelector(relation="neighborhood", greedy=True).fit(X, y)
    assert (len(greedy.steps_), greedy.steps_[-1].measure, greedy.lower_bound_) == (12, 1, None)
    assert set(greedy.reduct_) == {step.column for step in greedy.steps_ if step.kept}
    shortest = ReductSelector(relation="neighborhood", shortest=True).fit(X, y)
    assert shortest.transform(X).shape[1] == shortest.lower_bound_ == 9 and shortest.complete_


def test_the_selector_passes_on_epsilon_and_learns_no_cuts(monkeypatch):
    monkeypatch.setattr("tca_asp.schema.discretize.cut", None)
    selector = ReductSelector(relation=tca.Neighborhood(0.2), epsilon=0.05, greedy=True)
    selector.fit(*load_wine(return_X_y=True, as_frame=True))
    wanted = "proline color_intensity flavanoids alcohol nonflavanoid_phenols magnesium"
    assert [step.column for step in selector.steps_] == wanted.split()


GRADES = pd.CategoricalDtype(["low", "mid", "high", "unseen"], ordered=True)


@pytest.mark.parametrize(
    ("y", "kept"),
    [
        ([2, 10, 11], "rising"),
        (["a", "b", "c"], "rising"),
        (["low", "mid", "high"], "alphabetical"),
        (pd.Categorical(["low", "mid", "high"], ["low", "mid", "high"]), "alphabetical"),
        (pd.Series(["low", "mid", "high"], dtype=GRADES), "rising"),
        (pd.Categorical([3, 2, 1], [3, 2, 1], ordered=True), "rising"),
        (pd.Categorical([True, True, False], [True, False], ordered=True), "rising"),
        ([True, True, False], "alphabetical"),
        (["N", "Y", "?"], "alphabetical"),
    ],
)
def test_dominance_takes_the_order_of_the_classes(y, kept):
    X = pd.DataFrame({"rising": [1, 2, 3], "alphabetical": [2, 3, 1]})
    assert ReductSelector(relation="dominance", shortest=True).fit(X, y).reduct_ == (kept,)


def test_a_grid_search_over_relations():
    X, y = load_wine(return_X_y=True)
    relations = [None, "fuzzy", tca.Neighborhood(0.1), tca.Dominance(lower_is_better=["x0"])]
    model = make_pipeline(ReductSelector(greedy=True), KNeighborsClassifier())
    grid = {"reductselector__relation": relations}
    search = GridSearchCV(model, grid, cv=2, error_score="raise").fit(X, y)
    assert len(set(search.cv_results_["mean_test_score"])) > 1
    for relation in relations:
        fitted = ReductSelector(relation=relation, greedy=True).fit(X, y)
        copy = pickle.loads(pickle.dumps(fitted))
        assert copy.steps_ == fitted.steps_ != ()
        assert clone(copy).get_params() == fitted.get_params()
