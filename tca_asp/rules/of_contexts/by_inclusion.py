"""Rules from condition extents that lie inside decision extents, with no condition lattice.

A premise keeps to a decision extent if it excludes each object outside, so the least such premises
are hitting sets. Their extents include the largest condition extents inside it.

>>> from tca_asp import find_rules, read_context
>>> print(*find_rules(read_context("example:mixed", decision="d"), "oe", inclusion=True))
c, not b -> not d
"""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    chunks,
    distinct,
    from_ints,
    not_empty,
    pack,
    sizes,
    unite,
    unpack,
)
from tca_asp.data.context import Context, with_decisions
from tca_asp.data.kinds import Kind, signed
from tca_asp.kernels.hitting_sets import HittingSets, absorbed
from tca_asp.rules.of_contexts.decision_context import DecisionContext
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import Rule, RuleSet, strongest_first


def inclusion_rules(kind: Kind, request: Request) -> RuleSet:
    """For each decision extent, the largest condition extents in it that lie in no smaller one."""
    context = with_decisions(request.data)
    request.listing.notes.append(context.note)
    rules = request.bounded(_rules(context, kind, request))
    return RuleSet(items=strongest_first(rules), inclusion=True)


def _rules(context: Context, kind: Kind, request: Request) -> Iterator[Rule]:
    sides, matrix = DecisionContext(context, request.deadline), context.incidence(kind)
    deciding = np.tile(context.decisions, len(kind.intent_parts))
    conditions, decisions = Derivation(matrix[:, ~deciding]), Derivation(matrix[:, deciding])
    condition_names = list(compress(context.attributes, ~context.decisions))
    decision_names = list(compress(context.attributes, context.decisions))
    lister, count = HittingSets(request.deadline), 0
    for objects, _ in sides.extents(sides.decisions, kind):
        if objects in (0, sides.everyone):
            continue
        extent = from_ints([objects], len(context))
        decided = decisions.intents_of(extent)
        conclusion = signed(decision_names, unpack(decided, decisions.intent_items)[0])
        inside = unpack(extent, len(context))[0]
        for extents, intents in _largest_inside(conditions, inside, lister, request):
            own = (decisions.intents_of(extents) == decided).all(axis=1)
            premises = unpack(intents[own], conditions.intent_items)
            for premise, support in zip(premises, sizes(extents[own]).tolist()):
                count += 1
                request.deadline.check(f"{count:,} rules")
                yield Rule(signed(condition_names, premise), conclusion, support)


def _largest_inside(
    conditions: Derivation, inside: Flags, lister: HittingSets, request: Request
) -> Iterator[tuple[Words, Words]]:
    """The extents and intents of the largest concepts among some objects, within the bounds."""
    within, outside = (
        Derivation(unpack(distinct(conditions.rows[part]), conditions.intent_items))
        for part in (inside, ~inside)
    )
    # A literal is not needed if another errs on no more objects. Without this, the negations of
    # many-valued columns give each extent a vast number of premises.
    errors = absorbed(pack(inside != conditions.matrix.T), deadline=request.deadline)
    needed = Derivation((unpack(errors, len(inside)) != inside).T)
    excluders, holders = distinct(pack(~needed.matrix[~inside])), distinct(needed.rows[inside])
    longest = request.max_premise
    seen: set[bytes] = set()
    for batch in lister.batches(excluders, holders, longest):
        for part in chunks(len(batch), conditions.columns.shape[1]):
            extents = needed.extents_of(batch[part])
            extents = extents[sizes(extents) >= request.min_support]
            intents = conditions.intents_of(extents)
            places = {intent.tobytes(): at for at, intent in enumerate(intents)}
            new = np.array([at for key, at in places.items() if key not in seen], int)
            seen.update(places)
            if longest is not None:
                new = new[sizes(intents[new]) <= longest]
            new = new[_are_least(intents[new], within, outside, request.deadline)]
            yield extents[new], intents[new]


def _are_least(
    intents: Words, within: Derivation, outside: Derivation, deadline: Deadline
) -> Flags:
    """Which intents, of those that exclude all objects outside, contain no other such intent.

    A smaller one is what the intent shares with a further object within. If an object outside has
    that too, only those further objects remain to be tried that have something of the intent
    which it lacks.
    """
    least, places = np.ones(len(intents), bool), np.arange(len(intents))
    further = pack(np.ones(within.extent_items, bool)) & ~within.extents_of(intents)
    while (undecided := not_empty(further)).any():
        deadline.check()
        places, further = places[undecided], further[undecided]
        intruders = outside.extents_of(intents[places] & within.rows[_firsts(further)])
        refuted = not_empty(intruders)
        least[places[~refuted]] = False
        places, further = places[refuted], further[refuted]
        further &= unite(
            intents[places] & ~outside.rows[_firsts(intruders[refuted])], within.columns
        )
    return least


def _firsts(sets: Words) -> Ints:
    """The first item of each set."""
    word = (sets != 0).argmax(axis=1)
    bits = sets[np.arange(len(sets)), word]
    firsts: Ints = 64 * word + np.bitwise_count(~bits & (bits - np.uint64(1)))
    return firsts
