"""The line diagram as one interactive HTML file."""

from collections.abc import Sequence

from tca_asp.concepts.shape import Shape
from tca_asp.data.bits import Words, pack, to_int
from tca_asp.data.deadline import Deadline
from tca_asp.data.kinds import Kind
from tca_asp.data.names import written
from tca_asp.diagram.figure import Figure
from tca_asp.diagram.svg import diagram_svg
from tca_asp.output import pages
from tca_asp.output.concept_views import title


def diagram_html(figure: Figure, deadline: Deadline) -> str:
    lattice = figure.scene.lattice
    context, packing, shape = lattice.context, lattice.packing, lattice.packing.shape
    of_objects = lattice.kind is Kind.AE
    tested = context.transpose() if of_objects else context
    data = {
        "extentNames": _items(context.objects, shape, shape.extent_parts),
        "intentNames": _items(context.attributes, shape, shape.intent_parts),
        "extents": _masks(packing.extents(lattice.keys)),
        "intents": _masks(packing.intents(lattice.keys)),
        "test": {
            "ofObjects": of_objects,
            "literals": _literals(tested.attributes, 2),
            "holders": _masks(pack(tested.incidence(Kind.OE).T)),
            "witnesses": tested.objects,
        },
    }
    return pages.page(
        "diagram/assets/explorer.html",
        title=title(lattice),
        svg=diagram_svg(figure, deadline),
        legend=figure.scene.legend,
        data=data,
    )


def _items(names: Sequence[str], shape: Shape, parts: tuple[str, ...]) -> list[str]:
    if shape.kind or len(parts) == 1:
        return _literals(names, len(parts))
    return [f"{name} ({part})" for part in parts for name in names]


def _literals(names: Sequence[str], parts: int) -> list[str]:
    return [*names, *(f"not {written(name)}" for name in names if parts == 2)]


def _masks(sets: Words) -> list[str]:
    return [f"{to_int(row):x}" for row in sets]
