"""Every result as plain data: a summary and a list of records, from which all formats are made."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, is_dataclass
from fractions import Fraction
from functools import singledispatch
from typing import Any, NamedTuple

from tca_asp.base.errors import TcaError
from tca_asp.base.listing import Stream
from tca_asp.base.results import Result
from tca_asp.output.notation import Formulas
from tca_asp.schema.lazy_tuples import Deferred

Record = dict[str, Any]
_VIEW_MODULES = {
    "builtins": ["data_views"],
    "concepts": ["concept_views", "structure_views"],
    "conjectures": ["encoding_views"],
    "data": ["data_views"],
    "factors": ["factor_views"],
    "implications": ["implication_views"],
    "reducts": ["reduct_views"],
    "rough": ["approximation_views"],
    "rules": ["rule_views", "consistency_views"],
    "selection": ["selection_views"],
    "trends": ["trend_views"],
}
"""By the folder that defines a result's type: the modules that may register its view."""


class Table(NamedTuple):
    fields: tuple[str, ...]
    records: Iterable[Record]
    own_headings: bool = False
    """The fields are the user's names, to be shown as they are."""


@dataclass(frozen=True)
class View:
    """`records` and `lines` are lazy, and a format uses only one of them."""

    name: str
    """What the records are, and their key in JSON."""
    fields: tuple[str, ...]
    """The keys of a record that a table shows."""
    records: Iterable[Record]
    lines: Iterable[str]
    summary: Record = field(default_factory=dict)
    """The other keys of the JSON document."""
    listed: bool = True
    """False where the summary alone is the JSON document."""
    notated: Callable[[Formulas], Iterable[str]] | None = None
    """The lines in any notation, where that changes them."""
    typeset: Table | None = None
    """What LaTeX shows, where the fields and records would not do."""
    document: str | None = None
    """What the JSON document's format is named after, where `name` is another's."""
    summary_of_first: Callable[[int], Record] | None = None
    """The keys of the summary that change if only so many records are written."""


@singledispatch
def view(result: object, items: Iterable[Any]) -> View:
    """The view that is registered for a result's type. Its items come from elsewhere when the
    result is streamed."""
    raise TcaError(f"there is no way to show a {type(result).__name__}")


@dataclass(frozen=True, kw_only=True, eq=False)
class Count(Result):
    """The number of a listing's results, as a result of its own."""

    count: int


@view.register
def _count(result: Count, _: object) -> View:
    record = {"count": result.count}
    return View("count", tuple(record), [record], [str(result.count)], record, listed=False)


def view_of(result: object) -> View:
    """The view of a result, a stream, a context or a table."""
    if isinstance(result, Stream):
        if result.started:
            raise TcaError(
                "this stream has been read from, so what is left of it is not the result"
            )
        return _registered(result.summary(), result)
    return _registered(result, result if isinstance(result, Iterable) else ())


def _registered(result: object, items: Iterable[Any]) -> View:
    """A module of views loads its whole subject, so none is imported before it is needed."""
    for base in type(result).__mro__:
        subject = base.__module__.removeprefix("tca_asp.").partition(".")[0]
        for module in _VIEW_MODULES.get(subject, ()):
            if view.dispatch(type(result)) is view.dispatch(object):
                importlib.import_module(f"tca_asp.output.{module}")
    return view(result, items)


def status_of(result: object) -> Result | None:
    """The part of a result, or of a used-up stream, that has its notes and completeness."""
    if isinstance(result, Stream):
        return result.summary()
    return result if isinstance(result, Result) else None


def incomplete(result: Result) -> str:
    """The words that mark a partial result; empty for a complete one."""
    reasons = {"limit": "stopped at the limit", "timeout": "stopped by the time limit"}
    return f"INCOMPLETE: {reasons.get(result.stopped, result.stopped)}" if result.stopped else ""


def plain(value: Any) -> Any:
    """A value with its named tuples and data classes as dictionaries, which JSON can hold."""
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    if is_dataclass(value):
        return plain(vars(value))
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, Deferred):
        return tuple(value)
    if isinstance(value, tuple | list) and value and not isinstance(value[0], str | int):
        return [plain(inner) for inner in value]
    return float(value) if isinstance(value, Fraction) else value
