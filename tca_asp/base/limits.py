"""The stated limits. Each is checked before the memory that it guards is taken."""

from collections.abc import Iterable

from tca_asp.base.errors import TooLarge, quoted
from tca_asp.base.message import Message

FILE_BYTES = 1 << 30
CELLS = 250_000_000
COLUMNS = 100_000
NAME_LENGTH = 1_000
XML_BYTES = 100 << 20
WORKBOOK_BYTES = 500 << 20
BLOCK_MEMBERSHIPS = 5_000_000
CLASS_COUNTS = 100_000_000
GROUND_CELLS = 5_000_000
PROGRAM_BYTES = 20 << 20
SOLVER_BYTES, SOLVER_BYTES_FOR_A_CELL = 1 << 30, 500
LISTING = 1_000_000
RESULT_BYTES = 2 << 30


def most_results(words: int) -> int:
    """How many results of so many words fit in memory: twice over, with their order and a number."""
    return RESULT_BYTES // (16 * words + 24)


def solver_bytes(cells: int) -> int:
    """The memory for a user's program on a context of so many cells."""
    return SOLVER_BYTES + SOLVER_BYTES_FOR_A_CELL * cells


def check_cells(rows: int, columns: int) -> None:
    if max(rows, 1) * max(columns, 1) > CELLS:
        raise TooLarge(f"{rows:,} rows by {columns:,} columns is past the limit of {CELLS:,} cells")
    if columns > COLUMNS:
        raise TooLarge(f"{columns:,} columns is past the limit of {COLUMNS:,}")


def check_dense(rows: int, columns: int) -> None:
    """For a job that needs every cell of a sparse context."""
    if rows * columns > CELLS:
        template = (
            "this job needs all {:,} by {:,} cells, which is past the limit of {:,}; keep some "
            "attributes with {only}, or list concepts with {kind:classical} and only plain bounds, "
            "such as {min_support:N}"
        )
        raise TooLarge(Message(template, rows, columns, CELLS))


def check_names(names: Iterable[str]) -> None:
    longest = max(names, key=len, default="")
    if len(longest) > NAME_LENGTH:
        raise TooLarge(
            f"the name {quoted(longest)} is past the limit of {NAME_LENGTH:,} characters"
        )
