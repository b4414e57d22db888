"""The reducts of least size: a lower bound rises, and the best set so far shrinks, until they meet."""

from collections.abc import Iterator
from dataclasses import replace

from tca_asp.data.bits import Words, from_ints, sizes, to_int
from tca_asp.data.deadline import Deadline
from tca_asp.reducts import roles
from tca_asp.reducts.kernel_search import KernelSearch, other_than, prepare_clauses
from tca_asp.reducts.search import ReductSearch, Selection
from tca_asp.solvers.engines import Engine
from tca_asp.solvers.sat import Undecided

_PROPOSALS_IN_A_SLICE = 25
"""A slice of conflicts that decides nothing takes as long as so many easy proposals."""


class ShortestSearch:
    """The solver starts, and the kernel goes on after `patience` proposals, unless that is None."""

    def __init__(
        self, search: ReductSearch, wanted: Selection, patience: int | None, deadline: Deadline
    ) -> None:
        self._search, self._wanted, self._deadline = search, wanted, deadline
        self._patience, self._width = patience, search.criterion.width
        self.lower_bound = 0
        self.best: list[int] = []
        """The shortest wanted reducts so far."""
        self._kernel: KernelSearch | None = None

    @property
    def engine(self) -> Engine:
        return Engine.KERNEL if self._kernel else Engine.SOLVER

    def prove_least_size(self) -> None:
        """Afterwards `best` is of least size, or empty if no reduct is wanted."""
        while self.lower_bound <= (largest := self._largest_of_interest()):
            if self._hands_over():
                self._close_gap_by_kernel()
                return
            if not self.best:
                if self._tried(self._wanted.max_size) is False:
                    return
                continue
            for most in sorted({self.lower_bound, largest}):
                self._report()
                if (exists := self._tried(most)) is False:
                    self.lower_bound = most + 1
                elif exists:
                    break

    def others(self) -> Iterator[Words]:
        """The wanted reducts of least size that are not in `best`."""
        while self.best and not self._hands_over():
            known = len(self.best)
            if self._tried(self.lower_bound) is False:
                return
            if len(self.best) > known:
                yield from_ints(self.best[known:], self._width)
        if self.best and self._kernel:
            count, batches = len(self.best), self._kernel.up_to(self.lower_bound, none_shorter=True)
            for sets in other_than(self.best, batches, self._width):
                count += len(sets)
                self._deadline.report(f"{count:,} reducts of the least size, {self.lower_bound}")
                yield sets

    def use_kernel(self) -> None:
        self._kernel = KernelSearch(self._search.criterion, self._wanted, self._deadline)

    def _hands_over(self) -> bool:
        if self._patience is not None and self._patience <= 0:
            self._patience = None
            if prepare_clauses(self._search.criterion, self._deadline):
                self.use_kernel()
        return self._kernel is not None

    def _tried(self, most: int | None) -> bool | None:
        """One proposal: True if it is a reduct, False if none is left so small, else None."""
        try:
            model = self._search.propose(replace(self._wanted, max_size=most), slices=1)
        except Undecided:
            self._spend(_PROPOSALS_IN_A_SLICE)
            return None
        self._spend(1)
        if model is None:
            return False
        if not self._search.confirms(model):
            return None
        self.note(model)
        return True

    def _spend(self, proposals: int) -> None:
        if self._patience is not None:
            self._patience -= proposals

    def _close_gap_by_kernel(self) -> None:
        """The searches at both ends take turns, so that a timeout finds both advanced."""
        assert self._kernel is not None
        if not self.best and self._wanted.require:
            clauses = self._search.criterion.all_clauses(self._deadline)
            if self._wanted.require & ~roles.from_clauses(clauses, self._width, self._deadline)[1]:
                return
        searches: dict[int, Iterator[Words]] = {}
        while self.lower_bound <= (largest := self._largest_of_interest()):
            searches = {
                size: searches.get(size) or self._kernel.up_to(size)
                for size in (self.lower_bound, largest)
            }
            self._report()
            for size, batches in searches.items():
                if (sets := next(batches, None)) is None:
                    self.lower_bound = size + 1
                elif len(sets):
                    self.note(to_int(sets[sizes(sets).argmin()]))
                    break

    def _largest_of_interest(self) -> int:
        if self.best:
            return self.best[0].bit_count() - 1
        return self._kernel.largest if self._kernel else self._width

    def note(self, reduct: int) -> None:
        """Keep a reduct if it is wanted, and none so far is shorter."""
        if not self._wanted.admits(reduct):
            return
        if not self.best or reduct.bit_count() < self.best[0].bit_count():
            self.best = [reduct]
        elif reduct.bit_count() == self.best[0].bit_count():
            self.best.append(reduct)

    def _report(self) -> None:
        if self.best:
            size = self.best[0].bit_count()
            self._deadline.check(f"the least size is between {self.lower_bound} and {size}")
        else:
            self._deadline.check(f"the least size is at least {self.lower_bound}")
