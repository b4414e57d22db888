import re
import shlex
from pathlib import Path

import pytest

import tca_asp as tca
from tca_asp.conjectures import stages
from tca_asp.reducts.criteria.named import CRITERIA

NAMES = sorted(CRITERIA.keys() - {"incidence"} | {"dominance"})
OF_CONTEXTS = ("lattice", "granules", "consistency")
FOR_A_PARTITION = {
    "upper",
    "lower",
    "pessimistic-lower",
    "distribution",
    "max-distribution",
    "regions",
}


@pytest.fixture(autouse=True)
def fewer_small_tables(monkeypatch):
    monkeypatch.setattr(stages, "_CELLS", 4)
    monkeypatch.setattr(stages, "_ORDERED_CELLS", 3)


def names(reducts):
    return [each.attributes for each in reducts]


@pytest.mark.parametrize("name", NAMES)
def test_the_commands_in_a_copy_run_it_and_check_it(name, tca_command):
    assert re.search(rf"^{name} +reducts ", tca_command("encodings").out, re.M)
    assert "tca reducts" in tca_command("encodings", "copy", name).err
    text = Path(f"{name}.lp").read_text("utf-8")
    assert text == tca_command("encodings", "show", name).out == tca.stock_encoding(name)
    run, check = map(shlex.split, re.findall(r"^%   tca (.*)", text, re.M))
    assert tca_command(*run).status == 0
    result = tca_command(*check, "--trials", "30")
    assert result.status == 0, result.out
    assert ("a constraint rules out" in result.out) == (name in FOR_A_PARTITION)


@pytest.mark.parametrize("kind", ["ae", "classical"])
@pytest.mark.parametrize("name", OF_CONTEXTS)
def test_the_kind_reaches_an_encoding(name, kind):
    assert tca.check_encoding(tca.stock_encoding(name), kind, preserve=name, trials=20)


def test_losses_reach_an_encoding():
    regions, losses = tca.stock_encoding("regions"), (0, 1, 4, 5, 2, 0)
    assert tca.check_encoding(regions, losses=losses, cells="known", trials=40)
    assert not tca.check_encoding(regions, losses=losses, const="beta_numerator=0")


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("upper", {}, "constraints rules the data out"),
        ("gini", {}, "constraints rules the data out"),
        ("entropy", {}, "constraints rules the data out"),
        ("lattice", {"const": "kind=central"}, "constraints rules the data out"),
        ("lattice", {"const": "kind=oe", "kind": "ae"}, "kind"),
        ("dependency", {"beta": 0.7}, "beta"),
        ("regions", {"thresholds": (0.6666666666666, 0.3)}, "too many digits"),
        ("incidence", {}, "no stock encoding"),
        ("blocks", {"thresholds": (0.6, 0.3)}, "thresholds"),
    ],
)
def test_a_matrix_is_refused_where_it_is_not_exact(name, settings, message):
    cars = tca.read_table("example:cars")
    with pytest.raises(tca.TcaError, match=message):
        tca.find_reducts(cars, encoding=tca.stock_encoding(name), **settings)


def test_a_threshold_never_wraps_around():
    table = tca.DecisionTable({"a": [*"pppppq"], "d": [*"AAAABB"]}, id="none")
    with pytest.raises(tca.TcaError, match="32-bit"):
        tca.find_reducts(table, encoding=tca.stock_encoding("regions"), thresholds=(0.999999999, 0))


def test_an_encoding_that_rules_out_every_case_does_not_pass():
    with pytest.raises(tca.TcaError, match="rule out all"):
        tca.check_encoding(
            tca.stock_encoding("blocks") + ":- object(_).", preserve="blocks", trials=0
        )


@pytest.mark.parametrize("name", ["blocks", "lattice"])
def test_an_encoding_that_reads_no_class_guesses_no_decision(name, tca_command):
    Path("plain.csv").write_text("a,b,c\np,p,u\np,q,u\nq,q,u\nq,q,v\n", "utf-8")
    encoding = tca.stock_encoding(name)
    for data in (tca.read_table("plain.csv"), tca.read_context("plain.csv")):
        found = names(tca.find_reducts(data, encoding=encoding))
        assert found == names(tca.find_reducts(data, preserve=name)) and len(found[0]) == 3
    for options, size in (([], 3), (["--decision", "c"], 2)):
        result = tca_command("reducts", "plain.csv", "--encoding", encoding, *options)
        assert len(result.out.splitlines()[0].split(",")) == size
