"""Where labels stand: each tries spots around its node, and takes the one that reads best.

A box is a centre and half a size. Costs are in one unit, about that of a label beside its node
instead of above it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Floats
from tca_asp.diagram.layout import RADIUS
from tca_asp.diagram.lettering import LINE, Line, line_width

KINDS = ("attributes", "objects", "caption", "tag")
_GAPS, _FAR_GAPS = np.array([3.0, 6.0, 10.0]), np.array([20.0, 29.0, 40.0, 53.0, 68.0, 86.0])
"""From a node's rim to its label."""
_FURTHEST_UNLED = 14.0
"""A label that is further from the rim gets a leader line."""
_RING = 3.0
EDGE_ROOM, _EDGE_COMFORT, _NODE_ROOM = 1.5, 4.0, RADIUS + 3
_LABEL_ROOM, _LABEL_COMFORT = np.array([5.0, 1.0]), np.array([12.0, 7.0])
_COVERING, _TOUCHING, _AMBIGUOUS, _LEADER, _CROSSING, _WRONG_SIDE = 600, 110, 14, 6, 3, 7
_HIDDEN_LEADER = 55
"""For one that runs along an edge, or through a node or a label."""
_CLEARLY_NEARER = 12.0
"""Any other node should be so much further from a label than its own."""
_ENOUGH_SPOTS = 16
"""With so many good spots near its node, a label looks no further."""
_CROWDED = 40
"""Near a node with more edges around it than this, a leader could not be followed."""
_SWEEPS, _MOST_SPOTS = 3, 160


@dataclass(frozen=True)
class Label:
    node: int
    kind: str
    lines: list[Line]
    rim: float = RADIUS
    """The radius of the node with any ring."""

    @cached_property
    def half(self) -> Floats:
        return np.array([max(map(line_width, self.lines)) / 2, LINE * len(self.lines) / 2])

    @property
    def reach(self) -> float:
        """How far from the node's centre it may be without a leader."""
        return self.rim + _FURTHEST_UNLED


class Placed(NamedTuple):
    """The page follows the same rules for a label that is moved, in `assets/lettering.js`."""

    label: Label
    offset: Floats
    """From the node's centre to the label's."""
    backed: bool
    """Whether an edge may pass behind it."""

    @property
    def leader(self) -> Floats | None:
        """The offset at which a line from the node ends, if the label is too far to do without."""
        nearest = _nearest(self.offset, self.label.half)
        distance = float(np.hypot(*nearest))
        return nearest * (1 - 2 / distance) if distance > self.label.reach else None

    @property
    def align(self) -> str:
        """Lines are flush with the side that faces the node."""
        if abs(self.offset[0]) < self.label.half[0] - 1:
            return "center"
        return "left" if self.offset[0] > 0 else "right"


class _Spots(NamedTuple):
    """A label's choices, with what each costs whatever the other labels do."""

    offsets: Floats
    costs: Floats
    touching: Flags


def rim_of(role: str) -> float:
    return RADIUS + _RING if role == "rule" else RADIUS


def place_labels(
    labels: list[Label],
    points: Floats,
    segments: Floats,
    fixed: dict[tuple[int, str], Floats],
    to_beat: float,
    deadline: Deadline,
) -> tuple[list[Placed], float] | None:
    """The labels in their places and what that costs, if it is less than `to_beat`.

    `fixed` has the offsets that are given, by node and kind.
    """
    spots, least = [], 0.0
    for label in labels:
        deadline.check()
        spots.append(_spots(label, points, segments, fixed.get((label.node, label.kind))))
        if (least := least + spots[-1].costs.min()) >= to_beat:
            return None
    board = _Board(labels, points)
    choices, costs = [-1] * len(labels), np.zeros(len(labels))
    hardest_first = sorted(range(len(labels)), key=lambda at: (spots[at].costs < _LEADER).sum())
    for _ in range(_SWEEPS):
        before = choices.copy()
        for at in hardest_first:
            deadline.check()
            totals = spots[at].costs + board.clashes(at, spots[at].offsets)
            choices[at], costs[at] = int(totals.argmin()), totals.min()
            board.put(at, spots[at].offsets[choices[at]])
        if choices == before:
            break
    placed = [
        Placed(label, own.offsets[choice], bool(own.touching[choice]))
        for label, own, choice in zip(labels, spots, choices)
    ]
    return (placed, float(costs.sum())) if costs.sum() < to_beat else None


def usual_place(label: Label, fixed: dict[tuple[int, str], Floats]) -> Placed:
    """Where a label goes if there is no time to look at what is there."""
    way = {"attributes": (0, -1), "objects": (0, 1), "caption": (-1, 0), "tag": (1, 0)}[label.kind]
    offset = (label.half + label.rim + _GAPS[0]) * way
    return Placed(label, fixed.get((label.node, label.kind), offset), True)


