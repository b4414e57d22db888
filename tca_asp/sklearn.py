"""Rules as a scikit-learn classifier, and reducts as a feature selector (the `sklearn` extra)."""

import warnings
from collections.abc import Mapping, Sized
from dataclasses import replace
from typing import Any, Self

import numpy as np

import tca_asp
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, check_choice, optional_module
from tca_asp.bits.sets import Flags, Floats, Ints
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import handles
from tca_asp.rough.numeric import Relation
from tca_asp.rules.auto import FEW_OBJECTS
from tca_asp.rules.lists.weights import by_name, weighed, weighted_rows
from tca_asp.rules.methods import AUTO, predicting_methods
from tca_asp.rules.prediction import Prediction, Predictions
from tca_asp.schema.frames import is_frame, to_sheet
from tca_asp.schema.options import Choices
from tca_asp.schema.sheet import TEXT, Declared, RawColumn, Sheet
from tca_asp.schema.variety import numbers_rows, why_texts_are_names
from tca_asp.selection.missed_columns import missed_columns

optional_module("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.exceptions import ConvergenceWarning  # noqa: E402
from sklearn.feature_selection import SelectorMixin  # noqa: E402
from sklearn.utils import _safe_indexing  # noqa: E402
from sklearn.utils.class_weight import compute_class_weight  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import (  # noqa: E402
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

_ANY_CELLS = {"dtype": None, "ensure_all_finite": "allow-nan"}
_LEAD = 1e-9
"""Of weighted classes that tie, the one that a rule concludes is so much more probable."""


class _TableEstimator(BaseEstimator):  # type: ignore[misc]
    """Takes columns of any type. Every column is a feature: none is taken to name the objects."""

    missing: str | None
    discretize: str | None

    def _table(
        self, X: Any, y: Any, sample_weight: Any, *, for_relation: bool = False
    ) -> DecisionTable:
        # scikit-learn's own check would force a frame's columns into one type.
        array, plain_y = validate_data(self, X, y, skip_check_array=is_frame(X), **_ANY_CELLS)
        check_consistent_length(array, plain_y := column_or_1d(plain_y, warn=True))
        check_classification_targets(plain_y)
        self.classes_, labels = np.unique(plain_y, return_inverse=True)
        features = self._sheet(array)
        # A class called `?` must not be missing, nor may two classes be spelt alike.
        texts = (str(label).strip() for label in self.classes_)
        names = handles([repr(text) if text in ("", "?", "*") else text for text in texts])
        name = "class"
        while name in (column.name for column in features.columns):
            name += "_"
        order = tuple(names[at] for at in _worst_first(y, labels)) if for_relation else None
        target = RawColumn(name, np.array(names, TEXT), labels, Declared("category", order=order))
        sheet = replace(features, columns=(*features.columns, target))
        if sample_weight is not None:
            rows = weighted_rows(_checked_weights(sample_weight, len(labels)), labels)
            sheet, labels = sheet.take(rows), labels[rows]
        choices = Choices(
            [name],
            id="none",
            missing=self.missing,
            discretize=self.discretize,
            for_relation=for_relation,
        )
        table = DecisionTable.from_sheet(sheet, choices)
        self._positions: Ints = np.zeros(table.class_count, int)
        """Where each of the table's classes is in `classes_`."""
        self._positions[table.labels] = labels
        return table

    def _sheet(self, array: Any) -> Sheet:
        names = getattr(self, "feature_names_in_", [f"x{at}" for at in range(array.shape[1])])
        return to_sheet(array, list(names))

    def _note_completeness(self, stopped: str | None) -> None:
        self.complete_ = stopped != "timeout"
        if not self.complete_:
            text = f"{type(self).__name__} was stopped by its timeout, so its model is partial"
            warnings.warn(text, ConvergenceWarning, stacklevel=3)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.target_tags.required = True
        return tags


def _worst_first(y: Any, labels: Ints) -> Ints:
    """The labels in the order of `y` if it is an ordered categorical, and else in their own."""
    classes, rows = np.unique(labels, return_index=True)
    if isinstance(y, Sized):
        (column,) = to_sheet(y if is_frame(y) else {"y": y}).columns
        if order := column.declared.order:
            texts = column.spellings()
            return np.argsort([order.index(texts[code]) for code in column.codes[rows]])
    return classes


def _checked_weights(given: Any, size: int) -> Floats:
    given = np.full(size, given) if np.isscalar(given) else given
    weights: Floats = check_array(given, ensure_2d=False, dtype=float, input_name="sample_weight")
    if weights.shape != (size,):
        raise TcaError(f"sample_weight must have the shape {(size,)}, not {weights.shape}")
    if weights.min() < 0 or not weights.any():
        raise TcaError("no sample_weight may be negative, and not all may be zero")
    return weights


class RuleClassifier(ClassifierMixin, _TableEstimator):  # type: ignore[misc]
    """Classifies with the rules of `find_rules`, which are in `rules_` after fitting.

    Args:
        method, min_confidence, max_premise, min_support, max_rules: As for `find_rules`.
        discretize, missing: As for `DecisionTable`.
        class_weight: A weight for each class, or `"balanced"`. The rules are then a list, and each
            concludes the class that weighs most among its rows.
        timeout: After so many seconds, keep the rules so far, warn, and set `complete_` to False.
    """

    def __init__(
        self,
        method: str = AUTO,
        *,
        discretize: str | None = None,
        missing: str | None = None,
        min_confidence: float | None = None,
        max_premise: int | None = None,
        min_support: float | None = None,
        max_rules: int | None = None,
        class_weight: Mapping[Any, float] | str | None = None,
        timeout: float | None = None,
    ) -> None:
        self.method = method
        self.discretize = discretize
        self.missing = missing
        self.min_confidence = min_confidence
        self.max_premise = max_premise
        self.min_support = min_support
        self.max_rules = max_rules
        self.class_weight = class_weight
        self.timeout = timeout

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Whole sample weights repeat their rows. Others resample them."""
        check_choice(self.method, "method", predicting_methods())
        deadline = Deadline(self.timeout)
        table = self._table(X, y, sample_weight)
        weights = None if self.class_weight is None else self._class_weights(table)
        self.rules_ = tca_asp.find_rules(
            table,
            self.method,
            min_confidence=self.min_confidence,
            max_premise=self.max_premise,
            min_support=self.min_support,
            max_rules=self.max_rules,
            class_weight=weights,
            timeout=deadline.remaining,
        )
        self._weighted_chances = None
        if weights is not None:
            masses = weighed(np.array([rule.counts for rule in self.rules_]), table, weights)
            concluded = [table.classes.index(rule.decision or "") for rule in self.rules_]
            masses[np.arange(len(masses)), concluded] *= 1 + _LEAD
            self._weighted_chances = masses / masses.sum(axis=1, keepdims=True)
        self._note_completeness(self.rules_.stopped)
        return self

    def _class_weights(self, table: DecisionTable) -> dict[str, float] | str:
        """The keys are labels of `y`, which the table may spell otherwise."""
        if not isinstance(self.class_weight, Mapping):
            return by_name(table, str(self.class_weight))
        given = compute_class_weight(
            dict(self.class_weight), classes=self.classes_, y=self.classes_
        )
        return by_name(table, dict(zip(table.classes, given[self._positions].tolist())))

    def explain(self, X: Any) -> Predictions:
        """The predictions, each with the rule behind it."""
        check_is_fitted(self)
        array = validate_data(self, X, reset=False, skip_check_array=is_frame(X), **_ANY_CELLS)
        answers = tca_asp.predict(self.rules_, self._sheet(array), id="none")
        if self._weighted_chances is None:
            return answers
        by_number = dict(enumerate(map(tuple, self._weighted_chances.tolist()), 1))

        def weighted(answer: Prediction) -> Prediction:
            chances = by_number[answer.number or 0]
            return answer._replace(probability=max(chances), probabilities=chances)

        return replace(answers, items=tuple(map(weighted, answers)))

    def predict_proba(self, X: Any) -> Floats:
        """For each row, the probability of each of `classes_`."""
        answers = self.explain(X)
        chances = np.zeros((len(answers), len(self.classes_)))
        if answers:
            chances[:, self._positions] = [answer.probabilities for answer in answers]
        return chances

    def predict(self, X: Any) -> Any:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class ReductSelector(SelectorMixin, _TableEstimator):  # type: ignore[misc]
    """Keeps the columns of one reduct, or those of `select_columns`. They are named in `reduct_`.

    Args:
        beta, preserve, relation, epsilon, greedy, shortest, cost: As for `find_reducts`, whose
            `steps` and `lower_bound` are then in `steps_` and `lower_bound_`. Any of them asks for a
            reduct. Dominance orders the classes as `classes_`, or as an ordered categorical `y`.
        method: `reduct`, `select`, or `auto`, which selects from 30 rows on,
            and adds a rule list's columns if it predicts far worse without them.
            `method_` says which it was, and `selection_` holds the result of `select`.
        discretize, missing: As for `DecisionTable`.
        timeout: After so many seconds, keep the best columns so far, or all if none is found yet;
            warn, and set `complete_` to False.
    """

    def __init__(
        self,
        beta: float | None = None,
        *,
        preserve: str | None = None,
        relation: Relation | str | None = None,
        epsilon: float | None = None,
        greedy: bool = False,
        shortest: bool = False,
        cost: Mapping[str, float] | None = None,
        method: str = AUTO,
        discretize: str | None = None,
        missing: str | None = None,
        timeout: float | None = None,
    ) -> None:
        self.beta = beta
        self.preserve = preserve
        self.relation = relation
        self.epsilon = epsilon
        self.greedy = greedy
        self.shortest = shortest
        self.cost = cost
        self.method = method
        self.discretize = discretize
        self.missing = missing
        self.timeout = timeout

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Whole sample weights repeat their rows. Others resample them."""
        check_choice(self.method, "method", [AUTO, "reduct", "select"])
        deadline = Deadline(self.timeout)
        table = self._table(X, y, sample_weight, for_relation=self.relation is not None)
        self.method_ = self._method_for(table)
        self.selection_: tca_asp.Selection | None = None
        self.steps_: tuple[tca_asp.GreedyStep, ...] = ()
        self.lower_bound_: int | None = None
        find = self._selected if self.method_ == "select" else self._reduct
        kept, stopped = find(table, deadline)
        self._note_completeness(stopped)
        if not kept and not self.complete_:
            kept = set(table.attributes)
        self.reduct_ = tuple(name for name in table.attributes if name in kept)
        features = table.schema.columns[:-1]
        self.support_: Flags = np.array([column.name in kept for column in features], bool)
        return self

    def _selected(self, table: DecisionTable, deadline: Deadline) -> tuple[set[str], str | None]:
        # Names and serial numbers can shorten the code, but say nothing about new rows.
        naming = [numbers_rows(each) or why_texts_are_names(each) for each in table.settled.uncut]
        table = table.take_conditions([at for at, names in enumerate(naming) if not names])
        self.selection_ = found = tca_asp.select_columns(table, timeout=deadline.remaining)
        kept = set(found.columns)
        try:
            if self.method == AUTO:
                kept |= missed_columns(table, kept, deadline)
        except TimeLimit:
            return kept, "timeout"
        return kept, found.stopped

    def _reduct(self, table: DecisionTable, deadline: Deadline) -> tuple[set[str], str | None]:
        found = tca_asp.find_reducts(
            table,
            1 if self.beta is None else self.beta,
            self.preserve,
            relation=self.relation,
            epsilon=self.epsilon,
            greedy=self.greedy,
            shortest=self.shortest,
            cost=self.cost,
            limit=None if self.greedy else 1,
            timeout=deadline.remaining,
        )
        self.steps_, self.lower_bound_ = found.steps, found.lower_bound
        return set(found[0].attributes if found else ()), found.stopped

    def _method_for(self, table: DecisionTable) -> str:
        values = self.beta, self.preserve, self.relation, self.epsilon, self.cost
        has_flag = any(flag not in (None, False) for flag in (self.greedy, self.shortest))
        if has_flag or any(value is not None for value in values):
            if self.method == "select":
                names = "beta, preserve, relation, epsilon, greedy, shortest and cost"
                raise TcaError(f"{names} do not go with method='select'")
            return "reduct"
        if self.method != AUTO:
            return self.method
        return "reduct" if len(table) < FEW_OBJECTS else "select"

    def transform(self, X: Any) -> Any:
        """The columns that are kept. A frame stays one, so that they keep their names and types."""
        if not is_frame(X):
            return super().transform(X)
        kept = self.get_support(indices=True)
        validate_data(self, X, reset=False, skip_check_array=True)
        return _safe_indexing(X, kept, axis=1)

    def _get_support_mask(self) -> Flags:
        check_is_fitted(self)
        return self.support_
