"""Views of concepts and lattices."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tca_asp.base.errors import counted
from tca_asp.concepts.find import Concepts
from tca_asp.concepts.lattice import Lattice, caption
from tca_asp.concepts.packing import Concept
from tca_asp.names.parts import INTERVAL, Parts
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.text import abridged, braced, is_long, phrase, share, size
from tca_asp.output.views import Record, Table, View, view

FIELDS = ("support", "extent", "intent")
_INHERITANCES = {
    "down": "attributes are inherited downwards",
    "up": "attributes are inherited upwards",
    None: "a label has all its node's attributes",
}


def title(concepts: Concepts) -> str:
    if concepts.encoding:
        return f"{counted(len(concepts), 'concept')} of {concepts.encoding}"
    return counted(len(concepts), f"{concepts.kind.shown} concept")


def record(concept: Concept) -> Record:
    return {"extent": concept.extent, "intent": concept.intent, "support": concept.support}


def _fields(concepts: Concepts) -> tuple[str, ...]:
    shape = concepts.packing.shape
    sides = FIELDS[1:] if shape.kind else shape.parts
    return _key(concepts, "support"), *concepts.measures, *sides


def _key(concepts: Concepts, name: str) -> str:
    """One of our own keys. It gives way to a variant's part of the same name."""
    return f"node_{name}" if name in concepts.packing.shape.parts else name


def _record(concepts: Concepts, at: int, concept: Concept) -> Record:
    if not concepts.packing.shape.kind:
        return concept.parts | {_key(concepts, "support"): concept.support}
    return record(concept) | _measured(concepts, at)


def _measured(concepts: Concepts, at: int) -> Record:
    return {name: getattr(concepts, name)[at].item() for name in concepts.measures}


def _typeset(concepts: Concepts, fields: tuple[str, ...], records: Iterable[Record]) -> Table:
    """The bounds of an interval share a column."""
    if set(concepts.packing.shape.intent_parts) != set(INTERVAL) or "intent" in fields:
        return Table(fields, records)
    joined = dict.fromkeys("intent" if field in INTERVAL else field for field in fields)
    whole = (each | {"intent": Parts({part: each[part] for part in INTERVAL})} for each in records)
    return Table(tuple(joined), whole)


def _summary(concepts: Concepts) -> Record:
    shape = concepts.packing.shape
    summary: Record = {"kind": shape.kind or "variant", "engine": concepts.engine}
    if concepts.encoding:
        parts = {"objects": shape.extent_parts, "attributes": shape.intent_parts}
        summary |= {"encoding": concepts.encoding, "parts": parts}
    if concepts.upper_bound is not None:
        summary["upper_bound"] = concepts.upper_bound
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
    fields = _fields(concepts)

    def lines(formulas: Formulas) -> Iterator[str]:
        yield f"{title(concepts)} ({concepts.engine} engine): {', '.join(fields)}"
        yield from _optimality(concepts)
        digits = len(str(concepts.supports.max(initial=0)))
        for at, concept in enumerate(items):
            numbers = (concept.support, *_measured(concepts, at).values())
            cells = [f"{number:>{digits}}" for number in numbers]
            yield "  ".join([*cells, concept_text(concept.extent, concept.intent, formulas)])

    records = (_record(concepts, at, concept) for at, concept in enumerate(items))
    summary, typeset = _summary(concepts), _typeset(concepts, fields, records)
    return View("concepts", fields, records, lines(PLAIN), summary, notated=lines, typeset=typeset)


@view.register
def _lattice(lattice: Lattice, items: Iterable[Concept]) -> View:
    starts = np.searchsorted(lattice.edges[:, 0], np.arange(len(lattice) + 1)).tolist()
    node_key, label_key, upper_key = (_key(lattice, name) for name in ("node", "label", "upper"))
    is_judged = lattice.encoding is not None and lattice.complete

    def uppers(node: int) -> list[int]:
        return list(lattice.edges[starts[node] : starts[node + 1], 1].tolist())

    def records() -> Iterator[Record]:
        for node, (concept, label) in enumerate(zip(items, lattice.iter_labels())):
            own = _record(lattice, node, concept)
            yield {node_key: node, **own, label_key: label, upper_key: uppers(node)}

    def lines(formulas: Formulas) -> Iterator[str]:
        part = "" if lattice.whole else ", a part of the whole"
        yield f"{title(lattice)}, {counted(len(lattice.edges), 'cover edge')}{part} ({lattice.engine} engine)"
        yield from _optimality(lattice)
        if is_judged:
            whose = "" if lattice.whole else "of this part alone: "
            yield f"{whose}{_verdict(lattice)}; {_INHERITANCES[lattice.inheritance]}"
        for node, (concept, label) in enumerate(zip(items, lattice.iter_labels())):
            cells = [caption(node), concept_text(concept.extent, concept.intent, formulas)]
            cells += [f"{name} {share(value)}" for name, value in _measured(lattice, node).items()]
            if above := uppers(node):
                cells.append("below " + " ".join(map(caption, above)))
            cells += [
                f"{name}: {_label_text(side, formulas, of_objects=name == 'objects')}"
                for name, side in label._asdict().items()
                if size(side)
            ]
            yield "  ".join(cells)

    summary = _summary(lattice) | {"whole": lattice.whole, "edges": lattice.edges}
    if is_judged:
        summary |= {
            name: getattr(lattice, name) for name in ("is_lattice", "obstacle", "inheritance")
        }

    def summary_of_first(count: int) -> Record:
        return {"whole": False, "edges": lattice.edges[lattice.edges.max(axis=1) < count]}

    fields = (node_key, *_fields(lattice), upper_key)
    captioned = (
        record | {node_key: caption(node), upper_key: " ".join(map(caption, uppers(node)))}
        for node, record in enumerate(records())
    )
    typeset = _typeset(lattice, fields, captioned)
    return View(
        "concepts",
        fields,
        records(),
        lines(PLAIN),
        summary,
        notated=lines,
        typeset=typeset,
        summary_of_first=summary_of_first,
    )


def _verdict(lattice: Lattice) -> str:
    if lattice.obstacle is None:
        return "they form a lattice" if len(lattice) else "not a lattice, since it is empty"
    first, second, lack = lattice.obstacle
    fault = "have the same extent" if lack == "order" else f"have no {lack}"
    return f"not a lattice: {caption(first)} and {caption(second)} {fault}"
