"""Line diagrams as SVG."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from tca_asp.base.deadline import Deadline
from tca_asp.concepts.packing import CentralIntent, Side
from tca_asp.diagram.figure import LEGEND_SIZE, Figure
from tca_asp.diagram.labels import Placed, rim_of
from tca_asp.diagram.layout import RADIUS
from tca_asp.diagram.lettering import FONT_SIZE, LINE, Line, line_width
from tca_asp.diagram.scene import ROLES, as_one
from tca_asp.names.names import Signed
from tca_asp.names.parts import Parts
from tca_asp.output.concept_views import title
from tca_asp.output.notation import Notation
from tca_asp.output.text import braced, printable

INK, PLUS, MINUS, MUTED, PAPER = "#1b1b1b", "#0b5394", "#b3401a", "#555555", "#ffffff"
FILLS = {"ordinary": PAPER, "comprehensive": "#b9b9b9", "central": INK, "rule": INK}
PATH_COLOURS = {"premise": PLUS, "conclusion": MINUS, "proof": "#1a7f37"}
_DASHES = {"conclusion": "6 3", "premise": "2 2", "proof": "none"}
_EDGES, _MARKED = "#5f5f5f", "#ffd54a"
_BASELINE = 10.8
"""Below the top of a line."""
_LETTERS: dict[str, dict[str, object]] = {
    "attributes": {},
    "objects": {"font_style": "italic"},
    "caption": {"font_size": LEGEND_SIZE},
    "tag": {"font_weight": "bold"},
}
_ANCHORS = {"left": ("start", -1), "center": ("middle", 0), "right": ("end", 1)}
_HIDDEN: dict[str, object] = {"display": "none"}
_TOOLTIP_LENGTH = 400
# Few fonts have the superscript signs or ∅, and a renderer then changes font for the whole line.
_RAISED = {
    "": "",
    "+": '<tspan dx="1" dy="-4" font-size="10" font-style="normal">+</tspan>',
    "-": '<tspan dx="1" dy="-4" font-size="10" font-style="normal">−</tspan>',
}
_EMPTY_SET = "Ø"
_FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', 'Noto Sans CJK SC', sans-serif"


def diagram_svg(figure: Figure, deadline: Deadline, movable: bool = False) -> str:
    """If it is `movable`, labels also have, hidden, the leaders and backings that they may need."""
    scene, edges = figure.scene, []
    plain = scene.look.black_and_white
    for (lower, upper), path in zip(scene.lattice.edges.tolist(), figure.paths):
        deadline.check()
        style = _stroke(kind, 2.6, plain) if (kind := scene.paths.get((lower, upper))) else {}
        edges.append(_line(path, class_="edge", data_lower=lower, data_upper=upper, **style))
    parts = [_tag("g", "\n".join(edges), class_="edges", stroke=INK if plain else _EDGES)]
    for at, concept in enumerate(scene.lattice):
        deadline.check()
        described = printable(" ".join(map(_tooltip, concept)))
        content = "\n".join([_tag("title", escape(described)), *_node(figure, at, movable)])
        parts.append(_tag("g", content, class_="node", data_node=at))
    fill = INK if plain else MUTED
    for role, x, y in figure.marks:
        parts += [*_dot(x, y, role), _small(ROLES[role], x + 13, y + 4, fill)]
    parts += [_small(line, x, y, fill) for line, x, y in figure.legend]
    return _document(figure.width, figure.height, title(scene.lattice), parts)


def _tooltip(side: Side) -> str:
    """The start of a side. Quoting all the names of a large one would take most of the drawing."""
    if isinstance(side, CentralIntent | Parts):
        text = braced(side)
    else:
        parts = zip(("", "not "), side if isinstance(side, Signed) else [side])
        names = (sign + as_one(str(name)) for sign, own in parts for name in own[:_TOOLTIP_LENGTH])
        text = "{" + ", ".join(names) + "}"
    return text if len(text) <= _TOOLTIP_LENGTH else f"{text[:_TOOLTIP_LENGTH]}…"


def _node(figure: Figure, at: int, movable: bool) -> Iterator[str]:
    node, (x, y) = figure.scene.nodes[at], figure.points[at]
    plain = figure.scene.look.black_and_white
    has_formulas = figure.scene.look.notation is not Notation.PLAIN
    for placed in figure.labels[at]:
        if (end := placed.leader) is not None or movable:
            ends = (
                _HIDDEN if end is None else {"x1": x, "y1": y, "x2": x + end[0], "y2": y + end[1]}
            )
            dotted = {"stroke": INK, "stroke_dasharray": "1.5 2"}
            yield _tag("line", class_="leader", data_label=placed.label.kind, **ends, **dotted)
        for element in _label(placed, x, y, plain, movable):
            yield element.replace("∅", _EMPTY_SET) if has_formulas else element
    yield from _dot(x, y, node.role, tagged=bool(node.tag) and not plain)


def _label(placed: Placed, x: float, y: float, plain: bool, movable: bool) -> Iterator[str]:
    label, (dx, dy) = placed.label, placed.offset
    anchor, side = _ANCHORS[placed.align]
    x, top = x + dx + side * label.half[0], y + dy - label.half[1]
    fill = MUTED if label.kind in ("objects", "caption") and not plain else INK
    style = {"fill": fill, "text_anchor": anchor, **_LETTERS[label.kind]}
    for line in label.lines:
        if placed.backed or movable:  # An edge through a minus sign would make a plus of it.
            width = line_width(line)
            box = {"x": x - width * (1 + side) / 2, "y": top, "width": width, "height": LINE}
            paper = {"fill": PAPER, "opacity": 0.9, "rx": 4} | ({} if placed.backed else _HIDDEN)
            yield _tag("rect", class_="paper", data_label=label.kind, **box, **paper)
        place = {"x": x, "y": top + _BASELINE, "data_dx": dx, "data_dy": dy}
        yield _tag("text", _words(line, plain), class_=label.kind, **place, **style)
        top += LINE


def _words(line: Line, plain: bool) -> str:
    colours = {"+": {"class_": "plus", "fill": PLUS}, "-": {"class_": "minus", "fill": MINUS}}
    spans = []
    for at, piece in enumerate(line, 1):
        raised = _RAISED[piece.sign] if piece.ends_name else ""
        colour = {} if plain else colours.get(piece.sign, {})
        spans.append(_tag("tspan", escape(piece.text) + raised, **colour))
        if piece.comma:
            comma = ", " if at < len(line) else ","
            spans.append(_tag("tspan", comma, dy=4) if raised else comma)
    return "".join(spans)


def _dot(x: float, y: float, role: str, tagged: bool = False) -> Iterator[str]:
    style, fill = (f"dot {role} tagged", _MARKED) if tagged else (f"dot {role}", FILLS[role])
    yield _tag(
        "circle", class_=style, cx=x, cy=y, r=RADIUS, fill=fill, stroke=INK, stroke_width=1.3
    )
    if role == "rule":
        yield _tag("circle", class_="ring", cx=x, cy=y, r=rim_of(role), fill="none", stroke=INK)


def _small(text: str, x: float, y: float, fill: str) -> str:
    def raised(found: re.Match[str]) -> str:
        return _RAISED["+" if found[1] == "⁺" else "-"] + _tag("tspan", found[2], dy=4)

    content = re.sub("([⁺⁻])([^⁺⁻]*)", raised, escape(text))
    return _tag("text", content, class_="legend", x=x, y=y, font_size=LEGEND_SIZE, fill=fill)


def _line(points: Iterable[Iterable[float]], **more: object) -> str:
    path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return _tag("polyline", points=path, fill="none", **more)


def _stroke(kind: str, width: float, plain: bool) -> dict[str, object]:
    colour = INK if plain else PATH_COLOURS[kind]
    return {"stroke": colour, "stroke_width": width, "stroke_dasharray": _DASHES[kind]}


def _document(width: float, height: float, name: str, parts: list[str]) -> str:
    size = {"width": round(width), "height": round(height)}
    content = "\n".join(["", _tag("rect", class_="paper", fill=PAPER, **size), *parts, ""])
    frame = {
        "xmlns": "http://www.w3.org/2000/svg",
        "viewBox": f"0 0 {round(width)} {round(height)}",
    }
    font = {"font_family": _FONTS, "font_size": FONT_SIZE}
    return _tag("svg", content, aria_label=name, **size, **frame, **font) + "\n"


def _tag(name: str, content: str = "", /, **attributes: object) -> str:
    """An element whose `content` is already markup. `data_node` is written `data-node`."""
    texts = {
        key: f"{v:.1f}" if isinstance(v, float) else escape(str(v)) for key, v in attributes.items()
    }
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{text}"' for key, text in texts.items()
    )
    return f"<{name}{written}>{content}</{name}>"
