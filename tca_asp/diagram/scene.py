"""What a line diagram says, apart from where things stand: labels, marks and the legend."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, check_choice, listed
from tca_asp.base.message import Message
from tca_asp.bits.sets import Words, members, to_int
from tca_asp.concepts.lattice import Lattice, caption
from tca_asp.concepts.lister import are_central
from tca_asp.concepts.packing import CentralIntent, Side, Stored
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.implications.check import check_implication, has_negation, literals
from tca_asp.names.names import Signed
from tca_asp.names.parts import Parts
from tca_asp.output.concept_views import title
from tca_asp.output.notation import Notation, in_text
from tca_asp.output.text import printable
from tca_asp.output.views import incomplete
from tca_asp.rules.certain.central import CentralProcedure
from tca_asp.rules.certain.space import RuleSpace

LABELS = ("reduced", "full", "counts", "support")
_MOST_OBJECTS_IN_A_PART = 30
_SIGNS = {
    Kind.OE: ("m⁺ has m, m⁻ lacks m",),
    Kind.AE: ("g⁺ has all, g⁻ lacks all",),
    Kind.MERGED: ("g⁺ has all, g⁻ lacks all", "m⁺ is the intent, m⁻ its contrary"),
}
ROLES = {
    "ordinary": "ordinary",
    "comprehensive": "comprehensive",
    "central": "central",
    "rule": "central, and gave a rule",
}


class Word(NamedTuple):
    text: str
    sign: str = ""
    """`+`, `-`, or empty on a side that is not three-way."""

    def __str__(self) -> str:
        return self.text + {"+": "⁺", "-": "⁻", "": ""}[self.sign]


class Formula(Word):
    """A whole concept in the papers' notation, which may be broken at any space."""


@dataclass(frozen=True)
class Look:
    """What the user chose. `draw` explains each."""

    labels: str | None
    highlight: str | None
    notation: Notation
    legend: bool
    black_and_white: bool
    captions: bool
    title: str | None


@dataclass
class Node:
    above: list[Word]
    below: list[Word]
    role: str = "ordinary"
    tag: str = ""
    """In a highlight: P and C for the two meets or joins, ! for a counterexample."""
    caption: str = ""


@dataclass
class Scene:
    lattice: Lattice
    nodes: list[Node]
    look: Look
    legend: list[str] = field(default_factory=list)
    has_roles: bool = False
    paths: dict[tuple[int, int], str] = field(default_factory=dict)
    """Highlighted edges, as `premise`, `conclusion` or `proof`."""
    notes: list[str] = field(default_factory=list)

    def explain(self, text: str) -> None:
        """Add to the legend, if one is wanted. What is missing from a picture is always said."""
        if self.look.legend:
            self.legend.append(printable(text))

    def omit(self, what: str) -> None:
        """Say in the picture and in its notes what there was no time for."""
        self.legend.append(f"Time ran out: {what}.")
        self.notes.append(f"time ran out: {what}")


def scene_of(lattice: Lattice, look: Look, marks: Deadline, deadline: Deadline) -> Scene:
    """The search for the concepts that gave a rule ends at `marks`; `deadline` raises `TimeLimit`."""
    labels, highlight, notation = look.labels, look.highlight, look.notation
    style = labels or _default_labels(lattice)
    check_choice(style, "labels", LABELS)
    if notation is not Notation.PLAIN:
        if labels not in (None, "full"):
            raise TcaError(
                Message("{notation} shows whole concepts, so leave out {labels:{}}", labels)
            )
        style = "concepts"
    pairs = lattice.labels if style in ("reduced", "support") else map(tuple, lattice)
    nodes = []
    for extent, intent in pairs:
        deadline.check()
        if style == "concepts":
            text = in_text(notation).together([extent, intent])
            nodes.append(Node([Formula(printable(text))], []))
            continue
        nodes.append(
            Node(_words(intent, style), [] if style == "support" else _words(extent, style))
        )
    if style == "support":
        for node, concept in zip(nodes, lattice):
            deadline.check()
            plain = len(lattice.packing.shape.extent_parts) == 1
            node.below = [Word(str(concept.support))] if plain else _words(concept.extent, "counts")
    if look.captions:
        for at, node in enumerate(nodes):
            node.caption = caption(at)
    scene = Scene(lattice, nodes, look)
    if not lattice.whole:
        scene.legend.append(f"A part of the whole: {title(lattice)}. {incomplete(lattice)}".strip())
    scene.explain(_how_to_read(lattice, style))
    if lattice.table is not None and lattice.packing.side is not Stored.BOTH:
        _mark_roles(scene, marks)
    if highlight is not None and lattice.stopped == "timeout":
        scene.omit("the highlight is left out")
    elif highlight is not None:
        _highlight(scene, highlight)
    return scene


def is_stock(lattice: Lattice) -> bool:
    """Whether it is a classical, OE or AE lattice, in which either side of a concept gives the other."""
    return lattice.kind in LATTICE_KINDS and lattice.packing.side is not Stored.BOTH


