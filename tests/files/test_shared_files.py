"""Files as other programs wrote them have the shapes that they declare, or are published with."""

import pytest
from support import DATA, needs_shared

import tca_asp as tca

pytestmark = needs_shared

CONTEXTS = {
    "ForumRomanum.cex": (14, 7),
    "mytestctx.cex": (3, 3),
    "airlines.csv": (5, 9),
    "animal_movement.csv": (16, 4),
    "liveinwater.csv": (8, 9),
    "vowels.csv": (12, 8),
    "digits.csv": (10, 7),
    "lattice-reducts.csv": (4, 5),
    "retail.dat.xz": (88_162, 16_470),
    "T10I4D100K.dat.xz": (100_000, 870),
    "americas_large.pairs.xz": (3_485, 10_127),
    "americas_small.pairs.xz": (3_477, 1_587),
    "apj.pairs.xz": (2_044, 1_164),
    "domino.pairs.xz": (79, 231),
    "emea.pairs.xz": (35, 3_046),
    "fire2.pairs.xz": (325, 590),
    "hc.pairs.xz": (46, 46),
}
TABLES = {
    "echo-lers.txt": (74, 7, 2),
    "iris-lers.txt": (150, 4, 3),
    "iris-rseslib.dat": (150, 4, 3),
    "golf.data": (14, 4, 2),
    "golf.names": (14, 4, 2),
    "new-thyroid.dat": (215, 5, 3),
    "soybean-small.data": (47, 35, 4),
    "wine.mat": (178, 13, 3),
    "zoo.tab": (101, 16, 7),
    "titanic.csv": (891, 7, 2),
    "wdbc.csv": (569, 30, 2),
    "windsor.csv": (546, 10, 4),
    "windsor.isf": (546, 10, 4),
}
NAMED = ("zoo.arff", "splice.arff")
FILES = sorted(DATA.glob("*/*"))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_shape(path):
    if path.name in CONTEXTS:
        assert tca.read_context(path).shape == CONTEXTS[path.name]
    elif path.name in TABLES:
        table = tca.read_table(path, decision="survived" if path.stem == "titanic" else None)
        assert (len(table), len(table.attributes), len(table.classes)) == TABLES[path.name]
    elif path.suffix in (".cxt", ".ctx"):
        lines = path.read_text("utf-8").splitlines()
        assert tca.read_context(path).shape == (int(lines[2]), int(lines[3]))
    else:
        lines = map(str.strip, path.read_text("utf-8").splitlines())
        rows = [line for line in lines if line and line[0] not in "%@"]
        has_header = path.suffix == ".csv"
        conditions = rows[0].count(",") - (has_header or path.name in NAMED)
        table = tca.read_table(path)
        assert (len(table), len(table.attributes)) == (len(rows) - has_header, conditions)


def test_isf_has_the_cells_of_the_csv_file(tmp_path):
    tca.convert(DATA / "formats/windsor.isf", tmp_path / "t.csv")
    ours, theirs = (path.read_text() for path in (tmp_path / "t.csv", DATA / "numeric/windsor.csv"))
    assert ours.splitlines()[1:] == theirs.splitlines()[1:]


def test_one_table_in_several_formats():
    zoo = [
        tca.read_table(DATA / name, discretize="none")
        for name in ("tables/zoo.arff", "formats/zoo.tab")
    ]
    assert [tca.count_reducts(table) for table in zoo] == [33, 33]
    iris = tca.read_table(DATA / "formats/iris-lers.txt")
    assert all(column.schema.type == "number" for column in iris.conditions)
