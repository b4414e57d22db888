"""Which engine runs. The solvers define every result; a kernel takes over where that pays."""

import time
from collections import deque

from tca_asp.data.bits import word_count
from tca_asp.data.choice import Choice
from tca_asp.data.errors import TcaError
from tca_asp.data.message import Message
from tca_asp.data.sparse import Matrix, dense
from tca_asp.kernels.closed_sets import has_more_than
from tca_asp.kernels.hitting_sets import MOST_FOR_PLAIN_PYTHON
from tca_asp.kernels.status import compiler_status

_CONCEPTS_WORTH_LOADING, _CONCEPTS_ONCE_LOADED = 30_000, 2_000
"""Starting the closed-set lister costs what the solver takes for this many cells or concepts."""
_REDUCTS_WORTH_LOADING, _REDUCTS_ONCE_LOADED = 600, 30
"""Likewise for the hitting-set lister and reducts."""
_REDUCTS_HOWEVER_WIDE = 5
"""The solver's time for a reduct grows with the square of the width, so it gives way sooner."""
_PROPOSALS_WORTH_LOADING, _PROPOSALS_ONCE_LOADED = 150, 30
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
_JOBS_OF_A_LOOP, _LOOP_SECONDS = 8, 0.5
"""So many small jobs within so long are a loop."""
_TINY_SIDE, _TINY_CELLS = 10, 1_000
"""Such a matrix has at most 1,024 closed sets, which plain Python lists before a kernel has started."""
_TINY_PAIRS = 1_000
"""Comparing so many pairs of rows takes less than starting the solver."""
_small_jobs: deque[float] = deque(maxlen=_JOBS_OF_A_LOOP)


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
    asked: Engine, obstacle: str | None, matrix: Matrix, cells: int, limit: int | None
) -> Engine:
    check_possible(asked, obstacle)
    if asked is not Engine.AUTO:
        return asked
    if obstacle:
        return Engine.SOLVER
    threshold = _CONCEPTS_ONCE_LOADED if compiler_status.loaded else _CONCEPTS_WORTH_LOADING
    if cells > threshold:
        return Engine.KERNEL
    if is_one_of_many() and (is_tiny(matrix) or compiler_status.loaded):
        return Engine.KERNEL
    if limit and limit <= threshold:
        return Engine.SOLVER
    return Engine.KERNEL if has_more_than(dense(matrix), threshold) else Engine.SOLVER


def is_tiny(matrix: Matrix) -> bool:
    return min(matrix.shape) <= _TINY_SIDE and matrix.size <= _TINY_CELLS


def is_one_of_many() -> bool:
    """Note a small job, and say if it is one of a loop, whose time would go into starting solvers."""
    _small_jobs.append(time.monotonic())
    return len(_small_jobs) == _JOBS_OF_A_LOOP and _small_jobs[-1] - _small_jobs[0] < _LOOP_SECONDS


def finds_all_clauses_first(pairs: int | None, width: int) -> bool:
    """Whether a search for reducts starts from all clauses, rather than learning them."""
    return pairs is not None and pairs * word_count(width) <= LITTLE_COMPARING


def engine_for_reducts(
    asked: Engine, obstacle: str | None, pairs: int | None, width: int
) -> Engine:
    """Who starts a listing of all wanted reducts. `auto` means the solver, until it hands over."""
    tiny = pairs is not None and pairs <= _TINY_PAIRS and width <= MOST_FOR_PLAIN_PYTHON
    if asked is Engine.AUTO and not obstacle and tiny and is_one_of_many():
        return Engine.KERNEL
    return asked


def reducts_before_handover(
    asked: Engine, obstacle: str | None, pairs: int | None, width: int, limit: int | None
) -> int | None:
    """After how many reducts the lister may take over from the solver; None for never."""
    quick_start = compiler_status.loaded and finds_all_clauses_first(pairs, width)
    patience = _REDUCTS_ONCE_LOADED if quick_start else _REDUCTS_WORTH_LOADING
    patience = max(patience // word_count(width) ** 2, _REDUCTS_HOWEVER_WIDE)
    soon_done = limit and limit < 2 * patience
    return patience if asked is Engine.AUTO and not obstacle and not soon_done else None


def proposals_before_handover(
    asked: Engine, obstacle: str | None, pairs: int | None, width: int
) -> int | None:
    """After how many proposals the kernel may take over a selective query; None for never."""
    if asked is not Engine.AUTO or obstacle or pairs is None:
        return None
    words = word_count(width)
    patience = _PROPOSALS_ONCE_LOADED if compiler_status.loaded else _PROPOSALS_WORTH_LOADING
    return patience // words + min(pairs * words, MOST_COMPARING) // _WORDS_FOR_A_PROPOSAL


def tests_before_comparing(rows: int, width: int) -> int:
    """How many sets of columns can be tested in a fraction of the time that all pairs would take."""
    return rows // (_ROWS_FOR_A_TEST * max(width, 1)) if rows > _ROWS_QUICKLY_COMPARED else 0


def lister_can_compare(different_pairs: int, width: int) -> bool:
    return different_pairs * word_count(width) <= MOST_COMPARING
