"""A context or a table as the facts that encodings run on."""

from contextlib import suppress

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, check_choice, refuse_idle
from tca_asp.base.fractions import Number
from tca_asp.concepts.scaled import scaled_for
from tca_asp.data.context import Context, Data, as_table, checked
from tca_asp.data.kinds import Kind
from tca_asp.rough.distribution import exact_beta
from tca_asp.rough.facts import CLASS, OBJECT, TABLE_INPUTS, TableFacts, refuse_distances
from tca_asp.rough.numeric import Relation, as_relation
from tca_asp.solvers.facts import Facts

TABLE = "table"


def to_facts(
    data: Data,
    kind: Kind | str | None = None,
    *,
    beta: Number = 1,
    relation: Relation | str | None = None,
) -> str:
    """The facts that an encoding runs on, as text for plain clingo.

    Args:
        data: A context, or a decision table.
        kind: The kind of a concept encoding, or `table` for the facts of a table. By default those
            of the context, and also those of the table if it has many-valued columns or a decision.
        beta: The precision, for a table's `beta_fraction/2`.
        relation: Give the facts of the table as this relation reads it, with no condition cut.

    >>> from tca_asp import read_context, read_table
    >>> 'has("1","b").' in to_facts(read_context("example:mixed"))
    True
    >>> 'value("1","P","high").' in to_facts(read_table("example:cars"), "table")
    True
    """
    check_choice(kind or TABLE, "kind", [*Kind, TABLE])
    precision, related = exact_beta(beta), None if relation is None else as_relation(relation)
    if kind not in (None, TABLE):
        refuse_idle("the facts of a context", {"relation": related})
    refuse_distances(related, "facts, which hold no distances")

    def of_table(asked: frozenset[tuple[str, int]]) -> str:
        table = related.prepared(as_table(data)) if related else as_table(data)
        return TableFacts(table, related).text(
            asked if table.decisions else asked - {CLASS}, precision, Deadline()
        )

    if kind == TABLE or related:
        return of_table(TABLE_INPUTS)
    context = scaled_for(data, Kind(kind or Kind.OE))[0]
    text = Facts(context).text()
    if kind is None and _is_table_of(checked(data), context):
        with suppress(TcaError):  # Too many blocks must not cost the context its facts.
            text += of_table(TABLE_INPUTS - {OBJECT})
    return text


def _is_table_of(data: Data, context: Context) -> bool:
    """Whether the data is also a table, and one of the same objects."""
    if not isinstance(data, Context):
        return True
    if data.crosses.undecided:
        return False
    try:
        table = data.to_table()
    except TcaError:
        return False
    return not table.is_cross_table and table.objects == context.objects
