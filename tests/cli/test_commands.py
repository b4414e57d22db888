import csv
import io
import json
import os
import shlex
from pathlib import Path

import click
import numpy as np
import pytest

import tca_asp as tca
from tca_asp.cli.app import tca as root

KEYS = {
    "analyze": {"sections"},
    "concepts example:mixed": {"complete", "engine", "concepts"},
    "lattice example:mixed --kind merged": {"complete", "engine", "concepts", "edges"},
    "implies example:mixed 'd -> b'": {"holds", "counterexamples"},
    "basis example:mixed": {"complete", "implications"},
    "rules example:weather": {"complete", "rules", "optimal"},
    "rules example:decision-context --decision g,h,k --method ae": {"rules", "consistent"},
    "consistent example:decision-context --decision g,h,k": {"consistent", "witness"},
    "approximate example:cars --beta 0.7": {"blocks", "classes"},
    "reducts example:cars --beta 0.7": {"complete", "core", "reducts"},
    "reducts example:cars --beta 0.7 --check S,X": {"is_reduct"},
    "discernibility example:cars --published": {"function", "matrix"},
    "trend example:weather": {"steps"},
    "evaluate example:weather": {"accuracy", "rules", "length"},
}


@pytest.mark.parametrize("line", KEYS)
def test_every_command_in_every_format(line, tca_command):
    results = {
        f: tca_command(*shlex.split(line), "--format", f)
        for f in ("text", "json", "jsonl", "csv", "latex")
    }
    for result in results.values():
        notes = [note for note in result.err.splitlines() if "compiling the loop" not in note]
        assert (result.status, len(notes)) == (0, 1) and result.out
    assert KEYS[line] | {"format", "version"} <= results["json"].json().keys()
    records = [json.loads(each) for each in results["jsonl"].out.splitlines()]
    assert len(records) == len(list(csv.DictReader(io.StringIO(results["csv"].out)))) > 0


def test_the_shapes_of_sides_in_json(tca_command):
    def second(kind, name="mixed"):
        return tca_command(
            "concepts", f"example:{name}", "--kind", kind, "--format", "json"
        ).json()["concepts"][1]

    assert second("oe") == {
        "extent": ["1", "2", "3"],
        "intent": {"positive": [], "negative": ["a"]},
        "support": 3,
    }
    assert second("ae")["extent"] == {"positive": ["4"], "negative": ["1", "2", "3"]}
    assert second("central", "central")["intent"] == {"conditions": ["b=1"], "decisions": ["d=3"]}


def commands(group):
    for each in group.commands.values():
        yield each
        yield from commands(each) if isinstance(each, click.Group) else ()


@pytest.mark.parametrize("command", list(commands(root)), ids=lambda command: command.name)
def test_the_examples_in_help_run(command, tca_command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
    tca_command("rules", "example:weather", "-o", "rules.json")
    if command.name == "check":
        tca_command("encodings", "copy", "classical", "mine.lp")
        Path("matrix.lp").write_text("discerns(1, C) :- column(C).")
    lines = command.epilog.splitlines()[2:]
    assert lines and all(tca_command(*shlex.split(line)[1:]).status in (0, 1) for line in lines)


def test_exit_statuses(tca_command):
    assert tca_command("implies", "example:mixed", "c -> a").status == 1
    assert tca_command("implies", "example:mixed", "-c -> b").status == 0
    limited = tca_command("concepts", "example:mixed", "--limit", 3, "--format", "jsonl")
    assert (limited.status, limited.out.count("\n")) == (0, 3) and "INCOMPLETE" in limited.err
    assert tca_command("concepts", "example:mixed", "--count").out == "11\n"


@pytest.mark.parametrize("format", ["text", "json", "jsonl", "csv", "latex"])
def test_a_timeout_is_marked_in_every_format(format, tca_command):
    result = tca_command("reducts", "example:twelve", "--timeout", 0, "--format", format)
    assert result.status == 3 and ("INCOMPLETE" in result.out or '"complete": false' in result.out)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("concepts nowhere.csv", "nowhere.csv: cannot be read"),
        ("concepts .", "cannot be read"),
        ("concepts example:mixd", "did you mean 'mixed'"),
        ("concepts example:mixed --kind eo", "--kind must be one of"),
        ("concepts example:mixed --limit -1", "--limit"),
        ("concepts example:mixed --frobnicate", "No such option"),
        (
            "concepts example:mixed --engine kernel --where a.",
            "--where needs the solver",
        ),
        ("lattice example:mixed -o a.jpg", "cannot be written as jpg"),
        ("concepts example:mixed -o a.svg", "cannot be written as svg"),
        ("concepts example:mixed -o no/folder.json", "cannot be written"),
        ("concepts example:mixed --timeout nan", "timeout"),
        ("reducts example:cars --beta 0.5", "above 0.5"),
        ("reducts example:cars --beta high", "must be a number"),
        ("reducts example:cars --cost P=-1", "0 or more"),
        ("reducts example:cars --decision q", "no column is named 'q'"),
        ("rules example:weather --cuts outlook=3", "needs numbers"),
        ("trend example:cars", "don't-care"),
        ("convert example:mixed a.unknown", "--output-format"),
    ],
)
def test_bad_input_gets_one_line(line, cause, tca_command, tmp_path):
    result = tca_command(*shlex.split(line))
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1) and cause in result.err
    assert not list(tmp_path.iterdir())


def test_the_output_never_replaces_an_input(tca_command, file_of, tmp_path):
    path = file_of(text := tca.render(tca.read_context("example:mixed"), "csv"))
    (os.link if os.name == "nt" else os.symlink)(path, tmp_path / "link.csv")
    for line in (
        ["concepts", path, "-o", "link.csv"],
        ["convert", path, path],
        ["encodings", "copy", "oe", path],
    ):
        assert tca_command(*line).status == 2
    assert path.read_text() == text


def test_a_lattice_too_large_to_read_names_the_way_to_a_part(tca_command):
    tca.write_context(tca.Context(~np.eye(11, dtype=bool)), "cube.cxt")
    refused = tca_command("lattice", "cube.cxt", "-o", "cube.svg")
    assert refused.status == 2 and "--top 30" in refused.err
    assert tca_command("lattice", "cube.cxt", "-o", "cube.svg", "--top", 30).status == 0


def test_dimacs(tca_command):
    assert tca_command(
        "discernibility", "example:cars", "--beta", "0.7", "--published", "--format", "dimacs"
    ).out.endswith("p cnf 4 2\n3 0\n4 0\n")


@pytest.mark.parametrize("kind", ["oe", "classical", "central"])
def test_a_count_says_how_the_file_was_read_as_the_listing_does(kind, tca_command):
    line = "lattice", "example:weather", "--kind", kind
    assert tca_command(*line, "--count").err == tca_command(*line).err


def test_a_count_that_ran_out_of_time_says_so_in_its_file(tca_command):
    line = (
        "rules",
        "example:weather",
        "--method",
        "list",
        "--timeout",
        0,
        "--count",
        "-o",
        "n.txt",
    )
    assert tca_command(*line).status == 3
    assert Path("n.txt").read_text() == "at least 1 (INCOMPLETE)\n"
