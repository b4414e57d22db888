from dataclasses import dataclass

import pytest

import tca_asp as tca
from tca_asp.data.results import Result
from tca_asp.output.views import View, view


def test_a_subclass_has_the_view_of_its_base():
    class Mine(tca.Context):
        pass

    assert tca.render(Mine([[1, 0]]), "csv") == "object,c1,c2\n1,X,\n"


def test_a_new_result_needs_one_view():
    @dataclass(frozen=True, kw_only=True)
    class Density(Result):
        share: float

    with pytest.raises(tca.TcaError, match="no way to show a Density"):
        tca.render(Density(share=0.5))

    @view.register
    def _density(result: Density, _: object) -> View:
        return View("densities", ("share",), [{"share": result.share}], [f"{result.share:.0%}"])

    assert [tca.render(Density(share=0.5), name) for name in ("text", "csv")] == [
        "50%\n",
        "share\n0.5\n",
    ]
