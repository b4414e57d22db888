"""Other learners on the folds of `tca evaluate`. Each gives its accuracy and its conditions."""

import warnings
from functools import partial
from statistics import fmean

import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier
from wittgenstein import RIPPER

from tca_asp.rules.folds import stratified_folds

PRUNING = {
    "ccp_alpha": [0, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05],
    "min_samples_leaf": [1, 5, 20],
}


def cross_validated(learner, data):
    """The mean accuracy in percent, and the mean number of conditions in a model."""
    folds, scores, sizes = stratified_folds(data.labels, 10, 0), [], []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for fold in range(10):
            answers, size = learner(data, folds != fold)
            scores.append(np.mean(answers == data.labels[folds == fold]))
            sizes.append(size)
    return 100 * fmean(scores), fmean(sizes)


def _tree(data, training, *, tuned=False):
    """Categories are one-hot, missing ones too; measurements stay numbers."""
    features = np.column_stack(
        [
            column.codes[:, None] == np.unique(column.codes)
            if column.measured is None
            else column.numbers()
            for column in data.settled.uncut
        ]
    )
    model = DecisionTreeClassifier(random_state=0)
    if tuned:
        search = GridSearchCV(model, PRUNING, cv=5).fit(features[training], data.labels[training])
        model = search.best_estimator_
    else:
        model.fit(features[training], data.labels[training])
    is_leaf = model.tree_.children_left < 0
    return model.predict(features[~training]), (model.tree_.compute_node_depths() - 1)[
        is_leaf
    ].sum()


def _ripper(data, training):
    """As Cohen does for many classes: from the rarest on, each against those that are left."""
    frame = pd.DataFrame(
        {
            f"c{at}": pd.Series(column.codes.astype(str), dtype=object)
            if column.measured is None
            else column.numbers()
            for at, column in enumerate(data.settled.uncut)
        }
    )
    *rarer, commonest = np.bincount(data.labels[training]).argsort(kind="stable")
    left, answers, size = training.copy(), np.full(np.sum(~training), -1), 0
    for label in rarer:
        if (data.labels[left] == label).any():
            model = RIPPER(random_state=0)
            model.fit(frame[left], (data.labels[left] == label).astype(int), pos_class=1)
            answers[(answers < 0) & np.array(model.predict(frame[~training]), bool)] = label
            size += model.ruleset_.count_conds()
            left &= data.labels != label
    return np.where(answers < 0, commonest, answers), size


tree = partial(cross_validated, _tree)
tuned_tree = partial(cross_validated, partial(_tree, tuned=True))
ripper = partial(cross_validated, _ripper)
