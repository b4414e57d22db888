"""Settles what each column is for: the objects' names, a condition, the decision, or nothing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tca_asp.data import limits
from tca_asp.data.bits import Ints
from tca_asp.data.column_types import ColumnTypes
from tca_asp.data.discretize import MANY_NUMBERS, has_fractions
from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.message import Message
from tca_asp.data.names import NameList, Names
from tca_asp.data.options import NONE, Choices, says_none
from tca_asp.data.schema import CellType, Column, Role
from tca_asp.data.sheet import Sheet, default_names

_SURE_DECISION_HEADERS = ("class", "decision", "target")
DECISION_HEADERS = (*_SURE_DECISION_HEADERS, "label", "outcome", "y", "决策")
NAME_HEADER = re.compile(r"#|id|no\.|nr\.?|index|key|name|objects?|编号|序号|名称|对象|姓名", re.I)
_NAME_ENDING = re.compile(r".*[-_ .](?i:id|name|number|no\.?)|.*[a-z]I[dD]")
_MAY_MEASURE = re.compile(r"(?:index|number)\Z", re.I)
_COUNTER_HEADER = re.compile(
    r"[UGX]|[UG]\s*[/\\]\s*[AM]|(?i:ob|no|n[°º]|№|num|number|idx|s/?n|row|obs|case|record|sample|instance|example|patient)"
    r"|论域|样本|病例|实例|记录|\w{1,3}号"
)
"""Headers that name the objects only above numbers that count them."""
LAST = "it is the last"
"""Why a column is the decision if nothing else speaks for one."""

_NEARLY_ALL = 0.9
_NAMES_DIFFER = 2 / 3
"""Under a header such as `name`, this share of different cells will do: two frogs are allowed."""
_ROWS_FOR_IDENTIFIERS = 10
_ROWS_FOR_RARE_VALUES = 50
"""In a smaller table, a true category may well occur only once or twice."""
_ROWS_FOR_ODD_DECISION = 6
_ROWS_FOR_A_CLASS = 3
"""Whole numbers with fewer rows each, on average, are a score, such as a regression's target."""


class Assigned(NamedTuple):
    role: Role
    why: str
    guessed: bool = False


@dataclass(frozen=True)
class Named:
    """The positions of the columns that the user's options name."""

    id: int | None
    decisions: list[int]
    ignored: list[int]
    only: list[int] | None
    as_written: list[int]
    to_cut: list[int]
    undecided: bool
    """The user said that there is no decision."""

    @classmethod
    def by(cls, choices: Choices, sheet: Sheet) -> "Named":
        names = Names(sheet.titles, "column")
        undecided = says_none(choices.decision) and not names.has_handle(NONE)
        _refuse_labels(choices.decision, sheet)
        given = None if choices.id in (None, NONE) else choices.id
        named = cls(
            id=None if given is None else names.find(given or sheet.titles[0]),
            decisions=[] if undecided else names.select(choices.decision),
            ignored=names.select(choices.ignore),
            only=None if choices.only is None else names.select(choices.only),
            as_written=names.select(choices.categories),
            to_cut=[names.find(name) for name in choices.cuts],
            undecided=undecided,
        )
        if clash := set(named.decisions) & {*named.ignored, named.id}:
            raise TcaError(
                Message("the decision {} is also {id} or ignored", quoted(names.names[clash.pop()]))
            )
        return named

    def asks_for(self, at: int) -> bool:
        return at in (*self.decisions, *(self.only or ()), *self.as_written, *self.to_cut)


def _refuse_labels(decision: NameList | None, sheet: Sheet) -> None:
    """scikit-learn takes each row's class beside the data, so that is what many try first."""
    if isinstance(decision, str) or not isinstance(decision, Iterable):
        return
    entries = list(map(str, decision))
    if len(entries) == sheet.size > min(len(set(entries)), len(sheet.columns)):
        raise TcaError(
            Message("{decision} names columns; add the rows' classes to the data as a column")
        )


