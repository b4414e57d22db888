"""Relations on numbers and order, in place of equality: neighbourhoods, similarity and dominance.

They are those of Hu, Yu, Liu and Wu, of Jensen and Shen, and of Greco, Matarazzo and Słowiński
(cited from memory).
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, ClassVar

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, check_choice, listed, quoted, refuse_idle
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Floats, Ints, members
from tca_asp.data.table import DecisionTable
from tca_asp.kernels.distances import NO_COLUMN, Form, Points
from tca_asp.names.names import NameList
from tca_asp.names.statements import Names
from tca_asp.rough.characteristic import Equal
from tca_asp.rough.relation import TOLERANCE, Counts, Related, check_counts
from tca_asp.schema.column_types import AS_WRITTEN
from tca_asp.schema.columns import CellType, Column

_FAR = 1e100
"""The difference between two categories. No radius reaches it, and its square is still finite."""
_NORMS = {
    "euclidean": Form(squared=True, adds=True),
    "manhattan": Form(squared=False, adds=True),
    "chebyshev": Form(squared=False, adds=False),
}
_T_NORMS = {"lukasiewicz": "manhattan", "min": "chebyshev"}
_UNITS = ("range", "std", "none")


class Relation(ABC):
    """What says that two objects are related, in place of having equal cells."""

    name: ClassVar[str]
    keeps: ClassVar[tuple[str, ...]]
    """The criteria that have a meaning under it."""

    def prepared(self, table: DecisionTable) -> DecisionTable:
        """The table with its numbers as they are, and every missing cell as don't care."""
        if table.missing_was_chosen and table.reading != "dont-care":
            template = (
                "under a relation every missing cell is don't care, so leave out {missing:{}}"
            )
            raise TcaError(Message(template, table.reading))
        return table.with_numbers(f"under {self}")

    @abstractmethod
    def on(self, table: DecisionTable, deadline: Deadline) -> "Distances": ...


@dataclass(frozen=True)
class Neighborhood(Relation):
    """Two objects are related if their distance is at most the radius.

    Args:
        radius: The radius δ, which is 0 or more.
        metric: `euclidean`, `manhattan` or `chebyshev`.
        normalize: The unit of each column of numbers: its `range`, its `std`, or `none`.

    >>> from tca_asp import find_reducts, read_table
    >>> found = find_reducts(read_table("example:fuzzy"), relation=Neighborhood(0.4))
    >>> [reduct.attributes for reduct in found]
    [('a', 'b')]
    """

    radius: float = 0.15
    metric: str = "euclidean"
    normalize: str = "range"

    name = "neighborhood"
    keeps = (
        *("positive-region", "generalized-decision"),
        *("distribution", "max-distribution", "dependency", "regions"),
    )

    def __post_init__(self) -> None:
        if not isinstance(self.radius, Real) or not 0 <= float(self.radius) < math.sqrt(_FAR):
            raise TcaError(
                Message("{radius} must be a finite number, 0 or more, not {}", repr(self.radius))
            )
        check_choice(self.metric, "metric", _NORMS)
        check_choice(self.normalize, "normalize", _UNITS)

    def __str__(self) -> str:
        return f"neighborhoods of radius {float(self.radius):g} ({self.metric}, {_unit(self.normalize)})"

    def on(self, table: DecisionTable, deadline: Deadline) -> "Distances":
        form, reach = _NORMS[self.metric], float(self.radius) + TOLERANCE
        values = _in_units(table, self.normalize)
        return Distances(table, values, form, reach**2 if form.squared else reach, deadline)


@dataclass(frozen=True)
class Fuzzy(Relation):
    """Two objects are similar to the degree of 1 less their distance, or 0.

    Args:
        t_norm: How the columns' similarities combine: `lukasiewicz` or `min`.
        normalize: The unit of each column of numbers: its `std`, its `range`, or `none`.

    >>> from tca_asp import find_reducts, read_table
    >>> found = find_reducts(read_table("example:fuzzy"), relation=Fuzzy(), greedy=True)
    >>> [(step.column, round(step.measure, 4)) for step in found.steps]
    [('c', 0.4078), ('b', 1.0)]
    """

    t_norm: str = "lukasiewicz"
    normalize: str = "std"

    name = "fuzzy"
    keeps = ("positive-region",)

    def __post_init__(self) -> None:
        check_choice(self.t_norm, "t_norm", _T_NORMS)
        check_choice(self.normalize, "normalize", _UNITS)

    def __str__(self) -> str:
        return f"fuzzy similarity ({self.t_norm}, {_unit(self.normalize)})"

    def on(self, table: DecisionTable, deadline: Deadline) -> "Distances":
        values, form = _in_units(table, self.normalize), _NORMS[_T_NORMS[self.t_norm]]
        return Distances(table, values, form, 1.0, deadline, is_fuzzy=True)


