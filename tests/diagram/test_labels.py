"""Labels against the ink of a real renderer, and against plain geometry."""

import copy
import re
from io import BytesIO
from itertools import combinations, pairwise, product
from xml.etree import ElementTree

import numpy as np
import pytest

import tca_asp as tca
from tca_asp.diagram.lettering import text_width

SVG = "{http://www.w3.org/2000/svg}"
MIXED = tca.read_context("example:mixed")
LONG = [
    "blood pressure measured in the morning before breakfast",
    "a_very_long_identifier_with_the_suffix_one",
    "a_very_long_identifier_with_the_suffix_two",
    "这是一个非常长的中文名称用来检查换行是否正确",
    "x" * 300,
]


def grid(*lengths):
    cells = list(product(*map(range, lengths)))
    steps = [(axis, step) for axis, length in enumerate(lengths) for step in range(1, length)]
    table = np.array([[cell[axis] >= step for axis, step in steps] for cell in cells])
    context = tca.Context(table, ["".join(map(str, cell)) for cell in cells])
    return tca.build_lattice(context, "classical")


def lattice_of(rows, attributes):
    table = np.array([[mark == "X" for mark in row] for row in rows.values()])
    return tca.build_lattice(tca.Context(table, list(rows), attributes.split(",")), "classical")


# Both contexts are from Ganter and Wille, Formal Concept Analysis (1999).
LIVING_BEINGS = lattice_of(
    {
        "Leech": "XX....X..",
        "Bream": "XX....XX.",
        "Frog": "XXX...XX.",
        "Dog": "X.X...XXX",
        "Spike - weed": "XX.X.X...",
        "Reed": "XXXX.X...",
        "Bean": "X.XXX....",
        "Maize": "X.XX.X...",
    },
    "needs water to live,lives in water,lives on land,needs chlorophyll to produce "
    "food,two seed leaves,one seed leaf,can move around,has limbs,suckles its offspring",
)
DRIVE_CONCEPTS = lattice_of(
    {
        "Conventional": "..X.X..X.X....X....X.XX..",
        "Front-wheel": ".X...XXX.X...XX..XX...X..",
        "Rear-wheel": "XX.XX...X.X....X..X...X..",
        "Mid-engine": "XX.XX..X...X...XX.X....XX",
        "All-wheel": "XX.XX..X....X.X.....X..X.",
    },
    "De++,De+,De-,Dl++,Dl+,Dl-,R++,R+,R--,S-u,S-o,S-n,S-u/n,E++,E+,E-,E--,C-vl,C-l,C-m,C-h"
    ",M++,M+,M-,M--",
)
CASES = {
    "3-cube": (grid(2, 2, 2), {}),
    "4-cube": (grid(2, 2, 2, 2), {}),
    "grid": (grid(3, 3, 2), {}),
    "living beings": (LIVING_BEINGS, {}),
    "living beings in rows": (LIVING_BEINGS, {"layout": "layered"}),
    "drive concepts": (DRIVE_CONCEPTS, {}),
    "oe": (tca.build_lattice(MIXED, "oe"), {}),
    "ae": (tca.build_lattice(MIXED, "ae"), {}),
    "full": (tca.build_lattice(MIXED), {"labels": "full", "highlight": "c -> a"}),
    "formulas": (tca.build_lattice(MIXED), {"notation": "paper", "captions": True}),
}


def drawn(lattice, **options):
    return ElementTree.fromstring(tca.draw(lattice, legend=False, **options).text())


def lines(root, kind):
    return ["".join(text.itertext()) for text in root.iterfind(f".//{SVG}text[@class='{kind}']")]


def box(text):
    size = float(text.get("font-size", 12)) / 12
    # A raised sign is as wide as a digit.
    width = size * text_width(re.sub("[+−]", "0", "".join(text.itertext())))
    left = (
        float(text.get("x"))
        - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
    )
    return np.array([[left, float(text.get("y")) - 10], [left + width, float(text.get("y")) + 3]])


def distances(points, box):
    return np.linalg.norm(points - points.clip(*box), axis=1)


@pytest.mark.parametrize("case", CASES)
def test_labels_are_clear_and_plainly_their_nodes(case):
    lattice, options = CASES[case]
    root = drawn(lattice, **options)
    size = np.array([float(root.get("width")), float(root.get("height"))])
    nodes = root.findall(f"{SVG}g[@class='node']")
    points = np.array([[float(g.find(f"{SVG}circle").get(c)) for c in ("cx", "cy")] for g in nodes])
    paths = [
        [p.split(",") for p in edge.get("points").split()] for edge in root.iter(f"{SVG}polyline")
    ]
    on_edges = np.vstack(
        [np.linspace(*pair, 1000) for path in paths for pair in pairwise(np.array(path, float))]
    )
    boxes = [box(text) for text in root.iter(f"{SVG}text")]
    for each in boxes:
        assert distances(on_edges, each).min() > 0 and distances(points, each).min() > 7
        assert (each >= 0).all() and (each <= size).all()
    assert not any(((a[0] < b[1]) & (b[0] < a[1])).all() for a, b in combinations(boxes, 2))
    for (at, node), kind in product(enumerate(nodes), ("attributes", "objects", "caption", "tag")):
        own = [distances(points, box(text)) for text in node.findall(f"{SVG}text[@class='{kind}']")]
        if own and node.find(f"{SVG}line[@data-label='{kind}']") is None:
            assert np.min(own, axis=0).argmin() == at
    assert root.find(f".//{SVG}rect[@data-label]") is None
    assert (size < (760, 920)).all()


