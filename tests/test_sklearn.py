import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks
from support import ROOT

from tca_asp.sklearn import ReductSelector, RuleClassifier


@parametrize_with_checks([RuleClassifier(), ReductSelector()])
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
