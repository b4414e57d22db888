"""Every option of every command changes something, is refused, or is accepted for a reason."""

import shlex
from functools import cache
from pathlib import Path

import click
import pytest

import tca_asp as tca
from tca_asp.cli.app import tca as group
from tca_asp.cli.help import Section, section_of
from tca_asp.files.format import all_formats
from tca_asp.reducts.criteria.named import CRITERIA
from tca_asp.rules.methods import METHODS

FILES = {
    "noisy.csv": "a,b,c,e,d\n1,0,u,1.5,y\n1,1,u,2.5,y\n1,1,u,2.5,y\n1,1,u,2.5,n\n0,0,v,3.5,n\n"
    "0,1,u,4.5,y\n?,1,v,?,n\n1,0,u,1.5,n\n0,0,v,2.5,y\n1,1,w,3.5,n\n0,1,w,3.5,y\n",
    "crosses.csv": "a,b,c,e,f,d\n1,0,1,1,0,1\n1,1,0,0,1,1\n0,1,1,1,0,0\n0,0,1,0,1,0\n1,1,1,0,0,1\n"
    "0,0,0,1,1,0\n",
    "stars.csv": "a,b,c,e,d\nh,l,f,l,g\nl,*,f,l,g\n*,*,c,l,p\nh,*,f,h,g\n*,*,f,h,x\nl,h,f,*,g\n",
}
"""An option is tried on each in turn, until it shows an effect."""

RUNS = [
    *(f"{name} FILE" for name in group.commands.keys() - {"encodings", "explore"}
      - {"implies", "predict", "convert", "report"}),
    *(f"{name} FILE --count" for name in ("concepts", "lattice", "reducts", "rules", "associations")),
    *(f"reducts FILE --preserve {name}" for name in CRITERIA if name != "incidence"),
    "reducts FILE --preserve incidence --limit 2",
    *(
        f"rules {'FILE' if each.predicts else 'example:decision-context --decision g,h,k'} --method {name}"
        for name, each in METHODS.items() if name != "encoding"
    ),
    *(f"{name} FILE --format csv" for name in ("approximate", "trend", "concepts")),
    *("implies FILE 'a -> b'", "predict rules.json FILE", "convert FILE out.csv"),
    *("report FILE -o out.html", "reducts FILE --check a", "basis FILE --follows 'a -> b'"),
    *("concepts FILE --engine solver", "concepts FILE --kind central", "facts FILE --kind oe"),
    *("lattice FILE --around a", "lattice FILE --format dot", "lattice FILE --format graphml"),
    *("discernibility FILE --format dimacs", "facts FILE --kind table"),
    "encodings check wrong.lp --trials 0",
]  # fmt: skip

VALUES = {
    **dict.fromkeys(["with_attributes", "without_attributes", "intent", "around"], "a"),
    **dict.fromkeys(["require", "forbid", "check", "start", "ignore", "only", "id"], "a"),
    **dict.fromkeys(["with_objects", "without_objects", "top", "limit", "skip", "seed"], "1"),
    **dict.fromkeys(["max_support", "max_intent", "max_premise", "max_rules", "max_size"], "1|0"),
    **dict.fromkeys(["min_support", "min_intent", "min_positive", "min_negative"], "3|9"),
    **dict.fromkeys(["jobs", "folds", "trials", "sheet"], "2"),
    **dict.fromkeys(["beta", "epsilon", "min_confidence", "threshold"], "0.65"),
    **dict.fromkeys(["follows", "highlight"], "a -> b"),
    **dict.fromkeys(["encoding", "include"], "wrong.lp"),
    "kind": "ae", "by": "size", "where": ":- extent(G).", "const": "k=2", "cost": "a=9",
    "preserve": "blocks", "method": "all", "engine": "solver", "steps": "+a", "cells": "known",
    "format": "csv", "notation": "short", "output": "out.json", "output_format": "tsv",
    "labels": "full", "layout": "layered", "shards": "out", "decision": "c", "categories": "e",
    "scale": "ordinal", "discretize": "width:2", "cuts": "e=3", "missing": "value|dont-care",
    "order": "c=w<v<u", "levels": "a<b", "class_weight": "y=9", "conclusion": "d",
    "relation": "dominance", "radius": "0.9", "metric": "manhattan", "t_norm": "min", "normalize": "none",
    "lower_is_better": "a", "thresholds": "0.6,0.3", "losses": "0,1,4,5,2,0",
    "na": "u", "decimal": "comma", "input_format": "baskets", "delimiter": ";", "charset": "utf-16",
}  # fmt: skip
"""Alternatives are parted by a bar."""
UNTRIED = {"scheduler": "it would open a connection", "timeout": "it acts only on slow work"}
ACCEPTED = {
    "engine": "it changes how the result is found",
    "jobs": "it changes how the result is found",
    **{
        ("select", name): "so few rows show no column to matter"
        for name in ("seed", "categories", "missing", "decimal")
    },
    ("convert", "categories"): "it exempts a column from respelling, and none is asked for",
    ("convert", "decimal"): "these cells hold no comma",
    ("reducts", "published"): "here its sets are as many as the reducts",
    ("rules", "irredundant"): "no merged rule of this context is redundant",
    ("encodings", "cells"): "the first case that fails has no gaps",
    ("encodings", "classical"): "it restates the encoding's own kind",
    "dates": "these cells hold no dates",
    "header": "these files would be read with a header anyway",
}
"""By option, or by command and option."""


