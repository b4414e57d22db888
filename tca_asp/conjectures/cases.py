"""Small and random contexts and tables, on which to test a claim."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase, ascii_uppercase
from typing import Generic, TypeVar

import numpy as np

from tca_asp.base.errors import TcaError, TooLarge, check_natural, checks_flags, counted
from tca_asp.base.message import Message
from tca_asp.bits.sets import Ints
from tca_asp.conjectures.orbits import Pattern, images_of, keeping, least_choices
from tca_asp.data.context import Context
from tca_asp.data.table import DecisionTable
from tca_asp.schema.columns import MISSING, STAR

T = TypeVar("T", covariant=True)
_UNKNOWN = 2
"""A context's cell is 0, 1 or this."""
_MOST_REORDERED = 7
"""Every order of the rows is tried, and there are 5,040 of so many."""


@dataclass(frozen=True)
class Cases(Generic[T]):
    """Cases that can be gone through any number of times, smallest first. `str` says which."""

    described: str
    _generate: Callable[[], Iterator[T]]

    def __iter__(self) -> Iterator[T]:
        return self._generate()

    def __str__(self) -> str:
        return self.described

    def __repr__(self) -> str:
        return f"<Cases: {self}>"


@checks_flags
def small_contexts(
    objects: int,
    attributes: int,
    *,
    unknown: bool = False,
    decisions: int = 0,
    cells: int | None = None,
) -> Cases[Context]:
    """All contexts up to a size, fewest cells first, and one for each reordering of rows and columns.

    Args:
        objects, attributes: The most of each; the least is one.
        unknown: Whether a cell may be unknown.
        decisions: The number of decision attributes that each has besides.
        cells: The most objects times attributes.

    >>> sum(context.shape == (3, 3) for context in small_contexts(3, 3))
    36
    """
    check_natural(objects=objects, attributes=attributes, decisions=decisions, cells=cells)
    shapes = _shapes(objects, attributes, cells)
    _check_reordered([rows if decisions else min(rows, width) for rows, width in shapes])

    def generate() -> Iterator[Context]:
        for rows, width in shapes:
            turned = rows > width and not decisions
            height, length = (width, rows) if turned else (rows, width)
            patterns = list(product(range(_UNKNOWN + unknown), repeat=height))
            images = images_of(patterns, tuple)
            for deciding in least_choices(images, decisions):
                for chosen in least_choices(images[keeping(images, deciding)], length):
                    columns = np.array([patterns[at] for at in (*chosen, *deciding)])
                    yield _context(columns if turned else columns.T, decisions)

    features = [counted(decisions, "decision")] if decisions else []
    features.append("unknown cells" if unknown else "no unknown cells")
    return Cases(
        _described("contexts", (objects, attributes, cells), "attribute", features), generate
    )


@checks_flags
def small_tables(
    objects: int,
    columns: int,
    *,
    values: int = 2,
    classes: int = 2,
    dont_care: bool = False,
    lost: bool = False,
    ordered: bool = False,
    cells: int | None = None,
) -> Cases[DecisionTable]:
    """All decision tables up to a size, fewest cells first.

    Of those that differ only in the order of rows and columns, or in the names of values and
    classes, there is one. A claim about order or numbers needs `ordered`.

    Args:
        objects, columns: The most objects and conditions; the least is one.
        values, classes: The most values in a column, and the most classes.
        dont_care, lost: Whether a cell may be `*`, and whether `?`.
        ordered: Values and classes are the numbers from 1 up, and are never swapped.
        cells: The most objects times conditions.

    >>> len(list(small_tables(2, 1)))
    5
    """
    check_natural(objects=objects, columns=columns, cells=cells)
    _check_counts(values, classes)
    shapes = _shapes(objects, columns, cells)
    _check_reordered([rows for rows, _ in shapes])
    gaps = [code for code, allowed in ((STAR, dont_care), (MISSING, lost)) if allowed]
    normal = _ranked if ordered else _renamed

    def generate() -> Iterator[DecisionTable]:
        for rows, width in shapes:
            patterns, labellings = (
                _patterns(rows, values, gaps, normal),
                _patterns(rows, classes, [], normal),
            )
            images, of_labels = images_of(patterns, normal), images_of(labellings, normal)
            for (labelling,) in least_choices(of_labels, 1):
                for chosen in least_choices(images[keeping(of_labels, (labelling,))], width):
                    yield _table([patterns[at] for at in chosen], labellings[labelling], ordered)

    features = [f"up to {counted(values, 'value')} a column", f"up to {counted(classes, 'class')}"]
    features += [
        name for name, allowed in (("* cells", dont_care), ("lost cells", lost)) if allowed
    ]
    features += [] if gaps else ["and no gaps"]
    what = "ordered tables" if ordered else "tables"
    return Cases(_described(what, (objects, columns, cells), "condition", features), generate)


