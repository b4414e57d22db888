import io
import shlex
from collections import defaultdict

import click
import pytest

from tca_asp.cli.app import tca as root

COMMANDS = [*root.commands.values(), *root.commands["encodings"].commands.values()]


def sections(page):
    """The text under each heading."""
    parts = (part.partition(":\n") for part in page.split("\n\n"))
    return {heading.strip(): text for heading, _, text in parts if text}


@pytest.mark.parametrize("words", [[], ["encodings"]])
def test_each_command_is_listed_once_with_its_whole_summary_on_one_line(
    words, tca_command, monkeypatch
):
    monkeypatch.setenv("COLUMNS", "80")
    lines = [line.split(maxsplit=1) for line in tca_command(*words, "--help").out.splitlines()]
    group = root.commands["encodings"] if words else root
    for name, command in group.commands.items():
        summary = command.help.splitlines()[0]
        assert summary.endswith(".") and lines.count([name, summary]) == 1


def test_commands_stand_under_their_subjects(tca_command):
    found = sections(tca_command("--help").out)
    assert "  predict " in found["Decision rules"] and "  facts " not in found["Decision rules"]


def test_options_stand_in_their_sections(tca_command):
    found = sections(tca_command("lattice", "--help").out)
    expected = {
        "Options": "--top",
        "Pictures": "--labels",
        "Your own ASP": "--where",
        "Output": "--format",
        "Limits and speed": "--timeout",
        "Reading FILE": "--charset",
    }
    assert all(f"\n  {name} " in "\n" + found[heading] for heading, name in expected.items())


def test_an_option_takes_the_same_values_in_every_command():
    shapes = defaultdict(set)
    for command in COMMANDS:
        for option in command.params:
            if isinstance(option, click.Option):
                shapes[option.opts[-1]].add((option.metavar, option.type.name, option.section))
    # These two show their own measures, and the suffix of their file.
    assert {name for name, found in shapes.items() if len(found) > 1} == {"--by", "--output"}


@pytest.mark.parametrize("command", ["concepts", "arrows", "basis", "associations", "explore"])
def test_classical_is_short_for_a_kind(command, tca_command, monkeypatch, tmp_path):
    def output(*words):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO()))
        result = tca_command(command, "example:weather", *words)
        (tmp_path / "weather.exploration.json").unlink(missing_ok=True)
        assert result.status == 0
        return result.out

    assert output("--classical") == output("--kind", "classical") != output()
    assert output("--kind", "oe") == output()


def test_an_exploration_ends_in_the_notation_asked_for(tca_command, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"y\n" * 50)))
    assert ") → (" in tca_command("explore", "example:mixed", "--notation", "paper").out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("concepts example:mixed --classical --kind ae", "does not go with --kind ae"),
        ("associations example:mixed --no-classical --kind classical", "short for --kind oe"),
        ("basis example:mixed --kind ae", "--kind must be one of"),
        ("select example:cars --top 3", "only with associations, concepts or lattice"),
        ("--format json concepts example:mixed", "--format goes after the command"),
        ("concepts example:mixed --top x", "'x' is not a whole number, 0 or more"),
        ("concepts example:mixed --min-support -1", "--min-support must be a whole number"),
        ("concepts example:mixed --cuont", "(see tca concepts --help)"),
        ("concepts example:mixed --encoding gbk", "give --charset gbk"),
        ("predict rules.json", "tca predict [OPTIONS] RULES.json FILE"),
    ],
)
def test_a_mistaken_command_line_is_answered_in_one_line(line, cause, tca_command):
    result = tca_command(*shlex.split(line))
    assert (result.status, result.err.count("\n")) == (2, 1) and cause in result.err
