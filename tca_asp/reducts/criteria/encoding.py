"""The criterion that a user gives as ASP: each clause is the columns that `discerns/2` gives it."""

import re
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError
from tca_asp.base.message import Message
from tca_asp.bits.sets import Words, from_ints
from tca_asp.data.context import Context, Data, as_context, as_table, with_decisions
from tca_asp.names.statements import Names
from tca_asp.reducts.criteria.clauses import ClauseCriterion
from tca_asp.reducts.criteria.criterion import Matrix, check_matrix_size
from tca_asp.reducts.items import column_names
from tca_asp.rough.facts import BETA, CLASS, CLASS_RANK, RANK, TABLE_INPUTS, TableFacts
from tca_asp.rough.numeric import Relation
from tca_asp.rough.three_way import chosen_thresholds
from tca_asp.solvers.facts import CONTEXT_INPUTS, Facts, fact_sorts
from tca_asp.solvers.name_check import check_names
from tca_asp.solvers.plain_data import INTEGERS, NO_ANSWER_SET, Derived, Fault, Place
from tca_asp.solvers.programs import UserProgram
from tca_asp.solvers.worker import Worker

DISCERNS, DECISION = ("discerns", 2), ("decision", 1)
_THRESHOLDS = ("alpha_numerator", "alpha_denominator", "beta_numerator", "beta_denominator")
OPTION_CONSTANTS = {"kind": ("kind",), "thresholds": _THRESHOLDS, "losses": _THRESHOLDS}
"""An encoding takes each of these options if it declares the constants that the option sets."""


class RuledOut(TcaError):
    """An encoding's constraints say that it is not for this data."""


def is_criterion(program: UserProgram) -> bool:
    """Whether a program is meant to give clauses; else it gives concepts."""
    return DISCERNS in program.outline.derived or (
        bool(_discerning(program)) and not program.outline.shown
    )


def _discerning(program: UserProgram) -> list[tuple[str, int]]:
    return [each for each in program.outline.derived if each[0] in ("discern", "discerns")]


def constant_options(program: UserProgram) -> list[str]:
    """The options whose constants a program declares, and `const` has not declared again."""
    declared = re.findall(r"#const\s+([\w']+)", program.text)
    return [
        option
        for option, names in OPTION_CONSTANTS.items()
        if all(declared.count(name) == 1 for name in names)
    ]


def _told(program: UserProgram, settings: Mapping[str, Any], timeout: float | None) -> UserProgram:
    """The program with its constants set as the options say."""
    given = {option: settings.get(option) for option in constant_options(program)}
    constants: dict[str, int | str] = {"kind": str(given["kind"])} if given.get("kind") else {}
    if pair := chosen_thresholds(given.get("thresholds"), given.get("losses")):
        if any(each.denominator not in INTEGERS for each in pair):
            raise TcaError("the thresholds have too many digits for clingo's 32-bit integers")
        constants |= zip(_THRESHOLDS, (part for each in pair for part in each.as_integer_ratio()))
    return UserProgram(program.parts, timeout, constants) if constants else program


