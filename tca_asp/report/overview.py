"""One screen on everything that applies to a file, each part within a short time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from typing import TypeVar

import numpy as np

from tca_asp.concepts.find import count_concepts
from tca_asp.concepts.groups import telling_groups
from tca_asp.data.bits import Flags, unpack
from tca_asp.data.context import Context, Data, as_context, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, TimeLimit, counted, listed
from tca_asp.data.kinds import LATTICE_KINDS, Kind, signed
from tca_asp.data.message import Message, for_command_line
from tca_asp.data.results import Result
from tca_asp.data.table import DecisionTable
from tca_asp.data.worded import worded
from tca_asp.implications.basis import find_basis
from tca_asp.implications.check import Implication
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.reduct_views import reduct_line
from tca_asp.output.rule_views import rule_line, rules_title
from tca_asp.output.text import braced
from tca_asp.output.views import View, view
from tca_asp.reducts.find import find_reducts
from tca_asp.report.timebox import timeboxed
from tca_asp.rules.find import find_rules

T = TypeVar("T")
_SHOWN, _WIDTH = 3, 116
_MOST_COUNTED, _MOST_REDUCTS, _PART_SECONDS = 1_000_000, 500, 2.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Overview(Result):
    sections: dict[str, tuple[str, ...]]
    """The lines under each heading."""
    left_out: tuple[str, ...]
    """What was too large for an overview, with the command that gives it."""


def analyze(data: Data, *, timeout: float | None = None) -> Overview:
    """Concept counts, telling groups of objects, the strongest implications, rules and reducts.

    Args:
        data: A context or a decision table.
        timeout: Seconds for all sections together. Each says what it left out.

    >>> from tca_asp import read_context
    >>> analyze(read_context("example:mixed")).sections["Concepts"][0]
    '11 OE, 11 AE, 6 classical'
    """
    context, table = as_context(data), decision_table_of(data)
    writer = _Writer(context, Deadline(timeout))
    parts: dict[str, Callable[[], Iterator[str]]] = {
        "Concepts": writer.counts,
        "What groups of objects share and lack": writer.groups,
        "Strongest implications from one attribute": writer.implications,
    }
    if table is not None:
        parts |= {
            f"Rules for {listed([column.name for column in table.decisions])}": partial(
                writer.rules, table
            )
        }
        parts |= {"Reducts": partial(writer.reducts, table)}
    sections = {}
    for heading, part in parts.items():
        try:
            sections[heading] = tuple(part())
        except TcaError as error:
            writer.left_out.append(f"{heading.lower()}: {for_command_line(error.message)}")
    note = context.note
    if table is not None and (
        further := [each for each in table.notes if each not in context.crosses.notes]
    ):
        note = Message("{}; for rules and reducts: {}", note, Message.joined("; ", further))
    return Overview(
        sections={heading: lines for heading, lines in sections.items() if lines},
        left_out=tuple(writer.left_out),
        notes=(note,),
        stopped="timeout" if writer.deadline.remaining == 0 else None,
    )


def decision_table_of(data: Data) -> DecisionTable | None:
    """The data as a decision table, unless it is a plain cross table or has no fit decision."""
    if isinstance(data, DecisionTable) or data.decisions.any():
        table = as_table(data)
        return table if table.decisions else None
    if data.crosses.scaling is None:
        return None
    try:
        table = data.to_table()
    except TcaError:
        return None
    return table if table.decisions and not table.is_cross_table else None


class _Writer:
    def __init__(self, context: Context, deadline: Deadline) -> None:
        self.context, self.deadline = context, deadline
        self.left_out: list[str] = []

    def _run(self, job: Callable[[float], T]) -> T:
        return timeboxed(job, _PART_SECONDS, self.deadline)

    def counts(self) -> Iterator[str]:
        counts = []
        for kind in LATTICE_KINDS:
            try:
                count = self._run(partial(self._count, kind))
                exact = count <= _MOST_COUNTED
            except TimeLimit as error:
                count, exact = error.found, False
            counts.append(
                f"{'' if exact else 'at least '}{min(count, _MOST_COUNTED):,} {kind.shown}"
            )
            self.left_out += (
                [] if exact else [f"the full count: tca concepts FILE --kind {kind} --count"]
            )
        yield ", ".join(counts)

    def _count(self, kind: Kind, seconds: float) -> int:
        return count_concepts(self.context, kind, limit=_MOST_COUNTED + 1, timeout=seconds)

    @cached_property
    def _telling(self) -> Flags:
        """Not having one value of a many-valued column says little, and is left unsaid."""
        sources = zip(self.context.attributes, self.context.columns, strict=True)
        plain = [attribute == column for attribute, column in sources]
        return np.array([True] * len(plain) + plain, bool)

    def groups(self) -> Iterator[str]:
        def first_groups(seconds: float) -> list[tuple[int, Flags]]:
            return list(
                islice(telling_groups(self.context, self._telling, Deadline(seconds)), _SHOWN)
            )

        for support, intent in self._run(first_groups):
            count = f"{counted(support, 'object')}: "
            shared = signed(self.context.attributes, intent & self._telling)
            yield worded(f"{count}{shared}", count, shared)

    def implications(self) -> Iterator[str]:
        """The basis's shortest premises, beside what holds of every object."""
        constant = np.asarray(self.context.incidence(Kind.OE).all(axis=0))
        basis = self._run(
            lambda t: find_basis(self.context, min_support=1, max_premise=1, timeout=t)
        )
        if not basis.complete:
            raise TimeLimit("they take longer; run tca basis FILE --min-support N")
        premises, conclusions = (
            unpack(sets, len(constant)) for sets in (basis.premises, basis.conclusions)
        )
        premises, conclusions = premises & ~constant, conclusions & self._telling
        telling = conclusions.any(axis=1) & ~(premises & ~self._telling).any(axis=1)
        for at in np.flatnonzero(telling)[:_SHOWN]:
            premise, conclusion = (
                signed(self.context.attributes, side[at]) for side in (premises, conclusions)
            )
            implication = Implication(premise, conclusion, int(basis.supports[at]))
            remark = f"  (support {implication.support:,})"
            yield worded(f"{implication}{remark}", implication, remark)

    def rules(self, table: DecisionTable) -> Iterator[str]:
        rules = self._run(lambda seconds: find_rules(table, timeout=2 * seconds))
        if not rules.complete:
            raise TimeLimit("they take longer; run tca rules FILE")
        yield rules_title(rules)
        shown = rules if rules.ordered else sorted(rules, key=lambda rule: -rule.support)
        yield from map(rule_line, shown[:_SHOWN])
        if rules.uncovered:
            yield f"no certain rule covers {counted(len(rules.uncovered), 'object')}"

    def reducts(self, table: DecisionTable) -> Iterator[str]:
        reducts = self._run(
            lambda seconds: find_reducts(table, limit=_MOST_REDUCTS, timeout=seconds)
        )
        if not reducts.complete:
            self.left_out.append("the other reducts: tca reducts FILE --count, or --shortest")
        core = "not proven" if reducts.core is None else braced(reducts.core)
        yield f"{'' if reducts.complete else 'at least '}{counted(len(reducts), 'reduct')}; core {core}"
        yield from map(reduct_line, reducts[:2])


@view.register
def _view(overview: Overview, _: object) -> View:
    sections = overview.sections | ({"Left out": overview.left_out} if overview.left_out else {})

    def lines(formulas: Formulas) -> Iterator[str]:
        for heading, body in sections.items():
            yield heading
            yield from ("  " + _shortened(formulas.reworded(line)) for line in body)

    records = (
        {"section": heading, "line": line} for heading, body in sections.items() for line in body
    )
    summary = {"sections": overview.sections, "left_out": overview.left_out}
    return View(
        "overview", ("section", "line"), records, lines(PLAIN), summary, listed=False, notated=lines
    )


def _shortened(line: str) -> str:
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH - 25]} ... {line[-20:]}"
