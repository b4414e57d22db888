"""Line diagrams for graph tools, which do their own layout: DOT and GraphML."""

from functools import partial

from tca_asp.base.deadline import Deadline
from tca_asp.base.processes import call_within
from tca_asp.diagram.converters import graphml
from tca_asp.diagram.scene import Scene, Word
from tca_asp.diagram.svg import FILLS, PATH_COLOURS
from tca_asp.output.text import phrase, printable

_FEW_EDGES = 5_000
"""networkx writes so many in about the time that a child process takes to start."""
_STROKES = {"premise": "dotted", "conclusion": "dashed", "proof": "solid"}


def diagram_dot(scene: Scene, deadline: Deadline) -> str:
    """Each node is a box with its attributes in the upper half and its objects in the lower."""

    def string(*lines: str) -> str:
        # Graphviz reads entities even in plain labels.
        plain = (
            line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines
        )
        return '"' + "\\n".join(plain) + '"'

    lines = ["digraph lattice {", "  rankdir=BT;", f"  label={string(*scene.legend)};"]
    lines += [
        '  node [shape=box, style="rounded,filled", height=0.2, width=0.2];',
        "  edge [dir=none];",
    ]
    for at, node in enumerate(scene.nodes):
        deadline.check()
        rows = [_joined(node.above), "—", _joined(node.below)] if node.above or node.below else []
        label = string(node.caption, *rows) if node.caption else string(*rows)
        settings = [f"label={label}", f'fillcolor="{FILLS[node.role]}"']
        if node.role in ("central", "rule"):
            settings.append("fontcolor=white")
        if node.role == "rule":
            settings.append("peripheries=2")
        if node.tag:
            settings += [f"xlabel={string(node.tag)}", "penwidth=3"]
        lines.append(f"  {at} [{', '.join(settings)}];")
    for lower, upper in scene.lattice.edges.tolist():
        deadline.check()
        kind = scene.paths.get((lower, upper))
        style = f" [{_marked(kind, scene.look.black_and_white)}, penwidth=3]" if kind else ""
        lines.append(f"  {lower} -> {upper}{style};")
    return "\n".join([*lines, "}\n"])


def diagram_graphml(scene: Scene, deadline: Deadline) -> str:
    lattice = scene.lattice
    nodes: list[dict[str, object]] = []
    about = {
        "kind": str(lattice.kind),
        "complete": lattice.complete,
        "legend": " ".join(scene.legend),
    }
    for concept, node in zip(lattice, scene.nodes):
        deadline.check()
        extent, intent = (printable(phrase(side)) for side in concept)
        sides = {"extent": extent, "intent": intent, "support": concept.support}
        labels = {"attributes": _joined(node.above), "objects": _joined(node.below)}
        if node.caption:
            labels["caption"] = node.caption
        nodes.append({**sides, "role": node.role, "tag": node.tag, **labels})
    call = partial(graphml, about, nodes, lattice.edges.tolist())
    return call() if len(lattice.edges) <= _FEW_EDGES else call_within(deadline, call, "drawing")


def _marked(kind: str, black_and_white: bool) -> str:
    return f"style={_STROKES[kind]}" if black_and_white else f'color="{PATH_COLOURS[kind]}"'


def _joined(words: list[Word]) -> str:
    return ", ".join(map(str, words))
