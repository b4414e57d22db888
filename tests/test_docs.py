"""Every example in the docs runs, in the order of its page, and prints what the page shows."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT

import tca_asp as tca

PROGRAMS = {"tca": [sys.executable, "-m", "tca_asp"], "python": [sys.executable]}
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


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
    for link in re.findall(r"\]\(([^)#]+)", text):
        assert (page.parent / link).exists()


def test_every_public_name_is_documented():
    text = (ROOT / "docs/python.md").read_text("utf-8")
    assert [name for name in tca.__all__ if not re.search(rf"\b{name}\b", text)] == []


def test_the_version_is_stated_alike():
    for name in ("pyproject.toml", "CITATION.cff", "CHANGELOG.md"):
        assert tca.__version__ in (ROOT / name).read_text("utf-8")
