"""Lists choices of columns, one for each reordering of the rows and of the columns.

It is Read's orderly method (cited from memory). Two columns of two rows, up to order:

>>> list(least_choices(images_of([(0, 1), (1, 0)], tuple), 2))
[(0, 0), (0, 1)]
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

import numpy as np

from tca_asp.bits.sets import Ints

Pattern = tuple[int, ...]
"""The cells of one column."""


def images_of(patterns: Sequence[Pattern], normal: Callable[[Pattern], Pattern]) -> Ints:
    """For each reordering of the rows and each pattern, the number of the pattern that it becomes."""
    numbers = {pattern: at for at, pattern in enumerate(patterns)}
    cells = np.array(patterns)
    return np.array(
        [
            [numbers[normal(tuple(moved))] for moved in cells[:, order].tolist()]
            for order in permutations(range(cells.shape[1]))
        ],
        np.int32,
    )


def least_choices(images: Ints, size: int, chosen: Pattern = ()) -> Iterator[Pattern]:
    """The rising lists of so many patterns that no reordering turns into a lesser one.

    Each beginning of such a list is one too, so only those are extended.
    """
    if len(chosen) == size:
        yield chosen
        return
    further = np.arange(chosen[-1] if chosen else 0, images.shape[1])
    candidates = np.column_stack([np.tile(np.array(chosen, int), (len(further), 1)), further])
    steps = np.sort(images[:, candidates], axis=-1) - candidates
    first_step = np.take_along_axis(steps, (steps != 0).argmax(axis=-1)[..., None], axis=-1)
    for pattern in further[(first_step >= 0).all(axis=(0, 2))].tolist():
        yield from least_choices(images, size, (*chosen, pattern))


def keeping(images: Ints, chosen: Pattern) -> Ints:
    """The numbers of the reorderings that leave a choice as it is."""
    return np.flatnonzero((np.sort(images[:, list(chosen)], axis=-1) == chosen).all(axis=-1))
