"""Which engine runs. The solvers define every result; a kernel takes over where that pays.

The choice goes by the input and the options alone, since it decides which results a limit keeps.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from tca_asp.base.errors import Choice, TcaError
from tca_asp.base.message import Message
from tca_asp.bits.sets import word_count
from tca_asp.bits.sparse import Matrix, Sparse
from tca_asp.kernels.closed_sets import has_more_than

_CELLS_WORTH_A_KERNEL, _CONCEPTS_WORTH_A_KERNEL = 30_000, 5_000
"""Up to here the solver takes some hundredths of a second, and loading a kernel ten times that."""
_REDUCTS_WORTH_A_KERNEL = 600
"""Likewise for the hitting-set lister and reducts."""
_REDUCTS_HOWEVER_WIDE = 5
"""The solver's time for a reduct grows with the square of the width, so it gives way sooner."""
_PROPOSALS_WORTH_A_KERNEL = 150
"""Likewise for the search for the shortest reducts, and the solver's proposals."""
_WORDS_FOR_A_PROPOSAL = 500_000
"""Comparing so many words of pairs of rows takes as long as one more proposal and its test."""
LITTLE_COMPARING = 500_000
"""Up to so many words, comparing all pairs of rows costs less than testing sets of columns.
That is 1,000 rows of up to 64 columns, or 177 rows of 2,000."""
MOST_COMPARING = 450_000_000
"""Past this it costs too much even for the lister: 30,000 rows of up to 64 columns."""
MOST_CLAUSE_WORDS = 10_000_000
"""The lister needs several times the room of its clauses, so `auto` gives it at most 80 MB."""
_ROWS_QUICKLY_COMPARED, _ROWS_FOR_A_TEST = 5_000, 10
"""All pairs of the first take a tenth of a second. Testing a column costs less than comparing the
second with all others."""
_in_a_loop = ContextVar("in_a_loop", default=False)


class Engine(Choice):
    """Who lists the results. Functions also take its name as plain text."""

    AUTO = "auto"
    SOLVER = "solver"
    KERNEL = "kernel"


@contextmanager
def loop_of_jobs() -> Iterator[None]:
    """Within, `auto` means the kernel for whole listings, which are the same from either engine.

    Starting a solver would be most of the work of a small job.
    """
    outer = _in_a_loop.set(True)
    try:
        yield
    finally:
        _in_a_loop.reset(outer)


def check_possible(asked: Engine, obstacle: str | None) -> None:
    """`obstacle` says why only the solver can do a job."""
    if asked is Engine.KERNEL and obstacle:
        raise TcaError(Message("{engine:kernel} cannot be used: {}", obstacle))


def engine_for_concepts(
    asked: Engine,
    obstacle: str | None,
    matrix: Matrix,
    cells: int,
    limit: int | None,
    is_bounded: bool,
) -> Engine:
    """With `is_bounded`, the query has bounds, under which even a few concepts may be hard to find."""
    check_possible(asked, obstacle)
    if asked is not Engine.AUTO:
        return asked
    if obstacle:
        return Engine.SOLVER
    if isinstance(matrix, Sparse) or cells > _CELLS_WORTH_A_KERNEL:
        return Engine.KERNEL
    if _in_a_loop.get() and not limit:
        return Engine.KERNEL
    if limit and limit <= _CONCEPTS_WORTH_A_KERNEL and not is_bounded:
        return Engine.SOLVER
    is_large = has_more_than(matrix, _CONCEPTS_WORTH_A_KERNEL)
    return Engine.KERNEL if is_large else Engine.SOLVER


def finds_all_clauses_first(pairs: int | None, width: int) -> bool:
    """Whether a search for reducts starts from all clauses, rather than learning them."""
    return pairs is not None and pairs * word_count(width) <= LITTLE_COMPARING


def engine_for_reducts(
    asked: Engine, obstacle: str | None, pairs: int | None, width: int
) -> Engine:
    """Who starts a listing of all wanted reducts. `auto` means the solver, until it hands over."""
    in_loop = _in_a_loop.get() and asked is Engine.AUTO and not obstacle
    return Engine.KERNEL if in_loop and finds_all_clauses_first(pairs, width) else asked


def reducts_before_handover(
    asked: Engine, obstacle: str | None, width: int, limit: int | None
) -> int | None:
    """After how many reducts the lister may take over from the solver; None for never."""
    patience = max(_REDUCTS_WORTH_A_KERNEL // word_count(width) ** 2, _REDUCTS_HOWEVER_WIDE)
    soon_done = limit and limit < 2 * patience
    return patience if asked is Engine.AUTO and not obstacle and not soon_done else None


def proposals_before_handover(
    asked: Engine, obstacle: str | None, pairs: int, width: int
) -> int | None:
    """After how many proposals the kernel may take over a selective query; None for never."""
    if asked is not Engine.AUTO or obstacle:
        return None
    words = word_count(width)
    comparing = min(pairs * words, MOST_COMPARING) // _WORDS_FOR_A_PROPOSAL
    return _PROPOSALS_WORTH_A_KERNEL // words + comparing


def tests_before_comparing(rows: int, width: int) -> int:
    """How many sets of columns can be tested in a fraction of the time that all pairs would take."""
    return rows // (_ROWS_FOR_A_TEST * max(width, 1)) if rows > _ROWS_QUICKLY_COMPARED else 0


def lister_can_compare(different_pairs: int, width: int) -> bool:
    return different_pairs * word_count(width) <= MOST_COMPARING
