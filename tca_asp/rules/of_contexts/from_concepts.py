"""Rules from the concepts of a decision context. Their sides are sets of literals.

They are those of the second of the five papers. Listing only the decisions' concepts is our way.

>>> from tca_asp import find_rules, read_context
>>> find_rules(read_context("example:decision-context", decision="g, h, k"), "merged").consistent
True
"""

from collections.abc import Iterator
from typing import NamedTuple

from tca_asp.base.deadline import GRACE_SECONDS
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import from_ints, mask_of, unpack
from tca_asp.concepts.order import Inclusion
from tca_asp.data.context import with_decisions
from tca_asp.data.kinds import Kind, signed
from tca_asp.names.names import Signed, handles, named
from tca_asp.rules.of_contexts.consistency import inconsistent_extent
from tca_asp.rules.of_contexts.decision_context import DecisionContext, Extent, MergedSide
from tca_asp.rules.request import Request
from tca_asp.rules.rule_set import Rule, RuleSet, strongest_first


class _Found(NamedTuple):
    premise: int
    conclusion: int
    mirrored: bool = False
    optional: bool = False
    """Kept only if no other rule makes it redundant."""


def concept_rules(kind: Kind, request: Request) -> RuleSet:
    """A rule for each condition concept and decision concept of a kind with fitting extents."""
    context = with_decisions(request.data)
    request.listing.notes.append(context.note)
    sides = DecisionContext(context, request.deadline)
    found = list(request.bounded(_different_rules(sides, kind)))
    sides.deadline = request.deadline.extended(GRACE_SECONDS)
    marked: list[Rule] = []
    try:
        marked.extend(_marked(sides, found))
        # The check can take as long as the search, so it comes last and costs no rules.
        witness = inconsistent_extent(sides, kind)
    except TimeLimit:
        request.listing.stopped = "timeout"
        return RuleSet(items=strongest_first(marked))
    return RuleSet(items=strongest_first(marked), consistent=witness is None, witness=witness)


def _different_rules(sides: DecisionContext, kind: Kind) -> Iterator[_Found]:
    """Each rule once, without those that have an empty side."""
    seen = set()
    for extent in sides.extents(sides.decisions, kind):
        if _is_trivial(sides, extent, kind):
            continue
        for rule in _RULES_OF_AN_EXTENT[kind](sides, extent):
            if rule.premise and rule.conclusion and rule not in seen:
                seen.add(rule)
                sides.deadline.report(f"{len(seen):,} rules")
                yield rule


def _is_trivial(sides: DecisionContext, extent: Extent, kind: Kind) -> bool:
    is_pair = len(kind.extent_parts) == 2
    return extent.having in (0, sides.everyone) and (not is_pair or extent.having == extent.lacking)


def _classical_rules(sides: DecisionContext, extent: Extent) -> Iterator[_Found]:
    has = sides.had(extent.having, sides.conditions)
    if sides.extent(has) == extent.having:
        yield _Found(has, sides.had(extent.having, sides.decisions))


def _oe_rules(sides: DecisionContext, extent: Extent) -> Iterator[_Found]:
    objects = extent.having
    has = sides.had(objects, sides.conditions)
    lacks = sides.negated(sides.lacked(objects, sides.conditions))
    if sides.extent(has | lacks) == objects:
        yield _repaired(sides, has, sides.had(objects, sides.decisions), has | lacks)
        yield _repaired(
            sides, lacks, sides.negated(sides.lacked(objects, sides.decisions)), has | lacks
        )


def _ae_rules(sides: DecisionContext, extent: Extent) -> Iterator[_Found]:
    decided = sides.ae_intent(extent, sides.decisions)
    possible = sides.had(extent.having, sides.conditions)
    spare = sides.extent(sides.negated(possible)) & ~extent.lacking
    if not decided or sides.extent(possible) != extent.having or spare:
        return
    # The solver finds the AE concepts ((X, Y), A) with this X and a Y inside the decision's.
    names = handles(sides.context.objects)
    outside = Signed(*(named(names, sides.everyone & ~part) for part in extent))
    for condition_extent in sides.extents(possible, Kind.AE, outside):
        if not _is_trivial(sides, condition_extent, Kind.AE):
            yield _Found(sides.ae_intent(condition_extent, possible) or 0, decided, mirrored=True)


def _merged_rules(sides: DecisionContext, extent: Extent) -> Iterator[_Found]:
    both = sides.conditions, sides.decisions
    intent, decided = (sides.ae_intent(extent, among) for among in both)
    condition_sides, decision_sides = (sides.merged_sides(extent, among) for among in both)
    if intent is None or decided is None or not condition_sides:
        return
    yield _Found(intent, decided, mirrored=True)
    for side in condition_sides:
        if side is MergedSide.HAVING:
            second, concluded = (
                sides.negated(sides.lacked(extent.having, among)) for among in both
            )
            whole = second | intent
        else:
            second, concluded = (sides.had(extent.lacking, among) for among in both)
            whole = second | sides.negated(intent)
        if side in decision_sides:
            yield _repaired(sides, second, concluded, whole)._replace(optional=True)


_RULES_OF_AN_EXTENT = {
    Kind.CLASSICAL: _classical_rules,
    Kind.OE: _oe_rules,
    Kind.AE: _ae_rules,
    Kind.MERGED: _merged_rules,
}


def _repaired(sides: DecisionContext, premise: int, conclusion: int, whole: int) -> _Found:
    """Half of a three-way rule, with the whole premise if it fails on its own."""
    holds = not sides.extent(premise) & ~sides.extent(conclusion)
    return _Found(premise if holds else whole, conclusion)


def _marked(sides: DecisionContext, found: list[_Found]) -> Iterator[Rule]:
    """The rules with their supports and redundancy marks."""
    literals = 2 * sides.width
    for done, (rule, redundant) in enumerate(zip(found, _are_redundant(sides, found))):
        sides.deadline.check(f"marking redundant rules: {done:,} of {len(found):,}")
        if not (redundant and rule.optional):
            flags = unpack(from_ints(rule[:2], literals), literals)
            premise, conclusion = (signed(sides.context.attributes, side) for side in flags)
            support = sides.extent(rule.premise).bit_count()
            yield Rule(premise, conclusion, support, 1.0, rule.mirrored, redundant)


def _are_redundant(sides: DecisionContext, found: list[_Found]) -> Iterator[bool]:
    """A rule is redundant if each of its signs follows from a sign of another rule."""
    mirrored = [at for at, rule in enumerate(found) if rule.mirrored]
    mirror_of = {owner: at for at, owner in enumerate(mirrored, len(found))}
    mirrors = [
        (sides.negated(found[at].premise), sides.negated(found[at].conclusion)) for at in mirrored
    ]
    signs, literals = [rule[:2] for rule in found] + mirrors, 2 * sides.width
    premises, conclusions = (
        unpack(from_ints([sign[at] for sign in signs], literals), literals) for at in (0, 1)
    )
    by_premise, by_conclusion = Inclusion(premises), Inclusion(conclusions)
    # A second half that only repeats a sign of a mirrored rule must not count against it.
    repeats = {*mirrors, *(signs[at] for at in mirrored)}
    echoes = mask_of(at for at, rule in enumerate(found) if rule.optional and rule[:2] in repeats)

    def follows(at: int) -> bool:
        stronger = by_conclusion.around(conclusions[at]) & by_premise.inside(premises[at])
        return bool(stronger & ~(1 << at | echoes))

    for at in range(len(found)):
        yield follows(at) and (at not in mirror_of or follows(mirror_of[at]))