@pytest.mark.parametrize("case", CASES)
def test_no_ink_of_a_label_is_on_an_edge(case):
    converter, images = pytest.importorskip("vl_convert"), pytest.importorskip("PIL.Image")
    lattice, options = CASES[case]
    root = drawn(lattice, **options)

    def ink(tag):
        part = copy.deepcopy(root)
        for group in part.findall(f"{SVG}g"):
            group[:] = group.findall(SVG + tag)
        png = converter.svg_to_png(ElementTree.tostring(part, encoding="unicode"))
        return np.array(images.open(BytesIO(png)).convert("L")) < 230

    letters, edges = ink("text"), ink("polyline")
    assert letters.any() and edges.any() and not (letters & edges).any()


@pytest.mark.parametrize("name", LONG, ids=range(len(LONG)))
def test_a_long_name_is_broken_and_whole(name):
    found = lines(drawn(lattice_of({"g": "X"}, name)), "attributes")
    assert len(found) > 1 and max(map(text_width, found)) < 320
    assert "".join(found).replace(" ", "") == name.replace(" ", "")


def test_two_names_differ_from_one_with_a_comma_or_a_break():
    def shown(*names):
        context = tca.Context(np.ones((1, len(names)), bool), attributes=names)
        return lines(drawn(tca.build_lattice(context, "classical")), "attributes")

    assert (shown("a", "b"), shown("a, b")) == (["a, b"], ["“a, b”"])
    assert shown("chlorophyll", "offspring") == ["chlorophyll,", "offspring"]
    assert shown("chlorophyll offspring") == ["chlorophyll", "offspring"]


@pytest.mark.parametrize("notation", ["plain", "short"])
def test_captions_are_the_numbers_of_the_listing(notation, tca_command):
    def run(*more):
        return tca_command("lattice", "example:mixed", "--notation", notation, *more).out

    listing = re.findall(r"^C(\d+)  (.*?)(?:  below|  objects|  attributes|$)", run(), re.MULTILINE)
    shown = "title" if notation == "plain" else f"text[@class='attributes']/{SVG}tspan"
    root = ElementTree.fromstring(run("--captions", "--format", "svg"))
    for node, (number, concept) in zip(
        root.findall(f"{SVG}g[@class='node']"), listing, strict=True
    ):
        assert lines(node, "caption") == [f"C{number}"]
        assert node.findtext(SVG + shown).replace("Ø", "∅").split() == concept.split()
    assert re.findall(r"^C(\d+) &", run("--format", "latex"), re.MULTILINE) == [
        n for n, _ in listing
    ]
    concepts = tca_command("concepts", "example:mixed", "--notation", notation).out.splitlines()
    assert [line.split("  ", 1)[1] for line in concepts[1:]] == [concept for _, concept in listing]


@pytest.mark.parametrize("format", ["svg", "tikz", "dot", "graphml"])
def test_without_a_legend_a_part_still_says_so(format):
    whole, part = (tca.build_lattice(MIXED, **query) for query in ({}, {"limit": 4}))
    assert "inherited" in tca.draw(whole).text(format)
    assert "inherited" not in tca.draw(whole, legend=False).text(format)
    text = tca.draw(part, legend=False).text(format)
    assert "A part of the whole" in text and "INCOMPLETE" in text and "inherited" not in text


def test_without_a_legend_the_picture_is_cropped():
    picture = tca.draw(tca.build_lattice(MIXED), legend=False)
    root = ElementTree.fromstring(picture.text())
    boxes = [box(text) for text in root.iter(f"{SVG}text")]
    corners = np.vstack([picture.positions - 6, picture.positions + 6, *boxes])
    size = np.array([float(root.get("width")), float(root.get("height"))])
    assert (corners.min(axis=0) < 10).all() and (size - corners.max(axis=0) < 10).all()


def test_black_and_white_has_no_colour():
    picture = tca.draw(tca.build_lattice(MIXED), highlight="c -> a, not b", black_and_white=True)
    colours = re.findall(r'"#(..)(..)(..)"', picture.text() + picture.text("dot"))
    assert colours and all(red == green == blue for red, green, blue in colours)
    assert not re.search("blue|green|yellow|red!", picture.text("tikz"))


def test_labels_without_time_are_backed_and_said_to_be_rough(monkeypatch):
    monkeypatch.setattr("tca_asp.base.deadline.GRACE_SECONDS", 0)
    picture = tca.draw(LIVING_BEINGS, timeout=0)
    assert 'class="paper" data-label' in picture.text()
    assert "time ran short: labels may lie on edges" in picture.notes


def test_tikz_draws_edges_and_labels_from_the_nodes_names():
    lattice = tca.build_lattice(MIXED)
    picture = tca.draw(lattice, legend=False)
    text = picture.text("tikz")
    points = re.findall(r"at \(([\d.]+),([\d.]+)\)", text)
    assert np.array_equal(np.array(points, float), picture.positions)
    edges = re.findall(r"\(n(\d+)\) -- \(n(\d+)\);", text)
    assert np.array_equal(np.array(edges, int), lattice.edges)
    labels = re.findall(r"\(n(\d+)-\w+\) at \(\[shift=\{.*?\}\]n\1\.center\)", text)
    assert len(labels) == 10
