"""The default rules against scikit-learn's decision tree on the same folds, and the ways to cut."""

import sys
from statistics import fmean

import numpy as np
from inputs import DATA
from publish import publish, table
from sklearn.datasets import load_breast_cancer
from sklearn.tree import DecisionTreeClassifier

import tca_asp as tca
from tca_asp.rules.evaluation import stratified_folds

TABLES = "zoo lymph vote breast-w tic-tac-toe car soybean mushroom iris wine".split()  # noqa: SIM905
METHODS = ["discern", "mdl", "quantile", "width"]


def tree(data):
    """Its accuracy and leaves. Categories are one-hot, missing ones too; measurements stay numbers."""
    features = np.column_stack(
        [
            column.codes[:, None] == np.unique(column.codes)
            if column.measured is None
            else column.numbers()
            for column in data.settled.uncut
        ]
    )
    folds, scores, leaves = stratified_folds(data.labels, 10, 0), [], []
    for fold in range(10):
        model = DecisionTreeClassifier(random_state=0).fit(
            features[folds != fold], data.labels[folds != fold]
        )
        scores.append(model.score(features[folds == fold], data.labels[folds == fold]))
        leaves.append(model.get_n_leaves())
    return 100 * fmean(scores), fmean(leaves)


def with_means(rows, digits):
    means = ["**mean**", *(fmean(column) for column in list(zip(*rows))[1:])]
    return [
        [name, *(f"{value:.{digits}f}" for value in values)] for name, *values in [*rows, means]
    ]


def accuracy():
    rows = []
    for name in TABLES:
        data = tca.read_table(DATA / f"tables/{name}.arff")
        ours, (score, leaves) = tca.evaluate(data), tree(data)
        rows.append([name, 100 * ours.accuracy, score, ours.rules, leaves])
    return table(["Table", "Rules, %", "Tree, %", "Rules", "Leaves"], with_means(rows, 1))


def cuts():
    sources = {
        name: lambda method, name=name: tca.read_table(
            DATA / f"tables/{name}.arff", discretize=method
        )
        for name in ("iris", "wine", "hepatitis")
    }
    frame = load_breast_cancer(as_frame=True).frame.iloc[:, [*range(10), -1]]
    sources["wdbc, first ten columns"] = lambda method: tca.DecisionTable(frame, discretize=method)
    rows = [
        [
            name,
            *(
                100 * fmean(tca.evaluate(read(method), seed=seed).accuracy for seed in range(3))
                for method in METHODS
            ),
        ]
        for name, read in sources.items()
    ]
    return table(["Table", *(f"`{method}`" for method in METHODS)], with_means(rows, 1))


if __name__ == "__main__":
    if not DATA.is_dir():
        sys.exit("the UCI tables are not in ../shared/data")
    for section in (accuracy, cuts):
        publish(section.__name__, section())
