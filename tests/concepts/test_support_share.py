import pytest

import tca_asp as tca


@pytest.mark.parametrize(
    "find", [tca.find_concepts, tca.build_lattice, tca.find_generators, tca.find_basis]
)
def test_a_least_support_may_be_a_share_which_is_rounded_up(find):
    context = tca.read_context("example:weather")  # 14 objects

    def text(support):
        return tca.render(find(context, min_support=support))

    assert text("25%") == text(0.25) == text(4) != text(3)
    with pytest.raises(tca.TcaError, match="whole number, or a share"):
        text(1.5)