def _around() -> tuple[Floats, Floats]:
    """For each spot, the point of the box that faces the node, and the direction it lies in."""
    slides, signs = (0, 0.5, -0.5, 1, -1), (1, -1)
    spots: list[tuple[tuple[float, float], ...]] = []
    spots += [((slide, -sign), (0, -sign)) for sign in signs for slide in slides]
    spots += [((sign, slide), (sign, 0)) for sign in signs for slide in (*slides, 0.75, -0.75)]
    slants = [(np.cos(angle), np.sin(angle)) for angle in np.radians([15, 30, 45, 60, 75])]
    spots += [((x, y), (x * dx, y * dy)) for x in signs for y in signs for dx, dy in slants]
    shares, directions = np.array(spots, float).transpose(1, 0, 2)
    return shares, directions


_SHARES, _DIRECTIONS = _around()


def _spots(label: Label, points: Floats, segments: Floats, fixed: Floats | None) -> _Spots:
    half, centre = label.half, points[label.node]
    if fixed is not None:
        passing = _room(segments, centre + fixed, half) < EDGE_ROOM
        return _Spots(fixed[None], np.zeros(1), np.array([passing.any()]))
    reach = 2 * half + label.rim + _FAR_GAPS[-1] + _EDGE_COMFORT
    near = segments[_meet(segments, centre, reach)] - centre
    others = np.delete(points, label.node, axis=0) - centre
    others = others[_both(np.abs(others) < reach + 2 * _CLEARLY_NEARER)]
    close = near[_meet(near, np.zeros(2), reach - _FAR_GAPS[-1] + _GAPS[-1])]
    if len(close) > _CROWDED:
        return _spots_at(_GAPS[:1], label, others, close)
    spots = _spots_at(_GAPS, label, others, close)
    if (spots.costs < _LEADER).sum() >= _ENOUGH_SPOTS:
        return spots
    far = _spots_at(_FAR_GAPS, label, others, near)
    costs = np.append(spots.costs, far.costs)
    kept = costs.argsort(kind="stable")[:_MOST_SPOTS]
    offsets, touching = (
        np.vstack([spots.offsets, far.offsets]),
        np.append(spots.touching, far.touching),
    )
    return _Spots(offsets[kept], costs[kept], touching[kept])


def _spots_at(gaps: Floats, label: Label, others: Floats, near: Floats) -> _Spots:
    """The other nodes and the segments near the label's node are relative to it."""
    half = label.half
    offsets = (_SHARES * half + _DIRECTIONS * (label.rim + gaps[:, None, None])).reshape(-1, 2)
    offsets, gap = offsets.round(1), np.repeat(gaps, len(_SHARES))
    is_led, ends = gap > _FURTHEST_UNLED, _nearest(offsets, half)

    room = _room(near, offsets[:, None], half)
    touched = (room < EDGE_ROOM).sum(axis=1)
    costs = _taste(label, offsets) + gap / 6 + _LEADER * is_led
    costs += np.where(touched, _TOUCHING + np.minimum(touched, 20) * _CROSSING, 0)
    costs += (room < _EDGE_COMFORT).any(axis=1) * 0.8
    costs += _crossings(ends, near) * np.where(is_led, _CROSSING, _AMBIGUOUS)
    if is_led.any():
        own = near[(near == 0).all(axis=2).any(axis=1)]
        is_along_edge = (_room(own, ends[:, None] * 0.7, np.zeros(2)) < _EDGE_COMFORT).any(axis=1)
        passed = _meet(_from_origin(ends)[:, None], others, np.full(2, _NODE_ROOM))
        costs += is_led * _HIDDEN_LEADER * (is_along_edge | passed.any(axis=1))
    if len(others):
        apart = np.hypot(*_nearest(offsets[:, None] - others, half).T).min(axis=0)
        wanted = label.rim + _CLEARLY_NEARER + np.where(is_led, 0, gap)
        costs += _COVERING * (apart < _NODE_ROOM)
        costs += _AMBIGUOUS * np.clip((wanted - apart) / (_CLEARLY_NEARER / 2), 0, 2)
    return _Spots(offsets, costs, touched > 0)


