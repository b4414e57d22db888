from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
from support import DATA, context_pair, needs_shared

import tca_asp as tca
from tca_asp.base.deadline import Deadline
from tca_asp.diagram.additive import additive_points
from tca_asp.diagram.layers import layers_of
from tca_asp.diagram.layout import Layout
from tca_asp.diagram.segments import clearance, crossings, slopes


def grid(*lengths):
    steps = [(at, least) for at, length in enumerate(lengths) for least in range(1, length)]
    rows = [[row[at] >= least for at, least in steps] for row in product(*map(range, lengths))]
    return tca.build_lattice(tca.Context(np.array(rows)), "classical")


def shape(lattice, style=None):
    return Layout(Deadline(), style).shape(len(lattice), lattice.edges)


def is_mirrored(points):
    places = {tuple(point) for point in (points - points[0]).round(6).tolist()}
    return places == {(-x, y) for x, y in places}


def test_the_measures_of_a_drawing():
    chance = np.random.default_rng(0)
    points = chance.permutation(60).reshape(30, 2)
    edges = np.arange(30).reshape(15, 2)

    def cross(one, other):
        (p, q), (r, s) = points[one].tolist(), points[other].tolist()
        below = (q[0] - p[0]) * (s[1] - r[1]) - (q[1] - p[1]) * (s[0] - r[0])
        shares = (
            (r[0] - p[0]) * (end[1] - start[1]) - (r[1] - p[1]) * (end[0] - start[0])
            for start, end in ((r, s), (p, q))
        )
        return below != 0 and all(0 < Fraction(share, below) < 1 for share in shares)

    assert crossings(points * 1.0, edges) == sum(cross(*pair) for pair in combinations(edges, 2))
    square, sides = np.array([[0.0, 0], [3, 4], [-3, 4], [0, 8]]), np.array([[1, 0], [3, 2]])
    assert (slopes(square, sides), clearance(square, sides)) == (1, pytest.approx(4.8 / 5))


@pytest.mark.parametrize(
    ("lengths", "most"),
    [((5,), 0), ((2, 2), 0), ((2, 7), 0), ((4, 3), 0), ((9, 8), 0), ((2, 2, 2), 2),
     ((2, 2, 2, 2), 24), ((3, 3, 2), 12)],
)  # fmt: skip
def test_a_product_of_chains_has_a_slope_for_each(lengths, most):
    lattice = grid(*lengths)
    points, edges = shape(lattice), lattice.edges
    assert slopes(points, edges) == len(lengths) and crossings(points, edges) <= most
    assert clearance(points, edges) >= 0.2 and points[0, 0] == pytest.approx(points[-1, 0])
    assert is_mirrored(points) or len(set(lengths)) == len(lengths)


@needs_shared
@pytest.mark.parametrize(
    ("name", "most_crossings", "most_slopes"), [("livingbeings", 6, 19), ("driveconcepts", 37, 14)]
)
def test_well_known_lattices(name, most_crossings, most_slopes):
    lattice = tca.build_lattice(tca.read_context(DATA / f"contexts/{name}_en.cxt"), "classical")
    points, edges = shape(lattice), lattice.edges
    assert crossings(points, edges) <= most_crossings and slopes(points, edges) <= most_slopes
    assert clearance(points, edges) >= 0.2


@pytest.mark.parametrize("kind", ["oe", "ae"])
def test_a_symmetric_lattice_is_drawn_so_and_the_same_each_time(kind):
    lattice = tca.build_lattice(tca.read_context("example:mixed"), kind)
    assert is_mirrored(shape(lattice)) and (shape(lattice) == shape(lattice)).all()


@pytest.mark.parametrize("seed", range(5, 17))
def test_every_edge_rises_in_any_ordered_set(seed):
    kind, top = ("oe", "ae", "classical", "merged")[seed % 4], (None, 4, 7)[seed % 3]
    lattice = tca.build_lattice(context_pair(seed, most=4)[0], kind, top=top)
    lower, upper = lattice.edges.T
    points = additive_points(len(lattice), lattice.edges, Deadline())
    assert (points[lower, 1] > points[upper, 1]).all() and clearance(points, lattice.edges) > 0.1
    rows = {
        node: at for at, row in enumerate(layers_of(len(lattice), lattice.edges)) for node in row
    }
    assert sorted(rows) == list(range(len(lattice)))
    assert all(rows[low] > rows[high] for low, high in lattice.edges.tolist())


def test_large_diagrams_and_parts_are_layered():
    assert shape(tca.build_lattice(tca.read_context("example:weather"))) is None
    assert shape(tca.build_lattice(tca.read_context("example:weather"), top=12)) is None
    assert shape(grid(2, 2), "layered") is None
    with pytest.raises(tca.TooLarge, match="layered"):
        shape(grid(*[2] * 9), "additive")
