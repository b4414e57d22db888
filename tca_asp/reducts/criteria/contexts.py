"""Criteria for the attributes of a context: that its lattice, its granules or its decisions stay.

Each asks that the closures of some sets of items stay as they are, so no lattice is ever listed.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.partitions import by_appearance, equal_rows
from tca_asp.bits.sets import Flags, Ints, Words, chunks, distinct, from_ints, pack, sizes, unpack
from tca_asp.data.context import Context
from tca_asp.data.kinds import Kind, signed
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.names.names import Signed
from tca_asp.names.parts import worded
from tca_asp.reducts.criteria.clauses import ExclusionCriterion
from tca_asp.reducts.criteria.criterion import Criterion, TooManyClauses
from tca_asp.reducts.criteria.pairs import PairCriterion
from tca_asp.reducts.items import column_labels
from tca_asp.rough.equality import ConditionCodes
from tca_asp.solvers.engines import MOST_CLAUSE_WORDS

_TESTS_WORTH_ALL_CLAUSES = 6
"""A test also looks at every pair of an intent and an item, though at 64 a time."""


class Conditions:
    """A kind's matrix for the condition attributes. Items with equal rows count as one.

    Its columns are *literals*: the attributes and then, for OE, their negations.
    """

    def __init__(self, context: Context, kind: Kind) -> None:
        self.context, self.kind = context, kind
        self.width = int(np.count_nonzero(~context.decisions))
        self.parts = len(kind.intent_parts)
        self._whole = context.incidence(kind)
        self._deciding = np.concatenate([context.decisions] * self.parts)
        matrix = self._whole[:, ~self._deciding] if self._deciding.any() else self._whole
        self.row_of, self.firsts = by_appearance(*equal_rows(pack(matrix)))
        self.derivation = Derivation(matrix[self.firsts])

    @property
    def decisions(self) -> Flags:
        """The matrix of the decision attributes, with a row for every item."""
        return self._whole[:, self._deciding]

    def halves(self, literals: Flags) -> Words:
        """Sets of literals as sets of attributes: one for each sign, along the last axis but one."""
        return pack(literals.reshape(len(literals), self.parts, self.width))

    def literal_names(self) -> list[str]:
        names = column_labels(self.context)
        return [_heading(names, [item], self.parts) for item in range(len(names) * self.parts)]

    def row_names(self) -> list[str]:
        rows = (np.flatnonzero(self.row_of == row).tolist() for row in range(len(self.firsts)))
        return [_heading(self.context.objects, row, len(self.kind.extent_parts)) for row in rows]


def _heading(names: Sequence[str], items: Sequence[int], parts: int) -> str:
    """The names of some items. The negated items come after all others."""
    positive = tuple(names[item] for item in items if item < len(names))
    negative = tuple(names[item - len(names)] for item in items if item >= len(names))
    side = Signed(positive, negative)
    return worded(str(side), side if parts == 2 else positive)


class Closures(ExclusionCriterion):
    """Each of some intents must keep its extent when only some attributes are left of it."""

    def __init__(self, conditions: Conditions, intents: Words) -> None:
        self.conditions, self.intents = conditions, intents
        derivation = conditions.derivation
        super().__init__(conditions.width, len(intents), derivation.extent_items)
        self._supports: Ints | None = None
        self._tests = 0

    @cached_property
    def _missing(self) -> Words:
        return ~self.conditions.halves(self.conditions.derivation.matrix)

    def violated(self, columns: int, deadline: Deadline) -> Words:
        self._tests += 1
        if self._tests == _TESTS_WORTH_ALL_CLAUSES:
            with suppress(TooManyClauses):
                self.all_clauses(deadline, MOST_CLAUSE_WORDS)
        return super().violated(columns, deadline)

    def excluding(self, subjects: Ints) -> Words:
        literals = unpack(self.intents[subjects], self.conditions.derivation.intent_items)
        halves = self.conditions.halves(literals)
        clauses = halves[:, None, 0] & self._missing[:, 0]
        if self.conditions.parts == 2:
            clauses |= halves[:, None, 1] & self._missing[:, 1]
        return clauses

    def failing(self, columns: int, deadline: Deadline) -> Flags:
        if self._supports is None:
            self._supports = self._supports_on(self.everything, deadline)
        grown: Flags = self._supports_on(columns, deadline) > self._supports
        return grown

    def _supports_on(self, columns: int, deadline: Deadline) -> Ints:
        derivation = self.conditions.derivation
        kept = unpack(from_ints([columns], self.width), self.width)
        intents = self.intents & pack(np.tile(kept, self.conditions.parts))
        supports = np.zeros(len(intents), np.int32)
        for part in chunks(len(intents), derivation.columns.shape[1]):
            deadline.check()
            supports[part] = sizes(derivation.extents_of(intents[part]))
        return supports


class SameLattice(Closures):
    """The extents that the attributes generate stay, and with them all others."""

    def __init__(self, context: Context, deadline: Deadline, kind: Kind) -> None:
        conditions = Conditions(context, kind)
        super().__init__(conditions, conditions.derivation.column_intents(deadline))
        self.pairs = 0
        self.all_clauses(deadline)

    def headings(self) -> tuple[Sequence[str], Sequence[str]]:
        return self.conditions.literal_names(), self.conditions.row_names()

    def clause_batches(self, deadline: Deadline) -> Iterator[Words]:
        """An extent that is no intersection of larger ones needs an attribute that generates it.

        These clauses absorb all others of the matrix.
        """
        count = 0
        for equals in self.conditions.derivation.irreducible_columns(self.intents, deadline):
            count += len(equals)
            deadline.report(f"{count:,} irreducible attributes")
            yield np.bitwise_or.reduce(self.conditions.halves(equals), axis=1)


def same_granules(context: Context, deadline: Deadline, kind: Kind) -> Criterion:
    if kind is Kind.OE and not context.unknown[:, ~context.decisions].any():
        # An object's granule is then its equals, and a partition is far quicker to test.
        has = context.has[:, ~context.decisions]
        return PairCriterion(
            ConditionCodes(has.T.astype(np.int8, order="C")), equal_rows(pack(has))[0]
        )
    return SameGranules(context, deadline, kind)


class SameGranules(Closures):
    """The smallest extent of each item stays."""

    def __init__(self, context: Context, deadline: Deadline, kind: Kind) -> None:
        conditions = Conditions(context, kind)
        super().__init__(conditions, conditions.derivation.rows)

    def headings(self) -> tuple[Sequence[str], Sequence[str]]:
        names = self.conditions.row_names()
        return names, names

    def changed(self, columns: int, deadline: Deadline) -> Flags:
        items = self.failing(columns, deadline)[self.conditions.row_of]
        sides = len(self.conditions.kind.extent_parts)
        return np.logical_or.reduce(items.reshape(sides, len(self.conditions.context)))  # type: ignore[no-any-return]


class SameDecisionClosures(Closures):
    """The smallest condition extent around each decision extent stays."""

    def __init__(self, context: Context, deadline: Deadline, kind: Kind) -> None:
        conditions = Conditions(context, kind)
        decided = conditions.decisions
        type_of, firsts = by_appearance(*equal_rows(pack(decided)))
        self._types = Derivation(decided[firsts])
        """The different rows of the decision side."""
        shared = np.tile(pack(np.ones(conditions.derivation.intent_items, bool)), (len(firsts), 1))
        np.bitwise_and.at(shared, type_of, conditions.derivation.rows[conditions.row_of])
        of_types = Derivation(unpack(shared, conditions.derivation.intent_items))
        self._extents = self._largest_extents_inside(distinct(of_types.columns), deadline)
        super().__init__(conditions, of_types.intents_of(self._extents))

    def _largest_extents_inside(self, bounds: Words, deadline: Deadline) -> Words:
        """The largest decision extents inside each of some sets of types.

        Only those matter: a smaller one's clauses contain a larger one's. They come from the
        minimal sets of decision literals that exclude every type outside.
        """
        types, lister = self._types, HittingSets(deadline)
        every_literal = pack(np.ones((1, types.intent_items), bool))
        extents = [bounds[:0]]
        for inside in unpack(bounds, types.extent_items):
            excluders = pack(~types.matrix[~inside])
            if not inside.all() and excluders.any(axis=1).all():
                for premises in lister.batches(excluders, every_literal, None):
                    extents.append(distinct(types.extents_of(premises)))
        return distinct(np.concatenate(extents))

    def headings(self) -> tuple[Sequence[str], Sequence[str]]:
        context = self.conditions.context
        names = np.array(context.attributes, object)[context.decisions].tolist()
        intents = unpack(self._types.intents_of(self._extents), self._types.intent_items)
        return [str(signed(names, intent)) for intent in intents], self.conditions.row_names()
