import html
import json
import random
import re
import shutil
import subprocess
import time
from xml.etree import ElementTree

import numpy as np
import pytest
from browsing import LAPTOP
from support import AWKWARD

import tca_asp as tca
from tca_asp.names.names import written

MIXED = tca.build_lattice(tca.read_context("example:mixed"))
CUBE = tca.build_lattice(tca.Context(~np.eye(3, dtype=bool), list("123"), list("abc")), "classical")


def diagram(lattice, **options):
    return tca.draw(lattice, **options).text("html")


def marked(page, style):
    return page.eval_on_selector_all(
        f"#stage .node.{style}", "all => all.map(g => +g.dataset.node)"
    )


def words(page, selector):
    return " ".join(page.inner_text(selector).split())


def dot(node):
    return f'#stage .node[data-node="{node}"] .dot'


def centre(page, selector):
    box = page.locator(selector).first.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def points(page):
    read = "all => all.map(dot => ['cx', 'cy'].map(name => +dot.getAttribute(name)))"
    return np.array(page.eval_on_selector_all("#stage .node .dot", read))


def drag(page, start, shift):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*(start + np.array(shift)), steps=2)
    page.mouse.up()


def saved(page, what, folder):
    with page.expect_download() as download:
        page.click(f"#save-{what}")
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def drawn(svg):
    """Each node's centre and its labels' offsets, with the first node at the origin."""
    groups = ElementTree.fromstring(svg).findall("{*}g[@class='node']")
    centres = np.array([[float(g.find("{*}circle").get(n)) for n in ("cx", "cy")] for g in groups])
    texts = [text for group in groups for text in group.findall("{*}text")]
    offsets = [[float(text.get(name)) for name in ("data-dx", "data-dy")] for text in texts]
    return np.vstack([centres - centres[0], offsets])


def test_a_selected_node_is_explained(visit):
    page = visit(diagram(MIXED))
    assert "extent" in words(page, "#introduction")
    page.click(dot(3))
    assert "The 2 objects 1 2 all have b, and all lack a c." in words(page, "#concept")
    assert (marked(page, "up"), marked(page, "down")) == ([0, 1], [6, 7, 10])
    assert page.locator("#table th.inside").all_inner_texts() == ["b", "a", "c", "1", "2"]
    assert page.locator("#table td.inside").all_inner_texts() == ["×", "", ""] * 2
    links = page.eval_on_selector_all("#neighbours button", "all => all.map(link => +link.value)")
    assert sorted(links) == [1, 6, 7]
    page.click('#neighbours button[value="7"]')
    assert marked(page, "selected") == [7]
    page.click("#stage", position={"x": 5, "y": 5})
    assert marked(page, "selected") == marked(page, "dim") == []


def test_search_takes_exact_matches_first_and_lists(visit):
    cells = [[1, 1, 0, 0], [0, 1, 1, 0], [1, 0, 1, 1], [0, 0, 0, 1]]
    names = ["has limbs", "sure", "not sure", "has limbs, too"]
    context = tca.Context(cells, ["11", "21", "1", "x"], names)
    lattice = tca.build_lattice(context)
    page = visit(diagram(lattice))
    for text, extent in {
        "has limbs": ("11", "1"),
        "HAS LIMBS": ("11", "1"),
        "not has limbs": ("21", "x"),
        "1": ("1",),
        "not sure": ("21", "1"),
        'not "sure"': ("1", "x"),
        "has limbs, too": ("1", "x"),
        "sure, not has limbs": ("21",),
    }.items():
        page.fill("#search", text)
        page.press("#search", "Enter")
        assert [lattice[node].extent for node in marked(page, "selected")] == [extent], text
    (found,) = marked(page, "selected")
    page.keyboard.press("ArrowUp")
    assert [found, *marked(page, "selected")] in lattice.edges.tolist()
    page.fill("#search", "zebra")
    assert words(page, "#matches") == "No object or attribute matches."


