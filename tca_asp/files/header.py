"""Whether a table's first row names its columns, judged by what each column holds below it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import chain, filterfalse, islice, repeat, zip_longest

import numpy as np

from tca_asp.names.spelling import all_plain, plain
from tca_asp.schema.amounts import read_amounts
from tca_asp.schema.cells import LIKELY_GAPS, SURE_GAPS
from tca_asp.schema.dates import read_dates
from tca_asp.schema.marks import BLANK, mark_of
from tca_asp.schema.roles import DECISION_HEADERS, NAME_HEADER

_GAPS = {"*", *SURE_GAPS, *LIKELY_GAPS}
_PLAIN_NUMBER = re.compile(r"[-+]?\d*\.?\d+")
_TYPE_WORDS = {"string", "integer", "float", "discrete", "continuous", "nominal", "numeric"}
_ROWS_TO_OVERRULE = 5
"""With this many rows, a first one whose every cell is new overrules a format without headers."""


class FirstRow(Enum):
    HEADER = auto()
    DATA = auto()
    UNSURE = auto()


class _Sign(Enum):
    """What one cell of a row shows about that row."""

    NOTHING = auto()
    NUMBER = auto()
    """A number above numbers."""
    RECURS = auto()
    NEW = auto()
    """A text that its column, whose values repeat, does not have."""
    FOREIGN = auto()
    """Other text above numbers or marks."""


def judge_first_row(
    first: Sequence[str], rows: Sequence[Sequence[str]], *, headless: bool
) -> FirstRow:
    """`headless` says that the format usually has no header."""
    cells = list(map(plain, first))
    columns = list(_columns(rows, len(cells)))
    if not headless and not any(map(_may_fit, cells, columns)):
        return FirstRow.HEADER
    signs = Counter(map(_sign, cells, columns))
    fitting, odd = (
        signs[_Sign.NUMBER] + signs[_Sign.RECURS],
        signs[_Sign.NEW] + signs[_Sign.FOREIGN],
    )
    if headless:
        all_odd = not fitting and odd > 1 and len(rows) >= _ROWS_TO_OVERRULE
        if all_odd or (signs[_Sign.FOREIGN] and not fitting):
            return FirstRow.HEADER
        return FirstRow.UNSURE if signs[_Sign.FOREIGN] and odd >= fitting else FirstRow.DATA
    if len(cells) < 2 or not fitting or _has_a_telling_name(cells, columns, len(rows)):
        return FirstRow.HEADER
    if odd and "abc" in "".join(cell.casefold() if _is_letter(cell) else " " for cell in cells):
        return FirstRow.HEADER
    if _numbers_the_columns(cells):
        return (
            FirstRow.UNSURE
            if all(map(list.__contains__, columns[-3:], cells[-3:]))
            else FirstRow.HEADER
        )
    if signs[_Sign.FOREIGN]:
        return FirstRow.UNSURE if fitting > 2 * odd else FirstRow.HEADER
    if signs[_Sign.NUMBER] and fitting + cells.count("") == len(cells):
        return FirstRow.DATA
    # A header such as `a` may well be a value too, but seldom a whole word.
    word_recurs = any(
        len(cell) > 1 and _sign(cell, column) is _Sign.RECURS
        for cell, column in zip(cells, columns)
    )
    if signs[_Sign.NUMBER] or word_recurs:
        return FirstRow.UNSURE if fitting >= odd else FirstRow.HEADER
    return FirstRow.UNSURE if fitting > max(odd, 1) else FirstRow.HEADER


def is_second_header(
    header: Sequence[str], row: Sequence[str], rows: Sequence[Sequence[str]]
) -> bool:
    """Whether the row under the header holds units or further names, and no object."""
    cells = list(map(plain, row))
    if (
        len(cells) > 1
        and {cell.casefold() for cell in cells if cell} <= _TYPE_WORDS
        and all(cells[1:])
    ):
        return True
    signs: Counter[_Sign] = Counter()
    for sign in map(_sign, cells, _columns(rows, len(cells))):
        if len(rows) < 3 or sign in (_Sign.NUMBER, _Sign.RECURS):
            return False
        signs[sign] += 1
    gaps = sum(not cell for cell in cells)
    heads_groups = any(cell and not name.strip() for name, cell in zip(header[1:-1], cells[1:]))
    if heads_groups and signs[_Sign.NEW] + signs[_Sign.FOREIGN] > 1:
        return True
    return signs[_Sign.FOREIGN] > 1 or (signs[_Sign.FOREIGN] == 1 and 0 < gaps == len(cells) - 1)


def _columns(rows: Sequence[Sequence[str]], width: int) -> Iterator[list[str]]:
    """Each column's known cells."""
    columns = chain(zip_longest(*rows, fillvalue=BLANK), repeat(()))
    for column in islice(columns, width):
        yield list(filterfalse(_GAPS.__contains__, all_plain(column)))


