"""A scene with everything in its place, ready for any vector format."""

import math
from functools import cached_property
from itertools import pairwise

import numpy as np

from tca_asp.data.bits import Floats
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TimeLimit
from tca_asp.diagram.labels import KINDS, Label, Placed, place_labels, rim_of, usual_place
from tca_asp.diagram.layout import RADIUS, Box, Layout
from tca_asp.diagram.lettering import FONT_SIZE, broken, label_lines, text_width
from tca_asp.diagram.pace import halved
from tca_asp.diagram.saved_layout import SavedLayout, concept_keys
from tca_asp.diagram.scene import ROLES, Scene, Word

LEGEND_SIZE = 10.5
_MARGIN, _LEGEND_LINE = 6.0, 13.0
_LEGEND_WIDTH, _WARNING_WIDTH = 400.0, 200.0
_LEAST_EDGE, _LONGEST_EDGE = 54.0, 110.0
"""The mean edge of an additive diagram before its labels ask for room."""
_PAGE = np.array([680.0, 900.0])
"""The pixels of a journal's page, at which 12-pixel text is 9 points."""
_GROWTH, _MOST_STEPS, _MOST_GROWN = 1.15, 8, 150
"""A diagram of at most so many nodes grows by steps, to three times its size."""
_STEP_COST, _OFF_PAGE_COST = 0.22, 1.2
"""What a step costs for each label, in the unit of `labels.py`."""


class Figure:
    """Points are pixels from the top left corner."""

    def __init__(
        self, scene: Scene, layout: Layout | SavedLayout, care: Deadline, deadline: Deadline
    ) -> None:
        """Labels are placed with `care` while it lasts; `deadline` raises `TimeLimit`."""
        self.scene, self.hurried = scene, False
        labels, edges = _labels(scene, deadline), scene.lattice.edges
        fixed: dict[tuple[int, str], Floats] = {}
        if isinstance(layout, Layout):
            points, paths = _arranged(scene, labels, layout)
            steps = _MOST_STEPS if len(points) <= _MOST_GROWN else 0
        else:
            saved = [layout[key] for key in self.keys]
            points = np.array([node.point for node in saved]).reshape(-1, 2)
            paths, steps = list(points[edges]), 0
            for at, node in enumerate(saved):
                fixed |= {(at, kind): offset for kind, offset in node.offsets.items()}
        scale, placed = self._labelled(labels, points, paths, fixed, steps, halved(care))
        self.labels: list[list[Placed]] = [[] for _ in points]
        for each in placed:
            self.labels[each.label.node].append(each)
        points = (points * scale).round(1)
        paths = [(path * scale).round(1) for path in paths]
        shift = self._frame(_corners(points, paths, placed))
        self.points: Floats = (points + shift).round(1)
        self.paths = [(path + shift).round(1) for path in paths]

    @cached_property
    def keys(self) -> list[str]:
        """What a layout file calls each concept."""
        return concept_keys(self.scene.lattice)

    def _labelled(
        self,
        labels: list[Label],
        points: Floats,
        paths: list[Floats],
        fixed: dict[tuple[int, str], Floats],
        steps: int,
        deadline: Deadline,
    ) -> tuple[float, list[Placed]]:
        """The scale at which the labels read best for the room that they take, and their places."""
        segments = np.array([pair for path in paths for pair in pairwise(path)]).reshape(-1, 2, 2)
        best = 1.0, [usual_place(label, fixed) for label in labels]
        least, size_cost = math.inf, 0.0
        try:
            for step in range(steps + 1 if labels else 0):
                scale = _GROWTH**step
                is_on_page = (np.ptp(points, axis=0) * scale <= _PAGE).all()
                size_cost += len(labels) * (_STEP_COST if is_on_page else _OFF_PAGE_COST)
                if size_cost >= least:
                    break
                scaled = (points * scale).round(1), (segments * scale).round(1)
                placed, cost = place_labels(labels, *scaled, fixed, deadline)
                if cost + size_cost < least:
                    best, least = (scale, placed), cost + size_cost
        except TimeLimit:
            self.hurried = True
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


def _arranged(scene: Scene, labels: list[Label], layout: Layout) -> tuple[Floats, list[Floats]]:
    """The nodes and the edges, at the least size at which they are clear."""
    edges = scene.lattice.edges
    points = layout.place(_boxes(len(scene.nodes), labels), edges).round(1)
    return points, layout.route(points, edges)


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