def test_keys_reach_every_neighbour_and_return(visit):
    page = visit(diagram(CUBE))

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        return marked(page, "selected")

    page.focus("#print")
    assert press("Tab", "Enter") == [0]
    row = [*press("ArrowDown", "ArrowLeft", "ArrowLeft"), *press("ArrowRight")]
    assert sorted([*row, *press("ArrowRight")]) == [1, 2, 3]
    for node in (1, 2, 3):
        page.click(dot(node))
        assert (
            press("ArrowDown", "ArrowRight", "ArrowUp") == press("ArrowUp", "ArrowDown") == [node]
        )
    before, place = points(page), centre(page, dot(3))
    press("Shift+ArrowRight")
    assert np.allclose((points(page) - before)[3], [5, 0])
    assert press("Control+z", "Escape", "Shift+ArrowLeft") == []
    assert (points(page) == before).all() and centre(page, dot(3))[0] > place[0]


def test_dragging_keeps_the_order_and_can_be_undone(visit):
    page = visit(diagram(CUBE))
    lower, upper = CUBE.edges.T
    first = points(page)
    drag(page, centre(page, dot(4)), (40, -700))
    second = points(page)
    assert np.flatnonzero((second != first).any(axis=1)).tolist() == [4]
    assert second[4, 1] < first[4, 1] and (second[lower, 1] > second[upper, 1]).all()
    ends = page.eval_on_selector_all(
        "#stage .edge", "all => all.map(edge => [...edge.points].map(({x, y}) => [x, y]))"
    )
    assert np.allclose([[path[0], path[-1]] for path in ends], second[CUBE.edges], atol=0.01)
    page.click("#undo")
    assert (points(page) == first).all()
    page.click("#redo")
    assert (points(page) == second).all()
    page.click("#undo")

    page.check("#follow")
    drag(page, centre(page, dot(4)), (60, -700))
    third = points(page)
    assert (third[lower, 1] > third[upper, 1]).all() and third[4, 0] > first[4, 0]
    changes = {}
    for below, above in CUBE.edges.tolist():
        step = frozenset(CUBE[below].intent) - frozenset(CUBE[above].intent)
        change = (third - first)[below] - (third - first)[above]
        assert np.allclose(changes.setdefault(step, change), change, atol=0.25)


def test_the_diagram_cannot_be_panned_out_of_sight(visit):
    page = visit(diagram(CUBE))
    stage, before = page.locator("#stage").bounding_box(), centre(page, dot(0))
    for _ in range(3):
        drag(page, np.array([5, stage["y"] + 5]), (900, 700))
    places = np.array([centre(page, dot(node)) for node in range(len(CUBE))])
    assert (places[0] > before).all() and (places < [stage["width"], 768]).all(axis=1).any()


def test_what_is_saved_is_the_arranged_picture(visit, tmp_path):
    page = visit(diagram(MIXED, title="mixed.csv"))
    original = tca.draw(MIXED).text()
    drag(page, centre(page, dot(10)), (-420, 30))
    drag(page, centre(page, '#stage .node[data-node="3"] text.attributes'), (50, -20))
    page.fill("#implication", "c -> a")
    page.click(dot(3))

    svg = saved(page, "svg", tmp_path).read_text("utf-8")
    assert (~np.isclose(drawn(svg), drawn(original))).any(axis=1).sum() == 2
    layout = saved(page, "layout", tmp_path)
    again = tca.draw(MIXED, layout=layout).text()
    classes = [sorted(re.findall(r'class="(?!legend)([^"]*)"', text)) for text in (svg, again)]
    assert classes[0] == classes[1] and "data-path" not in svg
    assert layout.name == "mixed.layout.json"
    assert np.allclose(drawn(again), drawn(svg), atol=0.11)

    nodes, tikz = json.loads(layout.read_text("utf-8"))["nodes"], saved(page, "tikz", tmp_path)
    assert "(n10) at ({x:.1f},{y:.1f})".format(**nodes[10]) in tikz.read_text("utf-8")
    label = "(n3-attributes) at ([shift={{({:.1f},{:.1f})}}]"
    assert label.format(*nodes[3]["labels"]["attributes"]) in tikz.read_text("utf-8")
    if shutil.which("pdflatex"):
        command = ["pdflatex", "-interaction=nonstopmode", tikz.name]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
        assert b"(1 page" in log and b"Overfull" not in log

    png = saved(page, "png", tmp_path).read_bytes()
    left, top, width, height = map(int, ElementTree.fromstring(svg).get("viewBox").split())
    assert png[1:4] == b"PNG" and int.from_bytes(png[16:20]) == 3 * width
    content = visit(svg).evaluate(
        """() => { document.querySelector(".paper").remove();
        const { x, y, width, height } = document.querySelector("svg").getBBox();
        return [x, y, x + width, y + height]; }"""
    )
    margins = (np.array(content) - [left, top, left + width, top + height]) * [1, 1, -1, -1]
    assert ((margins > 4) & (margins < 12)).all()


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not on PATH")
def test_printing_gives_the_whole_diagram_alone(visit):
    page = visit(diagram(CUBE, legend=False))
    page.click(dot(1))
    for _ in range(5):
        page.keyboard.press("+")
    read = subprocess.run(
        ["pdftotext", "-", "-"], input=page.pdf(), capture_output=True, check=True
    )
    assert sorted(read.stdout.decode().split()) == list("123abc") and read.stdout.count(b"\f") == 1


