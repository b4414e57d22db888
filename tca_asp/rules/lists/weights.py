"""Weights of rows, as how often each is taken; and of classes, as what a list's rules conclude."""

from dataclasses import replace

import numpy as np

from tca_asp.bits.sets import Floats, Ints
from tca_asp.data.table import DecisionTable
from tca_asp.rules.rule_set import RuleSet, table_rule

_MOST_ROWS = 1_000_000
"""Whole weights make a table no longer than this, unless it is already."""
_LEAD = 1e-9
"""Of classes that tie, the one that a rule concludes is so much more probable."""


def weighted_rows(weights: Floats, labels: Ints) -> Ints:
    """Rising row numbers, each in proportion to its weight.

    Whole weights are frequencies. Others say nothing about how much was seen, so they give Kish's
    effective number of rows, by systematic resampling within the classes.
    """
    shares = weights / weights.max()
    if (weights % 1).any():
        size = round(shares.sum() ** 2 / (shares**2).sum())
    elif weights.sum() <= (size := max(_MOST_ROWS, len(weights))):
        return np.repeat(np.arange(len(weights)), weights.astype(int))
    # Shuffled, since even steps could keep time with a pattern in the rows.
    order = np.lexsort([np.random.default_rng(0).random(len(labels)), labels])
    ends = shares[order].cumsum()
    return np.sort(order[ends.searchsorted((np.arange(size) + 0.5) * ends[-1] / size)])


def weighted_list(rules: RuleSet, table: DecisionTable, weights: Floats) -> tuple[RuleSet, Floats]:
    """The list in which each rule concludes its weightiest class, and each rule's probabilities.

    A rule is taken to have seen one row more, shared out as the table's classes are. Shared out
    evenly, it would turn small rules to a heavy class that they never saw.
    """
    sizes = np.bincount(table.labels)
    chances = (np.array([rule.counts for rule in rules]) + sizes / sizes.sum()) * weights
    labels = chances.argmax(axis=1)
    chances[np.arange(len(labels)), labels] *= 1 + _LEAD
    items = []
    for rule, label in zip(rules, labels.tolist()):
        turned = table_rule(table, rule.conditions, label, rule.counts[label], sum(rule.counts))
        items.append(turned._replace(counts=rule.counts))
    notes = (*rules.notes, "each rule concludes the class that weighs most among its rows")
    weighted = replace(rules, items=tuple(items), notes=notes)
    return weighted, chances / chances.sum(axis=1, keepdims=True)
