"""The discernibility matrix of a criterion, and its function."""

from dataclasses import dataclass

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, checks_flags
from tca_asp.base.fractions import Number
from tca_asp.base.message import Message
from tca_asp.base.results import Result
from tca_asp.bits.sets import Words, sizes, sort_order, unpack
from tca_asp.concepts.find import Concepts
from tca_asp.data.context import Data
from tca_asp.data.kinds import Kind
from tca_asp.files.source import PathName
from tca_asp.names.names import written
from tca_asp.names.parts import worded
from tca_asp.reducts.criteria.criterion import Criterion, Matrix, check_matrix_size
from tca_asp.reducts.criteria.pairs import PairCriterion, between_blocks
from tca_asp.reducts.goal import Definition, Goal
from tca_asp.reducts.items import concepts_of
from tca_asp.reducts.search import learned_function
from tca_asp.rough.blocks import Blocks
from tca_asp.rough.numeric import Relation
from tca_asp.rough.three_way import Numbers
from tca_asp.schema.options import given
from tca_asp.solvers import engines
from tca_asp.solvers.program_text import Constants

Columns = tuple[str, ...]
_PUBLISHED = "this is the published function, and with * its minimal models need not be the reducts"
_ONLY_IF_ASKED = Message(
    "with *, the published function need not give the reducts; {published:True} prints it anyway"
)


@dataclass(frozen=True, kw_only=True, eq=False)
class Discernibility(Result):
    """A discernibility function, and perhaps the matrix that it came from."""

    attributes: Columns
    function: tuple[Columns, ...]
    """The clauses, of which each needs one of its columns."""
    matrix: tuple[tuple[Columns, ...], ...] | None
    """`matrix[i][j]` is what tells `rows[i]` from `columns[j]`; empty if nothing needs to."""
    rows: tuple[str, ...] | None
    columns: tuple[str, ...] | None
    blocks: tuple[tuple[str, ...], ...] | None
    """If the matrix is between blocks, their objects. It then has entries only for `j < i`."""
    concepts: Concepts | None
    """If the items are concepts: all of them. `C1` is the first."""


@checks_flags
def discernibility(
    data: Data,
    beta: Number = 1,
    preserve: str | None = None,
    *,
    kind: Kind | str | None = None,
    epsilon: Number | None = None,
    relation: Relation | str | None = None,
    thresholds: Numbers | None = None,
    losses: Numbers | None = None,
    encoding: PathName | None = None,
    const: Constants | None = None,
    published: bool = False,
    matrix: bool = True,
    timeout: float | None = None,
) -> Discernibility:
    """The discernibility function of a criterion, whose minimal models are the reducts, and its matrix.

    Args:
        data, beta, preserve, kind, epsilon, encoding, const: As for `find_reducts`.
        relation, thresholds, losses: Likewise.
        published: The published function of `upper`, `lower`, `pessimistic-lower` or `blocks`, even
            with `*`, where its minimal models need not be the reducts.
        matrix: Whether to give the matrix too, which is limited to 500 by 500 entries.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from tca_asp import read_table
    >>> discernibility(read_table("example:cars"), preserve="generalized-decision").function
    (('S',), ('X',))
    """
    deadline, goal = Deadline(timeout), Goal.for_data(data, given(Definition, locals()))
    data = goal.prepared(data)
    criterion = goal.criterion(data, deadline)
    names = np.array(goal.items(data).names, object)

    def named(sets: Words) -> tuple[Columns, ...]:
        return tuple(tuple(names[flags]) for flags in unpack(sets, len(names)))

    blocks = laid_out = None
    notes = list(goal.notes(data))
    if isinstance(criterion, PairCriterion):
        if criterion.cells.starred:
            if not published:
                raise TcaError(_ONLY_IF_ASKED)
            notes[0] = Message.joined("; ", [notes[0], _PUBLISHED])
        criterion, found = between_blocks(criterion, deadline)
        if matrix:
            blocks, laid_out = _block_matrix(criterion, found, data.objects)
    elif criterion.pairs is None:
        raise TcaError(
            f"on this data no set of clauses states {goal.described}; its reducts are found by testing"
        )
    elif matrix:
        laid_out = criterion.matrix(deadline)
    function = _function(criterion, deadline)
    return Discernibility(
        attributes=tuple(names),
        function=named(function[sort_order(function, len(names), sizes(function))]),
        matrix=laid_out and tuple(map(named, laid_out.entries)),
        rows=laid_out and tuple(laid_out.rows),
        columns=laid_out and tuple(laid_out.columns),
        blocks=blocks,
        concepts=concepts_of(data),
        notes=tuple(notes),
    )


def _function(criterion: Criterion, deadline: Deadline) -> Words:
    """A tall table with few reducts gives its clauses sooner to the search than pair by pair."""
    if isinstance(criterion, PairCriterion) and not criterion.cells.gapped:
        tests = engines.tests_before_comparing(criterion.cells.size, criterion.width)
        if tests and (learned := learned_function(criterion, tests, deadline)) is not None:
            return learned
    return criterion.all_clauses(deadline)


def _block_matrix(
    criterion: PairCriterion, found: Blocks, objects: tuple[str, ...]
) -> tuple[tuple[tuple[str, ...], ...], Matrix]:
    check_matrix_size(found.total, found.total)
    numbers, rows = found.listed()
    order = np.array(numbers, int)
    blocks = tuple(tuple(objects[row] for row in block) for block in rows)
    apart = criterion.cells.disagreement(order[:, None], order[None])
    apart[criterion.groups[order, None] == criterion.groups[None, order]] = 0
    headings = [worded("{" + ", ".join(map(written, block)) + "}", block) for block in blocks]
    return blocks, Matrix(headings, headings, [row[:at] for at, row in enumerate(apart)])
