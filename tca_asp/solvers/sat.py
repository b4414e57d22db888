"""The one module that talks to python-sat: minimal and cheapest models of a growing formula.

Sets of variables are Python integers, with variable `v` at bit `v`.
"""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.chains import NO_CHAINS, Chains
from tca_asp.bits.sets import from_ints, members, unpack

_SLICE = 2_000
"""Conflicts between two looks at the clock."""
MOST_FOR_GLUCOSE = 128
"""Glucose stops only when it restarts, which over more variables can be seconds late."""
_FEW_VARIABLES = 32
"""Up to here, Python lists a set's members faster than numpy."""


class Undecided(Exception):
    """A search with a budget of conflicts used it up."""


class Formula:
    """Clauses over `count` variables, of which a model is the set that is true.

    A level of `chains` implies the coarser ones. Bounds and costs are then about the finest levels
    of a model, and a minimal or cheapest model is given by those.
    """

    def __init__(self, count: int, deadline: Deadline, chains: Chains = NO_CHAINS) -> None:
        self._count, self._deadline, self.chains = count, deadline, chains
        self._top = count + len(chains.steps)
        self._as_finest = {coarse + 1: at for at, (coarse, _) in enumerate(chains.steps, count + 1)}
        """For a level that has a finer one, a variable that says that it is the model's finest."""
        self._chain_clauses: list[list[int]] = []
        for coarse, fine in ((coarse + 1, fine + 1) for coarse, fine in chains.steps):
            own = self._as_finest[coarse]
            self._chain_clauses += (
                [-fine, coarse],
                [-own, coarse],
                [-own, -fine],
                [own, fine, -coarse],
            )
        self._counted = sorted(set(range(1, count + 1)) - {fine + 1 for _, fine in chains.steps})
        """A chain counts once, by its coarsest level."""
        self._everything = (1 << count) - 1
        self._name = "glucose4" if count <= MOST_FOR_GLUCOSE else "minisat22"
        self._clauses: list[tuple[int, int]] = []
        """Kept as sets, since a list of literals takes hundreds of times the room."""
        self._forced = 0
        """The variables that are a clause by themselves."""
        self._counter: Any = None
        self._optimiser: Any = None
        self._alarm: threading.Timer | None = None

    @cached_property
    def _solver(self) -> Any:
        """Started on first use, since a kernel may do the whole job."""
        from pysat.solvers import Solver

        solver = Solver(name=self._name, bootstrap_with=self._chain_clauses)
        solver.set_phases([-variable for variable in range(1, self._count + 1)])
        return solver

    def __enter__(self) -> "Formula":
        # Over thousands of variables, one slice can take seconds.
        if (seconds := self._deadline.remaining) is not None:
            self._alarm = threading.Timer(
                min(seconds, threading.TIMEOUT_MAX), self._solver.interrupt
            )
            self._alarm.daemon = True
            self._alarm.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._alarm is not None:
            self._alarm.cancel()
            self._alarm.join()
        for part in (vars(self).get("_solver"), self._counter):
            if part is not None:
                part.delete()

    def add(self, some_of: int, not_all_of: int = 0) -> None:
        """Require that a model holds one of `some_of`, or misses one of `not_all_of`."""
        self._clauses.append((some_of, not_all_of))
        if not not_all_of and some_of.bit_count() == 1:
            self._forced |= some_of
        self._add(_signed(some_of, not_all_of & ~self._forced))

    def positive_clauses(self) -> list[int]:
        """Those that have variables, and none negated."""
        return [some_of for some_of, not_all_of in self._clauses if some_of and not not_all_of]

    def model(self, true: int = 0, false: int = 0) -> int | None:
        """Any model with these variables true and those false."""
        return self._model(_signed(true, false))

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
    ) -> tuple[int, int] | None:
        """A cheapest model, and a `minimal_model` inside. Every call must pass the same arguments."""
        from pysat.examples.rc2 import RC2
        from pysat.formula import WCNF

        bounds = self._bounds(within, require, most)
        if (model := self._model(bounds)) is None:
            return None
        if not any(costs):
            return self.chains.finest(model), self._shrunk(model, require)
        if self._optimiser is None:
            problem = WCNF()
            problem.nv = self._top  # Or the optimiser would take variables that cost nothing.
            problem.extend([literal] for literal in bounds)
            problem.extend(self._chain_clauses)
            if self._counter is not None:
                problem.extend(self._counter.cnf.clauses)
            # A weight of 0 would make the clause hard.
            for variable, cost in enumerate(costs, 1):
                if cost:
                    problem.append([-self._finest(variable)], weight=cost)
            self._optimiser = RC2(problem, solver=self._name, minz=True)
            for clause in self._clauses:
                self._deadline.check()
                self._optimiser.add_clause(_signed(*clause))
        optimiser = self._optimiser
        literals = self._deadline.run(
            lambda: optimiser.compute(expect_interrupt=True), "optimising", optimiser.interrupt
        )
        model = self._true_in(literals)
        return self.chains.finest(model), self._shrunk(model, require)

    def _finest(self, literal: int) -> int:
        variable = self._as_finest.get(abs(literal), abs(literal))
        return variable if literal > 0 else -variable

    def _add(self, clause: list[int]) -> None:
        self._solver.add_clause(clause)
        if self._optimiser is not None and clause:
            self._optimiser.add_clause(clause)

    def _bounds(self, within: int, require: int, most: int | None) -> list[int]:
        literals = _literals(self._everything & ~within, -1) + _literals(require, 1)
        if self.chains:
            literals = list(map(self._finest, literals))
        if most is not None and most < len(self._counted):
            literals.append(-self._more_than(most))
        return literals

    def _more_than(self, most: int) -> int:
        """A variable that is true in larger models. Counting further would take `count`² clauses."""
        from pysat.card import ITotalizer

        known = 0
        if self._counter is None:
            self._counter = ITotalizer(self._counted, most, self._top)
        else:
            known = len(self._counter.cnf.clauses)
            self._counter.increase(most)
        for clause in self._counter.cnf.clauses[known:]:
            self._add(clause)
        return int(self._counter.rhs[most])

    def _shrunk(self, model: int, last: int) -> int:
        """Drop what can go, trying `last` last. The solver decides, as clauses may be negative."""
        free, last = model & ~self._forced, self.chains.with_coarser(last)
        for variable in [*members(free & ~last), *members(free & last)]:
            if model >> variable & 1:
                smaller = self.model(false=self._everything ^ model | 1 << variable)
                model = model if smaller is None else smaller
        return self.chains.finest(model)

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


def _signed(true: int, false: int) -> list[int]:
    return _literals(true, 1) + _literals(false, -1)


def _literals(variables: int, sign: int) -> list[int]:
    if variables.bit_count() <= _FEW_VARIABLES:
        return [sign * (variable + 1) for variable in members(variables)]
    count = variables.bit_length()
    flags = unpack(from_ints([variables], count), count)
    return list((sign * (np.flatnonzero(flags) + 1)).tolist())
