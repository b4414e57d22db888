"""The view of a context's factors."""

from collections.abc import Iterable, Iterator

from tca_asp.base.errors import counted
from tca_asp.concepts.packing import Concept
from tca_asp.factors.find import Factors
from tca_asp.output.concept_views import FIELDS, concept_text, record
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.views import View, view


@view.register
def _factors(factors: Factors, items: Iterable[Concept]) -> View:
    totals = factors.coverage
    shares = [total - before for before, total in zip((0, *totals), totals)]

    def lines(formulas: Formulas) -> Iterator[str]:
        bound = f"none has fewer than {factors.lower_bound:,}"
        proof = "proven the fewest" if factors.optimal else f"the best cover found; {bound}"
        yield f"{counted(len(factors), f'{factors.kind.shown} factor')}: {proof}"
        yield "share of the cells that each adds, share so far, extent, intent"
        for share, total, each in zip(shares, totals, items):
            text = concept_text(each.extent, each.intent, formulas)
            # Only the whole is 100%.
            yield f"{share:7.2%}  {total if total == 1 else min(total, 0.9999):7.2%}  {text}"

    records = (
        {"share": share, "coverage": total, **record(each)}
        for share, total, each in zip(shares, totals, items)
    )
    summary = {name: getattr(factors, name) for name in ("kind", "optimal", "lower_bound")}
    fields = "share", "coverage", *FIELDS
    return View("factors", fields, records, lines(PLAIN), summary, notated=lines)
