"""One entry to every method of finding rules."""

from dataclasses import replace

import numpy as np

from tca_asp.data import limits
from tca_asp.data.context import Data
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError
from tca_asp.data.exact import Number, exact_confidence
from tca_asp.data.kinds import Kind
from tca_asp.data.listing import Listing
from tca_asp.data.message import Message
from tca_asp.data.table import DecisionTable
from tca_asp.files.source import PathName
from tca_asp.rules.methods import method_named
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import RuleSet
from tca_asp.solvers.constants import Constants


def find_rules(
    data: Data,
    method: str | None = None,
    *,
    irredundant: bool = False,
    min_confidence: Number | None = None,
    encoding: PathName | None = None,
    const: Constants | None = None,
    limit: int | None = None,
    timeout: float | None = None,
) -> RuleSet:
    """Decision rules: conditions that imply a decision.

    A rule is certain if every object that may match it has its decision, and minimal if it has no
    condition to spare.

    Args:
        data: A decision table, or a context with decisions.
        method: `fewest` (the default: the fewest certain rules that cover all that they can), `all` (every
            minimal one), `central` (the published procedure) or `partition`; or, from the concepts
            of a decision context, `classical`, `ae`, `oe` or `merged`.
        irredundant: Leave out the rules that another makes redundant.
        min_confidence: Cover objects that have no certain rule with uncertain ones down to this
            confidence. For `partition`, leave out the rules below it.
        encoding, const: Your own kind of concept, as for `find_concepts`. A rule joins a condition
            intent and a decision intent that have the same extent.
        limit, timeout: Stop after so many rules or seconds, with a result marked incomplete.
            At a timeout `fewest` gives the best cover that it knows for each class.

    >>> from tca_asp import read_table
    >>> for rule in find_rules(read_table("example:cars")):
    ...     print(rule)
    S=full, X=low -> d=good
    S=compact -> d=poor
    """
    encoded = None
    if encoding is not None or const:
        if encoding is None or method not in (None, "encoding", *Kind):
            raise TcaError(Message("an {encoding}, with any {const}, takes the place of {method}"))
        from tca_asp.concepts.query import Query

        kind = None if method == "encoding" else method
        method, encoded = "encoding", (kind, Query(encoding=encoding, const=const, timeout=timeout))
    method = method or "fewest"
    chosen = method_named(method)
    confidence = None if min_confidence is None else exact_confidence(min_confidence)
    ways_out = Message("use {method:fewest}, or {limit:N} (0 lifts the cap)")
    listing = Listing("rules", ways_out, limit, limits.LISTING)
    request = Request(data, confidence, Deadline(timeout), listing, encoded)
    rules = chosen.find(request)
    if chosen.predicts:
        listing.notes.insert(0, request.table.note)
        rules = _with_schema(rules, request.table)
    least = float(confidence or 0)
    confident = (rule for rule in rules if rule.confidence >= least)
    kept = tuple(rule for rule in confident if not (irredundant and rule.redundant))
    return replace(
        rules, items=kept, method=str(method), notes=tuple(listing.notes), stopped=listing.stopped
    )


def _with_schema(rules: RuleSet, table: DecisionTable) -> RuleSet:
    """The rules with what is needed to apply them to new rows."""
    unused = {column.name for column in table.conditions}
    for rule in rules:
        unused -= {condition.column for condition in rule.conditions}
        if not unused:
            break
    columns = [column for column in table.conditions if column.name not in unused]
    value_counts = {}
    for column in columns:
        known = column.codes >= 0
        counts = np.zeros((len(column.values), len(table.classes)), int)
        np.add.at(counts, (column.codes[known], table.labels[known]), 1)
        value_counts[column.name] = tuple(map(tuple, counts.tolist()))
    return replace(
        rules,
        schema=tuple(column.schema for column in columns),
        missing=table.reading,
        value_counts=value_counts,
        class_sizes=dict(zip(table.classes, np.bincount(table.labels).tolist())),
    )
