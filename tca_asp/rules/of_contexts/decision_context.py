"""A context whose attributes are conditions and decisions, with the operators of each side.

Only the decision side's concepts are ever listed. Sets of objects and of attributes are Python
integers; a set of literals holds the attributes, and then their negations.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import mask_of, members
from tca_asp.concepts.find import iter_concepts
from tca_asp.data.context import Context
from tca_asp.data.kinds import Kind
from tca_asp.names.names import Signed


class Extent(NamedTuple):
    """An extent, or a pair of them. One that is no pair has an empty second part."""

    having: int
    lacking: int = 0


class MergedSide(Enum):
    """The side of an AE concept on which a merged concept arises."""

    HAVING = auto()
    LACKING = auto()


class DecisionContext:
    def __init__(self, context: Context, deadline: Deadline) -> None:
        self.context, self.deadline = context, deadline
        self.width = context.shape[1]
        self._literals = Derivation(context.incidence(Kind.OE))
        self.everyone, self.extent = self._literals.everyone, self._literals.extent
        self.conditions = mask_of(np.flatnonzero(~context.decisions))
        self.decisions = mask_of(np.flatnonzero(context.decisions))

    def negated(self, attributes: int) -> int:
        return attributes << self.width

    def had(self, objects: int, among: int) -> int:
        """Those of some attributes that the objects all have."""
        return self._literals.intent(objects, among)

    def lacked(self, objects: int, among: int) -> int:
        return self._literals.intent(objects, self.negated(among)) >> self.width

    def ae_intent(self, extent: Extent, among: int) -> int | None:
        """The intent of a pair of extents among some attributes, if the pair is an AE extent."""
        intent = self.had(extent.having, among) & self.lacked(extent.lacking, among)
        return (
            intent if (self.extent(intent), self.extent(self.negated(intent))) == extent else None
        )

    def merged_sides(self, extent: Extent, among: int) -> list[MergedSide]:
        """The sides on which a pair of extents gives a merged concept."""
        intent = self.ae_intent(extent, among)
        alone = {
            MergedSide.HAVING: self.had(extent.having, among),
            MergedSide.LACKING: self.lacked(extent.lacking, among),
        }
        return [side for side, shared in alone.items() if shared == intent]

    def extents(
        self, attributes: int, kind: Kind, outside: Signed | None = None
    ) -> Iterator[Extent]:
        """The extents of some attributes' concepts, but for those with an object of `outside`."""
        part = self.context.take(columns=list(members(attributes)))
        concepts = iter_concepts(
            part, kind, without_objects=outside, timeout=self.deadline.remaining
        )
        for concept in concepts:
            self.deadline.check()
            bits = int.from_bytes(concept.extent_bits, "little")
            yield Extent(bits & self.everyone, bits >> len(part))
        if not concepts.complete:
            raise TimeLimit
