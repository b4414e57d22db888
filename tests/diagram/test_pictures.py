import shutil
import subprocess
from itertools import pairwise
from xml.etree import ElementTree

import networkx
import numpy as np
import pytest
from support import AWKWARD, context_pair

import tca_asp as tca

SVG = "{http://www.w3.org/2000/svg}"
MIXED = tca.read_context("example:mixed")
NAMES = ["<script>", "a&b", "50%_x", '"q"', "</script>\\"]
ODD = tca.build_lattice(tca.Context(np.eye(5, dtype=bool), NAMES, NAMES))


def read_back(lattice, **options):
    root = ElementTree.fromstring(tca.draw(lattice, **options).text())
    nodes = [g for g in root.iter(f"{SVG}g") if g.get("class") == "node"]
    points = np.array([[float(g.find(f"{SVG}circle").get(c)) for c in ("cx", "cy")] for g in nodes])
    return root, nodes, points


def words(node, side):
    return [
        "".join(span.itertext())
        for text in node.findall(f"{SVG}text[@class='{side}']")
        for span in text
        if span.get("dy") is None
    ]


def spelt(side):
    parts = zip(side, "+−") if isinstance(side, tca.Signed) else [(side, "")]
    return [(f"“{n}”" if "," in n else n) + sign for part, sign in parts for n in part]


LATTICES = [
    tca.build_lattice(context_pair(seed, awkward=True, most=7)[0], kind)
    for seed, kind in enumerate(["oe", "ae", "classical", "merged"] * 3)
]
LATTICES.append(tca.build_lattice(tca.Context(np.random.default_rng(0).random((16, 10)) < 0.5)))


@pytest.mark.parametrize("lattice", LATTICES, ids=lambda lattice: f"{lattice.kind}{len(lattice)}")
def test_labels_are_on_their_nodes_and_edges_rise_clear_of_others(lattice):
    root, nodes, points = read_back(lattice)
    for node, label in zip(nodes, lattice.labels, strict=True):
        for side, names in label._asdict().items():
            assert "".join(words(node, side)).replace(" ", "") == "".join(spelt(names)).replace(
                " ", ""
            )
    edges = list(root.iter(f"{SVG}polyline"))
    assert [
        [int(edge.get(f"data-{end}")) for end in ("lower", "upper")] for edge in edges
    ] == lattice.edges.tolist()
    for edge, ends in zip(edges, lattice.edges):
        path = np.array([point.split(",") for point in edge.get("points").split()], float)
        assert (path[[0, -1]] == points[ends]).all() and (np.diff(path[:, 1]) < 0).all()
        others = np.delete(points, ends, axis=0)
        for start, end in pairwise(path):
            share = np.clip((others - start) @ (end - start) / np.square(end - start).sum(), 0, 1)
            assert (np.hypot(*(others - start - share[:, None] * (end - start)).T) > 9).all()


def test_full_labels_and_counts():
    lattice = tca.build_lattice(MIXED)
    assert words(read_back(lattice, labels="full")[1][6], "attributes") == ["b+", "d+", "a−", "c−"]
    assert words(read_back(lattice, labels="counts")[1][0], "objects") == ["4"]
    node = read_back(lattice, labels="support")[1][6]
    assert (words(node, "attributes"), words(node, "objects")) == (["d+"], ["1"])


def test_a_decision_tables_diagram_marks_its_concepts():
    _, nodes, _ = read_back(tca.build_lattice(tca.read_table("example:central"), "classical"))
    roles = [node.find(f"{SVG}circle").get("class").split()[1] for node in nodes]
    assert [roles.count(role) for role in ("ordinary", "comprehensive", "central", "rule")] == [
        14,
        4,
        4,
        6,
    ]


@pytest.mark.parametrize(
    ("kind", "text", "tags", "reason"),
    [
        ("oe", "d -> b, not c", {6: "P", 3: "C"}, "holds"),
        ("oe", "c -> a, not b", {5: "P", 9: "C", 8: "!"}, "fails"),
        ("ae", "1 -> 2", {6: "P", 2: "C", 4: "!"}, "join"),
    ],
)
def test_a_highlight_shows_why(kind, text, tags, reason):
    root, nodes, _ = read_back(tca.build_lattice(MIXED, kind), highlight=text)
    assert {
        at: "".join(tag.itertext())
        for at, node in enumerate(nodes)
        for tag in node.findall(f"{SVG}text[@class='tag']")
    } == tags
    assert reason in "".join(root.itertext())


def test_a_part_says_that_it_is_one():
    picture = tca.draw(tca.build_lattice(MIXED, top=4))
    assert all(
        "A part of the whole" in picture.text(format)
        for format in ("svg", "html", "tikz", "dot", "graphml")
    )


def test_names_stay_text_in_graphml_and_html():
    graph = networkx.parse_graphml(tca.draw(ODD).text("graphml"))
    assert set(NAMES) <= {data.get("objects") for _, data in graph.nodes(data=True)}
    assert tca.draw(ODD).text("html").count("</script>") == 2
    assert "<script>" not in ODD.context._repr_html_()


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_names_stay_text_in_dot():
    drawn = subprocess.run(
        ["dot", "-Tsvg"],
        input=tca.draw(ODD).text("dot"),
        capture_output=True,
        text=True,
        check=True,
    )
    assert set(NAMES) <= {
        text.text for text in ElementTree.fromstring(drawn.stdout).iter(f"{SVG}text")
    }


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="LaTeX is not installed"
)
def test_tikz_and_tables_compile_alone_and_in_a_paper(tmp_path):
    tca.draw(ODD).save(tmp_path / "figure.tex")
    tables = ODD.context.to_latex() + tca.render(
        tca.discernibility(tca.read_table("example:cars"), published=True), "latex"
    )
    paper = (
        r"\documentclass{article}\usepackage{tikz}\begin{document}\input{figure}"
        + f"\n\n{tables}\nThe end"
    )
    (tmp_path / "paper.tex").write_text(paper + r"\end{document}")
    for name in ("figure", "paper"):
        subprocess.run(
            ["pdflatex", "-halt-on-error", name],
            cwd=tmp_path,
            check=True,
            capture_output=True,
            stdin=subprocess.DEVNULL,
        )
        text = subprocess.run(
            ["pdftotext", f"{name}.pdf", "-"], cwd=tmp_path, capture_output=True, text=True
        ).stdout
        assert "<script>" in text and "a&b" in text and "50%" in text
        assert ("The end" in text) == (name == "paper")


def test_png_and_pdf(tmp_path):
    pytest.importorskip("vl_convert")
    picture = tca.draw(tca.build_lattice(tca.Context(np.eye(3, dtype=bool), AWKWARD[:3])))
    for name, start in [("a.png", b"\x89PNG"), ("a.pdf", b"%PDF")]:
        picture.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)


def test_notebooks_and_frames():
    table = tca.read_table("example:weather")
    assert "<svg" in tca.build_lattice(MIXED)._repr_html_()
    for result in (
        MIXED,
        table,
        tca.build_lattice(table),
        tca.find_rules(table),
        tca.find_reducts(table),
        tca.find_basis(MIXED),
    ):
        assert "<table>" in result._repr_html_()
        assert len(result.to_frame()) == len(result) == result.to_latex().count("\\\\\n") - 1
    assert tca.find_concepts(MIXED, limit=2).to_frame().attrs["complete"] is False
