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


# These two load all that lists concepts, which a table's rules start sooner without.
def _concept_rules(kind: Kind, request: Request) -> RuleSet:
    from tca_asp.rules.from_concepts import concept_rules

    return concept_rules(kind, request)


def _encoded_rules(request: Request) -> RuleSet:
    from tca_asp.rules.from_encoding import encoded_rules

    return encoded_rules(request)


METHODS = {
    "fewest": Method(simplest.fewest_rules),
    "central": Method(simplest.central_rules),
    "all": Method(simplest.all_rules),
    "partition": Method(partition.partition_rules),
    **{
        str(kind): Method(partial(_concept_rules, kind), predicts=False)
        for kind in (Kind.CLASSICAL, Kind.AE, Kind.OE, Kind.MERGED)
    },
    "encoding": Method(_encoded_rules, predicts=False),
}


def method_named(name: str) -> Method:
    check_choice(name, "method", METHODS)
    return METHODS[name]


def predicting_methods() -> list[str]:
    return [name for name, method in METHODS.items() if method.predicts]
