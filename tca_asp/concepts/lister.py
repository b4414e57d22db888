"""A query's concepts from the closed-set lister, in independent units of work.

The side that a key holds gives the lister's columns, and the other side its rows. What a query
requires narrows the matrix, what it bounds prunes the search, and the rest is filtered out.
"""

from collections.abc import Generator, Iterable, Iterator

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.listing import Batch
from tca_asp.base.message import Message
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    distinct,
    from_ints,
    mask_of,
    not_empty,
    pack,
    sizes,
    unpack,
)
from tca_asp.bits.sparse import Matrix, Sparse, columns_shared, dense, rows_holding, submatrix
from tca_asp.concepts.bounds import QueryBounds
from tca_asp.concepts.delta import highest_deltas
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.concepts.query import Measure, Query
from tca_asp.concepts.ranking import Best, area_ceiling, scores
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.kernels.closed_sets import ClosedSets, Floor, Pruning, Unit, few_closed_sets, is_tiny
from tca_asp.kernels.runner import merged

_SIMPLE = {"with_attributes", "min_support", "top", "by"}
"""A query with no other keywords keeps every concept between two that it keeps."""
_CONCEPTS_BEFORE_CLIMBING = 1_000_000
"""The lister meets large areas late, so in a larger lattice a greedy climb looks for some first."""


