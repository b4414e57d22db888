"""MATLAB files as the public collections lay them out."""

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

import tca_asp as tca

X = np.random.default_rng(0).integers(0, 3, (12, 4)).astype(float)
Y = np.arange(12)[:, None] % 3 + 1
HOT = np.eye(3)[Y.ravel() - 1]
WORDS = np.array(["1", "2", "3"] * 4)


@pytest.fixture
def read(tmp_path):
    def saved_and_read(variables, format="5", **options):
        savemat(tmp_path / "t.mat", variables, format=format)
        return tca.read_table(tmp_path / "t.mat", **options)

    return saved_and_read


def cells(table):
    return [column.codes.tolist() for column in (*table.conditions, *table.decisions)]


EXPECTED = cells(tca.DecisionTable(np.hstack([X, Y]), "c5"))


@pytest.mark.parametrize("matrix", [X, X.T, csc_array(X), csc_array(X.T), X.astype(object)])
@pytest.mark.parametrize(
    "labels",
    [Y, Y.T, csc_array(Y), HOT, 2 * HOT.T - 1, csc_array(HOT), WORDS, WORDS.astype(object)],
)
def test_labels_are_used_however_they_are_stored(read, matrix, labels):
    assert cells(read({"fea": matrix, "gnd": labels})) == EXPECTED


def test_structs_version_4_and_remarks(read):
    assert cells(read({"set": {"data": X, "labels": Y, "about": "text", "k": 3}})) == EXPECTED
    assert cells(read({"X": X, "Y": Y}, "4")) == EXPECTED
    assert cells(read({"X": csc_array(X), "Y": Y, "fold": Y[::-1]}, "4")) == EXPECTED


def test_several_labels_are_several_decisions(read):
    table = read({"data": X > 0, "target": np.hstack([Y > 1, Y < 3]).T})
    assert [column.name for column in table.decisions] == ["target1", "target2"]


def test_names_beside_the_matrix(read):
    names = {"genes": np.array(list("pqrs"), object), "who": np.array(list("abcdefghijkl"), object)}
    table = read({"X": X, "Y": Y} | names)
    assert (table.attributes, table.objects[-1]) == (tuple("pqrs"), "l")


def test_tables_in_cells_and_structs(read):
    rows = [(1, "yes"), (2, "no"), (2, "no")]
    for value in (
        np.array([("size", "class"), *rows], object),
        np.array(rows, [("size", object), ("class", object)]),
        {"size": [1, 2, 2], "class": ["yes", "no", "no"]},
    ):
        table = read({"data": value})
        assert (table.attributes, len(table), set(table.classes)) == (("size",), 3, {"yes", "no"})


@pytest.mark.parametrize(
    ("variables", "sheet"),
    [
        (
            {"train_data": X, "train_target": HOT.T, "test_data": X[:5], "test_target": HOT[:5].T},
            "train_data",
        ),
        ({"X": X, "a": Y, "b": Y[::-1]}, "X,a"),
        ({"X": X.T, "v": Y}, "X,v"),
        ({"X": np.hstack([X, Y]), "Y": Y[:7]}, "X,none"),
        ({"X": np.array([X, X[:, :2], None], object)[:2], "Y": Y}, "X{1}"),
    ],
)
def test_a_doubt_is_refused_with_a_choice_that_works(read, variables, sheet):
    with pytest.raises(tca.TcaError) as refusal:
        read(variables)
    assert f"sheet={sheet!r}" in str(refusal.value).replace(f"={sheet}", f"={sheet!r}")
    assert cells(read(variables, sheet=sheet)) == EXPECTED


def test_a_square_matrix_may_be_turned(read):
    variables = {"X": X[:4].T, "Y": Y[:4].T}
    with pytest.raises(tca.TcaError, match=r"X\.T,Y"):
        read(variables)
    assert cells(read(variables, sheet="X.T,Y")) == cells(read({"X": X[:4], "Y": Y[:4]}))


def test_the_labels_of_images_are_not_taken_for_the_table(read):
    with pytest.raises(tca.TcaError, match="images is no plain matrix"):
        read({"images": np.zeros((12, 2, 2)), "labels": HOT})


def test_a_sparse_matrix_reads_as_the_dense_one():
    dense = np.hstack([X, np.zeros((12, 1)), X[:, :1] + 1.5, Y])
    sparse, expected = (tca.DecisionTable(each, "c7") for each in (csc_array(dense), dense))
    assert cells(sparse) == cells(expected)
