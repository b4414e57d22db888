"""Chooses between certain rules, which suit small or clean tables, and a rule list."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit, refuse_idle
from tca_asp.base.listing import Listing
from tca_asp.bits.sets import Flags, Ints
from tca_asp.data.table import DecisionTable
from tca_asp.rules.certain import simplest
from tca_asp.rules.folds import held_out_labels, is_clear_lead, stratified_folds
from tca_asp.rules.methods import AUTO
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import RuleSet, with_schema
from tca_asp.schema import discretize

FEW_OBJECTS = 100
"""Below this, a table is taken for an example to be described exactly, and not for a sample."""
_FOLDS, _ENOUGH_HELD_OUT, _MOST_ROWS = 3, 900, 15_000
"""The trial uses at most so many rows, and ends with the fold that brings enough held-out ones."""


def resolved(method: str, request: Request) -> tuple[str, Request, str | None]:
    """A method other than `auto`, the request for it, and why it was chosen, if it was."""
    if method != AUTO:
        return method, request, None
    chosen, why = choose(request)
    return chosen, replace(request, covers_all=True), why


def choose(request: Request) -> tuple[str, str]:
    """`fewest` or `list`, and why."""
    table = request.table
    is_bounded = request.max_rules or request.max_premise is not None or request.min_support
    if is_bounded and not (len(table) < FEW_OBJECTS and _fewest_keep_to_bounds(request)):
        refuse_idle("a list, which the bounds call for", {"min_confidence": request.min_confidence})
        return "list", "only a list keeps to bounds on its rules"
    if request.min_confidence is not None:
        return "fewest", "a least confidence is for certain rules"
    if len(table) < FEW_OBJECTS:
        return "fewest", f"there are fewer than {FEW_OBJECTS} objects"
    try:
        certain, listed = _trial(table, request.deadline.share(0.5))
    except TimeLimit:
        return "list", "there was no time to try certain rules"
    wins, losses = int(np.sum(certain & ~listed)), int(np.sum(listed & ~certain))
    trial = f"a quick trial on {len(certain):,} held-out rows"
    figures = f"{certain.mean():.1%} against {listed.mean():.1%} in {trial}"
    if is_clear_lead(wins, losses):
        return "fewest", f"certain rules predict clearly better: {figures}"
    return "list", f"certain rules do not predict clearly better: {figures}"


def _fewest_keep_to_bounds(request: Request) -> bool:
    trial = replace(request, covers_all=True, listing=Listing("rules", ""))
    rules = simplest.fewest_rules(trial)
    return len(rules) <= (request.max_rules or len(rules)) and all(map(request.admits, rules))


def _trial(table: DecisionTable, deadline: Deadline) -> tuple[Flags, Flags]:
    """Which held-out rows a quick cover by certain rules gets right, and which a quick list."""
    from tca_asp.rules.lists.rule_list import list_rules

    def right(learn: Callable[[Request], RuleSet], known: DecisionTable, testing: Ints) -> Flags:
        request = Request(known, None, deadline, Listing("rules", ""))
        rules = replace(with_schema(learn(request), known), stopped=request.listing.stopped)
        return np.equal(held_out_labels(rules, table, testing, deadline), table.labels[testing])

    certain, listed = [], []
    for training, testing in _splits(table):
        with deadline.stage("choosing the method"):
            known = table.take(training)
            certain.append(right(simplest.quick_rules, known, testing))
            listed.append(right(partial(list_rules, quick=True), known, testing))
    return np.concatenate(certain), np.concatenate(listed)


def _splits(table: DecisionTable) -> Iterator[tuple[Ints, Ints]]:
    rows = discretize.sample(len(table), _MOST_ROWS)
    folds = stratified_folds(table.labels[rows], _FOLDS, seed=0)
    for fold in range(_FOLDS):
        yield rows[folds != fold], rows[folds == fold]
        if np.count_nonzero(folds <= fold) >= _ENOUGH_HELD_OUT:
            return
