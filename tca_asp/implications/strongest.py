"""The few exact implications that say most about a context."""

import math
from collections.abc import Iterator
from itertools import compress

from tca_asp.base.errors import TimeLimit
from tca_asp.concepts.groups import worth_lacking
from tca_asp.data.context import Context
from tca_asp.implications.associations import find_associations
from tca_asp.implications.check import Implication
from tca_asp.names.names import Signed, handles

_MOST_FOR_PAIRS = 150
"""With more attributes, only premises of one are tried."""


def telling_implications(context: Context, timeout: float) -> Iterator[Implication]:
    """By falling support times the surprise of the conclusion. None restates a scale.

    A premise does not lack one value of a many-valued column, which says little.
    Each comes with all that its premise concludes, and a link between two columns is told once. So is a
    set of objects.
    """
    longest = 2 if context.shape[1] <= _MOST_FOR_PAIRS else 1
    found = find_associations(context, max_premise=longest, min_confidence=1, timeout=timeout)
    if not found.complete:
        raise TimeLimit
    column_of = dict(zip(handles(context.attributes), context.columns))
    idle = set(compress(column_of, ~worth_lacking(context)))
    plain = (
        rule
        for rule in found
        if all(column_of[name] == name for name in rule.premise.negative)
        and idle.isdisjoint(rule.conclusion.negative)
    )
    ranked = sorted(
        plain, key=lambda rule: -rule.support * math.log(rule.lift) / sum(map(len, rule.premise))
    )
    concluded: dict[Signed, list[Signed]] = {}
    for rule in ranked:
        concluded.setdefault(rule.premise, []).append(rule.conclusion)
    told: set[frozenset[str]] = set()
    extents: set[object] = set()

    def columns(*sides: Signed) -> frozenset[str]:
        return frozenset(column_of[name] for side in sides for part in side for name in part)

    for rule in ranked:
        if columns(rule.premise, rule.conclusion) in told:
            continue
        if (extent := context.extent(rule.premise)) not in extents:
            extents.add(extent)
            sides = concluded[rule.premise]
            told.update(columns(rule.premise, side) for side in sides)
            positive = tuple(name for side in sides for name in side.positive)
            settled = columns(Signed(positive))
            lacked = (name for side in sides for name in side.negative)
            negative = tuple(name for name in lacked if column_of[name] not in settled)
            yield Implication(rule.premise, Signed(positive, negative), rule.support)
