"""What the user says about how to understand a table."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypedDict

import numpy as np

from tca_asp.data.errors import TcaError, check_choice, check_keywords, quoted
from tca_asp.data.names import NameList, repeatable
from tca_asp.data.sheet import DateOrder

READINGS = ("lost", "dont-care", "value")
SCALES = ("nominal", "values", "ordinal", "interordinal")
"""`values` is nominal scaling that also gives a yes/no column an attribute for each value."""
NONE = "none"
"""What `id` and `decision` are given to say that there is no such column."""
_METHOD = re.compile(r"none|discern|mdl|(?:quantile|width)(?::(?:[2-9]|[1-9]\d{1,2}))?")


class TableOptions(TypedDict, total=False):
    """How to understand a table. Every function that takes data accepts these keywords."""

    id: str | None
    """The column that names the objects, or `none`."""
    ignore: NameList | None
    only: NameList | None
    """The only columns to use, beside the decisions."""
    categories: NameList | None
    """Columns in which every spelling is a category of its own."""
    missing: str | None
    """How to read `?`, empty and NA cells: `lost`, `dont-care` or `value`."""
    na: Sequence[str] | None
    """More spellings of a missing cell."""
    decimal: str | None
    """`point` or `comma`."""
    dates: DateOrder | None
    """`day-first` or `month-first`."""
    discretize: str | None
    cuts: Mapping[str, Sequence[Any]] | None
    """Given cuts, by column name: numbers, or dates."""


@dataclass(frozen=True)
class Choices:
    """`TableOptions` with the decision and the scale: checked, and safe to read many times."""

    decision: NameList | None = None
    scale: str | None = None
    id: str | None = None
    ignore: NameList | None = None
    only: NameList | None = None
    categories: NameList | None = None
    missing: str | None = None
    na: tuple[str, ...] = ()
    decimal: str | None = None
    dates: DateOrder | None = None
    discretize: str | None = None
    cuts: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)

    @classmethod
    def of(
        cls, options: TableOptions, decision: NameList | None = None, scale: str | None = None
    ) -> "Choices":
        check_keywords(options, TableOptions)
        everything = repeatable({**options, "decision": decision, "scale": scale})
        given = {name: value for name, value in everything.items() if value is not None}
        if "id" in given:
            given["id"] = str(given["id"])
        given["na"] = tuple(map(str, _several(given.get("na", ()))))
        given["cuts"] = {str(name): _several(ends) for name, ends in given.get("cuts", {}).items()}
        return cls(**given)

    def __post_init__(self) -> None:
        check_choice(self.scale or "nominal", "--scale", SCALES)
        check_choice(self.missing or "lost", "--missing", READINGS)
        check_choice(self.decimal or "point", "--decimal", ("point", "comma"))
        check_choice(self.dates or "day-first", "--dates", ("day-first", "month-first"))
        if self.discretize is not None and not _METHOD.fullmatch(str(self.discretize)):
            raise TcaError(
                "--discretize must be discern, mdl, quantile[:N], width[:N] (N from 2 to 999) or "
                f"none, not {quoted(str(self.discretize))}"
            )


def says_none(decision: NameList | None) -> bool:
    """Whether a decision was given as `none`."""
    return isinstance(decision, str) and decision == NONE


def _several(values: Any) -> tuple[Any, ...]:
    """One value or a collection of them, as a tuple."""
    if isinstance(values, set | frozenset):
        return tuple(values)
    return tuple(np.atleast_1d(np.array(values, object)))
