"""A query's concepts from clingo."""

from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from itertools import accumulate

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.listing import Batch
from tca_asp.bits.sets import Words, unpack
from tca_asp.concepts.bounds import QueryBounds
from tca_asp.concepts.packing import Concept, Packing
from tca_asp.concepts.program import QueryProgram
from tca_asp.concepts.query import Measure
from tca_asp.concepts.ranking import Best, area_ceiling
from tca_asp.solvers.grounded import GroundProgram
from tca_asp.solvers.plain_data import OutOfConflicts

_HOPEFUL_PROBES = 4
"""How often a search for the best tries whether what it has found is the best already."""


class SolverSearch:
    """`costs` and `optimal` describe a search with `best`, and `ceiling` one with `top`."""

    def __init__(
        self, program: QueryProgram, packing: Packing, bounds: QueryBounds, deadline: Deadline
    ) -> None:
        self._program, self._packing, self._bounds = program, packing, bounds
        self._query, self.deadline = program.query, deadline
        self.costs: tuple[int, ...] | None = None
        self.optimal: bool | None = False if program.query.best else None
        self.ceiling: int | None = None
        """No concept that is not among the best so far scores more."""

    def reaches(self, enough: int, conflicts: int) -> bool:
        """Whether it finds all results, or `enough`, with no search that has more conflicts."""
        # It may also run out of time, or be unable to take the job.
        with suppress(OutOfConflicts, TcaError), closing(self.batches(True, conflicts)) as batches:
            for count in accumulate(len(batch[0]) for batch in batches):
                if count >= enough and not self._query.top:
                    break
            return True
        return False

    def batches(self, counting: bool, conflicts: int | None = None) -> Generator[Batch]:
        query = self._query
        with self._grounded(conflicts) as solver:
            if query.top:
                yield from self._top(solver, query.top)
            elif query.best:
                for keys in solver.best():
                    self.costs, self.optimal = solver.costs, solver.optimal
                    yield keys, self._packing.supports(keys)
                self.optimal = True
            else:
                for keys in solver.answers(query.limit + 1 if query.limit else 0):
                    yield keys, keys if counting else self._packing.supports(keys)

    def with_extents(self, extents: Words, most: int) -> Generator[list[Concept]]:
        """For each extent, up to `most` (0: all) of a variant's concepts that have it."""
        packing = self._packing
        with self._grounded() as solver:
            for flags in unpack(extents, packing.ordering_items):
                batches = list(solver.answers(most, solver.differs_from(flags)))
                yield [
                    each
                    for keys in batches
                    for each in packing.concepts(keys, packing.supports(keys))
                ]

    def _grounded(self, conflicts: int | None = None) -> closing[GroundProgram]:
        program = self._program.on(self._packing, self._bounds)
        return closing(GroundProgram(program, self.deadline, conflicts))

    def _top(self, solver: GroundProgram, count: int) -> Iterator[Batch]:
        best = Best(self._packing, self._query.measure, count)
        try:
            if self._query.measure is not Measure.DELTA:
                self._bisect(solver, best)
            self._offer(solver, best, 0 if self._query.measure is Measure.DELTA else best.least, 0)
        except TimeLimit:
            yield best.batch
            raise
        yield best.batch

    def _bisect(self, solver: GroundProgram, best: Best) -> None:
        """Find the highest score that enough concepts reach."""
        packing = self._packing
        high = {
            Measure.SUPPORT: packing.extent_items,
            Measure.SIZE: packing.intent_items,
            Measure.AREA: packing.matrix.size if self._program.variant else area_ceiling(packing),
        }[self._query.measure]
        self.ceiling, hopeful, hopes = high, False, _HOPEFUL_PROBES
        while best.least < high:
            middle = best.least + 1 if hopeful else (best.least + high + 1) // 2
            self.deadline.check(f"the top {best.count:,} score between {best.least:,} and {high:,}")
            self._offer(solver, best, middle, best.count)
            if best.least >= middle:
                hopeful, hopes = hopes > 0, hopes - 1
            else:
                hopeful, high = False, middle - 1
                self.ceiling = high

    def _offer(self, solver: GroundProgram, best: Best, least: int, most: int) -> None:
        """Offer up to `most` (0: all) of the concepts that score at least `least`."""
        for keys in solver.answers(
            most, self._program.below(self._packing, least) if least else ""
        ):
            best.offer((keys, self._packing.supports(keys)))
