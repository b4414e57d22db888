"""The search for reducts: the solver proposes minimal sets, and the criterion teaches it clauses.

It is the implicit hitting-set scheme of Moreno-Centeno and Karp (not opened), for all minimal sets.

>>> from tca_asp import read_table
>>> from tca_asp.reducts.criteria.characteristic import positive_region
>>> criterion = positive_region(read_table("example:weather"), Deadline())
>>> sorted(map(bin, all_reducts(criterion, Deadline())))
['0b1011', '0b1101']
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Words, from_ints, mask_of, members
from tca_asp.kernels.hitting_sets import absorbed
from tca_asp.reducts.criteria.criterion import Criterion
from tca_asp.solvers.sat import Formula, Undecided

_PROPOSALS_IN_A_SLICE = 25
"""A slice of conflicts that decides nothing takes as long as so many easy proposals."""
_SINGLE_DROPS = 4
"""Once so many columns in a row could go, twice as many are tried each time."""


@dataclass(frozen=True)
class Wanted:
    """Which reducts are wanted. Sets of columns are Python integers."""

    within: int
    require: int = 0
    max_size: int | None = None

    def admits(self, columns: int) -> bool:
        small = self.max_size is None or columns.bit_count() <= self.max_size
        return small and not columns & ~self.within and not self.require & ~columns


class ReductSearch:
    """A minimal model of the clauses that passes the test is a reduct: each subset has failed.

    A set with levels is given by its finest ones, and is tested together with the coarser ones.
    """

    def __init__(self, criterion: Criterion, formula: Formula, deadline: Deadline) -> None:
        self.criterion, self._formula, self._deadline = criterion, formula, deadline
        self.chains = formula.chains
        self.found: list[int] = []
        """Every reduct proven so far, wanted or not. The solver will propose none of them again."""
        self.effort = 0
        """The solver's work so far, in proposals."""
        self._verdicts: dict[int, bool] = {}

    def passes(self, columns: int, deadline: Deadline | None = None) -> bool:
        deadline, columns = deadline or self._deadline, self.chains.with_coarser(columns)
        if columns not in self._verdicts:
            self._report(deadline)
            objections = self.criterion.objections(columns, deadline)
            for clause in objections:
                self._formula.add(*clause)
            self._verdicts[columns] = not objections
        return self._verdicts[columns]

    @property
    def tests(self) -> int:
        return len(self._verdicts)

    @property
    def drops_show_core(self) -> bool:
        """Whether a column is in every reduct if all the others fail without it."""
        return self.criterion.monotone and not self.chains

    def propose(self, wanted: Wanted, slices: int | None = None) -> int | None:
        """A minimal set that no clause so far rules out."""
        self.effort += 1
        try:
            return self._formula.minimal_model(
                wanted.within, wanted.require, wanted.max_size, slices
            )
        except Undecided:
            self.effort += _PROPOSALS_IN_A_SLICE
            raise

    def confirms(self, model: int) -> bool:
        """Whether a proposed set is a reduct. Either way it is not proposed again."""
        if self.passes(model):
            self._accept(model)
            return True
        if self.criterion.opaque and self.criterion.monotone:
            self._enlarge(self.chains.with_coarser(model))
        return False

    def _enlarge(self, failing: int) -> None:
        """Test on to a largest set that fails, whose clause is a shortest."""
        waiting, step = list(members(self.criterion.everything & ~failing)), 1
        while waiting:
            more = failing | mask_of(waiting[:step])
            if not self.passes(more):
                failing, waiting, step = more, waiting[step:], step + 1
            elif step == 1:
                waiting = waiting[1:]
            else:
                step = 1

    def descent(self, columns: int, order: Sequence[int], deadline: Deadline) -> Iterator[int]:
        """Ever smaller sets that pass, if `columns` does. No single column can go from the last."""
        if not self.passes(columns, deadline):
            return
        yield self.chains.finest(columns)
        columns = self.chains.with_coarser(columns)
        order = [*order, *members(columns & ~mask_of(order))]
        while True:
            before, streak = columns, 0
            waiting = [column for column in order if columns >> column & 1]
            while waiting:
                step = max(1, streak - _SINGLE_DROPS)
                fewer = columns & ~self.chains.with_finer(mask_of(waiting[:step]))
                if self.passes(fewer, deadline):
                    columns, streak, waiting = fewer, streak + step, waiting[step:]
                    yield self.chains.finest(columns)
                elif step == 1:
                    streak, waiting = 0, waiting[1:]
                else:
                    streak = _SINGLE_DROPS + step // 4
            if columns == before or self.criterion.monotone:
                return

    def prove_inside(self, columns: int) -> int:
        """A reduct inside a set that ended a `descent`."""
        if self.criterion.monotone:
            return self._accept(columns)
        return next(self.fresh(Wanted(self.chains.with_coarser(columns))))

    def fresh(self, wanted: Wanted, gives_way: Callable[[], bool] = bool) -> Iterator[int]:
        """The wanted reducts that are not yet found, until `gives_way` says to stop."""
        while not gives_way():
            try:
                model = self.propose(wanted, slices=1)
            except Undecided:
                self._report(self._deadline)
                continue
            if model is None:
                return
            if self.confirms(model) and wanted.admits(model):
                yield model

    def cheapest(self, wanted: Wanted, costs: Sequence[int]) -> Iterator[int]:
        """A coarser level may cost more, so a reduct waits until nothing cheaper is left."""

        def cost(columns: int) -> int:
            return sum(costs[at] for at in members(columns))

        bounds = wanted.within, wanted.require, wanted.max_size
        waiting: list[tuple[int, int]] = []
        while models := self._formula.cheapest_model(costs, *bounds):
            cheapest, model = models
            if self.confirms(model) and wanted.admits(model):
                heappush(waiting, (cost(model), model))
            while waiting and waiting[0][0] <= cost(cheapest):
                yield heappop(waiting)[1]
        yield from (reduct for _, reduct in sorted(waiting))

    def _report(self, deadline: Deadline) -> None:
        deadline.check(f"{len(self.found):,} reducts, {self.tests:,} sets tested")

    def _accept(self, reduct: int) -> int:
        self.found.append(reduct)
        self._formula.add(0, reduct)
        return reduct


def all_reducts(criterion: Criterion, deadline: Deadline) -> list[int]:
    with Formula(criterion.width, deadline) as formula:
        return list(ReductSearch(criterion, formula, deadline).fresh(Wanted(criterion.everything)))


def learned_function(criterion: Criterion, most_tests: int, deadline: Deadline) -> Words | None:
    """The clauses of a monotone criterion, or None if finding its reducts takes more tests.

    Once every minimal model of the clauses that were learned has passed, they say all there is.
    """
    with Formula(criterion.width, deadline) as formula:
        search = ReductSearch(criterion, formula, deadline)
        list(search.fresh(Wanted(criterion.everything), lambda: search.effort > most_tests))
        if search.effort > most_tests:
            return None
        return absorbed(from_ints(formula.positive_clauses(), criterion.width), deadline=deadline)
