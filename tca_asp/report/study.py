"""The results behind an overview and a report, each with work that the data's size bounds."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import TypeVar

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.fractions import Number
from tca_asp.base.message import for_command_line
from tca_asp.bits.sets import word_count
from tca_asp.concepts.find import count_concepts
from tca_asp.concepts.groups import Group, telling_groups
from tca_asp.data import crosses
from tca_asp.data.context import Context, Data, as_context, as_table
from tca_asp.data.kinds import Kind
from tca_asp.data.table import DecisionTable
from tca_asp.implications.check import Implication
from tca_asp.implications.strongest import telling_implications
from tca_asp.reducts.find import Reducts, find_reducts
from tca_asp.rough.approximation import approximate
from tca_asp.rough.distribution import exact_beta
from tca_asp.rules.auto import FEW_OBJECTS
from tca_asp.rules.evaluation import Evaluation, evaluate
from tca_asp.rules.find import find_rules
from tca_asp.rules.rule_set import RuleSet
from tca_asp.schema.variety import are_marks
from tca_asp.selection.find import Selection, select_columns

T = TypeVar("T")
_MOST_COUNTED, _MOST_REDUCTS, _MOST_GROUPS, _MOST_IMPLICATIONS = 250_000, 500, 8, 12

# The sizes up to which each step is done. They aim at seconds; many classes make rules slower.
_MOST_CELLS = 20_000_000
_MOST_TO_LEARN, _MOST_TO_TEST = 20_000_000, 2_000_000
"""In cells times classes."""
_MOST_COLUMNS_TO_SELECT = 5_000
_FOLDS, _FEWER_FOLDS, _MOST_FOR_ALL_FOLDS = 5, 3, 100_000
"""Each fold costs nearly as much as the rules themselves."""
_MOST_CELLS_TO_REDUCE, _MOST_COLUMNS_TO_REDUCE = 1_000_000, 200
_MOST_TO_LIST = 5_000_000
"""In rows times columns squared. Past it, one reduct is found."""
_MOST_COLUMNS_TO_TRY, _MOST_ROWS_TO_COMPARE = 10, 2_000
"""Where cells match loosely or beta is below 1, every set of columns may need a test."""
_MOST_FOR_GROUPS, _MOST_FOR_IMPLICATIONS, _WORDS_FOR_A_PAIR = 20_000_000, 200_000_000, 10
"""In words, to compare all pairs of attributes. A pair costs some even with few objects."""
_COUNTING_CELLS = 250_000_000_000
"""The concepts that are counted, times the cells."""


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
        self, what: str, command: str, job: Callable[[float | None], T], *, fits: bool
    ) -> T | None:
        """The job's result, if the data `fits` it and the user's timeout does not cut it short."""
        why = f"too large to do here; run tca {command}"
        try:
            if fits:
                self.deadline.check()
                result = job(self.deadline.remaining)
                if getattr(result, "stopped", None) == "timeout":
                    raise TimeLimit
                return result
        except TimeLimit:
            why = f"out of time; run tca {command}"
        except TcaError as error:
            why = for_command_line(error.message)
        self.left_out.append(f"{what}: {why}")
        return None

    @property
    def is_sample(self) -> bool:
        """Whether there are enough objects of a table to show anything about new ones."""
        return self.table is not None and len(self.table) >= FEW_OBJECTS

    @property
    def decisions(self) -> list[str]:
        return [] if self.table is None else [column.name for column in self.table.decisions]

    @property
    def is_drawable(self) -> bool:
        return self.context.is_sparse or len(self.context) * self.context.shape[1] <= _MOST_CELLS

    @cached_property
    def rules(self) -> RuleSet | None:
        if (table := self.table) is None:
            return None
        fits = _learning_work(table) <= _MOST_TO_LEARN
        if not self.is_sample:  # The fewest rules are as hard to find as reducts.
            fits = len(table.conditions) <= _MOST_COLUMNS_TO_REDUCE
        return self.run("rules", "rules FILE", lambda t: find_rules(table, timeout=t), fits=fits)

    @cached_property
    def evaluation(self) -> Evaluation | None:
        if (table := self.table) is None or self.rules is None or not self.is_sample:
            return None
        work = _learning_work(table)
        folds = _FOLDS if work <= _MOST_FOR_ALL_FOLDS else _FEWER_FOLDS
        return self.run(
            "tests of the rules",
            "evaluate FILE",
            lambda t: evaluate(table, folds=folds, timeout=t),
            fits=work <= _MOST_TO_TEST,
        )

    @cached_property
    def selection(self) -> Selection | None:
        """A small table is an example to be described exactly, so its reducts speak for it."""
        if (table := self.table) is None or not self.is_sample:
            return None
        return self.run(
            "the columns that matter",
            "select FILE",
            lambda t: select_columns(table, timeout=t),
            fits=_learning_work(table) <= _MOST_TO_LEARN
            and len(table.conditions) <= _MOST_COLUMNS_TO_SELECT,
        )

    @cached_property
    def reducts(self) -> Reducts | None:
        find, command = partial(find_reducts, self.context, preserve="lattice"), "reducts FILE"
        (rows, width), is_hard = self.context.shape, False
        if (table := self.table) is None:
            command += " --preserve lattice"
        else:
            find, width = partial(find_reducts, table, self.beta), len(table.conditions)
            is_hard = _matches_loosely(table) or exact_beta(self.beta) < 1
        fits = width <= _MOST_COLUMNS_TO_REDUCE and rows * width <= _MOST_CELLS_TO_REDUCE
        if is_hard:
            fits = width <= _MOST_COLUMNS_TO_TRY and rows <= _MOST_ROWS_TO_COMPARE
        most = _MOST_REDUCTS if rows * width**2 <= _MOST_TO_LIST else 1
        return self.run("reducts", command, lambda t: find(limit=most, timeout=t), fits=fits)

    @cached_property
    def regions(self) -> dict[str, tuple[int, ...]] | None:
        """For each class, the sizes of its positive, boundary and negative region."""
        if (table := self.table) is None:
            return None
        fits = _learning_work(table) <= _MOST_TO_LEARN
        found = self.run(
            "regions",
            "approximate FILE",
            lambda t: approximate(table, self.beta, timeout=t),
            fits=fits and (len(table) <= _MOST_ROWS_TO_COMPARE or not _matches_loosely(table)),
        )
        if found is None:
            return None
        return {name: tuple(map(len, own)) for name, own in found.regions.items()}

    @cached_property
    def groups(self) -> list[Group] | None:
        """With a decision, the rules are the groups that say something about it."""
        if self.table is not None:
            return None

        def first(timeout: float | None) -> list[Group]:
            return list(islice(telling_groups(self.context, Deadline(timeout)), _MOST_GROUPS))

        fits = _pairing_work(self.context) <= _MOST_FOR_GROUPS
        return self.run("groups", "concepts FILE --top 10 --by area", first, fits=fits)

    @cached_property
    def implications(self) -> list[Implication] | None:
        def first(timeout: float | None) -> list[Implication]:
            found = telling_implications(self.context, timeout, self.decisions)
            return list(islice(found, _MOST_IMPLICATIONS))

        fits = self.context.is_sparse or _pairing_work(self.context) <= _MOST_FOR_IMPLICATIONS
        return self.run("implications", "associations FILE --min-confidence 1", first, fits=fits)

    @cached_property
    def counts(self) -> dict[Kind, int]:
        """Of the kinds that were counted to the end. None has fewer than the classical one."""
        cells = len(self.context) * self.context.shape[1]
        most, counts = min(_MOST_COUNTED, _COUNTING_CELLS // max(cells, 1)), {}
        for kind in (Kind.CLASSICAL, Kind.AE, Kind.OE) if self.is_drawable else ():
            with suppress(TcaError):
                self.deadline.check()
                timeout = self.deadline.remaining
                count = count_concepts(self.context, kind, limit=most + 1, timeout=timeout)
                if count <= most:
                    counts[kind] = count
            if not counts:
                break
        return dict(reversed(counts.items()))


def _learning_work(table: DecisionTable) -> int:
    return len(table) * len(table.conditions) * table.class_count


def _pairing_work(context: Context) -> int:
    return context.shape[1] ** 2 * (word_count(len(context)) + _WORDS_FOR_A_PAIR)


def _matches_loosely(table: DecisionTable) -> bool:
    return table.has_stars or (table.has_gaps and table.reading != "value")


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
