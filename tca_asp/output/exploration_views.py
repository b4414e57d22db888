"""The view of an exploration. Its JSON is the file from which it resumes."""

from collections.abc import Iterator
from functools import partial

from tca_asp.base.errors import counted
from tca_asp.files.formats.cxt import cell_rows
from tca_asp.implications.exploration import Exploration
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.text import phrase
from tca_asp.output.views import View, view

_FIELDS = ("premise", "conclusion", "support")


def _lines(exploration: Exploration, formulas: Formulas) -> Iterator[str]:
    context = exploration.context
    noun = "classical implication" if exploration.classical else "implication"
    heading = counted(len(exploration.implications), noun)
    if exploration.background:
        heading += f" (and {len(exploration.background):,} in the background)"
    yield f"{heading} on {counted(len(context), 'object')}"
    for each in exploration.implications:
        yield f"{formulas.formula(each)}  (support {each.support:,})"
    if exploration.added:
        names = phrase(context.objects[-exploration.added :])
        yield f"{counted(exploration.added, 'counterexample')}: {names}"


@view.register
def _exploration(exploration: Exploration, _: object) -> View:
    context = exploration.context
    records, background = (
        [{name: getattr(each, name) for name in _FIELDS} for each in implications]
        for implications in (exploration.implications, exploration.background)
    )
    summary = {
        "classical": exploration.classical,
        "attributes": context.attributes,
        "decisions": context.crosses.decision_names,
        "objects": context.objects,
        "rows": cell_rows(context),
        "added": exploration.added,
        "background": background,
        "implications": records,
    }
    lines = partial(_lines, exploration)
    return View("exploration", _FIELDS, records, lines(PLAIN), summary, listed=False, notated=lines)
