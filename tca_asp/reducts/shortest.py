"""The reducts of least size: a lower bound rises, and the best set so far shrinks, until they meet."""

from collections.abc import Iterator
from dataclasses import replace

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Words, from_ints, members, sizes, to_int
from tca_asp.reducts.kernel_search import Handover, KernelSearch, other_than
from tca_asp.reducts.search import ReductSearch, Wanted
from tca_asp.reducts.sum_search import SumSearch
from tca_asp.solvers.engines import Engine
from tca_asp.solvers.sat import Undecided


class ShortestSearch:
    """The solver starts, and the kernel goes on once the handover is due."""

    def __init__(
        self, search: ReductSearch, wanted: Wanted, handover: Handover, deadline: Deadline
    ) -> None:
        self._search, self._wanted, self._deadline = search, wanted, deadline
        self._handover, self._width = handover, search.criterion.width
        self.lower_bound = 0
        self.best: list[int] = []
        """The shortest wanted reducts so far."""
        self._kernel: KernelSearch | SumSearch | None = None

    @property
    def engine(self) -> Engine:
        return Engine.KERNEL if self._kernel else Engine.SOLVER

    def start_from(self, passing: int, lower_bound: int) -> None:
        self.lower_bound = lower_bound
        *_, fewer = self._search.descent(passing, list(members(passing)), self._deadline)
        if fewer not in self._search.found:
            self.note(self._search.prove_inside(fewer))

    def prove_least_size(self) -> None:
        """Afterwards `best` is of least size, or empty if no reduct is wanted."""
        while self.lower_bound <= (largest := self._largest_of_interest()):
            if self._hands_over():
                self._close_gap_by_kernel()
                return
            if not self.best:
                self._report()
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
        if not self.best:
            return
        least = replace(self._wanted, max_size=self.lower_bound)
        for reduct in self._search.fresh(least, self._hands_over):
            self.best.append(reduct)
            yield from_ints([reduct], self._width)
        if self._kernel:
            count, batches = len(self.best), self._kernel.up_to(self.lower_bound, none_shorter=True)
            for sets in other_than(self.best, batches, self._width):
                count += len(sets)
                self._deadline.report(f"{count:,} reducts of the least size, {self.lower_bound}")
                yield sets

    def use_kernel(self) -> None:
        search, wanted, deadline = self._search, self._wanted, self._deadline
        if search.criterion.adds_up:
            self._kernel = SumSearch(search, wanted, deadline)
        else:
            self._kernel = KernelSearch(search, wanted, deadline)

    def _hands_over(self) -> bool:
        if self._kernel is None and self._handover.is_due():
            self.use_kernel()
        return self._kernel is not None

    def _tried(self, most: int | None) -> bool | None:
        """One proposal: True if it is a reduct, False if none is left so small, else None."""
        try:
            model = self._search.propose(replace(self._wanted, max_size=most), slices=1)
        except Undecided:
            return None
        if model is None:
            return False
        if not self._search.confirms(model):
            return None
        self.note(model)
        return True

    def _close_gap_by_kernel(self) -> None:
        """The searches at both ends take turns, so that a timeout finds both advanced."""
        assert self._kernel is not None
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
