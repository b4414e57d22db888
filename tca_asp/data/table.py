"""Decision tables: many-valued conditions and a decision, with `*` and `?`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from tca_asp.base.display import Displayed
from tca_asp.base.errors import TcaError, counted
from tca_asp.base.message import Message
from tca_asp.bits.partitions import by_appearance, renumber
from tca_asp.bits.sets import Floats, Ints
from tca_asp.names.names import NameList, written
from tca_asp.names.orders import Orders
from tca_asp.names.statements import Names
from tca_asp.schema.columns import STAR, Column, Role, Schema, missing_note
from tca_asp.schema.cutting import cuts_note, learn_cuts, left_uncut
from tca_asp.schema.frames import to_sheet
from tca_asp.schema.options import Choices, Cuts, given, guessing_no_decision
from tca_asp.schema.roles import LAST
from tca_asp.schema.settling import Settled, settle
from tca_asp.schema.sheet import Sheet
from tca_asp.schema.variety import are_marks


class DecisionTable(Displayed):
    """Objects described by condition columns and classified by decision columns.

    Rows without a decision are set aside. What is not given is settled from the whole table, as
    `inspect` shows.

    Args:
        data: A data frame, a mapping of columns, a list of dictionaries or a two-dimensional array.
        decision: The names of the decision columns, or `"none"`. By default a column with a name such as
            class, else the last, if it looks like classes.
        objects, columns: Names for the rows and the columns.
        id: The column that names the objects, or `"none"`.
        ignore: Columns to leave out.
        only: The only columns to use, beside the decisions.
        categories: Columns in which every spelling is a category of its own.
        order: Values from least to greatest: `"bad<medium<good"` for every column whose values are
            all among these, `"COL=bad<medium<good"` for one, a list of such texts, or a mapping from
            columns to their values.
        missing: How to read `?`, empty and NA cells: `value`, `lost` or `dont-care`.
        na: More spellings of a missing cell.
        decimal: The decimal mark: `point` or `comma`.
        dates: How to read 01/02/2024: `day-first` or `month-first`.
        discretize: How numbers are cut: `discern`, `mdl`, `quantile[:N]`, `width[:N]` or `none`.
        cuts: Given cuts, by column name: numbers, or dates.

    >>> table = DecisionTable({"fever": ["high", "*", "low"], "flu": ["yes", "yes", "no"]})
    >>> table.attributes, table.classes
    (('fever',), ('yes', 'no'))
    """

    objects: tuple[str, ...]
    conditions: tuple[Column, ...]
    decisions: tuple[Column, ...]
    schema: Schema
    """How each column was read."""
    sheet: Sheet
    """The cells as they were written."""
    _source: tuple[Sheet, Choices] | None = None
    """What it was read from, unless it is a part of another table."""

    def __init__(
        self,
        data: Any,
        decision: NameList | None = None,
        *,
        objects: Sequence[str] | None = None,
        columns: Sequence[str] | None = None,
        id: str | None = None,
        ignore: NameList | None = None,
        only: NameList | None = None,
        categories: NameList | None = None,
        order: Orders | None = None,
        missing: str | None = None,
        na: Sequence[str] | None = None,
        decimal: str | None = None,
        dates: str | None = None,
        discretize: str | None = None,
        cuts: Cuts | None = None,
    ) -> None:
        choices = given(Choices, locals())
        self._read(to_sheet(data, columns, objects), choices)

    @classmethod
    def from_sheet(cls, sheet: Sheet, choices: Choices) -> "DecisionTable":
        table = cls.__new__(cls)
        table._read(sheet, choices)
        return table

    def _read(self, sheet: Sheet, choices: Choices) -> None:
        self.missing_was_chosen = choices.missing is not None
        self._source = sheet, choices
        self._fill(settle(sheet, choices, as_table=True))

    def _fill(self, settled: Settled) -> None:
        self.settled, self.schema, self.sheet = settled, settled.schema, settled.sheet
        self.objects = settled.sheet.objects or ()
        self.conditions, self.decisions = tuple(settled.conditions), tuple(settled.decisions)

    @property
    def attributes(self) -> tuple[str, ...]:
        """The names of the condition columns."""
        return tuple(column.name for column in self.conditions)

    @property
    def labels(self) -> Ints:
        """Each object's class, as a position in `classes`."""
        return self._classes[0]

    @property
    def class_count(self) -> int:
        return len(self._classes[1]) if self.decisions else 0

    @cached_property
    def class_values(self) -> tuple[tuple[str, ...], ...]:
        """For each class, its value in each decision column."""
        if not self.decisions:
            return ()
        return tuple(
            tuple(column.values[column.codes[row]] for column in self.decisions)
            for row in self._classes[1]
        )

    @cached_property
    def _classes(self) -> tuple[Ints, Ints]:
        labels = self.settled.labels
        if labels is None:
            raise TcaError(
                Message(
                    "this job needs a decision: name one with {decision} (only reducts can do "
                    "without, by {preserve:blocks} or lattice)"
                )
            )
        return by_appearance(*renumber(labels, int(labels.max(initial=-1)) + 1))

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """Each class's name: its values, which are quoted if commas in them would confuse two."""
        names = tuple(", ".join(values) for values in self.class_values)
        if len(set(names)) == len(names):
            return names
        return tuple(", ".join(map(written, values)) for values in self.class_values)

    @property
    def column_names(self) -> Names:
        absent = self.schema.absences((Role.NAMES, Role.DECISION, Role.LEFT_OUT))
        return Names(self.attributes, "condition column", absent)

    @cached_property
    def has_gaps(self) -> bool:
        """Whether some condition is `*` or missing."""
        return any(np.count_nonzero(column.codes < 0) for column in self.conditions)

    @cached_property
    def has_stars(self) -> bool:
        return any(bool((column.codes == STAR).any()) for column in self.conditions)

    @property
    def is_cross_table(self) -> bool:
        """Whether all columns say yes or no, and the decision is only the last of them."""
        marks = are_marks((*self.conditions, *self.decisions))
        return marks and (self.decides_by_place or not self.decisions)

    @property
    def decides_by_place(self) -> bool:
        """Whether nothing speaks for the decision but that it is the last column."""
        return any(column.schema.why_role == LAST for column in self.decisions)

    @property
    def reading(self) -> str:
        """How every job reads `?`: `value`, `lost` or `dont-care`."""
        return self.schema.missing

    @property
    def resolved(self) -> tuple[Column, ...]:
        """The conditions under the reading. `MISSING` remains only where it means lost."""
        return tuple(column.resolved(self.reading) for column in self.conditions)

    @property
    def note(self) -> Message:
        """One line on how the table was understood."""
        return Message.joined("; ", self.notes)

    @property
    def notes(self) -> tuple[str, ...]:
        """The parts of that line."""
        return self.notes_with(self.reading, "dont-care")

    def notes_with(self, missing_as: str, star_as: str) -> tuple[str, ...]:
        shape = f"{counted(len(self), 'object')}, {counted(len(self.conditions), 'condition')}"
        gaps = missing_note(self.conditions, missing_as, star_as) if self.has_gaps else []
        notes = [self.sheet.origin, shape, *self.settled.notes, *self.settled.remarks, *gaps]
        return tuple(filter(None, notes))

    def numbers(self) -> Floats:
        """The conditions as floats, objects by columns, whether or not their numbers were cut.

        A date is its day, no is 0 and yes 1, and a category its rank or code. NaN is missing or `*`.

        >>> days = {"heat": [20.5, None, 31], "wet": ["yes", "no", "no"], "d": list("pqq")}
        >>> DecisionTable(days).numbers().tolist()
        [[20.5, 1.0], [nan, 0.0], [31.0, 0.0]]
        """
        columns = [column.numbers() for column in self.settled.uncut]
        return np.column_stack(columns) if columns else np.zeros((len(self), 0))

    def with_numbers(self, note: str) -> "DecisionTable":
        """The table as a relation reads it: with no condition cut, and missing cells as don't care."""
        whole = self.settled
        conditions, old = (
            left_uncut(whole.uncut).columns,
            cuts_note([*self.conditions, *self.decisions]),
        )
        read = {column.name: column.schema for column in conditions}
        columns = tuple(read.get(column.name, column) for column in self.schema.columns)
        about_cuts = (each for each in whole.remarks if isinstance(each, Message))
        old += [each for each in about_cuts if each.parameter == "discretize"]
        return self._part(
            replace(
                whole,
                schema=Schema(columns, "dont-care", "a relation reads it so"),
                conditions=conditions,
                notes=[
                    *(each for each in whole.notes if each not in old),
                    *cuts_note(self.decisions),
                    note,
                ],
                remarks=tuple(each for each in whole.remarks if each not in old),
            )
        )

    def take(self, rows: Ints) -> "DecisionTable":
        """The table of some rows, with any cuts of the conditions learned from those alone."""
        whole = self.settled
        labels = None if whole.labels is None else whole.labels[rows]
        uncut = [column.take(rows) for column in whole.uncut]
        conditions, remarks = learn_cuts(uncut, labels, self.reading)
        learned = {column.name: column.schema for column in conditions}
        columns = tuple(learned.get(column.name, column) for column in self.schema.columns)
        return self._part(
            Settled(
                schema=replace(self.schema, columns=columns),
                sheet=self.sheet.take(rows),
                conditions=conditions,
                uncut=uncut,
                decisions=[column.take(rows) for column in whole.decisions],
                labels=labels,
                notes=cuts_note(conditions),
                remarks=tuple(remarks),
                set_aside=whole.set_aside,
            )
        )

    def take_conditions(self, positions: Sequence[int]) -> "DecisionTable":
        """The table of some conditions, which keep their cuts and the reading of missing cells."""
        whole = self.settled
        conditions = [whole.conditions[at] for at in positions]
        dropped = set(self.attributes) - {column.name for column in conditions}
        columns = tuple(
            replace(column, role=Role.LEFT_OUT) if column.name in dropped else column
            for column in self.schema.columns
        )
        return self._part(
            replace(
                whole,
                schema=replace(self.schema, columns=columns),
                conditions=conditions,
                uncut=[whole.uncut[at] for at in positions],
            )
        )

    def without_guessed_decision(self) -> "DecisionTable":
        """The table as read for a job that needs no decision. A named or declared one stays."""
        if self._source is None:
            return self
        sheet, choices = self._source
        unguessed = guessing_no_decision(sheet, choices)
        return self if unguessed is choices else DecisionTable.from_sheet(sheet, unguessed)

    def with_levels(self, levels: tuple[tuple[str, ...], ...]) -> "DecisionTable":
        """The table as read for a job that takes these columns as levels."""
        if self._source is None or self._source[1].levels == levels:
            return self
        sheet, choices = self._source
        return DecisionTable.from_sheet(sheet, replace(choices, levels=levels))

    def with_its_reading_chosen(self) -> "DecisionTable":
        """The same table, whose context reads missing cells as it does."""
        table = self._part(self.settled)
        table.missing_was_chosen = True
        return table

    def _part(self, settled: Settled) -> "DecisionTable":
        part = DecisionTable.__new__(DecisionTable)
        part.missing_was_chosen = self.missing_was_chosen
        part._fill(settled)
        return part

    def __len__(self) -> int:
        return len(self.objects)

    def __repr__(self) -> str:
        parts = [(len(self), "object"), (len(self.conditions), "condition")]
        parts.append((len(self.classes), "class"))
        return f"<DecisionTable: {', '.join(counted(*part) for part in parts)}>"
