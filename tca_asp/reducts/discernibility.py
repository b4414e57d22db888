"""The discernibility matrix of the blocks, and its function."""

from dataclasses import dataclass

import numpy as np

from tca_asp.data.bits import Words, sizes, sort_order, unpack
from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TooLarge
from tca_asp.data.exact import Number
from tca_asp.data.message import Message
from tca_asp.data.results import Result
from tca_asp.reducts.criteria import preserved
from tca_asp.reducts.published import between_blocks
from tca_asp.rough.approximation import exact_beta

MOST_MATRIX_BLOCKS = 500
Columns = tuple[str, ...]


@dataclass(frozen=True, kw_only=True, eq=False)
class Discernibility(Result):
    """A discernibility function, and perhaps the matrix that it came from."""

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
    """The discernibility function of the published method, and its matrix.

    For each two blocks with different labels, a clause holds the columns that tell them apart.
    Without `*` the function's minimal models are the reducts. With `*` they need not be.

    Args:
        data, beta, preserve: As for `find_reducts`.
        matrix: Whether to give the matrix too, which is limited to 500 blocks.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from tca_asp import read_table
    >>> discernibility(read_table("example:cars"), 0.7).function
    (('S',), ('X',))
    """
    table, deadline = as_table(data), Deadline(timeout)
    truth = preserved(preserve).criterion(table, exact_beta(beta), deadline)
    criterion, found = between_blocks(truth, deadline)
    names = np.array(table.attributes, object)

    def named(sets: Words) -> tuple[Columns, ...]:
        return tuple(tuple(names[flags]) for flags in unpack(sets, len(names)))

    blocks = entries = None
    if matrix:
        if found.total > MOST_MATRIX_BLOCKS:
            raise TooLarge(
                Message(
                    "a matrix of {:,} blocks is past the limit of {}; use {matrix:False} for the "
                    "function alone",
                    found.total,
                    MOST_MATRIX_BLOCKS,
                )
            )
        numbers, rows = found.listed()
        order = np.array(numbers, int)
        blocks = tuple(tuple(table.objects[row] for row in block) for block in rows)
        apart = criterion.cells.disagreement(order[:, None], order[None])
        apart[criterion.groups[order, None] == criterion.groups[None, order]] = 0
        entries = tuple(named(row[:at]) for at, row in enumerate(apart))
    function = criterion.all_clauses(deadline)
    return Discernibility(
        attributes=table.attributes,
        function=named(function[sort_order(function, len(names), sizes(function))]),
        blocks=blocks,
        matrix=entries,
        notes=(table.note,),
    )
