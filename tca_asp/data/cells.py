"""What cells mean: missing, don't care, yes or no, a number, or a category."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tca_asp.data import limits
from tca_asp.data.bits import Flags, Floats, Ints
from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.names import tidy
from tca_asp.data.sheet import FEW_TEXTS, TEXT, RawColumn, narrowed, number_text

STAR = -1
"""The code of `*`: don't care."""
MISSING = -2
"""The code of `?`, empty and NA cells. Where a job keeps this code, it means lost."""

_ABSENT = ["?", "", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NaT", "<NA>"]
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|REF!|VALUE!|NAME\?|NUM!|NULL!)")
_CROSSES = {"x", "×", "✓", "✔", "√", "☑", "✅", "+"}
_YES = _CROSSES | {"1", "1.0", "1,0", "1.00", "true", "yes", "y", "t", "是", "wahr", "vrai"}
_NO = {
    "0",
    "0.0",
    "0,0",
    "0.00",
    "false",
    "no",
    "n",
    "f",
    ".",
    "-",
    "✗",
    "✘",
    "❌",
    "否",
    "falsch",
    "faux",
}
_EXPONENT = r"(?:[eE][-+]?\d{1,3})?"
_NUMBERS = {
    # A leading zero, as in 007, marks a code, and more than 15 digits would be rounded.
    style: re.compile(
        rf"[-+−]?(?:(?:0|[1-9]\d{{0,14}}|[1-9]\d{{0,2}}(?:[{groups} '\xa0\u202f]\d{{3}}){{1,4}})"
        rf"(?:[{point}]\d*)?|[{point}]\d+){_EXPONENT}",
        re.ASCII,
    )
    for style, point, groups in [("point", ".", ","), ("comma", ",", ".")]
}
_NARROW = str.maketrans("０１２３４５６７８９．－", "0123456789.-")
_PLAIN = {
    "point": str.maketrans("−", "-", ", '\xa0\u202f"),
    "comma": str.maketrans("−,", "-.", ". '\xa0\u202f"),
}


@dataclass(frozen=True)
class Column:
    """A column of categories: each row's code is a position in `values`, `STAR` or `MISSING`."""

    name: str
    values: tuple[str, ...]
    codes: Ints
    truth: tuple[bool, ...] | None = None
    """For a yes/no column, what each value says."""
    crosses: bool = False
    """A yes/no column in which a blank says no."""
    levels: Floats | None = None
    """For a numeric column, the number of each code. Codes may share one while `values` is empty."""
    cuts: tuple[float, ...] | None = None
    """For a discretised column, the upper ends of all its intervals but the last."""

    def numbers(self) -> Floats:
        """Each row's number, or NaN."""
        assert self.levels is not None
        return np.append(self.levels, [np.nan, np.nan])[self.codes]

    def as_categories(self) -> "Column":
        """The column with each different number as a value, in rising order."""
        if self.levels is None or self.values:
            return self
        levels, ranks = np.unique(self.levels, return_inverse=True)
        values = tuple(map(number_text, levels.tolist()))
        return replace(self.recoded(ranks, values), levels=levels)

    def recoded(self, new_codes: Ints, values: Sequence[str]) -> "Column":
        """The column with code `c` turned into `new_codes[c]`."""
        table = narrowed(np.append(new_codes, [MISSING, STAR]), len(values))
        return replace(self, values=tuple(values), codes=table[self.codes])


@dataclass(frozen=True)
class Spelling:
    """How a sheet writes its cells, where the cells themselves cannot tell."""

    na: Collection[str] = ()
    decimal: str | None = None
    """The user's word on the decimal mark."""
    likely_decimal: str | None = None
    """The source's hint, which settles only `1,234`."""


def read_column(raw: RawColumn, spelling: Spelling) -> Column:
    """Give every cell of a column its meaning."""
    cells, marks = marked_cells(raw, spelling)
    known = marks == 0
    positions = narrowed(np.where(known, np.cumsum(known) - 1, marks), len(cells))
    column = Column(raw.name, (), positions[raw.codes])
    if cells.dtype != TEXT:
        if not np.isin(cells[known], (0, 1)).all():
            return replace(column, levels=cells[known])
        cells = np.where(cells == 1, "1", "0").astype(TEXT)
    present = cells[known]
    if len(present) <= FEW_TEXTS and _is_yes_no(present.tolist()):
        return _yes_no_column(raw, column, cells, present.tolist())
    numbers = read_numbers(
        raw.name, present, Spelling(decimal="point") if raw.nominal else spelling
    )
    # Declared categories are numbers only if that changes no spelling: 1.1 is not 1.10.
    respelt = raw.nominal and list(map(number_text, numbers.tolist())) != present.tolist()
    if len(present) and not np.isnan(numbers).any() and not respelt:
        return replace(column, levels=numbers)
    if not raw.nominal:
        _refuse_stray_text(raw.name, present, numbers)
    texts = list(map(tidy, present.tolist()))
    order = {text: code for code, text in enumerate(dict.fromkeys(texts))}
    limits.check_names(order)
    return column.recoded(np.array([order[text] for text in texts], np.int32), list(order))


