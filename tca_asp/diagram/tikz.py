"""Line diagrams as TikZ: a file that compiles alone, and that a paper can `\\input`."""

import re
from collections.abc import Iterator

from tca_asp.data.deadline import Deadline
from tca_asp.diagram.figure import MARGIN, Figure, text_width
from tca_asp.diagram.layout import RADIUS
from tca_asp.diagram.scene import ROLES, Word
from tca_asp.output.latex_text import escaped

_STYLES = r"""  every node/.style={font=\sffamily\fontsize{9}{9}\selectfont, inner sep=0.5pt},
  ordinary/.style={circle, draw, fill=white, minimum size=9pt},
  comprehensive/.style={ordinary, fill=black!30}, central/.style={ordinary, fill=black},
  rule/.style={central, double, double distance=1.2pt},
  attributes/.style={anchor=base, fill=white, fill opacity=0.85, text opacity=1},
  objects/.style={attributes, text=black!70},
  legend/.style={anchor=base west, font=\sffamily\fontsize{7}{7}\selectfont},
  cover/.style={black!45}, proof/.style={green!50!black, very thick},
  premise/.style={blue!70!black, very thick, dotted},
  conclusion/.style={red!70!black, very thick, dashed}]"""
_POINTS_PER_PIXEL, _LARGEST_POINTS = 0.75, 15_000


def diagram_tikz(figure: Figure, deadline: Deadline) -> str:
    scale = min(1, _LARGEST_POINTS / (_POINTS_PER_PIXEL * max(figure.width, figure.height)))
    unit = _POINTS_PER_PIXEL * scale
    body = "\n".join(_commands(figure, deadline))
    width, height = figure.width * unit + 30, figure.height * unit + 30
    page = f"paperwidth={width:.0f}pt,paperheight={height:.0f}pt,margin=8pt"
    chinese = r"\usepackage{xeCJK}" if re.search(r"[\u2e80-\u9fff]", body) else ""
    return rf"""% Compile this file alone, or load tikz and \input it. Non-Latin names need xelatex.
\ifdefined\tikzpicture\def\tcaend{{}}\else\def\tcaend{{\end{{document}}}}\fi
\def\tcastart{{\documentclass{{article}}\usepackage[{page}]{{geometry}}%
  \usepackage{{tikz}}{chinese}\pagestyle{{empty}}\begin{{document}}\noindent}}
\ifdefined\tikzpicture\else\expandafter\tcastart\fi
\begin{{tikzpicture}}[x={unit:.4f}pt, y=-{unit:.4f}pt,
{_STYLES}
{body}
\end{{tikzpicture}}
\tcaend
"""


def _commands(figure: Figure, deadline: Deadline) -> Iterator[str]:
    scene = figure.scene
    for edge, path in zip(scene.lattice.edges.tolist(), figure.paths):
        points = " -- ".join(f"({x:.1f},{y:.1f})" for x, y in path)
        yield rf"\draw[{scene.paths.get(tuple(edge), 'cover')}] {points};"
    for at, (node, (x, y), lines) in enumerate(zip(scene.nodes, figure.points, figure.labels)):
        deadline.check()
        for line in lines:
            yield rf"\node[{line.side}] at ({x},{line.y:.1f}) {{{', '.join(map(_word, line.words))}}};"
        style = f"{node.role}, fill=yellow" if node.tag else node.role
        yield rf"\node[{style}] (n{at}) at ({x},{y}) {{}};"
        if node.tag:
            yield rf"\node[anchor=west] at ({x + RADIUS + 4:.1f},{y}) {{\textbf{{{node.tag}}}}};"
    left = MARGIN + RADIUS
    for role, meaning in ROLES.items() if scene.has_roles else ():
        yield rf"\node[{role}] at ({left:.1f},{figure.key_y - 4:.1f}) {{}};"
        yield rf"\node[legend] at ({left + 13:.1f},{figure.key_y:.1f}) {{{meaning}}};"
        left += 0.8 * text_width(meaning) + 30
    for text, y in figure.legend:
        yield rf"\node[legend] at ({MARGIN},{y:.1f}) {{{escaped(text)}}};"


def _word(word: Word) -> str:
    text = escaped(word.text)
    signed = {
        "+": rf"\textcolor{{blue!70!black}}{{{text}$^{{+}}$}}",
        "-": rf"\textcolor{{red!70!black}}{{\textsl{{{text}}}$^{{-}}$}}",
    }
    return signed.get(word.sign, text)
