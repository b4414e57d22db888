"""One search for concepts: chooses the engine, and streams packed answers from it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from tca_asp.concepts.lister import ConceptLister
from tca_asp.concepts.packing import Packing, scaled_for
from tca_asp.concepts.queries import Compiled, Query, checked_query, items, kind_of
from tca_asp.data.bits import Ints, Words, sizes, sort_order
from tca_asp.data.context import Data
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, TimeLimit
from tca_asp.data.results import Batch, Listing
from tca_asp.kernels.closed_sets import has_more_than
from tca_asp.kernels.status import compiler_status
from tca_asp.solvers.asp import Search

_LISTER_OPTIONS = {
    "with_attributes",
    "min_support",
    "top",
    "by",
    "engine",
    "jobs",
    "limit",
    "timeout",
}


class ConceptSearch:
    def __init__(self, data: Data, kind: str | None, query: Query, cap: int | None = None) -> None:
        query = checked_query(query)
        self.query, self.deadline = query, Deadline(query.get("timeout"))
        kind = kind_of(kind, query.get("encoding"))
        context, self.table = scaled_for(data, kind)
        self.compiled = Compiled(kind, query)
        by_support = query.get("min_support") or query.get("top")
        side = "both" if self.compiled.variant else "intent" if by_support else None
        self.packing = Packing(context, kind, side)
        self.required = items(self.packing, query, "with_attributes")
        ways_out = "--count, --min-support N, or --limit N (0 lifts the cap)"
        self.listing = Listing("concepts", ways_out, query.get("limit"), cap, notes=[context.note])
        self.needs_solver = self._reason_for_solver()
        self.listing.engine = self._engine()
        self.costs: tuple[int, ...] | None = None
        self.optimal: bool | None = None
        user = self.compiled.user
        if self.compiled.edited and not query.get("encoding"):
            self.listing.notes.append(
                f"the stock encoding {kind}.lp is edited, and is used as it is"
            )
        if user and user.optimises and not query.get("best"):
            self.listing.notes.append(
                "the program's #minimize or #maximize counts only with --best"
            )

    def _reason_for_solver(self) -> str:
        if self.compiled.edited:
            return "the encoding is not the unedited stock one"
        for name in self.query:
            if name not in _LISTER_OPTIONS or (name == "by" and self.query["by"] != "support"):
                return f"--{name.removesuffix('_attributes').replace('_', '-')} needs the solver"
        contrary = max(self.required, default=-1) >= len(self.packing.context.attributes)
        return "a negated attribute needs the solver" * (self.packing.kind == "merged" and contrary)

    def _engine(self) -> str:
        engine = self.query.get("engine", "auto")
        if engine == "kernel" and self.needs_solver:
            raise TcaError(f"--engine kernel cannot be used: {self.needs_solver}")
        if engine != "auto" or self.needs_solver:
            return "kernel" if engine == "kernel" else "solver"
        # Loading the compiled code costs what the solver takes for this many cells or concepts.
        threshold = 2_000 if compiler_status.loaded else 30_000
        if self.packing.context.has.size > threshold:
            return "kernel"
        few_wanted = 0 < (self.listing.limit or 0) <= threshold
        return (
            "solver"
            if few_wanted or not has_more_than(self.packing.matrix, threshold)
            else "kernel"
        )

    def batches(self, *, counting: bool = False) -> Iterator[Batch]:
        """Keys and supports, within the limit and the deadline."""
        return self.listing.bounded(self._reported(self._all(counting)))

    def lister(self, min_support: int = 0) -> ConceptLister:
        return ConceptLister(
            self.packing, self.required, max(min_support, self.query.get("min_support") or 0)
        )

    def scores(self, keys: Words, supports: Ints) -> Ints:
        """What the results are ranked by."""
        measure = self.query.get("by") or "support"
        if measure == "support":
            return supports
        lengths = sizes(self.packing.intents(keys)).astype(np.int64)
        return lengths if measure == "size" else lengths * supports

    def order(self, keys: Words, supports: Ints) -> Ints:
        scores = self.scores(keys, supports)
        return sort_order(keys, self.packing.items, scores.max(initial=0) - scores)

    @cached_property
    def _solver(self) -> Search:
        return Search(self.compiled.program(self.packing), self.deadline)

    def _reported(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        count = 0
        for batch in batches:
            yield batch
            count += len(batch[0])
            self.deadline.report(f"{count:,} concepts")

    def _all(self, counting: bool) -> Iterator[Batch]:
        if top := self.query.get("top"):
            yield from self._top(top)
        elif self.query.get("best"):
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
        if self.listing.engine == "kernel":
            jobs = self.query.get("jobs", 1)
            yield from self.lister(least).batches(jobs, self.deadline, counting=counting)
            return
        unless = self.compiled.below(self.packing, least) if least else ""
        for keys in self._solver.answers(min(most, 1 << 30), unless):
            yield keys, keys if counting else self.packing.supports(keys)

    def _top(self, count: int) -> Iterator[Batch]:
        """Bisect for the highest score that `count` concepts reach, then rank all that reach it."""
        packing = self.packing
        ceilings = {"support": packing.extent_items, "size": packing.intent_items}
        low, high = 0, ceilings.get(self.query.get("by") or "support", packing.matrix.size)
        best, hopeful, hopes = self._ranked([], count), False, 4
        try:
            while low < high:
                # What a probe finds is often the best already, which asking for more can show.
                middle = low + 1 if hopeful else (low + high + 1) // 2
                sample = Listing("", "", count).bounded(self._scoring(middle, count))
                found = self._ranked(list(sample), count)
                self.deadline.check(f"the top {count:,} score between {low:,} and {high:,}")
                hopeful = len(found[0]) == count and (hopes := hopes - 1) >= 0
                if len(found[0]) == count:
                    best, low = found, int(self.scores(*found).min())
                else:
                    best, high = best if len(best[0]) == count else found, middle - 1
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
