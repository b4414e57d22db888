"""The line diagram as one interactive HTML file."""

import json
from collections.abc import Sequence

from tca_asp.concepts.packing import KINDS, incidence
from tca_asp.data.bits import Words, pack, to_int
from tca_asp.data.names import written
from tca_asp.diagram.figure import Figure
from tca_asp.diagram.svg import diagram_svg
from tca_asp.output import pages
from tca_asp.output.concept_views import title


def diagram_html(figure: Figure) -> str:
    lattice = figure.scene.lattice
    context, packing, kind = lattice.context, lattice.packing, KINDS[lattice.kind]
    of_objects = lattice.kind == "ae"
    tested = context.transposed() if of_objects else context
    data = {
        "extentNames": _literals(context.objects, len(kind.extent)),
        "intentNames": _literals(context.attributes, len(kind.intent)),
        "extents": _masks(packing.extents(lattice.keys)),
        "intents": _masks(packing.intents(lattice.keys)),
        "test": {
            "ofObjects": of_objects,
            "literals": _literals(tested.attributes, 2),
            "holders": _masks(pack(incidence(tested, "oe").T)),
            "witnesses": tested.objects,
        },
    }
    # With no `<` in it, the data cannot end its script element.
    embedded = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    body = f"""<main tabindex="0" aria-label="Line diagram">
{diagram_svg(figure)}</main>
<aside>
<h1>{pages.text(title(lattice))}</h1>
{"".join(map(pages.paragraph, figure.scene.legend))}
<button id="zoom-in">Zoom in</button><button id="zoom-out">Zoom out</button><button id="fit">Fit</button>
<h2><label for="search">Search</label></h2>
<input id="search" type="search" placeholder="an object or attribute">
<p id="matches" class="note" aria-live="polite"></p>
<h2>Concept</h2>
<div aria-live="polite"><p id="extent"></p><p id="intent"></p><p id="order" class="note"></p></div>
<h2>Test an implication between {"objects" if of_objects else "attributes"}</h2>
<label>Premise (a filled node)<select id="premise" multiple size="6"></select></label>
<label>Conclusion (a ringed node)<select id="conclusion" multiple size="6"></select></label>
<p id="verdict" aria-live="polite"></p>
<button id="clear">Clear</button>
<p class="note">Keys in the diagram: Tab to enter, arrows to move between nodes, Shift and arrows
to pan, + and - to zoom, 0 to fit, Escape to deselect. Ctrl picks several names.</p>
</aside>
<script id="data" type="application/json">{embedded}</script>
<script type="module">
{pages.asset("tca_asp.diagram", "explorer.js")}</script>"""
    return pages.page(title(lattice), body, "explorer")


def _literals(names: Sequence[str], parts: int) -> list[str]:
    return [*names, *(f"not {written(name)}" for name in names if parts == 2)]


def _masks(sets: Words) -> list[str]:
    return [f"{to_int(row):x}" for row in sets]
