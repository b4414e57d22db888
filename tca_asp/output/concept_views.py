"""Views of concepts and lattices."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tca_asp.concepts.find import Concepts
from tca_asp.concepts.lattice import Lattice
from tca_asp.concepts.packing import Concept
from tca_asp.data.errors import counted
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.text import abridged, braced, is_long, phrase, size
from tca_asp.output.views import Record, View, view

FIELDS = ("support", "extent", "intent")


def title(concepts: Concepts) -> str:
    return counted(len(concepts), f"{concepts.kind.shown} concept")


def record(concept: Concept) -> Record:
    return {"extent": concept.extent, "intent": concept.intent, "support": concept.support}


def _summary(concepts: Concepts) -> Record:
    summary: Record = {"kind": concepts.kind, "engine": concepts.engine}
    if concepts.optimal is not None:
        summary |= {"optimal": concepts.optimal, "costs": concepts.costs}
    return summary


def _optimality(concepts: Concepts) -> Iterator[str]:
    if concepts.optimal is not None and concepts.costs:
        proof = "proven optimal" if concepts.optimal else "the best found, not proven optimal"
        yield f"cost {' '.join(map(str, concepts.costs))}: {proof}"


def concept_text(extent: Sequence[Any], intent: Sequence[Any], formulas: Formulas) -> str:
    """In plain text a long extent is cut, and follows the intent, which it would hide."""
    if formulas is not PLAIN:
        return formulas.together([extent, intent])
    if is_long(extent):
        return f"{braced(intent)}  {abridged(extent)}"
    return f"{braced(extent)}  {braced(intent)}"


def _label_text(side: Sequence[Any], formulas: Formulas, *, of_objects: bool) -> str:
    if formulas is not PLAIN:
        return formulas.side(side)
    return abridged(side) if of_objects and is_long(side) else phrase(side)


@view.register
def _concepts(concepts: Concepts, items: Iterable[Concept]) -> View:
    def lines(formulas: Formulas) -> Iterator[str]:
        yield f"{title(concepts)} ({concepts.engine} engine): support, extent, intent"
        yield from _optimality(concepts)
        digits = len(str(concepts.supports.max(initial=0)))
        yield from (
            f"{concept.support:>{digits}}  {concept_text(concept.extent, concept.intent, formulas)}"
            for concept in items
        )

    return View(
        "concepts", FIELDS, map(record, items), lines(PLAIN), _summary(concepts), notated=lines
    )


@view.register
def _lattice(lattice: Lattice, items: Iterable[Concept]) -> View:
    starts = np.searchsorted(lattice.edges[:, 0], np.arange(len(lattice) + 1)).tolist()

    def records() -> Iterator[Record]:
        for node, (concept, label) in enumerate(zip(items, lattice.labels)):
            upper = lattice.edges[starts[node] : starts[node + 1], 1].tolist()
            yield {"node": node, **record(concept), "label": label, "upper": upper}

    def lines(formulas: Formulas) -> Iterator[str]:
        part = "" if lattice.whole else ", a part of the whole"
        yield f"{title(lattice)}, {counted(len(lattice.edges), 'cover edge')}{part} ({lattice.engine} engine)"
        yield from _optimality(lattice)
        for each in records():
            uppers = " ".join(f"#{node}" for node in each["upper"])
            below = f"  below {uppers}" if uppers else ""
            own = (
                f"  {name}: {_label_text(side, formulas, of_objects=name == 'objects')}"
                for name, side in each["label"]._asdict().items()
                if size(side)
            )
            concept = concept_text(each["extent"], each["intent"], formulas)
            yield f"#{each['node']}  {concept}{below}{''.join(own)}"

    summary = _summary(lattice) | {"whole": lattice.whole, "edges": lattice.edges}
    return View(
        "concepts", ("node", *FIELDS, "upper"), records(), lines(PLAIN), summary, notated=lines
    )
