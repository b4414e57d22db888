import pytest

import tca_asp as tca


def test_without_a_decision_reducts_keep_the_lattice(tca_command):
    def reducts(*options):
        return tca_command(
            "reducts", "example:lattice-reducts", *options, "--format", "json"
        ).json()

    assert reducts("--decision", "none")["reducts"] == reducts("--preserve", "lattice")["reducts"]
    table = tca.read_table("example:lattice-reducts", decision="none")
    assert tca.find_reducts(table).preserve == "lattice"


def test_the_published_function_is_given_with_stars_only_if_asked_for():
    cars = tca.read_table("example:cars")
    with pytest.raises(tca.TcaError, match="published=True"):
        tca.discernibility(cars, 0.6)
    assert "need not be" in tca.discernibility(cars, 0.6, published=True).notes[0]
    assert "need not be" not in "".join(tca.discernibility(tca.read_table("example:weather")).notes)


def test_blocks_guess_no_decision_but_keep_a_named_one(tca_command, file_of):
    path = file_of("size,colour,class\nu,u,u\nu,u,v\nv,u,u\nv,u,?\n")
    assert tca_command("reducts", path, "--preserve", "blocks").out.startswith("{size, class}")
    named = tca_command("reducts", path, "--preserve", "blocks", "--decision", "class")
    assert named.out.startswith("{size}")
    for read in (tca.read_context, tca.read_table):
        assert tca.find_reducts(read(path), preserve="blocks").core == ("size", "class")
