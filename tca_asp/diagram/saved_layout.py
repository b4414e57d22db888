"""Layout files: where an author has put the nodes, labels and bends of a diagram.

The page reads and writes them in `assets/layouts.js`.
"""

import hashlib
from typing import Any, NamedTuple

import numpy as np

from tca_asp.base.errors import TcaError, quoted
from tca_asp.bits.sets import Floats
from tca_asp.concepts.lattice import Lattice
from tca_asp.concepts.packing import Side
from tca_asp.diagram.labels import KINDS
from tca_asp.diagram.scene import is_stock
from tca_asp.files.documents import read_document
from tca_asp.files.reading import naming
from tca_asp.files.source import PathName, Source, read_bytes
from tca_asp.names.names import Signed
from tca_asp.output.text import braced, parts_of, phrase, printable

_LONGEST_KEY, _DIGEST_LENGTH = 200, 16
FURTHEST = 1_000_000
"""Pixels. No diagram that is drawn here comes near it."""


class SavedNode(NamedTuple):
    point: Floats
    offsets: dict[str, Floats]
    bends: dict[str, list[Floats]]
    """On the way up to each concept that a bent edge leads to."""


SavedLayout = dict[str, SavedNode]


def concept_keys(lattice: Lattice) -> list[str]:
    """A name for each concept that does not depend on the order of rows, columns or concepts."""
    intent_tells = is_stock(lattice)
    sides = ([concept.intent] if intent_tells else concept for concept in lattice)
    return [_short(printable(" ".join(map(_sorted, each)))) for each in sides]


def read_layout(path: PathName, lattice: Lattice) -> SavedLayout:
    """A layout that fits the lattice. That of a whole lattice also fits its parts."""
    with naming(path):
        entries = read_document(Source(read_bytes(path)), "tca-layout").get("nodes")
        if not isinstance(entries, list):
            raise TcaError('"nodes" must be a list')
        layout: SavedLayout = {}
        for number, entry in enumerate(entries, 1):
            if not isinstance(entry, dict) or not isinstance(key := entry.get("concept"), str):
                raise TcaError(f'entry {number} of "nodes" has no text as its "concept"')
            if key in layout:
                raise TcaError(f"the concept {quoted(key)} is there twice")
            with naming(f"concept {quoted(key)}"):
                layout[key] = _node(entry)
        _check_fit(layout, lattice)
    return layout


def saved_path(layout: SavedLayout, lower: str, upper: str) -> Floats:
    """The polyline of an edge."""
    return np.array([layout[lower].point, *layout[lower].bends.get(upper, []), layout[upper].point])


def _sorted(side: Side) -> str:
    if isinstance(side, Signed):
        return "{" + phrase(Signed(*(tuple(sorted(part)) for part in side))) + "}"
    parts: list[Any] = list(parts_of(side).values()) if parts_of(side) else [side]
    return " ".join(braced(sorted(part)) for part in parts)


def _short(key: str) -> str:
    if len(key) <= _LONGEST_KEY:
        return key
    digest = hashlib.sha256(key.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]
    return f"{key[: _LONGEST_KEY // 2]}... {digest}"


def _node(entry: dict[str, Any]) -> SavedNode:
    labels = entry.get("labels", {})
    if not isinstance(labels, dict):
        raise TcaError('"labels" must be like {"attributes": [0, -16]}')
    for kind in labels:
        if kind not in KINDS:
            raise TcaError(f"there is no label {quoted(kind)}; there are {', '.join(KINDS)}")
    offsets = {kind: _pair(offset, f'"{kind}"') for kind, offset in labels.items()}
    ways = entry.get("bends", {})
    if not isinstance(ways, dict) or not all(isinstance(way, list) for way in ways.values()):
        raise TcaError('"bends" must be like {"{a}": [[40, 90], [40, 70]]}')
    bends = {upper: [_pair(bend, "a bend") for bend in way] for upper, way in ways.items()}
    return SavedNode(_pair([entry.get("x"), entry.get("y")], '"x" and "y"'), offsets, bends)


def _pair(values: object, what: str) -> Floats:
    if not (
        isinstance(values, list)
        and len(values) == 2
        and all(type(value) in (int, float) and abs(value) <= FURTHEST for value in values)
    ):
        raise TcaError(f"{what} must be two numbers between -{FURTHEST:,} and {FURTHEST:,}")
    return np.array(values, float).round(1)


def _check_fit(layout: SavedLayout, lattice: Lattice) -> None:
    keys = concept_keys(lattice)
    unfit = "this is the layout of another lattice"
    if missing := [key for key in keys if key not in layout]:
        raise TcaError(f"{unfit}: it lacks the concept {quoted(missing[0])}")
    if lattice.whole and (extra := layout.keys() - keys):
        raise TcaError(f"{unfit}: {quoted(min(extra))} is no concept here")
    for lower, upper in ((keys[lower], keys[upper]) for lower, upper in lattice.edges.tolist()):
        if layout[lower].point[1] <= layout[upper].point[1]:
            raise TcaError(f'{quoted(lower)} must be below {quoted(upper)}, with a greater "y"')
        if (np.diff(saved_path(layout, lower, upper)[:, 1]) > 0).any():
            raise TcaError(f"the bends from {quoted(lower)} to {quoted(upper)} must rise")
    standing: dict[tuple[float, ...], str] = {}
    for key in keys:
        if (first := standing.setdefault(tuple(layout[key].point), key)) != key:
            raise TcaError(f"{quoted(first)} and {quoted(key)} are at the same point")
