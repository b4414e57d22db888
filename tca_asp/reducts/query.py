"""What a user asks of reducts, and that in terms of the data's columns."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, check_natural, listed, refuse_idle
from tca_asp.base.fractions import Number
from tca_asp.base.message import Message
from tca_asp.bits.partitions import partition
from tca_asp.bits.sets import mask_of, members
from tca_asp.data.context import Data
from tca_asp.data.table import DecisionTable
from tca_asp.names.amounts import amounts
from tca_asp.names.names import NameList, named
from tca_asp.reducts.goal import Definition, Goal
from tca_asp.reducts.levels import chains_of
from tca_asp.reducts.search import Wanted
from tca_asp.solvers.engines import Engine

Costs = str | Mapping[str, Number]


@dataclass(frozen=True)
class ReductQuery(Definition):
    """The parameters of `find_reducts`, which explains them."""

    shortest: bool = False
    cost: Costs | None = None
    require: NameList | None = None
    forbid: NameList | None = None
    max_size: int | None = None
    engine: Engine | str = Engine.AUTO
    limit: int | None = None


class ReductJob:
    """A query, checked against its data."""

    def __init__(self, data: Data, query: ReductQuery) -> None:
        check_natural(max_size=query.max_size)
        self.query, self.engine = query, Engine.of(query.engine, "engine")
        self.deadline, self.goal = Deadline(query.timeout), Goal.for_data(data, query)
        if query.greedy:
            names = "shortest", "cost", "require", "forbid", "max_size", "engine", "limit"
            asked = {
                name: own
                for name in names
                if (own := getattr(query, name)) != getattr(ReductQuery, name)
            }
            refuse_idle("the greedy search", asked)
        self.data = self.goal.prepared(data)
        self._items = self.goal.items(self.data)
        self.columns = tuple(self._items.names)
        self.chains, width = chains_of(self.data, self.goal.levels), len(self.columns)
        require, self._forbid = self._selected(query.require), self._selected(query.forbid)
        if require & self._forbid:
            raise TcaError("a column cannot be both required and forbidden")
        self.wanted = Wanted((1 << width) - 1 & ~self._forbid, require, query.max_size)
        self.costs = None if query.cost is None else amounts(self._items, query.cost, "cost")
        self.weights = _whole(self.costs) if self.costs else [1] * width
        """The costs as whole numbers."""

    @property
    def wants_all(self) -> bool:
        bounded = self._forbid or self.wanted.require or self.wanted.max_size is not None
        return not (bounded or self.query.shortest or self.query.greedy)

    def _selected(self, names: NameList | None) -> int:
        return 0 if names is None else mask_of(self._items.select(names))

    def weight_of(self, columns: int) -> int:
        return sum(self.weights[at] for at in members(columns))

    def why_none(self) -> Message:
        """The note for a query that no reduct meets."""
        terms: list[str] = []
        if self.wanted.require:
            terms.append(f"contains {listed(named(self.columns, self.wanted.require))}")
        if self.wanted.max_size is not None:
            terms.append(f"has at most {self.wanted.max_size} columns")
        if self._forbid:
            barred = listed(named(self.columns, self._forbid))
            terms.append(Message("does without {} ({ignore} asks about the table without)", barred))
        return Message("no reduct {}", Message.joined(" and ", terms))


def _whole(costs: list[Fraction]) -> list[int]:
    scale = math.lcm(*(cost.denominator for cost in costs))
    return [int(cost * scale) for cost in costs]


_LEAST_OBJECTS = 100
"""In a smaller table, such as a paper's example, a few columns tell most rows apart anyway."""
_MOST_DIFFERENT = 0.8


def identifying_note(job: ReductJob, reduct: Collection[str]) -> list[str]:
    """A note if the rows nearly all differ on a reduct that was not meant to keep them apart."""
    table = job.data
    if not isinstance(table, DecisionTable) or len(table) < _LEAST_OBJECTS:
        return []
    if not table.decisions or job.goal.preserve == "blocks" or job.goal.relation:
        return []
    columns = (column for column in table.conditions if column.name in reduct)
    _, count = partition(((c.codes + 2, len(c.values) + 2) for c in columns), len(table))
    if count < _MOST_DIFFERENT * len(table):
        return []
    return [
        f"the first reduct has {count:,} different rows for {len(table):,} objects, so it may only "
        "identify them; for noisy data, tca select (select_columns) ranks the columns"
    ]
