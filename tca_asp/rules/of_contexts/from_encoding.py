"""Rules and consistency for a user's kind of concept, from extents that both sides have."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, unpack
from tca_asp.concepts.find import collect
from tca_asp.concepts.order import Inclusion
from tca_asp.concepts.packing import Concept, Side
from tca_asp.concepts.query import Query
from tca_asp.concepts.search import ConceptSearch
from tca_asp.data.context import Context, with_decisions
from tca_asp.data.kinds import Kind
from tca_asp.names.names import Signed
from tca_asp.names.parts import Parts
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import Rule, RuleSet, strongest_first


class EqualExtents:
    """An encoding, run on a context's decisions and on its conditions. Only the former are listed."""

    def __init__(self, context: Context, kind: Kind | str | None, query: Query) -> None:
        self.decisions, self.conditions = (
            ConceptSearch(_undecided(context, side), kind, query)
            for side in (context.decisions, ~context.decisions)
        )
        self.decisions.packing.shape.check_has_extent()
        self.name = self.decisions.packing.shape.source

    def pairs(self, most: int = 0) -> Iterator[tuple[Concept, list[Concept]]]:
        """Each decision concept, with up to `most` (0: all) condition concepts of the same extent."""
        decided = collect(self.decisions)
        if not decided.complete:
            raise TimeLimit
        extents = decided.packing.ordering(decided.keys)
        with closing(self.conditions.solver.with_extents(extents, most)) as matches:
            yield from zip(decided, matches)

    def witness(self) -> Side | None:
        """The first decision extent that is no condition extent."""
        return next((decided.extent for decided, same in self.pairs(most=1) if not same), None)


def _undecided(context: Context, attributes: Flags) -> Context:
    part = context.take(columns=np.flatnonzero(attributes).tolist()).crosses
    return Context.of(replace(part, decisions=np.zeros(len(part.attributes), bool)))


def encoded_rules(request: Request) -> RuleSet:
    if request.encoded is None:
        raise TcaError(Message("{method:encoding} needs an {encoding}"))
    context = with_decisions(request.data)
    sides = EqualExtents(context, *request.encoded)
    note = f"a rule says that two intents of {sides.name} have the same extent, and no more"
    request.listing.notes += [context.note, note]
    unmatched: list[Side] = []

    def linked() -> Iterator[tuple[Concept, Concept]]:
        for decided, same in sides.pairs():
            if not same:
                unmatched.append(decided.extent)
            if 0 < decided.support < sides.decisions.packing.ordering_items:
                yield from ((each, decided) for each in same if _says(each) and _says(decided))

    pairs = list(request.bounded(linked()))
    rules = [
        Rule(_side(premise), _side(conclusion), premise.support, redundant=redundant)
        for (premise, conclusion), redundant in zip(pairs, _are_redundant(pairs))
    ]
    is_settled = bool(unmatched) or request.listing.stopped is None
    return RuleSet(
        items=strongest_first(rules),
        encoding=sides.name,
        consistent=not unmatched if is_settled else None,
        witness=unmatched[0] if unmatched else None,
    )


def _says(concept: Concept) -> bool:
    return any(concept.intent_bits)


def _side(concept: Concept) -> Signed | Parts:
    intent = concept.intent
    return intent if isinstance(intent, Signed | Parts) else Signed(tuple(map(str, intent)))


def _are_redundant(pairs: list[tuple[Concept, Concept]]) -> Iterator[bool]:
    """Another rule has a premise inside the premise, and a conclusion around the conclusion."""
    if not pairs:
        return
    sides = (
        np.array([np.frombuffer(each.intent_bits, np.uint64) for each in side])
        for side in zip(*pairs)
    )
    premises, conclusions = (unpack(side, 64 * side.shape[1]) for side in sides)
    by_premise, by_conclusion = Inclusion(premises), Inclusion(conclusions)
    for at, (premise, conclusion) in enumerate(zip(premises, conclusions)):
        yield bool(by_premise.inside(premise) & by_conclusion.around(conclusion) & ~(1 << at))
