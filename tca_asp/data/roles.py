"""From a sheet to named objects, condition columns and decision columns."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypedDict

import numpy as np

from tca_asp.data import discretize, limits
from tca_asp.data.cells import Column, Spelling, read_column
from tca_asp.data.errors import TcaError, check_choice, check_keywords, listed, quoted
from tca_asp.data.frames import default_names
from tca_asp.data.names import NameList, Names
from tca_asp.data.sheet import RawColumn, Sheet

READINGS = ("lost", "dont-care", "value")
_ID_HEADER = re.compile(r"|#|id|no\.|nr\.?|index|key|name|objects?|unnamed: 0|编号|序号|名称|对象")
_ID_ENDING = re.compile(r".*[-_ .](?i:id|name|number|no\.?)|.*[a-z]I[dD]")
DECISION_HEADERS = ("class", "decision", "target")


class TableOptions(TypedDict, total=False):
    """How to understand a table. Every function that takes data accepts these keywords."""

    id: str | None
    """The column that names the objects, or `none`."""
    ignore: NameList | None
    only: NameList | None
    """The only columns to use, beside the decisions."""
    missing: str | None
    """How to read `?`, empty and NA cells: `lost`, `dont-care` or `value`."""
    na: Sequence[str] | None
    """More spellings of a missing cell."""
    decimal: str | None
    """`point` or `comma`."""
    discretize: str | None
    cuts: discretize.Cuts | None
    """Given cuts, by column name."""


@dataclass(frozen=True)
class Roles:
    """A sheet's columns, read and sorted out. `decisions` are positions in `columns`."""

    objects: tuple[str, ...]
    columns: tuple[Column, ...]
    raw: tuple[RawColumn, ...]
    decisions: tuple[int, ...]
    set_aside: tuple[str, ...]
    notes: tuple[str, ...]


def spelling_of(sheet: Sheet, options: TableOptions) -> Spelling:
    na = options.get("na")
    tokens = [] if na is None else [*map(str, np.atleast_1d(np.array(na, object)))]
    return Spelling(tokens, options.get("decimal"), sheet.decimal)


def check_options(options: TableOptions) -> None:
    check_keywords(options, TableOptions)
    check_choice(options.get("missing") or "lost", "--missing", READINGS)
    check_choice(options.get("decimal") or "point", "--decimal", ("point", "comma"))
    if (method := options.get("discretize")) is not None:
        discretize.check_method(str(method))


def assign_roles(
    sheet: Sheet, decision: NameList | None, options: TableOptions, *, guess: bool
) -> Roles:
    """Find the object names and the decisions. With `guess`, a decision is always chosen."""
    check_options(options)
    names = Names([column.name for column in sheet.columns], "column")
    ignored = names.select(options.get("ignore"))
    decisions = names.select(decision)
    objects, id_at = name_objects(sheet, options, keep=[*decisions, *ignored])
    if clash := set(decisions) & {*ignored, id_at}:
        raise TcaError(f"the decision {quoted(names.names[clash.pop()])} is also --id or ignored")
    notes = [] if id_at is None else [f"objects named by column {names.names[id_at] or id_at + 1}"]
    if id_at is not None and len(sheet.columns) == 2 and guess and "id" not in options:
        notes[0] += " (--id none makes it a condition)"
    spelling = spelling_of(sheet, options)
    columns = {
        at: read_column(replace(raw, name=sheet.title(at)), spelling)
        for at, raw in enumerate(sheet.columns)
        if at != id_at and at not in ignored
    }
    guessed = [at for at in columns if at not in decisions and options.get("id") != "none"]
    aside = [columns.pop(at).name for at in guessed if _is_identifier(names.names[at], columns[at])]
    notes += [f"set aside as identifiers: {listed(aside)}"] if aside else []
    if guess and not decisions:
        decisions = [_guess_decision(columns)]
    if options.get("only") is not None:
        wanted = {*names.select(options["only"]), *decisions}
        columns = {at: column for at, column in columns.items() if at in wanted}
    if 0 in columns and 0 not in decisions and "id" not in options and _counts_up(columns[0]):
        notes.append(
            f"{columns[0].name} counts up by one: give --id if it only numbers the objects"
        )
    if decisions:
        notes.append("decision " + listed([columns[at].name for at in decisions]))
    notes += _spelling_notes(list(columns.values()))
    kept = list(columns)
    return Roles(
        objects,
        _blank_columns_as_crosses(sheet, columns),
        tuple(replace(sheet.columns[at], name=columns[at].name) for at in kept),
        tuple(kept.index(at) for at in decisions),
        tuple(aside),
        tuple(notes),
    )


