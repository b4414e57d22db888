"""The recipes of docs/extending.md, followed on a copy of the package."""

import re
import shutil
import subprocess
import sys

import pytest
from support import ROOT

import tca_asp as tca


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    root = tmp_path_factory.mktemp("extended")
    for folder in ("tca_asp", "encodings", "examples"):
        shutil.copytree(ROOT / folder, root / folder)
    text = (ROOT / "docs/extending.md").read_text("utf-8")
    for path, code in re.findall(r"```python\n# (tca_asp/\S+)\n(.*?)```", text, re.S):
        (root / path).write_text(code, "utf-8")
    criterion, method = re.findall(r'```python\n(".*)\n```', text)
    for path, table, line, imported in [
        (
            "reducts/criteria/named.py",
            "CRITERIA = {",
            criterion,
            "reducts.class_count import SameCount",
        ),
        ("rules/methods.py", "METHODS = {", method, "rules.single import single_rules"),
    ]:
        file = root / "tca_asp" / path
        file.write_text(
            file.read_text("utf-8").replace(table, f"from tca_asp.{imported}\n{table}{line}"),
            "utf-8",
        )

    def run(*arguments):
        command = [sys.executable, "-m", "tca_asp", *arguments]
        done = subprocess.run(command, cwd=root, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return root, run


def test_a_format(extended):
    root, run = extended
    (root / "t.records").write_text("size:big class:p\nsize:small class:q\n")
    assert "size=big -> class=p" in run("rules", "t.records")


def test_a_criterion(extended):
    _, run = extended
    same = tca.find_reducts(tca.read_table("example:weather"), preserve="blocks")
    shown = run("reducts", "example:weather", "--preserve", "count", "--format", "csv")
    assert shown == tca.render(same, "csv")


def test_a_rule_method(extended):
    _, run = extended
    assert "outlook=overcast -> play=P" in run("rules", "example:weather", "--method", "single")
    run("rules", "example:weather", "--method", "single", "-o", "rules.json")
    assert len(run("predict", "rules.json", "example:weather", "--format", "csv").split("\n")) == 16
    sure = run(
        "rules", "example:weather", "--method", "single", "--min-confidence", "0.8", "--count"
    )
    assert sure.strip() == "2"
    assert "single method" in run("evaluate", "example:weather", "--method", "single")
