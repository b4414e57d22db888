"""Rules from the concepts of a decision context, and its consistency.

Only the decision side's concepts are ever listed. Sets of objects and of attributes are Python
integers; a set of literals holds the attributes, and then their negations.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from tca_asp.concepts.find import iter_concepts
from tca_asp.concepts.order import Inclusion
from tca_asp.concepts.packing import Side
from tca_asp.data.bits import from_ints, mask_of, members, to_ints, unpack
from tca_asp.data.context import Context, Data, as_context, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TimeLimit, check_choice
from tca_asp.data.names import Signed, handles
from tca_asp.data.results import Result
from tca_asp.implications.check import signed
from tca_asp.rules.rule_set import CONCEPT_METHODS, Rule


class Found(NamedTuple):
    premise: int
    conclusion: int
    mirrored: bool = False
    optional: bool = False
    """Kept only if no other rule makes it redundant."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Consistency(Result):
    """Whether a context is consistent for a kind. It is true as a condition if it is."""

    kind: str
    witness: Side | None
    """An extent that shows that it is not."""

    @property
    def consistent(self) -> bool:
        return self.witness is None

    def __bool__(self) -> bool:
        return self.consistent


def check_consistency(data: Data, kind: str = "oe", *, timeout: float | None = None) -> Consistency:
    """Whether every decision extent of a kind is also a condition extent.

    The kind `ae-oe` asks instead whether every OE extent is a side of some AE extent. It is about
    one context: the conditions if decisions are marked, else all attributes.

    >>> from tca_asp import read_context
    >>> context = read_context("example:decision-context", decision="g, h, k")
    >>> check_consistency(context, "merged").consistent, check_consistency(context, "ae-oe").witness
    (True, ('1', '3'))
    """
    check_choice(kind, "--kind", (*CONCEPT_METHODS, "ae-oe"))
    context = as_context(data) if kind == "ae-oe" else decision_context(data)
    witness = DecisionContext(context, Deadline(timeout)).witness(kind)
    return Consistency(kind=kind, witness=witness, notes=(context.note,))


def decision_context(data: Data) -> Context:
    context = as_context(data)
    return context if context.decisions.any() else Context.from_table(as_table(data))


