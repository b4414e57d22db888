"""Contexts: objects that have or lack attributes, or of which it is unknown."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from tca_asp.data import limits
from tca_asp.data.bits import Flags, Ints
from tca_asp.data.display import Displayed
from tca_asp.data.errors import TcaError, counted
from tca_asp.data.frames import cell_text, checked_names, is_baskets, is_frame, to_matrix, to_sheet
from tca_asp.data.names import NameList, Names, handles
from tca_asp.data.options import NONE, Choices, TableOptions, says_none
from tca_asp.data.scaling import scale_columns
from tca_asp.data.schema import Column, Role, Schema, missing_note
from tca_asp.data.settling import Settled, settle
from tca_asp.data.sheet import TEXT, Declared, RawColumn, Sheet, default_names
from tca_asp.data.table import DecisionTable


class Context(Displayed):
    """A formal context. A missing cell is unknown: the object neither has nor lacks the attribute.

    `data` is a two-dimensional array, a sparse matrix, a data frame, a mapping of columns, or a
    list or mapping of each object's set of attributes. A yes/no column becomes one attribute, any
    other an attribute `column=value` for each value. `decision` marks columns as decisions. See
    `TableOptions` for the other keywords.

    >>> context = Context([[1, 0], [1, None]], ["duck", "dodo"], ["bird", "extinct"])
    >>> context.lacks.tolist()
    [[False, True], [False, False]]
    >>> Context({"duck": {"bird", "swims"}, "otter": {"swims"}}).attributes
    ('bird', 'swims')
    """

    objects: tuple[str, ...]
    attributes: tuple[str, ...]
    decisions: Flags
    """For each attribute, whether it is a decision."""
    origin: str = ""
    """The format that it was read from."""
    note: str
    """One line on how the data was understood."""
    settled: Settled | None = None
    """The many-valued table that was scaled."""
    _source: tuple[Sheet, Choices] | None = None
    _crosses: tuple[Ints, Ints]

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
        choices = Choices.of(options, decision, scale)
        content: Sheet | Context
        if is_baskets(data):
            content = _from_sets(data, objects, attributes)
        elif is_frame(data):
            content = to_sheet(data, attributes, objects)
        else:
            matrix = to_matrix(data)
            choices = replace(choices, id=choices.id or NONE)
            if _is_binary(matrix) and not choices.na:
                content = Context.from_flags(objects, attributes, matrix.astype(bool))
            else:
                content = to_sheet(matrix, attributes, objects)
        vars(self).update(vars(context_from(content, choices)))

    @classmethod
    def _named(
        cls,
        shape: tuple[int, ...],
        objects: Iterable[str] | None,
        attributes: Iterable[str] | None,
        origin: str,
    ) -> "Context":
        context, (rows, columns) = cls.__new__(cls), shape
        context.objects = checked_names(objects, rows, "object") or default_names(rows)
        context.attributes = checked_names(attributes, columns, "attribute") or default_names(
            columns, "c"
        )
        context.decisions, context.origin = np.zeros(columns, bool), origin
        size = f"{counted(rows, 'object')}, {counted(columns, 'attribute')}"
        context.note = f"{origin}; {size}" if origin else size
        return context

    @classmethod
    def from_flags(
        cls,
        objects: Iterable[str] | None,
        attributes: Iterable[str] | None,
        has: Flags,
        unknown: Flags | None = None,
        decisions: Flags | None = None,
        note: str | None = None,
        origin: str = "",
    ) -> "Context":
        """A context with exactly these cells. It takes over the arrays."""
        context = cls._named(has.shape, objects, attributes, origin)
        vars(context)["has"] = _frozen(has)
        if unknown is not None:
            vars(context)["unknown"] = _frozen(unknown)
            if note is None and (cells := np.count_nonzero(unknown)):
                context.note += f"; {counted(int(cells), 'missing cell')} read as unknown"
        if decisions is not None:
            context.decisions = decisions
        context.note = note or context.note
        return context

    @classmethod
    def from_crosses(
        cls,
        objects: Sequence[str],
        attributes: Sequence[str],
        rows: Ints,
        columns: Ints,
        origin: str = "",
    ) -> "Context":
        """A context with crosses at these positions, whose arrays are made when they are needed."""
        limits.check_cells(0, len(attributes))
        context = cls._named((len(objects), len(attributes)), objects, attributes, origin)
        context._crosses = rows, columns
        return context

    @classmethod
    def from_baskets(
        cls,
        objects: Sequence[str],
        baskets: Sequence[Sequence[str]],
        attributes: Sequence[str] | None = None,
        origin: str = "",
    ) -> "Context":
        """A context from each object's attributes, which by default keep their order of appearance."""
        items = [item for basket in baskets for item in basket]
        attributes = list(dict.fromkeys(items)) if attributes is None else attributes
        names = Names(attributes, "attribute")
        columns = np.fromiter(map(names.find, items), np.int32, len(items))
        rows = np.repeat(np.arange(len(baskets)), [len(basket) for basket in baskets])
        return cls.from_crosses(objects, attributes, rows, columns, origin)

    @classmethod
    def from_sheet(cls, sheet: Sheet, choices: Choices) -> "Context":
        """The context that scaling a many-valued table gives."""
        settled = settle(sheet, choices, as_table=False)
        read = {column.name: column for column in (*settled.conditions, *settled.decisions)}
        columns = [read[each.name] for each in settled.schema.columns if each.name in read]
        reading = "value" if choices.missing == "value" else "lost"
        resolved = [column.resolved(reading) for column in columns]
        objects = settled.sheet.objects or ()
        context = _scaled(objects, resolved, choices.scale or "nominal", lost_lacks=False)
        gaps = missing_note(columns, "value" if reading == "value" else "unknown", "unknown")
        size = f"{counted(len(objects), 'object')}, {counted(context.shape[1], 'attribute')}"
        context.note = "; ".join(
            filter(None, [sheet.origin, size, *settled.notes, *settled.remarks, *gaps])
        )
        context.origin, context.settled, context._source = sheet.origin, settled, (sheet, choices)
        return context

    @classmethod
    def from_table(cls, table: DecisionTable, *, every_value: bool = False) -> "Context":
        """The decision context of a table.

        With `every_value` it is the context of central concepts: a yes/no column gives two
        attributes, missing cells have the table's reading, a lost cell lacks every value, and only
        `*` is unknown.
        """
        if every_value:
            context = _scaled(
                table.objects, [*table.resolved, *table.decisions], "values", lost_lacks=True
            )
            context.note = table.note
            return context
        as_value = table.missing_was_chosen and table.reading == "value"
        conditions = table.resolved if as_value else table.conditions
        context = _scaled(
            table.objects, [*conditions, *table.decisions], "nominal", lost_lacks=False
        )
        context.note = table.note_with("value" if as_value else "unknown", "unknown")
        return context

    @cached_property
    def has(self) -> Flags:
        """For each object and attribute, whether the object has it."""
        limits.check_cells(*self.shape)
        has = np.zeros(self.shape, bool)
        has[self._crosses] = True
        return _frozen(has)

    @cached_property
    def unknown(self) -> Flags:
        return _frozen(np.zeros(self.has.shape, bool))

    @property
    def lacks(self) -> Flags:
        return ~(self.has | self.unknown)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.objects), len(self.attributes)

    @property
    def schema(self) -> Schema | None:
        """How each column was read, if the context was scaled from a table."""
        return None if self.settled is None else self.settled.schema

    @property
    def scale(self) -> str | None:
        """The scaling that the user asked for."""
        return None if self._source is None else self._source[1].scale

    @property
    def missing_as_value(self) -> bool:
        return self._source is not None and self._source[1].missing == "value"

    def count_unknown(self) -> Ints:
        """The number of unknown cells of each attribute."""
        if "unknown" not in vars(self):
            return np.zeros(len(self.attributes), int)
        counts: Ints = np.count_nonzero(self.unknown, axis=0)
        return counts

    @cached_property
    def object_names(self) -> Names:
        return Names(self.objects, "object")

    @cached_property
    def attribute_names(self) -> Names:
        columns = self.schema.columns if self.schema else ()
        absent = {
            column.name: f"its role is {column.role} ({column.why_role})"
            for column in columns
            if column.role in (Role.NAMES, Role.LEFT_OUT)
        }
        return Names(self.attributes, "attribute", absent)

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
        cells = self.has[:, kept], self.unknown[:, kept]
        return Context.from_flags(
            self.objects, names, *cells, self.decisions[kept], origin=self.origin
        )

    def to_sheet(self) -> Sheet:
        """The context as a table of crosses, blanks and `?`."""
        cells = np.array(["", "X", "?"], TEXT)
        codes = self.has.T.astype(np.int8) + 2 * self.unknown.T.astype(np.int8)
        columns = (
            RawColumn(name, cells, column, Declared(role="decision" if decides else "condition"))
            for name, column, decides in zip(self.attributes, codes, self.decisions)
        )
        sheet = Sheet(tuple(columns), len(self), self.objects, self.origin)
        return sheet.take(np.arange(len(self)))

    def to_table(self) -> DecisionTable:
        """The decision table that was scaled to this context, else the one of its crosses."""
        sheet, choices = self._source or (self.to_sheet(), Choices())
        return DecisionTable.from_sheet(sheet, replace(choices, scale=None))

    def __len__(self) -> int:
        return len(self.objects)

    def __repr__(self) -> str:
        return f"<Context: {counted(len(self), 'object')}, {counted(self.shape[1], 'attribute')}>"


