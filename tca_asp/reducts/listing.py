"""Lists the reducts of a job in the order that it asks for, and keeps what is proven on the way."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import numpy as np

from tca_asp.base.deadline import GRACE_SECONDS, Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.base.listing import Batch, Listing
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Words, from_ints, to_int
from tca_asp.kernels.hitting_sets import MOST_FOR_PLAIN_PYTHON, tiny_hitting_sets
from tca_asp.reducts import roles
from tca_asp.reducts.criteria.criterion import Criterion
from tca_asp.reducts.criteria.pairs import published_criterion
from tca_asp.reducts.greedy import GreedySearch
from tca_asp.reducts.kernel_search import Handover, KernelSearch, other_than, prepare_clauses
from tca_asp.reducts.query import ReductJob
from tca_asp.reducts.search import ReductSearch
from tca_asp.reducts.shortest import ShortestSearch
from tca_asp.reducts.sum_search import SumSearch
from tca_asp.solvers import engines
from tca_asp.solvers.engines import Engine
from tca_asp.solvers.sat import Formula

_WAYS_OUT = Message(
    "use {count:count_reducts()}, {shortest:True}, {max_size:N} or {limit:N} (0 lifts the cap)"
)
_RARE = 10
"""Wanted reducts are rare if each has taken the solver more than so many proposals."""
_WIDE = 64
"""Past so many columns, counting reducts is far quicker than keeping them."""


@dataclass
class ListingState:
    """How far a listing has come, and what it has proven beside the reducts."""

    listing: Listing
    streaming: bool
    """Whether each reduct is passed on as it comes."""
    core: int | None = None
    used: int | None = None
    """The columns that are in some reduct."""
    lower_bound: int | None = None
    unproven: bool = False
    """With `shortest`: time ran out, so that the sets given are only the best so far."""
    passing: int | None = None
    """The smallest wanted set that was seen to pass."""
    stand_in: int | None = None
    """That set, once time has run out before any reduct."""
    greedy: GreedySearch | None = None


def start_listing(
    job: ReductJob, cap: int | None = None, *, streaming: bool = False
) -> ListingState:
    notes = job.goal.notes(job.data)
    return ListingState(Listing("reducts", _WAYS_OUT, job.query.limit, cap, notes=notes), streaming)


def list_reducts(
    job: ReductJob, progress: ListingState, *, with_roles: bool = True
) -> Iterator[Batch]:
    """Sets of columns, and whether each keeps what it should."""
    listing, grace = progress.listing, job.deadline.extended(GRACE_SECONDS)
    try:
        truth = criterion = job.goal.criterion(job.data, grace)
        if job.query.published:
            criterion = published_criterion(truth, grace)
    except TimeLimit:
        listing.stopped = "timeout"
        return
    # A listing that may end early must give the cheapest first; a whole one is sorted afterwards.
    by_cost = bool(job.costs) and _may_end_early(job, progress)
    with Formula(criterion.width, job.deadline, job.chains) as formula:
        search = ReductSearch(criterion, formula, job.deadline)
        found = _wanted_sets(job, search, progress, grace, by_cost=by_cost)
        marked = ((sets, _are_true(sets, criterion, truth, grace)) for sets in found)
        shared, used, count = criterion.everything, 0, 0
        for batch in listing.bounded(marked, peek=False):
            shared &= to_int(np.bitwise_and.reduce(batch[0]))
            used |= to_int(np.bitwise_or.reduce(batch[0]))
            count += len(batch[0])
            yield batch
        if job.wants_all and listing.stopped is None:
            progress.core, progress.used = shared, used
        elif with_roles and not job.query.greedy:
            with suppress(TimeLimit):
                _find_roles(job, search, progress, used, grace)
    _conclude(job, progress, count)


def _find_roles(
    job: ReductJob, search: ReductSearch, progress: ListingState, used: int, grace: Deadline
) -> None:
    """The cheapest way first. `used` is the columns of the reducts that were listed."""
    criterion = search.criterion
    if job.chains or not criterion.has_all_clauses:
        if progress.core is None:
            progress.core = roles.searched_core(search)
        if progress.core is None:
            return
        used |= roles.witnessed(search, job.deadline)
        if used == criterion.everything:
            progress.used = used
            return
        if job.chains or not prepare_clauses(criterion, job.deadline):
            progress.used = roles.searched_used(search, used)
            return
    clauses = criterion.all_clauses(grace)
    progress.core, progress.used = roles.from_clauses(clauses, criterion.width, grace)


def _are_true(sets: Words, criterion: Criterion, truth: Criterion, deadline: Deadline) -> Flags:
    """Whether each set that passed `criterion` passes the true one."""
    if criterion is truth:
        return np.ones(len(sets), bool)
    return np.array([truth.holds(to_int(columns), deadline) for columns in sets], bool)


def _conclude(job: ReductJob, progress: ListingState, count: int) -> None:
    listing = progress.listing
    if progress.unproven:  # Even if the best so far fill the limit.
        listing.stopped = "timeout"
    if not count and listing.stopped == "timeout":
        progress.stand_in = progress.passing
    if not count and listing.stopped is None:
        listing.notes.append(job.why_none())
    if count and job.costs and listing.stopped and not job.query.shortest:
        listing.notes.append("proven: no reduct that is left out is cheaper than these")


def _wanted_sets(
    job: ReductJob, search: ReductSearch, progress: ListingState, grace: Deadline, *, by_cost: bool
) -> Iterator[Words]:
    """The solver's reducts, until the lister may take over."""
    criterion = search.criterion
    if job.query.greedy:
        progress.listing.engine = "greedy"
        yield from_ints([_greedy_reduct(job, search, progress, grace) or 0], criterion.width)
        return
    obstacle = _why_no_kernel(criterion, by_cost=by_cost and not job.query.shortest)
    engines.check_possible(job.engine, obstacle)
    if job.chains and not engines.finds_all_clauses_first(criterion.pairs, criterion.width):
        obstacle = "it is no quicker if each of its sets must be tested against so many clauses"
    patience = None
    if not job.wants_all:  # The solver may then work long between two reducts.
        patience = engines.proposals_before_handover(
            job.engine, obstacle, criterion.pairs or 0, criterion.width
        )
    handover = Handover(search, patience, job.deadline)
    if job.query.shortest:
        yield from _shortest(job, search, progress, grace, handover)
        return
    given: list[int] = []
    engine = job.engine
    if not _may_end_early(job, progress):
        engine = engines.engine_for_reducts(engine, obstacle, criterion.pairs, criterion.width)
    if engine is not Engine.KERNEL:
        start = _first_set(job, search, progress, grace)
        enough = engines.reducts_before_handover(
            job.engine, obstacle, criterion.width, job.query.limit
        )
        for reduct in _from_solver(job, search, start, handover, by_cost=by_cost):
            given.append(reduct)
            yield from_ints([reduct], criterion.width)
            if len(given) == 1 and search.drops_show_core and job.deadline.remaining is not None:
                progress.core = roles.searched_core(search)  # While there is time.
            if len(given) == enough and prepare_clauses(criterion, job.deadline):
                break
        else:
            if not handover.happened:
                return
    progress.listing.engine = Engine.KERNEL
    rare = handover.happened and len(given) * _RARE < search.effort
    yield from other_than(given, _from_kernel(job, search, progress, rare=rare), criterion.width)


