"""A program's answers as bit sets, from clingo in this process or, for a user's text, in a worker."""

from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import Flags, Words, pack
from tca_asp.solvers.plain_data import LEVEL_BITS, Poll, levels_for
from tca_asp.solvers.programs import Program
from tca_asp.solvers.worker import Worker

_LARGEST_NUMBER = 1 << 30
"""clingo's integers wrap at 32 bits, so any larger limit is given as this."""


class GroundProgram:
    """It must be closed. `costs` and `optimal` describe the last optimisation.

    A search of a stock encoding raises `OutOfConflicts` once it has had so many `conflicts`.
    """

    def __init__(self, program: Program, deadline: Deadline, conflicts: int | None = None) -> None:
        self._program, self._deadline = program, deadline
        self.costs: tuple[int, ...] = ()
        self.optimal = False
        self._worker: Worker | None = None
        if (user := program.user) is None:
            from tca_asp.solvers.asp import Solver

            self._solver = deadline.run(
                lambda: Solver(program.own, program.atoms, conflicts=conflicts), "grounding"
            )
            return
        self._worker = Worker.take()
        self._worker.most_bytes = limits.solver_bytes(program.cells)
        try:
            self._call("ground", program.own, program.atoms, user.text, user.outline.optimises)
        except BaseException:
            self.close()
            raise

    def answers(self, most: int = 0, unless: str = "") -> Iterator[Words]:
        """Batches of up to `most` answers (0: all) in which the rule body `unless` is false."""
        for progress in self._search(min(most, _LARGEST_NUMBER), unless, best=False):
            if progress.answers:
                yield self._decode(progress.answers)

    def differs_from(self, flags: Flags) -> str:
        """A rule body that holds unless the first atoms of an answer have these truth values."""
        literals = (
            f"not {atom}" if true else atom for atom, true in zip(self._program.atoms, flags)
        )
        return f"1 {{{';'.join(literals)}}}"

    def best(self) -> Iterator[Words]:
        """The optimal answers; if time runs out before the proof, the best one seen."""
        incumbent = None
        try:
            for progress in self._search(0, "", best=True):
                incumbent, self.costs = progress.incumbent, progress.costs
                self.optimal = progress.optimal or bool(progress.answers)
                if progress.answers:
                    incumbent = None
                    yield self._decode(progress.answers)
        except TimeLimit:
            if incumbent and not self.optimal:
                yield self._decode(incumbent)
            raise
        self.optimal = True

    def close(self) -> None:
        worker, self._worker = self._worker, None
        if worker is not None:
            worker.give_back()

    def _search(self, most: int, unless: str, *, best: bool) -> Iterator[Poll]:
        try:
            self._call("start", most, unless, best)
            while not (progress := self._call("poll")).done:
                yield progress
                self._deadline.check("" if progress.answers else "searching")
            yield progress
        finally:
            if self._program.user is None:
                self._solver.stop()
            elif self._worker is not None:
                self._worker.ask_briefly("stop")

    def _call(self, method: str, *arguments: object) -> Any:
        user = self._program.user
        with nullcontext() if user is None else user.placing():
            if self._worker is None:
                return getattr(self._solver, method)(*arguments)
            doing = "grounding" if method == "ground" else "searching"
            return self._worker.ask(method, arguments, self._deadline, doing)

    def _decode(self, answers: bytes) -> Words:
        atoms = len(self._program.atoms)
        octets = np.frombuffer(answers, np.uint8).reshape(-1, 8)
        flags = np.unpackbits(octets, axis=1, count=LEVEL_BITS, bitorder="little")
        return pack(flags.reshape(-1, levels_for(atoms) * LEVEL_BITS)[:, :atoms].view(np.bool_))
