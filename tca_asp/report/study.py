"""The results behind an overview and a report, each found within its share of time."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple, TypeVar

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.fractions import Number
from tca_asp.base.message import for_command_line
from tca_asp.concepts.find import count_concepts
from tca_asp.concepts.groups import Group, telling_groups
from tca_asp.data import crosses
from tca_asp.data.context import Context, Data, as_context, as_table
from tca_asp.data.kinds import Kind
from tca_asp.data.table import DecisionTable
from tca_asp.implications.check import Implication
from tca_asp.implications.strongest import telling_implications
from tca_asp.reducts.find import Reducts, find_reducts
from tca_asp.report.timebox import timeboxed
from tca_asp.rules.auto import FEW_OBJECTS
from tca_asp.rules.evaluation import Evaluation, evaluate
from tca_asp.rules.find import find_rules
from tca_asp.rules.methods import AUTO
from tca_asp.rules.rule_set import RuleSet
from tca_asp.schema.variety import are_marks
from tca_asp.selection.find import Selection, select_columns

T = TypeVar("T")
_SECONDS, _COUNTING_SECONDS, _LEARNING_SECONDS = 2.0, 1.0, 12.0
_MOST_COUNTED, _MOST_REDUCTS, _MOST_GROUPS, _MOST_IMPLICATIONS = 1_000_000, 500, 8, 12


class Count(NamedTuple):
    concepts: int
    exact: bool
    """Otherwise there are at least so many."""


class Study:
    """A result is None if it does not apply or could not be had; `left_out` then says why."""

    def __init__(self, data: Data, beta: Number, deadline: Deadline) -> None:
        self.beta, self.deadline = beta, deadline
        self.left_out: list[str] = []
        self.context = as_context(data)
        self.table, self.refusal = _decision_table_of(data)
        if self.table is not None and self.table.has_gaps and self.table.reading == "value":
            self.context = _with_missing_as_value(self.context)
            self.table = self.table.with_its_reading_chosen()

    def run(
        self, what: str, command: str, job: Callable[[float], T], seconds: float = _SECONDS
    ) -> T | None:
        try:
            return timeboxed(job, seconds, self.deadline)
        except TimeLimit:
            self.left_out.append(f"{what}: out of time; run tca {command}")
        except TcaError as error:
            self.left_out.append(f"{what}: {for_command_line(error.message)}")
        return None

    @cached_property
    def rules(self) -> RuleSet | None:
        if (table := self.table) is None:
            return None
        return self.run(
            "rules", "rules FILE", lambda t: find_rules(table, timeout=t), _LEARNING_SECONDS
        )

    @cached_property
    def evaluation(self) -> Evaluation | None:
        if (table := self.table) is None or self.rules is None:
            return None
        if not self.rules.complete:
            self.left_out.append("tests of the rules: out of time; run tca evaluate FILE")
            return None
        method = "list" if self.rules.ordered else AUTO
        return self.run(
            "tests of the rules",
            "evaluate FILE",
            lambda t: evaluate(table, method, timeout=t),
            _LEARNING_SECONDS,
        )

    @cached_property
    def selection(self) -> Selection | None:
        """A small table is an example to be described exactly, so its reducts speak for it."""
        if (table := self.table) is None or len(table) < FEW_OBJECTS:
            return None
        what = "the columns that matter"
        return self.run(
            what, "select FILE", lambda t: select_columns(table, timeout=t), 2 * _SECONDS
        )

    @cached_property
    def reducts(self) -> Reducts | None:
        find = partial(find_reducts, self.context, preserve="lattice")
        if self.table is not None:
            find = partial(find_reducts, self.table, self.beta)
        return self.run("reducts", "reducts FILE", lambda t: find(limit=_MOST_REDUCTS, timeout=t))

    @cached_property
    def groups(self) -> list[Group] | None:
        def first(seconds: float) -> list[Group]:
            return list(islice(telling_groups(self.context, Deadline(seconds)), _MOST_GROUPS))

        return self.run("groups", "concepts FILE --top 10 --by area", first)

    @cached_property
    def implications(self) -> list[Implication] | None:
        def first(seconds: float) -> list[Implication]:
            return list(islice(telling_implications(self.context, seconds), _MOST_IMPLICATIONS))

        return self.run("implications", "associations FILE --min-confidence 1", first)

    @cached_property
    def counts(self) -> dict[Kind, Count]:
        """Every classical extent is an OE extent, and every classical intent an AE intent."""
        classical = self._count(Kind.CLASSICAL, 1)
        counts = {kind: self._count(kind, classical.concepts) for kind in (Kind.OE, Kind.AE)}
        return counts | {Kind.CLASSICAL: classical}

    def _count(self, kind: Kind, least: int) -> Count:
        def count(seconds: float) -> int:
            return count_concepts(self.context, kind, limit=_MOST_COUNTED + 1, timeout=seconds)

        if least >= _MOST_COUNTED:
            return Count(_MOST_COUNTED, exact=False)
        try:
            found = timeboxed(count, _COUNTING_SECONDS, self.deadline)
        except TimeLimit as error:
            return Count(min(max(least, error.found), _MOST_COUNTED), exact=False)
        except TcaError:
            return Count(least, exact=False)
        return Count(min(found, _MOST_COUNTED), exact=found <= _MOST_COUNTED)


def _decision_table_of(data: Data) -> tuple[DecisionTable | None, str | None]:
    """The data as a decision table, unless it is a plain cross table, or why no decision is fit."""
    if isinstance(data, DecisionTable) or data.decisions.any():
        table = as_table(data)
        return table if table.decisions else None, None
    if (scaling := data.crosses.scaling) is None:
        return None, None
    try:
        table = data.to_table()
    except TcaError as error:
        return None, None if are_marks(scaling.settled.conditions) else error.message
    return table if table.decisions and not table.is_cross_table else None, None


def _with_missing_as_value(context: Context) -> Context:
    """The context with the rules' reading of missing cells, so that no two findings disagree."""
    if (scaling := context.crosses.scaling) is None:
        return context
    return Context.of(crosses.as_chosen(scaling.sheet, replace(scaling.choices, missing="value")))
