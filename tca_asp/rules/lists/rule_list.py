"""Rule lists: the first rule that matches decides, and the last has no conditions."""

from collections.abc import Iterator, Sequence

import numpy as np

from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import Flags, Ints
from tca_asp.rules.lists import steadying
from tca_asp.rules.lists.list_search import ListBounds, ListSearch
from tca_asp.rules.lists.thresholds import conditions_on, testable, with_only
from tca_asp.rules.lists.weights import weighed
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import Condition, Operator, Rule, RuleSet, table_rule
from tca_asp.schema import discretize
from tca_asp.schema.columns import MISSING, STAR, Column

_CONDITION_WEIGHT = 0.5
"""The share of its naming that a condition pays: see "Accuracy" in docs/benchmarks.md."""
_MOST_ROWS, _MOST_BITS = 50_000, 1 << 30
"""The search sees a fixed sample of so many rows, or fewer if all conditions would not fit."""


def list_rules(request: Request) -> RuleSet:
    table = request.table
    columns = {column.name: column for column in testable(table)}
    premises = _searched(request, list(columns.values())) if len(table) else None
    rules = [] if premises is None else list(_counted(request, columns, premises))
    if request.class_weight is not None:
        request.listing.notes.append(
            "each rule concludes the class that weighs most among its rows"
        )
    used = [each for rule in rules for each in rule.conditions]
    schema = [
        with_only(column, {each.value for each in used if each.column == name}).schema
        for name, column in columns.items()
        if any(each.column == name for each in used)
    ]
    return RuleSet(items=tuple(request.bounded(rules)), schema=tuple(schema), ordered=True)


def _searched(request: Request, columns: list[Column]) -> list[list[Condition]]:
    table, deadline = request.table, request.deadline
    by_column = [list(conditions_on(column, table.reading)) for column in columns]
    conditions = [each for own in by_column for each in own]
    rows = discretize.sample(len(table), min(_MOST_ROWS, _MOST_BITS // max(len(conditions), 1)))
    least = request.min_support_among(len(rows))
    bounds = ListBounds(request.max_rules, request.max_premise, least)
    labels, classes = table.labels[rows], len(table.classes)
    search = ListSearch(labels, classes, bounds, deadline)
    offered = np.array([len(own) for own in by_column], int)
    owners = np.repeat(np.arange(len(columns)), offered)
    whole_prices = np.log(np.maximum(len(columns) * offered[owners], 2))
    prices = _CONDITION_WEIGHT * whole_prices

    def meeting() -> Iterator[Flags]:
        for column, own in zip(columns, by_column):
            deadline.check()
            codes = _known_codes(column.take(rows), table.reading)
            yield from (each.met(codes, column.schema) for each in own)

    try:
        holders = np.array([search.packed(met) for met in meeting()])
        search.run(holders, prices, effort=1)
        if search.saving <= sum(whole_prices[premise].sum() for premise in search.best):
            # Chance alone gives such lists, so keep only what is worth its whole price.
            search.best.clear()
            search.run(holders, whole_prices, effort=1)
        elif steadying.is_small(len(rows), len(conditions)):
            meets = np.array(list(meeting()))
            if steadying.is_unsteady(search.best, meets, labels, classes):
                given = meets, owners, prices, labels, classes, bounds, deadline
                search.best = steadying.steadied(*given) or search.best
        search.centre(holders, _series(conditions))
    except TimeLimit:
        request.listing.stopped = "timeout"
    return [[conditions[at] for at in sorted(set(premise))] for premise in search.best]


def _known_codes(column: Column, reading: str) -> Ints:
    """In a list `*` meets no condition. If it met all, `x>9, x<=1` would be a test for it."""
    codes = column.resolved(reading).codes
    return np.where(codes == STAR, MISSING, codes)


def _series(conditions: Sequence[Condition]) -> Ints:
    """A number for each condition, which only the bounds on one side of one column share."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(_side(each), len(numbers)) for each in conditions], int)


def _side(condition: Condition) -> object:
    is_bound = condition.operator in (Operator.AT_MOST, Operator.ABOVE)
    return condition[:2] if is_bound else condition


def _counted(
    request: Request, columns: dict[str, Column], premises: Sequence[Sequence[Condition]]
) -> Iterator[Rule]:
    """The rules, with the classes of all rows that each decides, and then the last rule.

    The search may have seen other rows, so a rule can turn out to have too little support.
    """
    table = request.table
    used = {each.column for premise in premises for each in premise}
    codes = {name: _known_codes(columns[name], table.reading) for name in used}
    left = np.arange(len(table))
    everyone = np.bincount(table.labels, minlength=len(table.classes))
    weights = request.class_weight
    for premise in [*premises, []]:
        met: Flags = np.ones(len(left), bool)
        for each in premise:
            met &= each.met(codes[each.column][left], columns[each.column].schema)
        counts = np.bincount(table.labels[left[met]], minlength=len(everyone))
        if premise and counts.max() < max(request.min_support, 1):
            continue
        masses = counts if weights is None else weighed(counts, table, weights)
        left, label = left[~met], int(np.lexsort([-everyone, -masses])[0])
        rule = table_rule(table, _tightest(premise), label, int(counts[label]), int(counts.sum()))
        yield rule._replace(counts=tuple(counts.tolist()))


def _tightest(premise: Sequence[Condition]) -> list[Condition]:
    """Of two bounds on one side of a column, the stricter. They come in rising order."""
    kept: dict[object, Condition] = {}
    for each in premise:
        if each.operator is Operator.ABOVE or _side(each) not in kept:
            kept[_side(each)] = each
    return list(kept.values())
