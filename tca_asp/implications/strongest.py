"""The few exact implications that say most about a context."""

import math
from collections.abc import Iterator, Sequence
from itertools import compress

from tca_asp.base.errors import TimeLimit
from tca_asp.concepts.groups import worth_having, worth_lacking
from tca_asp.data.context import Context
from tca_asp.implications.associations import find_associations
from tca_asp.implications.check import Implication
from tca_asp.names.names import Signed, handles

_MOST_FOR_PAIRS, _MOST_ROWS_FOR_PAIRS = 150, 10_000
"""With more attributes or objects, only premises of one are tried."""
_MOST_RANKED = 20_000
"""Only so many, of the highest lift, are looked at one by one."""
_BY_CHANCE = 0.05
"""How often a random decision may have an implication."""


def telling_implications(
    context: Context, timeout: float | None, decisions: Sequence[str] = ()
) -> Iterator[Implication]:
    """By falling support times the surprise of the conclusion. None restates a scale.

    Each comes with all that its premise concludes, and a link between two columns is told once. So is a
    set of objects. Given `decisions`, each concludes a class from one literal, for more objects than
    chance would: a second literal can remove the exceptions of a strong first one by luck.
    """
    rows, width = context.shape
    is_small = width <= _MOST_FOR_PAIRS and rows <= _MOST_ROWS_FOR_PAIRS
    found = find_associations(
        context,
        max_premise=2 if is_small and not decisions else 1,
        min_confidence=1,
        conclusion=decisions or None,
        top=_MOST_RANKED,
        timeout=timeout,
    )
    if not found.complete:
        raise TimeLimit
    column_of = dict(zip(handles(context.attributes), context.columns))
    idle = set(compress(column_of, ~worth_lacking(context)))
    empty = set(compress(column_of, ~worth_having(context)))
    least = math.log(width / _BY_CHANCE) if decisions else 0
    plain = (
        rule
        for rule in found
        if idle.isdisjoint(rule.premise.negative + rule.conclusion.negative)
        and empty.isdisjoint(rule.premise.positive + rule.conclusion.positive)
        and not any(name.endswith("=?") for name in rule.conclusion.positive)
        and rule.support * math.log(rule.lift) > least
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
