"""The one module that talks to clingo: grounds a program and streams its answers as bit sets."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import clingo
import numpy as np
from clingo._internal import _ffi, _lib

from tca_asp.data.bits import Words, pack
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, TooLarge
from tca_asp.data.message import Message
from tca_asp.solvers.programs import LARGEST_NUMBER, STRING, Program

_LEVEL_BITS = 30
"""An answer is read as its cost: atoms weigh powers of two, and weights have 32 bits."""
_BACKLOG = 50_000
"""The solver waits while this many answers are not yet taken."""
_POLL_SECONDS, _THROTTLE_SECONDS = 0.03, 0.005
_USER_STACK = 256 << 20
"""clingo compares terms by recursion, and a recursive rule can nest them a million deep."""


def string_term(text: str) -> str:
    return str(clingo.String(text))


class GroundProgram:
    """`costs` and `optimal` describe the last optimisation."""

    def __init__(self, program: Program, deadline: Deadline) -> None:
        self._program, self._deadline = program, deadline
        self._messages: list[tuple[clingo.MessageCode, str]] = []
        self._optimises = program.user is not None and program.user.optimises
        self._levels = max(1, -(-len(program.atoms) // _LEVEL_BITS))
        self._conditions = 0
        self.costs: tuple[int, ...] = ()
        self.optimal = False
        options = ["--heuristic=Domain", *(["--project=project"] if program.user else [])]
        self._control = clingo.Control(
            options, lambda code, text: self._messages.append((code, text)), message_limit=10_000
        )
        guard = _Guard(program.most_rules)
        deadline.run(
            lambda: self._ground(guard),
            "grounding",
            guard.cancel,
            _USER_STACK if program.user else 0,
        )

    def answers(self, most: int = 0, unless: str = "") -> Iterator[Words]:
        """Batches of up to `most` answers (0: all) in which the rule body `unless` is false."""
        found: deque[bytes] = deque()
        if self._optimises:
            mode, read = "ignore", self._truth_reader()
        else:
            mode, read = f"enum,{1 << 40}", self._cost_reader()

        def on_model(model: clingo.Model) -> None:
            found.append(read(model))

        switch = self._switched_constraint(unless) if unless else None
        yield from self._solve(mode, most, on_model, found)
        if switch is not None:
            self._control.release_external(switch)

    def best(self) -> Iterator[Words]:
        """The optimal answers; if time runs out before the proof, the best one seen."""
        found: deque[bytes] = deque()
        incumbent: deque[bytes] = deque(maxlen=1)
        read = self._truth_reader()

        def on_model(model: clingo.Model) -> None:
            self.costs = tuple(model.cost)
            self.optimal = model.optimality_proven or not self.costs
            (found if self.optimal else incumbent).append(read(model))

        try:
            yield from self._solve("optN", 0, on_model, found)
        except TcaError:
            if incumbent and not self.optimal:
                yield self._decode(incumbent)
            raise
        self.optimal = True

    def _solve(
        self, mode: str, most: int, on_model: Callable[[clingo.Model], None], found: deque[bytes]
    ) -> Iterator[Words]:
        settings: Any = self._control.configuration.solve
        settings.opt_mode, settings.models = mode, str(min(most, LARGEST_NUMBER))
        wanted = True

        def throttled(model: clingo.Model) -> None:
            on_model(model)
            while len(found) > _BACKLOG and wanted:
                time.sleep(_THROTTLE_SECONDS)

        # Only an asynchronous solve can be stopped between two models.
        with self._control.solve(on_model=throttled, async_=True) as handle:
            try:
                done = False
                while not done:
                    done = handle.wait(_POLL_SECONDS)
                    if any_found := bool(found):
                        yield self._decode(found)
                    if not done:
                        self._deadline.check("" if any_found else "searching")
                handle.get()
            finally:
                wanted = False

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
        atoms = (self._control.symbolic_atoms[clingo.parse_term(a)] for a in self._program.atoms)
        literals = [(at, atom.literal) for at, atom in enumerate(atoms) if atom and atom.literal]

        def read(model: clingo.Model) -> bytes:
            costs = [0] * self._levels
            for at, literal in literals:
                costs[at // _LEVEL_BITS] |= model.is_true(literal) << at % _LEVEL_BITS
            return np.array(costs, np.int64).tobytes()

        return read

    def _decode(self, found: deque[bytes]) -> Words:
        count = len(found)
        octets = np.frombuffer(b"".join([found.popleft() for _ in range(count)]), np.uint8)
        flags = np.unpackbits(octets.reshape(-1, 8), axis=1, count=_LEVEL_BITS, bitorder="little")
        return pack(flags.reshape(count, -1)[:, : len(self._program.atoms)].view(np.bool_))

    def _packing(self) -> str:
        weighted = [
            f"{1 << at % _LEVEL_BITS}@{-(at // _LEVEL_BITS)},{at}:{atom}"
            for at, atom in enumerate(self._program.atoms)
        ]
        # A constant keeps a level in the cost even if none of its atoms can be true.
        constants = [f"{1 << _LEVEL_BITS}@{-level}" for level in range(self._levels)]
        return f"#minimize{{{';'.join([*weighted, *constants])}}}."

    def _switched_constraint(self, body: str) -> clingo.Symbol:
        self._conditions += 1
        name = f"_condition{self._conditions}"
        self._control.add(name, [], f"#external {name}. [true] :- {name}, {body}.")
        self._control.ground([(name, [])])
        return clingo.Function(name)

    def _ground(self, guard: "_Guard") -> None:
        program, control = self._program, self._control
        try:
            control.add("base", [], program.own + ("" if self._optimises else self._packing()))
            if program.user:
                part = "user" if program.separable else "base"
                self._add_user(f"#program {part}. {program.user.text}")
                if program.separable:
                    control.ground([("base", [])], _Arithmetic())
                control.register_observer(guard)
                control.ground([(part, [])], _Arithmetic())
            else:
                control.ground([("base", [])])
        except RecursionError:
            raise TcaError("a term of the program is too deeply nested") from None
        except RuntimeError as error:
            self._raise_for(clingo.MessageCode.RuntimeError)
            raise TcaError(f"clingo: {' '.join(str(error).split()).rpartition(': ')[2]}") from None
        self._raise_for(clingo.MessageCode.AtomUndefined)
        self._raise_for(clingo.MessageCode.OperationUndefined)

    def _add_user(self, text: str) -> None:
        from clingo import ast

        class SafeDivision(ast.Transformer):
            # The least integer divided by -1 is a hardware fault inside clingo.
            def visit_BinaryOperation(self, term: ast.AST) -> ast.AST:
                term = term.update(**self.visit_children(term))
                names = {ast.BinaryOperator.Division: "/", ast.BinaryOperator.Modulo: "\\"}
                name = names.get(ast.BinaryOperator(term.operator_type))
                if name is None or str(term.right).isdigit():
                    return term
                return ast.Function(term.location, name, [term.left, term.right], 1)

        divides = re.search(r"[/\\]\s*+(?!\d)|\\|/\s*\d{10}", re.sub(STRING, "", text))
        with ast.ProgramBuilder(self._control) as builder:
            ast.parse_string(
                text,
                lambda rule: builder.add(SafeDivision()(rule) if divides else rule),
                logger=lambda code, message: self._messages.append((code, message)),
            )

    def _raise_for(self, wanted: clingo.MessageCode) -> None:
        """Raise the first message of one kind that is about the user's text."""
        for code, message in self._messages:
            place = re.match(r"<string>:(\d+):[\d:-]+ \w+: (.*)", message, re.DOTALL)
            if code != wanted or not place or not self._program.user:
                continue
            cause = " ".join(place[2].split())
            if unsafe := re.findall(r"note: ('[^']*') is unsafe", cause):
                names = ", ".join(re.sub(r"#\w+", "_", name) for name in unsafe)
                cause = f"unsafe variable {names}: it must occur in a positive atom of the body"
            elif code == clingo.MessageCode.AtomUndefined:
                name, arity = _signature(place[2].strip().splitlines()[-1].strip())
                if any(
                    self._control.symbolic_atoms.by_signature(
                        name.lstrip("-"), arity, name[0] != "-"
                    )
                ):
                    continue
                cause = f"undefined predicate {name.rstrip(')')}/{arity}: no rule or fact gives it"
            where = self._program.user.place(int(place[1]))
            raise TcaError(Message("{}: {}", where, re.sub(r"<string>:[0-9:-]+ ", "", cause)))


