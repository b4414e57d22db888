"""A query's concepts from the closed-set lister."""

from collections.abc import Generator, Iterator

import numpy as np

from tca_asp.concepts.bounds import Bounds
from tca_asp.concepts.delta import highest_deltas
from tca_asp.concepts.lister import ConceptLister, tiny_listing
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.concepts.query import Measure, Query
from tca_asp.concepts.ranking import Best, area_ceiling, scores
from tca_asp.data.bits import Words, distinct, from_ints, mask_of, sizes
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TimeLimit
from tca_asp.data.kinds import LATTICE_KINDS
from tca_asp.data.listing import Batch
from tca_asp.data.sparse import Sparse
from tca_asp.kernels.closed_sets import Floor, is_tiny

_SIMPLE = {"with_attributes", "min_support", "top", "by"}
"""A query with no other keywords keeps every concept between two that it keeps."""
_CONCEPTS_BEFORE_CLIMBING = 1_000_000
"""The lister meets large areas late, so in a larger lattice a greedy climb looks for some first."""


class ListerSearch:
    def __init__(self, packing: Packing, bounds: Bounds, query: Query, deadline: Deadline) -> None:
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
