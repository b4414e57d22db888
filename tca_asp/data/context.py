"""Contexts: objects that have or lack attributes, or of which it is unknown."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from tca_asp.data.bits import Flags
from tca_asp.data.categories import categorise, missing_note
from tca_asp.data.cells import Column
from tca_asp.data.display import Displayed
from tca_asp.data.errors import TcaError, check_choice, counted
from tca_asp.data.frames import checked_names, default_names, is_frame, to_matrix, to_sheet
from tca_asp.data.names import NameList, Names, handles
from tca_asp.data.roles import TableOptions, assign_roles, check_options
from tca_asp.data.scaling import SCALES, Scaled, scale_columns
from tca_asp.data.sheet import TEXT, RawColumn, Sheet
from tca_asp.data.table import DecisionTable, resolve_missing


class Context(Displayed):
    """A formal context. A missing cell is unknown: the object neither has nor lacks the attribute.

    `data` is a two-dimensional array, a sparse matrix, a data frame or a mapping of columns.
    A yes/no column becomes one attribute, any other an attribute `column=value` for each value.
    `decision` marks columns as decisions. See `TableOptions` for the other keywords.

    >>> context = Context([[1, 0], [1, None]], ["duck", "dodo"], ["bird", "extinct"])
    >>> context.lacks.tolist()
    [[False, True], [False, False]]
    """

    objects: tuple[str, ...]
    attributes: tuple[str, ...]
    has: Flags
    unknown: Flags
    decisions: Flags
    """For each attribute, whether it is a decision."""
    note: str
    """One line on how the data was understood."""
    source: tuple[Sheet, NameList | None, TableOptions] | None = None
    """The many-valued table that was scaled, with its decision and options."""
    scale: str | None = None
    """The scaling that the user asked for."""

    def __init__(
        self,
        data: Any,
        objects: Sequence[str] | None = None,
        attributes: Sequence[str] | None = None,
        *,
        decision: NameList | None = None,
        scale: str | None = None,
        **options: Unpack[TableOptions],
    ) -> None:
        check_choice(scale or "nominal", "--scale", SCALES)
        if not is_frame(data):
            data = to_matrix(data)
            numeric = data.dtype.kind in "iuf"
            binary = data.dtype == bool or (numeric and ((data == 0) | (data == 1)).all())
            if binary and not scale and all(value is None for value in options.values()):
                check_options(options)
                self._fill(objects, attributes, data.astype(bool), None)
                self.decisions = np.zeros(data.shape[1], bool)
                self.decisions[self.attribute_names.select(decision)] = True
                return
            options = TableOptions(id="none") | options
        sheet = to_sheet(data, attributes)
        if objects is not None:
            sheet = replace(sheet, objects=checked_names(objects, sheet.size, "object"))
        self.scale = scale
        self._scale(sheet, decision, scale or "nominal", options)

    def _scale(
        self, sheet: Sheet, decision: NameList | None, scale: str, options: TableOptions
    ) -> None:
        roles = assign_roles(sheet, decision, options, guess=False)
        columns, cuts, _ = categorise(roles, options)
        as_value = options.get("missing") == "value"
        read = [resolve_missing(column, "value" if as_value else "lost") for column in columns]
        scaled = scale_columns(read, sheet.size, scale, lost_lacks=False)
        self._fill(roles.objects, scaled.names, scaled.has, scaled.unknown)
        self.decisions = np.isin(scaled.columns, roles.decisions)
        gaps = missing_note(columns, "value" if as_value else "unknown", "unknown")
        self.note = "; ".join(filter(None, [sheet.origin, self.note, *roles.notes, *cuts, *gaps]))
        self.source = (sheet, decision, options)

    def _fill(
        self,
        objects: Sequence[str] | None,
        attributes: Sequence[str] | None,
        has: Flags,
        unknown: Flags | None,
    ) -> None:
        rows, columns = has.shape
        self.objects = checked_names(objects, rows, "object") or default_names(rows)
        self.attributes = checked_names(attributes, columns, "attribute") or default_names(
            columns, "c"
        )
        self.has = has
        self.unknown = np.zeros(has.shape, bool) if unknown is None else unknown
        self.has.flags.writeable = self.unknown.flags.writeable = False
        self.note = f"{counted(rows, 'object')}, {counted(columns, 'attribute')}"

    @classmethod
    def from_flags(
        cls,
        objects: Sequence[str],
        attributes: Sequence[str],
        has: Flags,
        unknown: Flags | None = None,
        decisions: Flags | None = None,
        note: str | None = None,
        origin: str = "",
    ) -> "Context":
        """A context with exactly these cells. It takes over the arrays."""
        context = cls.__new__(cls)
        context._fill(objects, attributes, has, unknown)
        context.decisions = np.zeros(len(attributes), bool) if decisions is None else decisions
        context.note = note or "; ".join(filter(None, [origin, context.note]))
        return context

    @classmethod
    def from_table(cls, table: DecisionTable, *, every_value: bool = False) -> "Context":
        """The decision context of a table.

        With `every_value` it is the context of central concepts: a yes/no column gives two
        attributes, a lost cell lacks every value, and only `*` is unknown.
        """
        reading = table.reading("lost")
        columns: list[Column] = [*table.resolved(reading), *table.decisions]
        scale = "values" if every_value else "nominal"
        scaled: Scaled = scale_columns(columns, len(table), scale, lost_lacks=every_value)
        decisions = np.array(scaled.columns, int) >= len(table.conditions)
        note = table.note(reading if every_value or reading == "value" else "unknown")
        return cls.from_flags(
            table.objects, scaled.names, scaled.has, scaled.unknown, decisions, note
        )

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.objects), len(self.attributes)

    @property
    def lacks(self) -> Flags:
        return ~(self.has | self.unknown)

    @cached_property
    def object_names(self) -> Names:
        return Names(self.objects, "object")

    @cached_property
    def attribute_names(self) -> Names:
        return Names(self.attributes, "attribute")

    @property
    def decision_names(self) -> list[str]:
        return [name for name, chosen in zip(handles(self.attributes), self.decisions) if chosen]

    def transposed(self) -> "Context":
        """The context with objects and attributes exchanged."""
        return Context.from_flags(
            self.attributes, self.objects, self.has.T, self.unknown.T, note=self.note
        )

    def restricted(self, attributes: list[int] | Flags) -> "Context":
        """The context with only some attributes, given by position."""
        kept = np.arange(len(self.attributes))[attributes]
        names = [self.attributes[at] for at in kept]
        return Context.from_flags(
            self.objects, names, self.has[:, kept], self.unknown[:, kept], self.decisions[kept]
        )

    def to_sheet(self) -> Sheet:
        """The context as a table of crosses, blanks and `?`."""
        cells = np.array(["", "X", "?"], TEXT)
        codes = self.has.T.astype(np.int8) + 2 * self.unknown.T.astype(np.int8)
        columns = (
            RawColumn(name, cells, column).take(np.arange(len(column)))
            for name, column in zip(self.attributes, codes)
        )
        return Sheet(tuple(columns), len(self.objects), self.objects)

    def to_table(self) -> DecisionTable:
        """The decision table that was scaled to this context, else the one of its crosses."""
        if self.source:
            sheet, decision, options = self.source
            return DecisionTable(sheet, decision, **options)
        return DecisionTable(self.to_sheet(), self.decision_names, id="none")

    def __len__(self) -> int:
        return len(self.objects)

    def __repr__(self) -> str:
        return f"<Context: {counted(len(self), 'object')}, {counted(self.shape[1], 'attribute')}>"


Data = Context | DecisionTable


def as_context(data: Data) -> Context:
    checked = _checked(data)
    return checked if isinstance(checked, Context) else Context.from_table(checked)


def as_table(data: Data) -> DecisionTable:
    checked = _checked(data)
    return checked.to_table() if isinstance(checked, Context) else checked


def _checked(data: object) -> Data:
    if not isinstance(data, Context | DecisionTable):
        raise TcaError(
            f"expected a Context or a DecisionTable, not {type(data).__name__}; "
            "make one with read_context, read_table, Context or DecisionTable"
        )
    return data
