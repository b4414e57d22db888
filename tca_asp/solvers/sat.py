"""The one module that talks to python-sat: minimal and cheapest models of a growing formula.

Sets of variables are Python integers, with variable `v` at bit `v`.
"""

from collections.abc import Sequence
from types import TracebackType
from typing import Any

from tca_asp.data.bits import members
from tca_asp.data.deadline import Deadline

_SLICE = 2_000
"""Conflicts between two looks at the clock."""


class Undecided(Exception):
    """A search with a budget of conflicts used it up."""


class Formula:
    """Clauses over `count` variables, of which a model is the set that is true."""

    def __init__(self, count: int, deadline: Deadline) -> None:
        from pysat.solvers import Glucose4

        self._count, self._deadline = count, deadline
        self._everything = (1 << count) - 1
        self._solver = Glucose4()
        self._solver.set_phases([-variable for variable in range(1, count + 1)])
        self._clauses: list[list[int]] = []
        self._counter: list[int] = []
        self._optimiser: Any = None

    def __enter__(self) -> "Formula":
        return self

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._solver.delete()

    def add(self, some_of: int, not_all_of: int = 0) -> None:
        """Require that a model holds one of `some_of`, or misses one of `not_all_of`."""
        self._add(_literals(some_of, 1) + _literals(not_all_of, -1))

    def model(self, true: int = 0, false: int = 0) -> int | None:
        """Any model with these variables true and those false."""
        return self._model(_literals(true, 1) + _literals(false, -1))

    def minimal_model(
        self, within: int, require: int = 0, most: int | None = None, slices: int | None = None
    ) -> int | None:
        """A subset-minimal model inside one that fits the bounds, or None if none fits.

        The result may miss part of `require`. With `slices`, `Undecided` ends a long search.
        """
        model = self._model(self._bounds(within, require, most), slices)
        return None if model is None else self._shrunk(model, require)

    def cheapest_model(
        self, costs: Sequence[int], within: int, require: int, most: int | None
    ) -> int | None:
        """As `minimal_model`, inside a cheapest one. Every call must pass the same arguments."""
        from pysat.examples.rc2 import RC2
        from pysat.formula import WCNF

        bounds = self._bounds(within, require, most)
        if self._model(bounds) is None:
            return None
        if not any(costs):
            return self.minimal_model(within, require, most)
        if self._optimiser is None:
            problem = WCNF()
            problem.extend([*self._clauses, *([literal] for literal in bounds)])
            # A weight of 0 would make the clause hard.
            for variable, cost in enumerate(costs, 1):
                if cost:
                    problem.append([-variable], weight=cost)
            self._optimiser = RC2(problem, solver="g4", minz=True)
        optimiser = self._optimiser
        literals = self._deadline.run(
            lambda: optimiser.compute(expect_interrupt=True), "optimising", optimiser.interrupt
        )
        return self._shrunk(self._true_in(literals), require)

    def _add(self, clause: list[int]) -> None:
        self._solver.add_clause(clause)
        self._clauses.append(clause)
        if self._optimiser is not None and clause:
            self._optimiser.add_clause(clause)

    def _bounds(self, within: int, require: int, most: int | None) -> list[int]:
        literals = _literals(self._everything & ~within, -1) + _literals(require, 1)
        if most is not None and most < self._count:
            if not self._counter:
                from pysat.card import ITotalizer

                with ITotalizer(list(range(1, self._count + 1)), self._count, self._count) as sums:
                    self._counter = list(sums.rhs)
                    for clause in sums.cnf.clauses:
                        self._add(clause)
            literals.append(-self._counter[most])
        return literals

    def _shrunk(self, model: int, last: int) -> int:
        """Drop what can go, trying `last` last. The solver decides, as clauses may be negative."""
        for variable in [*members(model & ~last), *members(model & last)]:
            if model >> variable & 1:
                smaller = self.model(false=self._everything ^ model | 1 << variable)
                model = model if smaller is None else smaller
        return model

    def _model(self, assumptions: list[int], slices: int | None = None) -> int | None:
        while slices is None or (slices := slices - 1) >= 0:
            self._deadline.check()
            self._solver.conf_budget(_SLICE)
            # Expecting an interrupt keeps python-sat from taking over Ctrl-C.
            verdict = self._solver.solve_limited(assumptions, expect_interrupt=True)
            if verdict is not None:
                return self._true_in(self._solver.get_model()) if verdict else None
        raise Undecided

    def _true_in(self, literals: list[int]) -> int:
        return sum(1 << literal - 1 for literal in literals if 0 < literal <= self._count)


def _literals(variables: int, sign: int) -> list[int]:
    return [sign * (variable + 1) for variable in members(variables)]
