"""The view of a trend."""

from collections.abc import Iterator

from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.rule_views import rule_line
from tca_asp.output.text import aligned
from tca_asp.output.views import View, view
from tca_asp.trends.trend import Details, Trend


@view.register
def _trend(trend: Trend, _: object) -> View:
    counts = ("classes", "certain", "uncertain", "lower", "boundary", "gained", "lost")
    fields = ("change", *counts, "state", "predicted", "observed_lower", "observed_certain")
    records = [step._asdict() | {"state": step.state} for step in trend]

    def lines(formulas: Formulas) -> Iterator[str]:
        for start in trend[:1]:
            conditions, decisions = map(formulas.side, (start.conditions, start.decisions))
            yield f"start: conditions {conditions}, decisions {decisions}"
        header = [name.replace("observed_", "seen: ") for name in fields]
        rows = (["" if each[name] is None else each[name] for name in fields] for each in records)
        yield from aligned([header, *rows])
        for step in trend:
            if step.details:
                yield f"after {step.change}:"
                yield from (f"  {line}" for line in _detail_lines(step.details, formulas))

    return View("steps", fields, records, lines(PLAIN), notated=lines)


def _detail_lines(details: Details, formulas: Formulas) -> Iterator[str]:
    yield f"classes {' '.join(map(formulas.side, details.classes))}"
    for name, lower in details.lower.items():
        yield f"{name}: lower {formulas.side(lower)}, upper {formulas.side(details.upper[name])}"
    yield f"boundary {formulas.side(details.boundary)}"
    yield from (f"gained {rule_line(rule, formulas)}" for rule in details.gained)
    yield from (f"lost {rule_line(rule, formulas)}" for rule in details.lost)
