"""One search for concepts: by the engine that was chosen, or shared among an executor's workers."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, as_completed
from contextlib import closing
from functools import cached_property, partial
from itertools import chain
from math import comb
from typing import TYPE_CHECKING, TypeVar

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.listing import Batch, Listing
from tca_asp.base.message import Message
from tca_asp.bits.sets import Ints, Words
from tca_asp.concepts.bounds import QueryBounds
from tca_asp.concepts.delta import check_has_deltas
from tca_asp.concepts.lister import ConceptLister, ListerSearch
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.concepts.program import QueryProgram
from tca_asp.concepts.query import Measure, Query
from tca_asp.concepts.ranking import order_by, scores
from tca_asp.concepts.scaled import scaled_for
from tca_asp.data.context import Context, Data
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.kernels.closed_sets import Unit
from tca_asp.solvers.engines import Engine, engine_for_concepts

if TYPE_CHECKING:
    from tca_asp.concepts.by_solver import SolverSearch


_WAYS_OUT = Message("use {count:count_concepts()}, {min_support:N}, or {limit:N} (0 lifts the cap)")
_ASP = ("where", "include", "encoding", "const", "best")
_HARDLY_PRUNED = {
    "max_support",
    "min_intent",
    "max_intent",
    "without_objects",
    "min_positive",
    "min_negative",
}
"""The lister may visit far more concepts than these keep, where the solver can learn why."""
_RESULTS_THAT_WIN = 100_000
"""An engine that has found so many is not stuck, and no more are held back."""
_FIRST_TURN, _TURN_GROWTH = 16, 4
"""In slices of the lister. Most lattices that can be listed at all are within the first turn."""
_CELLS_GROUNDED_IN_A_SLICE, _SOLVER_WORK_IN_A_SLICE = 5_000, 2_000_000
"""What the solver does in the time of a slice. Its work is conflicts times cells."""
_CELLS_FOR_ANY_SIDE = 10_000
"""In so small a context, the side that is listed makes no difference to the time."""
_FEW_SETS, _FEW_ITEMS = 200_000, 1_000
"""So many sets of a side that is so wide are listed in some hundredths of a second."""


class ConceptSearch:
    def __init__(
        self, data: Data, kind: Kind | str | None, query: Query, cap: int | None = None
    ) -> None:
        self.query, self.deadline = query, Deadline(query.timeout)
        self.program = QueryProgram(kind, query)
        shape = self.program.shape
        context, self.table = scaled_for(data, shape.kind)
        self.bounds = QueryBounds.of(query, context, shape)
        self.packing = Packing(context, shape, self._stored_side(context))
        if query.measure is Measure.DELTA:
            check_has_deltas(self.packing)
        self.needs_solver = self._reason_for_solver()
        self._cells = context.shape[0] * context.shape[1]
        engine = engine_for_concepts(
            Engine(query.engine),
            self.needs_solver,
            self.packing.cells,
            self._cells,
            query.limit,
            is_bounded=bool(query.asked),
        )
        if engine is Engine.KERNEL and not self._solver_may_win():
            self.packing.shorten_keys(self.bounds.extent.least)
        notes = [context.note, *self.program.notes()]
        self.listing = Listing("concepts", _WAYS_OUT, query.limit, cap, engine, notes=notes)
        self.ceiling: int | None = None
        """If time ran out in a search for the top: no concept that is left out scores more."""

    def _stored_side(self, context: Context) -> Stored | None:
        """By default the narrower. A least support prunes well only among intents, and a greatest
        size only on its own side."""
        query, least = self.query, self.bounds.extent.least
        if self.program.variant:
            return Stored.BOTH
        objects, attributes = context.shape
        ranked_by_support = query.top and query.measure in (Measure.SUPPORT, Measure.DELTA)
        if objects * attributes <= _CELLS_FOR_ANY_SIDE:
            return Stored.INTENT if least or query.top else None
        if ranked_by_support or least**2 > objects or _few(attributes, query.max_intent):
            return Stored.INTENT
        if context.is_sparse and self.program.shape.kind is Kind.CLASSICAL:
            return Stored.INTENT if least > 1 else None
        is_plain = self.program.shape.kind in LATTICE_KINDS
        return Stored.EXTENT if is_plain and _few(objects, query.max_support) else None

    def _reason_for_solver(self) -> str | None:
        if self.program.edited:
            return "the encoding is not the unedited stock one"
        asked = [name for name in self.query.asked if name in _ASP]
        return Message("{} needs the solver", Message.naming(asked[0])) if asked else None

    @cached_property
    def solver(self) -> "SolverSearch":
        from tca_asp.concepts.by_solver import SolverSearch

        return SolverSearch(self.program, self.packing, self.bounds, self.deadline)

    def lister(self) -> ConceptLister:
        return ConceptLister(self.packing, self.bounds)

    def batches(self, *, counting: bool = False) -> Iterator[Batch]:
        """Keys and supports, within the limit and the deadline."""
        return self.listing.bounded(self._reported(self._all(counting)))

    def order(self, keys: Words, supports: Ints) -> Ints:
        return order_by(
            self.packing, keys, scores(self.packing, self.query.measure, (keys, supports))
        )

    def _reported(self, batches: Generator[Batch]) -> Iterator[Batch]:
        count = 0
        with closing(batches):
            for batch in batches:
                if len(batch[0]):
                    yield batch
                count += len(batch[0])
                if not self.query.top:
                    self.deadline.report(f"{count:,} concepts")

    def _all(self, counting: bool) -> Generator[Batch]:
        search: ListerSearch | SolverSearch
        if self.listing.engine is Engine.KERNEL:
            search = ListerSearch(self.packing, self.bounds, self.query, self.deadline)
        else:
            search = self.solver
        try:
            if isinstance(search, ListerSearch) and self._solver_may_win():
                yield from self._in_turns(search, counting)
            else:
                yield from search.batches(counting)
        except TimeLimit:
            self.ceiling = search.ceiling
            if self.ceiling is not None:
                measure = self.query.measure
                self.listing.notes.append(
                    f"proven: the {measure} of no concept that is left out is above {self.ceiling:,}"
                )
            raise

    def _solver_may_win(self) -> bool:
        query = self.query
        hard = query.measure is Measure.SIZE or not _HARDLY_PRUNED.isdisjoint(query.asked)
        return hard and query.engine == Engine.AUTO and self._cells <= limits.GROUND_CELLS

    def _in_turns(self, lister: ListerSearch, counting: bool) -> Iterator[Batch]:
        """The results of the engine that first has all, or enough. Turns are counted in work."""
        enough = min(self.query.limit or _RESULTS_THAT_WIN, _RESULTS_THAT_WIN)
        held: list[Batch] = []
        count, turn = 0, max(_FIRST_TURN, self._cells // _CELLS_GROUNDED_IN_A_SLICE)
        with closing(lister.batches(counting)) as batches:
            try:
                for slices, batch in enumerate(batches, 1):
                    held += [batch] if len(batch[0]) else []
                    if (count := count + len(batch[0])) >= enough:
                        break
                    if slices < turn:
                        continue
                    if self.solver.reaches(enough, turn * _SOLVER_WORK_IN_A_SLICE // self._cells):
                        self.listing.engine = Engine.SOLVER
                        break
                    turn *= _TURN_GROWTH
            except TimeLimit:
                yield from held
                raise
            if self.listing.engine is Engine.KERNEL:
                yield from chain(held, batches)
                return
        yield from self.solver.batches(counting)


def _few(items: int, most: int | None) -> bool:
    """Whether there are few sets of at most so many items."""
    return (
        most is not None and items <= _FEW_ITEMS and comb(items, min(most, items // 2)) <= _FEW_SETS
    )


T = TypeVar("T")


def shared_search(data: Data, kind: Kind | str | None, query: Query) -> ConceptSearch:
    """A search that can be shared out."""
    search = ConceptSearch(data, kind, query)
    obstacle = search.needs_solver
    if not obstacle and (query.engine == Engine.SOLVER or query.top or query.limit):
        obstacle = Message("{engine:solver}, {top} or {limit} is given")
    if obstacle:
        raise TcaError(Message("this search cannot be split among workers: {}", obstacle))
    return search


def run_units(
    search: ConceptSearch, executor: Executor, task: Callable[[ConceptLister, Unit, Deadline], T]
) -> Iterator[tuple[Unit, T]]:
    """Run `task` on every unit. A unit may be run again, so a task must be safe to repeat."""
    lister, deadline = search.lister(), search.deadline
    work = partial(task, lister)
    futures = {executor.submit(work, unit, deadline): unit for unit in lister.units()}
    try:
        for done, future in enumerate(as_completed(futures, deadline.remaining), 1):
            deadline.report(f"{done} of {len(futures)} units")
            yield futures[future], future.result()
    except TimeoutError:
        raise TimeLimit from None
    finally:
        deadline.end = 0  # Ends the units that are running on threads of this process.
        for future in futures:
            future.cancel()
