"""How rules and approximations change as columns are added and removed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit, checks_flags
from tca_asp.base.results import TupleItems
from tca_asp.bits.partitions import first_rows, groups
from tca_asp.bits.sets import Flags, Ints
from tca_asp.data.context import Data, as_table
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import NameList, Signed
from tca_asp.rough.granules import Granules, Partition, partition_by
from tca_asp.rules.rule_set import Rule, conditions_of_row
from tca_asp.schema.columns import Column
from tca_asp.trends.plan import Planned, plan_steps

_MOST_CLASSES_LISTED = 1_000


class ClassSizes(NamedTuple):
    lower: int
    upper: int


class Details(NamedTuple):
    """A step's objects and rules by name."""

    classes: tuple[tuple[str, ...], ...]
    lower: dict[str, tuple[str, ...]]
    upper: dict[str, tuple[str, ...]]
    boundary: tuple[str, ...]
    gained: tuple[Rule, ...]
    lost: tuple[Rule, ...]


class Step(NamedTuple):
    """The state after a step. `classes` to `lost` are counts; a rule is known by its objects."""

    change: str
    conditions: tuple[str, ...]
    decisions: tuple[str, ...]
    classes: int
    certain: int
    uncertain: int
    lower: int
    boundary: int
    gained: int
    lost: int
    predicted: str | None
    """For `lower` and `certain`: `never falls`, `never rises` or `no fixed direction`."""
    observed_lower: str | None
    observed_certain: str | None
    approximations: dict[str, ClassSizes] | None
    """By decision class; None past a thousand classes."""
    details: Details | None

    @property
    def state(self) -> str:
        if not self.uncertain:
            return "all certain"
        return "mixed" if self.certain else "all uncertain"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Trend(TupleItems[Step]):
    """The start, and then one entry for each step."""


@checks_flags
def find_trend(
    data: Data,
    steps: Sequence[str] = (),
    start: NameList | None = None,
    *,
    details: bool = False,
    timeout: float | None = None,
) -> Trend:
    """How rules and approximations change as columns are added and removed.

    Adding a condition or removing a decision never lowers the lower approximation or the number of
    certain rules; the opposite never raises them. Each step shows that beside what is observed.

    Args:
        data: A decision table without `*`, or a context.
        steps: Changes such as `+c` and `-a,+decision:e`. By default every condition that is not in
            the start is added in turn.
        start: The conditions to begin with. By default none, unless a step removes one that was
            never added: then all that the steps do not add.
        details: Also name the objects and rules of each step.
        timeout: Stop after so many seconds, with the steps that are done.

    >>> from tca_asp import read_table
    >>> [step.lower for step in find_trend(read_table("example:weather"))]
    [0, 4, 7, 10, 14]
    """
    table, deadline = as_table(data), Deadline(timeout)
    columns = [*table.resolved, *table.decisions]
    plan = plan_steps(table, steps, start)
    done: list[Step] = []
    stopped = None
    try:
        done.extend(_steps(table, columns, plan, details, deadline))
    except TimeLimit:
        stopped = "timeout"
    return Trend(items=tuple(done), notes=(table.note,), stopped=stopped)


def _steps(
    table: DecisionTable,
    columns: list[Column],
    plan: list[Planned],
    details: bool,
    deadline: Deadline,
) -> Iterator[Step]:
    before: _State | None = None
    for number, (text, changes, sides) in enumerate(plan):
        deadline.check(f"step {number} of {len(plan) - 1}")
        state = _State(table, [[columns[at] for at in side] for side in sides], before, deadline)
        now, was = state.granules, (before or state).granules
        gained, lost = ~now.also_in(was), ~was.also_in(now)
        certain, lower = int(now.certain.sum()), int(now.lower.sum())
        rising = {change.adds == (change.side == 0) for change in changes}
        yield Step(
            change=text,
            conditions=tuple(column.name for column in state.sides[0]),
            decisions=tuple(column.name for column in state.sides[1]),
            classes=now.conditions[1],
            certain=certain,
            uncertain=now.rules - certain,
            lower=lower,
            boundary=len(table) - lower,
            gained=int(gained.sum()),
            lost=int(lost.sum()),
            predicted=_prediction(rising) if before else None,
            observed_lower=_direction(int(was.lower.sum()), lower) if before else None,
            observed_certain=_direction(int(was.certain.sum()), certain) if before else None,
            approximations=state.sizes(),
            details=state.details(state.rules(gained), (before or state).rules(lost))
            if details
            else None,
        )
        before = state


