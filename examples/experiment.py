"""The experimental section of a paper on attribute reduction: all columns, greedy, and shortest.

Gives the size and time of each selection, the accuracy of three classifiers on it, and Friedman's
test, as text and as LaTeX. Selection and scaling see only the training rows of each fold.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np
from scipy.stats import friedmanchisquare, rankdata
from sklearn import datasets
from sklearn.compose import make_column_transformer
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import tca_asp as tca

SELECTORS = ("all", "greedy", "shortest")
CLASSIFIERS = {
    "kNN": KNeighborsClassifier(),
    "SVM": SVC(),
    "tree": DecisionTreeClassifier(random_state=0),
}


def main():
    options = parse_options()
    tables = [(file.stem, tca.read_table(file)) for file in options.files] or bundled_tables()
    for selector in SELECTORS:  # So that no time below includes loading the compiled code.
        select(as_table(*datasets.load_wine(return_X_y=True)), selector, options)
    rows = [
        {"table": name, "selector": selector, **cross_validate(table, selector, options)}
        for name, table in tables
        for selector in SELECTORS
    ]
    sections = {
        f"Means of {options.folds} folds, under {options.relation}; accuracy in percent": rows,
        "Mean ranks by accuracy (1 is best), and Friedman's test": [
            friedman(rows, classifier) for classifier in CLASSIFIERS
        ],
    }
    with options.output.open("w", encoding="utf-8") as output:
        for caption, records in sections.items():
            print(f"{caption}\n{tca.render(records, 'text')}")
            latex = f"\\centering\n\\caption{{{caption}}}\n{tca.render(records, 'latex')}"
            output.write(f"\\begin{{table}}\n{latex}\\end{{table}}\n")


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("files", nargs="*", type=Path, help="decision tables; by default, scikit-learn's")
    add("--relation", choices=["neighborhood", "fuzzy", "dominance"], default="neighborhood")
    add("--radius", type=float, help="of a neighborhood (default: 0.15)")
    add("--folds", type=int, default=10)
    add("--timeout", type=float, default=60, help="seconds for the shortest, in each fold")
    add("-o", "--output", type=Path, default="experiment.tex", help="default: %(default)s")
    options = parser.parse_args()
    if options.radius is None:
        relations = {each.name: each for each in (tca.Neighborhood, tca.Fuzzy, tca.Dominance)}
        options.relation = relations[options.relation]()
    elif options.relation == "neighborhood":
        options.relation = tca.Neighborhood(options.radius)
    else:
        parser.error("--radius goes only with --relation neighborhood")
    return options


def bundled_tables():
    X, progress = datasets.load_diabetes(return_X_y=True)
    return [
        ("iris", as_table(*datasets.load_iris(return_X_y=True))),
        ("wine", as_table(*datasets.load_wine(return_X_y=True))),
        ("wdbc", as_table(*datasets.load_breast_cancer(return_X_y=True))),
        ("digits", as_table(*datasets.load_digits(return_X_y=True))),
        ("diabetes", as_table(X, progress > np.median(progress))),
    ]


def as_table(X, y):
    return tca.DecisionTable({**{f"x{at}": cells for at, cells in enumerate(X.T)}, "class": y})


def cross_validate(table, selector, options):
    folds = StratifiedKFold(options.folds, shuffle=True, random_state=0)
    results, proofs = [], 0
    for train, test in folds.split(table.labels, table.labels):
        training = table.take(train)
        start = time.perf_counter()
        names, is_proven = select(training, selector, options)
        seconds = time.perf_counter() - start
        scores = [accuracy(each, table, names, train, test) for each in CLASSIFIERS.values()]
        results.append([len(names), seconds, *scores])
        proofs += is_proven
    size, seconds, *scores = np.mean(results, axis=0)
    return {
        "columns": round(size, 1),
        "proven": f"{proofs} of {options.folds}" if selector == "shortest" else "",
        "seconds": round(seconds, 3),
        **{name: round(100 * score, 2) for name, score in zip(CLASSIFIERS, scores)},
    }


def select(table, selector, options):
    """The names of the columns to keep, and whether they are proven to be the fewest."""
    if selector == "all":
        return table.attributes, False
    shortest = {"shortest": True, "limit": 1, "timeout": options.timeout}
    query = shortest if selector == "shortest" else {"greedy": True}
    found = tca.find_reducts(table, relation=options.relation, **query)
    names = found[0].attributes if found else table.attributes
    return names, found.lower_bound == len(names)


def accuracy(classifier, table, names, train, test):
    kept = [at for at, name in enumerate(table.attributes) if name in names]
    categories = [at for at in kept if table.conditions[at].schema.type == "category"]
    numbers = [at for at in kept if at not in categories]
    columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories),
        (make_pipeline(SimpleImputer(keep_empty_features=True), MinMaxScaler()), numbers),
    )
    model = make_pipeline(columns, classifier) if kept else DummyClassifier()
    X, y = table.numbers(), table.labels
    return model.fit(X[train], y[train]).score(X[test], y[test])


def friedman(rows, classifier):
    """Do the selectors differ, over all tables? The test needs two tables, and some difference."""
    scores = np.reshape([row[classifier] for row in rows], (-1, len(SELECTORS)))
    ranks = rankdata(-scores, axis=1).mean(axis=0).round(2)
    can_test = len(scores) > 1 and np.ptp(scores, axis=1).any()
    test = np.round(friedmanchisquare(*scores.T), 3) if can_test else ("", "")
    return dict(zip(["classifier", *SELECTORS, "statistic", "p"], [classifier, *ranks, *test]))


if __name__ == "__main__":
    try:
        main()
    except (tca.TcaError, ValueError, OSError) as error:  # scikit-learn refuses with ValueError.
        sys.exit(f"error: {error}")