class DecisionContext:
    def __init__(self, context: Context, deadline: Deadline) -> None:
        self._context, self._deadline = context, deadline
        self._count = context.shape[1]
        self._holders = to_ints(np.hstack([context.has, context.lacks]).T)
        self._everyone = (1 << len(context)) - 1
        self._conditions = mask_of(np.flatnonzero(~context.decisions))
        self._decisions = mask_of(np.flatnonzero(context.decisions))

    def witness(self, kind: str) -> Side | None:
        """The first extent that makes the context inconsistent."""
        side = self._conditions if kind == "ae-oe" else self._decisions
        for having, lacking in self._extents(side, "oe" if kind == "ae-oe" else kind):
            has, lacks = self._shared(having, self._conditions)
            if kind == "classical":
                fits = self._extent(has) == having
            elif kind == "oe":
                fits = self._extent(has | self._negated(lacks)) == having
            elif kind == "ae-oe":
                fits = having in (self._extent(has), self._extent(self._negated(lacks)))
            else:
                intent, sides = self._pair(having, lacking, self._conditions)
                fits = intent is not None and (kind == "ae" or bool(sides))
            if not fits:
                names = [
                    tuple(self._context.objects[at] for at in members(o)) for o in (having, lacking)
                ]
                return Signed(*names) if kind in ("ae", "merged") else names[0]
        return None

    def found(self, method: str) -> Iterator[Found]:
        """The rules of a method, each once, without those that have an empty side."""
        seen = set()
        for having, lacking in self._extents(self._decisions, method):
            if having in (0, self._everyone) and (
                method in ("classical", "oe") or having == lacking
            ):
                continue
            for rule in getattr(self, f"_{method}_rules")(having, lacking):
                if rule.premise and rule.conclusion and rule not in seen:
                    seen.add(rule)
                    yield rule

    def rules(self, found: list[Found]) -> list[Rule]:
        """The rules with their supports and redundancy marks, largest support first."""
        rules = []
        for rule, redundant in zip(found, self._redundant(found)):
            if not (redundant and rule.optional):
                sides = unpack(from_ints(rule[:2], 2 * self._count), 2 * self._count)
                premise, conclusion = (signed(self._context, side) for side in sides)
                support = self._extent(rule.premise).bit_count()
                rules.append(Rule(premise, conclusion, support, 1.0, rule.mirrored, redundant))
        return sorted(rules, key=lambda rule: (-rule.support, len(str(rule)), str(rule)))

    def _classical_rules(self, extent: int, _: int) -> Iterator[Found]:
        has = self._shared(extent, self._conditions)[0]
        if self._extent(has) == extent:
            yield Found(has, self._shared(extent, self._decisions)[0])

    def _oe_rules(self, extent: int, _: int) -> Iterator[Found]:
        has, lacks = self._shared(extent, self._conditions)
        decided, denied = self._shared(extent, self._decisions)
        whole = has | self._negated(lacks)
        if self._extent(whole) == extent:
            yield self._repaired(has, decided, whole)
            yield self._repaired(self._negated(lacks), self._negated(denied), whole)

    def _ae_rules(self, having: int, lacking: int) -> Iterator[Found]:
        decided = self._pair(having, lacking, self._decisions)[0]
        possible = self._shared(having, self._conditions)[0]
        spare = self._extent(self._negated(possible)) & ~lacking
        if not decided or self._extent(possible) != having or spare:
            return
        # The solver finds the AE concepts ((X, Y), A) with this X and a Y inside the decision's.
        names = handles(self._context.objects)
        outside = (
            tuple(names[at] for at in members(self._everyone & ~o)) for o in (having, lacking)
        )
        for extent in self._extents(possible, "ae", Signed(*outside)):
            if extent not in ((0, 0), (self._everyone, self._everyone)):
                yield Found(self._pair(*extent, possible)[0] or 0, decided, mirrored=True)

    def _merged_rules(self, having: int, lacking: int) -> Iterator[Found]:
        intent, sides = self._pair(having, lacking, self._conditions)
        decided, decision_sides = self._pair(having, lacking, self._decisions)
        if intent is None or decided is None or not sides:
            return
        yield Found(intent, decided, mirrored=True)
        for side in sides & decision_sides:
            members_of_side = lacking if side else having
            second, concluded = (
                self._shared(members_of_side, among)[1 - side] << self._count * (1 - side)
                for among in (self._conditions, self._decisions)
            )
            whole = second | intent << self._count * side
            yield self._repaired(second, concluded, whole)._replace(optional=True)

    def _repaired(self, premise: int, conclusion: int, whole: int) -> Found:
        """Half of a three-way rule, with the whole premise if it fails on its own."""
        holds = not self._extent(premise) & ~self._extent(conclusion)
        return Found(premise if holds else whole, conclusion)

    def _redundant(self, found: list[Found]) -> list[bool]:
        """A rule is redundant if each of its signs follows from a sign of another rule."""
        owners = [*range(len(found)), *(at for at, rule in enumerate(found) if rule.mirrored)]
        signs = [rule[:2] for rule in found]
        signs += [
            (self._negated(r.premise), self._negated(r.conclusion)) for r in found if r.mirrored
        ]
        width = 2 * self._count
        premises, conclusions = (
            unpack(from_ints([s[at] for s in signs], width), width) for at in (0, 1)
        )
        by_premise, by_conclusion = Inclusion(premises), Inclusion(conclusions)
        # A second half that only repeats a sign of a mirrored rule must not count against it.
        repeats = set(signs[len(found) :]) | {rule[:2] for rule in found if rule.mirrored}
        echoes = mask_of(
            at for at, rule in enumerate(found) if rule.optional and rule[:2] in repeats
        )
        redundant = [True] * len(found)
        for at, owner in enumerate(owners):
            self._deadline.report(f"marking redundant rules: {at:,} of {len(owners):,}")
            stronger = by_conclusion.around(conclusions[at]) & by_premise.inside(premises[at])
            redundant[owner] &= bool(stronger & ~(1 << at | echoes))
        return redundant

    def _extents(
        self, attributes: int, kind: str, outside: Signed | None = None
    ) -> Iterator[tuple[int, int]]:
        """The extents of some attributes' concepts. One that is no pair has an empty second part."""
        part = self._context.restricted(list(members(attributes)))
        concepts = iter_concepts(
            part, kind, without_objects=outside, timeout=self._deadline.remaining
        )
        for concept in concepts:
            self._deadline.check()
            bits = int.from_bytes(concept.extent_bits, "little")
            yield bits & self._everyone, bits >> len(part)
        if not concepts.complete:
            raise TimeLimit

    def _pair(self, having: int, lacking: int, among: int) -> tuple[int | None, set[int]]:
        """The intent of an extent pair if it is an AE one, and its merged sides (0: having)."""
        had, lacked = self._shared(having, among)[0], self._shared(lacking, among)[1]
        intent = had & lacked
        if (self._extent(intent), self._extent(self._negated(intent))) != (having, lacking):
            return None, set()
        return intent, set(compress((0, 1), (had == intent, lacked == intent)))

    def _shared(self, objects: int, among: int) -> tuple[int, int]:
        """The attributes that the objects all have, and those that they all lack."""
        has, lacks = (
            mask_of(at for at in members(among) if not objects & ~self._holders[shift + at])
            for shift in (0, self._count)
        )
        return has, lacks

    def _extent(self, literals: int) -> int:
        objects = self._everyone
        for literal in members(literals):
            objects &= self._holders[literal]
        return objects

    def _negated(self, attributes: int) -> int:
        return attributes << self._count
