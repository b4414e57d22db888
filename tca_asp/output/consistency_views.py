"""The view of a decision context's consistency."""

from collections.abc import Iterator

from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.rule_views import consistency_line
from tca_asp.output.views import View, view
from tca_asp.rules.of_contexts.consistency import Consistency


@view.register
def _consistency(result: Consistency, _: object) -> View:
    record = {"kind": result.kind, "consistent": result.consistent, "witness": result.witness}

    def lines(formulas: Formulas) -> Iterator[str]:
        yield consistency_line(result.kind, result.witness, formulas)

    return View(
        "consistency", tuple(record), [record], lines(PLAIN), record, listed=False, notated=lines
    )
