"""One entry to every method of finding rules."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import compress

import numpy as np

from tca_asp.data import limits
from tca_asp.data.bits import Words, sizes, sort_order
from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, check_choice
from tca_asp.data.exact import Number, exact_confidence
from tca_asp.data.results import Batch, Listing
from tca_asp.data.table import DecisionTable
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.rough.granules import Granules, partition_by
from tca_asp.rules.central import CentralProcedure
from tca_asp.rules.minimal import fewest_premises, minimal_premises
from tca_asp.rules.rule_set import (
    CONCEPT_METHODS,
    TABLE_METHODS,
    RuleSet,
    table_rule,
)
from tca_asp.rules.space import RuleSpace


def find_rules(
    data: Data,
    method: str = "fewest",
    *,
    irredundant: bool = False,
    min_confidence: Number | None = None,
    limit: int | None = None,
    timeout: float | None = None,
) -> RuleSet:
    """Decision rules by one of `TABLE_METHODS`, or from the concepts of one of `CONCEPT_METHODS`.

    `min_confidence` covers objects that have no certain rule with uncertain ones; for
    `partition` it leaves out the rules below it.

    >>> from tca_asp import read_table
    >>> for rule in find_rules(read_table("example:cars")):
    ...     print(rule)
    S=full, X=low -> d=good
    S=compact -> d=poor
    """
    check_choice(method, "--method", (*TABLE_METHODS, *CONCEPT_METHODS))
    confidence, deadline = exact_confidence(min_confidence), Deadline(timeout)
    ways_out = "--method fewest, or --limit N (0 lifts the cap)"
    listing = Listing("rules", ways_out, limit, limits.LISTING)
    if method in CONCEPT_METHODS:
        if min_confidence is not None:
            raise TcaError(
                f"--min-confidence does not apply to --method {method}: its rules are certain"
            )
        rules = _concept_rules(data, method, listing, deadline)
    else:
        table = as_table(data)
        listing.notes.append(table.note)
        if method == "partition":
            rules = _partition_rules(
                table, Fraction() if min_confidence is None else confidence, listing
            )
        else:
            rules = _simplest_rules(RuleSpace(table, deadline), method, confidence, listing)
        rules = _with_schema(rules, table)
    kept = tuple(rule for rule in rules if not (irredundant and rule.redundant))
    return replace(rules, rules=kept, notes=tuple(listing.notes), stopped=listing.stopped)


def _with_schema(rules: RuleSet, table: DecisionTable) -> RuleSet:
    """The rules with what is needed to apply them to new rows."""
    used = {name for rule in rules for name, _ in rule.conditions}
    columns = [column for column in table.conditions if column.name in used]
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


def _concept_rules(data: Data, method: str, listing: Listing, deadline: Deadline) -> RuleSet:
    from tca_asp.rules.from_concepts import DecisionContext, Found, decision_context

    context = decision_context(data)
    listing.notes.append(context.note)
    sides, consistent, witness = DecisionContext(context, deadline), None, None

    def batches() -> Iterator[Batch]:
        nonlocal consistent, witness
        witness = sides.witness(method)
        consistent = witness is None
        for rule in sides.found(method):
            deadline.report(f"{len(found):,} rules")
            yield (np.fromiter([rule], object),)

    found: list[Found] = []
    for (batch,) in listing.bounded(batches()):
        found += batch.tolist()
    return RuleSet(
        rules=tuple(sides.rules(found)), method=method, consistent=consistent, witness=witness
    )


def _partition_rules(table: DecisionTable, confidence: Fraction, listing: Listing) -> RuleSet:
    columns = table.resolved
    granules = Granules(partition_by(columns, len(table)), (table.labels, len(table.classes)))
    usable = np.all([np.ones(len(table), bool), *(column.codes >= 0 for column in columns)], axis=0)
    if not usable.all():
        listing.notes.append(f"objects with a lost cell give no usable rule: {(~usable).sum():,}")
    shares = granules.supports.astype(object) * confidence.denominator
    reach = (shares >= granules.class_sizes.astype(object) * confidence.numerator).astype(bool)
    wanted = np.flatnonzero(usable[granules.firsts] & reach)
    rules = [
        table_rule(
            table,
            [(column.name, column.values[column.codes[granules.firsts[at]]]) for column in columns],
            int(table.labels[granules.firsts[at]]),
            int(granules.supports[at]),
            int(granules.class_sizes[at]),
        )
        for (batch,) in listing.bounded([(wanted[granules.firsts[wanted].argsort()],)])
        for at in batch
    ]
    classes, boundary = granules.conditions[0], ~granules.lower
    mixed = (
        tuple(compress(table.objects, classes == classes[boundary][0])) if boundary.any() else None
    )
    return RuleSet(
        rules=tuple(rules),
        method="partition",
        consistent=mixed is None,
        witness=mixed,
        uncovered=tuple(compress(table.objects, boundary | ~usable)),
    )


def _simplest_rules(
    space: RuleSpace, method: str, confidence: Fraction, listing: Listing
) -> RuleSet:
    table, lister = space.table, HittingSets(space.deadline)
    labels, proofs = range(len(table.classes)), []
    uncovered: tuple[str, ...] = ()

    def of_class(label: int, premises: Words) -> Batch:
        return premises, np.full(len(premises), label)

    def batches() -> Iterator[Batch]:
        nonlocal uncovered
        uncovered = tuple(compress(table.objects, ~space.coverable))
        if method == "central":
            procedure, seen = CentralProcedure(space), set()
            for premise, label in procedure.premises():
                if premise not in seen:
                    seen.add(premise)
                    yield of_class(label, space.packed([premise]))
            listing.notes += procedure.notes
        for label in labels:
            if method == "all":
                for premises in minimal_premises(space, label, lister):
                    space.deadline.report(f"class {label + 1}: {lister.steps:,} steps")
                    yield of_class(label, premises)
            elif method == "fewest":
                premises, cover = fewest_premises(space, label, lister)
                proofs.append(cover)
                yield of_class(label, premises)
        for label in labels if confidence < 1 else ():
            rows = np.flatnonzero(~space.coverable & (table.labels == label))
            yield of_class(label, space.packed(list(space.one_by_one(rows, label, confidence))))

    found = zip(of_class(0, space.rows[:0]), *listing.bounded(batches()))
    premises, classes = map(np.concatenate, found)
    if method == "central":
        rules = list(space.rules(premises, classes))
    else:
        order = sort_order(premises, space.items, sizes(premises))
        ranks = {name: label for label, name in enumerate(table.classes)}
        rules = sorted(
            space.rules(premises[order], classes[order]),
            key=lambda rule: (rule.confidence < 1, ranks[rule.decision or ""], -rule.support),
        )
    fewest = method == "fewest"
    return RuleSet(
        rules=tuple(rules),
        method=method,
        optimal=(listing.stopped is None and all(cover.optimal for cover in proofs))
        if fewest
        else None,
        lower_bound=sum(cover.lower_bound for cover in proofs) if fewest else None,
        uncovered=uncovered,
    )
