"""The view of a comparison between encodings."""

from collections.abc import Iterator

from tca_asp.concepts.encoding_check import EncodingCheck
from tca_asp.output.text import braced
from tca_asp.output.views import View, view, view_of


@view.register
def _check(check: EncodingCheck, _: object) -> View:
    def lines() -> Iterator[str]:
        if check.context is None:
            yield f"the same as the stock {check.kind} concepts on all {check.tried:,} contexts tried"
            return
        yield f"differs from the stock {check.kind} concepts on this context:"
        yield from (f"  {line}" for line in view_of(check.context).lines)
        for side, concepts in (("stock", check.missing), ("yours", check.extra)):
            yield from (
                f"only {side}: {braced(extent)}  {braced(intent)}" for extent, intent in concepts
            )

    records = [
        {"only": side, "extent": extent, "intent": intent}
        for side, concepts in (("stock", check.missing), ("yours", check.extra))
        for extent, intent in concepts
    ]
    rows = None if check.context is None else list(view_of(check.context).records)
    summary = {"same": bool(check), "kind": check.kind, "tried": check.tried, "context": rows}
    return View("differences", ("only", "extent", "intent"), records, lines(), summary)
