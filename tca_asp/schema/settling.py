"""From a sheet to its schema and columns. Everything that is guessed is guessed here, once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tca_asp.base.errors import TcaError, counted, listed, quoted
from tca_asp.base.message import Message
from tca_asp.bits.sets import Ints
from tca_asp.schema import cutting
from tca_asp.schema.column_types import ColumnTypes
from tca_asp.schema.columns import CellType, Column, ColumnSchema, Role, Schema
from tca_asp.schema.options import Choices
from tca_asp.schema.roles import Assigned, Named, Roles, object_names
from tca_asp.schema.sheet import Sheet
from tca_asp.schema.variety import counts_rows

_MOST_VALUES_COMPARED = 10_000


@dataclass(frozen=True)
class Settled:
    """A sheet as it is understood."""

    schema: Schema
    sheet: Sheet
    """The cells as they were written, of the rows that are kept, with the objects' names."""
    conditions: list[Column]
    uncut: list[Column]
    """The conditions before cuts were learned, so that a part of the rows can learn its own."""
    decisions: list[Column]
    labels: Ints | None
    """A number for each row's decisions."""
    notes: list[str]
    """What the schema says, in brief."""
    remarks: tuple[str, ...]
    """What the reader should know beside it."""
    set_aside: list[str]
    """The columns that a guess left out."""


def settle(sheet: Sheet, choices: Choices, *, as_table: bool) -> Settled:
    """Understand a sheet as a decision table, or else as a context, which needs no decision."""
    named = Named.by(choices, sheet)
    types = ColumnTypes(sheet, choices, named.as_written, named.to_cut)
    roles = Roles(sheet, choices, named, types).assign(deciding=as_table)
    names_at = next((at for at, each in enumerate(roles) if each.role is Role.NAMES), None)
    starred = any(map(types.has_star, range(len(roles))))
    if starred:  # It counts only in a column that could be a condition, whichever are chosen.
        unchosen = Roles(sheet, choices, replace(named, only=None), types).assign(deciding=as_table)
        starred = any(
            each.role is Role.CONDITION and types.has_star(at) for at, each in enumerate(unchosen)
        )
    missing, why_missing = _reading(sheet, choices, starred=starred)
    if as_table and missing == "lost" and choices.missing is None:
        roles = [_unless_unknown(each, at, named, types) for at, each in enumerate(roles)]
    columns = dict(_used_columns(roles, types))
    deciding = named.decisions or [at for at in columns if roles[at].role is Role.DECISION]
    set_aside = {
        title: each.why
        for title, each in zip(sheet.titles, roles)
        if each.role is Role.LEFT_OUT and each.guessed
    }
    notes = _role_notes(sheet, names_at, set_aside, [columns[at].name for at in deciding])
    remarks: list[str] = []
    if (
        0 in columns
        and roles[0].guessed
        and choices.id is None
        and sheet.size > 3
        and counts_rows(columns[0])
    ):
        remarks.append(
            Message(
                "{} counts up by one: give {id} if it only numbers the objects", columns[0].name
            )
        )

    sheet = replace(sheet, objects=object_names(sheet, names_at))
    if as_table and deciding:
        decided = np.all([columns[at].codes >= 0 for at in deciding], axis=0)
        if not decided.all():
            remarks.append(f"{counted(int((~decided).sum()), 'row')} without a decision set aside")
            sheet = sheet.take(np.flatnonzero(decided))
            columns = {at: column.take(decided).without_unused() for at, column in columns.items()}

    discerning = as_table or bool(deciding)
    if choices.discretize == "discern" and not discerning:
        raise TcaError(Message("{discretize:discern} needs a decision: name one with {decision}"))
    columns = {
        at: cutting.planned(column, choices, discerning=discerning, is_level=at in named.levels)
        for at, column in columns.items()
    }
    # A decision cannot supervise its own cuts, so they come first.
    decisions = cutting.learn_cuts([columns[at] for at in deciding], None, "value").columns
    labels = cutting.classes_of(decisions, sheet.size) if deciding else None
    others = [at for at in columns if at not in deciding]
    uncut = [columns[at] for at in others]
    conditions, budget_notes = (
        cutting.left_uncut(uncut)
        if choices.for_relation
        else cutting.learn_cuts(uncut, labels, missing)
    )
    notes += cutting.cuts_note([*conditions, *decisions])
    remarks += _spelling_notes([*conditions, *decisions]) + budget_notes

    read = dict(zip([*deciding, *others], [*decisions, *conditions]))
    schemas = (
        read[at].schema if at in read else ColumnSchema(title, role=each.role, why_role=each.why)
        for at, (title, each) in enumerate(zip(sheet.titles, roles))
    )
    schema = Schema(tuple(schemas), missing, why_missing)
    if as_table and not conditions:
        remarks.append(no_condition_note(schema))
    return Settled(
        schema, sheet, conditions, uncut, decisions, labels, notes, tuple(remarks), list(set_aside)
    )


