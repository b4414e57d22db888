"""One search for concepts: streams packed answers from the engine that was chosen."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from tca_asp.concepts.delta import check_has_deltas, delta_scores, deltas_of, highest_deltas
from tca_asp.concepts.lister import ConceptLister, tiny_listing
from tca_asp.concepts.packing import Concept, Packing, Stored
from tca_asp.concepts.program import QueryProgram
from tca_asp.concepts.query import Measure, Query
from tca_asp.concepts.scaled import scaled_for
from tca_asp.data.bits import Ints, Words, from_ints, mask_of, sizes, sort_order, unpack
from tca_asp.data.context import Data
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TimeLimit
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.data.listing import Batch, Listing
from tca_asp.data.message import Message
from tca_asp.solvers.engines import Engine, engine_for_concepts, is_tiny
from tca_asp.solvers.grounded import GroundProgram

_LISTER_KNOWS = ("with_attributes", "min_support", "top", "by")
_HOPEFUL_PROBES = 4
"""How often a search for the best tries whether what it has found is the best already."""


class ConceptSearch:
    def __init__(
        self, data: Data, kind: Kind | str | None, query: Query, cap: int | None = None
    ) -> None:
        self.query, self.deadline = query, Deadline(query.timeout)
        self.program = QueryProgram(kind, query)
        context, self.table = scaled_for(data, self.program.shape.kind)
        self.packing = Packing(context, self.program.shape, self._stored_side())
        if query.measure is Measure.DELTA:
            check_has_deltas(self.packing)
        self.required = context.intent_items(query.with_attributes, self.packing.kind)
        self.needs_solver = self._reason_for_solver()
        engine = engine_for_concepts(
            Engine(query.engine),
            self.needs_solver,
            self.packing.matrix,
            context.has.size,
            query.limit,
        )
        ways_out = Message(
            "use {count:count_concepts()}, {min_support:N}, or {limit:N} (0 lifts the cap)"
        )
        notes = [context.note, *self.program.notes()]
        self.listing = Listing("concepts", ways_out, query.limit, cap, engine, notes=notes)
        self.costs: tuple[int, ...] | None = None
        self.optimal: bool | None = None
        self._ground: GroundProgram | None = None

    @property
    def _is_tiny(self) -> bool:
        auto = self.query.engine == Engine.AUTO
        return auto and self.packing.kind in LATTICE_KINDS and is_tiny(self.packing.matrix)

    def _stored_side(self) -> Stored | None:
        if self.program.variant:
            return Stored.BOTH
        return Stored.INTENT if self.query.min_support or self.query.top else None

    def _reason_for_solver(self) -> str | None:
        if self.program.edited:
            return "the encoding is not the unedited stock one"
        for name in self.query.asked:
            if name not in _LISTER_KNOWS or (
                name == "by" and self.query.measure not in (Measure.SUPPORT, Measure.DELTA)
            ):
                return Message("{} needs the solver", Message.naming(name))
        contrary = max(self.required, default=-1) >= len(self.packing.context.attributes)
        if self.packing.kind is Kind.MERGED and contrary:
            return "a negated attribute needs the solver"
        return None

    def batches(self, *, counting: bool = False) -> Iterator[Batch]:
        """Keys and supports, within the limit and the deadline."""
        return self.listing.bounded(self._reported(self._all(counting)))

    def with_extents(self, extents: Words, most: int) -> Generator[list[Concept]]:
        """For each extent, up to `most` (0: all) of a variant's concepts that have it."""
        try:
            for flags in unpack(extents, self.packing.extent_items):
                batches = list(self._solver.answers(most, self._solver.differs_from(flags)))
                yield [
                    concept
                    for keys in batches
                    for concept in self.packing.concepts(keys, self.packing.supports(keys))
                ]
        finally:
            self._close()

    def lister(self, min_support: int = 0) -> ConceptLister:
        return ConceptLister(self.packing, self.required, max(min_support, self.query.min_support))

    def scores(self, keys: Words, supports: Ints) -> Ints:
        """What the results are ranked by."""
        if self.query.measure is Measure.SUPPORT:
            return supports
        if self.query.measure is Measure.DELTA:
            scores = delta_scores(
                deltas_of(self.packing, keys), supports, self.packing.extent_items
            )
            return np.unique_inverse(scores).inverse_indices  # Sorting takes 32 bits at most.
        lengths = sizes(self.packing.intents(keys)).astype(np.int64)
        return lengths if self.query.measure is Measure.SIZE else lengths * supports

    def order(self, keys: Words, supports: Ints) -> Ints:
        scores = self.scores(keys, supports)
        return sort_order(keys, self.packing.items, scores.max(initial=0) - scores)

    @property
    def _solver(self) -> GroundProgram:
        if self._ground is None:
            self._ground = GroundProgram(self.program.on(self.packing), self.deadline)
        return self._ground

    def _reported(self, batches: Generator[Batch]) -> Iterator[Batch]:
        count = 0
        try:
            with closing(batches):
                for batch in batches:
                    yield batch
                    count += len(batch[0])
                    self.deadline.report(f"{count:,} concepts")
        finally:
            self._close()

    def _close(self) -> None:
        if self._ground is not None:
            self._ground.close()
            self._ground = None

    def _all(self, counting: bool) -> Generator[Batch]:
        if self.query.top and self.query.measure is Measure.DELTA:
            yield from self._best_of(self._delta_candidates(self.query.top), self.query.top)
        elif self.query.top:
            yield from self._top(self.query.top)
        elif self.query.best:
            self.optimal = False
            for keys in self._solver.best():
                self.costs, self.optimal = self._solver.costs, self._solver.optimal
                yield keys, self.packing.supports(keys)
            self.optimal = True
        else:
            limit = self.listing.limit
            yield from self._scoring(0, limit + 1 if limit else 0, counting)

    def _scoring(self, least: int, most: int, counting: bool = False) -> Iterator[Batch]:
        """Concepts that score at least `least`. The solver stops after `most` (0: never)."""
        if self.listing.engine is Engine.KERNEL and self._is_tiny:
            yield tiny_listing(
                self.packing, self.required, max(least, self.query.min_support), counting
            )
            return
        if self.listing.engine is Engine.KERNEL:
            yield from self.lister(least).batches(self.query.jobs, self.deadline, counting=counting)
            return
        unless = self.program.below(self.packing, least) if least else ""
        for keys in self._solver.answers(most, unless):
            yield keys, keys if counting else self.packing.supports(keys)

    def _top(self, count: int) -> Iterator[Batch]:
        """Bisect for the highest score that `count` concepts reach, then rank all that reach it."""
        ceilings = {
            Measure.SUPPORT: self.packing.extent_items,
            Measure.SIZE: self.packing.intent_items,
            Measure.AREA: self.packing.matrix.size,
        }
        low, high = 0, ceilings[self.query.measure]
        best, hopeful, hopes = self._ranked([], count), False, _HOPEFUL_PROBES
        try:
            while low < high:
                middle = low + 1 if hopeful else (low + high + 1) // 2
                sample = Listing("", "", count).bounded(self._scoring(middle, count))
                found = self._ranked(list(sample), count)
                self.deadline.check(f"the top {count:,} score between {low:,} and {high:,}")
                if len(found[0]) == count:
                    best, low = found, int(self.scores(*found).min())
                    hopeful, hopes = hopes > 0, hopes - 1
                else:
                    best = best if len(best[0]) == count else found
                    hopeful, high = False, middle - 1
            ties = self._ranked([], count)
            for batch in self._scoring(low, 0):
                ties = self._ranked([ties, batch], count)
        except TimeLimit:
            yield best
            raise
        yield ties

    def _delta_candidates(self, count: int) -> Iterator[Batch]:
        if self.listing.engine is not Engine.KERNEL:
            yield from self._scoring(0, 0)
            return
        packing, seen = self.packing, set[bytes]()
        start = from_ints([packing.extent(mask_of(self.required))], packing.extent_items)[0]
        for extents in highest_deltas(packing, start, self.query.min_support, count, self.deadline):
            extents = extents[np.array([extent.tobytes() not in seen for extent in extents], bool)]
            seen.update(extent.tobytes() for extent in extents)
            yield packing.keys_of(extents), sizes(extents)

    def _best_of(self, batches: Iterator[Batch], count: int) -> Iterator[Batch]:
        """The best of some batches; if time runs out, of those so far."""
        best = self._ranked([], count)
        try:
            for batch in batches:
                best = self._ranked([best, batch], count)
        except TimeLimit:
            yield best
            raise
        yield best

    def _ranked(self, batches: list[Batch], count: int) -> Batch:
        empty = np.zeros((0, self.packing.words), np.uint64), np.zeros(0, np.int32)
        keys, supports = map(np.concatenate, zip(*chain([empty], batches)))
        first = self.order(keys, supports)[:count]
        return keys[first], supports[first]
