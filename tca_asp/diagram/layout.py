"""Where the nodes of a line diagram stand. The y axis points down, in pixels."""

import math
import random
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from tca_asp.data.bits import Flags, Floats, Ints
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TimeLimit
from tca_asp.diagram.foreign import sugiyama, within
from tca_asp.diagram.pace import halved, with_grace

RADIUS = 6.0
CLEARANCE = RADIUS + 5
"""No edge comes nearer than this to the centre of a node that it does not join."""
_GAP, _MOST_TUNED = 14.0, 120
_FEW_EDGES = 300
"""Sugiyama's method takes hundredths of a second on so many edges, and ten seconds on 3,000."""


class Box(NamedTuple):
    """The room that a node takes with its labels."""

    width: float
    above: float
    below: float


class Layout:
    """Places nodes and routes edges, with less care once time runs short."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline = deadline
        self.hurried = False

    def place(self, boxes: list[Box], edges: Ints) -> Floats:
        """A point for each node, in rows, with every edge rising and no two boxes overlapping."""
        if not boxes:
            return np.zeros((0, 2))
        try:
            layers = _layers(len(boxes), edges, halved(self._deadline))
        except TimeLimit:
            layers, self.hurried = _quick_layers(len(boxes), edges), True
        rows = _Rows(layers, boxes)
        try:
            if len(edges) and len(boxes) <= _MOST_TUNED:
                _tune(rows, edges, self._deadline)
        except TimeLimit:
            self.hurried = True
        points = rows.points.copy()
        points[:, 0] -= min(x - box.width / 2 for x, box in zip(points[:, 0], boxes))
        return points

    def route(self, points: Floats, edges: Ints) -> list[Floats]:
        """A polyline for each edge. Those that there is no time for are straight."""
        paths: list[Floats] = []
        deadline = halved(with_grace(self._deadline))
        try:
            paths.extend(_routes(points, edges, deadline))
        except TimeLimit:
            self.hurried = True
        return [*paths, *points[edges[len(paths) :]]]


def _quick_layers(count: int, edges: Ints) -> list[list[int]]:
    """Each node just below its lowest upper cover, and near the middle of its upper covers."""
    lower, upper = edges.T
    ranks = np.zeros(count, int)
    while (ranks[lower] <= ranks[upper]).any():
        np.maximum.at(ranks, lower, ranks[upper] + 1)
    covers = np.maximum(np.bincount(lower, minlength=count), 1)
    xs, layers = np.zeros(count), []
    for rank in range(ranks.max() + 1):
        nodes = np.flatnonzero(ranks == rank)
        middles = np.bincount(lower, xs[upper], count) / covers
        nodes = nodes[middles[nodes].argsort(kind="stable")]
        xs[nodes] = (np.arange(len(nodes)) + 0.5) / len(nodes)
        layers.append(nodes.tolist())
    return layers


def _layers(count: int, edges: Ints, deadline: Deadline) -> list[list[int]]:
    """Ranks and the order within them, from Sugiyama's method."""
    # A virtual top keeps an ordered set with several maximal elements in one piece.
    downward = [(upper, lower) for lower, upper in edges.tolist()]
    downward += [(count, node) for node in sorted(set(range(count)) - set(edges[:, 0].tolist()))]
    call = partial(sugiyama, downward, "minimize" if count <= 200 else "original")
    positions = call() if len(edges) <= _FEW_EDGES else within(deadline, call)
    points = {node: point for node, point in positions.items() if node <= count}
    top = points.pop(count)[1]
    layers: dict[float, list[int]] = {}
    for node in sorted(points, key=lambda node: (abs(points[node][1] - top), points[node][0])):
        layers.setdefault(points[node][1], []).append(node)
    return list(layers.values())


class _Rows:
    """Each layer is a centred row with even gaps, which may be stretched and shifted."""

    def __init__(self, layers: list[list[int]], boxes: list[Box]) -> None:
        self.layers, self.boxes = layers, boxes
        self.widths = np.array([box.width for box in boxes]) + _GAP
        self.stretch, self.shift = [1.0] * len(layers), [0.0] * len(layers)
        self.points = np.zeros((len(boxes), 2))
        most = max(map(len, layers))
        self.span = max(
            most * (72 if most < 12 else 36), *(self.widths[layer].sum() for layer in layers)
        )
        self._slots = [self.span / most * (most / len(layer)) ** 0.3 for layer in layers]
        y = 0.0
        for number, layer in enumerate(layers):
            y += max(boxes[node].above for node in layer)
            self.points[layer, 1] = y
            y += max(boxes[node].below for node in layer) + max(30.0, 0.5 * self.span / len(layers))
            self.spread(number)

    def spread(self, number: int) -> None:
        layer = self.layers[number]
        halves = self.widths[layer] / 2
        steps = np.maximum(halves[:-1] + halves[1:], self._slots[number] * self.stretch[number])
        xs = np.append(0, np.cumsum(steps))
        self.points[layer, 0] = xs - xs[-1] / 2 + self.shift[number]


