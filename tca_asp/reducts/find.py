"""Finding, streaming and counting reducts."""

from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import checks_flags
from tca_asp.base.fractions import Number
from tca_asp.base.listing import Batch, Collector, Stream
from tca_asp.base.results import Items
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    chunks,
    from_ints,
    sizes,
    sort_order,
    unpack,
    word_count,
)
from tca_asp.concepts.find import Concepts
from tca_asp.data.context import Data
from tca_asp.data.kinds import Kind
from tca_asp.files.source import PathName
from tca_asp.names.names import NameList, named
from tca_asp.names.orders import Levels
from tca_asp.reducts.criteria.function import Function
from tca_asp.reducts.greedy import GreedyStep
from tca_asp.reducts.items import concepts_of
from tca_asp.reducts.listing import ListingState, list_reducts, start_listing
from tca_asp.reducts.query import Costs, ReductJob, ReductQuery, identifying_note
from tca_asp.rough.numeric import Relation
from tca_asp.rough.three_way import Numbers
from tca_asp.schema.options import given
from tca_asp.solvers.engines import Engine
from tca_asp.solvers.program_text import Constants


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
    preserve: str | None
    """The name of what is kept; None if an encoding says."""
    kind: Kind | None
    epsilon: Fraction | None
    encoding: str | None
    described: str
    """What is kept, in words."""
    published: bool
    engine: str
    core: tuple[str, ...] | None
    """The columns that all reducts share, whatever the query; None unless proven."""
    relative: tuple[str, ...] | None
    """Those that are in some reducts but not all; None unless proven."""
    unnecessary: tuple[str, ...] | None
    """Those that are in none; None unless proven."""
    lower_bound: int | None
    """With `shortest`: no wanted reduct has fewer columns."""
    relation: Relation | None
    levels: tuple[tuple[str, ...], ...]
    """The columns of each attribute that has levels, from the coarsest."""
    greedy: bool
    steps: tuple[GreedyStep, ...]
    """The columns that the greedy search added. It also runs for `shortest`, where there is one."""
    measure: str | None
    """What the steps measure."""
    concepts: Concepts | None
    """If the items are concepts: all of them. `C1` is the first."""

    def __len__(self) -> int:
        return len(self.sets)

    def _items(self, part: slice) -> Iterator[Reduct]:
        sets, preserves = self.sets[part], self.preserves[part]
        for piece in chunks(len(sets), len(self.columns)):
            rows = unpack(sets[piece], len(self.columns)).tolist()
            for flags, keeps in zip(rows, preserves[piece].tolist()):
                cost = sum(compress(self.costs, flags), Fraction()) if self.costs else None
                yield Reduct(tuple(compress(self.columns, flags)), keeps, self.minimal, cost)


