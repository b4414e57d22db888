"""Anneals the vectors of an additive line diagram on a grid of whole numbers.

A node stands at a sum of multiples of the vectors, so edges that take the same step are parallel whatever
the vectors are. On a grid, different steps can become exactly parallel too. The y axis points down.
"""

import math

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Floats, Ints
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import helper

_REACH = 8
"""No vector goes further sideways or down."""
_DRAWS, _MOVES_AT_A_TIME = 6, 4_000
_ROOMY, _APART = 1.4, 2.8
"""Good distances of a node from another's edge and from a node, as multiples of the least from an edge."""
_CROSSING, _SLOPE = 2.5, 0.8
"""These and the weights in the code were set by eye, on cubes, grids and the lattices of small contexts."""


def annealed(
    across: Floats,
    down: Floats,
    edges: Ints,
    start: Floats,
    heats: Floats,
    nearest: float,
    strictness: float,
    chance: np.random.Generator,
    deadline: Deadline,
) -> tuple[float, Floats]:
    """The least ugliness seen in a move at each of the `heats`, and its vectors.

    Node `n` is `across[v, n]` times vector `v` to the right, and `down[v, n]` times it down. A node
    that is within `nearest` mean edges of another's edge costs in proportion to `strictness`.
    """
    vectors, best, scores = start.copy(), start.copy(), np.full(2, np.inf)
    advance = Runner(_advance, deadline, large=True)
    lower, upper = np.ascontiguousarray(edges.T, np.int64)
    for done in range(0, len(heats), _MOVES_AT_A_TIME):
        deadline.check()
        now = heats[done : done + _MOVES_AT_A_TIME]
        draws = chance.random((len(now), _DRAWS))
        advance(
            (0,), across, down, lower, upper, vectors, best, scores, now, draws, nearest, strictness
        )
    return float(scores[1]), best


@helper
def _propose(vectors: Floats, draw: Floats) -> None:
    one, other = int(draw[1] * len(vectors)), int(draw[2] * len(vectors))
    x, y = vectors[one, 0], vectors[one, 1]
    if draw[0] < 0.45:
        vectors[one, 0] += int(draw[3] * 5) - 2
        vectors[one, 1] += int(draw[4] * 3) - 1
    elif draw[0] < 0.65:
        vectors[one, 0] = int(draw[3] * (2 * _REACH + 1)) - _REACH
        vectors[one, 1] = int(draw[4] * (_REACH + 1))
    elif draw[0] < 0.78:
        vectors[one, 0] = vectors[other, 0] if draw[3] < 0.6 else -vectors[other, 0]
        vectors[one, 1] = vectors[other, 1]
    elif draw[0] < 0.84:
        vectors[one, 0], vectors[one, 1] = 0, 0
    else:
        vectors[one, 0], vectors[one, 1] = vectors[other, 0], vectors[other, 1]
        vectors[other, 0], vectors[other, 1] = x, y
        return
    if draw[2] * len(vectors) % 1 < 0.25 and one != other:  # The bottom stays where it was.
        vectors[other, 0] -= vectors[one, 0] - x


@helper
def _of_edges(xs: Floats, ys: Floats, lower: Ints, upper: Ints, slopes: Floats) -> float:
    """Edges should have few slopes, not too flat, and be alike in length."""
    ugliness, total, squares, kinds = 0.0, 0.0, 0.0, 0
    for edge in range(len(lower)):
        wide, tall = xs[lower[edge]] - xs[upper[edge]], ys[lower[edge]] - ys[upper[edge]]
        square, slope = wide * wide + tall * tall, wide / tall
        total, squares = total + math.sqrt(square), squares + square
        ugliness += 0.8 * max(0.0, abs(slope) - 1.6)
        known = 0
        while known < kinds and abs(slopes[known] - slope) > 1e-9:
            known += 1
        slopes[known], kinds = slope, max(kinds, known + 1)
    spread = squares * len(lower) / total**2 - 1
    return ugliness + _SLOPE * kinds + 2.5 * len(lower) * spread


@helper
def _of_nodes(xs: Floats, ys: Floats, apart: float) -> float:
    """Nodes should be apart, in an upright figure with as much on the left as on the right."""
    left, right, height, crowding = xs.min(), xs.max(), ys.max() - ys.min(), 0.0
    for node in range(len(xs)):
        for other in range(node):
            square = (xs[node] - xs[other]) ** 2 + (ys[node] - ys[other]) ** 2
            if square < apart**2:
                crowding += 1 - math.sqrt(square) / apart
    lopsided = (abs(left + right) / 2 + abs(xs.mean())) / height
    oblong = max(0.0, abs(math.log((right - left + apart) / height / 0.95)) - 0.1)
    return float(4 * crowding + len(xs) * (3 * lopsided + oblong))


