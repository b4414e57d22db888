"""Finding, streaming, counting and checking reducts."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from typing import NamedTuple, Unpack

import numpy as np

from tca_asp.data import limits
from tca_asp.data.bits import (
    Flags,
    Words,
    chunks,
    from_ints,
    mask_of,
    members,
    sizes,
    sort_order,
    unpack,
    word_count,
)
from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.exact import Number
from tca_asp.data.names import NameList, named
from tca_asp.data.results import Batch, Collector, Items, Result, Stream
from tca_asp.reducts.criteria import criterion_for
from tca_asp.reducts.discernibility import distribution_of
from tca_asp.reducts.listing import ReductListing, ReductQuery
from tca_asp.reducts.search import ReductSearch
from tca_asp.rough.approximation import cells_of, exact_beta
from tca_asp.solvers.sat import Formula


class Reduct(NamedTuple):
    attributes: tuple[str, ...]
    preserves: bool = True
    """Whether it keeps the distribution; only a set of the published method may not."""
    minimal: bool = True
    """False for the verified set that stands in when time runs out before any reduct is proven."""
    cost: Fraction | None = None


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Reducts(Items[Reduct]):
    """Reducts, cheapest first if there are costs, and then shortest first."""

    columns: tuple[str, ...]
    sets: Words
    preserves: Flags
    minimal: bool
    costs: tuple[Fraction, ...] | None
    beta: Fraction
    preserve: str
    published: bool
    engine: str
    core: tuple[str, ...] | None
    """The columns that all reducts share, whatever the query; None unless proven."""
    lower_bound: int | None
    """With `shortest`: no wanted reduct has fewer columns."""

    def __len__(self) -> int:
        return len(self.sets)

    def _items(self, part: slice) -> Iterator[Reduct]:
        sets, preserves = self.sets[part], self.preserves[part]
        for piece in chunks(len(sets), len(self.columns)):
            rows = unpack(sets[piece], len(self.columns)).tolist()
            for flags, keeps in zip(rows, preserves[piece].tolist()):
                cost = sum(compress(self.costs, flags), Fraction()) if self.costs else None
                yield Reduct(tuple(compress(self.columns, flags)), keeps, self.minimal, cost)


@dataclass(frozen=True, kw_only=True, eq=False)
class ReductCheck(Result):
    """Whether a set of columns is a reduct. It is true as a condition if it is."""

    attributes: tuple[str, ...]
    preserves: bool
    changed: tuple[str, ...]
    """The objects whose approximations, or blocks, differ from those on all columns."""
    spare: tuple[str, ...]
    """The columns of which any one can go."""
    smaller: tuple[str, ...] | None
    """A reduct strictly inside the set. With `*` there can be one though no column is spare."""

    @property
    def is_reduct(self) -> bool:
        return self.preserves and self.smaller is None

    def __bool__(self) -> bool:
        return self.is_reduct


def find_reducts(
    data: Data,
    beta: Number = 1,
    preserve: str = "upper",
    *,
    cap: int | None = None,
    **query: Unpack[ReductQuery],
) -> Reducts:
    """The minimal sets of columns that keep the β-`upper`, `lower` or `pessimistic-lower`
    distribution, or the `blocks`. Unless a `limit` is given, more than `cap` are refused.

    >>> from tca_asp import read_table
    >>> [reduct.attributes for reduct in find_reducts(read_table("example:cars"), 0.6)]
    [('P', 'S', 'X')]
    """
    run = ReductListing(data, beta, preserve, query, cap)
    most = limits.RESULT_BYTES // (16 * word_count(len(run.table.conditions)) + 24)
    run.listing.cap = run.listing.cap or most
    return _result(run, run.batches())


def iter_reducts(
    data: Data,
    beta: Number = 1,
    preserve: str = "upper",
    *,
    cap: int | None = None,
    **query: Unpack[ReductQuery],
) -> Stream[Reduct]:
    """The same reducts, each as soon as it is proven."""
    run = ReductListing(data, beta, preserve, query, cap)

    def reducts() -> Generator[Reduct]:
        for batch in run.batches(in_order=True):
            yield from _result(run, [batch])
        yield from _result(run, [])

    return Stream(reducts(), run.listing, lambda: _result(run, []))


def count_reducts(
    data: Data, beta: Number = 1, preserve: str = "upper", **query: Unpack[ReductQuery]
) -> int:
    """The number of reducts; at most `limit`. A timeout raises `TimeLimit`."""
    run = ReductListing(data, beta, preserve, query)
    return run.listing.count(run.batches(with_core=False))


def check_reduct(
    data: Data,
    columns: NameList,
    beta: Number = 1,
    preserve: str = "upper",
    *,
    timeout: float | None = None,
) -> ReductCheck:
    """Whether `columns` is a reduct, and if not, which objects change or which columns are spare.

    >>> from tca_asp import read_table
    >>> check_reduct(read_table("example:cars"), "P, S, X", 0.7).spare
    ('P',)
    """
    table, deadline = as_table(data), Deadline(timeout)
    chosen = mask_of(table.column_names.select(columns))
    criterion = criterion_for(
        cells_of(table), distribution_of(table, exact_beta(beta), preserve), deadline
    )
    changed = criterion.changed(chosen)
    spare, inner = 0, chosen
    if not changed.any():
        with Formula(len(table.conditions), deadline) as formula:
            search = ReductSearch(criterion, formula, deadline)
            spare = mask_of(at for at in members(chosen) if search.passes(chosen ^ 1 << at))
            start = search.descend(chosen, list(members(chosen)))
            inner = search.prove_inside(chosen if start is None else start)
    return ReductCheck(
        attributes=named(table.attributes, chosen),
        preserves=not changed.any(),
        changed=tuple(compress(table.objects, changed)),
        spare=named(table.attributes, spare),
        smaller=None if inner == chosen else named(table.attributes, inner),
        notes=(table.note,),
    )


def _result(run: ReductListing, batches: Iterable[Batch]) -> Reducts:
    names = run.table.attributes
    all_sets, all_flags = Collector(np.uint64, word_count(len(names))), Collector(bool)
    for sets, flags in batches:
        all_sets.add(sets)
        all_flags.add(flags)
    sets, flags = all_sets.array(), all_flags.array()
    stand_in = not len(sets) and run.unproven is not None
    if stand_in:
        sets, flags = from_ints([run.unproven or 0], len(names)), np.ones(1, bool)
    order = sort_order(sets, len(names), sizes(sets))
    if run.costs:
        totals = unpack(sets[order], len(names)) @ np.array(run.weights, object)
        order = order[totals.argsort(kind="stable")]
    return Reducts(
        columns=names,
        sets=sets.take(order, axis=0),
        preserves=flags[order],
        minimal=not stand_in,
        costs=tuple(run.costs) if run.costs else None,
        beta=run.beta,
        preserve=run.preserve,
        published=bool(run.query.get("published")),
        engine=run.listing.engine,
        core=None if run.core is None else named(names, run.core),
        lower_bound=run.lower_bound,
        notes=tuple(run.listing.notes),
        stopped=run.listing.stopped,
    )