def _from_kernel(
    job: ReductJob, search: ReductSearch, progress: ListingState, *, rare: bool
) -> Iterator[Words]:
    criterion = search.criterion
    if criterion.adds_up:
        sums = SumSearch(search, job.wanted, job.deadline)
        return sums.up_to(sums.largest)
    if criterion.width <= MOST_FOR_PLAIN_PYTHON and not job.chains:
        sets = tiny_hitting_sets(criterion.all_clauses(job.deadline)[:, 0].tolist())
        return iter([from_ints(filter(job.wanted.admits, sets), criterion.width)])
    kernel, cap = KernelSearch(search, job.wanted, job.deadline), progress.listing.cap
    # Under a deadline, or in a stream, giving sets comes before ruling out a refusal.
    counts_first = criterion.width > _WIDE and not rare and not _may_end_early(job, progress)
    if cap and counts_first and kernel.has_more_than(cap):
        raise progress.listing.too_many(cap)
    return kernel.listed(rare=rare)


def _may_end_early(job: ReductJob, progress: ListingState) -> bool:
    return progress.streaming or bool(job.query.limit) or job.deadline.remaining is not None


def _finds_all_clauses_first(job: ReductJob, criterion: Criterion) -> bool:
    """One reduct of any size is at hand without them."""
    any_one = job.query.limit == 1 and job.wants_all and not job.costs
    return not any_one and engines.finds_all_clauses_first(criterion.pairs, criterion.width)


