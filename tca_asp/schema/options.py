"""What the user says about how to understand a table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache
from typing import Any, TypeVar

import numpy as np

from tca_asp.base.errors import TcaError, check_choice, quoted
from tca_asp.base.message import Message
from tca_asp.names.names import NameList
from tca_asp.names.orders import Order, read_orders
from tca_asp.schema.sheet import DateOrder, Sheet

READINGS = ("lost", "dont-care", "value")
SCALES = ("nominal", "values", "ordinal", "interordinal")
"""`values` is nominal scaling that also gives a yes/no column an attribute for each value."""
NONE = "none"
"""What `id` and `decision` are given to say that there is no such column."""
_METHOD = re.compile(r"none|discern|mdl|(?:quantile|width)(?::(?:[2-9]|[1-9]\d{1,2}))?")


Cuts = Mapping[str, Sequence[Any]]
"""Numbers or dates, by column name."""
T = TypeVar("T")


def given(options: type[T], arguments: Mapping[str, Any]) -> T:
    """A data class of options, from those of a function's arguments that are its fields.

    None leaves a field its default, and an iterator becomes a tuple, so that it is not used up.
    """
    values = {}
    for name in _field_names(options):  # type: ignore[arg-type]
        if (value := arguments.get(name)) is not None:
            values[name] = tuple(value) if hasattr(value, "__next__") else value
    return options(**values)


@cache
def _field_names(options: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(options))


@dataclass(frozen=True)
class Choices:
    """The keywords of `DecisionTable` and `Context`, which explain them."""

    decision: NameList | None = None
    scale: str | None = None
    id: str | None = None
    ignore: NameList | None = None
    only: NameList | None = None
    categories: NameList | None = None
    order: tuple[Order, ...] = ()
    missing: str | None = None
    na: tuple[str, ...] = ()
    decimal: str | None = None
    dates: DateOrder | None = None
    discretize: str | None = None
    cuts: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    levels: tuple[tuple[str, ...], ...] = ()
    """The job takes these columns as levels, so no guess sets them aside or cuts them."""
    for_relation: bool = False
    """The job needs no cuts of the conditions, so no time goes into learning them."""

    def __post_init__(self) -> None:
        if not hasattr(self.cuts, "items"):
            raise TcaError(Message("{cuts} must be a mapping from column names to their cuts"))
        vars(self).update(
            id=None if self.id is None else str(self.id),
            order=read_orders(self.order),
            na=tuple(map(str, _several(self.na))),
            cuts={str(name): _several(ends) for name, ends in self.cuts.items()},
        )
        check_choice(self.scale or "nominal", "scale", SCALES)
        check_choice(self.missing or "lost", "missing", READINGS)
        check_choice(self.decimal or "point", "decimal", ("point", "comma"))
        check_choice(self.dates or "day-first", "dates", ("day-first", "month-first"))
        if self.discretize is not None and not _METHOD.fullmatch(str(self.discretize)):
            raise TcaError(
                Message(
                    "{discretize} must be discern, mdl, quantile[:N], width[:N] (N from 2 to 999) or "
                    "none, not {}",
                    quoted(str(self.discretize)),
                )
            )


def says_none(decision: NameList | None) -> bool:
    """Whether a decision was given as `none`."""
    return isinstance(decision, str) and decision == NONE


def guessing_no_decision(sheet: Sheet, choices: Choices) -> Choices:
    """The choices for a job that needs no decision. One that is named or declared stays."""
    declared = any(raw.declared.role == "decision" for raw in sheet.columns)
    return choices if declared or choices.decision is not None else replace(choices, decision=NONE)


def _several(values: Any) -> tuple[Any, ...]:
    """One value or a collection of them, as a tuple."""
    if isinstance(values, set | frozenset):
        return tuple(values)
    return tuple(np.atleast_1d(np.array(values, object)))
