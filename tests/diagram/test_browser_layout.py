"""The page keeps an author's arrangement, and gives the figure that its layout gives."""

import html
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from support import ROOT

import tca_asp as tca

MIXED = tca.build_lattice(tca.read_context("example:mixed"))
NAMES = [f"a rather long name {at}" for at in range(7)]
BENT = tca.build_lattice(
    tca.Context(
        np.repeat(np.random.default_rng(3).random((12, 7)) < 0.5, 2, axis=1),
        attributes=[f"{name}{twin}" for name in NAMES for twin in "ab"],
    ),
    "classical",
)


def diagram(lattice, **options):
    return tca.draw(lattice, **options).text("html")


def centre(page, node, part=".dot"):
    """Firefox and Chromium differ on whether a box includes the stroke, but not on its middle."""
    box = page.locator(f'#stage .node[data-node="{node}"] {part}').first.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(mouse, start, shift, steps=2):
    mouse.move(*start)
    mouse.down()
    mouse.move(*(start + np.array(shift)), steps=steps)
    mouse.up()


def arrange(page):
    drag(page.mouse, centre(page, 0), (60, -10))
    drag(page.mouse, centre(page, 1, "text.attributes"), (-150, -20))


def saved(page, what, folder):
    with page.expect_download() as download:
        page.click(f"#save-{what}")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def open_layout(page, path):
    with page.expect_file_chooser() as chooser:
        page.click("#open-layout")
    page.evaluate(
        """() => { window.chosen = new Promise((done) =>
        document.querySelector("#layout-file").addEventListener("change", done)); }"""
    )
    chooser.value.set_files(path)
    page.evaluate(
        """async () => { const { target } = await chosen;
        while (target.value) await new Promise((done) => setTimeout(done, 10)); }"""
    )
    return page.inner_text("#layout-note")


def figure(svg):
    """What is drawn of nodes, labels and edges, and where, with the first node at the origin."""
    root = ElementTree.fromstring(svg)
    kinds, places = [], []
    for shape in root.findall("{*}g/*"):
        kind, get = shape.get("class", "").split(" ")[0], shape.get
        if kind in ("", "reach", "mark") or get("display") == "none":
            continue
        numbers = [get(name) for name in ("x", "y", "cx", "cy", "x1", "y1", "x2", "y2")]
        numbers += re.split("[ ,]", get("points", ""))
        own = [float(number) for number in numbers if number]
        kinds.append((kind, get("text-anchor"), get("stroke-dasharray"), len(own)))
        places += own
    first = root.find("{*}g/{*}circle")
    return kinds, np.reshape(places, (-1, 2)) - [float(first.get("cx")), float(first.get("cy"))]


def shown(page):
    return page.eval_on_selector("#stage svg", "svg => new XMLSerializer().serializeToString(svg)")


def same(*svgs):
    (kinds, places), (other_kinds, other_places) = map(figure, svgs)
    return kinds == other_kinds and np.allclose(places, other_places, atol=0.21)


def test_the_arrangement_outlasts_the_page_until_it_is_started_again(visit):
    page = visit(diagram(MIXED))
    first = shown(page)
    assert page.is_disabled("#start-again")
    arrange(page)
    arranged = shown(page)
    assert not same(first, arranged)
    page.reload()
    assert same(shown(page), arranged) and not page.inner_text("#layout-note")
    page.goto("data:text/html,elsewhere")
    page.go_back()
    assert same(shown(page), arranged)
    page.click("#start-again")
    assert same(shown(page), first)
    page.click("#undo")
    page.reload()
    assert same(shown(page), arranged)
    page.click("#start-again")
    page.reload()
    assert same(shown(page), first) and page.evaluate("localStorage.length") == 0


def test_another_diagram_has_its_own_arrangement(visit):
    arrange(page := visit(diagram(MIXED)))
    arranged = shown(page)
    renamed = tca.Context(MIXED.context.has, list("wxyz"), MIXED.context.attributes)
    for lattice, options in [
        (tca.build_lattice(renamed), {}),
        (MIXED, {"layout": "layered"}),
        (MIXED, {"title": "other.csv"}),
    ]:
        picture = tca.draw(lattice, **options)
        assert same(shown(visit(picture.text("html"))), picture.text())
    assert same(shown(visit(diagram(MIXED))), arranged)


def test_a_page_that_may_store_nothing_works_and_says_so(visit):
    inner = html.escape(diagram(MIXED))
    frame = f'<iframe sandbox="allow-scripts" width=1200 height=700 srcdoc="{inner}"></iframe>'
    page = visit(f'<!doctype html><meta charset="utf-8">{frame}')
    inner = page.frames[1]
    first = shown(inner)
    assert not inner.inner_text("#layout-note")
    inner.hover('#stage .node[data-node="0"] .dot')
    drag(page.mouse, centre(inner, 0), (60, 0))
    assert not same(shown(inner), first) and "Save the layout" in inner.inner_text("#layout-note")
    inner.click("#start-again")
    assert same(shown(inner), first) and not inner.inner_text("#layout-note")


