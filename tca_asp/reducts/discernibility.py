"""The published method: the discernibility matrix of the blocks, and its function."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tca_asp.data.bits import Ints, Words, sizes, sort_order, unpack
from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TooLarge, check_choice
from tca_asp.data.exact import Number
from tca_asp.data.results import Result
from tca_asp.data.table import DecisionTable
from tca_asp.reducts.criteria import Criterion, kinds_of
from tca_asp.rough.approximation import DISTRIBUTIONS, Distribution, cells_of, exact_beta, fold_rows
from tca_asp.rough.blocks import Blocks, maximal_blocks
from tca_asp.rough.disagreement import Cells

PRESERVED = (*DISTRIBUTIONS, "blocks")
MOST_MATRIX_BLOCKS = 500
Columns = tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Discernibility(Result):
    attributes: Columns
    function: tuple[Columns, ...]
    """The clauses, of which each needs one of its columns."""
    blocks: tuple[tuple[str, ...], ...] | None
    matrix: tuple[tuple[Columns, ...], ...] | None
    """`matrix[i][j]`, for `j < i`, is what tells two blocks apart; empty if nothing needs to."""


def discernibility(
    data: Data,
    beta: Number = 1,
    preserve: str = "upper",
    *,
    matrix: bool = True,
    timeout: float | None = None,
) -> Discernibility:
    """The discernibility function of the published method, and its matrix unless left out.

    Without `*` its minimal models are the reducts. With `*` they need not be.

    >>> from tca_asp import read_table
    >>> discernibility(read_table("example:cars"), 0.7).function
    (('S',), ('X',))
    """
    table, deadline = as_table(data), Deadline(timeout)
    cells = cells_of(table)
    criterion, found = published(
        cells, distribution_of(table, exact_beta(beta), preserve), deadline
    )
    names = np.array(table.attributes, object)

    def named(sets: Words) -> tuple[Columns, ...]:
        return tuple(tuple(names[flags]) for flags in unpack(sets, len(names)))

    blocks = entries = None
    if matrix:
        if found.total > MOST_MATRIX_BLOCKS:
            raise TooLarge(
                f"a matrix of {found.total:,} blocks is past the limit of {MOST_MATRIX_BLOCKS}; "
                "use --no-matrix for the function alone"
            )
        numbers, rows = found.listed()
        order = np.array(numbers, int)
        blocks = tuple(tuple(table.objects[row] for row in block) for block in rows)
        apart = criterion.cells.disagreement(order[:, None], order[None])
        apart[criterion.kinds[order, None] == criterion.kinds[None, order]] = 0
        entries = tuple(named(row[:at]) for at, row in enumerate(apart))
    function = criterion.function()
    return Discernibility(
        attributes=table.attributes,
        function=named(function[sort_order(function, len(names), sizes(function))]),
        blocks=blocks,
        matrix=entries,
        notes=(table.note,),
    )


def distribution_of(table: DecisionTable, beta: Fraction, preserve: str) -> Distribution | None:
    """What a reduct must keep; None for the blocks themselves."""
    check_choice(preserve, "--preserve", PRESERVED)
    if preserve == "blocks":
        return None
    return Distribution(preserve, beta, table.labels, len(table.classes))


def published(
    cells: Cells, distribution: Distribution | None, deadline: Deadline
) -> tuple[Criterion, Blocks]:
    """The test that blocks with different labels stay apart. Its rows are the blocks."""
    found = maximal_blocks(cells, cells.everything, deadline)
    kinds: Ints = np.arange(found.total)
    if distribution is not None:
        of_members = distribution.of_rows(found)[found.rows]
        kinds = kinds_of(fold_rows(np.bitwise_and, of_members, found.blocks, found.total))
    return Criterion(Cells(found.values(cells, range(cells.width))), kinds, deadline), found