def _tune(rows: _Rows, edges: Ints, deadline: Deadline) -> None:
    """Anneal towards straight edges that cross little and pass no node. It is seeded."""
    chance = random.Random(0)
    moves = min(
        3 * len(rows.points) ** 2,
        12_000_000 // (len(edges) * (len(edges) + len(rows.points)) // 4 + 1_500),
    )
    current = _badness(rows, edges)
    for move in range(moves):
        deadline.check()
        number = chance.choices(range(len(rows.layers)), list(map(len, rows.layers)))[0]
        layer, kind = rows.layers[number], chance.random()
        before = layer.copy(), rows.stretch[number], rows.shift[number]
        if kind < 0.7 and len(layer) > 1:
            layer.insert(chance.randrange(len(layer)), layer.pop(chance.randrange(len(layer))))
        elif kind < 0.85:
            rows.stretch[number] = chance.choice((0.8, 0.9, 1.0, 1.0, 1.1, 1.25))
        else:
            rows.shift[number] = chance.choice((0, 0, 0, -12, 12, -24, 24, -48, 48))
        rows.spread(number)
        badness = _badness(rows, edges)
        if badness <= current - 0.8 * (1 - move / moves) ** 2 * math.log(1 - chance.random()):
            current = badness
        else:
            layer[:], rows.stretch[number], rows.shift[number] = before
            rows.spread(number)


def _badness(rows: _Rows, edges: Ints) -> float:
    starts, ends = rows.points[edges[:, 0]], rows.points[edges[:, 1]]
    along = ends - starts
    # Each node's signed distance from each edge's line, and whether it is level with the edge.
    lengths = np.hypot(along[:, 0], along[:, 1])[:, None]
    offsets = along[:, :1] * (rows.points[:, 1] - starts[:, 1:]) - along[:, 1:] * (
        rows.points[:, 0] - starts[:, :1]
    )
    level = (rows.points[:, 1] < starts[:, 1:]) & (rows.points[:, 1] > ends[:, 1:])
    passing = np.count_nonzero(level & (np.abs(offsets) < (CLEARANCE + 1) * lengths))
    straddles = offsets[:, edges[:, 0]] * offsets[:, edges[:, 1]] < -1e-3
    crossings = np.count_nonzero(straddles & straddles.T) / 2
    slant = np.square(along[:, 0] / rows.span).sum()
    untidy = sum(abs(shift) / 40 for shift in rows.shift) + sum(abs(s - 1) for s in rows.stretch)
    return float(crossings + 6 * passing + 4 * slant + untidy)


def _routes(points: Floats, edges: Ints, deadline: Deadline) -> Iterator[Floats]:
    """A rising polyline for each edge: straight, but upright through any row where it met a node."""
    levels = np.unique(points[:, 1])
    xs_at = {y: np.sort(points[points[:, 1] == y, 0]) for y in levels.tolist()}
    reach = CLEARANCE + 0.5
    for lower, upper in edges.tolist():
        deadline.check()
        start, end = points[lower], points[upper]
        near = (points[:, 1] <= start[1]) & (points[:, 1] >= end[1])
        near[[lower, upper]] = False
        obstacles, path = points[near], points[[lower, upper]]
        while len(met := obstacles[_too_near(path, obstacles)]):
            for y in set(met[:, 1].tolist()):
                x = float(np.interp(-y, -path[:, 1], path[:, 0]))
                x = x if y in (start[1], end[1]) else _free_near(x, xs_at[y], reach)
                bends = [(x, bend) for bend in (y + reach, y - reach) if end[1] < bend < start[1]]
                path = np.vstack([path, bends])
                path = path[np.argsort(-path[:, 1])]
        yield path


def _too_near(path: Floats, obstacles: Floats) -> Flags:
    starts, along = path[:-1, None], np.diff(path, axis=0)[:, None]
    offsets = obstacles - starts
    shares = np.clip((offsets * along).sum(axis=2) / np.square(along).sum(axis=2), 0, 1)
    near: Flags = (np.square(offsets - shares[..., None] * along).sum(axis=2) < CLEARANCE**2).any(
        axis=0
    )
    return near


def _free_near(x: float, taken: Floats, reach: float) -> float:
    options = np.concatenate([[x], taken - reach - 1, taken + reach + 1])
    free = options[(np.abs(options[:, None] - taken) >= reach).all(axis=1)]
    return float(free[np.abs(free - x).argmin()])