@checks_flags
def find_reducts(
    data: Data,
    beta: Number = 1,
    preserve: str | Function | None = None,
    *,
    kind: Kind | str | None = None,
    epsilon: Number | None = None,
    relation: Relation | str | None = None,
    thresholds: Numbers | None = None,
    losses: Numbers | None = None,
    levels: Levels | None = None,
    monotone: bool = False,
    encoding: PathName | None = None,
    const: Constants | None = None,
    cap: int | None = None,
    published: bool = False,
    greedy: bool = False,
    shortest: bool = False,
    cost: Costs | None = None,
    require: NameList | None = None,
    forbid: NameList | None = None,
    max_size: int | None = None,
    engine: Engine | str = Engine.AUTO,
    limit: int | None = None,
    timeout: float | None = None,
) -> Reducts:
    """The reducts: the minimal sets of columns that keep what all columns give.

    Args:
        data: A decision table, or a context.
        beta: The precision of the approximations: above 0.5 and at most 1.
        preserve: What is kept. Of a table: every class's `upper` (the default), `lower` or
            `pessimistic-lower` approximation, the `blocks`, the `positive-region`, the
            `generalized-decision`, the `distribution`, the `max-distribution`, the `dependency`,
            the three `regions`, or most of the `gini` index or `entropy`. Of a context: the
            `lattice` (the default for plain crosses), the `granules`, `consistency`, or the
            `incidence`, whose reducts are sets of concepts. Or a function, which gets the data on
            some columns and returns the value to keep.
        kind: For a context's criteria: `oe` (the default), `ae` or `classical`.
        epsilon: For `positive-region`, `gini` and `entropy`: the share of what all columns explain
            that may be lost.
        relation: A `Neighborhood`, `Fuzzy` or `Dominance`, or its name, in place of equality. The
            default criterion is then `positive-region`.
        thresholds, losses: For `regions`: the pair (α, β), or the six losses that give it.
        levels: For each attribute of a multi-scale table, its columns from the coarsest to the
            finest, as in `["country<region<town", "half<quarter"]`. The reducts are then the optimal
            scales, which name at most one level of each.
        monotone: That a function keeps its value on every superset of a set on which it does. The
            search is then far quicker, and raises `TcaError` if it sees that this is not so.
        encoding: An ASP file, or its text, that derives `discerns(Clause, Column)`; or one that gives
            concepts, whose extents are then kept.
        const: Values for its constants, such as `"k=2"`.
        cap: Unless a `limit` is given, refuse more reducts than this.
        published: The published method's sets, each marked with whether it keeps that.
        greedy: Only the reduct of the greedy search, with its `steps`. It is for `positive-region`
            (the default then), `gini` and `entropy`.
        shortest: Only those of least size.
        cost: Cheapest first, given costs such as `"a=3,b=0.5"`. Other columns cost 1.
        require, forbid, max_size: Only those with these columns, without those, or so small.
        engine: `auto`, `solver` or `kernel`.
        limit, timeout: Stop after so many reducts or seconds, with a result marked incomplete.

    >>> from tca_asp import read_table
    >>> [reduct.attributes for reduct in find_reducts(read_table("example:cars"), 0.6)]
    [('P', 'S', 'X')]
    >>> from tca_asp import read_context
    >>> find_reducts(read_context("example:mixed"), preserve="lattice").relative
    ('b', 'c')
    """
    job = ReductJob(data, given(ReductQuery, locals()))
    progress = start_listing(job, cap)
    progress.listing.cap = progress.listing.cap or limits.most_results(word_count(len(job.columns)))
    found = _result(job, progress, list_reducts(job, progress))
    if found and (notes := identifying_note(job, found[0].attributes)):
        return replace(found, notes=(*found.notes, *notes))
    return found


@checks_flags
def iter_reducts(
    data: Data,
    beta: Number = 1,
    preserve: str | Function | None = None,
    *,
    kind: Kind | str | None = None,
    epsilon: Number | None = None,
    relation: Relation | str | None = None,
    thresholds: Numbers | None = None,
    losses: Numbers | None = None,
    levels: Levels | None = None,
    monotone: bool = False,
    encoding: PathName | None = None,
    const: Constants | None = None,
    cap: int | None = None,
    published: bool = False,
    greedy: bool = False,
    shortest: bool = False,
    cost: Costs | None = None,
    require: NameList | None = None,
    forbid: NameList | None = None,
    max_size: int | None = None,
    engine: Engine | str = Engine.AUTO,
    limit: int | None = None,
    timeout: float | None = None,
) -> Stream[Reduct]:
    """The reducts of `find_reducts`, each as soon as it is proven.

    Args:
        data, beta, preserve: As for `find_reducts`, and so are all keywords.

    >>> from tca_asp import read_table
    >>> next(iter_reducts(read_table("example:weather"), cost="humidity=5")).attributes
    ('outlook', 'temperature', 'windy')
    """
    job = ReductJob(data, given(ReductQuery, locals()))
    progress = start_listing(job, cap, streaming=True)

    def reducts() -> Generator[Reduct]:
        batches = (_result(job, progress, [batch]) for batch in list_reducts(job, progress))
        for number, reduct in enumerate(chain.from_iterable(batches)):
            if not number:
                progress.listing.notes += identifying_note(job, reduct.attributes)
            yield reduct
        yield from _result(job, progress, [])

    return Stream(reducts(), progress.listing, lambda: _result(job, progress, []))