def random_context(
    objects: int,
    attributes: int,
    density: float = 0.5,
    *,
    unknown: float = 0,
    decisions: int = 0,
    seed: int = 0,
) -> Context:
    """A context of independent random cells. The same seed always gives the same one.

    Args:
        objects, attributes: How many there are.
        density: The chance that a known cell is a cross.
        unknown: The chance that a cell is unknown.
        decisions: The number of decision attributes besides.
        seed: Which one.

    >>> random_context(5, 4, seed=1)
    <Context: 5 objects, 4 attributes>
    """
    check_natural(objects=objects, attributes=attributes, decisions=decisions, seed=seed)
    _check_chances(density=density, unknown=unknown)
    weights = (1 - unknown) * (1 - density), (1 - unknown) * density, unknown
    shape = objects, attributes + decisions
    cells = random.Random(seed).choices(range(3), weights, k=shape[0] * shape[1])
    return _context(np.array(cells, int).reshape(shape), decisions)


@checks_flags
def random_table(
    objects: int,
    columns: int,
    *,
    values: int = 2,
    classes: int = 2,
    dont_care: float = 0,
    lost: float = 0,
    ordered: bool = False,
    seed: int = 0,
) -> DecisionTable:
    """A decision table of independent random cells. The same seed always gives the same one.

    Args:
        objects, columns: The number of objects, and of conditions.
        values, classes: How many there are to choose from.
        dont_care, lost: The chance that a cell is `*`, and that it is `?`.
        ordered: Values and classes are numbers, from 1 up.
        seed: Which one.

    >>> random_table(6, 3, dont_care=0.2, seed=1)
    <DecisionTable: 6 objects, 3 conditions, 2 classes>
    """
    check_natural(objects=objects, columns=columns, seed=seed)
    _check_counts(values, classes)
    _check_chances(dont_care=dont_care, lost=lost)
    if dont_care + lost > 1:
        raise TcaError(Message("{dont_care} and {lost} add up to more than 1"))
    chance, codes = random.Random(seed), [*range(values), STAR, MISSING]
    weights = [*[(1 - dont_care - lost) / values] * values, dont_care, lost]
    cells = [chance.choices(codes, weights, k=objects) for _ in range(columns)]
    return _table(cells, chance.choices(range(classes), k=objects), ordered)


def _shapes(rows: int, columns: int, cells: int | None) -> list[tuple[int, int]]:
    shapes = product(range(1, rows + 1), range(1, columns + 1))
    allowed = (shape for shape in shapes if cells is None or shape[0] * shape[1] <= cells)
    return sorted(allowed, key=lambda shape: (shape[0] * shape[1], shape))


def _described(
    what: str, size: tuple[int, int, int | None], noun: str, features: Sequence[str]
) -> str:
    rows, columns, cells = size
    bounds = f"all {what} of up to {counted(rows, 'object')} and {counted(columns, noun)}"
    bounds += "" if cells is None else f" ({counted(cells, 'cell')} at most)"
    return f"{bounds}, with {', '.join(features)}"


def _patterns(
    rows: int, values: int, gaps: list[int], normal: Callable[[Pattern], Pattern]
) -> list[Pattern]:
    symbols = [*range(min(values, rows)), *gaps]
    return list(dict.fromkeys(map(normal, product(symbols, repeat=rows))))


def _renamed(pattern: Pattern) -> Pattern:
    """With its values numbered in the order of their appearance."""
    numbers: dict[int, int] = {}
    return tuple([code if code < 0 else numbers.setdefault(code, len(numbers)) for code in pattern])


def _ranked(pattern: Pattern) -> Pattern:
    """With its values numbered from the least."""
    known = sorted({code for code in pattern if code >= 0})
    return tuple([code if code < 0 else known.index(code) for code in pattern])


def _context(cells: Ints, decisions: int) -> Context:
    width = cells.shape[1]
    names = ascii_lowercase[:width] if width <= len(ascii_lowercase) else None
    deciding = np.arange(width) >= width - decisions
    return Context.from_flags(None, names and [*names], cells == 1, cells == _UNKNOWN, deciding)


def _table(columns: Sequence[Sequence[int]], labels: Sequence[int], ordered: bool) -> DecisionTable:
    marks = {STAR: "*", MISSING: "?"}
    cells = {
        f"a{number}": [marks.get(code) or str(code + ordered) for code in column]
        for number, column in enumerate(columns, 1)
    }
    if ordered:  # They count from 1, since 0 and 1 would be no and yes.
        cells["d"] = [str(label + 1) for label in labels]
        missing = "lost" if any(MISSING in column for column in columns) else None
        return DecisionTable(cells, "d", id="none", discretize="none", missing=missing)
    cells["d"] = [ascii_uppercase[label] for label in labels]
    return DecisionTable(cells, "d", id="none", categories=list(cells), missing="lost")


def _check_reordered(rows: Sequence[int]) -> None:
    if max(rows, default=0) > _MOST_REORDERED:
        raise TooLarge(
            f"listing all cases is limited to {_MOST_REORDERED} objects; try random ones beyond"
        )


def _check_counts(values: int, classes: int) -> None:
    check_natural(values=values, classes=classes)
    if not values or not 0 < classes <= len(ascii_uppercase):
        raise TcaError(Message("{values} must be at least 1, and {classes} from 1 to 26"))


def _check_chances(**chances: float) -> None:
    for name, chance in chances.items():
        if not 0 <= chance <= 1:
            raise TcaError(Message("{} must be from 0 to 1, not {}", Message.naming(name), chance))
