import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import tca_asp as tca


def cells(context):
    return [
        "".join("X" if h else "?" if u else "." for h, u in zip(*row))
        for row in zip(context.has, context.unknown)
    ]


@pytest.mark.parametrize(
    "data",
    [
        [[1, 0], [None, 1]],
        np.array([[1, 0], [np.nan, 1]]),
        np.ma.array([[1, 0], [0, 1]], mask=[[0, 0], [1, 0]]),
        pd.DataFrame({"a": pd.array([True, None], "boolean"), "b": [False, True]}),
        pd.DataFrame({"a": pd.array([1, None], "Int64"), "b": pd.Categorical(["no", "yes"])}),
        sparse.csr_array(np.array([[1, 0], [np.nan, 1]])),
    ],
    ids=lambda data: type(data).__module__,
)
def test_each_library_has_its_own_missing_value(data):
    assert cells(tca.Context(data)) == ["X.", "?X"]


def test_so_has_polars():
    frame = pytest.importorskip("polars").DataFrame({"a": [True, None], "b": [0, 1]})
    assert cells(tca.Context(frame)) == ["X.", "?X"]


def test_sparse_matrices_and_frame_indexes():
    assert cells(tca.Context(sparse.csr_matrix(np.eye(2)))) == ["X.", ".X"]
    assert tca.Context(pd.DataFrame({"a": [1, 0]}, index=["p", "q"])).objects == ("p", "q")


def test_a_context_does_not_share_the_callers_array():
    matrix = np.eye(2, dtype=bool)
    context = tca.Context(matrix)
    matrix[0, 0] = False
    assert context.has[0, 0] and not context.has.flags.writeable


@pytest.mark.parametrize(
    ("column", "attributes"),
    [
        (["None", "Some", "None"], ["c=None", "c=Some"]),
        (["US", "NA", "US"], ["c=US", "c=NA"]),
        (["red", "NA", "red"], ["c=red"]),
        (["007", "7", "007"], ["c=007", "c=7"]),
        (["2", "2.0", "10"], ["c=2", "c=10"]),
        (["x", "y", "x"], ["c=x", "c=y"]),
        (["b", "n", "n"], ["c=b", "c=n"]),
        (["Yes", "no", "YES"], ["c"]),
        (
            ["12345678901234567", "12345678901234568"] * 2,
            ["c=12345678901234567", "c=12345678901234568"],
        ),
    ],
)
def test_values_stay_what_they_are(column, attributes):
    assert list(tca.Context({"c": column}, id="none").attributes) == attributes


def test_a_blank_is_lacks_only_among_crosses():
    assert cells(tca.Context({"a": ["X", "", "?"], "b": ["1", "", "0"], "c": [""] * 3})) == [
        "XX.",
        ".?.",
        "?..",
    ]


@pytest.mark.parametrize(
    ("cells_", "missing", "reading"),
    [
        (["p", "?", "q"], None, "value"),
        (["*", "?", "q"], None, "lost"),
        (["*", "?", "q"], "value", "value"),
    ],
)
def test_the_default_reading_of_missing_cells(cells_, missing, reading):
    table = tca.DecisionTable({"a": cells_, "d": list("ABA")}, id="none", missing=missing)
    assert f"1 missing cell read as {reading}" in tca.find_reducts(table).notes[0]
    assert f"read as {reading}" in tca.find_rules(table).notes[0]


def test_roles_are_guessed_and_stated():
    rows = range(30)
    columns = {
        "who": [f"p{r}" for r in rows],
        "Class": ["A", "B", "?"] * 10,
        "note": [f"n{r}" for r in rows],
        "v": ["p", "q"] * 15,
    }
    table = tca.DecisionTable(columns)
    assert (table.objects[:3], table.attributes, table.classes) == (
        ("p0", "p1", "p3"),
        ("v",),
        ("A", "B"),
    )
    for said in (
        "named by column who",
        "set aside note",
        "decision Class",
        "10 rows without a decision",
    ):
        assert said in table.note
    assert tca.DecisionTable(columns, id="none").attributes == ("who", "note", "v")


def test_a_numeric_guess_at_the_decision_is_refused():
    with pytest.raises(tca.TcaError, match="decision="):
        tca.DecisionTable({"a": ["p", "q"] * 15, "price": np.arange(30) * 1.5})


def test_several_decisions_count_as_one():
    assert tca.read_table("example:weather", decision="windy, play").classes == (
        "false, N",
        "true, N",
        "false, P",
        "true, P",
    )


