"""What only identifies the rows, and which last columns pass for classes."""

import numpy as np
import pytest

import tca_asp as tca


def around(cells):
    rows = range(len(cells))
    return {"a": [r % 3 for r in rows], "v": cells, "class": [r % 2 for r in rows]}


def shuffled(numbers):
    return np.random.default_rng(0).permutation(numbers).tolist()


@pytest.mark.parametrize(
    "cells", [range(10), range(1, 11), shuffled(12), range(1990, 2011), shuffled(range(7, 99, 2))]
)
def test_row_numbers_are_left_out_unless_an_option_keeps_them(cells):
    data = around(list(cells))
    assert tca.DecisionTable(data).attributes == ("a",)
    for option in ({"id": "none"}, {"only": "a,v"}, {"cuts": {"v": [9]}}, {"categories": "v"}):
        assert tca.DecisionTable(data, **option).attributes == ("a", "v")


@pytest.mark.parametrize(
    "cells",
    [range(9), range(58, 73), range(0, 90, 3), [*range(30), 4], np.arange(30) + 0.5],
)
def test_measurements_that_differ_stay(cells):
    assert tca.DecisionTable(around(list(cells))).attributes == ("a", "v")


def test_arff_declares_no_role_for_its_row_numbers(tmp_path):
    head = "@relation r\n@attribute n numeric\n@attribute a {0,1}\n@attribute k {0,1}\n@data\n"
    (path := tmp_path / "t.arff").write_text(head + "".join(f"{r},0,{r % 2}\n" for r in range(12)))
    assert tca.read_table(path).attributes == ("a",)


@pytest.mark.parametrize("classes", [26, 40])
def test_numbers_without_a_header_may_end_in_many_classes(classes):
    cells = np.column_stack([np.arange(400) % 3, np.arange(400) % classes])
    assert tca.DecisionTable(cells).class_count == classes
    with pytest.raises(tca.TcaError, match=f"{classes} different numbers.*could be a"):
        tca.DecisionTable(cells, columns=["a", "b"])
    assert tca.DecisionTable(cells, columns=["a", "class"]).class_count == classes


@pytest.mark.parametrize("last", [lambda r: 1, lambda r: r % 16, lambda r: r / 7])
def test_the_column_that_a_refusal_names_works(last, tca_command, tmp_path):
    rows = (f"{'pqr'[r % 3]},{r % 5},{last(r)}\n" for r in range(60))
    (tmp_path / "t.data").write_text("".join(rows))
    assert "--decision (it could be c1, c2)" in tca_command("rules", "t.data").err
    assert tca_command("rules", "t.data", "--decision", "c1").status == 0
    assert "Nothing is predicted" in tca.analyze(tca.read_context("t.data")).sections["Decision"][0]


@pytest.mark.parametrize(("header", "decision"), [("yab", "y"), ("ayb", "b"), ("yxb", "b")])
def test_y_decides_only_at_an_end(header, decision):
    table = tca.DecisionTable([[0, 1, 2], [1, 2, 0], [1, 1, 0]], columns=list(header))
    assert table.decisions[0].name == decision


def test_the_findings_begin_with_a_decision_that_is_only_the_last():
    table = tca.read_table("example:weather")
    assert "--decision" in next(iter(tca.analyze(table).sections.values()))[0]
    assert "only because it comes last" in tca.build_report(table).html
    assert (
        "Decision" not in tca.analyze(tca.read_table("example:weather", decision="play")).sections
    )


def test_a_table_without_conditions_says_where_its_columns_went():
    table = tca.DecisionTable({"n": range(12), "m": range(1, 13), "class": [0, 1] * 6})
    said = "no condition is left among n (names: it numbers the rows), m (left out: it numbers"
    assert said in table.note and said in tca.analyze(table).sections["Decision"][0]
