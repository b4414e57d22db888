"""The rules of a partition: one for each condition class and decision that meet."""

from fractions import Fraction
from itertools import compress

import numpy as np

from tca_asp.base.errors import TimeLimit
from tca_asp.rough.granules import Granules, partition_by
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import Rule, RuleSet, conditions_of_row, table_rule


def partition_rules(request: Request) -> RuleSet:
    table, confidence = request.table, request.min_confidence or Fraction()
    columns = table.resolved
    granules = Granules(partition_by(columns, len(table)), (table.labels, len(table.classes)))
    usable = np.all([np.ones(len(table), bool), *(column.codes >= 0 for column in columns)], axis=0)
    if not usable.all():
        request.listing.notes.append(
            f"objects with a lost cell give no usable rule: {(~usable).sum():,}"
        )
    shares = granules.supports.astype(object) * confidence.denominator
    reach = (shares >= granules.class_sizes.astype(object) * confidence.numerator).astype(bool)
    wanted = np.flatnonzero(usable[granules.firsts] & reach)

    def rule(at: int) -> Rule:
        row = granules.firsts[at]
        conditions = conditions_of_row(columns, row)
        support, matching = int(granules.supports[at]), int(granules.class_sizes[at])
        return table_rule(table, conditions, int(table.labels[row]), support, matching)

    ordered = wanted[granules.firsts[wanted].argsort()]
    rules: list[Rule] = []
    try:
        for (batch,) in request.listing.bounded([(ordered,)]):
            for at in batch:
                request.deadline.check()
                rules.append(rule(at))
    except TimeLimit:
        request.listing.stopped = "timeout"
    classes, boundary = granules.conditions[0], ~granules.lower
    uncovered = boundary | ~usable
    if request.listing.stopped == "timeout":
        uncovered |= ~np.isin(classes, classes[granules.firsts[ordered[: len(rules)]]])
    mixed = (
        tuple(compress(table.objects, classes == classes[boundary][0])) if boundary.any() else None
    )
    return RuleSet(
        items=tuple(rules),
        consistent=mixed is None,
        witness=mixed,
        uncovered=tuple(compress(table.objects, uncovered)),
    )