class Roles:
    """Gives the user's word first, then the file's, and guesses only what is left."""

    def __init__(self, sheet: Sheet, choices: Choices, named: Named, types: ColumnTypes) -> None:
        self._sheet, self._named, self._types = sheet, named, types
        self._guesses_names = choices.id is None
        self._keeps_all = choices.id == NONE
        self._titles = sheet.titles

    def assign(self, *, deciding: bool) -> list[Assigned]:
        """Each column's role. With `deciding`, a decision is chosen if the user named none."""
        named, columns = self._named, self._sheet.columns
        roles = {at: Assigned(Role.LEFT_OUT, Message("{ignore}")) for at in named.ignored}
        roles |= {at: Assigned(Role.DECISION, Message("{decision}")) for at in named.decisions}
        roles |= self.names()
        for at, raw in enumerate(columns):
            if at not in roles and raw.declared.role == "other" and not named.asks_for(at):
                roles[at] = Assigned(Role.LEFT_OUT, "the source declares it no condition")
        if deciding and not named.decisions and not named.undecided:
            roles |= self._decisions([at for at in range(len(columns)) if at not in roles])
        return [roles.get(at) or self._condition(at) for at in range(len(columns))]

    def names(self) -> dict[int, Assigned]:
        """The column that names the objects, if there is one."""
        sheet, named = self._sheet, self._named
        if named.id is not None:
            return {named.id: Assigned(Role.NAMES, Message("{id}"))}
        if not self._guesses_names or sheet.objects is not None:
            return {}
        declared = [at for at, raw in enumerate(sheet.columns) if raw.declared.role == "other"]
        for at in dict.fromkeys([0, *declared][: len(sheet.columns)]):
            taken = sheet.columns[at].declared.role in ("condition", "decision")
            if taken or at in named.ignored or named.asks_for(at):
                continue
            if why := self._why_names(at):
                return {at: Assigned(Role.NAMES, why, guessed=True)}
        return {}

    def _why_names(self, at: int) -> str | None:
        sheet, header = self._sheet, self._sheet.columns[at].name
        if not header:
            return "its header is blank"
        if header.casefold() in DECISION_HEADERS and header.casefold() != "label":
            return None
        column = self._types[at].column
        if sheet.size <= 2 and NAME_HEADER.fullmatch(header):
            return f"its header is {header}"
        if why := self._why_identifier(at):
            return why
        if column.schema.type is not CellType.CATEGORY or not _nearly_all_differ(column):
            return None
        if sheet.size > 2 and len(sheet.columns) > 2:
            return "its texts nearly all differ"
        # Two words, or a column with only one beside it, show little unless marks follow.
        others = (self._types[other].column for other in range(1, len(sheet.columns)))
        marks = all(other.schema.type in (CellType.YES_NO, CellType.EMPTY) for other in others)
        enough = sheet.size >= (2 if marks else _ROWS_FOR_IDENTIFIERS) and len(sheet.columns) > 1
        return "its texts nearly all differ" if enough else None

    def _why_identifier(self, at: int) -> str | None:
        """Why a column's header, with its cells, shows that it only identifies the rows."""
        raw, column = self._sheet.columns[at], self._types[at].column
        header, rows = raw.name, len(column.codes)
        if rows > 2 and column.schema.type is CellType.YES_NO:
            return None
        may_measure = _MAY_MEASURE.search(header) and column.measured is not None
        if may_measure and has_fractions(column):
            return None
        if NAME_HEADER.fullmatch(header) and len(set(raw.spellings())) > _NAMES_DIFFER * rows:
            return f"its header is {header}, and its cells differ"
        if _NAME_ENDING.fullmatch(header) and rows > 2 and _nearly_all_differ(column):
            return f"its header is {header}, and its cells nearly all differ"
        if _COUNTER_HEADER.fullmatch(header) and _rises(column, by_one=len(header) == 1):
            return f"its header is {header}, and it counts the rows"
        if self._sheet.headless and rows >= _ROWS_FOR_IDENTIFIERS and counts_rows(column):
            return "it counts the rows"
        return None

    def _decisions(self, free: list[int]) -> dict[int, Assigned]:
        columns = self._sheet.columns
        if declared := [at for at in free if columns[at].declared.role == "decision"]:
            return dict.fromkeys(declared, Assigned(Role.DECISION, "the source declares it"))
        if not free:
            raise TcaError("the table has no column that could be the decision")
        headers = {columns[at].name.casefold(): at for at in reversed(free)}
        if "x" in headers:  # Beside x, y is a coordinate.
            headers.pop("y", None)
        telling = _SURE_DECISION_HEADERS if self._sheet.class_is_last else DECISION_HEADERS
        headed = [headers[header] for header in telling if header in headers]
        if headed:
            sure = columns[headed[0]].name.casefold() in _SURE_DECISION_HEADERS
            last_is_d = columns[free[-1]].name.casefold() == "d" and not sure
            at = free[-1] if free[-1] in headed or last_is_d else headed[0]
            why = f"its header is {columns[at].name}"
        else:
            at, why = next(filter(self._may_decide, reversed(free)), free[-1]), LAST
        if objection := _objection_to_decision(self._types[at].column, headed=bool(headed)):
            raise TcaError(
                Message(
                    "column {} would be the decision, but {}; name the decision with {decision}, or "
                    "give {decision:none}",
                    quoted(self._titles[at]),
                    objection,
                )
            )
        return {at: Assigned(Role.DECISION, why, guessed=True)}

    def _may_decide(self, at: int) -> bool:
        """An unused last column, a remark in the margin and a row number decide nothing."""
        header, column = self._sheet.columns[at].name, self._types[at].column
        if column.schema.type is CellType.EMPTY or self._sheet.columns[at].is_blank():
            return False
        return not (_is_margin(header, column) or self._why_identifier(at))

    def _condition(self, at: int) -> Assigned:
        raw, named = self._sheet.columns[at], self._named
        if named.only is not None and at not in named.only:
            return Assigned(Role.LEFT_OUT, Message("{only}"))
        if named.asks_for(at):
            return Assigned(Role.CONDITION, "an option names it")
        if raw.declared.role is not None:
            return Assigned(Role.CONDITION, "the source declares it")
        if not self._keeps_all and (why := self._why_no_condition(at)):
            return Assigned(Role.LEFT_OUT, why, guessed=True)
        return Assigned(Role.CONDITION, "", guessed=True)

    def _why_no_condition(self, at: int) -> str | None:
        header, column = self._sheet.columns[at].name, self._types[at].column
        rows = len(column.codes)
        if _is_margin(header, column):
            return "it has no header, and its cells all differ"
        if rows > 2 and (why := self._why_identifier(at)):
            return why
        if column.schema.type is not CellType.CATEGORY or column.schema.ordered:
            return None
        if rows >= _ROWS_FOR_IDENTIFIERS and _nearly_all_differ(column):
            return "its texts nearly all differ"
        return "its texts mostly occur once or twice" if _mostly_rare(column) else None


