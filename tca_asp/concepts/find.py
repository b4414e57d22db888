"""Finding, streaming and counting concepts."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, as_completed
from dataclasses import dataclass
from functools import partial
from typing import TypeVar, Unpack

import numpy as np

from tca_asp.concepts.lister import ConceptLister
from tca_asp.concepts.packing import Concept, Packing, scaled_for
from tca_asp.concepts.queries import Query, kind_of
from tca_asp.concepts.search import ConceptSearch
from tca_asp.data import limits
from tca_asp.data.bits import Ints, Words
from tca_asp.data.context import Context, Data
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, TimeLimit, TooLarge
from tca_asp.data.results import Batch, Collector, Items, Stream
from tca_asp.data.table import DecisionTable
from tca_asp.kernels.closed_sets import Unit
from tca_asp.solvers.facts import Facts

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Concepts(Items[Concept]):
    """Concepts, largest support first. They are kept as bits, and named when looked at."""

    packing: Packing
    keys: Words
    supports: Ints
    engine: str
    table: DecisionTable | None = None
    """The decision table, if the context is the one that scales its every value."""
    costs: tuple[int, ...] | None = None
    """With `best`: clingo's costs, in which a maximised sum is negative."""
    optimal: bool | None = None
    """With `best`: whether optimality is proven."""

    @property
    def kind(self) -> str:
        return self.packing.kind

    @property
    def context(self) -> Context:
        return self.packing.context

    def __len__(self) -> int:
        return len(self.keys)

    def _items(self, part: slice) -> Iterable[Concept]:
        return self.packing.concepts(self.keys[part], self.supports[part])


def find_concepts(
    data: Data, kind: str | None = None, *, cap: int | None = None, **query: Unpack[Query]
) -> Concepts:
    """The concepts of a kind (`oe` by default) that meet a query.

    Unless a `limit` is given, more than `cap` concepts are refused, as are more than fit in memory.

    >>> from tca_asp import read_context
    >>> find_concepts(read_context("example:mixed"), with_attributes="d", min_support=1)[0]
    Concept(extent=('1',), intent=Signed(positive=('b', 'd'), negative=('a', 'c')))
    """
    return collect(ConceptSearch(data, kind, query, cap))


def iter_concepts(data: Data, kind: str | None = None, **query: Unpack[Query]) -> Stream[Concept]:
    """The same concepts as they are found, in constant memory and no stated order."""
    search = ConceptSearch(data, kind, query)
    concepts = (each for batch in search.batches() for each in search.packing.concepts(*batch))
    return Stream(concepts, search.listing, lambda: _result(search, []))


def count_concepts(
    data: Data, kind: str | None = None, *, executor: Executor | None = None, **query: Unpack[Query]
) -> int:
    """The number of concepts, in constant memory; at most `limit`. A timeout raises `TimeLimit`.

    With an `executor`, such as a process pool or a Dask client's, its workers do the counting.
    """
    if executor is None:
        search = ConceptSearch(data, kind, query)
        return search.listing.count(search.batches(counting=True))
    search, total = shared_search(data, kind, query), 0
    try:
        for _, count in run_units(search, executor, ConceptLister.count):
            total += count
    except TimeLimit:
        raise TimeLimit.after(total, "concepts") from None
    return total


def to_facts(data: Data, kind: str = "oe") -> str:
    """The facts that the encoding of a kind runs on, as text for plain clingo."""
    return Facts(scaled_for(data, kind_of(kind, None))[0]).text()


def collect(search: ConceptSearch) -> Concepts:
    return _result(search, _fitting(search))


def shared_search(data: Data, kind: str | None, query: Query) -> ConceptSearch:
    """A search that can be shared out among workers."""
    search = ConceptSearch(data, kind, query)
    for_one = search.query.get("engine") == "solver" or query.get("top") or query.get("limit")
    if obstacle := search.needs_solver or "--engine solver, --top or --limit is given" * bool(
        for_one
    ):
        raise TcaError(f"this search cannot be split among workers: {obstacle}")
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


def _fitting(search: ConceptSearch) -> Iterator[Batch]:
    """The search's batches, unless they will not fit in memory together with their sorting."""
    most = limits.RESULT_BYTES // (16 * search.packing.words + 24)
    too_large = TooLarge(
        f"more than {most:,} concepts will not fit in memory; use --count, --min-support N, or "
        "stream them with --format jsonl --limit 0 (count_concepts or iter_concepts in Python)"
    )
    count, foreseen = (
        0,
        search.listing.engine != "kernel" or 0 < (search.listing.limit or 0) <= most,
    )
    for batch in search.batches():
        count += len(batch[0])
        if count > most // 8 and not foreseen:  # Counting is quick, and takes no memory.
            foreseen, total = True, 0
            jobs = search.query.get("jobs", 1)
            try:
                for keys, _ in search.lister().batches(jobs, search.deadline, counting=True):
                    if (total := total + len(keys)) > most:
                        raise too_large
            except TimeLimit:
                pass  # The search itself stops at its next step.
        if count > most:
            raise too_large
        yield batch


def _result(search: ConceptSearch, batches: Iterable[Batch]) -> Concepts:
    all_keys, all_supports = Collector(np.uint64, search.packing.words), Collector(np.int32)
    for keys, supports in batches:
        all_keys.add(keys)
        all_supports.add(supports)
    keys, supports = all_keys.array(), all_supports.array()
    order = search.order(keys, supports)
    return Concepts(
        packing=search.packing,
        keys=keys.take(order, axis=0),
        supports=supports[order],
        engine=search.listing.engine,
        table=search.table,
        costs=search.costs,
        optimal=search.optimal,
        notes=tuple(search.listing.notes),
        stopped=search.listing.stopped,
    )