@helper
def _of_meetings(
    xs: Floats,
    ys: Floats,
    lower: Ints,
    upper: Ints,
    least: float,
    strictness: float,
    sides: Floats,
    most: float,
) -> float:
    """Edges should cross little and pass no node. It stops once that costs more than `most`."""
    ugliness = 0.0
    for edge in range(len(lower)):
        start, end = lower[edge], upper[edge]
        wide, tall = xs[end] - xs[start], ys[end] - ys[start]
        square = wide * wide + tall * tall
        near = _ROOMY * least * math.sqrt(square)
        for node in range(len(xs)):
            sides[edge, node] = wide * (ys[node] - ys[start]) - tall * (xs[node] - xs[start])
        for node in range(len(xs)):
            if abs(sides[edge, node]) < near and node != start and node != end:
                x, y = xs[node] - xs[start], ys[node] - ys[start]
                share = min(max((x * wide + y * tall) / square, 0.0), 1.0)
                gap = math.sqrt((x - share * wide) ** 2 + (y - share * tall) ** 2) / least
                ugliness += max(0.0, _ROOMY - gap)
                if gap < 1:
                    ugliness += strictness * (1 + 3 * (1 - gap))
        crossings = 0
        for other in range(edge):
            splits = sides[edge, lower[other]] * sides[edge, upper[other]] < -1e-9
            crossings += splits & (sides[other, start] * sides[other, end] < -1e-9)
        ugliness += _CROSSING * crossings
        if ugliness > most:
            break
    return ugliness


def _advance(
    width: tuple[int],
    across: Floats,
    down: Floats,
    lower: Ints,
    upper: Ints,
    vectors: Floats,
    best: Floats,
    scores: Floats,
    heats: Floats,
    draws: Floats,
    nearest: float,
    strictness: float,
    steps: int,
) -> None:
    """Try a move at each heat. `scores` is the ugliness of `vectors` and that of `best`.

    Node 0 is the top and the last node the bottom. The figure is sheared so that one is above the other.
    """
    count = across.shape[1]
    xs, ys, trial = np.zeros(count), np.zeros(count), vectors.copy()
    slopes, sides = np.zeros(len(lower) + 1), np.zeros((len(lower), count))
    now_xs, now_ys, grid_xs = np.zeros(count), np.zeros(count), np.zeros(count)
    for at in range(len(vectors)):
        for node in range(count):
            now_xs[node] += across[at, node] * vectors[at, 0]
            now_ys[node] += down[at, node] * vectors[at, 1]
    for move in range(len(heats)):
        for at in range(len(trial)):
            trial[at, 0], trial[at, 1] = vectors[at, 0], vectors[at, 1]
        if scores[0] < np.inf:
            _propose(trial, draws[move])
        is_sound, is_new = True, scores[0] == np.inf
        for node in range(count):
            xs[node], ys[node] = now_xs[node], now_ys[node]
        for at in range(len(trial)):
            right, lower_by = trial[at, 0] - vectors[at, 0], trial[at, 1] - vectors[at, 1]
            if right or lower_by:
                is_sound &= abs(trial[at, 0]) <= _REACH and 0 <= trial[at, 1] <= _REACH
                is_new = True
                for node in range(count):
                    xs[node] += across[at, node] * right
                    ys[node] += down[at, node] * lower_by
        for edge in range(len(lower)):
            is_sound &= ys[lower[edge]] > ys[upper[edge]]
        if not (is_sound and is_new):
            continue
        shear, unit = xs[-1] / ys[-1], 0.0
        for node in range(count):
            grid_xs[node] = xs[node]
            xs[node] -= shear * ys[node]
        for edge in range(len(lower)):
            start, end = lower[edge], upper[edge]
            unit += math.sqrt((xs[start] - xs[end]) ** 2 + (ys[start] - ys[end]) ** 2) / len(lower)
        least = nearest * unit
        most = scores[0] - heats[move] * math.log(1 - draws[move, _DRAWS - 1])
        ugliness = _of_edges(xs, ys, lower, upper, slopes) + _of_nodes(xs, ys, _APART * least)
        ugliness += 1.0 if shear else 0.0
        if ugliness <= most:
            ugliness += _of_meetings(
                xs, ys, lower, upper, least, strictness, sides, most - ugliness
            )
        if ugliness > most:
            continue
        for node in range(count):
            now_xs[node], now_ys[node] = grid_xs[node], ys[node]
        is_best = ugliness < scores[1] - 1e-9
        scores[0], scores[1] = ugliness, ugliness if is_best else scores[1]
        for at in range(len(trial)):
            vectors[at, 0], vectors[at, 1] = trial[at, 0], trial[at, 1]
            if is_best:
                best[at, 0], best[at, 1] = trial[at, 0], trial[at, 1]
