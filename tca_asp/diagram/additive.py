"""Additive layout: each irreducible element has a vector, and a node stands at the sum of its own.

A node's own are the meet-irreducibles above it and the join-irreducibles that are not below it. Both sets
grow along every edge downwards. The y axis points down.

Additive line diagrams are commonly credited to Ganter and Wille (Formal Concept Analysis, 1999); this
was not checked against the book. The vectors are found by simulated annealing.

>>> top, left, right, bottom = additive_points(4, np.array([[1, 0], [2, 0], [3, 1], [3, 2]]), Deadline())
>>> bool(np.allclose(left + right, top + bottom))
True
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, islice
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Floats, Ints
from tca_asp.diagram.segments import clearance, crossings, mean_edge
from tca_asp.diagram.symmetry import mirrorings
from tca_asp.kernels.grid_drawing import annealed

_LEAST_MOVES, _MOST_MOVES, _MOVES_FOR_A_PAIR = 30_000, 250_000, 2_000
_WORK = 480_000_000
"""Moves times what one costs. That is about half a second."""
_NEAREST, _ROOM = 0.205, 5.2
"""No node should be nearer to another's edge than so many mean edges, or than the room for each node."""
_MOST_MIRRORINGS, _STEP_ASIDE = 2, 0.5
_ALIKE = 1.12
"""Of drawings whose ugliness is within this factor, the one with the fewest crossings is taken."""
_MIRRORED = 0.75
"""A symmetric drawing looks as good as one with this share of its ugliness."""


class Stage(NamedTuple):
    runs: int
    share: float
    """Of all moves, for its runs together."""
    heat: float
    """At the start of a run, for each edge."""
    strictness: float


_TRYING, _CLEARING = Stage(30, 0.35, 0.16, 2.0), Stage(10, 0.4, 0.11, 5.5)
_FINISHING, _LOOSENING = Stage(3, 0.25, 0.06, 8.0), Stage(1, 0.1, 0.02, 12.0)


class Plan(NamedTuple):
    """How many times each node takes each vector, sideways and down."""

    across: Floats
    down: Floats
    weight: float = 1.0


class Draft(NamedTuple):
    plan: Plan
    vectors: Floats
    ugliness: float = np.inf

    @property
    def points(self) -> Floats:
        xs, ys = self.vectors[:, 0] @ self.plan.across, self.vectors[:, 1] @ self.plan.down
        return np.column_stack([xs - xs[-1] / ys[-1] * ys, ys])


def additive_points(count: int, edges: Ints, deadline: Deadline) -> Floats:
    """A point for each node, with a mean edge of length 1. There must be an edge. It is seeded."""
    places, bounded = _with_bounds(count, edges)
    points = _best_draft(bounded, deadline).points
    return points[places] / mean_edge(points, places[edges])


