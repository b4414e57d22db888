"""Line diagrams and the trend plot as SVG."""

import re
from collections.abc import Iterator
from html import escape

from tca_asp.present.concept_views import title
from tca_asp.present.figure import FONT_SIZE, MARGIN, Figure, text_width
from tca_asp.present.layout import RADIUS
from tca_asp.present.scene import ROLES, Word
from tca_asp.present.text import braced, printable
from tca_asp.theory.trend import Trend

INK, PLUS, MINUS, MUTED, PAPER = "#1b1b1b", "#0b5394", "#b3401a", "#555555", "#ffffff"
FILLS = {"ordinary": PAPER, "comprehensive": "#b9b9b9", "central": INK, "rule": INK}
PATH_COLOURS = {"premise": PLUS, "conclusion": MINUS, "proof": "#1a7f37"}
_DASHES = {"conclusion": "6 3", "premise": "2 2"}
# Few fonts have the superscript signs, and a renderer then changes font for the whole line.
_RAISED = {
    "": "",
    "+": '<tspan dy="-4" font-size="10" font-style="normal">+</tspan>',
    "-": '<tspan dy="-4" font-size="10" font-style="normal">−</tspan>',
}
_FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', 'Noto Sans CJK SC', sans-serif"


def diagram_svg(figure: Figure) -> str:
    scene = figure.scene
    parts = ['<g fill="none" stroke="#8a8a8a" class="edges">']
    for (lower, upper), path in zip(scene.lattice.edges.tolist(), figure.paths):
        style = ""
        if kind := scene.paths.get((lower, upper)):
            style = f' stroke="{PATH_COLOURS[kind]}" stroke-width="2.6" stroke-dasharray="{_DASHES.get(kind, "none")}"'
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in path)
        parts.append(
            f'<polyline class="edge" data-lower="{lower}" data-upper="{upper}" points="{points}"{style}/>'
        )
    parts.append("</g>")
    for at, concept in enumerate(scene.lattice):
        described = printable(f"{braced(concept.extent)[:400]} {braced(concept.intent)[:400]}")
        parts += [
            f'<g class="node" data-node="{at}">',
            f"<title>{escape(described)}</title>",
            *_node(figure, at),
            "</g>",
        ]
    x = MARGIN + RADIUS
    for role, meaning in ROLES.items() if scene.has_roles else ():
        parts += [*_dot(x, figure.key_y - 4, role), _small(meaning, x + 13, figure.key_y)]
        x += 0.8 * text_width(meaning) + 30
    parts += [_small(line, MARGIN, y) for line, y in figure.legend]
    return _document(figure.width, figure.height, title(scene.lattice), parts)


def _node(figure: Figure, at: int) -> Iterator[str]:
    node, (x, y) = figure.scene.nodes[at], figure.points[at]
    for line in figure.labels[at]:
        fill = INK if line.side == "attributes" else MUTED
        yield (
            f'<text class="{line.side}" x="{x}" y="{line.y:.1f}" text-anchor="middle" fill="{fill}" '
            f'stroke="{PAPER}" stroke-width="5" stroke-linejoin="round" paint-order="stroke">{_words(line.words)}</text>'
        )
    yield from _dot(x, y, node.role, tagged=bool(node.tag))
    if node.tag:
        yield f'<text class="tag" x="{x + RADIUS + 5:.1f}" y="{y + 4:.1f}" font-weight="bold" fill="{INK}">{node.tag}</text>'


def _words(words: list[Word]) -> str:
    styles = {
        "+": f' class="plus" fill="{PLUS}"',
        "-": f' class="minus" fill="{MINUS}" font-style="italic"',
        "": "",
    }
    pieces = []
    for word, before in zip(words, [None, *words]):
        pieces.append("" if before is None else '<tspan dy="4">, </tspan>' if before.sign else ", ")
        pieces.append(f"<tspan{styles[word.sign]}>{escape(word.text)}{_RAISED[word.sign]}</tspan>")
    return "".join(pieces)


def _dot(x: float, y: float, role: str, tagged: bool = False) -> Iterator[str]:
    centre = f'cx="{x:.1f}" cy="{y:.1f}"'
    fill = "#ffd54a" if tagged else FILLS[role]
    yield f'<circle class="dot {role}{" tagged" * tagged}" {centre} r="{RADIUS:g}" fill="{fill}" stroke="{INK}" stroke-width="1.3"/>'
    if role == "rule":
        yield f'<circle class="ring" {centre} r="{RADIUS + 3:g}" fill="none" stroke="{INK}"/>'


def _small(text: str, x: float, y: float, more: str = "") -> str:
    content = re.sub(
        "([⁺⁻])([^⁺⁻]*)",
        lambda m: f'{_RAISED["+" if m[1] == "⁺" else "-"]}<tspan dy="4">{m[2]}</tspan>',
        escape(text),
    )
    return f'<text class="legend" x="{x:.1f}" y="{y:.1f}" font-size="10.5" fill="{MUTED}"{more}>{content}</text>'


def _document(width: float, height: float, name: str, parts: list[str]) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width:.0f} {height:.0f}" '
            f'font-family="{_FONTS}" font-size="{FONT_SIZE:g}" aria-label="{escape(name)}">',
            f'<rect class="paper" {size} fill="{PAPER}"/>',
            *parts,
            "</svg>\n",
        ]
    )


def trend_svg(trend: Trend) -> str:
    """The lower approximation and the numbers of rules, step by step."""
    series = [
        ("objects in the lower approximation", [step.lower for step in trend], PLUS, "none"),
        ("certain rules", [step.certain for step in trend], PATH_COLOURS["proof"], "7 3"),
        ("uncertain rules", [step.uncertain for step in trend], MINUS, "2 3"),
    ]
    top = max([1, *(count for _, counts, _, _ in series for count in counts)])
    left, base, tall = 70, 230, 180
    pitch = max(18, 540 // max(len(trend) - 1, 1))
    right = left + pitch * max(len(trend) - 1, 1)
    parts = [f'<path d="M{left},{base - tall}V{base}H{right}" fill="none" stroke="#8a8a8a"/>']
    parts += [
        _small(f"{count:,}", left - 6, base + 4 - tall * count / top, ' text-anchor="end"')
        for count in sorted({0, top // 2, top})
    ]
    for at, step in enumerate(trend):
        x = left + at * pitch
        turned = f' text-anchor="end" transform="rotate(-40 {x} {base + 14})"'
        parts.append(_small(printable(step.change)[:22], x, base + 14, turned))
    x_key = float(left)
    for name, counts, colour, dashes in series:
        points = " ".join(
            f"{left + at * pitch},{base - tall * count / top:.1f}"
            for at, count in enumerate(counts)
        )
        for line in (points, f"{x_key},20 {x_key + 24},20"):
            parts.append(
                f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"/>'
            )
        parts.append(_small(name, x_key + 30, 24))
        x_key += 0.8 * text_width(name) + 46
    return _document(max(right, 610) + 30, base + 100, "trend", parts)
