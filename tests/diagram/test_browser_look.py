"""The page's headings, keys and taps, alone and inside a report."""

import numpy as np
import pytest

import tca_asp as tca

NAMES = ["需要水", "ひらがな", "한국어", "年龄≥30 years", "has limbs"]
CONTEXT = tca.Context(~np.eye(5, dtype=bool), ["青蛙", "狗", "芦苇", "豆", "玉米"], NAMES)
UPRIGHT, SIDEWAYS = {"width": 360, "height": 640}, {"width": 740, "height": 340}
CENTRES = """all => all.map((dot) => dot.getBoundingClientRect())
    .map(({ x, y, width, height }) => [x + width / 2, y + height / 2])"""


@pytest.fixture(scope="module")
def pages():
    return {
        "diagram": tca.draw(tca.build_lattice(CONTEXT, "classical")).text("html"),
        "report": tca.build_report(CONTEXT).html,
    }


def selected(frame):
    return frame.eval_on_selector_all(".node.selected", "all => all.map(g => +g.dataset.node)")


def centres(frame):
    return np.array(frame.eval_on_selector_all("#stage .dot", CENTRES))


@pytest.mark.parametrize("which", ["diagram", "report"])
def test_headings_are_the_right_way_up(visit, pages, which):
    """A browser sets these scripts upright, so they are wrong only if turned, and then run upwards."""
    steps = (
        visit(pages[which])
        .frames[-1]
        .eval_on_selector_all(
            "#table thead span",
            """all => all.map(({ firstChild }) => [0, 1].map((at) => {
          const letter = new Range();
          letter.setStart(firstChild, at);
          letter.setEnd(firstChild, at + 1);
          return letter.getBoundingClientRect().y;
        }))""",
        )
    )
    assert len(steps) == len(NAMES) and all(first < second for first, second in steps)


def test_keys_work_at_once_and_after_a_button(visit, pages):
    page = visit(pages["diagram"])
    span = np.ptp(centres(page))
    page.keyboard.press("+")
    assert np.ptp(centres(page)) > span
    page.keyboard.press("ArrowDown")
    assert selected(page) == [0]
    page.click("#fit")
    page.keyboard.press("ArrowDown")
    assert selected(page) not in ([], [0])


def test_controls_keep_their_keys(visit, pages):
    page = visit(pages["diagram"])
    before = centres(page)
    for field in ("#search", "#implication"):
        for key in ("-", "0", "ArrowLeft", "+"):
            page.press(field, key)
        assert page.input_value(field) == "-+0"
    page.press("#table", "ArrowDown")
    page.press("#follow", " ")
    page.press("summary", "Enter")
    assert page.is_checked("#follow") and page.locator("details[open]").count() == 1
    assert selected(page) == [] and (centres(page) == before).all()


def test_the_browser_keeps_its_shortcuts(visit, pages):
    page = visit(pages["diagram"])
    page.keyboard.press("ArrowDown")
    page.evaluate("""taken = [];
        addEventListener("keydown", (event) => {
          if (event.defaultPrevented) taken.push(event.key);
          event.preventDefault();
        })""")
    for modifier in ("Alt", "Control", "Meta"):
        for key in ("ArrowLeft", "ArrowRight", "+", "-", "0"):
            page.keyboard.press(f"{modifier}+{key}")
    for keys in ("Meta+y", "Control+Shift+Y", "Control+y"):
        page.keyboard.press(keys)
    assert page.evaluate("taken") == ["y"] and selected(page) == [0]


def test_a_report_scrolls_by_keys_while_no_node_is_selected(visit, pages):
    page = visit(pages["report"])
    frame = page.frames[1]
    page.keyboard.press("ArrowDown")
    page.wait_for_function("() => scrollY > 0")
    assert selected(frame) == []
    frame.locator(".dot").first.click()
    page.keyboard.press("ArrowDown")
    assert selected(frame) not in ([], [0])
    page.keyboard.press("Escape")
    before = page.evaluate("scrollY")
    page.keyboard.press("ArrowUp")
    page.wait_for_function("(before) => scrollY < before", arg=before)
    assert selected(frame) == []


@pytest.mark.parametrize("which", ["diagram", "report"])
@pytest.mark.parametrize("screen", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
def test_a_tapped_node_and_its_explanation_are_in_sight(visit, pages, which, screen):
    page = visit(pages[which], viewport=screen, has_touch=True, is_mobile=True)
    frame = page.frames[-1]
    for dot, edge in ((frame.locator(".dot").first, "end"), (frame.locator(".dot").last, "start")):
        dot.evaluate("(dot, block) => dot.scrollIntoView({ block })", edge)
        box = dot.bounding_box()
        page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        assert dot.evaluate("(dot) => dot.matches('.selected *')")
        sentence = frame.locator("#concept p").first.bounding_box()
        panel = frame.locator("aside").bounding_box()
        top, bottom = max(0, panel["y"]), min(screen["height"], panel["y"] + panel["height"])
        assert top <= sentence["y"] <= bottom - sentence["height"]
        assert -1 <= dot.bounding_box()["y"] < screen["height"]


def test_a_tap_takes_the_nearest_node_within_reach(visit, pages):
    page = visit(pages["diagram"], viewport=UPRIGHT, has_touch=True, is_mobile=True)
    page.keyboard.press("-")
    places = centres(page)
    assert page.locator(".reach").first.bounding_box()["width"] < 24
    corners = np.array([[-11, -11], [11, 11], [-11, 11], [11, -11]])
    for node, place in enumerate(places):
        finger = (place + corners[node % 4]).round()
        page.touchscreen.tap(*finger)
        distances = np.hypot(*(places - finger).T)
        assert distances[selected(page)] == pytest.approx([distances.min()], abs=0.5)
    page.touchscreen.tap(3, places[0, 1])
    assert selected(page) == []