def _default_labels(lattice: Lattice) -> str:
    if lattice.inheritance is None:
        return "full"
    if not lattice.whole and len(lattice.context) > _MOST_OBJECTS_IN_A_PART:
        return "support"  # In a part, objects pile up on the lowest nodes.
    return "reduced"


def _words(side: Side, style: str) -> list[Word]:
    if isinstance(side, Parts):
        named = ((name, _words(part, style)) for name, part in side._asdict().items())
        return [
            Word(f"{name}: {word.text}") if at == 0 else word
            for name, words in named
            for at, word in enumerate(words)
        ]
    parts = (
        [("", (*side.conditions, *side.decisions))]
        if isinstance(side, CentralIntent)
        else [("", side)]
    )
    if isinstance(side, Signed):
        parts = [("+", side.positive), ("-", side.negative)]
    if style == "counts":
        return [Word(str(len(names)), sign) for sign, names in parts]
    return [Word(as_one(str(name)), sign) for sign, names in parts for name in names]


def as_one(name: str) -> str:
    """A name that cannot be taken for two."""
    return printable(f"“{name}”" if any(comma in name for comma in ",，、") else name)


def _how_to_read(lattice: Lattice, style: str) -> str:
    if style == "concepts":
        return "Each node is (extent, intent)."
    attributes = {
        "down": "Attributes are inherited downwards",
        "up": "Attributes are inherited upwards",
        None: "A node shows all its attributes",
    }[lattice.inheritance]
    objects = (
        "objects (in italics) upwards"
        if lattice.inheritance
        else "and inherits objects (in italics) upwards"
    )
    reading = {
        "reduced": f"{attributes}, {objects}",
        "support": f"{attributes}; the numbers count objects",
        "full": "A node shows all its attributes, and in italics all its objects",
        "counts": "A node shows its number of attributes, and in italics that of objects",
    }[style]
    if lattice.encoding is None:
        return "; ".join([reading, *_SIGNS.get(lattice.kind, ())]) + "."
    shape = lattice.packing.shape
    below, above = (
        " and ".join(parts) or "nothing" for parts in (shape.extent_parts, shape.intent_parts)
    )
    return f"{lattice.encoding}: {above} upright, {below} in italics. {reading}."


def _mark_roles(scene: Scene, deadline: Deadline) -> None:
    lattice, packing = scene.lattice, scene.lattice.packing
    assert lattice.table is not None
    comprehensive, central = are_central(packing, packing.intents(lattice.keys))
    procedure = CentralProcedure(RuleSpace(lattice.table, deadline))
    try:
        list(procedure.premises())
    except TimeLimit:
        scene.omit("not every concept that gave a rule is marked")
    ruling, scene.has_roles = set(procedure.extents), True
    for at, (node, extent) in enumerate(zip(scene.nodes, packing.extents(lattice.keys))):
        if not (lattice.supports[at] and comprehensive[at]):
            continue
        if to_int(extent) in ruling:
            node.role = "rule"
        else:
            node.role = "central" if central[at] else "comprehensive"


def _highlight(scene: Scene, text: str) -> None:
    lattice, packing = scene.lattice, scene.lattice.packing
    objects = lattice.kind is Kind.AE
    if not lattice.whole:
        raise TcaError(
            Message(
                "{highlight} needs the whole lattice; tca implies checks an implication on any data"
            )
        )
    verdict = check_implication(lattice, text, objects=objects)
    assert verdict.nodes is not None
    context = lattice.context
    names = context.object_names if objects else context.attribute_names

    def labelled(item: int, of_objects: bool) -> int:
        extent: Words = (
            packing.extents_of(packing.rows[[item]])[0] if of_objects else packing.columns[item]
        )
        return lattice.node_of(extent)

    def trace(start: int, end: int, style: str) -> None:
        lower, upper = (end, start) if objects else (start, end)
        while lower != upper:
            covers = lattice.edges[lattice.edges[:, 0] == lower, 1].tolist()
            step = next(node for node in covers if lattice.is_below(node, upper))
            scene.paths[lower, step], lower = style, step

    stated = literals(names, text, negation=has_negation(lattice, objects))
    for node, side, style in zip(verdict.nodes, stated, ("premise", "conclusion")):
        scene.nodes[node].tag += style[0].upper()
        for item in np.flatnonzero(side).tolist():
            trace(node, labelled(item, objects), style)
    if verdict.holds:
        trace(*verdict.nodes, "proof")
    else:
        sides = (packing.intents if objects else packing.extents)(lattice.keys[list(verdict.nodes)])
        for item in members(to_int(sides[0] & ~sides[1])):
            marked = scene.nodes[labelled(item, not objects)]
            marked.tag = marked.tag.rstrip("!") + "!"
    bound, direction = ("join", "above") if objects else ("meet", "below")
    reason = (
        f"holds: P is at or {direction} C"
        if verdict.holds
        else f"fails: P is not at or {direction} C"
    )
    if not verdict.holds:
        reason += f", because of {listed(verdict.counterexamples)} (!)"
    if verdict.vacuous:
        reason += ", as nothing satisfies the premise"
    scene.explain(
        f"{verdict.implication} {reason}. P is the {bound} of the premise, C of the conclusion."
    )