def _direction(before: int, after: int) -> str:
    if after == before:
        return "same"
    return "rose" if after > before else "fell"


def _prediction(rising: set[bool]) -> str:
    """`rising` says for each change of a step whether it can only raise the lower approximation."""
    if len(rising) > 1:
        return "no fixed direction"
    return "never falls" if True in rising else "never rises"


class _State:
    """The two partitions. One that only gains columns is refined from the state before."""

    def __init__(
        self,
        table: DecisionTable,
        sides: list[list[Column]],
        before: "_State | None",
        deadline: Deadline,
    ) -> None:
        self._table, self.sides, self._deadline = table, sides, deadline
        self.partitions: list[Partition] = []
        for at, side in enumerate(sides):
            old = {column.name for column in before.sides[at]} if before else set()
            if before and old <= {column.name for column in side}:
                added = [column for column in side if column.name not in old]
                start = before.partitions[at]
                self.partitions.append(partition_by(added, len(table), start) if added else start)
            else:
                self.partitions.append(partition_by(side, len(table)))
        self.granules = Granules(*self.partitions)

    def sizes(self) -> dict[str, ClassSizes] | None:
        granules, (labels, count) = self.granules, self.partitions[1]
        if count > _MOST_CLASSES_LISTED:
            return None
        lower = np.bincount(labels[granules.firsts], granules.supports * granules.certain, count)
        upper = np.bincount(labels[granules.firsts], granules.class_sizes, count)
        return {
            name: ClassSizes(int(lower[at]), int(upper[at]))
            for at, name in self._decision_classes()
        }

    def details(self, gained: tuple[Rule, ...], lost: tuple[Rule, ...]) -> Details:
        (classes, count), (labels, _), lower = *self.partitions, self.granules.lower
        names = np.array(self._table.objects, object)
        lowers, uppers = {}, {}
        for at, name in self._decision_classes():
            self._deadline.check()
            lowers[name] = tuple(names[lower & (labels == at)])
            uppers[name] = tuple(names[np.isin(classes, classes[labels == at])])
        return Details(
            tuple(
                tuple(names[rows])
                for rows in sorted(groups(classes, count), key=lambda rows: rows[0])
            ),
            lowers,
            uppers,
            tuple(names[~lower]),
            gained,
            lost,
        )

    def rules(self, chosen: Flags) -> tuple[Rule, ...]:
        granules, rules = self.granules, []
        for at in np.flatnonzero(chosen)[granules.firsts[chosen].argsort()]:
            self._deadline.check()
            row, support = granules.firsts[at], int(granules.supports[at])
            if all(column.codes[row] >= 0 for side in self.sides for column in side):
                premise, conclusion = (
                    Signed(tuple(map("".join, conditions_of_row(side, row)))) for side in self.sides
                )
                rules.append(
                    Rule(premise, conclusion, support, support / int(granules.class_sizes[at]))
                )
        return tuple(rules)

    def _decision_classes(self) -> list[tuple[int, str]]:
        firsts: Ints = first_rows(*self.partitions[1])

        def value(column: Column, row: int) -> str:
            code = column.codes[row]
            return column.values[code] if code >= 0 else f"? (row {row + 1})"

        return [
            (int(at), ", ".join(value(column, int(firsts[at])) for column in self.sides[1]))
            for at in firsts.argsort()
        ]
