"""Line diagrams as TikZ: a file that compiles alone, and that a paper can `\\input`."""

from collections.abc import Iterator

from tca_asp.base.deadline import Deadline
from tca_asp.diagram.figure import Figure
from tca_asp.diagram.labels import Placed
from tca_asp.diagram.lettering import Piece
from tca_asp.diagram.scene import ROLES
from tca_asp.output.latex_fonts import font_setup
from tca_asp.output.latex_text import escaped

_STYLES = r"""  every node/.style={font=\sffamily\fontsize{9}{10.5}\selectfont, inner sep=0pt},
  ordinary/.style={circle, draw, semithick, fill=white, minimum size=9pt},
  comprehensive/.style={ordinary, fill=black!30}, central/.style={ordinary, fill=black},
  rule/.style={central, double, double distance=1.2pt, minimum size=11pt},
  attributes/.style={}, tag/.style={font=\sffamily\bfseries\fontsize{9}{10.5}\selectfont},
  objects/.style={text=tcamuted, font=\sffamily\slshape\fontsize{9}{10.5}\selectfont},
  caption/.style={text=tcamuted, font=\sffamily\fontsize{8}{10.5}\selectfont},
  backed/.style={fill=white, fill opacity=0.85, text opacity=1},
  legend/.style={anchor=base west, font=\sffamily\fontsize{8}{9}\selectfont},
  leader/.style={semithick, densely dotted, shorten >=1pt},
  cover/.style={tcamuted, semithick}, proof/.style={tcaproof, very thick},
  premise/.style={tcaplus, very thick, dotted},
  conclusion/.style={tcaminus, very thick, dashed}]"""
_COLOURS = {
    "tcaplus": "blue!70!black",
    "tcaminus": "red!70!black",
    "tcaproof": "green!50!black",
    "tcamuted": "black!70",
}
_POINTS_PER_PIXEL, _LARGEST_POINTS = 0.75, 15_000


def diagram_tikz(figure: Figure, deadline: Deadline) -> str:
    scale = min(1, _LARGEST_POINTS / (_POINTS_PER_PIXEL * max(figure.width, figure.height)))
    unit = _POINTS_PER_PIXEL * scale
    body = "\n".join(_commands(figure, deadline))
    plain = figure.scene.look.black_and_white
    colours = "".join(
        rf"\colorlet{{{name}}}{{{'black' if plain else colour}}}"
        for name, colour in _COLOURS.items()
    )
    width, height = figure.width * unit + 8, figure.height * unit + 8
    page = f"paperwidth={width:.0f}pt,paperheight={height:.0f}pt,margin=4pt"
    advice, fonts = font_setup(body)
    return rf"""% Compile this file alone, or load tikz and \input it.{advice}
\ifdefined\tikzpicture\def\tcaend{{}}\else\def\tcaend{{\end{{document}}}}\fi
\def\tcastart{{\documentclass{{article}}\usepackage[{page}]{{geometry}}%
  \usepackage{{tikz}}{fonts}\pagestyle{{empty}}\begin{{document}}\centering\noindent}}
\ifdefined\tikzpicture\else\expandafter\tcastart\fi
\begin{{tikzpicture}}[x={unit:.4f}pt, y=-{unit:.4f}pt,
{_STYLES}
{colours}
\tracinglostchars=3 % A letter that the font lacks is an error, not a gap.
{body}
\end{{tikzpicture}}
\tcaend
"""


def _commands(figure: Figure, deadline: Deadline) -> Iterator[str]:
    scene = figure.scene
    for at, (node, (x, y)) in enumerate(zip(scene.nodes, figure.points)):
        is_marked = node.tag and not scene.look.black_and_white
        style = f"{node.role}, fill=yellow" if is_marked else node.role
        yield rf"\node[{style}] (n{at}) at ({x:.1f},{y:.1f}) {{}};"
    for (lower, upper), path in zip(scene.lattice.edges.tolist(), figure.paths):
        deadline.check()
        stops = [f"(n{lower})", *(f"({x:.1f},{y:.1f})" for x, y in path[1:-1]), f"(n{upper})"]
        yield rf"\draw[{scene.paths.get((lower, upper), 'cover')}] {' -- '.join(stops)};"
    for labels in figure.labels:
        deadline.check()
        for placed in labels:
            yield from _label(placed)
    for role, x, y in figure.marks:
        yield rf"\node[{role}] at ({x:.1f},{y:.1f}) {{}};"
        yield rf"\node[legend] at ({x + 13:.1f},{y + 4:.1f}) {{{ROLES[role]}}};"
    for text, x, y in figure.legend:
        yield rf"\node[legend] at ({x:.1f},{y:.1f}) {{{escaped(text)}}};"


def _label(placed: Placed) -> Iterator[str]:
    label, (dx, dy) = placed.label, placed.offset
    node, name = f"n{label.node}", f"n{label.node}-{label.kind}"
    style = [label.kind]
    if len(label.lines) > 1:
        style.append(f"align={placed.align}")
    if placed.backed:
        style.append("backed")
    text = r"\\".join(r"\strut " + " ".join(map(_piece, line)) for line in label.lines)
    place = f"[shift={{({dx:.1f},{dy:.1f})}}]{node}.center"
    yield rf"\node[{', '.join(style)}] ({name}) at ({place}) {{{text}}};"
    if placed.leader is not None:
        yield rf"\draw[leader] ({node}) -- ({name});"


def _piece(piece: Piece) -> str:
    text = escaped(piece.text)
    if piece.sign:
        colour = "tcaplus" if piece.sign == "+" else "tcaminus"
        raised = f"$^{{{piece.sign}}}$" if piece.ends_name else ""
        text = rf"\textcolor{{{colour}}}{{{text}{raised}}}"
    return f"{text}," if piece.comma else text
