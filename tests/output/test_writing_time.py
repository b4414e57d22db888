"""The time limit covers writing, and what it cuts short is still a document that says so."""

import csv
import io
import json
import logging
from pathlib import Path

import pytest

import tca_asp as tca
from tca_asp.base import deadline
from tca_asp.base.deadline import Deadline
from tca_asp.cli import job
from tca_asp.output import formats

LISTINGS = [
    "concepts",
    "concepts --limit 0",
    "lattice --stability",
    "generators",
    "arrows",
    "irreducibles",
    "basis",
    "associations",
    "rules --method all",
    "reducts",
    "trend",
]


@pytest.fixture
def no_time_to_write(monkeypatch):
    """The search has all the time that it needs, and the output stops after one line or record."""
    write = formats.write
    monkeypatch.setattr(formats, "GRACE_SECONDS", 0)
    monkeypatch.setattr(formats, "write", lambda *given: write(*given[:4], Deadline(0)))


@pytest.mark.usefixtures("no_time_to_write")
@pytest.mark.parametrize("line", LISTINGS)
def test_output_that_is_cut_short_says_so_in_every_format(line, tca_command):
    out = {}
    for format in formats.FORMATS:
        done = tca_command(*line.split(), "example:weather", "--format", format)
        assert done.status == 3 and "time ran out while writing, after 1 " in done.err
        out[format] = done.out.splitlines()
    mark = "INCOMPLETE: stopped by the time limit"
    document = json.loads("".join(out["json"]))
    assert (document["complete"], document["stopped"]) == (False, "timeout")
    assert "while writing" in document["notes"][-1]
    assert out["text"][1:] == [mark]
    assert [json.loads(each) for each in out["jsonl"]][1:] == [
        {"complete": False, "stopped": "timeout"}
    ]
    assert list(csv.reader(out["csv"]))[2:] == [[f"# {mark}"]]
    assert r"\end{tabular}" in out["latex"] and mark in out["latex"][-1]


@pytest.mark.usefixtures("no_time_to_write")
def test_a_cut_lattice_has_no_edge_to_a_node_that_is_left_out(tca_command):
    document = tca_command("lattice", "example:weather", "--format", "json").json()
    assert (len(document["concepts"]), document["edges"], document["whole"]) == (1, [], False)


@pytest.mark.usefixtures("no_time_to_write")
def test_a_cut_rule_set_opens_as_a_partial_one(tca_command):
    assert tca_command("rules", "example:weather", "--method", "all", "-o", "r.json").status == 3
    rules = tca.load_rules("r.json")
    assert (len(rules), rules.stopped) == (1, "timeout")


def test_what_a_search_found_is_still_written_after_its_time(monkeypatch):
    monkeypatch.setattr(formats, "GRACE_SECONDS", 1_000)
    found, file = tca.find_concepts(tca.read_context("example:weather")), io.StringIO()
    assert formats.write(found, file, "csv", deadline=Deadline(0)).complete
    assert file.getvalue() == tca.render(found, "csv")


def test_the_command_gives_its_own_deadline_to_the_writing(tca_command, monkeypatch):
    monkeypatch.setattr(formats, "GRACE_SECONDS", 0)
    monkeypatch.setattr(job.Job, "timeout", None)
    done = tca_command("generators", "example:weather", "--timeout", 0, "-o", "out.txt")
    assert done.status == 3 and len(Path("out.txt").read_text().splitlines()) == 2


def test_long_writing_shows_progress(monkeypatch, caplog):
    found = tca.find_concepts(tca.read_context("example:mixed"))
    monkeypatch.setattr(deadline, "_QUIET_SECONDS", 0)
    with caplog.at_level(logging.INFO, "tca_asp"):
        tca.render(found, "json")
    assert "writing record 1" in caplog.messages
