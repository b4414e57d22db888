"""The schema: all that was settled about a table's columns, and the columns that it gives."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from tca_asp.base.errors import Choice, counted
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Floats, Ints
from tca_asp.schema.amounts import NO_UNIT
from tca_asp.schema.dates import date_text
from tca_asp.schema.marks import BLANK
from tca_asp.schema.sheet import DateOrder, narrowed, number_text

STAR = -1
"""The code of `*`: don't care."""
MISSING = -2
"""The code of `?`, empty and NA cells. Where a job keeps this code, it means lost."""


class Role(Choice):
    NAMES = "names"
    CONDITION = "condition"
    DECISION = "decision"
    LEFT_OUT = "left out"


class CellType(Choice):
    YES_NO = "yes/no"
    CATEGORY = "category"
    NUMBER = "number"
    DATE = "date"
    EMPTY = "empty"
    """No cell is known."""
    UNREAD = "text"
    """The column names the objects or is left out, so its cells need no meaning."""


@dataclass(frozen=True)
class ColumnSchema:
    """How to read one column's cells, in this table and in new rows."""

    name: str
    type: CellType = CellType.UNREAD
    role: Role = Role.CONDITION
    values: Sequence[str] = ()
    """What the codes stand for: categories, numbers or intervals."""
    gaps: tuple[str, ...] = ()
    """The spellings of a missing cell."""
    marks: dict[str, bool] = field(default_factory=dict)
    """For yes/no: what each mark says."""
    truth: tuple[bool, ...] | None = None
    """For yes/no: what each value says."""
    exact: bool = False
    """For categories: `Sunny` is not `sunny`."""
    ordered: bool = False
    """The values go from least to greatest."""
    order: tuple[str, ...] = ()
    """For categories with a stated order: all its values, also those that no row has."""
    levels: Sequence[float] | None = None
    """For numbers and dates that are not cut: the number of each value."""
    cuts: tuple[float, ...] | None = None
    """For those that are: the upper ends of all intervals but the last."""
    cut_by: str | None = None
    """`given`, or the method that learns the cuts."""
    decimal: str | None = None
    unit: str = NO_UNIT
    dates: DateOrder | None = None
    why_role: str = ""
    why_type: str = ""
    lower_is_better: bool = False
    """The source declares the column a cost. The values still go from least to greatest."""

    @property
    def crosses(self) -> bool:
        """Whether a blank says no."""
        return BLANK in self.marks

    @property
    def upper_ends(self) -> Sequence[str]:
        """For ordered values: what each but the last is at most, as text."""
        return self.values[:-1] if self.cuts is None else tuple(map(self.written, self.cuts))

    def written(self, number: float) -> str:
        """A number of this column as text."""
        text = date_text(number) if self.type is CellType.DATE else number_text(number)
        return self.unit.replace(NO_UNIT, text)


@dataclass(frozen=True)
class Schema:
    """Every column of a table, in its order, and the reading of missing cells."""

    columns: tuple[ColumnSchema, ...]
    missing: str
    """For jobs on a decision table: `value`, `lost` or `dont-care`."""
    why_missing: str

    def absences(self, roles: Collection[Role]) -> dict[str, str]:
        """For each column with one of these roles, why a user does not find it among the others."""
        columns = (column for column in self.columns if column.role in roles)
        return {
            column.name: Message("its role is {} ({})", column.role, column.why_role)
            for column in columns
        }


@dataclass(frozen=True)
class Column:
    """A column as read: each row's code is a position in `values`, `STAR` or `MISSING`."""

    schema: ColumnSchema
    codes: Ints
    measured: Floats | None = None
    """Until numbers are cut or made values: the number of each code. Codes may share one."""

    @property
    def name(self) -> str:
        return self.schema.name

    @property
    def values(self) -> Sequence[str]:
        return self.schema.values

    def numbers(self) -> Floats:
        """Each row's number, or NaN. No is 0 and yes 1, and a category or an interval its code."""
        schema, meanings = self.schema, self.measured
        if meanings is None:
            meanings = np.asarray(schema.levels or schema.truth or range(len(self.values)), float)
        return np.append(meanings, [np.nan, np.nan])[self.codes]

    def settling(self, **facts: Any) -> "Column":
        """The column with more of its schema settled."""
        return replace(self, schema=replace(self.schema, **facts))

    def recoded(self, new_codes: Ints, values: Sequence[str], **facts: Any) -> "Column":
        """The column with code `c` turned into `new_codes[c]`, a position in `values`."""
        table = code_table(new_codes, len(values))
        return Column(replace(self.schema, values=values, **facts), table.take(self.codes))

    def take(self, rows: Ints | Flags) -> "Column":
        return replace(self, codes=self.codes[rows])

    def without_unused(self) -> "Column":
        """The column without the categories and numbers that no row has."""
        if self.schema.type is CellType.YES_NO:
            return self
        size = len(self.values if self.measured is None else self.measured)
        used = np.bincount(self.codes[self.codes >= 0], minlength=size) > 0
        codes = code_table(np.cumsum(used) - 1, size)[self.codes]
        if self.measured is not None:
            return Column(self.schema, codes, self.measured[used])
        values = tuple(value for value, kept in zip(self.values, used) if kept)
        return Column(replace(self.schema, values=values), codes)

    def resolved(self, reading: str) -> "Column":
        """The column under a reading of missing cells. `MISSING` remains only if it means lost."""
        absent = self.codes == MISSING
        if reading == "lost" or not absent.any():
            return self
        if reading == "dont-care":
            return replace(self, codes=np.where(absent, STAR, self.codes))
        codes = np.where(absent, len(self.values), self.codes)
        return Column(replace(self.schema, values=(*self.values, "?")), codes)


def code_table(codes: Ints | Sequence[int], values: int) -> Ints:
    """New codes for so many values, to be indexed by old ones: `STAR` and `MISSING` stay."""
    unknown = narrowed(np.array([MISSING, STAR]), values)
    return np.append(np.asarray(codes, unknown.dtype), unknown)


def missing_note(columns: Sequence[Column], missing_as: str, star_as: str) -> list[str]:
    """Says how many cells are missing or `*`, and how they were read."""
    notes = []
    for code, noun, reading in [(MISSING, "missing cell", missing_as), (STAR, "* cell", star_as)]:
        if cells := sum(int(np.count_nonzero(column.codes == code)) for column in columns):
            notes.append(f"{counted(cells, noun)} read as {reading}")
    return notes
