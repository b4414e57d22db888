"""Views of irreducibles, arrow relations and minimal generators."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tca_asp.base.errors import counted
from tca_asp.bits.sets import Ints
from tca_asp.concepts.arrows import Arrow, Arrows
from tca_asp.concepts.generators import Generators, MinimalGenerator
from tca_asp.concepts.irreducibles import Irreducible, Irreducibles
from tca_asp.names.names import Signed, handles
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.text import cell_width, phrase, printable
from tca_asp.output.views import Table, View, view

_MARKS = np.array([".", "↙", "↗", "↕", "X"], object)
"""By code: 1 for a down arrow, plus 2 for an up arrow; 4 for a cross."""
_TYPESET_MARKS = np.array(["", "↙", "↗", "↕", "×"], object)


@view.register
def _irreducibles(found: Irreducibles, items: Iterable[Irreducible]) -> View:
    def lines(formulas: Formulas) -> Iterator[str]:
        counts = Counter(each.side for each in found)
        yield (
            f"{counts['object']:,} join-irreducible and {counts['attribute']:,} meet-irreducible "
            f"{found.kind.shown} concepts, each with its own objects or attributes"
        )
        yield from (f"{each.side:<9}  {formulas.side(each.names)}" for each in items)

    summary = {"kind": found.kind, "objects": found.objects, "attributes": found.attributes}
    records = (each._asdict() for each in items)
    return View("irreducibles", Irreducible._fields, records, lines(PLAIN), summary, notated=lines)


@view.register
def _arrows(arrows: Arrows, items: Iterable[Arrow]) -> View:
    def lines() -> Iterator[str]:
        yield f"{counted(len(arrows), f'{arrows.kind.shown} arrow')}: ↙ down, ↗ up, ↕ both"
        yield from _cross_table(arrows)

    records = (each._asdict() for each in items)
    summary = {"kind": arrows.kind}
    return View("arrows", Arrow._fields, records, lines(), summary, typeset=_typeset(arrows))


def _typeset(arrows: Arrows) -> Table:
    objects, attributes = arrows.headings
    fields = tuple(handles(["", *map(_signed_name, attributes)]))
    rows = (
        dict(zip(fields, [_signed_name(item), *_TYPESET_MARKS[codes]]))
        for item, codes in zip(objects, _codes(arrows))
    )
    return Table(fields, rows, own_headings=True)


def _signed_name(item: Sequence[Any]) -> str:
    if isinstance(item, Signed):
        return item.positive[0] if item.positive else f"¬{item.negative[0]}"
    return str(item[0])


def _codes(arrows: Arrows) -> Iterator[Ints]:
    for down, up, cross in zip(arrows.down, arrows.up, arrows.context.incidence(arrows.kind)):
        yield down + 2 * up + 4 * cross


def _cross_table(arrows: Arrows) -> Iterator[str]:
    """Row by row, since every mark is one column wide and a table may have millions."""
    objects, attributes = ([printable(phrase(item)) for item in side] for side in arrows.headings)
    margin = max(map(cell_width, objects), default=0)
    gaps = np.array([" " * (cell_width(name) + 1) for name in attributes], object)
    yield "  ".join([" " * margin, *attributes]).rstrip()
    for name, codes in zip(objects, _codes(arrows)):
        cells = "".join(_MARKS[codes] + gaps)
        yield f"{name}{' ' * (margin - cell_width(name))}  {cells}".rstrip()


@view.register
def _generators(found: Generators, items: Iterable[MinimalGenerator]) -> View:
    def lines(formulas: Formulas) -> Iterator[str]:
        title = counted(len(found), "minimal generator")
        yield f"{title} of {found.kind.shown} concepts: support, generator, intent"
        digits = len(str(found.supports.max(initial=0)))
        for attributes, concept in items:
            sides = "  ".join(map(formulas.side, (attributes, concept.intent)))
            yield f"{concept.support:>{digits}}  {sides}"

    records = (
        {"support": concept.support, "generator": attributes, "intent": concept.intent}
        for attributes, concept in items
    )
    fields = ("support", "generator", "intent")
    return View("generators", fields, records, lines(PLAIN), {"kind": found.kind}, notated=lines)
