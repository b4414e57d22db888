"""A context's names, cells and provenance, and the ways in which data becomes those."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import counted
from tca_asp.base.results import freeze
from tca_asp.bits.sets import Flags, Ints
from tca_asp.bits.sparse import Matrix, Sparse, dense, submatrix
from tca_asp.data.scaling import scale_columns
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import handles
from tca_asp.names.statements import Names
from tca_asp.schema.columns import Column, Role, missing_note
from tca_asp.schema.frames import (
    cell_text,
    checked_names,
    is_baskets,
    is_frame,
    is_records,
    to_matrix,
    to_sheet,
    to_sparse,
)
from tca_asp.schema.options import NONE, Choices, says_none
from tca_asp.schema.settling import Settled, settle
from tca_asp.schema.sheet import TEXT, Declared, RawColumn, Sheet, default_names

_PLAIN, _DECIDING = Declared(role="condition"), Declared(role="decision")


class Scaling(NamedTuple):
    """The many-valued table that a context was scaled from."""

    sheet: Sheet
    choices: Choices
    settled: Settled


@dataclass(frozen=True, eq=False)
class Crosses:
    objects: tuple[str, ...]
    attributes: tuple[str, ...]
    cells: Matrix
    unknown: Flags | None
    decisions: Flags
    columns: tuple[str, ...]
    """For each attribute, the column that it came from."""
    origin: str = ""
    notes: tuple[str, ...] = ()
    scaling: Scaling | None = None

    def __post_init__(self) -> None:
        freeze(vars(self).values())

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        freeze(state.values())

    @cached_property
    def has(self) -> Flags:
        has = dense(self.cells)
        freeze([has])
        return has

    @property
    def undecided(self) -> bool:
        """Whether these were plain crosses, which have no decision unless one is named."""
        if self.scaling is None:
            return not self.decisions.any()
        columns = self.scaling.sheet.columns
        return not self.decisions.any() and all(raw.declared == _PLAIN for raw in columns)

    @property
    def decision_names(self) -> list[str]:
        return [name for name, chosen in zip(handles(self.attributes), self.decisions) if chosen]

    def take(self, rows: Ints, columns: Ints) -> "Crosses":
        part = of_cells(
            [self.objects[at] for at in rows.tolist()],
            [self.attributes[at] for at in columns.tolist()],
            submatrix(self.cells, rows, columns),
            None if self.unknown is None else self.unknown[np.ix_(rows, columns)],
            self.origin,
        )
        sources = tuple(self.columns[at] for at in columns.tolist())
        return replace(part, decisions=self.decisions[columns], columns=sources)

    def to_sheet(self) -> Sheet:
        """The cells as a table of crosses, blanks and `?`."""
        marks, codes = np.array(["", "X", "?"], TEXT), self.has.T.astype(np.int8)
        if self.unknown is not None:
            codes[self.unknown.T] = 2
        columns = (
            RawColumn(name, marks, column, _DECIDING if decides else _PLAIN)
            for name, column, decides in zip(self.attributes, codes, self.decisions)
        )
        sheet = Sheet(tuple(columns), len(self.objects), self.objects, self.origin)
        return sheet.take(np.arange(sheet.size))


def of_cells(
    objects: Iterable[str] | None,
    attributes: Iterable[str] | None,
    has: Matrix,
    unknown: Flags | None = None,
    origin: str = "",
) -> Crosses:
    """Exactly these cells. It takes over the arrays."""
    rows, columns = has.shape
    return _named(
        checked_names(objects, rows, "object") or default_names(rows),
        checked_names(attributes, columns, "attribute") or default_names(columns, "c"),
        has,
        unknown,
        origin,
    )


def of_positions(
    objects: Sequence[str], attributes: Sequence[str], rows: Ints, columns: Ints, origin: str = ""
) -> Crosses:
    """Crosses at these positions, whose array is made only when it is needed."""
    limits.check_cells(0, len(attributes))
    limits.check_names([*objects, *attributes])
    cells = Sparse.at(rows, columns, (len(objects), len(attributes)))
    return _named(tuple(objects), tuple(attributes), cells, None, origin)


def of_baskets(
    objects: Sequence[str],
    baskets: Sequence[Sequence[str]],
    attributes: Sequence[str] | None = None,
    origin: str = "",
) -> Crosses:
    """Each object's attributes, which by default keep their order of appearance."""
    items = [item for basket in baskets for item in basket]
    attributes = list(dict.fromkeys(items)) if attributes is None else attributes
    find = cache(Names(attributes, "attribute").find)
    columns = np.fromiter(map(find, items), np.int32, len(items))
    rows = np.repeat(np.arange(len(baskets)), [len(basket) for basket in baskets])
    return of_positions(objects, attributes, rows, columns, origin)


def _named(
    objects: tuple[str, ...],
    attributes: tuple[str, ...],
    cells: Matrix,
    unknown: Flags | None,
    origin: str,
) -> Crosses:
    notes = [origin, size_note(objects, attributes)]
    if unknown is not None and (gaps := int(np.count_nonzero(unknown))):
        notes.append(f"{counted(gaps, 'missing cell')} read as unknown")
    decisions = np.zeros(len(attributes), bool)
    return Crosses(
        objects,
        attributes,
        cells,
        unknown,
        decisions,
        attributes,
        origin,
        tuple(filter(None, notes)),
    )


def size_note(objects: Sequence[str], attributes: Sequence[str]) -> str:
    return f"{counted(len(objects), 'object')}, {counted(len(attributes), 'attribute')}"


