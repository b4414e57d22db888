"""Every way to find rules, by the name that `method` takes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tca_asp.data.errors import check_choice
from tca_asp.data.kinds import Kind
from tca_asp.rules import partition, simplest
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import RuleSet


class Method(NamedTuple):
    find: Callable[[Request], RuleSet]
    predicts: bool = True
    """Its rules are a table's, which name classes; else they relate a context's attributes."""
    bounds: tuple[str, ...] = ("max_premise", "min_support")
    """The bounds on its rules that a user may give. Rules beyond these two are left out."""


# These load much that other methods start sooner without.
def _list_rules(request: Request) -> RuleSet:
    from tca_asp.rules.rule_list import list_rules

    return list_rules(request)


def _concept_rules(kind: Kind, request: Request) -> RuleSet:
    from tca_asp.rules.from_concepts import concept_rules

    return concept_rules(kind, request)


def _encoded_rules(request: Request) -> RuleSet:
    from tca_asp.rules.from_encoding import encoded_rules

    return encoded_rules(request)


AUTO = "auto"
"""Stands for the method that `auto.choose` picks."""
METHODS = {
    "list": Method(_list_rules, bounds=("max_premise", "min_support", "max_rules")),
    "fewest": Method(simplest.fewest_rules, bounds=()),
    "central": Method(simplest.central_rules, bounds=()),
    "all": Method(simplest.all_rules),
    "partition": Method(partition.partition_rules),
    **{
        str(kind): Method(partial(_concept_rules, kind), predicts=False)
        for kind in (Kind.CLASSICAL, Kind.AE, Kind.OE, Kind.MERGED)
    },
    "encoding": Method(_encoded_rules, predicts=False),
}


def method_named(name: str) -> Method:
    """For `auto`, the method that takes all that it does."""
    check_choice(name, "method", [AUTO, *METHODS])
    return METHODS["list" if name == AUTO else name]


def predicting_methods() -> list[str]:
    return [AUTO, *(name for name, method in METHODS.items() if method.predicts)]
