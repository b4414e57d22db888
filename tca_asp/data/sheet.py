"""A table as it was saved, before any cell is given a meaning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tca_asp.data import limits
from tca_asp.data.bits import Flags, Ints
from tca_asp.data.names import handles, tidy

TEXT = np.dtypes.StringDType()
FEW_TEXTS = 4096
"""Past this many different texts a column is stored cell by cell, since sharing saves nothing."""
_PLAIN_DECIMAL = re.compile(r"\s*-?(?:0\.\d+|\d+\.(?:\d\d?|\d{4,}))\s*")
"""A number whose point cannot be a thousands mark."""
_GAPS = dict.fromkeys(("", "?", "NA"), "nan")


@dataclass(frozen=True)
class RawColumn:
    """Row `r` holds `cells[codes[r]]`. The cells are text, or floats with NaN for missing."""

    name: str
    cells: NDArray[Any]
    codes: Ints
    nominal: bool = False
    """The source declares categories: `NA` is one of them, and numbers are not discretised."""

    def take(self, rows: Ints | Flags) -> "RawColumn":
        used, codes = compact(self.codes[rows], len(self.cells))
        return replace(self, cells=self.cells[used], codes=codes)

    def texts(self) -> list[str]:
        """Each row's cell as text."""
        if self.cells.dtype == TEXT:
            cells = list(map(tidy, self.cells.tolist()))
        else:
            cells = list(map(number_text, self.cells.tolist()))
        return [cells[code] for code in self.codes.tolist()]


@dataclass(frozen=True)
class Sheet:
    """Named columns of equal length. `objects` names the rows if the source does."""

    columns: tuple[RawColumn, ...]
    size: int
    objects: tuple[str, ...] | None = None
    origin: str = ""
    """How the file was read, for the note."""
    decimal: str | None = None
    """`comma` where the source suggests that `1,234` is a fraction."""
    row_labels: tuple[str, ...] | None = None
    """The source's own row numbers, which name the objects if no column does."""

    def __post_init__(self) -> None:
        names = [tidy(column.name) for column in self.columns]
        limits.check_names(names)
        renamed = (
            replace(column, name=handle if name else "")
            for column, name, handle in zip(self.columns, names, handles(names))
        )
        object.__setattr__(self, "columns", tuple(renamed))

    @classmethod
    def from_rows(cls, names: Sequence[str], rows: Iterable[Sequence[str]]) -> "Sheet":
        """Gather rows, each as long as `names`, a few thousand cells at a time."""
        limits.check_cells(1, len(names))
        builders = [ColumnBuilder() for _ in names]
        source, size = iter(rows), 0
        while chunk := list(islice(source, 512)):
            size += len(chunk)
            limits.check_cells(size, len(names))
            for builder, cells in zip(builders, zip(*chunk)):
                builder.add(cells)
        columns = [builders.pop().column(name) for name in reversed(names)]
        return cls(tuple(reversed(columns)), size)

    def title(self, at: int) -> str:
        """A column's name, or one made from its place if its header is blank."""
        return self.columns[at].name or f"c{at + 1}"

    def with_names_column(self) -> "Sheet":
        """The sheet with its objects' names, if it has them apart, as a first column."""
        if self.objects is None:
            return self
        names = RawColumn("", np.array(self.objects, TEXT), np.arange(self.size), nominal=True)
        return replace(self, columns=(names, *self.columns), objects=None)

    def rows(self) -> Iterator[Sequence[str]]:
        """The header, and then every row."""
        columns = self.with_names_column().columns
        yield [column.name for column in columns]
        yield from zip(*(column.texts() for column in columns))

    def take(self, rows: Ints) -> "Sheet":
        objects, labels = (
            names and tuple(names[row] for row in rows.tolist())
            for names in (self.objects, self.row_labels)
        )
        columns = tuple(column.take(rows) for column in self.columns)
        return replace(self, columns=columns, size=len(rows), objects=objects, row_labels=labels)


class ColumnBuilder:
    """Collects the cells of one column: each different text once while there are few, and from
    then on cell by cell, as floats while they are plainly decimal numbers."""

    def __init__(self) -> None:
        self._shared: dict[str, int] = defaultdict(count().__next__)
        self._codes: list[Ints] = [np.zeros(0, np.int32)]
        self._parts: list[NDArray[Any]] = []

    def add(self, cells: Sequence[str]) -> None:
        if len(self._shared) <= FEW_TEXTS:
            codes = map(self._shared.__getitem__, cells)
            self._codes.append(np.fromiter(codes, np.int32, len(cells)))
            return
        if not self._parts:
            texts = list(self._shared)
            numbers = _floats(texts) if any(map(_PLAIN_DECIMAL.fullmatch, texts)) else None
            self._parts.append(np.array(texts, TEXT) if numbers is None else numbers)
        if self._parts[0].dtype != TEXT:
            if (numbers := _floats(cells)) is not None:
                self._parts.append(numbers)
                return
            self._parts = [
                np.array([*map(number_text, part.tolist())], TEXT) for part in self._parts
            ]
        self._parts.append(np.array(cells, TEXT))

    def column(self, name: str) -> RawColumn:
        cells = np.concatenate(self._parts or [np.array(list(self._shared), TEXT)])
        codes = np.concatenate([*self._codes, np.arange(len(self._shared), len(cells))])
        return RawColumn(name, cells, narrowed(codes, len(cells)))


def _floats(cells: Sequence[str]) -> NDArray[Any] | None:
    """The cells as numbers, with NaN for the usual marks of a gap; None if any is something else."""
    try:
        numbers = np.fromiter(map(float, map(_GAPS.get, cells, cells)), np.float64, len(cells))
    except ValueError:
        return None
    return None if np.isinf(numbers).any() else numbers


def narrowed(codes: Ints, values: int) -> Ints:
    """The codes in the smallest signed type that holds one value more."""
    return codes.astype(np.min_scalar_type(-values - 2))


def compact(codes: Ints, values: int) -> tuple[Ints, Ints]:
    """The codes that occur, and all codes renumbered to count only those."""
    used = np.bincount(codes, minlength=values) > 0
    return np.flatnonzero(used), narrowed(np.cumsum(used) - 1, values)[codes]


def number_text(number: float) -> str:
    """One spelling for each number: `2` for 2.0, and `?` for NaN."""
    return "?" if number != number else repr(number + 0.0).removesuffix(".0")