@pytest.mark.parametrize(
    ("options", "cuts"),
    [
        ({"discretize": "mdl"}, (20,)),
        ({"discretize": "quantile:2"}, (30,)),
        ({"discretize": "width:4"}, (15.25, 30, 44.75)),
        ({"cuts": {"x": [9, 3]}}, (3, 9)),
        ({"discretize": "none"}, None),
    ],
)
def test_cuts(options, cuts):
    table = tca.DecisionTable({"x": np.arange(60) + 0.5, "d": ["A"] * 20 + ["B"] * 40}, **options)
    assert table.conditions[0].schema.cuts == cuts


def test_the_default_cuts_keep_apart_what_entropy_alone_would_merge():
    columns = {"x": np.arange(12) + 0.5, "d": list("AAABBBAAABBB")}
    assert tca.DecisionTable(columns, discretize="mdl").conditions[0].schema.cuts == ()
    assert tca.DecisionTable(columns).conditions[0].schema.cuts == (3, 6, 9)


def test_ordinal_scales():
    ordinal, inter = (
        tca.Context({"n": [2, 3, 5, 3]}, scale=scale) for scale in ("ordinal", "interordinal")
    )
    assert (ordinal.attributes, cells(ordinal)) == (("n>=3", "n>=5"), ["..", "X.", "XX", "X."])
    assert (inter.attributes, cells(inter)[:3]) == (
        ("n<=2", "n<=3", "n>=3", "n>=5"),
        ["XX..", ".XX.", "..XX"],
    )


def test_names_that_look_like_syntax():
    context = tca.Context(
        np.eye(5, dtype=bool), attributes=["-high", "not b", "b", "x, y", "can fly"]
    )
    verdict = tca.check_implication(context, '-high, "not b", not "x, y" => can fly, -b')
    assert verdict.implication[:2] == ((("-high", "not b"), ("x, y",)), (("can fly",), ("b",)))
    for text, cause in [
        ("not b -> b", "ambiguous"),
        ("can flyy -> b", "did you mean 'can fly'"),
        ("b", "one arrow"),
    ]:
        with pytest.raises(tca.TcaError, match=cause):
            tca.check_implication(context, text)


def test_frames_keep_their_labels_and_values():
    frame = pd.DataFrame([["a", "x", "p"], ["b", "x", "q"], ["a", "y", "q"], ["a", "y", "p"]]).iloc[
        [3, 0, 1, 2]
    ]
    table = tca.DecisionTable(frame, decision=0, ignore=frame.columns[2:])
    assert (table.objects, table.attributes, table.classes) == (
        ("3", "0", "1", "2"),
        ("1",),
        ("a", "b"),
    )
    columns = {
        "key": [0, 1, 1],
        "version": pd.Categorical(["1.1", "1.10", "1.1"]),
        "big": pd.array([2**60, None, 2**60 + 1], "Int64"),
        "day": pd.to_datetime(["2020-01-01", None, "2020-01-01"]).as_unit("ns"),
    }
    names = (
        "key",
        "version=1.1",
        "version=1.10",
        f"big={2**60}",
        f"big={2**60 + 1}",
        "day=2020-01-01",
    )
    assert tca.Context(pd.DataFrame(columns)).attributes == names
    assert cells(tca.Context(sparse.dok_array(np.eye(2)))) == ["X.", ".X"]


def test_only_keeps_the_named_columns_and_the_decision():
    table = tca.read_table("example:weather", only="windy, outlook")
    assert (table.attributes, table.classes) == (("outlook", "windy"), ("N", "P"))


@pytest.mark.parametrize(
    ("starred", "options", "reading"),
    [
        ("b", {}, "lost"),
        ("b", {"only": "a"}, "lost"),
        ("b", {"ignore": "b"}, "value"),
        ("name", {}, "value"),
        ("note", {}, "value"),
        ("note", {"only": "a, note"}, "value"),
    ],
)
def test_only_a_star_in_a_possible_condition_makes_missing_cells_lost(starred, options, reading):
    columns = {"name": [f"n{at}" for at in range(20)], "a": ["p", "?"] * 10, "b": ["u", "v"] * 10}
    columns |= {"note": [f"text {at}" for at in range(20)], "d": ["A", "B"] * 10}
    columns[starred][0] = "*"
    assert tca.DecisionTable(columns, **options).schema.missing == reading
