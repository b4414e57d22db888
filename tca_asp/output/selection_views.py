"""The view of the columns that matter."""

from collections.abc import Iterator

from tca_asp.base.errors import counted, listed
from tca_asp.output.text import aligned, printable
from tca_asp.output.views import View, view
from tca_asp.selection.find import SelectedColumn, Selection

_MOST_NAMED = 30


@view.register
def _selection(result: Selection, _: object) -> View:
    names = ("columns", "left_out", "bits", "baseline_bits")
    summary = {name: getattr(result, name) for name in names}
    records = (each._asdict() for each in result)
    return View("savings", SelectedColumn._fields, records, _lines(result), summary)


def _lines(result: Selection) -> Iterator[str]:
    if not result.columns:
        yield (
            "no column matters: none was found to say more about the decision than chance would"
            if result.complete
            else "no column was found to matter so far"
        )
        return
    everything = counted(len(result) + len(result.left_out), "column")
    yield (
        f"{len(result):,} of {everything} {'matters' if len(result) == 1 else 'matter'}: "
        f"the decision takes {result.bits:,.0f} bits in place of {result.baseline_bits:,.0f}"
    )
    yield from aligned(
        (
            printable(each.column),
            f"saves {each.saves:,.1f} bits",
            printable(f"cut at {', '.join(each.cuts)}") if each.cuts else "",
        )
        for each in result
    )
    if result.left_out:
        yield printable(f"left out: {listed(result.left_out, _MOST_NAMED)}")
