import shutil

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import tca_asp as tca

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@pytest.fixture
def visit(tmp_path):
    """Opens HTML, and fails the test on any console error or request."""
    trouble = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)

        def open_page(html, **settings):
            (path := tmp_path / "page.html").write_text(html, "utf-8")
            page = browser.new_page(**settings)
            page.on("console", lambda message: trouble.append(message.text))
            page.on("pageerror", trouble.append)
            page.on(
                "request",
                lambda request: request.url == path.as_uri() or trouble.append(request.url),
            )
            page.goto(path.as_uri())
            return page

        yield open_page
        browser.close()
    assert not trouble


def marked(page, style):
    return [
        int(node.get_attribute("data-node")) for node in page.query_selector_all(f".node.{style}")
    ]


def diagram(context, kind="oe"):
    return tca.draw(tca.build_lattice(context, kind)).text("html")


def test_click_search_implication_and_keyboard(visit):
    page = visit(diagram(tca.read_context("example:mixed")))
    page.click('.node[data-node="3"] .dot')
    assert (page.inner_text("#extent"), page.inner_text("#intent")) == (
        "Extent: 1, 2",
        "Intent: b, not a, not c",
    )
    assert (marked(page, "up"), marked(page, "down")) == ([0, 1], [6, 7, 10])
    page.keyboard.press("ArrowUp")
    assert marked(page, "selected") == [1]
    before = page.locator('.node[data-node="1"] .dot').bounding_box()
    page.keyboard.press("+")
    page.keyboard.press("Shift+ArrowLeft")
    after = page.locator('.node[data-node="1"] .dot').bounding_box()
    assert after["width"] > before["width"] and after["x"] > before["x"]

    page.fill("#search", "NOT D")
    page.press("#search", "Enter")
    assert marked(page, "found") == marked(page, "selected") == [2]

    page.select_option("#premise", ["d"])
    page.select_option("#conclusion", ["b", "not c"])
    assert (page.inner_text("#verdict"), marked(page, "premise"), marked(page, "conclusion")) == (
        "Holds.",
        [6],
        [3],
    )
    page.select_option("#premise", ["c"])
    page.select_option("#conclusion", ["a", "not b"])
    assert page.inner_text("#verdict") == "Fails. Counterexamples: 3"


def test_awkward_names_dark_mode_and_object_implications(visit):
    names = ["</script><script>console.log(1)</script>", "a&b", "会飞"]
    page = visit(
        diagram(tca.Context(np.eye(3, dtype=bool), names, names), "ae"), color_scheme="dark"
    )
    page.select_option("#premise", ["a&b"])
    page.select_option("#conclusion", [names[0]])
    assert page.inner_text("#verdict") == "Fails. Counterexamples: a&b"
    assert (
        page.evaluate("getComputedStyle(document.querySelector('.paper')).fill")
        == "rgb(22, 24, 28)"
    )


def test_the_report_needs_nothing_else(visit):
    page = visit(tca.build_report(tca.read_context("example:weather")).html)
    assert page.locator("svg").count() == 2 and "outlook=overcast" in page.inner_text("body")
