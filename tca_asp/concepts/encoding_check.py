"""Compares an edited encoding with the stock concepts on small contexts."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase
from typing import Any

import numpy as np

from tca_asp import reference
from tca_asp.concepts.find import find_concepts
from tca_asp.concepts.packing import CentralIntent, Side
from tca_asp.concepts.program import kind_of
from tca_asp.data.context import Context
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import check_natural
from tca_asp.data.kinds import Kind
from tca_asp.data.names import Signed
from tca_asp.data.results import Result
from tca_asp.files.source import PathName

Cells = list[list[bool | None]]
_LARGEST = 6


@dataclass(frozen=True, kw_only=True, eq=False)
class EncodingCheck(Result):
    """It is true as a condition if no difference was found."""

    kind: Kind
    tried: int
    context: Context | None = None
    """The smallest context found on which they differ."""
    missing: tuple[tuple[Side, Side], ...] = ()
    """The stock concepts that the encoding does not give there."""
    extra: tuple[tuple[Side, Side], ...] = ()

    def __bool__(self) -> bool:
        return self.context is None


def check_encoding(
    path: PathName,
    kind: Kind | str | None = None,
    *,
    trials: int = 200,
    seed: int = 0,
    timeout: float | None = None,
) -> EncodingCheck:
    """Whether an encoding gives the stock concepts, and if not, a small context where it differs.

    It tries every context of up to two cells, then random ones of up to 6 by 6.

    Args:
        path: The encoding's file, or its text.
        kind: The stock concepts to compare with; by default those with its predicates.
        trials, seed: How many random contexts to try, and what seeds them.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from pathlib import Path
    >>> from tca_asp import stock_encoding
    >>> _ = Path("mine.lp").write_text(stock_encoding("classical"), "utf-8")
    >>> bool(check_encoding("mine.lp", trials=5))
    True
    """
    check_natural(trials=trials, seed=seed)
    stock_kind, deadline = kind_of(kind, path, timeout), Deadline(timeout)

    def compare(cells: Cells, tried: int) -> EncodingCheck:
        width = len(cells[0])
        decisions = [width - 1] if stock_kind is Kind.CENTRAL else []
        context = Context.from_flags(
            [str(row + 1) for row in range(len(cells))],
            list(ascii_lowercase[:width]),
            np.equal(np.array(cells), True),
            np.equal(np.array(cells), np.array(None)),
            np.isin(np.arange(width), decisions),
        )
        found = find_concepts(context, stock_kind, encoding=path, timeout=deadline.remaining)
        deadline.check(f"{tried:,} contexts compared")
        theirs = {tuple(concept) for concept in found}
        stock = {
            _named(context, stock_kind, *pair)
            for pair in reference.Context(cells, width, decisions).concepts(stock_kind)
        }
        if theirs == stock:
            return EncodingCheck(kind=stock_kind, tried=tried)
        missing, extra = (tuple(sorted(part)) for part in (stock - theirs, theirs - stock))
        return EncodingCheck(
            kind=stock_kind, tried=tried, context=context, missing=missing, extra=extra
        )

    result = EncodingCheck(kind=stock_kind, tried=0)
    for tried, cells in enumerate(_contexts(trials, random.Random(seed)), 1):
        if not (result := compare(cells, tried)):
            while smaller := next(
                (part for part in _parts(cells) if not compare(part, tried)), None
            ):
                cells = smaller
            return compare(cells, tried)
    return result


def _contexts(trials: int, source: random.Random) -> Iterator[Cells]:
    marks = (True, False, None)
    yield from ([[cell]] for cell in marks)
    for pair in product(marks, repeat=2):
        yield from ([list(pair)], [[cell] for cell in pair])
    shapes = [(source.randint(2, _LARGEST), source.randint(2, _LARGEST)) for _ in range(trials)]
    for rows, columns in sorted(shapes, key=lambda shape: shape[0] * shape[1]):
        weights = source.uniform(0.2, 1), source.uniform(0.2, 1), source.choice((0, 0, 0.3))
        yield [source.choices(marks, weights, k=columns) for _ in range(rows)]


def _parts(cells: Cells) -> Iterator[Cells]:
    """The context without one row, or without one column."""
    for row in range(len(cells)) if len(cells) > 1 else ():
        yield cells[:row] + cells[row + 1 :]
    for column in range(len(cells[0])) if len(cells[0]) > 1 else ():
        yield [line[:column] + line[column + 1 :] for line in cells]


def _named(context: Context, kind: Kind, extent: Any, intent: Any) -> tuple[Any, ...]:
    def side(names: tuple[str, ...], positions: Any) -> Side:
        if isinstance(positions, tuple):
            return Signed(*(tuple(names[at] for at in sorted(part)) for part in positions))
        return tuple(names[at] for at in sorted(positions))

    if kind is Kind.CENTRAL:
        names = [context.attributes[at] for at in sorted(intent)]
        return side(context.objects, extent), CentralIntent(tuple(names[:-1]), tuple(names[-1:]))
    return side(context.objects, extent), side(context.attributes, intent)
