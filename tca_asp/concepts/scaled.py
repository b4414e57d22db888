"""The context in which a kind's concepts live."""

from tca_asp.data import crosses
from tca_asp.data.context import Context, Data, as_context, as_table
from tca_asp.data.kinds import Kind
from tca_asp.data.table import DecisionTable


def scaled_for(data: Data, kind: Kind | None) -> tuple[Context, DecisionTable | None]:
    """The context, and the table if its every value was scaled.

    Central concepts need that, and so do classical ones that are to be marked as central.
    """
    if isinstance(data, DecisionTable):
        many_valued, decided, scale = True, bool(data.decisions), None
    else:
        scaling = as_context(data).crosses.scaling
        many_valued, decided = scaling is not None, bool(data.decisions.any())
        scale = scaling and scaling.choices.scale
    if kind is Kind.CENTRAL and (many_valued or not decided):
        return _with_every_value(as_table(data))
    if kind is Kind.CLASSICAL and many_valued and decided and scale is None:
        table = as_table(data)
        if any(column.schema.truth is None for column in (*table.conditions, *table.decisions)):
            return _with_every_value(table)
    return as_context(data), None


def _with_every_value(table: DecisionTable) -> tuple[Context, DecisionTable]:
    return Context.of(crosses.of_table(table, every_value=True)), table