def test_a_layout_keeps_its_bends(visit, tmp_path):
    picture = tca.draw(BENT, layout="layered")
    page = visit(picture.text("html"))
    layout = saved(page, "layout", tmp_path)
    document = json.loads(layout.read_text("utf-8"))
    bent = [at for at, node in enumerate(document["nodes"]) if "bends" in node]
    assert document["version"] == 2 and len(bent) > 1
    assert same(tca.draw(BENT, layout=layout).text(), picture.text())

    drag(page.mouse, centre(page, bent[0]), (12, 0))
    layout = saved(page, "layout", tmp_path)
    nodes = json.loads(layout.read_text("utf-8"))["nodes"]
    assert "bends" not in nodes[bent[0]] and any("bends" in node for node in nodes)
    page.reload()
    assert same(shown(page), tca.draw(BENT, layout=layout).text())
    page.click("#start-again")
    assert not open_layout(page, layout)
    assert same(shown(page), tca.draw(BENT, layout=layout).text())


@pytest.mark.parametrize("lattice", [MIXED, BENT], ids=["short", "long"])
def test_the_page_its_pictures_and_its_layout_give_one_figure(visit, tmp_path, lattice):
    def commands(tikz):
        lines = re.findall(r"^\\(?:draw.*|node.*\(n\d+-.*)", tikz, re.MULTILINE)
        return [re.sub(r"-- \([-\d.,]+\)", "-- bend", line) for line in lines]

    page = visit(diagram(lattice, layout="layered"))
    leader = page.locator('#stage .node[data-node="1"] .leader[data-label="attributes"]')
    for shift in [(-120, -30), (260, 90)]:
        drag(page.mouse, centre(page, 1, "text.attributes"), shift)
        drag(page.mouse, centre(page, 4), (25, 5))
        assert leader.get_attribute("display") is None
        picture = tca.draw(lattice, layout=saved(page, "layout", tmp_path))
        svg, tikz = (saved(page, what, tmp_path).read_text("utf-8") for what in ("svg", "tikz"))
        assert same(shown(page), picture.text()) and same(svg, picture.text())
        assert "display=" not in svg and commands(tikz) == commands(picture.text("tikz"))
        assert "(n1) -- (n1-attributes)" in tikz

    page = visit(picture.text("html"))
    start = centre(page, 1, "text.attributes")
    drag(page.mouse, start, centre(page, 1) - start - (0, 20))
    assert leader.get_attribute("display") == "none"
    assert "(n1) -- (n1-attributes)" not in saved(page, "tikz", tmp_path).read_text("utf-8")


@pytest.mark.parametrize("follow", [False, True])
def test_no_node_is_dropped_on_another(visit, tmp_path, follow):
    page = visit(diagram(MIXED))
    page.set_checked("#follow", follow)
    start = centre(page, 1)
    drag(page.mouse, start, centre(page, 2) - start, steps=10)
    assert (centre(page, 1) != start).any()
    points = tca.draw(MIXED, layout=saved(page, "layout", tmp_path)).positions
    gaps = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(len(points), 1)]
    assert gaps.min() > 13


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("query", [{}, {"top": 4}])
def test_the_page_opens_the_layouts_of_every_release(visit, version, query):
    path = ROOT / f"tests/saved/layout-v{version}.json"
    lattice = tca.build_lattice(MIXED.context, **query)
    page = visit(diagram(lattice))
    assert not open_layout(page, path)
    page.reload()
    # The files leave some labels to be placed.
    svgs = shown(page), tca.draw(lattice, layout=path).text()
    assert same(*(re.sub(r"<(text|line|rect)\b.*?(</\1>|/>)", "", svg) for svg in svgs))
    assert 'data-dx="-90' in svgs[0]


def test_a_bad_layout_gets_one_line_and_changes_nothing(visit, tmp_path):
    page = visit(diagram(MIXED))
    arrange(page)
    arranged, good = shown(page), saved(page, "layout", tmp_path).read_text("utf-8")
    nodes = json.loads(good)["nodes"]

    def changed(**keys):
        return json.dumps(json.loads(good) | keys)

    def second(**keys):
        return changed(nodes=[nodes[0], nodes[1] | keys, *nodes[2:]])

    for text, said in [
        (good[:-9], "not JSON"),
        ("null", "not a layout file"),
        (changed(format="tca-rules"), "not a layout file"),
        (changed(version=3), "up to version 2"),
        (changed(nodes=[*nodes, None]), "list of concepts"),
        (changed(nodes=[*nodes, nodes[0]]), "twice"),
        (second(concept="{z}"), "another lattice: it lacks the concept {not a}"),
        (changed(nodes=[*nodes, nodes[0] | {"concept": "<b>"}]), "<b> is no concept here"),
        (second(x="3"), "two numbers"),
        (second(x=1e9), "two numbers"),
        (second(y=nodes[0]["y"]), "{not a} must be below {}"),
        (second(x=nodes[2]["x"], y=nodes[2]["y"]), "same point"),
        (second(labels=None), '"labels"'),
        (second(labels={"attributes": [1]}), "two numbers"),
        (second(bends={"{}": 1}), '"bends"'),
        (second(bends={"{}": [[0, 9000]]}), "must rise"),
    ]:
        (path := tmp_path / "bad.json").write_text(text)
        line = open_layout(page, path)
        assert line.startswith("bad.json: ") and said in line and same(shown(page), arranged)
        with pytest.raises(tca.TcaError):
            tca.draw(MIXED, layout=path)
    path.write_text(good, "utf-8-sig")
    assert not open_layout(page, path)
