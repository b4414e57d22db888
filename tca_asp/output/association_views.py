"""The view of association rules."""

from collections.abc import Iterable, Iterator
from typing import Any

from tca_asp.data.errors import counted
from tca_asp.implications.associations import Association, Associations
from tca_asp.output.notation import PLAIN, Formulas, for_sets_of
from tca_asp.output.text import share
from tca_asp.output.views import Table, View, view

_ALMOST_CERTAIN = 0.999
"""The most that is printed for a rule with exceptions, lest it be rounded to 1."""


@view.register
def _associations(found: Associations, items: Iterable[Association]) -> View:
    def sides(rule: Association) -> dict[str, Any]:
        """Classical rules are about sets, and any other about pairs of them."""
        both = {"premise": rule.premise, "conclusion": rule.conclusion}
        return {name: side.positive for name, side in both.items()} if found.classical else both

    def lines(formulas: Formulas) -> Iterator[str]:
        yield _heading(found)
        if found.classical:
            formulas = for_sets_of(formulas, found.context.attributes)
        for rule in items:
            confidence = 1 if rule.confidence == 1 else min(rule.confidence, _ALMOST_CERTAIN)
            measures = f"support {rule.support:,}, confidence {share(confidence)}"
            yield f"{formulas.implication(**sides(rule))}  ({measures}, lift {share(rule.lift)})"

    names = "classical", "max_premise", "min_support", "min_confidence", "keep_pointless", "by"
    return View(
        "rules",
        Association._fields,
        (rule._asdict() for rule in items),
        lines(PLAIN),
        {name: getattr(found, name) for name in (*names, "total")},
        notated=lines,
        typeset=Table(Association._fields, (rule._asdict() | sides(rule) for rule in items)),
        document="associations",
    )


def _heading(found: Associations) -> str:
    rules = counted(found.total, "association rule")
    if len(found) < found.total:
        rules = f"the top {len(found):,} of {rules}"
    return (
        f"{rules} by {found.by}, with at most {counted(found.max_premise, 'premise')}, "
        f"support from {found.min_support:,} and confidence from {float(found.min_confidence):g}"
    )