def _best_draft(edges: Ints, deadline: Deadline) -> Draft:
    """Many short runs find the rough shape. Fewer and stricter ones clear the edges of nodes."""
    size, chance = int(edges.max()) + 1, np.random.default_rng(0)
    nearest, cost = min(_NEAREST, _ROOM / size), len(edges) * (size + len(edges))
    plans = list(_plans(edges))
    choices = max(len(plan.down) for plan in plans)
    moves = min(max(_WORK // cost, _LEAST_MOVES), _MOST_MOVES, _MOVES_FOR_A_PAIR * choices**2)

    def improved(drafts: Iterable[Draft], stage: Stage) -> list[Draft]:
        heats = np.linspace(stage.heat * len(edges), 0, int(moves * stage.share / stage.runs) + 1)
        done = []
        for plan, start, _ in islice(drafts, stage.runs):
            given = plan.across, plan.down, edges, start, heats, nearest, stage.strictness
            ugliness, vectors = annealed(*given, chance, deadline)
            done.append(Draft(plan, vectors, plan.weight * ugliness))
        return sorted(done, key=lambda draft: draft.ugliness)

    starts = (
        Draft(plan, chance.integers((-4, 2), (5, 6), (len(plan.down), 2)).astype(float))
        for plan in cycle(plans)
    )
    cleared = improved(_in_turns(improved(starts, _TRYING)), _CLEARING)
    finished = improved(_in_turns(cleared), _FINISHING)
    clear = [each for each in finished + cleared if clearance(each.points, edges) >= nearest]
    if not clear and is_chain_product(edges):
        return finished[0]
    if not clear:
        return improved([_loosened(finished[0])], _LOOSENING)[0]
    rivals = (each for each in clear if each.ugliness <= _ALIKE * clear[0].ugliness)
    return min(rivals, key=lambda each: crossings(each.points, edges))


def _in_turns(drafts: list[Draft]) -> list[Draft]:
    """The best of each plan first, then the second best, so that no plan crowds the others out."""
    turns = [
        sum(other.plan is each.plan for other in drafts[:at]) for at, each in enumerate(drafts)
    ]
    return [drafts[at] for at in np.argsort(turns, kind="stable")]


def _loosened(draft: Draft) -> Draft:
    """The same drawing, in which each node may also step aside alone, from an edge that it is near."""
    across, down, _ = draft.plan
    own = _STEP_ASIDE * np.eye(across.shape[1])[1:-1]
    plan = Plan(np.vstack([across, own]), np.vstack([down, 0 * own]))
    return Draft(plan, np.vstack([draft.vectors, np.zeros((len(own), 2))]))


def _with_bounds(count: int, edges: Ints) -> tuple[Ints, Ints]:
    """The nodes' new numbers, and the edges of an order whose top is 0 and whose bottom comes last.

    A top or a bottom is added where there is none.
    """
    highest = np.setdiff1d(np.arange(count), edges[:, 0])
    lowest = np.setdiff1d(np.arange(count), edges[:, 1])
    top = int(highest[0]) if len(highest) == 1 else count
    bottom = int(lowest[0]) if len(lowest) == 1 and count > 1 else count + 1
    pairs = [*edges.tolist(), *([n, top] for n in highest if n != top)]
    pairs += [[bottom, node] for node in lowest if node != bottom]
    order = [top, *(node for node in range(count) if node not in (top, bottom)), bottom]
    places = np.zeros(count + 2, int)
    places[order] = np.arange(len(order))
    return places[:count], places[pairs]


def _plans(edges: Ints) -> Iterator[Plan]:
    below, meets, joins = _order(edges)
    families: Sequence[Ints | Flags]
    if is_chain_product(edges):
        families = [_chains(below, meets)]
    else:
        meets, joins = _telling(below, meets), _telling(below.T, joins)
        by_meets, by_joins = below[:, meets].T, ~below[joins]
        both = np.unique(np.vstack([by_meets, by_joins]), axis=0)
        families = [both] if len(both) == len(meets) else [both, by_meets, by_joins]
    for mirror in mirrorings(below, meets)[:_MOST_MIRRORINGS]:
        yield _mirrored(families[0].astype(float), mirror)
    for family in families:
        steps = np.ascontiguousarray(family, float)
        yield Plan(steps, steps)


def _order(edges: Ints) -> tuple[Flags, Ints, Ints]:
    """Whether each node is at or below each other; the meet-irreducibles; the join-irreducibles."""
    below = np.eye(edges.max() + 1, dtype=bool)
    below[edges[:, 0], edges[:, 1]] = True
    for _ in range(len(below).bit_length()):
        below = below.astype(np.float32) @ below > 0
    uppers, lowers = (np.bincount(ends, minlength=len(below)) for ends in edges.T)
    return below, np.flatnonzero(uppers == 1), np.flatnonzero(lowers == 1)


def _telling(below: Flags, irreducibles: Ints) -> Ints:
    """The irreducibles, or all nodes but the bound if those do not tell the order, as in a part."""
    above = below[:, irreducibles]
    if np.array_equal(~((~above).astype(int) @ above.T).astype(bool), below):
        return irreducibles
    return np.flatnonzero(~below.all(axis=0))


def _chains(below: Flags, meets: Ints) -> Ints:
    """For each group of comparable irreducibles, how many of them are above each node."""
    among = below[np.ix_(meets, meets)]
    return np.unique(among | among.T, axis=0).astype(int) @ below[:, meets].T  # type: ignore[no-any-return]


def is_chain_product(edges: Ints) -> bool:
    below, meets, _ = _order(edges)
    steps = _chains(below, meets)
    is_grid = np.prod(steps.max(axis=1) + 1.0) == len(below)
    return bool(is_grid and np.array_equal((steps[:, :, None] >= steps[:, None]).all(0), below))


def _mirrored(family: Floats, mirror: Ints) -> Plan:
    """A vector and its mirror image are one choice. One that is its own image points straight down."""
    images = family[:, mirror]
    is_first = np.array([own.tobytes() <= image.tobytes() for own, image in zip(family, images)])
    own, images = family[is_first], images[is_first]
    is_own = (own == images).all(axis=1, keepdims=True)
    down = np.where(is_own, own, own + images)
    return Plan(np.ascontiguousarray(own - images), np.ascontiguousarray(down), _MIRRORED)