def _signature(atom: str) -> tuple[str, int]:
    name, _, inside = re.sub(STRING, "", atom).strip("(").partition("(")
    depth, arity = 0, int(bool(inside))
    for mark in inside:
        depth += (mark == "(") - (mark == ")")
        arity += mark == "," and depth == 0
    return name, arity


class _Guard(clingo.Observer):
    """Ends a grounding that grows too large, or that nobody waits for any more."""

    def __init__(self, most_rules: int) -> None:
        self._most = self._left = most_rules

    def cancel(self) -> None:
        self._left = 0

    def _count(self, *_: object) -> None:
        self._left -= 1
        if self._left < 0:
            raise TooLarge(f"the program grounds to more than the limit of {self._most:,} rules")

    rule = weight_rule = external = output_term = _count  # type: ignore[assignment]


class _Arithmetic:
    """What `@` calls reach: only our own two, whose names no program can spell."""

    def __getattribute__(self, name: str) -> Callable[..., clingo.Symbol]:
        if name not in ("/", "\\"):
            raise TcaError(f"the program calls @{name}, and @ calls are not available here")
        return partial(_divide, name)


def _divide(operator: str, left: clingo.Symbol, right: clingo.Symbol) -> clingo.Symbol:
    """Division and remainder as clingo defines them, where they do not overflow."""
    numbers = left.type == right.type == clingo.SymbolType.Number
    if not numbers or right.number == 0 or (left.number, right.number) == (-(1 << 31), -1):
        raise TcaError(f"the program divides {left} by {right}, which is undefined")
    quotient = int(left.number / right.number)
    return clingo.Number(quotient if operator == "/" else left.number - quotient * right.number)
