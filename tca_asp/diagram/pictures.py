"""Line diagrams in every picture format."""

from functools import cached_property
from typing import Any

from tca_asp.concepts.lattice import Lattice, build_lattice
from tca_asp.data.context import Data
from tca_asp.data.errors import TcaError, TooLarge, check_choice, optional_module
from tca_asp.data.limits import LISTING
from tca_asp.data.message import Message
from tca_asp.diagram.explorer import diagram_html
from tca_asp.diagram.figure import Figure
from tca_asp.diagram.graphs import diagram_dot, diagram_graphml
from tca_asp.diagram.scene import Scene, scene_of
from tca_asp.diagram.svg import diagram_svg
from tca_asp.diagram.tikz import diagram_tikz
from tca_asp.files.output import binary_file
from tca_asp.files.source import PathName
from tca_asp.output.formats import PICTURES, format_for

MOST_NODES = 1_000
_LARGEST_IMAGE_PIXELS = 8_000
_UNPLACED = {"dot": diagram_dot, "graphml": diagram_graphml}
_PLACED = {"svg": diagram_svg, "tikz": diagram_tikz, "html": diagram_html}
_TOO_LARGE = Message(
    "more than {:,} concepts cannot be read as a picture; draw the largest with "
    "{top:30} (add {kind:classical} for what they have), or a neighbourhood with "
    "{around:'a, not b'}",
    MOST_NODES,
)


class Picture:
    """A line diagram. A notebook shows it."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def text(self, format: str = "svg") -> str:
        """The diagram as `svg`, `html`, `tikz`, `dot` or `graphml`."""
        check_choice(format, "format", (*_PLACED, *_UNPLACED))
        return (
            _UNPLACED[format](self._scene) if format in _UNPLACED else _PLACED[format](self._figure)
        )

    def save(self, path: PathName, format: str | None = None) -> None:
        """Write the diagram in the format of the suffix. `.png` and `.pdf` need the `images` extra."""
        name = format or format_for(path, PICTURES)
        check_choice(name, "format", PICTURES)
        if name in ("png", "pdf"):
            converter, figure = optional_module("vl_convert", "images"), self._figure
            scale = min(3, _LARGEST_IMAGE_PIXELS / max(figure.width, figure.height))
            svg = self.text()
            content = (
                converter.svg_to_png(svg, scale=scale)
                if name == "png"
                else converter.svg_to_pdf(svg)
            )
        else:
            content = self.text(name).encode()
        with binary_file(path) as file:
            file.write(content)

    @cached_property
    def _figure(self) -> Figure:
        if len(self._scene.nodes) > MOST_NODES:
            raise TooLarge(_TOO_LARGE)
        return Figure(self._scene)

    def _repr_svg_(self) -> str:
        return self.text()


def draw(lattice: Lattice, *, labels: str | None = None, highlight: str | None = None) -> Picture:
    """The line diagram of a lattice.

    Args:
        lattice: What to draw.
        labels: `reduced`, `full`, `counts` or `support`.
        highlight: An implication such as `a -> b`, to show why it holds or fails. On an AE
            lattice its names are objects.

    >>> from tca_asp import read_context
    >>> draw(build_lattice(read_context("example:mixed"))).text("svg")[:4]
    '<svg'
    """
    if not isinstance(lattice, Lattice):
        raise TcaError("only a lattice can be drawn; make one with build_lattice")
    return Picture(scene_of(lattice, labels, highlight))


def drawable_lattice(data: Data, kind: str | None, format: str, query: dict[str, Any]) -> Lattice:
    """The lattice of a query, refused as soon as it is too large for the format."""
    if format in _UNPLACED:
        return build_lattice(data, kind, cap=LISTING, **query)
    query["limit"] = min(query.get("limit") or MOST_NODES + 1, MOST_NODES + 1)
    lattice = build_lattice(data, kind, **query)
    if len(lattice) > MOST_NODES:
        raise TooLarge(_TOO_LARGE)
    return lattice
