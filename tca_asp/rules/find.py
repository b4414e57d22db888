"""One entry to every method of finding rules."""

from dataclasses import replace

from tca_asp.base import limits
from tca_asp.base.deadline import GRACE_SECONDS, Deadline
from tca_asp.base.errors import TcaError, check_natural, checks_flags, refuse_idle
from tca_asp.base.fractions import Number, exact_confidence, least_rows
from tca_asp.base.listing import Listing
from tca_asp.base.message import Message
from tca_asp.data.context import Data, as_table, checked
from tca_asp.data.kinds import Kind
from tca_asp.data.table import DecisionTable
from tca_asp.files.source import PathName
from tca_asp.rules.auto import resolved
from tca_asp.rules.lists.weights import ClassWeight, by_name
from tca_asp.rules.methods import AUTO, method_named, refuse_untaken
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import RuleSet, with_schema
from tca_asp.schema.cutting import default_cuts_note
from tca_asp.solvers.program_text import Constants

_PAST_ANY_SUPPORT = 1 << 30
"""No rule has more, and the kernels' integers hold this."""


@checks_flags
def find_rules(
    data: Data,
    method: str | None = None,
    *,
    irredundant: bool = False,
    inclusion: bool = False,
    min_confidence: Number | None = None,
    max_premise: int | None = None,
    min_support: Number | None = None,
    max_rules: int | None = None,
    class_weight: ClassWeight | None = None,
    objects: bool = False,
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
        method: `list` (an ordered list, for noisy tables), `fewest` (the fewest certain rules that
            cover all that they can), `all` (every minimal one), `central` (the published procedure)
            or `partition`; or, from the concepts of a decision context, `classical`, `ae`, `oe` or
            `merged`. The default, `auto`, is `fewest` with uncertain rules for what it leaves, under
            30 objects; else it is `list`.
        irredundant: Of rules from concepts, leave out those that another makes redundant.
        inclusion: For `classical` and `oe`, ask only that the condition extent lie inside the
            decision extent. The rules are the irredundant ones, each with its whole premise.
        min_confidence: Cover objects that have no certain rule with uncertain ones down to this
            confidence. For `partition`, leave out the rules below it.
        max_premise, min_support: The most conditions of a rule, and its least objects, which may be a
            share such as 0.05 or `"5%"`. They do not go with `fewest` or `central`.
        max_rules: The most rules of a list, with its last one.
        class_weight: `"balanced"`, or weights such as `{"ill": 5}` or `"ill=5"`; other classes have 1.
            The rules are then a list, and each concludes the class that weighs most among its rows.
        objects: Give each rule its `objects`.
        encoding, const: Your own kind of concept, as for `find_concepts`. A rule joins a condition
            intent and a decision intent that have the same extent.
        limit, timeout: Stop after so many rules or seconds, with a result marked incomplete.
            At a timeout `fewest` gives the best cover that it knows for each class.

    >>> from tca_asp import read_table
    >>> for rule in find_rules(read_table("example:cars"), "fewest"):
    ...     print(rule)
    S=full, X=low -> d=good
    S=compact -> d=poor
    """
    encoded = None
    if encoding is not None or const:
        if encoding is None or method not in (None, AUTO, "encoding", *Kind):
            raise TcaError(Message("an {encoding}, with any {const}, takes the place of {method}"))
        from tca_asp.concepts.query import Query

        kind = None if method in (AUTO, "encoding") else method
        method, encoded = "encoding", (kind, Query(encoding=encoding, const=const, timeout=timeout))
    method = method or AUTO
    refuse_untaken(method, irredundant=irredundant or None, inclusion=inclusion or None)
    if inclusion:
        refuse_idle(
            "rules by inclusion, of which none is redundant", {"irredundant": irredundant or None}
        )
    bounds = (min_confidence, max_premise, min_support, max_rules, class_weight)
    request = request_for(data, method, Deadline(timeout), *bounds, limit)
    method, request, why = resolved(method, replace(request, encoded=encoded, inclusion=inclusion))
    rules = rules_by(method, request, irredundant=irredundant)
    return replace(_naming_objects(rules, request) if objects else rules, chosen_because=why)


def request_for(
    data: Data,
    method: str,
    deadline: Deadline,
    min_confidence: Number | None,
    max_premise: int | None,
    min_support: Number | None,
    max_rules: int | None,
    class_weight: ClassWeight | None,
    limit: int | None = None,
) -> Request:
    """A user's settings, checked."""
    ways_out = Message("use {method:fewest}, {max_premise:N}, or {limit:N} (0 lifts the cap)")
    listing = Listing("rules", ways_out, limit, limits.LISTING)
    confidence = None if min_confidence is None else exact_confidence(min_confidence)
    check_natural(max_premise=max_premise, max_rules=max_rules)
    if max_rules == 0:
        raise TcaError(Message("{max_rules} must be 1 or more"))
    data = as_table(data) if method_named(method).predicts else checked(data)
    least = min(least_rows(min_support, len(data)), _PAST_ANY_SUPPORT)
    if confidence == 1 and not method_named(method).predicts:  # Those rules are certain anyway.
        confidence = None
    refuse_untaken(
        method,
        min_confidence=confidence,
        max_premise=max_premise,
        min_support=least or None,
        max_rules=max_rules,
        class_weight=class_weight,
    )
    request = Request(data, confidence, deadline, listing, None, max_premise, least, max_rules)
    if class_weight is None:
        return request
    return replace(request, class_weight=by_name(request.table, class_weight))


def rules_by(method: str, request: Request, *, irredundant: bool = False) -> RuleSet:
    """The rules of a method other than `auto`."""
    chosen, listing = method_named(method), request.listing
    rules = chosen.find(request)
    if not rules.ordered:
        kept = (rule for rule in rules if request.admits(rule))
        rules = replace(rules, items=tuple(r for r in kept if not (irredundant and r.redundant)))
    if "inclusion" in chosen.takes and not (len(rules) or request.inclusion or listing.stopped):
        listing.notes.append(Message("equal extents give no rule; {inclusion:True} may give some"))
    if chosen.predicts:
        listing.notes.insert(0, table_note(method, request.table))
        rules = with_schema(rules, request.table)
    return replace(rules, method=str(method), notes=tuple(listing.notes), stopped=listing.stopped)


def table_note(method: str, table: DecisionTable) -> Message:
    idle = default_cuts_note(table.conditions) if method == "list" else []
    return Message.joined("; ", (note for note in table.notes if note not in idle))


def _naming_objects(rules: RuleSet, request: Request) -> RuleSet:
    from tca_asp.rules.prediction import covered_objects

    items, deadline = list(rules), request.deadline.extended(GRACE_SECONDS)
    for at, own in enumerate(covered_objects(rules, request.data)):
        if deadline.remaining == 0:
            note = f"time ran out: only the first {at:,} rules name their objects"
            return replace(rules, items=tuple(items), notes=(*rules.notes, note), stopped="timeout")
        deadline.report(f"the objects of {at:,} of {len(items):,} rules")
        items[at] = items[at]._replace(objects=own)
    return replace(rules, items=tuple(items))
