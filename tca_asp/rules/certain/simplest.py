"""The methods whose rules are simplest: no condition can be dropped from one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, compress

import numpy as np

from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import Ints, Words, pack, sizes, sort_order, unpack
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.rules.certain.central import CentralProcedure
from tca_asp.rules.certain.fewest import FewestSearch
from tca_asp.rules.certain.space import RuleSpace, minimal_premises
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import Rule, RuleSet

Premises = Iterator[tuple[Words, int]]
"""Some premises at a time, with the class that they conclude."""

_RULES_AT_ONCE = 2_000
"""So many rules are named in a tenth of a second, on a table of 100,000 rows."""


def all_rules(request: Request) -> RuleSet:
    """Every minimal certain rule."""
    space = RuleSpace(request.table, request.deadline)

    def premises() -> Premises:
        lister = HittingSets(request.deadline)
        for label in range(len(space.table.classes)):
            for batch in minimal_premises(space, label, lister, request.max_premise):
                request.deadline.report(f"class {label + 1}: {lister.steps:,} steps")
                for start in range(0, len(batch), _RULES_AT_ONCE):
                    request.deadline.check()
                    yield batch[start : start + _RULES_AT_ONCE], label

    return _rule_set(request, space, premises())


def fewest_rules(request: Request) -> RuleSet:
    """The fewest certain rules that cover every coverable object, and the shortest such."""
    space = RuleSpace(request.table, request.deadline)
    search = FewestSearch(space)
    rules = _rule_set(request, space, search.premises())
    optimal = request.listing.stopped is None and search.optimal
    return replace(rules, optimal=optimal, lower_bound=search.lower_bound)


def central_rules(request: Request) -> RuleSet:
    """The rules of the published procedure, in the order in which it finds them."""
    space = RuleSpace(request.table, request.deadline)

    def premises() -> Premises:
        procedure, seen = CentralProcedure(space), set()
        for premise, label in procedure.premises():
            if premise not in seen:
                seen.add(premise)
                yield space.packed([premise]), label
        request.listing.notes += procedure.notes

    return _rule_set(request, space, premises(), keep_order=True)


def _rule_set(
    request: Request, space: RuleSpace, certain: Premises, *, keep_order: bool = False
) -> RuleSet:
    """A method's certain rules, and any uncertain ones that the user wants for the other objects."""
    found = chain(certain, _uncertain(request, space))
    batches = request.listing.bounded((batch, np.full(len(batch), label)) for batch, label in found)
    kept = [(space.rows[:0], np.zeros(0, int))]
    rules: list[Rule] = []
    reached = np.zeros_like(space.everyone)
    for batch, labels in batches:
        kept.append((batch, labels))
        # Naming can take longer than finding, so under a deadline it keeps pace with the search.
        if request.deadline.remaining is not None:
            rules += (named := list(space.rules(batch, labels)))
            reached |= space.reached(batch[[rule.confidence == 1 for rule in named]])
    premises, classes = map(np.concatenate, zip(*kept))
    if request.deadline.remaining is None:
        rules = list(space.rules(premises, classes))
    if not keep_order:
        rules = [rules[at] for at in _order(space, rules, premises, classes).tolist()]
    covered = unpack(reached, space.size)
    if request.listing.stopped != "timeout":
        try:
            covered = space.coverable
        except TimeLimit:
            request.listing.stopped = "timeout"
    return RuleSet(items=tuple(rules), uncovered=tuple(compress(space.table.objects, ~covered)))


def _order(space: RuleSpace, rules: list[Rule], premises: Words, classes: Ints) -> Ints:
    """Certain rules first; then by class, falling support, length and conditions."""
    order = sort_order(premises, space.items, sizes(premises))
    supports = np.array([rule.support for rule in rules], int)
    uncertain = np.array([rule.confidence < 1 for rule in rules], bool)
    return order[np.lexsort([-supports[order], classes[order], uncertain[order]])]


def _uncertain(request: Request, space: RuleSpace) -> Premises:
    confidence = request.min_confidence
    if confidence is not None and confidence < 1:
        for label in range(len(space.table.classes)):
            rows = np.flatnonzero(~space.coverable & (space.table.labels == label))
            for premise in space.one_by_one(rows, label, confidence):
                yield space.packed([premise]), label
    elif request.covers_all:
        yield from _likeliest(space)


def _likeliest(space: RuleSpace) -> Premises:
    """For each row that no certain rule can cover, a rule for the likeliest class of its like: the
    row's known cells, less those that keep out no further object of another class."""
    waiting, labels = pack(~space.coverable), space.table.labels
    for row in np.flatnonzero(~space.coverable).tolist():
        if int(waiting[row >> 6]) >> (row & 63) & 1:
            space.deadline.check()
            premise = tuple(np.flatnonzero(space.has[row]).tolist())
            label = int(np.bincount(labels[unpack(space.covered_by(premise), space.size)]).argmax())
            premise = space.simplest(premise, space.members(label) | space.matched_by(premise))
            waiting &= ~space.covered_by(premise)
            yield space.packed([premise]), label
