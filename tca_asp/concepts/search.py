"""One search for concepts: streams packed answers from the engine that was chosen."""

from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain

import numpy as np

from tca_asp.concepts.lister import ConceptLister
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.concepts.program import QueryProgram, kind_of
from tca_asp.concepts.query import Measure, Query
from tca_asp.concepts.scaled import scaled_for
from tca_asp.data.bits import Ints, Words, sizes, sort_order
from tca_asp.data.context import Data
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TimeLimit
from tca_asp.data.kinds import Kind
from tca_asp.data.listing import Batch, Listing
from tca_asp.data.message import Message
from tca_asp.solvers.engines import Engine, engine_for_concepts
from tca_asp.solvers.grounded import GroundProgram

_LISTER_KNOWS = ("with_attributes", "min_support", "top", "by")
_HOPEFUL_PROBES = 4
"""How often a search for the best tries whether what it has found is the best already."""


class ConceptSearch:
    def __init__(
        self, data: Data, kind: Kind | str | None, query: Query, cap: int | None = None
    ) -> None:
        self.query, self.deadline = query, Deadline(query.timeout)
        kind = kind_of(kind, query.encoding, query.timeout)
        context, self.table = scaled_for(data, kind)
        self.program = QueryProgram(kind, query)
        self.packing = Packing(context, kind, self._stored_side())
        self.required = context.intent_items(query.with_attributes, kind)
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

    def _stored_side(self) -> Stored | None:
        if self.program.variant:
            return Stored.BOTH
        return Stored.INTENT if self.query.min_support or self.query.top else None

    def _reason_for_solver(self) -> str | None:
        if self.program.edited:
            return "the encoding is not the unedited stock one"
        for name in self.query.asked:
            if name not in _LISTER_KNOWS or (
                name == "by" and self.query.measure is not Measure.SUPPORT
            ):
                return Message("{} needs the solver", Message.naming(name))
        contrary = max(self.required, default=-1) >= len(self.packing.context.attributes)
        if self.packing.kind is Kind.MERGED and contrary:
            return "a negated attribute needs the solver"
        return None

    def batches(self, *, counting: bool = False) -> Iterator[Batch]:
        """Keys and supports, within the limit and the deadline."""
        return self.listing.bounded(self._reported(self._all(counting)))

    def lister(self, min_support: int = 0) -> ConceptLister:
        return ConceptLister(self.packing, self.required, max(min_support, self.query.min_support))

    def scores(self, keys: Words, supports: Ints) -> Ints:
        """What the results are ranked by."""
        if self.query.measure is Measure.SUPPORT:
            return supports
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
            if self._ground is not None:
                self._ground.close()
                self._ground = None

    def _all(self, counting: bool) -> Generator[Batch]:
        if self.query.top:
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

    def _ranked(self, batches: list[Batch], count: int) -> Batch:
        empty = np.zeros((0, self.packing.words), np.uint64), np.zeros(0, np.int32)
        keys, supports = map(np.concatenate, zip(*chain([empty], batches)))
        first = self.order(keys, supports)[:count]
        return keys[first], supports[first]