def test_touch_on_a_phone_in_the_dark(visit):
    phone = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "is_mobile": True}
    page = visit(diagram(MIXED), color_scheme="dark", **phone)
    session = page.context.new_cdp_session(page)

    def swipe(starts, ends):
        for kind, fingers in (("touchStart", starts), ("touchMove", ends), ("touchEnd", [])):
            touches = [{"x": x, "y": y, "id": at} for at, (x, y) in enumerate(fingers)]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    assert page.evaluate("document.documentElement.scrollWidth") == 375
    fill = page.eval_on_selector("#stage text.attributes", "text => getComputedStyle(text).fill")
    assert fill == "rgb(232, 232, 232)"
    page.tap(dot(3))
    assert marked(page, "selected") == [3]
    before, start = points(page), centre(page, dot(0))
    swipe([start], [start + np.array([40, 0])])
    assert points(page)[0, 0] > before[0, 0]
    before, span = points(page), centre(page, dot(10)) - centre(page, dot(0))
    swipe([(150, 250), (210, 250)], [(120, 250), (240, 250)])
    assert np.allclose(centre(page, dot(10)) - centre(page, dot(0)), 2 * span, atol=2)
    assert (points(page) == before).all()


def test_in_a_frame_the_wheel_scrolls_the_outer_page(visit):
    frame = f'<iframe width=900 height=600 srcdoc="{html.escape(diagram(MIXED))}"></iframe>'
    page = visit(f'<meta charset="utf-8">{frame}<div style="height: 3000px"></div>')
    inner = page.frames[1]
    inner.click(dot(3))
    assert marked(inner, "selected") == [3]
    view = inner.get_attribute("#stage svg", "viewBox")
    page.mouse.wheel(0, 100)
    page.wait_for_function("scrollY > 0")
    assert inner.get_attribute("#stage svg", "viewBox") == view


def test_an_implication_is_completed_restated_and_in_sight(visit):
    names = ["sure", "not sure", '"so" big, too', "</script><script>console.log(1)</script>"]
    context = tca.Context([[1, 0, 1, 0], [0, 1, 1, 1], [0, 0, 1, None]], list("xyz"), names)
    page = visit(diagram(tca.build_lattice(context)))
    page.fill("#implication", "not sure -> sure")
    assert "ambiguous" in words(page, "#verdict")
    page.fill("#implication", "not sur")
    offered = page.locator("#suggestions button")
    assert offered.locator(".name").all_inner_texts() == ["not sure", "sure", "not sure"]
    offered.nth(1).click()
    page.keyboard.type(", big")
    offered.first.click()
    page.keyboard.type(" -> scr")
    offered.first.click()
    assert page.input_value("#implication") == f"""not "sure", '{names[2]}' -> {names[3]}"""
    assert page.locator("#verdict .name").all_inner_texts() == [
        *(names[2], "sure", names[3]),
        *("z", "z"),
    ]
    assert "Fails" in words(page, "#verdict") and "Only unknown" in words(page, "#verdict")
    page.fill("#search", "s")
    box = page.locator("#verdict").bounding_box()
    assert box["y"] + box["height"] < LAPTOP["height"]


def random_implication(chance, names):
    def literal():
        name = chance.choice(names)
        spelling = chance.choice([written(name)] * 4 + [name, f"'{name}'", f"“{name}”"])
        forms = ["{}"] * 8 + ["not {}", "NOT {}", "¬{}", "非{}", "{}⁺", "{}⁻", "{}+", "{}-"]
        return chance.choice(forms).format(spelling)

    def side():
        separator = chance.choice([", ", ",", " ∧ ", "、", "，"])
        return separator.join(literal() for _ in range(chance.choice([0, 1, 1, 1, 2])))

    forms = ["{} -> {}", "{}->{}", "{}→{}", "{} ⇒ {}", "{} => {}"]
    return chance.choice(forms).format(side(), side())


