"""Rules as a scikit-learn classifier, and reducts as a feature selector (the `sklearn` extra)."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np

import tca_asp
from tca_asp.data.bits import Flags
from tca_asp.data.errors import check_choice, optional_module
from tca_asp.data.frames import is_frame, to_sheet
from tca_asp.data.names import handles
from tca_asp.data.sheet import TEXT, Declared, RawColumn, Sheet
from tca_asp.data.table import DecisionTable
from tca_asp.rules.methods import predicting_methods

optional_module("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.feature_selection import SelectorMixin  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import (  # noqa: E402
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

_ANY_CELLS = {"dtype": None, "ensure_all_finite": "allow-nan"}


class _TableEstimator(BaseEstimator):  # type: ignore[misc]
    """Takes columns of any type. Every column is a feature: none is guessed to be an identifier."""

    missing: str | None
    discretize: str | None

    def _table(self, X: Any, y: Any) -> DecisionTable:
        # scikit-learn's own check would force a frame's columns into one type.
        array, y = validate_data(self, X, y, skip_check_array=is_frame(X), **_ANY_CELLS)
        check_consistent_length(array, y := column_or_1d(y, warn=True))
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        features = self._sheet(array)
        # A class called `?` must not be missing, nor may two classes be spelt alike.
        texts = (str(label).strip() for label in self.classes_)
        names = handles([repr(text) if text in ("", "?", "*") else text for text in texts])
        name = "class"
        while name in (column.name for column in features.columns):
            name += "_"
        target = RawColumn(name, np.array(names, TEXT), labels, Declared("category"))
        sheet = replace(features, columns=(*features.columns, target))
        table = DecisionTable(
            sheet, [name], id="none", missing=self.missing, discretize=self.discretize
        )
        self._positions = {
            table.classes[own]: int(theirs) for own, theirs in set(zip(table.labels, labels))
        }
        return table

    def _sheet(self, array: Any) -> Sheet:
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(array.shape[1])])
        return to_sheet(array, list(names))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        return tags


class RuleClassifier(ClassifierMixin, _TableEstimator):  # type: ignore[misc]
    """Classifies with the rules of `find_rules`, which are in `rules_` after fitting."""

    def __init__(
        self,
        method: str = "fewest",
        *,
        discretize: str | None = None,
        missing: str | None = None,
        min_confidence: float | None = None,
    ) -> None:
        self.method = method
        self.discretize = discretize
        self.missing = missing
        self.min_confidence = min_confidence

    def fit(self, X: Any, y: Any) -> Self:
        check_choice(self.method, "method", predicting_methods())
        self.rules_ = tca_asp.find_rules(
            self._table(X, y), self.method, min_confidence=self.min_confidence
        )
        return self

    def explain(self, X: Any) -> Any:
        """The predictions, each with the rule behind it."""
        check_is_fitted(self)
        array = validate_data(self, X, reset=False, skip_check_array=is_frame(X), **_ANY_CELLS)
        return tca_asp.predict(self.rules_, self._sheet(array), id="none")

    def predict(self, X: Any) -> Any:
        answers = self.explain(X)
        return self.classes_[[self._positions[answer.decision] for answer in answers]]


class ReductSelector(SelectorMixin, _TableEstimator):  # type: ignore[misc]
    """Keeps the columns of one reduct: any, the `shortest`, or the cheapest under `cost`."""

    def __init__(
        self,
        beta: float = 1,
        *,
        preserve: str = "upper",
        shortest: bool = False,
        cost: Mapping[str, float] | None = None,
        discretize: str | None = None,
        missing: str | None = None,
    ) -> None:
        self.beta = beta
        self.preserve = preserve
        self.shortest = shortest
        self.cost = cost
        self.discretize = discretize
        self.missing = missing

    def fit(self, X: Any, y: Any) -> Self:
        table = self._table(X, y)
        found = tca_asp.find_reducts(
            table, self.beta, self.preserve, shortest=self.shortest, cost=self.cost, limit=1
        )
        self.reduct_ = found[0].attributes
        features = table.schema.columns[:-1]
        self.support_: Flags = np.array([column.name in self.reduct_ for column in features])
        return self

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_
