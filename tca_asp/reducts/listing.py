"""One reduct query from start to end: what is asked, which engine answers, and what is proven."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import TypedDict

import numpy as np

from tca_asp.data.bits import Words, from_ints, mask_of, members, to_int
from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import (
    TcaError,
    TimeLimit,
    check_choice,
    check_keywords,
    check_natural,
    listed,
    quoted,
)
from tca_asp.data.exact import Number, exact
from tca_asp.data.names import NameList, Names, assignments, named
from tca_asp.data.results import ENGINES, Batch, Listing
from tca_asp.kernels.status import compiler_status
from tca_asp.reducts.criteria import Criterion, criterion_for
from tca_asp.reducts.discernibility import distribution_of, published
from tca_asp.reducts.search import ReductSearch, Selection
from tca_asp.rough.approximation import cells_of, exact_beta
from tca_asp.solvers.sat import Formula

_FEW_ROWS, _MANY_ROWS = 1_000, 30_000
"""Comparing all pairs costs less than testing sets below the first, and too much above the second."""
_GRACE_SECONDS = 2
"""How long past the deadline the search may go on for one verified set."""


class ReductQuery(TypedDict, total=False):
    """The keywords of `find_reducts`, `iter_reducts` and `count_reducts`."""

    published: bool
    """The sets of the published method, each marked with whether it keeps the distribution."""
    shortest: bool
    cost: str | Mapping[str, Number] | None
    """Cheapest first, given costs such as `a=3,b=0.5`. A column that is not named costs 1."""
    require: NameList | None
    forbid: NameList | None
    max_size: int | None
    engine: str
    limit: int | None
    timeout: float | None


class ReductListing:
    def __init__(
        self, data: Data, beta: Number, preserve: str, query: ReductQuery, cap: int | None = None
    ) -> None:
        check_keywords(query, ReductQuery)
        check_choice(query.get("engine", "auto"), "--engine", ENGINES)
        check_natural(max_size=query.get("max_size"))
        self.query, self.deadline = query, Deadline(query.get("timeout"))
        self.table = table = as_table(data)
        self.beta, self.preserve = exact_beta(beta), preserve
        self._distribution = distribution_of(table, self.beta, preserve)
        self._cells = cells_of(table)
        names = table.column_names
        require = mask_of(names.select(query.get("require")))
        forbid = mask_of(names.select(query.get("forbid")))
        if require & forbid:
            raise TcaError("a column cannot be both required and forbidden")
        self.wanted = Selection(self._cells.everything & ~forbid, require, query.get("max_size"))
        self.costs = _costs(names, cost) if (cost := query.get("cost")) is not None else None
        costs = self.costs or [Fraction(1)] * self._cells.width
        scale = math.lcm(*(cost.denominator for cost in costs))
        self.weights = [int(cost * scale) for cost in costs]
        """The costs as whole numbers."""
        ways_out = "--count, --shortest, --max-size N, or --limit N (0 lifts the cap)"
        self.listing = Listing("reducts", ways_out, query.get("limit"), cap)
        self.listing.notes.append(table.note)
        self.core: int | None = None
        self.lower_bound: int | None = None
        self.unproven: int | None = None
        """A set that passes and has no spare column, if time ran out before any reduct."""

    def batches(self, *, in_order: bool = False, with_core: bool = True) -> Iterator[Batch]:
        """Sets of columns, and whether each keeps what it should. `in_order` means by cost."""
        self._in_order = in_order or bool(self.listing.limit) or self.deadline.remaining is not None
        with Formula(self._cells.width, self.deadline) as formula:
            self._search: ReductSearch | None = None
            shared, count = self._cells.everything, 0
            for batch in self.listing.bounded(self._marked(formula), peek=False):
                shared &= to_int(np.bitwise_and.reduce(batch[0]))
                count += len(batch[0])
                yield batch
            if count or self.listing.stopped != "timeout":
                self.unproven = None
            selective = self.wanted != Selection(self._cells.everything) or self.query.get(
                "shortest"
            )
            if not selective and self.listing.stopped is None:
                self.core = shared
            elif with_core and self.core is None and self._search:
                self.core = _in_time(self._search)
        if not count and self.listing.stopped is None:
            self.listing.notes.append(self._why_none())
        if count and self.costs and self.listing.stopped and not self.query.get("shortest"):
            self.listing.notes.append("proven: no reduct that is left out is cheaper than these")

    def _marked(self, formula: Formula) -> Iterator[Batch]:
        grace = self.deadline.remaining
        patient = Deadline(None if grace is None else grace + _GRACE_SECONDS)
        truth = criterion = criterion_for(self._cells, self._distribution, patient)
        if self.query.get("published") and self._cells.starred:
            criterion = published(self._cells, self._distribution, patient)[0]
        for sets in self._sets(ReductSearch(criterion, formula, self.deadline)):
            preserves = np.ones(len(sets), bool)
            if criterion is not truth:
                preserves[:] = [not truth.changed(to_int(columns)).any() for columns in sets]
            yield sets, preserves

    def _sets(self, search: ReductSearch) -> Iterator[Words]:
        criterion, wanted, engine = search.criterion, self.wanted, self.query.get("engine", "auto")
        self._search = search
        by_cost = self.costs is not None and self._in_order
        obstacle = self._obstacle(criterion, by_cost)
        if engine == "kernel":
            if obstacle:
                raise TcaError(f"--engine kernel cannot be used: {obstacle}")
            self.listing.engine, criterion.deadline = "kernel", self.deadline
            yield from search.listed(wanted, [])
            return
        few_rows = criterion.monotone and criterion.cells.size <= _FEW_ROWS
        if few_rows:
            criterion.function()
        # Dear columns go first, and required ones last.
        costs = self.weights
        order = sorted(
            range(len(costs)), key=lambda at: (wanted.require >> at & 1, -costs[at], -at)
        )
        start = search.descend(wanted.within, order)
        criterion.deadline = self.deadline
        if start is not None and wanted.admits(start) and not self.query.get("published"):
            self.unproven = start
        if self.query.get("shortest"):
            reducts = self._shortest(search, start)
        elif by_cost:
            reducts = search.cheapest(wanted, costs)
        else:
            first = [] if start is None else [search.prove_inside(start)]
            reducts = chain(filter(wanted.admits, first), search.fresh(wanted))

        # The lister takes over once the solver has spent about what starting the lister costs.
        patience = 30 if compiler_status.loaded and few_rows else 600
        may_switch = (
            engine == "auto" and not obstacle and not 0 < (self.listing.limit or 0) < 2 * patience
        )
        given: list[int] = []
        for reduct in reducts:
            given.append(reduct)
            yield from_ints([reduct], criterion.cells.width)
            if len(given) == 1 and criterion.monotone and self.deadline.remaining is not None:
                self.core = _in_time(search)
            if (
                may_switch
                and len(given) == patience
                and len(criterion.different_rows) <= _MANY_ROWS
            ):
                self.listing.engine = "kernel"
                yield from search.listed(wanted, given)
                return

    def _shortest(self, search: ReductSearch, start: int | None) -> Iterator[int]:
        def so_far() -> list[int]:
            found = search.shortest_found(self.wanted)
            return sorted(found, key=lambda reduct: sum(self.weights[at] for at in members(reduct)))

        rest: Iterator[int] = iter(())
        try:
            if start is not None:
                search.prove_inside(start)
            if search.criterion.monotone:
                self.core = search.core()
            if (size := search.least_size(self.wanted)) is not None:
                rest = search.fresh(replace(self.wanted, max_size=size))
            if self.costs:  # The cheapest is known only once all are.
                list(rest)
        except TimeLimit:
            self.lower_bound = search.lower_bound
            yield from so_far()
            raise
        self.lower_bound = size
        yield from chain(so_far(), rest)

    def _obstacle(self, criterion: Criterion, by_cost: bool) -> str:
        if not criterion.monotone:
            return "with * cells every candidate needs the solver and a test"
        return "--shortest and --cost need the solver" * bool(self.query.get("shortest") or by_cost)

    def _why_none(self) -> str:
        wanted = self.wanted
        forbidden = self._cells.everything & ~wanted.within
        needed, barred = (
            listed(named(self.table.attributes, c)) for c in (wanted.require, forbidden)
        )
        terms = [f"contains {needed}"] * bool(wanted.require)
        terms += [f"has at most {wanted.max_size} columns"] * (wanted.max_size is not None)
        terms += [f"does without {barred} (--ignore asks about the table without)"] * bool(
            forbidden
        )
        return "no reduct " + " and ".join(terms)


def _in_time(search: ReductSearch) -> int | None:
    try:
        return search.core()
    except TimeLimit:
        return None


def _costs(names: Names, given: str | Mapping[str, Number]) -> list[Fraction]:
    costs = [Fraction(1)] * len(names.names)
    for name, amount in assignments(given, "--cost") if isinstance(given, str) else given.items():
        costs[at := names.find(name := str(name))] = exact(amount, f"the cost of {quoted(name)}")
        if costs[at] < 0:
            raise TcaError(f"the cost of {quoted(name)} must be 0 or more, not {amount}")
    return costs
