"""The search for reducts: the solver proposes minimal sets, and the criterion teaches it clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tca_asp.data.bits import Words, from_ints, mask_of, members, not_empty, sizes
from tca_asp.data.deadline import Deadline
from tca_asp.kernels.hitting_sets import HittingSets, unabsorbed
from tca_asp.reducts.criterion import Criterion
from tca_asp.solvers.sat import Formula, Undecided

_FEW_CLAUSES = 120
"""With no more, the lister may well finish before its compiled form has loaded."""
_SINGLE_DROPS = 4
"""Once so many columns in a row could go, twice as many are tried each time."""


@dataclass(frozen=True)
class Selection:
    """Which reducts are wanted. Sets of columns are Python integers."""

    within: int
    require: int = 0
    max_size: int | None = None

    def admits(self, columns: int) -> bool:
        small = self.max_size is None or columns.bit_count() <= self.max_size
        return small and not columns & ~self.within and not self.require & ~columns


class ReductSearch:
    """A minimal model of the clauses that passes the test is a reduct: each subset has failed."""

    def __init__(self, criterion: Criterion, formula: Formula, deadline: Deadline) -> None:
        self.criterion, self._formula, self._deadline = criterion, formula, deadline
        self.found: list[int] = []
        """Every reduct proven so far, wanted or not. The solver will propose none of them again."""
        self.lower_bound = 0
        self._verdicts: dict[int, bool] = {}

    def passes(self, columns: int, deadline: Deadline | None = None) -> bool:
        deadline = deadline or self._deadline
        if columns not in self._verdicts:
            deadline.check(f"{len(self.found):,} reducts, {len(self._verdicts):,} sets tested")
            objections = self.criterion.objections(columns, deadline)
            for clause in objections:
                self._formula.add(*clause)
            self._verdicts[columns] = not objections
        return self._verdicts[columns]

    @property
    def tests(self) -> int:
        return len(self._verdicts)

    def propose(self, wanted: Selection, slices: int | None = None) -> int | None:
        """A minimal set that no clause so far rules out."""
        return self._formula.minimal_model(wanted.within, wanted.require, wanted.max_size, slices)

    def confirms(self, model: int) -> bool:
        """Whether a proposed set is a reduct. Either way it is not proposed again."""
        if self.passes(model):
            self._accept(model)
            return True
        if self.criterion.opaque and self.criterion.monotone:
            self._enlarge(model)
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
        yield columns
        while True:
            before, streak = columns, 0
            waiting = [column for column in order if columns >> column & 1]
            while waiting:
                step = max(1, streak - _SINGLE_DROPS)
                fewer = columns & ~mask_of(waiting[:step])
                if self.passes(fewer, deadline):
                    columns, streak, waiting = fewer, streak + step, waiting[step:]
                    yield columns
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
        return next(self.fresh(Selection(columns)))

    def fresh(self, wanted: Selection) -> Iterator[int]:
        """The wanted reducts that are not yet found."""
        while (model := self.propose(wanted)) is not None:
            if self.confirms(model) and wanted.admits(model):
                yield model

    def cheapest(self, wanted: Selection, costs: Sequence[int]) -> Iterator[int]:
        bounds = wanted.within, wanted.require, wanted.max_size
        while (model := self._formula.cheapest_model(costs, *bounds)) is not None:
            if self.confirms(model) and wanted.admits(model):
                yield model

    def least_size(self, wanted: Selection) -> int | None:
        """The size of the shortest wanted reduct, by raising `lower_bound` and finding shorter."""
        if not self.shortest_found(wanted) and next(self.fresh(wanted), None) is None:
            return None
        while self.lower_bound < (best := self.shortest_found(wanted)[0].bit_count()):
            for most in sorted({self.lower_bound, best - 1}):
                self._deadline.check(f"the least size is between {self.lower_bound} and {best}")
                try:
                    model = self.propose(replace(wanted, max_size=most), slices=1)
                except Undecided:
                    continue
                if model is None:
                    self.lower_bound = most + 1
                elif self.confirms(model):
                    break
        return best

    def shortest_found(self, wanted: Selection) -> list[int]:
        admitted = [columns for columns in self.found if wanted.admits(columns)]
        least = min(map(int.bit_count, admitted), default=0)
        return [columns for columns in admitted if columns.bit_count() == least]

    def listed(self, wanted: Selection, given: list[int]) -> Iterator[Words]:
        """The wanted reducts other than `given`, from the hitting-set lister."""
        width = self.criterion.width
        within, require = from_ints([wanted.within, wanted.require], width)
        known, count = from_ints(given, width), 0
        clauses = self.criterion.all_clauses(self._deadline)
        # A large core would be chosen anew on every branch.
        core = np.bitwise_or.reduce(clauses[sizes(clauses) == 1])
        clauses = clauses[~not_empty(clauses & core)]
        most = None if wanted.max_size is None else wanted.max_size - int(sizes(core))
        if (core & ~within).any() or (most is not None and most < 0):
            return
        lister = HittingSets(self._deadline, large=len(clauses) > _FEW_CLAUSES)
        for sets in lister.batches(clauses, within[None], most):
            sets |= core
            if wanted.require:
                sets = sets[(sets & require == require).all(axis=1)]
            if given:
                suspects = np.isin(sets[:, 0], known[:, 0])
                sets = np.concatenate([sets[~suspects], unabsorbed(sets[suspects], known)])
            count += len(sets)
            self._deadline.report(f"{count:,} reducts")
            yield sets

    def _accept(self, reduct: int) -> int:
        self.found.append(reduct)
        self._formula.add(0, reduct)
        return reduct


def all_reducts(criterion: Criterion, deadline: Deadline) -> list[int]:
    with Formula(criterion.width, deadline) as formula:
        return list(
            ReductSearch(criterion, formula, deadline).fresh(Selection(criterion.everything))
        )
