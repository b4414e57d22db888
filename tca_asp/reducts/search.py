"""The search for reducts: the solver proposes minimal sets, and the criterion teaches it clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

import numpy as np

from tca_asp.data.bits import Words, from_ints, mask_of, members
from tca_asp.data.deadline import Deadline
from tca_asp.kernels.hitting_sets import HittingSets, unabsorbed
from tca_asp.reducts.criterion import Criterion
from tca_asp.solvers.sat import Formula, Undecided

_CORE_TESTS = 1_000
"""How many sets are tried for the core of a criterion that is not monotone, if no listing gives it."""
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
        while (model := self._propose(wanted, wanted.max_size)) is not None:
            if self.passes(model) and wanted.admits(self._accept(model)):
                yield model

    def cheapest(self, wanted: Selection, costs: Sequence[int]) -> Iterator[int]:
        bounds = wanted.within, wanted.require, wanted.max_size
        while (model := self._formula.cheapest_model(costs, *bounds)) is not None:
            if self.passes(model) and wanted.admits(self._accept(model)):
                yield model

    def least_size(self, wanted: Selection) -> int | None:
        """The size of the shortest wanted reduct, by raising `lower_bound` and finding shorter."""
        if not self.shortest_found(wanted) and next(self.fresh(wanted), None) is None:
            return None
        while self.lower_bound < (best := self.shortest_found(wanted)[0].bit_count()):
            for most in sorted({self.lower_bound, best - 1}):
                self._deadline.check(f"the least size is between {self.lower_bound} and {best}")
                try:
                    model = self._propose(wanted, most, slices=1)
                except Undecided:
                    continue
                if model is None:
                    self.lower_bound = most + 1
                elif self.passes(model):
                    self._accept(model)
                    break
        return best

    def shortest_found(self, wanted: Selection) -> list[int]:
        admitted = [columns for columns in self.found if wanted.admits(columns)]
        least = min(map(int.bit_count, admitted), default=0)
        return [columns for columns in admitted if columns.bit_count() == least]

    def core(self) -> int | None:
        """The columns that every reduct has, or None if that was not settled within a budget."""
        everything = self.criterion.everything
        core: int = reduce(and_, self.found, everything)
        tests = 0
        for column in members(core):
            others = Selection(everything ^ 1 << column)
            if self.passes(others.within):
                core &= others.within
            while not self.criterion.monotone and core >> column & 1:
                if (model := self._propose(others, None)) is None:
                    break
                if (tests := tests + 1) > _CORE_TESTS:
                    return None
                if self.passes(model):
                    core &= self._accept(model)
        return core

    def listed(self, wanted: Selection, given: list[int]) -> Iterator[Words]:
        """The wanted reducts other than `given`, from the hitting-set lister."""
        width = self.criterion.width
        within, require = from_ints([wanted.within, wanted.require], width)
        known, count = from_ints(given, width), 0
        lister = HittingSets(self._deadline, large=True)
        for sets in lister.batches(
            self.criterion.all_clauses(self._deadline), within[None], wanted.max_size
        ):
            if wanted.require:
                sets = sets[(sets & require == require).all(axis=1)]
            if given:
                suspects = np.isin(sets[:, 0], known[:, 0])
                sets = np.concatenate([sets[~suspects], unabsorbed(sets[suspects], known)])
            count += len(sets)
            self._deadline.report(f"{count:,} reducts")
            yield sets

    def _propose(
        self, wanted: Selection, most: int | None, slices: int | None = None
    ) -> int | None:
        return self._formula.minimal_model(wanted.within, wanted.require, most, slices)

    def _accept(self, reduct: int) -> int:
        self.found.append(reduct)
        self._formula.add(0, reduct)
        return reduct
