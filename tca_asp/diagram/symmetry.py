"""The ways in which an ordered set could be its own mirror image, by plain backtracking.

The two middle nodes of a diamond can change places:

>>> below = np.array([[1, 0, 0, 0], [1, 1, 0, 0], [1, 0, 1, 0], [1, 1, 1, 1]], bool)
>>> [images.tolist() for images in mirrorings(below, np.array([1, 2]))]
[[0, 2, 1, 3]]
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from tca_asp.bits.sets import Flags, Ints

_MOST_STEPS = 1_500


def mirrorings(below: Flags, generators: Ints) -> list[Ints]:
    """Some automorphisms that swap nodes in pairs: of those that fix equally many, only the first.

    `below[a, b]` says that a is at or below b, and the `generators` above a node tell it from all others.
    Those that fix the fewest come first.
    """
    found: dict[int, Ints] = {}
    profiles = np.column_stack([below.sum(axis=0), below.sum(axis=1)])[generators]
    above = below[:, generators]
    shared = above.T.astype(int) @ above
    nodes = {row.tobytes(): node for node, row in enumerate(above)}
    for swap in islice(_swaps(profiles, shared, {}), _MOST_STEPS):
        if swap is not None:
            images = np.array([nodes.get(row.tobytes(), -1) for row in above[:, swap]])
            fixed = int(np.sum(images == np.arange(len(below))))
            if fixed < len(below) and images.min() >= 0:
                found.setdefault(fixed, images)
    return [found[fixed] for fixed in sorted(found)]


def _swaps(profiles: Ints, shared: Ints, chosen: dict[int, int]) -> Iterator[list[int] | None]:
    """Pairings of the generators that keep how many nodes each two `shared`. None marks a step."""
    free = [at for at in range(len(shared)) if at not in chosen]
    if not free:
        yield [chosen[at] for at in range(len(shared))]
        return
    for partner in reversed(free):
        if (profiles[free[0]] == profiles[partner]).all():
            more = chosen | {free[0]: partner, partner: free[0]}
            yield None
            if (shared[free[0], list(more)] == shared[partner, list(more.values())]).all():
                yield from _swaps(profiles, shared, more)
