"""The methods whose rules are simplest: no condition can be dropped from one."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from tca_asp.data.bits import Words, sizes, sort_order
from tca_asp.data.listing import Batch
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.rules.central import CentralProcedure
from tca_asp.rules.minimal import fewest_premises, minimal_premises
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import RuleSet
from tca_asp.rules.space import RuleSpace
from tca_asp.solvers.set_cover import Cover

Premises = Iterator[tuple[Words, int]]
"""Some premises at a time, with the class that they conclude."""


def all_rules(request: Request) -> RuleSet:
    """Every minimal certain rule."""

    def premises(space: RuleSpace) -> Premises:
        lister = HittingSets(request.deadline)
        for label in range(len(space.table.classes)):
            for batch in minimal_premises(space, label, lister):
                request.deadline.report(f"class {label + 1}: {lister.steps:,} steps")
                yield batch, label

    return _rule_set(request, premises)


def fewest_rules(request: Request) -> RuleSet:
    """The fewest certain rules that cover every coverable object, and the shortest such."""
    covers: list[Cover] = []

    def premises(space: RuleSpace) -> Premises:
        lister = HittingSets(request.deadline)
        for label in range(len(space.table.classes)):
            chosen, cover = fewest_premises(space, label, lister)
            covers.append(cover)
            yield chosen, label

    rules = _rule_set(request, premises)
    optimal = request.listing.stopped is None and all(cover.optimal for cover in covers)
    return replace(rules, optimal=optimal, lower_bound=sum(cover.lower_bound for cover in covers))


def central_rules(request: Request) -> RuleSet:
    """The rules of the published procedure, in the order in which it finds them."""

    def premises(space: RuleSpace) -> Premises:
        procedure, seen = CentralProcedure(space), set()
        for premise, label in procedure.premises():
            if premise not in seen:
                seen.add(premise)
                yield space.packed([premise]), label
        request.listing.notes += procedure.notes

    return _rule_set(request, premises, keep_order=True)


def _rule_set(
    request: Request, certain: Callable[[RuleSpace], Premises], *, keep_order: bool = False
) -> RuleSet:
    """A method's certain rules, and any uncertain ones that the user wants for the other objects."""
    table, space = request.table, RuleSpace(request.table, request.deadline)
    uncovered: list[str] = []

    def batches() -> Iterator[Batch]:
        uncovered.extend(compress(table.objects, ~space.coverable))
        for source in (certain(space), _uncertain(request, space)):
            yield from ((batch, np.full(len(batch), label)) for batch, label in source)

    none = space.rows[:0], np.zeros(0, int)
    premises, classes = map(np.concatenate, zip(none, *request.listing.bounded(batches())))
    if keep_order:
        rules = list(space.rules(premises, classes))
    else:
        order = sort_order(premises, space.items, sizes(premises))
        ranks = {name: label for label, name in enumerate(table.classes)}
        rules = sorted(
            space.rules(premises[order], classes[order]),
            key=lambda rule: (rule.confidence < 1, ranks[rule.decision or ""], -rule.support),
        )
    return RuleSet(items=tuple(rules), uncovered=tuple(uncovered))


def _uncertain(request: Request, space: RuleSpace) -> Premises:
    confidence = request.min_confidence
    if confidence is not None and confidence < 1:
        for label in range(len(space.table.classes)):
            rows = np.flatnonzero(~space.coverable & (space.table.labels == label))
            yield space.packed(list(space.one_by_one(rows, label, confidence))), label