def no_condition_note(schema: Schema) -> Message:
    """Says where the columns went."""
    gone: dict[tuple[Role, str], list[str]] = {}
    for column in schema.columns:
        gone.setdefault((column.role, column.why_role), []).append(column.name)
    places = (Message("{} ({}: {})", listed(names), *place) for place, names in gone.items())
    return Message("no condition is left among {}", Message.joined(", ", places))


def names_of_new_rows(sheet: Sheet, choices: Choices, used: list[int]) -> tuple[str, ...]:
    """The names of the rows of a sheet whose `used` columns are read by another's schema."""
    named = replace(Named.by(choices, sheet), ignored=used)
    names = Roles(sheet, choices, named, ColumnTypes(sheet, choices, [], [])).names()
    return object_names(sheet, next(iter(names), None))


def _reading(sheet: Sheet, choices: Choices, *, starred: bool) -> tuple[str, str]:
    """How jobs on a decision table read missing cells, and why."""
    if choices.missing is not None:
        return choices.missing, Message("{missing}")
    if sheet.missing is not None:
        return sheet.missing, "the format says so"
    if starred:
        return "lost", "the table contains *"
    return "value", "the default"


def _unless_unknown(assigned: Assigned, at: int, named: Named, types: ColumnTypes) -> Assigned:
    """A column of lost cells would tell all objects apart."""
    unasked = assigned.role is Role.CONDITION and not named.asks_for(at)
    if unasked and types[at].column.schema.type is CellType.EMPTY:
        return Assigned(Role.LEFT_OUT, "it has no known cell", guessed=True)
    return assigned


def _used_columns(roles: list[Assigned], types: ColumnTypes) -> Iterator[tuple[int, Column]]:
    for at, (role, why, _) in enumerate(roles):
        if role in (Role.CONDITION, Role.DECISION):
            column, fault = types.as_decision(at) if role is Role.DECISION else types[at]
            if fault:
                raise TcaError(fault)
            yield at, column.settling(role=role, why_role=why)


def _role_notes(
    sheet: Sheet, names_at: int | None, set_aside: dict[str, str], decisions: list[str]
) -> list[str]:
    notes = []
    if names_at is not None:
        notes.append(f"objects named by column {sheet.columns[names_at].name or names_at + 1}")
    for why in dict.fromkeys(set_aside.values()):
        names = list(compress(set_aside, (own == why for own in set_aside.values())))
        notes.append(f"set aside {listed(names)} ({why})")
    if decisions:
        notes.append(f"decision {listed(decisions)}")
    return notes


def _spelling_notes(columns: Sequence[Column]) -> list[str]:
    """`A` and `a` may be two codes or a slip, so they stay apart and the note says so."""
    pairs = []
    for column in columns:
        if column.schema.type is CellType.CATEGORY and not column.schema.exact:
            spellings: dict[str, str] = {}
            for value in column.values[:_MOST_VALUES_COMPARED]:
                if (first := spellings.setdefault(value.casefold().rstrip("."), value)) != value:
                    pairs.append(f"{quoted(first)} and {quoted(value)} in {column.name}")
    return [f"codes kept apart: {listed(pairs, 3)}"] if pairs else []
