"""Decision tables as ASP facts."""

from collections.abc import Collection, Iterator
from fractions import Fraction

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, refuse_idle
from tca_asp.base.message import Message
from tca_asp.data.table import DecisionTable
from tca_asp.names.statements import Names
from tca_asp.rough.blocks import maximal_blocks
from tca_asp.rough.equality import ConditionCodes
from tca_asp.rough.numeric import Dominance, Relation
from tca_asp.schema.column_types import AS_WRITTEN
from tca_asp.schema.columns import MISSING, STAR, Column
from tca_asp.solvers.facts import check_ground_cells, declared, terms
from tca_asp.solvers.plain_data import Signature

OBJECT, CLASS, BLOCK, BETA = ("object", 1), ("class", 2), ("block", 2), ("beta_fraction", 2)
RANK, CLASS_RANK = ("rank", 3), ("class_rank", 2)
TABLE_INPUTS = frozenset(
    {OBJECT, ("column", 1), ("value", 3), ("dont_care", 2), ("lost", 2), CLASS, BLOCK, BETA}
    | {RANK, CLASS_RANK}
)
_LARGEST_PRODUCT = (1 << 31) - 1
"""A program multiplies a number of objects by β's denominator, and clingo's integers wrap here."""


def refuse_distances(relation: Relation | None, what: str) -> None:
    """Facts hold no distances, so a relation's settings for those would change nothing."""
    if relation and not isinstance(relation, Dominance):
        usual = vars(type(relation)())
        refuse_idle(what, {name: own for name, own in vars(relation).items() if own != usual[name]})


class TableFacts:
    """The term of each object and column, and the facts about them.

    Under a relation, the table is the one that the relation has prepared.
    """

    def __init__(self, table: DecisionTable, relation: Relation | None = None) -> None:
        check_ground_cells(len(table) * len(table.conditions))
        self._table, self._resolved = table, table.resolved
        self.objects, self.columns = terms(table.objects), terms(table.attributes)
        self._turned: Collection[str] = ()
        self._unranked: Collection[str] = ()
        if isinstance(relation, Dominance):
            relation.on(table, Deadline())  # It refuses a column without an order.
            self._turned = relation.turned(table)
            self._unranked = [c.name for c in table.conditions if c.schema.why_type == AS_WRITTEN]

    def text(self, asked: Collection[Signature], beta: Fraction, deadline: Deadline) -> str:
        """The cells, and those of the other facts that are `asked` for."""
        lines = [declared(TABLE_INPUTS)]
        if OBJECT in asked:
            lines += (f"object({term})." for term in self.objects)
        lines += (f"column({term})." for term in self.columns)
        lines += self._cells()
        if CLASS in asked:
            classes = terms(self._table.classes)
            labels = self._table.labels.tolist()
            lines += (f"class({term},{classes[at]})." for term, at in zip(self.objects, labels))
        if RANK in asked:
            for name, column in zip(self.columns, self._table.conditions):
                lines += (f"rank({term},{name},{rank})." for term, rank in self._ranks(column))
        if CLASS_RANK in asked:
            lines += (f"class_rank({term},{rank})." for term, rank in self._class_ranks())
        if BLOCK in asked:
            lines += self._blocks(deadline)
        if BETA in asked:
            if beta.denominator * len(self._table) > _LARGEST_PRODUCT:
                raise TcaError(Message("{beta} has too many digits for clingo's 32-bit integers"))
            lines.append(f"beta_fraction({beta.numerator},{beta.denominator}).")
        return "\n".join(lines) + "\n"

    def lacking(self, asked: Collection[Signature]) -> Iterator[tuple[Signature, str]]:
        """The facts about order that are asked for in vain, each with the reason."""
        known = [column for column in self._table.conditions if (column.codes >= 0).any()]
        if RANK in asked and known and not any(any(self._ranks(column)) for column in known):
            yield RANK, "no condition has ordered values"
        if CLASS_RANK in asked and self.objects and not any(self._class_ranks()):
            yield CLASS_RANK, "the decision is not one column of ordered values"

    def sorts(self) -> dict[str, list[Names | None]]:
        """The sort of name that each argument of the facts takes."""
        table = self._table
        objects, columns = Names(table.objects, "object"), table.column_names
        values = list(dict.fromkeys(value for each in self._resolved for value in each.values))
        return {
            "object": [objects],
            "column": [columns],
            "value": [objects, columns, Names(values, "value")],
            "dont_care": [objects, columns],
            "lost": [objects, columns],
            "class": [objects, Names(table.classes, "class")],
            "rank": [objects, columns, None],
            "class_rank": [objects, None],
            "block": [None, objects],
        }

    def _cells(self) -> Iterator[str]:
        gaps = {STAR: "dont_care", MISSING: "lost"}
        for name, column in zip(self.columns, self._resolved):
            values = terms(column.values)
            for term, code in zip(self.objects, column.codes.tolist()):
                if code in gaps:
                    yield f"{gaps[code]}({term},{name})."
                else:
                    yield f"value({term},{name},{values[code]})."

    def _ranks(self, column: Column) -> Iterator[tuple[str, int]]:
        """Each known cell's place in the order of a column's values, if they have one."""
        truth, codes = column.schema.truth, column.codes.tolist()
        if not (truth or column.schema.ordered) or column.name in self._unranked:
            return
        greatest = 1 if truth else len(column.values) - 1
        for term, code in zip(self.objects, codes):
            if code >= 0:
                rank = int(truth[code]) if truth else code
                yield term, greatest - rank if column.name in self._turned else rank

    def _class_ranks(self) -> Iterator[tuple[str, int]]:
        if len(self._table.decisions) == 1:
            yield from self._ranks(self._table.decisions[0])

    def _blocks(self, deadline: Deadline) -> Iterator[str]:
        cells = ConditionCodes.of(self._table)
        for number, rows in enumerate(
            maximal_blocks(cells, cells.everything, deadline).listed()[1]
        ):
            yield from (f"block({number + 1},{self.objects[row]})." for row in rows)
