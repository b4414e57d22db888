"""The line diagram as one interactive HTML file."""

import hashlib
from pathlib import PurePath

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Words, pack, to_int
from tca_asp.concepts.lattice import Lattice
from tca_asp.data.kinds import Kind
from tca_asp.diagram.conditions import conditions_of
from tca_asp.diagram.figure import Figure
from tca_asp.diagram.labels import EDGE_ROOM, Label
from tca_asp.diagram.saved_layout import FURTHEST
from tca_asp.diagram.scene import is_stock
from tca_asp.diagram.svg import diagram_svg
from tca_asp.diagram.tikz import diagram_tikz
from tca_asp.files.documents import envelope
from tca_asp.names.names import handles
from tca_asp.output import pages
from tca_asp.output.concept_views import title


def diagram_html(figure: Figure, deadline: Deadline) -> str:
    scene, lattice = figure.scene, figure.scene.lattice
    source = scene.look.title
    svg = diagram_svg(figure, deadline, movable=True)
    data = _concepts(lattice) | {
        "roles": [node.role for node in scene.nodes],
        "keys": figure.keys,
        "envelope": envelope("tca-layout"),
        "furthest": FURTHEST,
        "edgeRoom": EDGE_ROOM,
        "labels": [{each.label.kind: _size(each.label) for each in own} for own in figure.labels],
        "fingerprint": hashlib.sha256(ascii((source, figure.keys, svg)).encode()).hexdigest(),
        "tikz": diagram_tikz(figure, deadline),
        "stem": PurePath(source or "").stem or "lattice",
        "conditions": list(conditions_of(lattice.context)),
    }
    return pages.page(
        "diagram/assets/explorer.html",
        source=source,
        title=title(lattice),
        svg=svg,
        has_roles=scene.has_roles,
        tested="objects" if lattice.kind is Kind.AE else "attributes",
        data=data,
    )


def _size(label: Label) -> dict[str, object]:
    return {"half": label.half.tolist(), "reach": label.reach}


def _concepts(lattice: Lattice) -> dict[str, object]:
    """The context and the concepts, as `assets/lattice.js` reads them."""
    context, packing, shape = lattice.context, lattice.packing, lattice.packing.shape
    return {
        "kind": lattice.kind,
        "stock": is_stock(lattice),
        "whole": lattice.whole,
        "signed": shape.kind is not None,
        "objects": {
            "names": handles(context.objects),
            "parts": shape.extent_parts,
            "sets": _masks(packing.extents(lattice.keys)),
        },
        "attributes": {
            "names": handles(context.attributes),
            "parts": shape.intent_parts,
            "sets": _masks(packing.intents(lattice.keys)),
        },
        "has": _masks(pack(context.has.T)),
        "unknown": _masks(pack(context.unknown.T)),
    }


def _masks(sets: Words) -> list[str]:
    return [f"{to_int(row):x}" for row in sets]
