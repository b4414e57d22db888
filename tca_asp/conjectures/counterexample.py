"""Looks for a case in which a claim is false."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, checks_flags, counted
from tca_asp.base.message import Message
from tca_asp.base.results import Result
from tca_asp.conjectures.cases import Cases
from tca_asp.data.context import Context, Data
from tca_asp.data.table import DecisionTable
from tca_asp.reducts.items import column_names, on_columns
from tca_asp.solvers.engines import loop_of_jobs

Claim = Callable[[Any], object]


@dataclass(frozen=True, kw_only=True, eq=False)
class Trial(Result):
    """How a claim fared. It stood if there is no `counterexample` and the trial is `complete`."""

    counterexample: Any
    """None if there was none."""
    tried: int
    """The number of candidates, up to and including the one that failed."""
    covered: str
    """Which they were, in words."""


@checks_flags
def find_counterexample(
    claim: Claim, candidates: Iterable[Any], *, shrink: bool = False, timeout: float | None = None
) -> Trial:
    """The first candidate for which a claim is false, or else what was covered.

    `small_contexts` and `small_tables` come smallest first, so their first is a smallest.

    Args:
        claim: A function that gets a candidate, and returns whether the claim is true of it.
        candidates: Contexts, tables or anything else.
        shrink: Drop objects and columns from a counterexample for as long as it stays one.
        timeout: Stop after so many seconds, with a result marked incomplete.

    >>> from tca_asp import count_concepts, small_contexts
    >>> def as_many(context):
    ...     return count_concepts(context, "oe") == count_concepts(context, "ae")
    >>> find_counterexample(as_many, small_contexts(3, 3)).counterexample.has.tolist()
    [[False, True]]
    """
    if not callable(claim):
        raise TcaError(Message("{claim} must be a function, not a {}", type(claim).__name__))
    if not isinstance(candidates, Iterable):
        raise TcaError(
            Message("{candidates} must be a list or another iterable, such as small_contexts(3, 3)")
        )
    deadline, tried, last = Deadline(timeout), 0, None
    described = str(candidates) if isinstance(candidates, Cases) else "the candidates given"

    def holds(candidate: Any) -> bool:
        deadline.check(f"{counted(tried, 'case')} tried")
        with loop_of_jobs():
            verdict = claim(candidate)
        if verdict is None:
            raise TcaError(
                Message("{claim} returned None; it must return whether the claim is true")
            )
        return bool(verdict)

    try:
        for candidate in candidates:
            verdict, tried, last = holds(candidate), tried + 1, candidate
            if not verdict:
                break
        else:
            return Trial(counterexample=None, tried=tried, covered=described)
    except TimeLimit:
        covered = f"the first {tried:,} of {described}{_reached(last)}"
        return Trial(counterexample=None, tried=tried, covered=covered, stopped="timeout")
    covered, stopped = f"the first {tried:,} of {described}", None
    try:
        while (
            shrink and (part := next((p for p in _parts(last) if not holds(p)), None)) is not None
        ):
            last = part
    except TimeLimit:
        stopped = "timeout"
    return Trial(counterexample=last, tried=tried, covered=covered, stopped=stopped)


def _reached(case: object) -> str:
    if not isinstance(case, Context | DecisionTable):
        return ""
    return f", the last being {len(case)} by {len(column_names(case).names)}"


def _parts(data: object) -> Iterator[Data]:
    """A context or a table without one object, or without one column."""
    if not isinstance(data, Context | DecisionTable):
        return
    rows, columns = np.arange(len(data)), np.arange(len(column_names(data).names))
    for row in rows if len(rows) > 1 else ():
        others = np.delete(rows, row)
        yield data.take(others.tolist()) if isinstance(data, Context) else data.take(others)
    for column in columns if len(columns) > 1 else ():
        yield on_columns(data, np.delete(columns, column).tolist())