def _taste(label: Label, offsets: Floats) -> Floats:
    """Attributes like to be above their node, objects below it, and the rest beside it."""
    across, down = np.clip(offsets / (label.half + label.rim), -1, 1).T
    if label.kind in ("caption", "tag"):
        return 0.5 * np.abs(down) + 0.1 * (across < 0)  # type: ignore[no-any-return]
    astray = down if label.kind == "attributes" else -down
    return 0.6 * (1 + astray) + 0.3 * np.abs(across) + _WRONG_SIDE * np.maximum(astray, 0) ** 0.5  # type: ignore[no-any-return]


class _Board:
    """The labels that have a place so far."""

    def __init__(self, labels: list[Label], points: Floats) -> None:
        self._nodes = points[[label.node for label in labels]]
        self._halves = np.array([label.half for label in labels]).reshape(-1, 2)
        self._rims = np.array([label.rim for label in labels])
        self._offsets = np.zeros_like(self._halves)
        self._is_put = np.zeros(len(labels), bool)

    def put(self, at: int, offset: Floats) -> None:
        self._offsets[at], self._is_put[at] = offset, True

    def clashes(self, at: int, offsets: Floats) -> Floats:
        """What each of a label's spots costs for meeting other labels and their leaders."""
        half, nodes = self._halves[at], self._nodes - self._nodes[at]
        reach = np.abs(offsets).max(axis=0) + half + _LABEL_COMFORT
        is_near = (np.abs(nodes) < reach + np.abs(self._offsets) + self._halves).all(axis=1)
        is_near &= self._is_put
        is_near[at] = False
        if not is_near.any():
            return np.zeros(len(offsets))
        nodes, halves, theirs = nodes[is_near], self._halves[is_near], self._offsets[is_near]
        apart = np.abs(offsets[:, None] - nodes - theirs) - half - halves
        costs: Floats = _COVERING * _both(apart < _LABEL_ROOM).sum(axis=1).astype(float)
        # Two nodes' labels that nearly meet would read as one.
        costs += _CROSSING * (_both(apart < _LABEL_COMFORT) & nodes.any(axis=1)).sum(axis=1)
        ends, their_ends = _nearest(offsets, half), _nearest(theirs, halves)
        is_led = np.hypot(*ends.T) > self._rims[at] + _FURTHEST_UNLED
        if is_led.any():
            cut = _meet(_from_origin(ends[is_led])[:, None], nodes + theirs, halves + EDGE_ROOM)
            costs[is_led] += _HIDDEN_LEADER * cut.sum(axis=1)
        are_led = np.hypot(*their_ends.T) > self._rims[is_near] + _FURTHEST_UNLED
        if are_led.any():
            leaders = (_from_origin(their_ends) + nodes[:, None])[are_led]
            costs += _HIDDEN_LEADER * _meet(leaders, offsets[:, None], half + EDGE_ROOM).sum(axis=1)
            costs += _LEADER * _crossings(ends, leaders)
        return costs


def _both(flags: Flags) -> Flags:
    return flags[..., 0] & flags[..., 1]


def _nearest(centres: Floats, halves: Floats) -> Floats:
    """The point of each box that is nearest to the origin."""
    return np.minimum(np.maximum(centres - halves, 0), centres + halves)


def _from_origin(ends: Floats) -> Floats:
    return np.stack([np.zeros_like(ends), ends], axis=1)


def _meet(segments: Floats, centres: Floats, halves: Floats) -> Flags:
    return _room(segments, centres, halves) < 0


def _room(segments: Floats, centres: Floats, halves: Floats) -> Floats:
    """The widest gap between segments and boxes: across, down, or square to the segment."""
    starts, ends = segments[..., 0, :], segments[..., 1, :]
    dx, dy = (ends[..., 0] - starts[..., 0]) / 2, (ends[..., 1] - starts[..., 1]) / 2
    x, y = centres[..., 0] - (starts[..., 0] + dx), centres[..., 1] - (starts[..., 1] + dy)
    wide, tall = halves[..., 0], halves[..., 1]
    square = np.abs(x * dy - y * dx) - (wide * np.abs(dy) + tall * np.abs(dx))
    upright = np.maximum(np.abs(x) - (wide + np.abs(dx)), np.abs(y) - (tall + np.abs(dy)))
    return np.maximum(upright, square / np.maximum(np.hypot(dx, dy), 1e-9))


def _crossings(ends: Floats, segments: Floats) -> Floats:
    """How many segments the way from the origin to each end crosses. Those from the origin do not."""
    x, y = ends[:, :1], ends[:, 1:]
    (x1, y1), (x2, y2) = segments.transpose(1, 2, 0)
    first, second, origin = x * y1 - y * x1, x * y2 - y * x2, x1 * y2 - y1 * x2
    crossed = (first * second < 0) & (origin * (origin + first - second) < 0)
    counts: Floats = crossed.sum(axis=1, dtype=float)
    return counts
