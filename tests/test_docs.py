"""Every example in the docs runs, in the order of its page, and prints what the page shows."""

import doctest
import inspect
import re
import runpy
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from support import ROOT

import tca_asp as tca

PROGRAMS = {"tca": [sys.executable, "-m", "tca_asp"], "python": [sys.executable]}
PAGES = [*sorted(ROOT.glob("README*.md")), *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, names = page.read_text("utf-8"), {}
    for language, file, code in re.findall(
        r"^```(\w+)(?: file=(\S+))?\n(.*?)^```", text, re.M | re.S
    ):
        if file:
            Path(file).write_text(code, "utf-8")
        elif language == "pycon":
            if "sklearn" in code:
                pytest.importorskip("sklearn")
            test = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names = test.globs
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", code, re.M):
                program, *words = shlex.split(command)
                result = subprocess.run(
                    [*PROGRAMS[program], *words], capture_output=True, encoding="utf-8"
                )
                assert "error" not in result.stderr.lower(), (command, result.stderr)
                assert doctest.OutputChecker().check_output(
                    shown, result.stdout, doctest.ELLIPSIS
                ), result.stdout


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them from the headings: a repeated one gets -1, -2 and so on."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    shown = (re.sub(r"\]\(.*?\)", "", heading).strip().lower() for heading in headings)
    counts = Counter(re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in shown)
    return {*counts, *(f"{name}-{at}" for name, count in counts.items() for at in range(1, count))}


def broken_links(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_of_a_page(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    (tmp_path / "other.md").write_text(
        "# 1. Use `--top`\n# 安装\n# 安装\n```\n# code\n```\n", "utf-8"
    )
    good = ["#own", "other.md", "other.md#1-use---top", "other.md#安装-1"]
    bad = ["#other", "gone.md", "other.md#code", "other.md#安装-2"]
    page = tmp_path / "page.md"
    page.write_text("# Own\n" + " ".join(f"[text]({link})" for link in good + bad), "utf-8")
    assert list(broken_links(page)) == bad


def test_the_api_reference_is_current():
    made = runpy.run_path(str(ROOT / "docs/make_api.py"))["page"]()
    is_current = made == (ROOT / "docs/api.md").read_text("utf-8")
    assert is_current, "a docstring or a signature has changed: run `make api`"


def test_the_api_reference_has_every_name_and_parameter():
    parts = re.split(r"^### (\w+)\n", (ROOT / "docs/api.md").read_text("utf-8"), flags=re.M)
    entries = dict(zip(parts[1::2], parts[2::2]))
    assert set(entries) == {*tca.__all__, "ReductSelector", "RuleClassifier"}
    for name in tca.__all__:
        if inspect.isfunction(function := getattr(tca, name)):
            shown = re.findall(r"(\w+): ", entries[name].split("```")[1])
            assert shown == list(inspect.signature(function).parameters)


def test_every_public_name_is_documented():
    text = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in tca.__all__ if not re.search(rf"\b{name}\b", text)] == []


def test_the_version_is_stated_alike():
    for name in ("pyproject.toml", "CITATION.cff", "CHANGELOG.md"):
        assert tca.__version__ in (ROOT / name).read_text("utf-8")
