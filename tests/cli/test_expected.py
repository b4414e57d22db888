"""Values from outside, through the command line."""

import pytest
from support import DATA, expected, needs_shared

import tca_asp as tca

pytestmark = needs_shared


def rows(name):
    return pytest.mark.parametrize(
        "row", expected(name), ids=lambda row: "-".join(list(row.values())[:3])
    )


@rows("lattices.tsv")
def test_lattices_and_bases(row, tca_command):
    path = DATA / "contexts" / row["file"]
    if row["file"] == "mushroom.cxt":
        lattice = tca.build_lattice(tca.read_context(path), row["kind"])
        sizes = len(lattice), len(lattice.edges)
    else:
        lattice = tca_command("lattice", path, "--kind", row["kind"], "--format", "json").json()
        sizes = len(lattice["concepts"]), len(lattice["edges"])
    assert sizes == (int(row["concepts"]), int(row["edges"]))
    if row["basis"]:
        assert (
            tca_command(
                "basis", path, "--count", *["--classical"] * (row["kind"] == "classical")
            ).out.strip()
            == row["basis"]
        )


@rows("reducts.tsv")
def test_reducts(row, tca_command):
    line = [
        "reducts",
        DATA / "tables" / row["file"],
        "--missing",
        row["missing"],
        "--beta",
        row["beta"],
        "--discretize",
        "none",
        "--format",
        "json",
    ]
    every, shortest = tca_command(*line).json(), tca_command(*line, "--shortest").json()
    ours = (
        len(every["reducts"]),
        shortest["lower_bound"],
        len(shortest["reducts"]),
        len(every["core"]),
    )
    assert ours == tuple(int(row[key]) for key in ("reducts", "shortest", "of_that_size", "core"))
    assert shortest["reducts"] == every["reducts"][: ours[2]] and shortest["core"] == every["core"]


@rows("rules.tsv")
def test_rules(row, tca_command):
    line = [
        "rules",
        DATA / "tables" / row["file"],
        "--missing",
        row["missing"],
        "--discretize",
        "none",
    ]
    fewest = tca_command(*line, "--method", "fewest", "--format", "json").json()
    assert (len(fewest["rules"]), fewest["optimal"]) == (int(row["fewest"]), True)
    assert tca_command(*line, "--method", "all", "--count").out.strip() == row["all"]


def test_queries(tca_command):
    bob, mushroom = DATA / "contexts/bob-ross.cxt", DATA / "contexts/mushroom.cxt"
    assert (
        tca_command("concepts", bob, "--min-positive", 6, "--min-support", 45, "--count").out
        == "2864\n"
    )
    assert (
        tca_command("concepts", bob, "--min-positive", 8, "--top", 1, "--format", "json").json()[
            "concepts"
        ][0]["support"]
        == 17
    )
    program = ":- #count{A : positive(A)} < 10. #maximize{1,O : extent(O)}."
    best = tca_command(
        "concepts", mushroom, "--where", program, "--best", "--format", "json"
    ).json()
    assert best["optimal"] and {concept["support"] for concept in best["concepts"]} == {2432}


def test_defaults_on_real_tables(tca_command, tmp_path):
    assert "decision class" in tca_command("reducts", DATA / "tables/wine.arff", "--count").err
    tca_command("convert", DATA / "tables/vote.arff", "vote.csv")
    header, *lines = (tmp_path / "vote.csv").read_text().splitlines()
    (tmp_path / "blank.csv").write_text(
        "\n".join([f"{header},blank", *(f"{line}," for line in lines)])
    )
    reducts = tca_command("reducts", "blank.csv", "--format", "json").json()["reducts"]
    assert len(reducts) == 3 and not any("blank" in reduct["attributes"] for reduct in reducts)
