import tca_asp as tca


def test_without_a_decision_reducts_keep_the_lattice(tca_command):
    def reducts(*options):
        return tca_command(
            "reducts", "example:lattice-reducts", *options, "--format", "json"
        ).json()

    assert reducts("--decision", "none")["reducts"] == reducts("--preserve", "lattice")["reducts"]
    table = tca.read_table("example:lattice-reducts", decision="none")
    assert tca.find_reducts(table).preserve == "lattice"


def test_the_published_function_says_when_it_may_miss_the_reducts():
    assert "need not be" in tca.discernibility(tca.read_table("example:cars"), 0.6).notes[0]
    assert "need not be" not in "".join(tca.discernibility(tca.read_table("example:weather")).notes)