def command_of(words):
    command = group.commands[words[0]]
    return command.commands[words[1]] if isinstance(command, click.Group) else command


@pytest.mark.parametrize("line", sorted(RUNS))
def test_no_option_is_idle(line, tca_command, file_of):
    for name, text in FILES.items():
        file_of(text, name)
    file_of(tca.stock_encoding("classical") + ":- extent(G), intent(M).", "wrong.lp")
    tca.save(tca.find_rules(tca.read_table("noisy.csv")), "rules.json")

    @cache
    def outcome(file, *more):
        result = tca_command(*shlex.split(line.replace("FILE", file)), *more)
        assert result.status < 3, (more, result.err)
        written = list(Path().glob("out.*"))
        contents = [path.read_bytes() for path in written]
        for path in written:
            path.unlink()
        return result.status, result.out, result.err, contents

    assert any(outcome(file)[0] < 2 for file in FILES)
    words, idle = shlex.split(line), []
    for option in command_of(words).params:
        name, spelling = option.name, option.opts[-1]
        is_a_mode = len(words) > 3 or "--count" in words
        if isinstance(option, click.Argument) or name in UNTRIED or spelling in words:
            continue
        if is_a_mode and section_of(option) is Section.READING and name != "scale":
            continue
        if name in ACCEPTED or (words[0], name) in ACCEPTED:
            continue
        values = [()] if option.is_flag else [(each,) for each in VALUES[name].split("|")]
        if all(outcome(f, spelling, *value) == outcome(f) for f in FILES for value in values):
            idle.append(spelling)
    assert not idle


@pytest.mark.parametrize(
    "line",
    [
        "concepts example:mixed --engine solver --jobs 2",
        "concepts example:mixed --where a. --jobs 2",
        "lattice example:mixed --around a --limit 2",
        "rules example:weather --irredundant",
        "evaluate example:weather --method fewest --class-weight balanced",
        "rules example:weather --class-weight P=2 --min-confidence 0.9",
        "rules example:weather --method list --min-confidence 0.9",
        "basis example:mixed --follows 'a -> b' --count",
        "reducts example:weather --encoding 'discerns(1, C) :- value(_, C, _).' --beta 0.7",
        "rules example:weather --method all --irredundant",
        "reducts example:weather --preserve gini --published",
    ],
)
def test_a_refusal_names_the_option(line, tca_command):
    words = shlex.split(line)
    result = tca_command(*words)
    last = [word for word in words if word.startswith("--")][-1]
    assert result.status == 2 and f"{last} plays no part" in result.err


@pytest.mark.parametrize(
    "line",
    [
        "reducts example:weather --preserve blocks --beta 1 --epsilon 0 --scale nominal",
        "reducts example:weather --check outlook,humidity,windy --engine auto",
        "concepts example:mixed --engine solver --jobs 1 --by support --format csv --notation plain",
        "rules example:weather --method fewest --min-support 0",
    ],
)
def test_a_default_may_be_restated(line, tca_command):
    assert tca_command(*shlex.split(line)).status == 0


@pytest.mark.parametrize("name", [name for name, each in all_formats().items() if each.write])
def test_a_format_takes_only_the_options_that_its_reader_heeds(name, tmp_path):
    pytest.importorskip("openpyxl")
    tca.write_context(tca.read_context("example:mixed"), path := tmp_path / "file", name)
    told = {"header": False, "skip": 7, "delimiter": "|", "charset": "utf-16-be", "sheet": "9"}

    def outcome(**option):
        try:
            return tca.read_context(path, input_format=name, **option)
        except tca.TcaError as error:
            return str(error)

    for option, value in told.items():
        found = outcome(**{option: value})
        assert found != outcome(), option
        assert ("plays no part" in str(found)) == (option not in all_formats()[name].takes)


@pytest.mark.parametrize(
    "line",
    [
        "concepts example:mixed --engine kernel",
        "rules example:weather --method list",
        *(f"{name} example:weather" for name in ("reducts", "evaluate", "select", "associations")),
        *(f"{name} example:mixed" for name in ("lattice", "generators", "basis")),
    ],
)
def test_a_huge_number_works_or_is_refused(line, tca_command):
    words = line.split()
    for option in command_of(words).params:
        if option.metavar in ("N", "N|SHARE"):
            for number in (2**31, 2**63 - 1, 10**23):
                result = tca_command(*words, option.opts[0], number)
                assert result.status in (0, 2), (option.name, result.err)