TYPE_EACH = """texts => texts.map((text) => {
  const field = Object.assign(document.querySelector("#implication"), { value: text });
  field.dispatchEvent(new Event("input"));
  const all = (selector) => [...document.querySelectorAll(selector)];
  const names = (line) => [...line.querySelectorAll(".name")].map((name) => name.textContent);
  return {
    verdict: document.querySelector("#verdict b")?.className ?? null,
    lines: all("#verdict p").map(names),
    tags: all(".mark").map((mark) => mark.textContent),
    paths: all(".edge").map((edge) => edge.dataset.path ?? null),
  };
})"""


@pytest.mark.parametrize("kind", ["classical", "oe", "ae"])
def test_implications_agree_with_python(visit, kind):
    pool, outcomes = (
        [*AWKWARD, "x", "p∧q", "非常", "m⁺", '"lead', "{z}", "u => v", "e\u0301", "x+", "“x”"],
        set(),
    )
    for seed in range(4):
        chance = random.Random(f"{kind} {seed}")
        objects, attributes = (chance.sample(pool, chance.randint(2, 4)) for _ in range(2))
        values = [True, False] * 2 + [None] * min(seed, 1)
        cells = np.array([chance.choices(values, k=len(attributes)) for _ in objects], object)
        flags = np.equal(cells, True), np.equal(cells, None)
        context = tca.Context.from_flags(objects, attributes, *flags)
        lattice = tca.build_lattice(context, kind)
        names = objects if kind == "ae" else attributes
        texts = [random_implication(chance, names) for _ in range(50)]
        page = visit(diagram(lattice, layout="layered"))
        for text, shown in zip(texts, page.evaluate(TYPE_EACH, texts)):
            try:
                scene = tca.draw(lattice, highlight=text)._scene
            except tca.TcaError:
                scene = None
                assert not any(shown["tags"]) and not any(shown["paths"]), text
            try:
                on = context if scene is None else lattice
                verdict = tca.check_implication(on, text, objects=kind == "ae")
            except tca.TcaError:
                assert shown["verdict"] is None, text
                continue
            outcomes.add((verdict.holds, bool(verdict.undecided)))
            assert shown["verdict"] == ("holds" if verdict.holds else "fails"), text
            stated = [name for side in verdict.implication[:2] for part in side for name in part]
            expected = [stated, list(verdict.counterexamples), list(verdict.undecided)]
            assert shown["lines"][:3] == expected, text
            if scene is not None:
                assert shown["tags"] == [node.tag for node in scene.nodes], text
                edges = map(tuple, lattice.edges.tolist())
                assert shown["paths"] == [scene.paths.get(edge) for edge in edges], text
    assert len(outcomes) == 3


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ({"kind": "ae"}, "Take the attribute"),
        ({"kind": "merged"}, "contrary"),
        ({"top": 4}, "only a part"),
    ],
)
def test_other_kinds_and_parts(visit, query, said):
    page = visit(diagram(tca.build_lattice(MIXED.context, **query)))
    page.fill("#implication", "1 -> 2" if query.get("kind") == "ae" else "a -> b")
    page.click(dot(1))
    assert said in words(page, "aside") and "Fails" in words(page, "#verdict")


def test_a_large_cross_table_is_shown_a_page_at_a_time(visit):
    context = tca.Context(np.random.default_rng(0).random((10_000, 5)) < 0.5)
    page = visit(diagram(tca.build_lattice(context, "classical"), labels="support"))
    start = time.perf_counter()
    page.fill("#implication", " -> ".join(context.attributes[:2]))
    page.click(dot(0))
    page.click("#table-rest button")
    assert time.perf_counter() - start < 5 and page.locator("aside *").count() < 1_000
    assert "Rows 51 to 100 of 10,000" in words(page, "#table-rest")


def test_the_page_is_titled_by_its_file(visit, tca_command, tmp_path):
    (folder := tmp_path / "data").mkdir()
    (folder / "birds.csv").write_text("name,flies,swims\nduck,1,1\nhen,0,0\nowl,1,0\n")
    tca_command("lattice", "data/birds.csv", "-o", "birds.html")
    page = visit((tmp_path / "birds.html").read_text("utf-8"))
    assert page.title() == page.inner_text("h1") == "birds.csv"