def object_names(sheet: Sheet, names_column: int | None) -> tuple[str, ...]:
    if names_column is None:
        return sheet.objects or sheet.row_labels or default_names(sheet.size)
    objects = tuple(sheet.columns[names_column].texts())
    limits.check_names(objects)
    return objects


def counts_rows(column: Column) -> bool:
    """Whether a column's numbers go up by one from 0 or 1."""
    return _rises(column, by_one=True) and column.numbers()[0] in (0, 1)


def _rises(column: Column, *, by_one: bool) -> bool:
    if column.schema.type is not CellType.NUMBER or len(column.codes) < 2:
        return False
    steps = np.diff(column.numbers())
    return bool((steps == 1).all() if by_one else ((steps >= 1) & (steps % 1 == 0)).all())


def _occurrences(column: Column) -> Ints:
    """How often each different known value occurs."""
    known = column.codes[column.codes >= 0]
    if column.measured is not None:
        return np.unique_counts(column.measured[known]).counts
    counts = np.bincount(known)
    return counts[counts > 0]


def _nearly_all_differ(column: Column) -> bool:
    least = _NEARLY_ALL * len(column.codes)
    most = len(column.values if column.measured is None else column.measured)
    return most >= least and len(_occurrences(column)) >= least


def _mostly_rare(column: Column) -> bool:
    if len(column.codes) < _ROWS_FOR_RARE_VALUES:
        return False
    if column.measured is None and len(column.values) <= MANY_NUMBERS:
        return False
    counts = _occurrences(column)
    return len(counts) > MANY_NUMBERS and bool(2 * counts[counts <= 2].sum() > counts.sum())


def _is_margin(header: str, column: Column) -> bool:
    """Whether a column without a header holds remarks or row numbers."""
    if header:
        return False
    return counts_rows(column) or (
        column.schema.type is CellType.CATEGORY and _occurrences(column).max() == 1
    )


def _objection_to_decision(column: Column, *, headed: bool) -> str | None:
    if len(column.codes) >= _ROWS_FOR_ODD_DECISION and _nearly_all_differ(column):
        return "its cells nearly all differ"
    if not headed and 2 * np.count_nonzero(column.codes < 0) > len(column.codes):
        return "most of its cells are missing"
    if column.measured is not None and _holds_measurements(column):
        return "it holds measurements"
    return "its values mostly occur once or twice" if not headed and _mostly_rare(column) else None


def _holds_measurements(column: Column) -> bool:
    """Whether numbers are too many to be the codes of classes."""
    different, rows = len(_occurrences(column)), len(column.codes)
    if has_fractions(column):
        return different > min(MANY_NUMBERS, rows / 2)
    return different > max(MANY_NUMBERS, rows / _ROWS_FOR_A_CLASS)
