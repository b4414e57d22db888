"""Settles what each column is for: the objects' names, a condition, the decision, or nothing."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, listed, quoted
from tca_asp.base.message import Message
from tca_asp.names.names import NameList
from tca_asp.names.statements import Names
from tca_asp.schema import variety
from tca_asp.schema.column_types import ColumnTypes
from tca_asp.schema.columns import CellType, Column, Role
from tca_asp.schema.discretize import has_fractions
from tca_asp.schema.options import NONE, Choices, says_none
from tca_asp.schema.sheet import RawColumn, Sheet, default_names

_SURE_DECISION_HEADERS = ("class", "decision", "target")
DECISION_HEADERS = (*_SURE_DECISION_HEADERS, "label", "outcome", "y", "决策")
NAME_HEADER = re.compile(r"#|id|no\.|nr\.?|index|key|name|objects?|编号|序号|名称|对象|姓名", re.I)
_NAME_ENDING = re.compile(r".*[-_ .](?i:id|name|number|no\.?)|.*[a-z]I[dD]")
_COUNTER_HEADER = re.compile(
    r"[UGX]|[UG]\s*[/\\]\s*[AM]|(?i:ob|no|n[°º]|№|num|number|idx|s/?n|row|obs|case|record|sample|instance|example|patient)"
    r"|论域|样本|病例|实例|记录|\w{1,3}号"
)
"""Headers that name the objects only above numbers that count them."""
LAST = "it is the last"
"""Why a column is the decision if nothing else speaks for one."""

_NAMES_DIFFER = 2 / 3
"""Under a header such as `name`, this share of different cells will do: two frogs are allowed."""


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
    ordered: list[int]
    levels: list[int]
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
            ordered=[names.find(each.column) for each in choices.order if each.column is not None],
            levels=[names.find(name) for chain in choices.levels for name in chain],
            undecided=undecided,
        )
        if clash := set(named.decisions) & {*named.ignored, named.id}:
            raise TcaError(
                Message("the decision {} is also {id} or ignored", quoted(names.names[clash.pop()]))
            )
        return named

    def asks_for(self, at: int) -> bool:
        lists = self.decisions, self.only or (), self.as_written, self.to_cut, self.ordered
        return any(at in each for each in (*lists, self.levels))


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
        if at in self._types.orders:
            return None
        if column.schema.type is not CellType.CATEGORY or not variety.nearly_all_differ(column):
            return None
        # Two words, or a column with only one beside it, show little unless marks follow.
        others = (self._types[other].column for other in range(1, len(sheet.columns)))
        least = 3 if len(sheet.columns) > 2 else variety.ROWS_FOR_IDENTIFIERS
        enough = sheet.size >= least or (sheet.size > 1 and variety.are_marks(others))
        return "its texts nearly all differ" if enough and len(sheet.columns) > 1 else None

    def _why_identifier(self, at: int) -> str | None:
        """Why a column only identifies the rows."""
        raw, column = self._sheet.columns[at], self._types[at].column
        if why := why_header_identifies(raw, column):
            return why
        kept = raw.declared.role == "condition"
        return "it numbers the rows" if not kept and variety.numbers_rows(column) else None

    def _decisions(self, free: list[int]) -> dict[int, Assigned]:
        columns = self._sheet.columns
        if declared := [at for at in free if columns[at].declared.role == "decision"]:
            return dict.fromkeys(declared, Assigned(Role.DECISION, "the source declares it"))
        if not free:
            raise TcaError(
                Message("no column is left to be the decision; name one with {decision}")
            )
        at, why = self.likely_decision(free)
        if at not in self._types.orders and (objection := self.objection(at, by_place=why == LAST)):
            fit = (each for each in filter(self._may_decide, free) if not self.objection(each))
            likely = sorted(fit, key=lambda each: len(variety.counts(self._types[each].column)))
            raise TcaError(
                Message(
                    "column {} would be the decision, but {}; name the decision with {decision}{}",
                    quoted(self._titles[at]),
                    objection,
                    f" (it could be {listed([self._titles[k] for k in likely])})" if likely else "",
                )
            )
        return {at: Assigned(Role.DECISION, why, guessed=True)}

    def likely_decision(self, free: list[int], *, y_anywhere: bool = False) -> tuple[int, str]:
        """Which of these columns its header or its place suggests, and why."""
        columns = self._sheet.columns
        first, last = (next(filter(self._may_decide, way), way[0]) for way in (free, free[::-1]))
        headers = {columns[at].name.casefold(): at for at in reversed(free)}
        if "x" in headers or not (y_anywhere or headers.get("y") in (first, last)):
            headers.pop("y", None)
        only_sure = self._sheet.class_is_last or headers.get("d") == free[-1]
        telling = _SURE_DECISION_HEADERS if only_sure else DECISION_HEADERS
        if not (headed := [headers[header] for header in telling if header in headers]):
            return last, LAST
        at = free[-1] if free[-1] in headed else headed[0]
        return at, f"its header is {columns[at].name}"

    def objection(self, at: int, *, by_place: bool = True) -> str | None:
        """Why a column's cells do not look like classes."""
        column = self._types.as_decision(at).column
        if (why := variety.why_no_classes(column, by_place=by_place)) or not by_place:
            return why
        different = len(variety.counts(column))
        if different == 1 and self._sheet.size > 2 and not self._types.has_star(at):
            return "it is constant"
        if column.measured is None or different <= variety.FEW_CLASSES:
            return None
        # Without a header the custom is to number the classes, unless words head each row.
        unheaded = self._sheet.headless or self._titles[at] in (f"c{at + 1}", str(at))
        words = self._types[0].column.schema.type is CellType.CATEGORY and self._may_decide(0)
        return None if unheaded and not words else f"it holds {different:,} different numbers"

    def _may_decide(self, at: int) -> bool:
        """An unused last column, a remark in the margin and a row number decide nothing."""
        raw, column = self._sheet.columns[at], self._types[at].column
        if column.schema.type is CellType.EMPTY or raw.is_blank():
            return False
        return not self._why_identifier(at)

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
        raw, column = self._sheet.columns[at], self._types[at].column
        if (self._sheet.size > 2 or not raw.name) and (why := self._why_identifier(at)):
            return why
        return variety.why_texts_are_names(column)


def why_header_identifies(raw: RawColumn, column: Column) -> str | None:
    """For too few rows to judge by the cells alone, and for keys that are far apart."""
    header, rows = raw.name, len(column.codes)
    if not header:
        texts = column.schema.type is CellType.CATEGORY and variety.counts(column).max() == 1
        is_margin = texts or variety.counts_rows(column)
        return "it has no header, and its cells all differ" if is_margin else None
    may_measure = header.casefold().endswith(("index", "number")) and column.measured is not None
    if (may_measure and has_fractions(column)) or (rows > 2 and column.schema.truth is not None):
        return None
    identifies = (
        (NAME_HEADER.fullmatch(header) and len(set(raw.spellings())) > _NAMES_DIFFER * rows)
        or (_NAME_ENDING.fullmatch(header) and rows > 2 and variety.nearly_all_differ(column))
        or (_COUNTER_HEADER.fullmatch(header) and variety.rises(column, by_one=len(header) == 1))
    )
    return f"its header is {header}, and its cells differ" if identifies else None


def object_names(sheet: Sheet, names_column: int | None) -> tuple[str, ...]:
    if names_column is None:
        return sheet.objects or sheet.row_labels or default_names(sheet.size)
    objects = tuple(sheet.columns[names_column].texts())
    limits.check_names(objects)
    return objects
