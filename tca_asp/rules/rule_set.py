"""Decision rules, and sets of them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tca_asp.base.errors import Choice
from tca_asp.base.results import TupleItems
from tca_asp.bits.sets import Flags, Ints
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import Signed
from tca_asp.names.parts import Parts
from tca_asp.schema.columns import MISSING, STAR, Column, ColumnSchema

if TYPE_CHECKING:
    from tca_asp.concepts.packing import Side


class Operator(Choice):
    """How a cell must compare with a value. `<=` and `>` go by the order of the column's values."""

    EQUAL = "="
    UNEQUAL = "!="
    AT_MOST = "<="
    ABOVE = ">"


class Condition(NamedTuple):
    """One test in the premise of a table's rule.

    The value `?` is a missing cell read as one. For `<=` and `>` on a cut column, it is a cut.
    """

    column: str
    operator: Operator
    value: str

    def met(self, codes: Ints, schema: ColumnSchema) -> Flags:
        """Which cells meet it, given as positions in their column's values. `*` meets any."""
        missing = len(schema.values)
        met: Flags
        if self.operator in (Operator.AT_MOST, Operator.ABOVE):
            is_low = codes <= schema.upper_ends.index(self.value)
            met = (codes >= 0) & (codes < missing) & (is_low == (self.operator is Operator.AT_MOST))
        else:
            met = codes == (missing if self.value == "?" else schema.values.index(self.value))
            if self.operator is Operator.UNEQUAL:
                met = ~met & (codes != MISSING)
        return met | (codes == STAR)  # type: ignore[no-any-return]

    def __str__(self) -> str:
        return "".join(self)


class Rule(NamedTuple):
    """`support` counts the objects on both sides; `confidence` is their share of those that may match."""

    premise: Signed | Parts
    conclusion: Signed | Parts
    support: int
    confidence: float = 1.0
    mirrored: bool = False
    """Lacking the whole premise also implies lacking the whole conclusion."""
    redundant: bool = False
    conditions: tuple[Condition, ...] = ()
    """For a rule of a table: its premise, as tests of cells."""
    decision: str | None = None
    """For a rule of a table: the class that it concludes."""
    counts: tuple[int, ...] = ()
    """In a list: the objects of each class that it decides, in the order of `class_sizes`."""
    objects: tuple[str, ...] | None = None
    """If they were asked for: the objects that it covers or, in a list, decides."""

    def __str__(self) -> str:
        return f"{self.premise} -> {self.conclusion}".strip()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RuleSet(TupleItems[Rule]):
    """Rules, with what was proven about them and what is needed to apply them."""

    method: str = ""
    ordered: bool = False
    """Whether it is a list, in which the first rule that matches decides."""
    chosen_because: str | None = None
    """Why `auto` chose the method."""
    encoding: str | None = None
    """The name of the user's encoding, if the rules come from its concepts."""
    inclusion: bool = False
    """Whether a rule's condition extent need only lie inside its decision extent."""
    optimal: bool | None = None
    """For `fewest`: whether no fewer certain rules, nor as few and shorter, cover as much."""
    lower_bound: int | None = None
    """For `fewest`: no fewer certain rules can cover the coverable objects."""
    uncovered: tuple[str, ...] = ()
    """The objects that no certain rule can cover; after a timeout, that none of these covers."""
    consistent: bool | None = None
    witness: "Side | None" = None
    """If inconsistent: a decision extent that is no condition extent, or a mixed class."""
    schema: tuple[ColumnSchema, ...] = ()
    """How the columns that the rules use were read, and will be in new rows."""
    missing: str | None = None
    """The reading of missing cells, likewise."""
    class_sizes: dict[str, int] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """The number of conditions in all rules. A range is two."""
        return sum(len(rule.conditions) or sum(map(len, rule.premise)) for rule in self)

    @property
    def mean_length(self) -> float:
        return self.size / max(len(self), 1)


def strongest_first(rules: Iterable[Rule]) -> tuple[Rule, ...]:
    """By falling support, and then by the length and the letters of their text."""
    return tuple(sorted(rules, key=lambda rule: (-rule.support, len(text := str(rule)), text)))


def prior(classes: int) -> float:
    """The rows of each class that a rule is taken to have seen beside its own: one in all."""
    return 1 / max(classes, 2)


def with_schema(rules: RuleSet, table: DecisionTable) -> RuleSet:
    """The rules with what is needed to apply them to new rows."""
    unused = {column.name for column in table.conditions}
    for rule in rules:
        unused -= {condition.column for condition in rule.conditions}
        if not unused:
            break
    own = tuple(column.schema for column in table.conditions if column.name not in unused)
    sizes = np.bincount(table.labels, minlength=len(table.classes)).tolist()
    return replace(
        rules,
        schema=tuple(map(_with_whole_order, rules.schema or own)),
        missing=table.reading,
        class_sizes=dict(zip(table.classes, sizes)),
    )


def _with_whole_order(column: ColumnSchema) -> ColumnSchema:
    """A new row may have a value of the order that no row of the rules' table had."""
    return replace(column, values=column.order, order=()) if column.order else column


def conditions_of_row(columns: Iterable[Column], row: int) -> list[Condition]:
    """The conditions that a row's known cells in some columns spell."""
    return [
        Condition(column.name, Operator.EQUAL, column.values[column.codes[row]])
        for column in columns
    ]


def table_rule(
    table: DecisionTable,
    conditions: Iterable[Condition],
    label: int,
    support: int,
    matching: int,
) -> Rule:
    """The rule from conditions to a class, which `support` of `matching` objects have."""
    conditions = tuple(conditions)
    decided = zip(table.decisions, table.class_values[label])
    return Rule(
        Signed(spelt(conditions)),
        Signed(tuple(f"{column.name}={value}" for column, value in decided)),
        support,
        support / matching if matching else 0.0,
        conditions=conditions,
        decision=table.classes[label],
    )


def matched(rule: Rule) -> int:
    """The objects that may meet a rule's premise or, in a list, that it decides."""
    return round(rule.support / rule.confidence) if rule.confidence else 0


def ranges(conditions: Sequence[Condition]) -> Iterator[tuple[str | None, Condition]]:
    """The conditions, in which an upper bound comes with its column's lower one, if there is one."""
    lows = {each.column: each.value for each in conditions if each.operator is Operator.ABOVE}
    highs = {each.column for each in conditions if each.operator is Operator.AT_MOST}
    for each in conditions:
        if each.operator is Operator.AT_MOST:
            yield lows.get(each.column), each
        elif not (each.operator is Operator.ABOVE and each.column in highs):
            yield None, each


def spelt(conditions: Sequence[Condition]) -> tuple[str, ...]:
    """Conditions as text. Two bounds on one column are one range."""
    return tuple(str(each) if low is None else f"{low}<{each}" for low, each in ranges(conditions))
