"""The steps of a trend as they are typed, and the columns in force after each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tca_asp.base.errors import TcaError, quoted
from tca_asp.data.table import DecisionTable
from tca_asp.names.names import NameList
from tca_asp.names.statements import Names

_CHANGE = re.compile(
    r'\s*([-+])\s*(decision:)?\s*(?:"([^"]*)"\s*|((?:(?!,\s*[-+]).)+))(?:,|\Z)', re.DOTALL
)


class _Change(NamedTuple):
    adds: bool
    side: int
    """0 for the conditions, 1 for the decisions."""
    column: int


Planned = tuple[str, list[_Change], list[list[int]]]
"""A step as it was typed, its changes, and the conditions and decisions after it."""


def plan_steps(table: DecisionTable, steps: Sequence[str], start: NameList | None) -> list[Planned]:
    """The start and each step. Columns are positions among the conditions and then the decisions."""
    columns = [*table.conditions, *table.decisions]
    names = Names([column.name for column in columns], "column")
    texts = [steps] if isinstance(steps, str) else list(steps)
    changes = [_parsed(text, names) for text in texts]
    first = _default_start(table, changes) if start is None else names.select(start)
    if not texts:
        added = [at for at in range(len(table.conditions)) if at not in first]
        texts, changes = (
            [f"+{names.names[at]}" for at in added],
            [[_Change(True, 0, at)] for at in added],
        )
    sides = [first, list(range(len(table.conditions), len(columns)))]
    plan: list[Planned] = [("start", [], sides)]
    for text, change in zip(texts, changes):
        plan.append((text, change, _applied(plan[-1][2], change, text, names)))
    return plan


def _parsed(text: str, names: Names) -> list[_Change]:
    changes: list[_Change] = []
    position = 0
    while position < len(text) or not changes:
        if not (found := _CHANGE.match(text, position)):
            raise TcaError(
                f"step {quoted(text)}: write +COLUMN, -COLUMN or +decision:COLUMN, with commas between"
            )
        column = names.find(found[3] if found[4] is None else found[4].strip())
        changes.append(_Change(found[1] == "+", int(bool(found[2])), column))
        position = found.end()
    return changes


def _default_start(table: DecisionTable, changes: list[list[_Change]]) -> list[int]:
    first_added: dict[int, bool] = {}
    for change in (change for step in changes for change in step if change.side == 0):
        first_added.setdefault(change.column, change.adds)
    if all(first_added.values()) and (first_added or not changes):
        return []
    return [at for at in range(len(table.conditions)) if not first_added.get(at)]


def _applied(
    sides: list[list[int]], changes: list[_Change], text: str, names: Names
) -> list[list[int]]:
    sides = [side.copy() for side in sides]
    for adds, side, column in changes:
        if adds == (column in sides[side]):
            role = ("a condition", "a decision")[side]
            state = "already" if adds else "not"
            raise TcaError(f"step {quoted(text)}: {quoted(names.names[column])} is {state} {role}")
        (sides[side].append if adds else sides[side].remove)(column)
    return sides
