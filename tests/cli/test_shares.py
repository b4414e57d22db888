import pytest


@pytest.mark.parametrize(
    "line",
    [
        "concepts --engine solver",
        "concepts --engine kernel",
        "concepts --kind ae",
        "concepts --top 400 --by delta",
        "concepts --count",
        "lattice",
        "generators",
        "basis",
        "associations",
        "rules --method all",
    ],
)
def test_a_least_support_may_be_a_share_which_is_rounded_up(line, tca_command):
    def output(support):
        result = tca_command(*line.split(), "example:weather", "--min-support", support)
        assert result.status == 0
        return result.out

    assert output("25%") == output("0.25") == output(4) != output(3)  # Of 14 objects.


def test_a_share_for_implications_between_objects_is_of_the_attributes(tca_command):
    def output(support):
        line = "basis example:weather --decision none --objects --classical --min-support"
        return tca_command(*line.split(), support).out

    assert output("25%") == output(3) != output(4)


@pytest.mark.parametrize(
    "line",
    [
        "associations example:weather --min-confidence",
        "reducts example:cars --beta",
        "reducts example:weather --preserve gini --epsilon",
    ],
)
def test_a_proportion_may_be_a_percentage(line, tca_command):
    percentage, decimal = (tca_command(*line.split(), value) for value in ("72.5%", "0.725"))
    assert (percentage.status, percentage.out) == (0, decimal.out)
