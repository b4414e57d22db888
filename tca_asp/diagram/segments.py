"""The geometry of straight edges. Two cross if each has the other's ends on different sides.

>>> crossings(np.array([[0.0, 0], [1, 1], [0, 1], [1, 0]]), np.array([[0, 1], [2, 3]]))
1
"""

import numpy as np

from tca_asp.bits.sets import Floats, Ints


def distances(starts: Floats, ends: Floats, points: Floats) -> Floats:
    """From each segment to each point."""
    along, offsets = (ends - starts)[:, None], points - starts[:, None]
    shares = np.clip((offsets * along).sum(axis=2) / np.square(along).sum(axis=2), 0, 1)
    return np.linalg.norm(offsets - shares[..., None] * along, axis=2)  # type: ignore[no-any-return]


def sides(points: Floats, edges: Ints) -> Floats:
    """For each edge and point: its signed distance from the edge's line, times the edge's length."""
    starts, along = points[edges[:, 0]], points[edges[:, 1]] - points[edges[:, 0]]
    right, down = points[:, 0] - starts[:, :1], points[:, 1] - starts[:, 1:]
    return along[:, :1] * down - along[:, 1:] * right


def crossings(points: Floats, edges: Ints) -> int:
    return crossings_by(sides(points, edges), edges)


def crossings_by(offsets: Floats, edges: Ints) -> int:
    """`crossings`, where the `sides` are at hand."""
    signs = np.sign(offsets.round(6)).astype(np.int8)
    splits = signs[:, edges[:, 0]] * signs[:, edges[:, 1]] < 0
    return int(np.count_nonzero(splits & splits.T)) // 2


def slopes(points: Floats, edges: Ints) -> int:
    wide, tall = (points[edges[:, 1]] - points[edges[:, 0]]).T
    return len(np.unique((wide / tall).round(6)))


def mean_edge(points: Floats, edges: Ints) -> float:
    return float(np.linalg.norm(np.diff(points[edges], axis=1), axis=2).mean())


def clearance(points: Floats, edges: Ints) -> float:
    """The least distance of a node from an edge that it does not join, in mean edges."""
    gaps = distances(points[edges[:, 0]], points[edges[:, 1]], points)
    gaps[np.arange(len(edges))[:, None], edges] = np.inf
    return float(gaps.min()) / mean_edge(points, edges)
