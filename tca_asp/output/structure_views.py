"""Views of irreducibles, arrow relations and minimal generators."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from tca_asp.concepts.arrows import Arrow, Arrows
from tca_asp.concepts.generators import Generators, MinimalGenerator
from tca_asp.concepts.irreducibles import Irreducible, Irreducibles
from tca_asp.data.errors import counted
from tca_asp.output.text import braced, cell_width, phrase, printable
from tca_asp.output.views import View, view

_MARKS = np.array([".", "↙", "↗", "↕", "X"], object)
"""By code: 1 for a down arrow, plus 2 for an up arrow; 4 for a cross."""


@view.register
def _irreducibles(found: Irreducibles, items: Iterable[Irreducible]) -> View:
    def lines() -> Iterator[str]:
        counts = Counter(each.side for each in found)
        yield (
            f"{counts['object']:,} join-irreducible and {counts['attribute']:,} meet-irreducible "
            f"{found.kind.shown} concepts, each with its own objects or attributes"
        )
        yield from (f"{each.side:<9}  {braced(each.names)}" for each in items)

    summary = {"kind": found.kind, "objects": found.objects, "attributes": found.attributes}
    records = (each._asdict() for each in items)
    return View("irreducibles", Irreducible._fields, records, lines(), summary)


@view.register
def _arrows(arrows: Arrows, items: Iterable[Arrow]) -> View:
    def lines() -> Iterator[str]:
        yield f"{counted(len(arrows), f'{arrows.kind.shown} arrow')}: ↙ down, ↗ up, ↕ both"
        yield from _cross_table(arrows)

    records = (each._asdict() for each in items)
    return View("arrows", Arrow._fields, records, lines(), {"kind": arrows.kind})


def _cross_table(arrows: Arrows) -> Iterator[str]:
    """Row by row, since every mark is one column wide and a table may have millions."""
    objects, attributes = ([printable(phrase(item)) for item in side] for side in arrows.headings)
    margin = max(map(cell_width, objects), default=0)
    gaps = np.array([" " * (cell_width(name) + 1) for name in attributes], object)
    yield "  ".join([" " * margin, *attributes]).rstrip()
    crosses = arrows.context.incidence(arrows.kind)
    for name, down, up, cross in zip(objects, arrows.down, arrows.up, crosses):
        cells = "".join(_MARKS[down + 2 * up + 4 * cross] + gaps)
        yield f"{name}{' ' * (margin - cell_width(name))}  {cells}".rstrip()


@view.register
def _generators(found: Generators, items: Iterable[MinimalGenerator]) -> View:
    def lines() -> Iterator[str]:
        title = counted(len(found), "minimal generator")
        yield f"{title} of {found.kind.shown} concepts: support, generator, intent"
        digits = len(str(found.supports.max(initial=0)))
        for attributes, concept in items:
            yield f"{concept.support:>{digits}}  {braced(attributes)}  {braced(concept.intent)}"

    records = (
        {"support": concept.support, "generator": attributes, "intent": concept.intent}
        for attributes, concept in items
    )
    fields = ("support", "generator", "intent")
    return View("generators", fields, records, lines(), {"kind": found.kind})
