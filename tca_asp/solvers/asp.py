"""Runs clingo: grounds a program, and gives its answers as they are found.

It takes and returns plain data and needs no numpy, so that a worker process starts quickly.
"""

import re
import struct
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

import clingo
from clingo._internal import _ffi, _lib

from tca_asp.base.errors import TcaError
from tca_asp.solvers.plain_data import LEVEL_BITS, Fault, OutOfConflicts, Poll, levels_for

if TYPE_CHECKING:
    from clingo.ast import AST

_BACKLOG = 50_000
"""The solver waits while this many answers are not yet taken."""
_POLL_SECONDS, _THROTTLE_SECONDS = 0.03, 0.005
_USER_PLACE = re.compile(r"<string>:(\d+):[\d:-]+ \w+: (.*)", re.DOTALL)


def string_term(text: str) -> str:
    return str(clingo.String(text))


class Messages:
    """Gathers what clingo says. On leaving, a failure or an undefined operation becomes one line."""

    def __init__(self) -> None:
        self._said: list[tuple[clingo.MessageCode, str]] = []

    def add(self, code: clingo.MessageCode, text: str) -> None:
        self._said.append((code, text))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error is None:
            self._raise_first(clingo.MessageCode.OperationUndefined)
        elif type(error) is RuntimeError:
            self._raise_first(clingo.MessageCode.RuntimeError)
            if "vector" in str(error):  # C++ refuses a length that no memory could hold.
                raise MemoryError from None
            raise TcaError(f"clingo: {' '.join(str(error).split()).rpartition(': ')[2]}") from None

    def _raise_first(self, wanted: clingo.MessageCode) -> None:
        for code, message in self._said:
            if code == wanted and (place := _USER_PLACE.match(message)):
                cause = re.sub(r"<string>:[0-9:-]+ ", "", " ".join(place[2].split()))
                if unsafe := re.findall(r"note: ('[^']*') is unsafe", cause):
                    names = ", ".join(re.sub(r"#\w+", "_", name) for name in unsafe)
                    cause = f"unsafe variable {names}: it must occur in a positive atom of the body"
                raise Fault(cause, int(place[1])) from None