def name_objects(
    sheet: Sheet, options: TableOptions, keep: Sequence[int]
) -> tuple[tuple[str, ...], int | None]:
    """The objects' names and the column that gave them, which is not guessed among `keep`."""
    given, at = options.get("id"), None
    if given is not None and given != "none":
        at = Names([column.name for column in sheet.columns], "column").find(str(given))
    elif given is None and sheet.objects is None and sheet.columns and 0 not in keep:
        at = 0 if _names_objects(sheet, spelling_of(sheet, options)) else None
    if at is None:
        return sheet.objects or sheet.row_labels or default_names(sheet.size), None
    objects = tuple(sheet.columns[at].texts())
    limits.check_names(objects)
    return objects, at


def _names_objects(sheet: Sheet, spelling: Spelling) -> bool:
    first = sheet.columns[0]
    if first.name.casefold() in DECISION_HEADERS:
        return False
    if _ID_HEADER.fullmatch(first.name.casefold()):
        return (
            not first.name
            or sheet.size <= 2
            or len(first.cells) > 3
            or read_column(first, spelling).truth is None
        )
    if len(first.cells) < 0.9 * sheet.size or sheet.size < 2 or len(sheet.columns) < 2:
        return False
    column = read_column(first, spelling)
    if sheet.size == 2:  # Two different words show nothing, unless a cross table follows.
        rest = (read_column(raw, spelling) for raw in sheet.columns[1:])
        if any(other.truth is None and (other.codes >= 0).any() for other in rest):
            return False
    return _nearly_all_different(first.name, column)


def _counts_up(column: Column) -> bool:
    return (
        column.levels is not None
        and len(column.codes) > 3
        and (np.diff(column.numbers()) == 1).all().item()
    )


def _is_identifier(header: str, column: Column) -> bool:
    if header.casefold() in ("", "id"):
        return True
    if header.casefold() in DECISION_HEADERS:
        return False
    enough_rows = len(column.codes) >= (3 if _ID_HEADER.fullmatch(header.casefold()) else 10)
    return enough_rows and _nearly_all_different(header, column)


def _nearly_all_different(header: str, column: Column) -> bool:
    if column.truth is not None:
        return False
    if column.levels is None:
        return len(column.values) >= 0.9 * len(column.codes)
    named = _ID_ENDING.fullmatch(header) or _ID_HEADER.fullmatch(header.casefold())
    return bool(named) and len(set(column.levels.tolist())) >= 0.9 * len(column.codes)


def _guess_decision(columns: dict[int, Column]) -> int:
    if not columns:
        raise TcaError("the table has no column that could be the decision")
    named = [
        at for header in DECISION_HEADERS for at in columns if columns[at].name.casefold() == header
    ]
    # A column with nothing in it decides nothing, as when a spreadsheet has an unused last one.
    filled = [at for at, column in columns.items() if (column.codes >= 0).any()]
    at = named[0] if named else (filled or list(columns))[-1]
    if discretize.is_measurement(columns[at]):
        raise TcaError(
            f"column {quoted(columns[at].name)} would be the decision, but it is numeric with "
            "many values; name the decision with --decision"
        )
    return at


def _blank_columns_as_crosses(sheet: Sheet, columns: dict[int, Column]) -> tuple[Column, ...]:
    """In a cross table, a column with no cross at all is one that every object lacks."""
    empty = {at for at, column in columns.items() if not column.values and column.levels is None}
    filled = [column for at, column in columns.items() if at not in empty]
    if not filled or any(column.crosses for column in filled):
        for at in empty:
            raw, codes = sheet.columns[at], columns[at].codes
            blank = np.array([not str(cell).strip() for cell in raw.cells.tolist()], bool)
            codes = np.where(blank[raw.codes], np.int8(1), codes)
            columns[at] = Column(columns[at].name, ("yes", "no"), codes, (True, False), True)
    return tuple(columns.values())


def _spelling_notes(columns: list[Column]) -> list[str]:
    """`A` and `a` may be two values or a slip, so they stay apart and the note says so."""
    pairs = []
    for column in columns:
        spellings: dict[str, str] = {}
        for value in column.values:
            first = spellings.setdefault(
                unicodedata.normalize("NFKC", value).casefold().rstrip("."), value
            )
            pairs += (
                [f"{quoted(first)} and {quoted(value)} in {column.name}"] if first != value else []
            )
    return [f"near-equal values kept apart: {listed(pairs, 3)}"] if pairs else []