def context_from(content: Sheet | Context, choices: Choices) -> Context:
    """The context that the user's choices make of a table, or of a fresh context of crosses."""
    if isinstance(content, Sheet):
        return Context.from_sheet(content, choices)
    selects = choices.only is not None or choices.id not in (None, NONE)
    if (
        selects
        or choices.scale
        or choices.missing == "value"
        or choices.cuts
        or choices.categories is not None
    ):
        decision = content.decision_names if choices.decision is None else choices.decision
        return Context.from_sheet(content.to_sheet(), replace(choices, decision=decision))
    names = content.attribute_names
    if choices.decision is not None:
        undecided = says_none(choices.decision) and not names.has_handle(NONE)
        content.decisions = np.zeros(content.shape[1], bool)
        content.decisions[[] if undecided else names.select(choices.decision)] = True
    if ignored := set(names.select(choices.ignore)):
        content = content.restricted([at for at in range(content.shape[1]) if at not in ignored])
        content.note += f"; {len(ignored):,} ignored"
    return content


def _scaled(
    objects: Sequence[str], columns: list[Column], scale: str, *, lost_lacks: bool
) -> Context:
    scaled = scale_columns(columns, len(objects), scale, lost_lacks=lost_lacks)
    decisions = np.array([columns[at].schema.role is Role.DECISION for at in scaled.columns], bool)
    return Context.from_flags(
        objects, scaled.names, scaled.has, scaled.unknown, decisions, "scaled"
    )


def _from_sets(
    data: Any, objects: Iterable[str] | None, attributes: Iterable[str] | None
) -> Context:
    """Sets have no order of their own, so their items are sorted."""
    sets = list(data.values() if isinstance(data, Mapping) else data)
    own = tuple(map(cell_text, data)) if isinstance(data, Mapping) else default_names(len(sets))
    if attributes is None:
        items = set().union(*sets)
        attributes = sorted(
            items, key=lambda item: (0, item) if isinstance(item, int) else (1, cell_text(item))
        )
    names = list(dict.fromkeys(map(cell_text, attributes)))
    baskets = [list(map(cell_text, each)) for each in sets]
    return Context.from_baskets(checked_names(objects, len(sets), "object") or own, baskets, names)


def _is_binary(matrix: np.ndarray[Any, Any]) -> bool:
    numeric = matrix.dtype.kind in "iuf"
    return bool(matrix.dtype == bool or (numeric and ((matrix == 0) | (matrix == 1)).all()))


def _frozen(flags: Flags) -> Flags:
    flags.flags.writeable = False
    return flags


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