@dataclass(frozen=True)
class Dominance(Relation):
    """An object dominates another if it is no worse in any column.

    Every condition and the decision need an order, except that the table's `categories` must be equal.

    Args:
        lower_is_better: The columns whose order is turned round, beside the costs of an `.isf` file.

    >>> from tca_asp import DecisionTable, find_reducts
    >>> cars = DecisionTable({"speed": [1, 2, 2], "price": [5, 9, 4], "grade": [0, 0, 1]})
    >>> find_reducts(cars, relation=Dominance(lower_is_better="price"))[0].attributes
    ('price',)
    """

    lower_is_better: NameList | None = None

    name = "dominance"
    keeps = ("positive-region", "generalized-decision")

    def __post_init__(self) -> None:
        if not isinstance(self.lower_is_better, str | int | None):
            vars(self)["lower_is_better"] = tuple(map(str, self.lower_is_better))

    def __str__(self) -> str:
        names = self.lower_is_better
        shown = listed(names) if isinstance(names, tuple) else names
        return f"dominance (lower is better in {shown})" if names else "dominance"

    def turned(self, table: DecisionTable) -> set[str]:
        """The columns in which lower is better."""
        columns = [*table.conditions, *table.decisions]
        named = Names([column.name for column in columns], "column").select(self.lower_is_better)
        return {
            each.name
            for at, each in enumerate(columns)
            if at in named or each.schema.lower_is_better
        }

    def class_ranks(self, table: DecisionTable) -> Ints:
        """The place of each class, from the worst."""
        labels = table.labels
        if len(table.decisions) > 1:
            raise TcaError(Message("dominance needs one decision column; name it with {decision}"))
        (decision,) = table.decisions
        if table.class_count > 1:
            _check_order(decision, Message("give it one with {order:{}}", _order_of(decision)))
        places = np.zeros(table.class_count)
        places[labels] = decision.numbers()
        ranks: Ints = (
            (-places if decision.name in self.turned(table) else places).argsort().argsort()
        )
        return ranks

    def on(self, table: DecisionTable, deadline: Deadline) -> "Distances":
        directed = np.array([each.schema.why_type != AS_WRITTEN for each in table.conditions], bool)
        for column in (each for each, has_order in zip(table.conditions, directed) if has_order):
            template = "give it one with {order:{}}, or name it in {categories} if it must be equal"
            _check_order(column, Message(template, _order_of(column)))
        turned = self.turned(table)
        values = table.numbers() * [-1 if name in turned else 1 for name in table.attributes]
        form = Form(squared=False, adds=False, directed=directed, ranks=self.class_ranks(table))
        return Distances(table, values, form, TOLERANCE, deadline)


RELATIONS: dict[str, Any] = {each.name: each for each in (Neighborhood, Fuzzy, Dominance)}


def as_relation(relation: Relation | str, **settings: Any) -> Relation:
    """A relation as it is, or by its name, with the settings that are not None."""
    if isinstance(relation, Relation):
        return relation
    check_choice(str(relation), "relation", RELATIONS)
    kind = RELATIONS[relation]
    refuse_idle(f"the {relation} relation", settings, [field.name for field in fields(kind)])
    made: Relation = kind(**{name: own for name, own in settings.items() if own is not None})
    return made


def related_by(relation: Relation | None, table: DecisionTable, deadline: Deadline) -> Related:
    """The table under a relation, or else under equality."""
    return relation.on(table, deadline) if relation else Equal(table)


class Distances(Related):
    """A row's granule is the rows that are nearer than the ceiling.

    Under dominance those are its own class, and the rows of others that break a dominance with it.
    """

    def __init__(
        self,
        table: DecisionTable,
        values: Floats,
        form: Form,
        ceiling: float,
        deadline: Deadline,
        *,
        is_fuzzy: bool = False,
    ) -> None:
        super().__init__(table)
        check_counts(self.size, self.classes)
        self.points = Points(values, self.labels, form, deadline)
        self.ceiling, self.is_fuzzy, self.class_ranks = ceiling, is_fuzzy, form.ranks

    def counts(self, columns: int, deadline: Deadline) -> Counts:
        return Counts(np.arange(self.size), self.points.counts(columns, self.ceiling, deadline))

    def counter(self, row: int) -> Callable[[int], list[int]]:
        gaps = self.points.gaps(np.array([row]), np.arange(self.size)).T.copy()
        norm = np.add if self.points.adds else np.maximum

        def counts(columns: int) -> list[int]:
            near = norm.reduce(gaps[list(members(columns))], initial=0) < self.ceiling
            return list(np.bincount(self.labels[near], minlength=self.classes).tolist())

        return counts

    @property
    def other_classes(self) -> Flags:
        """For each row and class, whether it is not the row's own."""
        return self.labels[:, None] != np.arange(self.classes)  # type: ignore[no-any-return]

    def clearances(self, barred: Flags, deadline: Deadline) -> Floats:
        """To what degree each row's granule, on all columns, is free of the classes that it bars."""
        ceilings, everything = np.full(self.size, self.ceiling), (1 << self.width) - 1
        found = self.points.nearest(
            everything,
            [NO_COLUMN],
            np.arange(self.size),
            barred,
            ceilings,
            deadline,
            exact=self.is_fuzzy,
        ).distances[:, 0]
        return found if self.is_fuzzy else (found == self.ceiling).astype(float)


def _in_units(table: DecisionTable, normalize: str) -> Floats:
    values = table.numbers()
    for cells, column in zip(values.T, table.conditions):
        known = cells[~np.isnan(cells)]
        if column.schema.type not in (CellType.NUMBER, CellType.DATE):
            cells *= _FAR
        elif normalize != "none" and len(known) and known.min() < known.max():
            cells -= known.min()
            cells /= np.ptp(known) if normalize == "range" else known.std(ddof=1)
    return values


def _unit(normalize: str) -> str:
    return "not normalized" if normalize == "none" else f"normalized by {normalize}"


def _check_order(column: Column, advice: Message) -> None:
    if column.schema.type is CellType.CATEGORY and not column.schema.ordered:
        raise TcaError(
            Message("dominance needs an order of column {}; {}", quoted(column.name), advice)
        )


def _order_of(column: Column) -> str:
    """The form of an order, which does not pretend to know the right one."""
    return f"'{column.name}=LEAST<...<GREATEST'"
