from pathlib import Path

import pytest

import tca_asp as tca


@pytest.mark.parametrize(
    "arguments",
    [
        ["concepts", "--where", "p(0). p(N+1) :- p(N)."],
        ["concepts", "--where", "p(0). p(N+1) :- p(N).", "--count"],
        ["concepts", "--where", "p(0). p(N+1) :- p(N).", "--limit", "5", "--format", "csv"],
        ["lattice", "--where", "p(0). p(N+1) :- p(N)."],
        ["lattice", "--where", "p(0). p(N+1) :- p(N).", "--format", "svg"],
        ["rules", "--method", "all"],
        ["basis", "--count"],
    ],
    ids=" ".join,
)
def test_an_empty_partial_result_replaces_no_file(arguments, tca_command):
    Path("old.json").write_text("good")
    done = tca_command(*arguments, "example:weather", "--timeout", 0, "-o", "old.json")
    assert done.status == 3 and "INCOMPLETE" in done.err
    assert [path.read_text() for path in Path().iterdir()] == ["good"]


def test_nor_does_it_from_python(file_of):
    nothing = tca.find_rules(tca.read_table("example:weather"), "all", timeout=0)
    with pytest.raises(tca.TimeLimit, match="left as it was"):
        tca.save(nothing, old := file_of("good", "old.json"))
    assert old.read_text() == "good"


@pytest.mark.parametrize(
    "arguments",
    [
        ["concepts", "example:mixed", "--include", "main.lp"],
        ["concepts", "example:mixed", "--where", '#include "main.lp".', "--count"],
        ["lattice", "example:mixed", "--include", "main.lp", "--format", "svg"],
    ],
    ids=" ".join,
)
def test_output_replaces_nothing_that_was_read(arguments, tca_command):
    Path("main.lp").write_text('#include "inner.lp".')
    Path("inner.lp").write_text("a.")
    done = tca_command(*arguments, "-o", "inner.lp")
    assert done.status == 2 and "replace an input" in done.err
    assert Path("inner.lp").read_text() == "a."
    assert tca_command("facts", "example:mixed", "-o", "inner.lp").status == 0


def test_an_internal_error_is_no_verdict(tca_command, monkeypatch):
    monkeypatch.setattr(tca, "check_implication", lambda *_, **__: 1 / 0)
    done = tca_command("implies", "example:mixed", "a -> b")
    assert (done.status, done.err.count("\n")) == (4, 1) and "ZeroDivisionError" in done.err
