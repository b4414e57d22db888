"""The view of association rules."""

from collections.abc import Iterable, Iterator
from functools import partial

from tca_asp.base.errors import counted
from tca_asp.implications.associations import Association, Associations
from tca_asp.output.notation import PLAIN, Formulas, for_sets_of, sides_of
from tca_asp.output.text import confidence_text, share
from tca_asp.output.views import Table, View, view


@view.register
def _associations(found: Associations, items: Iterable[Association]) -> View:
    sides = partial(sides_of, classical=found.classical)

    def lines(formulas: Formulas) -> Iterator[str]:
        yield _heading(found)
        if found.classical:
            formulas = for_sets_of(formulas, found.context.attributes)
        for rule in items:
            measures = f"support {rule.support:,}, confidence {confidence_text(rule.confidence)}"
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