def of_data(
    data: Any, objects: Iterable[str] | None, attributes: Iterable[str] | None, choices: Choices
) -> Crosses:
    """What the user's choices make of a frame, a matrix or sets."""
    if is_baskets(data):
        return as_chosen(_of_sets(data, objects, attributes), choices)
    if is_frame(data) or is_records(data):
        return as_chosen(to_sheet(data, attributes, objects), choices)
    choices = replace(choices, id=choices.id or NONE)
    if not choices.na and (cells := to_sparse(data)) is not None:
        return as_chosen(of_cells(objects, attributes, cells), choices)
    matrix = to_matrix(data)
    if matrix.shape == (0, 0) and attributes is not None:  # No rows show no width.
        attributes = tuple(attributes)
        matrix = np.zeros((0, len(attributes)), bool)
    numeric = matrix.dtype.kind in "iuf"
    binary = matrix.dtype == bool or (numeric and ((matrix == 0) | (matrix == 1)).all())
    if binary and not choices.na:
        return as_chosen(of_cells(objects, attributes, matrix.astype(bool)), choices)
    return as_chosen(to_sheet(matrix, attributes, objects), choices)


def _of_sets(data: Any, objects: Iterable[str] | None, attributes: Iterable[str] | None) -> Crosses:
    """Sets have no order of their own, so their items are sorted."""
    sets = list(data.values() if isinstance(data, Mapping) else data)
    own = tuple(map(cell_text, data)) if isinstance(data, Mapping) else default_names(len(sets))
    if attributes is None:
        attributes = sorted(set().union(*sets), key=_numbers_first)
    names = list(dict.fromkeys(map(cell_text, attributes)))
    baskets = [list(map(cell_text, each)) for each in sets]
    return of_baskets(checked_names(objects, len(sets), "object") or own, baskets, names)


def _numbers_first(item: object) -> tuple[int, Any]:
    return (0, item) if isinstance(item, int) else (1, cell_text(item))


def as_chosen(content: Sheet | Crosses, choices: Choices) -> Crosses:
    """What the user's choices make of a many-valued table, or of plain crosses."""
    if isinstance(content, Sheet):
        return _of_sheet(content, choices)
    selects = choices.only is not None or choices.id not in (None, NONE)
    rescales = choices.scale or choices.missing == "value" or choices.cuts or choices.categories
    if selects or rescales or choices.order:
        decision = content.decision_names if choices.decision is None else choices.decision
        choices = replace(choices, decision=decision)
        return _of_sheet(_as_far_as_named(content, choices).to_sheet(), choices)
    names, everything = Names(content.attributes, "attribute"), np.arange(len(content.attributes))
    if choices.decision is not None:
        undecided = says_none(choices.decision) and not names.has_handle(NONE)
        deciding = [] if undecided else names.select(choices.decision)
        content = replace(content, decisions=np.isin(everything, deciding))
    if ignored := names.select(choices.ignore):
        content = content.take(np.arange(len(content.objects)), np.delete(everything, ignored))
        content = replace(content, notes=(*content.notes, f"{len(ignored):,} ignored"))
    return content


def _as_far_as_named(content: Crosses, choices: Choices) -> Crosses:
    """Of crosses too many for a sheet, the attributes that `only` and its companions name."""
    if choices.only is None or content.cells.size <= limits.CELLS:
        return content
    names = Names(content.attributes, "attribute")
    lists = choices.only, choices.ignore, choices.categories, choices.decision, choices.id
    named = {at for each in lists if not says_none(each) for at in names.select(each)}
    return content.take(np.arange(len(content.objects)), np.array(sorted(named), int))


def _of_sheet(sheet: Sheet, choices: Choices) -> Crosses:
    settled = settle(sheet, choices, as_table=False)
    read = {column.name: column for column in (*settled.conditions, *settled.decisions)}
    columns = [read[each.name] for each in settled.schema.columns if each.name in read]
    as_value = choices.missing == "value"
    resolved = [column.resolved("value" if as_value else "lost") for column in columns]
    scaled = _scaled(
        settled.sheet.objects or (), resolved, choices.scale or "nominal", lost_lacks=False
    )
    gaps = missing_note(columns, "value" if as_value else "unknown", "unknown")
    notes = [
        sheet.origin,
        size_note(scaled.objects, scaled.attributes),
        *settled.notes,
        *settled.remarks,
        *gaps,
    ]
    return replace(
        scaled,
        origin=sheet.origin,
        notes=tuple(filter(None, notes)),
        scaling=Scaling(sheet, choices, settled),
    )


def of_table(table: DecisionTable, *, every_value: bool = False) -> Crosses:
    """The decision context of a table.

    With `every_value` it is the context of central concepts: a yes/no column gives two attributes,
    missing cells have the table's reading, a lost cell lacks every value, and only `*` is unknown.
    """
    if every_value:
        columns = [*table.resolved, *table.decisions]
        return replace(
            _scaled(table.objects, columns, "values", lost_lacks=True), notes=table.notes
        )
    as_value = table.missing_was_chosen and table.reading == "value"
    columns = [*(table.resolved if as_value else table.conditions), *table.decisions]
    notes = table.notes_with("value" if as_value else "unknown", "unknown")
    return replace(_scaled(table.objects, columns, "nominal", lost_lacks=False), notes=notes)


def _scaled(
    objects: tuple[str, ...], columns: list[Column], scale: str, *, lost_lacks: bool
) -> Crosses:
    scaled = scale_columns(columns, len(objects), scale, lost_lacks=lost_lacks)
    limits.check_names(scaled.names)
    sources = [columns[at].schema for at in scaled.columns]
    decisions = np.array([source.role is Role.DECISION for source in sources], bool)
    names = tuple(source.name for source in sources)
    return Crosses(objects, tuple(scaled.names), scaled.has, scaled.unknown, decisions, names)