def _may_fit(cell: str, column: list[str]) -> bool:
    """Whether the cell's sign can be that of data. It spares a wide table a look at every number."""
    return cell in ("?", "*") or cell in column or mark_of(cell) is not None or _are_numbers(cell)


def _sign(cell: str, column: list[str]) -> _Sign:
    if cell in ("?", "*"):
        return _Sign.RECURS
    if cell in _GAPS or not column:
        return _Sign.NOTHING
    different = list(dict.fromkeys(column))
    if all(mark_of(text) is not None for text in different):
        if mark_of(cell) in ("0", "1") and different[0][0] in "01":
            return _Sign.NUMBER
        if cell in different or (mark_of(cell) is not None and not _is_letter(cell)):
            return _Sign.RECURS
        if _are_numbers(cell) and different[0][0] in "01":
            return _Sign.NEW if len(cell) > 1 else _Sign.NOTHING
        return _Sign.NEW if mark_of(cell) is not None else _Sign.FOREIGN
    if _are_numbers(*different):
        return _Sign.NUMBER if _are_numbers(cell) else _Sign.FOREIGN
    if cell in different:
        return _Sign.RECURS
    return _Sign.NEW if len(different) <= 0.75 * len(column) else _Sign.NOTHING


def _is_letter(text: str) -> bool:
    return len(text) == 1 and text.isascii() and text.isalpha()


def _are_numbers(*texts: str) -> bool:
    """Whether the texts are all numbers, amounts or dates."""
    if not re.search(r"\d", texts[0]):
        return False
    if all(map(_PLAIN_NUMBER.fullmatch, texts)):
        return True
    # Beside a bare number, (1) is a debt and not an item of a list.
    amounts = read_amounts([*texts, "0"], None, None).numbers
    return not (np.isnan(amounts).any() and np.isnan(read_dates(texts, None).days).any())


def _has_a_telling_name(cells: list[str], columns: list[list[str]], rows: int) -> bool:
    """Whether the row has a corner above names, or a word such as `class`."""
    names_below = (
        len(columns[0]) >= 0.9 * rows and len(set(columns[0])) > max(rows / 2, 1)
    ) or rows == len(columns[0]) == 1
    if (
        not cells[0]
        and names_below
        and not any("." in cell for cell in cells if _are_numbers(cell))
    ):
        return True
    return any(
        cell not in column and mark_of(cell) is None and _is_usual_header(cell)
        for cell, column in zip(cells, columns)
    )


def _is_usual_header(text: str) -> bool:
    return bool(NAME_HEADER.fullmatch(text)) or text.casefold() in DECISION_HEADERS


def _numbers_the_columns(cells: list[str]) -> bool:
    """Whether the row is like `0,1,2` or `country,2019,2020`."""
    run = cells if cells[0].isdecimal() else cells[1:]
    if len(run) < 2 or not all(re.fullmatch(r"[0-9]{1,4}", cell) for cell in run):
        return False
    numbers = list(map(int, run))
    is_years = 1800 < numbers[0] < 2200
    return (len(run) > 2 or is_years) and numbers == list(range(numbers[0], numbers[0] + len(run)))