def _why_no_kernel(criterion: Criterion, *, by_cost: bool) -> str | None:
    if criterion.pairs is None and not criterion.adds_up:
        return "here every candidate needs the solver and a test"
    return Message("{cost} needs the solver") if by_cost else None


def _first_set(
    job: ReductJob, search: ReductSearch, progress: ListingState, grace: Deadline
) -> int | None:
    """A passing set from which no column can go. Its search may run a little past the deadline."""
    start = _greedy_reduct(job, search, progress, grace) if job.query.shortest else None
    if start is None:
        start = _shrunk(job, search, progress, grace)
    if _finds_all_clauses_first(job, search.criterion):
        prepare_clauses(search.criterion, job.deadline)
    return start


def _shrunk(
    job: ReductJob, search: ReductSearch, progress: ListingState, grace: Deadline
) -> int | None:
    """All allowed columns, less those that can be spared."""
    wanted, criterion = job.wanted, search.criterion
    # Dear columns go first, and required ones last.
    order = sorted(
        range(criterion.width), key=lambda at: (wanted.require >> at & 1, -job.weights[at], -at)
    )
    start = None
    for start in search.descent(wanted.within, order, grace):
        if wanted.admits(start) and not job.query.published:
            progress.passing = start
    return start


def _greedy_reduct(
    job: ReductJob, search: ReductSearch, progress: ListingState, grace: Deadline
) -> int | None:
    """None if the criterion has no greedy search, or the query does not want its reduct."""
    if search.criterion.measure is None or job.chains:
        return None
    progress.greedy = GreedySearch(search, search.criterion.measure)
    for columns in progress.greedy.passing_sets(grace):
        if job.wanted.admits(columns):
            progress.passing = columns
    return columns if job.wanted.admits(columns) else None


def _from_solver(
    job: ReductJob, search: ReductSearch, start: int | None, handover: Handover, *, by_cost: bool
) -> Iterator[int]:
    if by_cost:
        return search.cheapest(job.wanted, job.weights)
    first = [] if start is None else [search.prove_inside(start)]
    return chain(filter(job.wanted.admits, first), search.fresh(job.wanted, handover.is_due))


def _shortest(
    job: ReductJob,
    search: ReductSearch,
    progress: ListingState,
    grace: Deadline,
    handover: Handover,
) -> Iterator[Words]:
    criterion, start = search.criterion, _first_set(job, search, progress, grace)
    shortest = ShortestSearch(search, job.wanted, handover, job.deadline)
    held: list[int] = []

    def so_far() -> Iterator[Words]:
        found = dict.fromkeys(shortest.best + held)
        if found:
            yield from_ints(sorted(found, key=job.weight_of), criterion.width)

    try:
        if start is not None:
            shortest.note(search.prove_inside(start))
        if search.drops_show_core:
            progress.core = roles.searched_core(search)
        if head_start := criterion.head_start(job.deadline):
            shortest.start_from(*head_start)
        if job.engine is Engine.KERNEL:
            shortest.use_kernel()
        shortest.prove_least_size()
        if job.costs:  # The cheapest is known only once all are.
            for sets in shortest.others():
                held.extend(map(to_int, sets))
    except TimeLimit:
        progress.lower_bound, progress.listing.engine = shortest.lower_bound, shortest.engine
        progress.unproven = True
        yield from so_far()
        raise
    progress.lower_bound = shortest.lower_bound if shortest.best else None
    for sets in chain(so_far(), () if job.costs else shortest.others()):
        progress.listing.engine = shortest.engine
        yield sets
    progress.listing.engine = shortest.engine
