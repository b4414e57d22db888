"""Decision tables: many-valued conditions and a decision, with `*` and `?`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import Any, Unpack

import numpy as np

from tca_asp.data.bits import Ints
from tca_asp.data.categories import categorise, missing_note
from tca_asp.data.cells import MISSING, STAR, Column, read_column
from tca_asp.data.display import Displayed
from tca_asp.data.errors import counted
from tca_asp.data.frames import checked_names, to_sheet
from tca_asp.data.names import NameList, Names
from tca_asp.data.partitions import by_appearance
from tca_asp.data.roles import Roles, TableOptions, assign_roles, spelling_of
from tca_asp.data.sheet import Sheet


class DecisionTable(Displayed):
    """Objects described by condition columns and classified by decision columns.

    `data` is a data frame, a mapping of columns or a two-dimensional array. Without `decision`,
    the column named class, decision or target is taken, else the last. Rows without a decision
    are set aside. See `TableOptions` for the other keywords.

    >>> table = DecisionTable({"fever": ["high", "*", "low"], "flu": ["yes", "yes", "no"]})
    >>> table.attributes, table.classes
    (('fever',), ('yes', 'no'))
    """

    def __init__(
        self,
        data: Any,
        decision: NameList | None = None,
        *,
        objects: Sequence[str] | None = None,
        columns: Sequence[str] | None = None,
        **options: Unpack[TableOptions],
    ) -> None:
        sheet = to_sheet(data, columns)
        if objects is not None:
            sheet = replace(sheet, objects=checked_names(objects, sheet.size, "object"))
        roles = assign_roles(sheet, decision, options, guess=True)
        notes = list(roles.notes)
        decided = np.all([roles.columns[at].codes >= 0 for at in roles.decisions], axis=0)
        if not decided.all():
            notes.append(f"{counted(int((~decided).sum()), 'row')} without a decision set aside")
            raw = tuple(column.take(decided) for column in roles.raw)
            read = tuple(
                replace(old, codes=old.codes[decided])
                if old.crosses
                else read_column(new, spelling_of(sheet, options))
                for old, new in zip(roles.columns, raw)
            )
            names = tuple(compress(roles.objects, decided))
            roles = replace(roles, objects=names, columns=read, raw=raw)

        self._build(roles, sheet, options, notes)

    def _build(self, roles: Roles, sheet: Sheet, options: TableOptions, notes: list[str]) -> None:
        self._roles = roles
        read_columns, cuts, labels = categorise(roles, options)
        decisions = [read_columns[at] for at in roles.decisions]
        conditions = [column for at, column in enumerate(read_columns) if at not in roles.decisions]
        size = len(roles.objects)
        labels, firsts = by_appearance(labels, int(labels.max(initial=-1)) + 1)

        self.objects: tuple[str, ...] = roles.objects
        self.conditions: tuple[Column, ...] = tuple(conditions)
        self.decisions: tuple[Column, ...] = tuple(decisions)
        self.labels: Ints = labels
        """Each object's class, as a position in `classes`."""
        self.class_values = tuple(
            tuple(column.values[column.codes[row]] for column in decisions) for row in firsts
        )
        """For each class, its value in each decision column."""
        self.options = options
        self.sheet = Sheet(roles.raw, size, roles.objects, decimal=sheet.decimal)
        """The cells as they were written, from which cuts can be learned again."""
        shape = f"{counted(size, 'object')}, {counted(len(conditions), 'condition')}"
        self._notes = [*filter(None, [sheet.origin]), shape, *notes, *cuts]

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of the condition columns."""
        return tuple(column.name for column in self.conditions)

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(", ".join(values) for values in self.class_values)

    @property
    def column_names(self) -> Names:
        return Names(self.attributes, "condition column")

    @cached_property
    def has_stars(self) -> bool:
        return any(bool((column.codes == STAR).any()) for column in self.conditions)

    def reading(self, default: str | None = None) -> str:
        """How `?` is read: as the user chose, else by a job's default, else as rough sets do."""
        return self.options.get("missing") or default or ("lost" if self.has_stars else "value")

    def resolved(self, reading: str) -> tuple[Column, ...]:
        """The conditions under a reading. `MISSING` remains only where it means lost."""
        return tuple(resolve_missing(column, reading) for column in self.conditions)

    def note(self, reading: str) -> str:
        """One line on how the table was understood."""
        return "; ".join([*self._notes, *missing_note(self.conditions, reading, "dont-care")])

    def take(self, rows: Ints) -> "DecisionTable":
        """The table of some rows, with any cuts of the conditions learned from those alone."""
        cuts = dict(self.options.get("cuts") or {})
        cuts |= {column.name: column.cuts for column in self.decisions if column.cuts is not None}
        sheet = self.sheet.take(rows)
        columns = tuple(replace(column, codes=column.codes[rows]) for column in self._roles.columns)
        roles = replace(
            self._roles, objects=sheet.objects or (), columns=columns, raw=sheet.columns
        )
        part = DecisionTable.__new__(DecisionTable)
        part._build(roles, sheet, self.options | TableOptions(cuts=cuts), [])
        return part

    def __len__(self) -> int:
        return len(self.objects)

    def __repr__(self) -> str:
        parts = [(len(self), "object"), (len(self.conditions), "condition")]
        parts.append((len(self.classes), "class"))
        return f"<DecisionTable: {', '.join(counted(*part) for part in parts)}>"


def resolve_missing(column: Column, reading: str) -> Column:
    absent = column.codes == MISSING
    if reading == "lost" or not absent.any():
        return column
    if reading == "dont-care":
        return replace(column, codes=np.where(absent, STAR, column.codes))
    codes = np.where(absent, len(column.values), column.codes)
    return replace(column, values=(*column.values, "?"), codes=codes)