class ListerSearch:
    """Answers a query: with all its concepts, or with the best few."""

    def __init__(
        self, packing: Packing, bounds: QueryBounds, query: Query, deadline: Deadline
    ) -> None:
        self._packing, self._bounds, self._query, self.deadline = packing, bounds, query, deadline
        self._is_simple = packing.kind in LATTICE_KINDS and _SIMPLE.issuperset(query.asked)

    def batches(self, counting: bool) -> Generator[Batch]:
        """Keys and supports. While it has nothing to give, it gives empty batches."""
        if not self._query.top:
            yield from (batch[:2] for batch in self._listed(counting, None))
            return
        best = Best(self._packing, self._query.measure, self._query.top)
        nothing = best.batch
        try:
            for batch in self._candidates(best):
                best.offer(batch)
                yield nothing
        except TimeLimit:
            yield best.batch
            raise
        yield best.batch

    @property
    def ceiling(self) -> int | None:
        """No concept has a larger area, if that is what ranks them."""
        return area_ceiling(self._packing) if self._query.measure is Measure.AREA else None

    def threads(self, counting: bool) -> int:
        """Several deliver in no fixed order, which must not decide what a limit keeps."""
        query = self._query
        return 1 if query.limit and not counting and not query.top else query.jobs

    def _listed(self, counting: bool, floor: Floor | None) -> Iterator[Batch]:
        packing = self._packing
        if self._is_simple and is_tiny(packing.cells):
            return iter([tiny_listing(packing, self._bounds, counting)])
        lister = ConceptLister(packing, self._bounds)
        return lister.batches(self.threads(counting), self.deadline, counting=counting, floor=floor)

    def _candidates(self, best: Best) -> Iterator[Batch]:
        """All concepts that can be among the best, given how good those are by now."""
        packing, measure = self._packing, self._query.measure
        if measure is Measure.DELTA and self._is_simple:
            least = self._bounds.extent.least
            for extents in highest_deltas(
                packing, self._start[0], least, best.count, self.deadline
            ):
                yield packing.keys_of(extents), sizes(extents)
            return
        floor, seen = Floor(), 0
        for batch in self._listed(False, floor):
            yield batch
            before, seen = seen, seen + len(batch[0])
            if (
                measure is Measure.AREA
                and self._is_simple
                and not isinstance(packing.cells, Sparse)
                and before < _CONCEPTS_BEFORE_CLIMBING <= seen
            ):
                yield from self._climb()
            self._raise(floor, best.least)
            self.deadline.report(f"{seen:,} concepts; the top {best.count:,} reach {best.least:,}")

    def _raise(self, floor: Floor, score: int) -> None:
        packing = self._packing
        support, size = {
            Measure.SUPPORT: (score, 0),
            Measure.SIZE: (0, 0 if len(packing.shape.parts) == 4 else score),
            Measure.AREA: (score // max(packing.intent_items, 1), 0),
            Measure.DELTA: (score // (packing.extent_items + 1), 0),
        }[self._query.measure]
        floor.rows, floor.size = (
            (size, support) if packing.side is Stored.EXTENT else (support, size)
        )

    @property
    def _start(self) -> Words:
        """The largest extent that the query allows."""
        packing = self._packing
        return from_ints(
            [packing.extent(mask_of(self._bounds.intent.required))], packing.extent_items
        )

    def _climb(self) -> Iterator[Batch]:
        """The concepts below the top, those below the one of them with the largest area, and so on."""
        packing, extent = self._packing, self._start
        while True:
            self.deadline.check()
            below = distinct(extent & packing.columns)
            supports = sizes(below)
            kept = (supports < sizes(extent)) & (supports >= self._bounds.extent.least)
            if not kept.any():
                return
            batch = packing.keys_of(below[kept]), supports[kept]
            yield batch
            extent = below[kept][[np.argmax(scores(packing, Measure.AREA, batch))]]


def tiny_listing(packing: Packing, bounds: QueryBounds, counting: bool) -> Batch:
    """The concepts with some attributes and support, of a matrix too small to start a lister for."""
    start = packing.extent(mask_of(bounds.intent.required))
    closed = few_closed_sets(packing.holders, start, 1 << min(packing.matrix.shape))
    found = [extent for extent in closed or () if extent.bit_count() >= bounds.extent.least]
    extents = from_ints(found, packing.extent_items)
    return (extents, extents) if counting else (packing.keys_of(extents), sizes(extents))


class ConceptLister:
    """The concepts within some bounds. It can be pickled."""

    def __init__(self, packing: Packing, bounds: QueryBounds) -> None:
        self.packing, self._base = packing, packing
        if packing.kind is Kind.MERGED:
            self._base = Packing(packing.context, Kind.AE, Stored.INTENT)
        self._by_extent = packing.side is Stored.EXTENT
        sides = bounds.extent, bounds.intent
        self._own, self._other = sides if self._by_extent else sides[::-1]
        matrix = packing.key_matrix
        self._forbidden_lines = dense(submatrix(matrix, np.array(self._other.forbidden, int)))
        if packing.kind is Kind.MERGED:
            matrix = packing.matrix[:, : self._base.items]
        self._sets = self._closed_sets(matrix)

    def _closed_sets(self, matrix: Matrix) -> ClosedSets | None:
        """None if what is required of the two sides cannot both be had."""
        from tca_asp.kernels.projections import closed_sets_of  # Small jobs never need it.

        own, other, kind = self._own, self._other, self.packing.kind
        count = matrix.shape[1]
        carried = self.packing.context.decisions if kind is Kind.CENTRAL else np.zeros(count, bool)
        narrowing = [item for item in own.required if item < count and not carried[item]]
        rows, columns = rows_holding(matrix, narrowing), columns_shared(matrix, other.required)
        if other.required and not np.isin(other.required, rows).all():
            return None
        positive_rows = rows < len(matrix) // 2 if other.has_part_bounds else None
        matrix = submatrix(matrix, rows if narrowing else None, columns if other.required else None)
        least_sizes = []
        if kind is not Kind.MERGED:  # Its keys have more items than the sets that are listed.
            positive = columns < count // 2
            least_sizes = [*zip((positive, ~positive), own.least_of_parts)]
        pruning = Pruning(
            min_support=max(other.least, int(kind is Kind.CENTRAL)),
            min_size=0 if kind is Kind.MERGED else own.least,
            max_size=own.most,
            least_sizes=[(part, least) for part, least in least_sizes if least],
            barred=np.isin(columns, own.forbidden),
            carried=carried[columns],
        )
        return closed_sets_of(matrix, columns, self._base.keys, pruning, positive_rows)

    @property
    def is_exact(self) -> bool:
        """Whether the closed sets are the concepts wanted, with nothing to filter out."""
        own, other = self._own, self._other
        unbounded = own.most is None and other.most is None and not own.least
        signed = own.has_part_bounds or other.has_part_bounds
        plain = self.packing.kind in LATTICE_KINDS and not (own.forbidden or other.forbidden)
        return unbounded and plain and not signed

    def units(self) -> list[Unit]:
        return [Unit()] if self._sets is None else self._sets.units()

    def batches(
        self, jobs: int, deadline: Deadline, *, counting: bool = False, floor: Floor | None = None
    ) -> Iterator[Batch]:
        """All concepts, on `jobs` threads."""

        def of_unit(unit: Unit) -> Iterator[Batch]:
            return self.unit_batches(unit, deadline, counting=counting, floor=floor)

        return of_unit(Unit()) if jobs == 1 else merged(of_unit, self.units(), jobs)

    def unit_batches(
        self, unit: Unit, deadline: Deadline, *, counting: bool = False, floor: Floor | None = None
    ) -> Iterator[Batch]:
        """Keys, supports and the sizes of intents. When `counting`, only their number has meaning.

        The caller may raise the `floor` between two batches; those below it may then be left out.
        """
        if self._sets is None:
            return
        is_exact = self.is_exact
        batches = self._sets.batches(unit, deadline, counting and is_exact, floor)
        for keys, rows, *_ in batches if is_exact else self._filtered(batches, deadline):
            if counting or not self._by_extent:
                yield keys, rows
            else:
                yield keys, self.packing.keys.sizes(keys), rows

    def count(self, unit: Unit, deadline: Deadline) -> int:
        return sum(len(batch[0]) for batch in self.unit_batches(unit, deadline, counting=True))

    def _filtered(
        self, batches: Iterable[tuple[Words, Ints, Ints | None]], deadline: Deadline
    ) -> Iterator[tuple[Words, Ints]]:
        """Merging unfolds extents, so it goes by chunks, which also let a limit end it."""
        for keys, rows, positives in batches:
            merging = self.packing.kind is Kind.MERGED and len(keys)
            for part in self.packing.chunks(len(keys)) if merging else [slice(None)]:
                yield self._selected(
                    keys[part], rows[part], None if positives is None else positives[part]
                )
                deadline.check()

    def _selected(self, keys: Words, rows: Ints, positives: Ints | None) -> tuple[Words, Ints]:
        own, kind, items = self._own, self.packing.kind, self.packing.items
        if not (admitted := self._other.admits_sizes(rows, positives)).all():
            keys, rows = keys.compress(admitted, axis=0), rows[admitted]
        if kind is Kind.MERGED:
            keys, origins = merged_intents(self._base, keys)
            rows = rows[origins]
        form, admitted = self.packing.keys, np.ones(len(keys), bool)
        if own.forbidden:
            admitted &= ~form.meet(keys, np.isin(np.arange(items), own.forbidden))
        if own.least or own.most is not None or own.has_part_bounds:
            positive = from_ints([(1 << items // 2) - 1], items)
            parts = sizes(keys & positive) if own.has_part_bounds else None
            admitted &= own.admits_sizes(form.sizes(keys), parts)
        if own.required and kind not in LATTICE_KINDS:
            admitted &= ~not_empty(~keys & from_ints([mask_of(own.required)], items))
        for line in self._forbidden_lines:
            admitted &= form.meet(keys, ~line)
        if kind is Kind.CENTRAL:
            admitted[admitted] = self._are_central(keys.compress(admitted, axis=0))
        return keys.compress(admitted, axis=0), rows[admitted]

    def _are_central(self, keys: Words) -> Flags:
        """Decisions join these intents only if the conditions imply them, unless a `*` may match."""
        context = self.packing.context
        if context.count_unknown().any() or not context.decisions.any():
            return are_central(self.packing, keys)[1]
        deciding = pack(context.decisions)
        return not_empty(keys & deciding) & not_empty(keys & ~deciding)


def are_central(packing: Packing, intents: Words) -> tuple[Flags, Flags]:
    """Which classical intents with an object are comprehensive, and which of those central."""
    context = packing.context
    if not context.decisions.any():
        raise TcaError(Message("central concepts need a decision: name one with {decision}"))
    deciding = pack(context.decisions)
    conditions, decisions = intents & ~deciding, intents & deciding
    comprehensive: Flags = (sizes(conditions) > 0) & (sizes(decisions) > 0)
    candidates = np.flatnonzero(comprehensive)
    may_have, central = Derivation(~context.lacks), comprehensive.copy()
    for part in packing.chunks(len(candidates)):
        rows = candidates[part]
        matching = may_have.extents_of(conditions[rows])
        central[rows] = ~(matching & ~packing.extents_of(decisions[rows])).any(axis=1)
    return comprehensive, central


def merged_intents(ae: Packing, intents: Words) -> tuple[Words, Ints]:
    """The merged intents that AE intents give, and which AE intent each came from, in their order.

    It unfolds all their extents at once, so give it one of `ae.chunks` at a time.
    """
    having, lacking = Derivation(ae.context.has), Derivation(ae.context.lacks)
    arises, contrary = [], []
    for side, opposite in ((having, lacking), (lacking, having)):
        extents = side.extents_of(intents)
        arises.append((side.intents_of(extents) == intents).all(axis=1))
        contrary.append(opposite.intents_of(extents))
    arises[1] &= ~(arises[0] & (contrary[0] == contrary[1]).all(axis=1))
    origins, sides = np.nonzero(np.column_stack(arises))
    halves = intents[origins], np.stack(contrary)[sides, origins]
    return pack(np.hstack([unpack(half, ae.intent_items) for half in halves])), origins
