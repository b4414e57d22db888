"""A scene with everything in its place, ready for any vector format."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import Floats, Ints
from tca_asp.diagram.labels import KINDS, Label, Placed, place_labels, rim_of, usual_place
from tca_asp.diagram.layout import CLEARANCE, RADIUS, REFINING_SHARE, Box, Layout
from tca_asp.diagram.lettering import FONT_SIZE, broken, label_lines, text_width
from tca_asp.diagram.saved_layout import SavedLayout, concept_keys, saved_path
from tca_asp.diagram.scene import ROLES, Scene, Word
from tca_asp.diagram.segments import clearance

LEGEND_SIZE = 10.5
_MARGIN, _LEGEND_LINE = 6.0, 13.0
_LEGEND_WIDTH, _WARNING_WIDTH = 450.0, 200.0
_LEAST_EDGE, _LONGEST_EDGE = 68.0, 160.0
"""The mean edge of an additive diagram before its labels ask for room."""
_ROOMS = (((280, 380), 0.1), ((600, 820), 0.45), ((1500, 1500), 2.0))
"""The pixels for nodes in a journal's column, on its page and on a screen, with 9-point text.
With each, what a step of growth costs for each label, in the unit of `labels.py`."""
_GROWTH, _STEPS = 1.14, (4, 2, 6, 0, 3, 5, 1, 7, 8)
"""A diagram grows by steps, to about three times its size. The likeliest are tried first."""

Route = Callable[[Floats], list[Floats]]
"""From the nodes' points to the edges' paths."""


class _Drawing(NamedTuple):
    points: Floats
    paths: list[Floats]
    labels: list[Placed]


class Figure:
    """Points are pixels from the top left corner."""

    def __init__(
        self, scene: Scene, layout: Layout | SavedLayout, care: Deadline, deadline: Deadline
    ) -> None:
        """Labels are placed with `care` while it lasts; `deadline` raises `TimeLimit`."""
        self.scene, self.hurried = scene, False
        labels, edges = _labels(scene, deadline), scene.lattice.edges
        fixed: dict[tuple[int, str], Floats] = {}
        route: Route = partial(_straight, edges=edges)
        if not isinstance(layout, Layout):
            saved = [layout[key] for key in self.keys]
            points = np.array([node.point for node in saved]).reshape(-1, 2)
            route = partial(_as_saved, layout, [(self.keys[a], self.keys[b]) for a, b in edges])
            for at, node in enumerate(saved):
                fixed |= {(at, kind): offset for kind, offset in node.offsets.items()}
        elif (shape := layout.shape(len(scene.nodes), edges)) is not None:
            points = shape * _least_scale(shape, edges)
        else:
            points = layout.place(_boxes(len(scene.nodes), labels), edges)
            route = partial(layout.route, edges=edges)
        may_grow = isinstance(layout, Layout) and labels
        drawing = self._labelled(labels, points, route, fixed, _STEPS if may_grow else [0], care)
        self.labels: list[list[Placed]] = [[] for _ in points]
        for placed in drawing.labels:
            self.labels[placed.label.node].append(placed)
        shift = self._frame(_corners(*drawing))
        self.points: Floats = (drawing.points + shift).round(1)
        self.paths = [(path + shift).round(1) for path in drawing.paths]

    @cached_property
    def keys(self) -> list[str]:
        """What a layout file calls each concept."""
        return concept_keys(self.scene.lattice)

    def _labelled(
        self,
        labels: list[Label],
        points: Floats,
        route: Route,
        fixed: dict[tuple[int, str], Floats],
        steps: Sequence[int],
        care: Deadline,
    ) -> _Drawing:
        """The drawing at the size at which its labels read best for the room that it takes."""
        best, least, deadline = None, math.inf, care.share(REFINING_SHARE)
        for step in steps:
            size_cost = len(labels) * _size_cost(points, step) if step else 0
            if size_cost >= least:
                continue
            grown = (points * _GROWTH**step).round(1)
            paths = route(grown)
            try:
                found = place_labels(
                    labels, grown, _segments(paths), fixed, least - size_cost, deadline
                )
            except TimeLimit:
                self.hurried = True
                return best or _Drawing(grown, paths, [usual_place(each, fixed) for each in labels])
            if found:
                best, least = _Drawing(grown, paths, found[0]), found[1] + size_cost
        assert best is not None
        return best

    def _frame(self, corners: Floats) -> Floats:
        """Set the size and the legend's place, and give the shift that brings the drawing in."""
        scene, shrunk = self.scene, LEGEND_SIZE / FONT_SIZE
        low, (drawn, tall) = corners.min(axis=0), np.ptp(corners, axis=0).tolist()
        room = max(drawn, _LEGEND_WIDTH if scene.look.legend else _WARNING_WIDTH)
        x, y = _MARGIN, _MARGIN + tall + 24
        self.marks: list[tuple[str, float, float]] = []
        """The key to the nodes' roles: each role, and the centre of its dot."""
        if scene.has_roles and scene.look.legend:
            for role, meaning in ROLES.items():
                self.marks.append((role, x + rim_of(role), y - 4))
                x += rim_of(role) + 24 + shrunk * text_width(meaning)
            y += 22
        lines = [line for text in scene.legend for line in broken(text, room / shrunk)]
        self.legend = [(line, _MARGIN, y + at * _LEGEND_LINE) for at, line in enumerate(lines)]
        wide = max([drawn, x - _MARGIN, *(shrunk * text_width(line) for line in lines)])
        self.width = math.ceil(wide + 2 * _MARGIN)
        self.height = math.ceil(self.legend[-1][2] + 3 + _MARGIN if lines else tall + 2 * _MARGIN)
        shift: Floats = np.array([(self.width - drawn) / 2, _MARGIN]) - low
        return shift.round(1)


