import numpy as np
import pytest

import tca_asp as tca

A4_TEXT = {"width": 672, "height": 1000}
PHONE = {"width": 360, "height": 700}
OVERFLOWING = """(limit) => [...document.querySelectorAll("body *")]
    .filter((each) => each.getBoundingClientRect().right > limit + 1)
    .filter((each) => !each.closest(limit < 400 ? ".scroll" : "none"))
    .map((each) => each.outerHTML.slice(0, 80))"""


@pytest.fixture(scope="module")
def report():
    chance = np.random.default_rng(0)
    name = "a_very_long_column_name_without_any_place_to_break_it_{}"
    columns = {name.format(at): chance.choice(["low", "high", "很高"], 240) for at in range(12)}
    first, second = list(columns.values())[:2]
    classes = [f"an_equally_long_name_of_a_class_{a}_{b}" for a, b in zip(first, second)]
    return tca.build_report(tca.DecisionTable(columns | {"class": classes})).html


def test_the_findings_are_on_the_first_screen_and_the_diagram_works(visit):
    page = visit(tca.build_report(tca.read_context("example:weather")).html)
    box = page.locator("#findings").bounding_box()
    assert box["y"] + box["height"] < 768
    frame = page.frame_locator("iframe")
    frame.locator(".node .dot").nth(1).click()
    assert "Concept C2" in frame.locator("aside").inner_text()


def test_nothing_is_cut_off_in_print(visit, report):
    page = visit(report, viewport=A4_TEXT)
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(OVERFLOWING, A4_TEXT["width"]) == []
    assert page.locator(".printed svg").is_visible() and not page.locator("iframe").is_visible()
    assert page.locator("details:not([open])").count() == 0


def test_a_heading_is_printed_with_its_picture(visit, report):
    """Columns of a sheet's size break as sheets do, and can be measured."""
    page = visit(report, viewport=A4_TEXT)
    page.emulate_media(media="print")
    page.add_style_tag(content="body { columns: 1; column-fill: auto; height: 265mm; }")
    for millimetres in range(0, 250, 20):
        page.add_style_tag(content=f"h1 {{ padding-top: {millimetres}mm; }}")
        heading, picture = (page.locator(f"#diagram {tag}").bounding_box() for tag in ("h2", "svg"))
        assert heading["x"] > A4_TEXT["width"]
        assert 0 <= picture["x"] - heading["x"] < A4_TEXT["width"]


def test_it_fits_a_phone_in_dark_mode(visit, report):
    page = visit(report, viewport=PHONE, color_scheme="dark")
    page.locator("#reading details").evaluate("(each) => each.open = true")
    assert page.evaluate(OVERFLOWING, PHONE["width"]) == []
    assert page.locator("#reading .scroll").evaluate("(it) => it.scrollWidth <= it.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(22, 24, 28)"
