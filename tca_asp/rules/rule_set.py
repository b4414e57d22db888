"""Decision rules, and sets of them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tca_asp.concepts.packing import Side
from tca_asp.data.names import Signed
from tca_asp.data.results import Items
from tca_asp.data.schema import ColumnSchema
from tca_asp.data.table import DecisionTable

TABLE_METHODS = ("fewest", "central", "all", "partition")
CONCEPT_METHODS = ("classical", "ae", "oe", "merged")


class Rule(NamedTuple):
    """`support` counts the objects on both sides; `confidence` is their share of those that may match."""

    premise: Signed
    conclusion: Signed
    support: int
    confidence: float = 1.0
    mirrored: bool = False
    """Lacking the whole premise also implies lacking the whole conclusion."""
    redundant: bool = False
    conditions: tuple[tuple[str, str], ...] = ()
    """For a rule of a table: the premise as columns and values."""
    decision: str | None = None
    """For a rule of a table: the class that it concludes."""

    def __str__(self) -> str:
        return f"{self.premise} -> {self.conclusion}".strip()


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class RuleSet(Items[Rule]):
    """Rules, with what was proven about them and what is needed to apply them."""

    rules: tuple[Rule, ...]
    method: str
    optimal: bool | None = None
    """For `fewest`: whether no fewer certain rules, nor as few and shorter, cover as much."""
    lower_bound: int | None = None
    """For `fewest`: no fewer certain rules can cover the coverable objects."""
    uncovered: tuple[str, ...] = ()
    """The objects that no certain rule can cover."""
    consistent: bool | None = None
    witness: Side | None = None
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
        lengths = [len(rule.premise.positive) + len(rule.premise.negative) for rule in self.rules]
        return sum(lengths) / max(len(lengths), 1)

    def __len__(self) -> int:
        return len(self.rules)

    def _items(self, part: slice) -> Iterable[Rule]:
        return self.rules[part]


def table_rule(
    table: DecisionTable,
    conditions: Iterable[tuple[str, str]],
    label: int,
    support: int,
    matching: int,
) -> Rule:
    """The rule from columns and values to a class, which `support` of `matching` objects have."""
    pairs = tuple(conditions)
    concluded = zip((column.name for column in table.decisions), table.class_values[label])
    premise, conclusion = (Signed(tuple(map("=".join, side))) for side in (pairs, concluded))
    return Rule(
        premise,
        conclusion,
        support,
        support / matching,
        conditions=pairs,
        decision=table.classes[label],
    )
