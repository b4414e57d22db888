"""Sorts the nodes of a large diagram into rows, in an order that makes few edges cross.

This is the barycentre heuristic, commonly credited to Sugiyama, Tagawa and Toda (1981). It was
not checked against their paper.

>>> [sorted(row) for row in layers_of(4, np.array([[1, 0], [2, 0], [3, 1], [3, 2]]))]
[[0], [1, 2], [3]]
"""

import numpy as np

from tca_asp.bits.sets import Floats, Ints
from tca_asp.diagram.segments import crossings

_STARTS, _SWEEPS, _MOST_STEPS = 12, 16, 200
_MOST_COMPARED = 1_500
"""The crossings of an order are counted among about so many edges."""


def layers_of(count: int, edges: Ints) -> list[list[int]]:
    """The rows from the top down, each from left to right.

    From a few seeded starts, the nodes of each row in turn go where their neighbours pull them.
    """
    ranks = _ranks(count, edges)
    layers = [np.flatnonzero(ranks == rank) for rank in np.unique(ranks)]
    node, neighbour = np.concatenate([edges, edges[:, ::-1]]).T
    pulls = 1 / np.abs(ranks[node] - ranks[neighbour])
    weights = np.maximum(np.bincount(node, pulls, count), 1e-9)
    compared = edges[:: len(edges) // _MOST_COMPARED + 1]

    def swept(xs: Floats) -> Floats:
        for layer in (layers + layers[::-1]) * min(_SWEEPS, _MOST_STEPS // len(layers) + 1):
            xs[layer] = _evenly((np.bincount(node, pulls * xs[neighbour], count) / weights)[layer])
        return xs

    orders = map(swept, np.random.default_rng(0).random((_STARTS, count)))
    xs = min(orders, key=lambda xs: crossings(np.column_stack([xs, ranks]), compared))
    return [layer[xs[layer].argsort()].tolist() for layer in layers]


def _ranks(count: int, edges: Ints) -> Ints:
    """Each node is below its upper covers, and as near to most of its neighbours as that allows."""
    lower, upper = edges.T
    ranks = np.zeros(count, int)
    while (ranks[lower] <= ranks[upper]).any():
        np.maximum.at(ranks, lower, ranks[upper] + 1)
    is_pulled_down = np.bincount(upper, minlength=count) > np.bincount(lower, minlength=count)
    is_pulled_down &= np.isin(np.arange(count), lower)
    for _ in range(ranks.max()):
        lowest = np.full(count, ranks.max())
        np.minimum.at(lowest, upper, ranks[lower] - 1)
        ranks = np.where(is_pulled_down, lowest, ranks)
    return ranks


def _evenly(xs: Floats) -> Floats:
    """The same order, evenly spread about 0. A short row is narrower."""
    return (xs.argsort(kind="stable").argsort() - (len(xs) - 1) / 2) / len(xs) ** 0.3  # type: ignore[no-any-return]
