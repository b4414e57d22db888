"""Which engine runs. The solvers define every result; a kernel takes over where that pays."""

from tca_asp.data.bits import Flags
from tca_asp.data.choice import Choice
from tca_asp.data.errors import TcaError
from tca_asp.data.message import Message
from tca_asp.kernels.closed_sets import has_more_than
from tca_asp.kernels.status import compiler_status

_CONCEPTS_WORTH_LOADING, _CONCEPTS_ONCE_LOADED = 30_000, 2_000
"""Starting the closed-set lister costs what the solver takes for this many cells or concepts."""
_REDUCTS_WORTH_LOADING, _REDUCTS_ONCE_LOADED = 600, 30
"""Likewise for the hitting-set lister and reducts."""
FEW_ROWS = 1_000
"""Up to here, comparing all pairs of rows costs less than testing sets of columns."""
_MANY_ROWS = 30_000
"""Past this, it costs too much even for the lister."""


class Engine(Choice):
    """Who lists the results. Functions also take its name as plain text."""

    AUTO = "auto"
    SOLVER = "solver"
    KERNEL = "kernel"


def check_possible(asked: Engine, obstacle: str | None) -> None:
    """`obstacle` says why only the solver can do a job."""
    if asked is Engine.KERNEL and obstacle:
        raise TcaError(Message("{engine:kernel} cannot be used: {}", obstacle))


def engine_for_concepts(
    asked: Engine, obstacle: str | None, matrix: Flags, cells: int, limit: int | None
) -> Engine:
    check_possible(asked, obstacle)
    if asked is not Engine.AUTO:
        return asked
    if obstacle:
        return Engine.SOLVER
    threshold = _CONCEPTS_ONCE_LOADED if compiler_status.loaded else _CONCEPTS_WORTH_LOADING
    if cells > threshold:
        return Engine.KERNEL
    if limit and limit <= threshold:
        return Engine.SOLVER
    return Engine.KERNEL if has_more_than(matrix, threshold) else Engine.SOLVER


def finds_all_clauses_first(rows: int | None) -> bool:
    """Whether a search for reducts starts from all clauses, rather than learning them."""
    return rows is not None and rows <= FEW_ROWS


def reducts_before_handover(
    asked: Engine, obstacle: str | None, rows: int | None, limit: int | None
) -> int | None:
    """After how many reducts the lister may take over from the solver; None for never."""
    quick_start = compiler_status.loaded and finds_all_clauses_first(rows)
    patience = _REDUCTS_ONCE_LOADED if quick_start else _REDUCTS_WORTH_LOADING
    soon_done = limit and limit < 2 * patience
    return patience if asked is Engine.AUTO and not obstacle and not soon_done else None


def lister_can_compare(different_rows: int) -> bool:
    return different_rows <= _MANY_ROWS
