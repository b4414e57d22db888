"""Splits of the rows into those to learn from and those to test on, and what a test shows."""

import math

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import Ints
from tca_asp.data.table import DecisionTable
from tca_asp.rules.rule_set import RuleSet
from tca_asp.schema.options import Choices

_CLEAR_LEAD = 2
"""In standard deviations of the sign test."""


def stratified_folds(labels: Ints, count: int, seed: int) -> Ints:
    """Each row's fold: every class is shuffled and dealt out in turn."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    parts = np.empty(len(labels), int)
    parts[shuffled[labels[shuffled].argsort(kind="stable")]] = np.arange(len(labels)) % count
    return parts


def held_out_labels(rules: RuleSet, table: DecisionTable, rows: Ints, deadline: Deadline) -> Ints:
    """The classes that rules give some rows, which are read as new ones are."""
    from tca_asp.rules.prediction import predict_sheet

    if not rules.complete:
        raise TimeLimit
    labels = {name: label for label, name in enumerate(table.classes)}
    answers = predict_sheet(rules, table.sheet.take(rows), Choices(), deadline)
    return np.array([labels[answer.decision] for answer in answers], int)


def is_clear_lead(wins: int, losses: int) -> bool:
    """Whether one of two is clearly better, given how many rows each alone gets right."""
    return bool(wins - losses > _CLEAR_LEAD * math.sqrt(wins + losses))
