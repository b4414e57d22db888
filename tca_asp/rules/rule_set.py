"""Decision rules, and sets of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tca_asp.data.bits import Flags, Ints
from tca_asp.data.choice import Choice
from tca_asp.data.names import Signed
from tca_asp.data.parts import Parts
from tca_asp.data.results import TupleItems
from tca_asp.data.schema import STAR, Column, ColumnSchema
from tca_asp.data.table import DecisionTable

if TYPE_CHECKING:
    from tca_asp.concepts.packing import Side


class Operator(Choice):
    """How a cell must compare with a value. `<=` and `>` go by the order of the column's values."""

    EQUAL = "="
    UNEQUAL = "!="
    AT_MOST = "<="
    ABOVE = ">"


class Condition(NamedTuple):
    """One test in the premise of a table's rule. The value `?` is a missing cell read as one."""

    column: str
    operator: Operator
    value: str

    def met(self, codes: Ints, values: Sequence[str]) -> Flags:
        """Which cells meet it, given as positions in their column's `values`. `*` meets any."""
        position = len(values) if self.value == "?" else values.index(self.value)
        known = (codes >= 0) & (codes < len(values))
        met: Flags = {
            Operator.EQUAL: codes == position,
            Operator.UNEQUAL: (codes >= 0) & (codes != position),
            Operator.AT_MOST: known & (codes <= position),
            Operator.ABOVE: known & (codes > position),
        }[self.operator] | (codes == STAR)
        return met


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

    def __str__(self) -> str:
        return f"{self.premise} -> {self.conclusion}".strip()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RuleSet(TupleItems[Rule]):
    """Rules, with what was proven about them and what is needed to apply them."""

    method: str = ""
    encoding: str | None = None
    """The name of the user's encoding, if the rules come from its concepts."""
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
    value_counts: dict[str, tuple[tuple[int, ...], ...]] = field(default_factory=dict)
    """For each of those columns and each value, the objects of each class that had it."""
    class_sizes: dict[str, int] = field(default_factory=dict)

    @property
    def mean_length(self) -> float:
        lengths = [sum(map(len, rule.premise)) for rule in self]
        return sum(lengths) / max(len(lengths), 1)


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
        Signed(tuple(map("".join, conditions))),
        Signed(tuple(f"{column.name}={value}" for column, value in decided)),
        support,
        support / matching,
        conditions=conditions,
        decision=table.classes[label],
    )
