"""Where the nodes of a line diagram stand. The y axis points down, in pixels."""

import math
import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit, TooLarge
from tca_asp.base.message import Message
from tca_asp.bits.sets import Floats, Ints
from tca_asp.diagram.additive import additive_points, is_chain_product
from tca_asp.diagram.layers import layers_of
from tca_asp.diagram.segments import clearance, crossings_by, distances, sides, slopes

REFINING_SHARE = 0.5
"""Of the time left, for a refinement, which must leave time for the steps after it."""
RADIUS = 6.0
CLEARANCE = RADIUS + 5
"""No edge comes nearer than this to the centre of a node that it does not join."""
_GAP, _MOST_TUNED = 14.0, 120
STYLES = ("additive", "layered")
_SMALL, _MEDIUM, _LARGE, _MOST_ADDITIVE = 30, 50, 150, 300
"""By default the layout is additive up to the first number of nodes; up to the second if many steps are
parallel; and up to the third for a product of chains."""
_MANY_PARALLEL, _LEAST_CLEARANCE = 0.4, 0.1
"""Slopes for each edge, and mean edges between a node and another's edge."""


class Box(NamedTuple):
    """The room that a node takes with its labels."""

    width: float
    above: float
    below: float


class Layout:
    """Places nodes and routes edges, with less care once time runs short."""

    def __init__(self, deadline: Deadline, style: str | None = None) -> None:
        self._deadline, self._style = deadline, style
        self.hurried = False

    def shape(self, count: int, edges: Ints) -> Floats | None:
        """Additive points with a mean edge of length 1, or None if the diagram is to be layered."""
        if self._style == "additive" and count > _MOST_ADDITIVE:
            template = "{layout:additive} draws at most {} concepts; use {layout:layered}"
            raise TooLarge(Message(template, _MOST_ADDITIVE))
        if self._style == "layered" or not len(edges):
            return None
        if self._style is None and not _may_be_additive(count, edges):
            return None
        try:
            points = additive_points(count, edges, self._deadline.share(REFINING_SHARE))
        except TimeLimit:
            self.hurried = True
            return None
        is_regular = count <= _SMALL or slopes(points, edges) <= _MANY_PARALLEL * len(edges)
        reads_better = is_regular and clearance(points, edges) >= _LEAST_CLEARANCE
        return points if self._style or reads_better else None

    def place(self, boxes: list[Box], edges: Ints) -> Floats:
        """A point for each node, in rows, with every edge rising and no two boxes overlapping."""
        if not boxes:
            return np.zeros((0, 2))
        rows = _Rows(layers_of(len(boxes), edges), boxes)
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
        deadline = self._deadline.overtime().share(REFINING_SHARE)
        try:
            paths.extend(_routes(points, edges, deadline))
        except TimeLimit:
            self.hurried = True
        return [*paths, *points[edges[len(paths) :]]]


def _may_be_additive(count: int, edges: Ints) -> bool:
    """A part without a top or a bottom reads better in rows."""
    if any(len(np.unique(ends)) < count - 1 for ends in edges.T):
        return False
    return count <= _MEDIUM or (count <= _LARGE and is_chain_product(edges))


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
    lengths, offsets = np.hypot(along[:, 0], along[:, 1])[:, None], sides(rows.points, edges)
    level = (rows.points[:, 1] < starts[:, 1:]) & (rows.points[:, 1] > ends[:, 1:])
    passing = np.count_nonzero(level & (np.abs(offsets) < (CLEARANCE + 1) * lengths))
    slant = np.square(along[:, 0] / rows.span).sum()
    untidy = sum(abs(shift) / 40 for shift in rows.shift) + sum(abs(s - 1) for s in rows.stretch)
    return float(crossings_by(offsets, edges) + 6 * passing + 4 * slant + untidy)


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
        while len(
            met := obstacles[(distances(path[:-1], path[1:], obstacles) < CLEARANCE).any(axis=0)]
        ):
            for y in set(met[:, 1].tolist()):
                x = float(np.interp(-y, -path[:, 1], path[:, 0]))
                x = x if y in (start[1], end[1]) else _free_near(x, xs_at[y], reach)
                bends = [(x, bend) for bend in (y + reach, y - reach) if end[1] < bend < start[1]]
                path = np.vstack([path, bends])
                path = path[np.argsort(-path[:, 1])]
        yield path


def _free_near(x: float, taken: Floats, reach: float) -> float:
    options = np.concatenate([[x], taken - reach - 1, taken + reach + 1])
    free = options[(np.abs(options[:, None] - taken) >= reach).all(axis=1)]
    return float(free[np.abs(free - x).argmin()])
