"""Chromium, for the tests of pages."""

import shutil

import pytest

CHROMIUM = shutil.which("chromium")
LAPTOP = {"width": 1366, "height": 768}


@pytest.fixture(scope="module")
def browser():
    sync_playwright = pytest.importorskip("playwright.sync_api").sync_playwright
    if not CHROMIUM:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens HTML, and fails the test on any console error or request."""
    trouble, pages, path = [], [], tmp_path / "page.html"

    def open_page(text, **settings):
        path.write_text(text, "utf-8")
        if settings or not pages:
            pages.append(page := browser.new_page(**{"viewport": LAPTOP} | settings))
            own = (path.as_uri(), "data:", "blob:")
            page.set_default_timeout(10_000)
            page.on("console", lambda message: trouble.append(message.text))
            page.on("pageerror", lambda error: trouble.append(error))
            page.on("request", lambda sent: sent.url.startswith(own) or trouble.append(sent.url))
        pages[-1].goto(path.as_uri())
        return pages[-1]

    yield open_page
    for page in pages:
        page.close()
    assert not trouble
