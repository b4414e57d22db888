"""Chooses between certain rules, which describe a small table exactly, and a rule list."""

from dataclasses import replace

from tca_asp.base.errors import refuse_idle
from tca_asp.base.listing import Listing
from tca_asp.rules.certain import simplest
from tca_asp.rules.methods import AUTO
from tca_asp.rules.request import Request

FEW_OBJECTS = 30
"""Below this, a table is taken for an example to be described exactly, and not for a sample."""


def resolved(method: str, request: Request) -> tuple[str, Request, str | None]:
    """A method other than `auto`, the request for it, and why it was chosen, if it was."""
    if method != AUTO:
        return method, request, None
    chosen, why = _choose(request)
    return chosen, replace(request, covers_all=True), why


def _choose(request: Request) -> tuple[str, str]:
    """`fewest` or `list`, and why."""
    table = request.table
    if request.class_weight is not None:
        refuse_idle("a list, which weights call for", {"min_confidence": request.min_confidence})
        return "list", "only a list heeds class weights"
    is_bounded = request.max_rules or request.max_premise is not None or request.min_support
    if is_bounded and not (len(table) < FEW_OBJECTS and _fewest_keep_to_bounds(request)):
        refuse_idle("a list, which the bounds call for", {"min_confidence": request.min_confidence})
        return "list", "only a list keeps to bounds on its rules"
    if request.min_confidence is not None:
        return "fewest", "a least confidence is for certain rules"
    if len(table) < FEW_OBJECTS:
        return "fewest", f"there are fewer than {FEW_OBJECTS} objects"
    return "list", f"there are {FEW_OBJECTS} objects or more"


def _fewest_keep_to_bounds(request: Request) -> bool:
    trial = replace(request, covers_all=True, listing=Listing("rules", ""))
    rules = simplest.fewest_rules(trial)
    return len(rules) <= (request.max_rules or len(rules)) and all(map(request.admits, rules))
