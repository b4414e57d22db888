"""The columns that a selection misses, because each matters only in some of the rows."""

from collections.abc import Collection

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.data.table import DecisionTable
from tca_asp.rules.evaluation import evaluate
from tca_asp.rules.find import find_rules
from tca_asp.rules.folds import is_clear_lead
from tca_asp.schema import discretize

_FOLDS, _MOST_ROWS = 3, 5_000
_LARGE_LOSS = 0.05
"""A smaller loss of accuracy is not worth the risk, since a list may use a random column."""


def missed_columns(table: DecisionTable, kept: Collection[str], deadline: Deadline) -> set[str]:
    """The other columns of a rule list, if it predicts far better than one on the kept columns.

    It raises `TimeLimit` at the deadline.
    """
    if len(kept) == len(table.conditions) or len(table) < _FOLDS:
        return set()
    sample = table.take(discretize.sample(len(table), _MOST_ROWS))
    narrow = sample.take_conditions(
        [at for at, name in enumerate(table.attributes) if name in kept]
    )
    wrong_on_all, wrong_on_kept = _errors(sample, deadline), _errors(narrow, deadline)
    is_large = wrong_on_kept - wrong_on_all >= _LARGE_LOSS * len(sample)
    if not (is_large and is_clear_lead(wrong_on_kept, wrong_on_all)):
        return set()
    rules = find_rules(sample, "list", timeout=deadline.remaining)
    if not rules.complete:
        raise TimeLimit
    return {column.name for column in rules.schema} - set(kept)


def _errors(table: DecisionTable, deadline: Deadline) -> int:
    found = evaluate(table, "list", folds=_FOLDS, timeout=deadline.remaining)
    if not found.complete:
        raise TimeLimit
    return len(table) - int(np.trace(found.confusion))
