"""Every way to find rules, by the name that `method` takes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tca_asp.base.errors import check_choice, refuse_idle
from tca_asp.base.message import Message
from tca_asp.data.kinds import Kind
from tca_asp.rules.certain import partition, simplest
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import RuleSet


class Method(NamedTuple):
    find: Callable[[Request], RuleSet]
    predicts: bool = True
    """Its rules are a table's, which name classes; else they relate a context's attributes."""
    takes: tuple[str, ...] = ("max_premise", "min_support", "min_confidence")
    """The options that it heeds; any other is refused. Rules beyond these three are left out."""


# These load much that other methods start sooner without.
def _list_rules(request: Request) -> RuleSet:
    from tca_asp.rules.lists.rule_list import list_rules

    return list_rules(request)


def _concept_rules(kind: Kind, request: Request) -> RuleSet:
    from tca_asp.rules.of_contexts.by_inclusion import inclusion_rules
    from tca_asp.rules.of_contexts.from_concepts import concept_rules

    return (inclusion_rules if request.inclusion else concept_rules)(kind, request)


def _encoded_rules(request: Request) -> RuleSet:
    from tca_asp.rules.of_contexts.from_encoding import encoded_rules

    return encoded_rules(request)


AUTO = "auto"
"""Stands for the method that `auto.resolved` picks."""
_OF_CONCEPTS = ("max_premise", "min_support", "irredundant")
METHODS = {
    "list": Method(_list_rules, takes=("max_premise", "min_support", "max_rules", "class_weight")),
    "fewest": Method(simplest.fewest_rules, takes=("min_confidence",)),
    "central": Method(simplest.central_rules, takes=("min_confidence",)),
    "all": Method(simplest.all_rules),
    "partition": Method(partition.partition_rules),
    **{
        str(kind): Method(partial(_concept_rules, kind), predicts=False, takes=takes)
        for kind, takes in {
            # Both sides of a classical rule have one extent, so no other rule makes it redundant.
            Kind.CLASSICAL: ("max_premise", "min_support", "inclusion"),
            Kind.AE: _OF_CONCEPTS,
            Kind.OE: (*_OF_CONCEPTS, "inclusion"),
            Kind.MERGED: _OF_CONCEPTS,
        }.items()
    },
    "encoding": Method(_encoded_rules, predicts=False, takes=_OF_CONCEPTS),
}


def method_named(name: str) -> Method:
    """For `auto`, a list that also takes what `fewest` does."""
    check_choice(name, "method", [AUTO, *METHODS])
    if name == AUTO:
        return METHODS["list"]._replace(takes=METHODS["list"].takes + METHODS["fewest"].takes)
    return METHODS[name]


def refuse_untaken(name: str, **options: object) -> None:
    refuse_idle(Message("{method:{}}", name), options, method_named(name).takes, METHODS)


def predicting_methods() -> list[str]:
    return [AUTO, *(name for name, method in METHODS.items() if method.predicts)]