@checks_flags
def count_reducts(
    data: Data,
    beta: Number = 1,
    preserve: str | Function | None = None,
    *,
    kind: Kind | str | None = None,
    epsilon: Number | None = None,
    relation: Relation | str | None = None,
    thresholds: Numbers | None = None,
    losses: Numbers | None = None,
    levels: Levels | None = None,
    monotone: bool = False,
    encoding: PathName | None = None,
    const: Constants | None = None,
    published: bool = False,
    greedy: bool = False,
    shortest: bool = False,
    cost: Costs | None = None,
    require: NameList | None = None,
    forbid: NameList | None = None,
    max_size: int | None = None,
    engine: Engine | str = Engine.AUTO,
    limit: int | None = None,
    timeout: float | None = None,
) -> int:
    """The number of reducts; at most `limit`. A timeout raises `TimeLimit`.

    Args:
        data, beta, preserve: As for `find_reducts`, and so are all keywords.

    >>> from tca_asp import read_table
    >>> count_reducts(read_table("example:weather"))
    2
    """
    job = ReductJob(data, given(ReductQuery, locals()))
    progress = start_listing(job)
    return progress.listing.count(list_reducts(job, progress, with_roles=False))


def _result(job: ReductJob, progress: ListingState, batches: Iterable[Batch]) -> Reducts:
    names, goal = job.columns, job.goal
    all_sets, all_flags = Collector(np.uint64, word_count(len(names))), Collector(bool)
    for sets, flags in batches:
        all_sets.add(sets)
        all_flags.add(flags)
    sets, flags, minimal = all_sets.array(), all_flags.array(), True
    if not len(sets) and progress.stand_in is not None:
        sets, flags, minimal = from_ints([progress.stand_in], len(names)), np.ones(1, bool), False
    if len(sets) > 1:
        order = _order(job, sets)
        sets, flags = sets.take(order, axis=0), flags[order]
    relative = unnecessary = None
    if progress.core is not None and progress.used is not None:
        relative = named(names, progress.used & ~progress.core)
        unnecessary = named(names, (1 << len(names)) - 1 & ~progress.used)
    return Reducts(
        columns=names,
        sets=sets,
        preserves=flags,
        minimal=minimal,
        costs=tuple(job.costs) if job.costs else None,
        beta=goal.settings.get("beta", Fraction(1)),
        preserve=goal.preserve,
        kind=None if goal.program else goal.settings.get("kind"),
        epsilon=goal.settings.get("epsilon"),
        encoding=goal.program.name if goal.program else None,
        described=goal.described,
        published=bool(job.query.published),
        engine=progress.listing.engine,
        core=None if progress.core is None else named(names, progress.core),
        relative=relative,
        unnecessary=unnecessary,
        lower_bound=progress.lower_bound,
        relation=goal.relation,
        levels=tuple(tuple(names[at] for at in chain) for chain in job.chains.chains),
        concepts=concepts_of(job.data),
        greedy=bool(job.query.greedy),
        steps=progress.greedy.steps(names) if progress.greedy else (),
        measure=progress.greedy.measure.name if progress.greedy else None,
        notes=tuple(progress.listing.notes),
        stopped=progress.listing.stopped,
    )


def _order(job: ReductJob, sets: Words) -> Ints:
    order = sort_order(sets, len(job.columns), sizes(sets))
    if not job.costs:
        return order
    totals = unpack(sets[order], len(job.columns)) @ np.array(job.weights, object)
    by_cost: Ints = order[totals.argsort(kind="stable")]
    return by_cost
