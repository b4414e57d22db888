"""The view of what columns say about the decision."""

from collections.abc import Iterator
from itertools import chain

from tca_asp.base.errors import counted, listed
from tca_asp.output.text import aligned, printable
from tca_asp.output.views import View, view
from tca_asp.selection.find import SelectedColumn, Selection

_MOST_NAMED = 30


@view.register
def _selection(result: Selection, _: object) -> View:
    names = ("alone", "columns", "left_out", "bits", "baseline_bits")
    summary = {name: getattr(result, name) for name in names}
    records = (each._asdict() for each in result)
    lines = chain(_alone(result), _together(result))
    return View("savings", SelectedColumn._fields, records, lines, summary)


def _alone(result: Selection) -> Iterator[str]:
    saving = [(name, bits) for name, bits in result.alone.items() if bits]
    if not saving:
        if result.alone and result.columns:
            yield "no column saves bits by itself"
        return
    yield f"the decision takes {result.baseline_bits:,.0f} bits, of which each column by itself saves:"
    yield from aligned((printable(name), f"{bits:,.1f}") for name, bits in saving[:_MOST_NAMED])
    if weaker := saving[_MOST_NAMED:]:
        yield f"and {len(weaker):,} more, up to {weaker[0][1]:,.1f} each"
    if idle := [name for name, bits in result.alone.items() if not bits]:
        yield printable(f"nothing by itself: {listed(idle, _MOST_NAMED)}")
    yield ""


def _together(result: Selection) -> Iterator[str]:
    if not result.columns:
        if not result.complete:
            yield "no columns were selected so far"
        elif any(result.alone.values()):
            yield "no columns were selected"
        else:
            yield "no column matters: none was found to say more about the decision than chance would"
        return
    does = "does well alone" if len(result) == 1 else "do well together"
    claim = f"that {does}" if result.complete else "so far"
    yield (
        f"selected {counted(len(result), 'column')} {claim}: "
        f"the decision takes {result.bits:,.0f} bits in place of {result.baseline_bits:,.0f}"
    )
    yield from aligned(
        (
            printable(each.column),
            f"{each.saves:,.1f} bits more without it",
            printable(f"cut at {', '.join(each.cuts)}") if each.cuts else "",
        )
        for each in result
    )
