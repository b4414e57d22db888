"""A table as it was saved, before any cell is given a meaning."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from tca_asp.base import limits
from tca_asp.bits.sets import Flags, Ints
from tca_asp.names.names import handles
from tca_asp.names.spelling import tidy

TEXT = np.dtypes.StringDType()
FEW_TEXTS = 4096
"""Past this many different texts a column is stored cell by cell, since sharing saves nothing."""
_ROWS_AT_A_TIME = 512

DateOrder = Literal["day-first", "month-first"]


@dataclass(frozen=True)
class Declared:
    """What the source itself says of a column. None leaves a question to the schema."""

    type: Literal["category", "text", "number"] | None = None
    """`category` if the source lists the values, so that each spelling is one; else `text`."""
    role: Literal["condition", "decision", "other"] | None = None
    order: tuple[str, ...] | None = None
    """The categories from least to greatest. If it is empty, not even numbers have an order."""
    dates: DateOrder | None = None
    lower_is_better: bool = False
    """The column is a cost: its least value is the best."""


@dataclass(frozen=True)
class RawColumn:
    """Row `r` holds `cells[codes[r]]`: text as it was written, or floats with NaN for a gap."""

    name: str
    cells: NDArray[Any]
    codes: Ints
    declared: Declared = Declared()
    fault: str | None = None
    """What is wrong with the column. It is an error only for a job that uses the column."""

    def take(self, rows: Ints | Flags) -> "RawColumn":
        used, codes = compact(self.codes[rows], len(self.cells))
        return replace(self, cells=self.cells[used], codes=codes)

    def spellings(self) -> list[str]:
        """`cells` as text."""
        cells: list[Any] = self.cells.tolist()
        return cells if self.cells.dtype == TEXT else list(map(number_text, cells))

    def texts(self) -> list[str]:
        """Each row's cell as text."""
        cells = list(map(tidy, self.spellings()))
        return [cells[code] for code in self.codes.tolist()]

    def is_blank(self) -> bool:
        return len(self.cells) < FEW_TEXTS and not "".join(self.spellings()).strip()


@dataclass(frozen=True)
class Sheet:
    """Named columns of equal length. `objects` names the rows if the source does."""

    columns: tuple[RawColumn, ...]
    size: int
    objects: tuple[str, ...] | None = None
    origin: str = ""
    """How the file was read, for the note."""
    row_labels: tuple[str, ...] | None = None
    """The source's own row numbers, which name the objects if no column does."""
    headless: bool = False
    """The file has no header, so the columns' names say nothing."""
    class_is_last: bool = False
    """The format's custom puts the decision last, which only a name such as `class` overrules."""
    decimal: str | None = None
    """`comma` where the source suggests that `1,234` is a fraction."""
    na: tuple[str, ...] = ()
    """The format's own spellings of a missing cell."""
    missing: str | None = None
    """The reading of missing cells that the format prescribes."""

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
        while chunk := list(islice(source, _ROWS_AT_A_TIME)):
            size += len(chunk)
            limits.check_cells(size, len(names))
            for builder, cells in zip(builders, zip(*chunk)):
                builder.add(cells)
        columns = [builders.pop().column(name) for name in reversed(names)]
        return cls(tuple(reversed(columns)), size)

    @property
    def titles(self) -> list[str]:
        """The columns' names, with one made from its place for each blank header."""
        return handles([column.name or f"c{at}" for at, column in enumerate(self.columns, 1)])

    def declaring(self, declarations: Iterable[Declared]) -> "Sheet":
        columns = (replace(raw, declared=each) for raw, each in zip(self.columns, declarations))
        return replace(self, columns=tuple(columns))

    def without_unused_columns(self) -> "Sheet":
        """The sheet without the columns that have neither a header nor a cell."""
        used = (raw for raw in self.columns if raw.name or not raw.is_blank())
        return replace(self, columns=tuple(used))

    def with_names_column(self) -> "Sheet":
        """The sheet with its objects' names, if it has them apart, as a first column."""
        if self.objects is None:
            return self
        names = RawColumn(
            "", np.array(self.objects, TEXT), np.arange(self.size), Declared("category")
        )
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
    then on cell by cell."""

    def __init__(self) -> None:
        self._shared: dict[str, int] = defaultdict(count().__next__)
        self._codes: list[Ints] = [np.zeros(0, np.int32)]
        self._unshared: list[NDArray[Any]] = []

    def add(self, cells: Sequence[str]) -> None:
        if len(self._shared) <= FEW_TEXTS:
            codes = map(self._shared.__getitem__, cells)
            self._codes.append(np.fromiter(codes, np.int32, len(cells)))
        else:
            self._unshared.append(np.array(cells, TEXT))

    def column(self, name: str) -> RawColumn:
        cells = np.concatenate([np.array(list(self._shared), TEXT), *self._unshared])
        codes = np.concatenate([*self._codes, np.arange(len(self._shared), len(cells))])
        return RawColumn(name, cells, narrowed(codes, len(cells)))


def default_names(count: int, prefix: str = "") -> tuple[str, ...]:
    return tuple([f"{prefix}{number}" for number in range(1, count + 1)])


def narrowed(codes: Ints, values: int) -> Ints:
    """The codes in the smallest signed type that holds two values more."""
    return codes.astype(np.min_scalar_type(-values - 3))


def compact(codes: Ints, values: int) -> tuple[Ints, Ints]:
    """The codes that occur, and all codes renumbered to count only those."""
    used = np.bincount(codes, minlength=values) > 0
    return np.flatnonzero(used), narrowed(np.cumsum(used) - 1, values)[codes]


def number_text(number: float) -> str:
    """One spelling for each number: `2` for 2.0, and `?` for NaN."""
    return "?" if number != number else repr(number + 0.0).removesuffix(".0")