class ReductEncoding:
    """A program that derives `discerns/2`. The facts that it asks for say what it runs on."""

    def __init__(
        self, program: UserProgram, settings: Mapping[str, Any], timeout: float | None
    ) -> None:
        self.program = _told(program, settings, timeout)
        self.name, outline = program.parts[0].name, program.outline
        if DISCERNS not in outline.derived:
            near = "{}/{}".format(*min(_discerning(program)))
            raise TcaError(
                Message("{}: it gives {}, not discerns(Clause, Column)", self.name, near)
            )
        self._asked = outline.used.keys() - outline.derived
        of_table = self._asked & (TABLE_INPUTS - CONTEXT_INPUTS)
        of_context = self._asked & (CONTEXT_INPUTS - TABLE_INPUTS)
        if of_table and of_context:
            mixed = ("{}/{}".format(*min(each)) for each in (of_table, of_context))
            template = (
                "{}: {} is a table's fact and {} a context's; an encoding runs on one of them"
            )
            raise TcaError(Message(template, self.name, *mixed))
        self.reads_table = not of_context
        self.takes = ("beta", *["relation"] * self.reads_table, *constant_options(program))
        self.decides = bool(self._asked & {CLASS, CLASS_RANK, DECISION})
        self.reads_beta = BETA in self._asked
        self.reads_ranks = bool(self._asked & {RANK, CLASS_RANK})
        decided = Place(DECISION, 0)
        self.needs_decisions = any(decided in each.bound_at for each in outline.variables)
        program.check_defined(TABLE_INPUTS if self.reads_table else CONTEXT_INPUTS)

    def prepared(self, data: Data) -> Data:
        if self.reads_table:
            return as_table(data)
        return with_decisions(data) if self.needs_decisions else as_context(data)

    def derived(
        self, data: Data, beta: Fraction, relation: Relation | None, deadline: Deadline, named: bool
    ) -> Derived:
        """The clauses on some data; with `named`, each with its term."""
        columns = column_names(data)
        text, sorts, columns_terms = self._facts(data, beta, relation, deadline)
        worker = Worker.take()
        # A matrix has an entry for each two objects.
        compared = len(data) ** 2 * len(columns.names)
        worker.most_bytes = limits.solver_bytes(min(compared, limits.GROUND_CELLS))
        try:
            with self.program.placing():
                check_names(self.program.outline, sorts)
                arguments = text, self.program.text, columns_terms, named
                found: Derived = worker.ask("derive", arguments, deadline, "grounding")
        finally:
            worker.give_back()
        if found.fault:
            error = RuledOut if found.fault == NO_ANSWER_SET else TcaError
            raise error(Message("{}: {}", self.name, found.fault))
        return found

    def _facts(
        self, data: Data, beta: Fraction, relation: Relation | None, deadline: Deadline
    ) -> tuple[str, dict[str, list[Names | None]], list[str]]:
        """The facts, the sorts of their arguments, and the term of each column."""
        if not isinstance(data, Context):
            of_table, outline = TableFacts(data, relation), self.program.outline
            with self.program.placing():
                for fact, why in of_table.lacking(self._asked - outline.declared):
                    cause = "the table has no fact {}/{}, since {}".format(*fact, why)
                    raise Fault(cause, outline.used[fact])
            text = of_table.text(self._asked, beta, deadline)
            return (
                text,
                of_table.sorts() | {"discerns": [None, data.column_names]},
                of_table.columns,
            )
        if DECISION not in self._asked:
            data = data.take(columns=np.flatnonzero(~data.decisions).tolist())
        facts = Facts(data)
        text = facts.text(lacks=("lacks", 2) in self._asked, pooled=True)
        return (
            text,
            fact_sorts(data.object_names, data.attribute_names)
            | {"discerns": [None, data.attribute_names]},
            [term for term, decides in zip(facts.attributes, data.decisions) if not decides],
        )


class Discerning(ClauseCriterion):
    pairs = 0

    def __init__(
        self,
        encoding: ReductEncoding,
        data: Data,
        deadline: Deadline,
        beta: Fraction,
        relation: Relation | None = None,
        **_in_its_constants: object,
    ) -> None:
        self.width = len(column_names(data).names)
        self._data, self._derived = data, partial(encoding.derived, data, beta, relation)

    def clause_batches(self, deadline: Deadline) -> Iterator[Words]:
        found = self._derived(deadline, named=False)
        yield from_ints(found.clauses, self.width)

    def matrix(self, deadline: Deadline) -> Matrix:
        """Clauses whose terms have two arguments, as `(X, Y)` does, are laid out by those."""
        found = self._derived(deadline, named=True)
        order = {name: at for at, name in enumerate(self._data.objects)}

        def positions(side: int) -> dict[str, int]:
            """Objects keep their order, and numbers theirs."""
            names = {place[side] for place in found.places}
            ranked = sorted(names, key=lambda name: (order.get(name, -1), len(name), name))
            return {name: at for at, name in enumerate(ranked)}

        rows, columns = positions(0), positions(1)
        check_matrix_size(len(rows), len(columns))
        entries = [[0] * len(columns) for _ in rows]
        for (row, column), clause in zip(found.places, found.clauses):
            entries[rows[row]][columns[column]] = clause
        return Matrix([*rows], [*columns], [from_ints(row, self.width) for row in entries])