class Solver:
    """A ground program. A search is one `start`, then `poll` until it is done, then `stop`.

    An answer is the set of `atoms` that are true. `optimises` says that the user's text has costs.
    """

    def __init__(
        self,
        own: str,
        atoms: Sequence[str],
        user: str | None = None,
        optimises: bool = False,
        conflicts: int | None = None,
    ) -> None:
        self._atoms, self._optimises = atoms, optimises
        self._levels = levels_for(len(atoms))
        self._conditions, self._conflicts = 0, conflicts
        self._messages = Messages()
        options = ["--heuristic=Domain", *([] if user is None else ["--project=project"])]
        self._control = clingo.Control(options, self._messages.add, message_limit=10_000)
        with self._messages:
            self._control.add("base", [], own + ("" if optimises else self._packing()))
            if user is None:
                self._control.ground([("base", [])])
            else:
                ground_with(self._control, user)
        self._found: deque[bytes] = deque()
        self._incumbent: bytes | None = None
        self._costs: tuple[int, ...] = ()
        self._optimal = self._wanted = False
        self._search = ExitStack()

    def start(self, most: int, unless: str, best: bool) -> None:
        """Look for up to `most` answers (0: all) in which the rule body `unless` is false."""
        read = self._truth_reader() if self._optimises else self._cost_reader()
        found = self._found = deque()

        def keep(model: clingo.Model) -> None:
            found.append(read(model))
            while len(found) > _BACKLOG and self._wanted:
                time.sleep(_THROTTLE_SECONDS)

        def keep_if_optimal(model: clingo.Model) -> None:
            self._costs = tuple(model.cost)
            self._optimal = model.optimality_proven or not self._costs
            if self._optimal:
                keep(model)
            else:
                self._incumbent = read(model)

        settings: Any = self._control.configuration.solve
        listing_mode = "ignore" if self._optimises else f"enum,{1 << 40}"
        settings.opt_mode, settings.models = "optN" if best else listing_mode, str(most)
        if self._conflicts is not None:
            settings.solve_limit = str(self._conflicts)
        with self._messages:
            if unless:
                self._search.callback(self._control.release_external, self._constraint(unless))
            self._wanted = True
            # Only an asynchronous solve can be stopped between two models.
            solving = self._control.solve(on_model=keep_if_optimal if best else keep, async_=True)
            self._handle = self._search.enter_context(solving)

    def poll(self) -> Poll:
        """What has been found since the last call, after a short wait."""
        with self._messages:
            if done := self._handle.wait(_POLL_SECONDS):
                self._handle.get()
        if done and self._conflicts is not None:
            self.stop()
            if self._control.statistics["solving"]["solvers"]["conflicts"] >= self._conflicts:
                raise OutOfConflicts
        answers = b"".join([self._found.popleft() for _ in range(len(self._found))])
        return Poll(answers, done, self._incumbent, self._costs, self._optimal)

    def stop(self) -> None:
        self._wanted = False
        self._search.close()

    def _cost_reader(self) -> Callable[[clingo.Model], bytes]:
        # `Model.cost` allocates twice a call, which takes two fifths of a whole listing.
        levels, costs = self._levels, _ffi.new("int64_t[]", self._levels)
        octets, fill = _ffi.buffer(costs), _lib.clingo_model_cost

        def read(model: clingo.Model) -> bytes:
            fill(model._rep, costs, levels)
            return octets[:]  # type: ignore[no-any-return]

        return read

    def _truth_reader(self) -> Callable[[clingo.Model], bytes]:
        """Reads answers in the form of costs, for a program that has costs of its own."""
        atoms = (self._control.symbolic_atoms[clingo.parse_term(atom)] for atom in self._atoms)
        literals = [(at, atom.literal) for at, atom in enumerate(atoms) if atom and atom.literal]

        def read(model: clingo.Model) -> bytes:
            costs = [0] * self._levels
            for at, literal in literals:
                costs[at // LEVEL_BITS] |= model.is_true(literal) << at % LEVEL_BITS
            return struct.pack(f"{len(costs)}q", *costs)

        return read

    def _packing(self) -> str:
        weighted = [
            f"{1 << at % LEVEL_BITS}@{-(at // LEVEL_BITS)},{at}:{atom}"
            for at, atom in enumerate(self._atoms)
        ]
        # A constant keeps a level in the cost even if none of its atoms can be true.
        constants = [f"{1 << LEVEL_BITS}@{-level}" for level in range(self._levels)]
        return f"#minimize{{{';'.join([*weighted, *constants])}}}."

    def _constraint(self, body: str) -> clingo.Symbol:
        """Add a constraint, and return the external atom that keeps it in force."""
        self._conditions += 1
        name = f"_condition{self._conditions}"
        self._control.add(name, [], f"#external {name}. [true] :- {name}, {body}.")
        self._control.ground([(name, [])])
        return clingo.Function(name)


def parse(text: str) -> list["AST"]:
    from clingo import ast

    statements: list[AST] = []
    with Messages() as messages:
        ast.parse_string(text, statements.append, logger=messages.add)
    return statements


def ground_with(control: clingo.Control, user: str) -> None:
    """Ground what `control` holds together with a user's program."""
    from clingo import ast

    from tca_asp.solvers.overflow import check_overflow

    statements, rules = _prepared(user)
    control.add("base", [], rules)
    with ast.ProgramBuilder(control) as builder:
        for statement in statements:
            builder.add(statement)
    control.ground([("base", [])])
    check_overflow(control)


@lru_cache(1)  # A check runs one program on thousands of tables.
def _prepared(text: str) -> tuple[list["AST"], str]:
    """A user's program, less what says which atoms make an answer, since the job settles that; and
    the rules that check its arithmetic."""
    from clingo import ast

    from tca_asp.solvers.overflow import overflow_rules

    kinds = ast.ASTType
    idle = (kinds.ShowSignature, kinds.ShowTerm, kinds.ProjectAtom, kinds.ProjectSignature)
    statements = [statement for statement in parse(text) if statement.ast_type not in idle]
    return statements, overflow_rules(statements)