def marked_cells(raw: RawColumn, spelling: Spelling) -> tuple[NDArray[Any], Ints]:
    """The cells without outer spaces, and for each `STAR`, `MISSING`, or 0 for a value."""
    if raw.cells.dtype != TEXT:
        absent = np.isnan(raw.cells)
        for text in filter(_NUMBERS["point"].fullmatch, spelling.na):
            absent |= raw.cells == float(text.translate(_PLAIN["point"]))
        return raw.cells, np.where(absent, MISSING, 0)
    cells = np.strings.strip(raw.cells)
    tokens = [*(_ABSENT[:2] if raw.nominal else _ABSENT), *spelling.na]
    # Only short cells can be marks, which spares a long numeric column most comparisons.
    short = np.flatnonzero(np.strings.str_len(cells) <= max(map(len, tokens)))
    texts = cells[short].tolist()
    codes = {text for text in texts if len(text) == 2 and text.isalpha() and text.isupper()}
    others = set(texts) - codes - {*tokens, "*"}
    if len(codes) > 1 and not others and len(short) == len(cells) and "NA" not in spelling.na:
        tokens = [token for token in tokens if token != "NA"]  # Namibia, or North America
    meanings = {"*": STAR} | dict.fromkeys(tokens, MISSING)
    marks = np.zeros(len(cells), np.int8)
    marks[short] = [meanings.get(text, 0) for text in texts]
    return cells, marks


def truth_of(text: str) -> bool | None:
    """What a cell of a yes/no column says, if it is one of the known spellings."""
    word = text.casefold()
    return True if word in _YES else False if word in _NO else None


def _is_yes_no(texts: list[str]) -> bool:
    words = {text.casefold() for text in texts}
    # Single letters are also plain categories, so they count only beside their own partner.
    letters = words & {"x", "y", "n", "t", "f"}
    paired = letters <= {"x"} or letters <= {"y", "n"} or letters == {"t", "f"}
    # A dash says no beside crosses; beside anything else it may as well mean missing.
    return bool(words) and words <= (_CROSSES | {"-"} if "-" in words else _YES | _NO) and paired


def _yes_no_column(raw: RawColumn, column: Column, cells: NDArray[Any], texts: list[str]) -> Column:
    says = [bool(truth_of(text)) for text in texts]
    blank: Flags = cells == ""
    if all(says) and (blank.any() or texts[0].casefold() in _CROSSES):
        codes = np.where(blank[raw.codes], 1, np.minimum(column.codes, 0))
        return Column(raw.name, ("yes", "no"), narrowed(codes, 2), (True, False), crosses=True)
    spellings: dict[bool, str] = {}
    for text, yes in zip(texts, says):
        spellings.setdefault(yes, text[0] if text[0] in "01" else text)
    truth = tuple(spellings)
    recoded = column.recoded(np.array([truth.index(yes) for yes in says]), [*spellings.values()])
    return replace(recoded, truth=truth)


def read_numbers(name: str, texts: NDArray[Any], spelling: Spelling) -> Floats:
    """The number that each text spells, or NaN, under the one decimal mark that fits the column."""
    if len(texts) > FEW_TEXTS and spelling.decimal != "comma":
        sample = texts[:FEW_TEXTS].tolist()
        if all(_NUMBERS["point"].fullmatch(text) for text in sample):
            try:
                numbers: Floats = texts.astype(np.float64)
                return np.where(np.isfinite(numbers), numbers, np.nan)
            except ValueError:
                pass  # Some cell is no plain number: the general way below finds which.
    cells = texts.tolist()
    if spelling.decimal:
        return _parse(cells, spelling.decimal)
    point = _parse(cells, "point")
    example = next((text for text in cells if "," in text), None)
    if example is None and spelling.likely_decimal == "comma":
        example = next((text for text in cells if "." in text), None)
    if example is None:
        return point
    comma = _parse(cells, "comma")
    misses = int(np.isnan(point).sum()) - int(np.isnan(comma).sum())
    if (
        misses == 0
        and not np.isnan(point).any()
        and not (spelling.likely_decimal and "," in example)
    ):
        raise TcaError(
            f"column {quoted(name)}: {quoted(example)} can be a fraction or thousands; "
            "say which with --decimal comma or --decimal point"
        )
    return comma if misses > 0 or (misses == 0 and "," in example) else point


def _parse(texts: list[str], style: str) -> Floats:
    spells, plain = _NUMBERS[style].fullmatch, _PLAIN[style]
    texts = [text.translate(_NARROW) for text in texts]
    numbers = np.array([float(text.translate(plain)) if spells(text) else np.nan for text in texts])
    return np.where(np.isfinite(numbers), numbers, np.nan)


def _refuse_stray_text(name: str, texts: NDArray[Any], numbers: Floats) -> None:
    """Measurements with a stray `n.a.` must not quietly become a category for each number."""
    stray = set(texts[np.isnan(numbers)].tolist())
    found = np.unique(numbers[~np.isnan(numbers)], return_counts=True)[0]
    measured = len(found) > 20 or (len(found) > 2 * len(stray) and (found % 1).any())
    few = measured and len(stray) <= 3 and not any(text.isdigit() for text in stray)
    for example in sorted(stray if few else filter(_SPREADSHEET_ERROR.fullmatch, stray)):
        raise TcaError(
            f"column {quoted(name)} holds {'numbers and also' if few else 'the error'} "
            f"{quoted(example)}; mend that cell, or give --na {quoted(example)} if it means missing"
        )
