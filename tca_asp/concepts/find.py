"""Finding, streaming and counting concepts."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TimeLimit, TooLarge, checks_flags, refuse_idle
from tca_asp.base.fractions import Number
from tca_asp.base.listing import Batch, Collector, Stream
from tca_asp.base.message import Message
from tca_asp.base.results import Items
from tca_asp.bits.sets import Ints, Words
from tca_asp.concepts.delta import deltas_of
from tca_asp.concepts.lister import ConceptLister
from tca_asp.concepts.packing import Concept, Packing
from tca_asp.concepts.query import Measure, Query
from tca_asp.concepts.search import ConceptSearch, run_units, shared_search
from tca_asp.data.context import Context, Data, Literals
from tca_asp.data.kinds import Kind
from tca_asp.data.table import DecisionTable
from tca_asp.files.source import PathName
from tca_asp.schema.options import given
from tca_asp.solvers.engines import Engine
from tca_asp.solvers.program_text import Constants

_SHARE_BEFORE_COUNTING = 1 / 8
"""When a listing fills this share of its room, the rest is counted, which takes no memory."""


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
    upper_bound: int | None = None
    """With `top`, after a timeout: no concept that is left out scores more, if that is known."""
    measures: tuple[str, ...] = ()
    """The names of the arrays, such as `delta`, that are shown beside the support."""

    @property
    def kind(self) -> Kind:
        return self.packing.kind

    @property
    def context(self) -> Context:
        return self.packing.context

    @property
    def encoding(self) -> str | None:
        """The name of the encoding, unless it is a stock one."""
        return self.packing.shape.source

    @cached_property
    def delta(self) -> Ints:
        """For each concept, its support less the largest of a concept below; 0 for the bottom."""
        return deltas_of(self.packing, self.keys)

    def __len__(self) -> int:
        return len(self.keys)

    def _items(self, part: slice) -> Iterable[Concept]:
        return self.packing.concepts(self.keys[part], self.supports[part])


@checks_flags
def find_concepts(
    data: Data,
    kind: Kind | str | None = None,
    *,
    cap: int | None = None,
    with_attributes: Literals | None = None,
    without_attributes: Literals | None = None,
    with_objects: Literals | None = None,
    without_objects: Literals | None = None,
    min_support: Number | None = None,
    max_support: int | None = None,
    min_intent: int | None = None,
    max_intent: int | None = None,
    min_positive: int | None = None,
    min_negative: int | None = None,
    top: int | None = None,
    by: Measure | str | None = None,
    where: str | Iterable[str] | None = None,
    include: PathName | Iterable[PathName] | None = None,
    encoding: PathName | None = None,
    const: Constants | None = None,
    best: bool = False,
    engine: Engine | str = Engine.AUTO,
    jobs: int = 1,
    limit: int | None = None,
    timeout: float | None = None,
) -> Concepts:
    """The concepts that meet a query, largest support first.

    A concept is a set of objects with all that they share, such that no other object shares that.
    The query constrains the search, so it works on lattices that could never be listed.

    Args:
        data: A context, or a decision table to scale.
        kind: `oe` (the default: what objects have and lack), `ae` (who has and who lacks
            attributes), `classical`, `merged` or `central`.
        cap: Unless a `limit` is given, refuse more concepts than this. More than fit in memory are
            always refused.
        with_attributes, without_attributes: The intent holds all, or none, of `"a, not b"`.
        with_objects, without_objects: The same for the extent.
        min_support, max_support: Bounds on the size of the extent. The least may be a share of the
            objects, such as 0.05 or `"5%"`.
        min_intent, max_intent: Bounds on the size of the intent.
        min_positive, min_negative: The least size of each part of the three-way side.
        top, by: Only the `top` best, by `support` (the default), `size` of the intent, `area`,
            or `delta`: the support less the largest support of a concept below.
        where, include: ASP rules to add, as text or in files.
        encoding: An ASP file, or its text, to run in place of the stock encoding.
        const: Values for your program's constants, such as `"k=2"` or `{"k": 2}`.
        best: Only the answers that are optimal under your `#minimize` or `#maximize`.
        engine, jobs: `auto`, `solver` or `kernel`, and the number of threads for the kernel.
        limit, timeout: Stop after so many concepts or seconds, with a result marked incomplete.

    >>> from tca_asp import read_context
    >>> find_concepts(read_context("example:mixed"), with_attributes="d", min_support=1)[0]
    Concept(extent=('1',), intent=Signed(positive=('b', 'd'), negative=('a', 'c')))
    """
    return collect(ConceptSearch(data, kind, given(Query, locals()), cap))


@checks_flags
def iter_concepts(
    data: Data,
    kind: Kind | str | None = None,
    *,
    with_attributes: Literals | None = None,
    without_attributes: Literals | None = None,
    with_objects: Literals | None = None,
    without_objects: Literals | None = None,
    min_support: Number | None = None,
    max_support: int | None = None,
    min_intent: int | None = None,
    max_intent: int | None = None,
    min_positive: int | None = None,
    min_negative: int | None = None,
    top: int | None = None,
    by: Measure | str | None = None,
    where: str | Iterable[str] | None = None,
    include: PathName | Iterable[PathName] | None = None,
    encoding: PathName | None = None,
    const: Constants | None = None,
    best: bool = False,
    engine: Engine | str = Engine.AUTO,
    jobs: int = 1,
    limit: int | None = None,
    timeout: float | None = None,
) -> Stream[Concept]:
    """The concepts of `find_concepts` as they are found, in constant memory and no stated order.

    Args:
        data, kind: As for `find_concepts`, and so are all keywords.

    >>> from tca_asp import read_context
    >>> sorted(concept.support for concept in iter_concepts(read_context("example:mixed"), min_support=3))
    [3, 3, 4]
    """
    search = ConceptSearch(data, kind, given(Query, locals()))
    concepts = (each for batch in search.batches() for each in search.packing.concepts(*batch))
    return Stream(concepts, search.listing, lambda: replace(_result(search, []), measures=()))


@checks_flags
def count_concepts(
    data: Data,
    kind: Kind | str | None = None,
    *,
    executor: Executor | None = None,
    with_attributes: Literals | None = None,
    without_attributes: Literals | None = None,
    with_objects: Literals | None = None,
    without_objects: Literals | None = None,
    min_support: Number | None = None,
    max_support: int | None = None,
    min_intent: int | None = None,
    max_intent: int | None = None,
    min_positive: int | None = None,
    min_negative: int | None = None,
    top: int | None = None,
    by: Measure | str | None = None,
    where: str | Iterable[str] | None = None,
    include: PathName | Iterable[PathName] | None = None,
    encoding: PathName | None = None,
    const: Constants | None = None,
    best: bool = False,
    engine: Engine | str = Engine.AUTO,
    jobs: int = 1,
    limit: int | None = None,
    timeout: float | None = None,
) -> int:
    """The number of concepts, in constant memory; at most `limit`. A timeout raises `TimeLimit`.

    Args:
        data, kind: As for `find_concepts`, and so are the other keywords.
        executor: A process pool or a Dask client's executor, whose workers do the counting.

    >>> from tca_asp import read_context
    >>> count_concepts(read_context("example:mixed"), "classical")
    6
    """
    query = given(Query, locals())
    if executor is None:
        search = ConceptSearch(data, kind, query)
        return search.listing.count(search.batches(counting=True))
    refuse_idle("the work of an executor", {"jobs": None if jobs == 1 else jobs})
    search, total = shared_search(data, kind, query), 0
    try:
        for _, count in run_units(search, executor, ConceptLister.count):
            total += count
    except TimeLimit:
        raise TimeLimit.after(total, "concepts") from None
    return total


def collect(search: ConceptSearch) -> Concepts:
    return _result(search, _fitting(search))


def _fitting(search: ConceptSearch) -> Iterator[Batch]:
    """The search's batches, unless they will not fit in memory together with their sorting."""
    most, limit = limits.most_results(search.packing.words), search.listing.limit
    template = (
        "more than {:,} concepts will not fit in memory; "
        "stream them, or use {count:count_concepts()} or {min_support:N}"
    )
    too_large = TooLarge(Message(template, most))
    foreseen = search.listing.engine is not Engine.KERNEL or bool(limit and limit <= most)
    count = 0
    for batch in search.batches():
        count += len(batch[0])
        if not foreseen and count > most * _SHARE_BEFORE_COUNTING:
            foreseen = True
            if _has_more_than(search, most):
                raise too_large
        if count > most:
            raise too_large
        yield batch


def _has_more_than(search: ConceptSearch, most: int) -> bool:
    total = 0
    with suppress(TimeLimit):  # The search itself stops at its next step.
        for keys, *_ in search.lister().batches(search.query.jobs, search.deadline, counting=True):
            if (total := total + len(keys)) > most:
                return True
    return False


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
        costs=search.solver.costs if search.query.best else None,
        optimal=search.solver.optimal if search.query.best else None,
        upper_bound=search.ceiling,
        measures=("delta",) if search.query.measure is Measure.DELTA else (),
        notes=tuple(search.listing.notes),
        stopped=search.listing.stopped,
    )
