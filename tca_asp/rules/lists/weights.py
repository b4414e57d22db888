"""Weights of rows, as how often each is taken; and of classes, as what a list's rules conclude."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.fractions import Number
from tca_asp.base.message import Message
from tca_asp.bits.sets import Floats, Ints
from tca_asp.data.table import DecisionTable
from tca_asp.names.amounts import amounts
from tca_asp.names.statements import Names

ClassWeight = Mapping[Any, Number] | str
BALANCED = "balanced"
_MOST_ROWS = 1_000_000
"""Whole weights make a table no longer than this, unless it is already."""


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


def by_name(table: DecisionTable, given: ClassWeight) -> dict[str, float] | str:
    """A user's weights, checked: one for every class, or `balanced`."""
    if isinstance(given, str) and "=" not in given:
        if given != BALANCED:
            template = "{class_weight} must be balanced, or weights such as ill=5, not {}"
            raise TcaError(Message(template, quoted(given)))
        return given
    weights = amounts(Names(table.classes, "class"), given, "class_weight")
    if not any(weights):
        raise TcaError(Message("{class_weight} must be above 0 for some class"))
    return dict(zip(table.classes, map(float, weights)))


def weighed(counts: Ints, table: DecisionTable, given: Mapping[str, float] | str) -> Floats:
    """How much each class weighs among a rule's rows, which `counts` has by class.

    A rule is taken to have seen one row more, shared out as the table's classes are. Shared out
    evenly, it would turn small rules to a heavy class that they never saw.
    """
    sizes = np.bincount(table.labels, minlength=len(table.classes))
    weights = (
        1 / np.maximum(sizes, 1)
        if isinstance(given, str)
        else [given[name] for name in table.classes]
    )
    masses: Floats = (counts + sizes / sizes.sum()) * weights
    return masses
