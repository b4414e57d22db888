from dataclasses import dataclass

import pytest

import tca_asp as tca
from tca_asp.base.results import Result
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


def test_a_rule_with_an_exception_is_never_shown_with_confidence_1():
    rows = [("x", "yes")] * 2_999 + [("x", "no"), ("y", "no")]
    rules = tca.find_rules(tca.DecisionTable(rows, columns=["a", "class"]), "partition")
    assert "(support 2,999, confidence 0.999)" in tca.render(rules)
    context = tca.Context([[1, 1]] * 2_999 + [[1, 0], [0, 0]])
    basis = tca.render(tca.find_basis(context, classical=True, min_confidence=0.9))
    assert "confidence 0.999)" in basis and "confidence 1)" not in basis