def _labels(scene: Scene, deadline: Deadline) -> list[Label]:
    labels = []
    for at, node in enumerate(scene.nodes):
        deadline.check()
        marks = ([Word(text)] if text else [] for text in (node.caption, node.tag))
        for kind, words in zip(KINDS, (node.above, node.below, *marks)):
            if words:
                labels.append(Label(at, kind, label_lines(words), rim_of(node.role)))
    return labels


def _straight(points: Floats, edges: Ints) -> list[Floats]:
    return list(points[edges])


def _as_saved(layout: SavedLayout, edges: list[tuple[str, str]], _: Floats) -> list[Floats]:
    return [saved_path(layout, *ends) for ends in edges]


def _segments(paths: list[Floats]) -> Floats:
    return np.array([pair for path in paths for pair in pairwise(path)]).reshape(-1, 2, 2)


def _size_cost(points: Floats, steps: int) -> float:
    sizes = (np.ptp(points, axis=0) * _GROWTH ** (step + 1) for step in range(steps))
    costs = ([cost for room, cost in _ROOMS if (size <= room).all()] for size in sizes)
    return sum(min(each, default=math.inf) for each in costs)


def _least_scale(shape: Floats, edges: Ints) -> float:
    """The pixels of a mean edge at which no node is too near to another, or to another's edge."""
    apart = np.linalg.norm(shape[:, None] - shape, axis=2)[np.triu_indices(len(shape), 1)]
    tightest = min(apart.min(initial=np.inf) / 2, clearance(shape, edges))
    return max(_LEAST_EDGE, CLEARANCE / max(float(tightest), CLEARANCE / _LONGEST_EDGE))


def _boxes(count: int, labels: list[Label]) -> list[Box]:
    """Room for each node's labels in their usual places."""
    reach = np.full((count, 3), RADIUS + 3)
    for label in labels:
        (x, y), (wide, tall) = usual_place(label, {}).offset, label.half
        reach[label.node] = np.maximum(reach[label.node], (abs(x) + wide, tall - y, tall + y))
    return [Box(2 * side, above, below) for side, above, below in reach.tolist()]


def _corners(points: Floats, paths: list[Floats], placed: list[Placed]) -> Floats:
    """Points whose bounds are those of the drawing."""
    boxes = [(points, np.full(2, RADIUS))]
    boxes += [(points[each.label.node] + each.offset, each.label.half) for each in placed]
    corners = [centre + side * half for centre, half in boxes for side in (-1, 1)]
    return np.vstack([*corners, *paths]) if len(points) else np.zeros((1, 2))
