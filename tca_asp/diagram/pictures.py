"""Line diagrams in every picture format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from tca_asp.concepts.lattice import Lattice, build_lattice
from tca_asp.data.context import Data
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, TimeLimit, TooLarge, check_choice, optional_module
from tca_asp.data.limits import LISTING
from tca_asp.data.message import Message
from tca_asp.diagram.explorer import diagram_html
from tca_asp.diagram.figure import Figure
from tca_asp.diagram.foreign import image, within
from tca_asp.diagram.graphs import diagram_dot, diagram_graphml
from tca_asp.diagram.layout import Layout
from tca_asp.diagram.pace import halved, with_grace
from tca_asp.diagram.scene import scene_of
from tca_asp.diagram.svg import diagram_svg
from tca_asp.diagram.tikz import diagram_tikz
from tca_asp.files.output import binary_file
from tca_asp.files.source import PathName
from tca_asp.output.formats import PICTURES, format_for, refuse_empty_partial
from tca_asp.output.notation import Notation

T = TypeVar("T")
MOST_NODES = 1_000
_LARGEST_IMAGE_PIXELS = 8_000
_FEW_NODES = 30
"""So many concepts are drawn in a moment, in any format."""
_NODES_A_SECOND, _PIXELS_A_SECOND = 5_000, 4_000_000
"""Cautious rates of labelling and of painting, which say how much to attempt in the time left."""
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

    def __init__(
        self,
        lattice: Lattice,
        labels: str | None,
        highlight: str | None,
        deadline: Deadline,
        notation: Notation,
    ) -> None:
        self._asked, self._labels, self._highlight = lattice, labels, highlight
        self._notation = notation
        self._figure: Figure | None = None
        self._shortcuts: dict[str, None] = {}
        if deadline.remaining is not None:
            lattice = _largest(lattice, max(MOST_NODES, int(deadline.remaining * _NODES_A_SECOND)))
        try:
            self._scene = scene_of(
                lattice, labels, highlight, halved(deadline), _last(lattice, deadline), notation
            )
        except TimeLimit:
            self._shrink()
        self._seconds = deadline.remaining

    @property
    def lattice(self) -> Lattice:
        """What is drawn: if time ran out, only the largest concepts, marked incomplete."""
        return self._scene.lattice

    @property
    def notes(self) -> tuple[str, ...]:
        """What else there was no time for."""
        return (*self._scene.notes, *self._shortcuts)

    def text(self, format: str = "svg") -> str:
        """The diagram as `svg`, `html`, `tikz`, `dot` or `graphml`."""
        check_choice(format, "format", (*_PLACED, *_UNPLACED))
        return self._in_time(self._text, format)

    def save(self, path: PathName, format: str | None = None) -> None:
        """Write the diagram in the format of the suffix. `.png` and `.pdf` need the `images` extra."""
        name = format or format_for(path, PICTURES)
        check_choice(name, "format", PICTURES)
        refuse_empty_partial(self.lattice, path)
        if name in ("png", "pdf"):
            optional_module("vl_convert", "images")
            content = self._in_time(self._image, name)
        else:
            content = self.text(name).encode()
        with binary_file(path) as file:
            file.write(content)

    def _in_time(self, write: Callable[[str, Deadline], T], format: str) -> T:
        deadline = Deadline(self._seconds)
        try:
            return write(format, deadline)
        except TimeLimit:
            self._shrink()
            return write(format, deadline)

    def _shrink(self) -> None:
        part = _largest(self._asked, _FEW_NODES)
        self._scene = scene_of(
            part, self._labels, self._highlight, Deadline(0), Deadline(), self._notation
        )
        self._figure, self._shortcuts = None, {}

    def _text(self, format: str, deadline: Deadline) -> str:
        last = _last(self.lattice, deadline)
        if format in _UNPLACED:
            return _UNPLACED[format](self._scene, last)
        return _PLACED[format](self._placed(deadline), last)

    def _image(self, format: str, deadline: Deadline) -> bytes:
        figure, last = self._placed(deadline), _last(self.lattice, deadline)
        svg = diagram_svg(figure, last)
        scale = min(3, _LARGEST_IMAGE_PIXELS / max(figure.width, figure.height))
        if format == "png" and deadline.remaining is not None:
            pixels = deadline.remaining * _PIXELS_A_SECOND
            affordable = max(1, (pixels / (figure.width * figure.height)) ** 0.5)
            if affordable < scale:
                scale = affordable
                self._shortcuts["time ran short: the image has a lower resolution"] = None
        return within(last, partial(image, svg, format, scale))

    def _placed(self, deadline: Deadline) -> Figure:
        if len(self._asked) > MOST_NODES:
            raise TooLarge(_TOO_LARGE)
        if self._figure is None:
            layout = Layout(deadline)
            self._figure = Figure(self._scene, layout, _last(self.lattice, deadline))
            if layout.hurried:
                self._shortcuts[
                    "time ran short: the layout is rough, and edges may pass through nodes"
                ] = None
        return self._figure

    def _repr_svg_(self) -> str:
        return self.text()


def _last(lattice: Lattice, deadline: Deadline) -> Deadline:
    """When to give up on drawing all these concepts. A few are always drawn."""
    return with_grace(deadline) if len(lattice) > _FEW_NODES else Deadline()


def _largest(lattice: Lattice, count: int) -> Lattice:
    if len(lattice) <= count:
        return lattice
    note = f"time ran out: of {len(lattice):,} concepts, the {count:,} largest are drawn"
    return replace(
        lattice,
        keys=lattice.keys[:count],
        supports=lattice.supports[:count],
        edges=lattice.edges[(lattice.edges < count).all(axis=1)],
        whole=False,
        stopped="timeout",
        notes=(*lattice.notes, note),
    )


def draw(
    lattice: Lattice,
    *,
    labels: str | None = None,
    highlight: str | None = None,
    notation: str = "plain",
    timeout: float | None = None,
) -> Picture:
    """The line diagram of a lattice.

    Args:
        lattice: What to draw.
        labels: `reduced`, `full`, `counts` or `support`.
        highlight: An implication such as `a -> b`, to show why it holds or fails. On an AE
            lattice its names are objects.
        notation: `paper` labels each node `({1}, ({b, d}, {a, c}))`, and `short` `(1, (bd, ac))`.
        timeout: The seconds for this call and one `text` or `save` together. When they run short
            the layout is rougher, and at worst only the largest concepts are drawn; see the
            picture's `notes` and `lattice`.

    >>> from tca_asp import read_context
    >>> draw(build_lattice(read_context("example:mixed"))).text("svg")[:4]
    '<svg'
    """
    if not isinstance(lattice, Lattice):
        raise TcaError("only a lattice can be drawn; make one with build_lattice")
    return Picture(lattice, labels, highlight, Deadline(timeout), Notation.of(notation, "notation"))


def drawable_lattice(data: Data, kind: str | None, format: str, query: dict[str, Any]) -> Lattice:
    """The lattice of a query, refused as soon as it is too large for the format."""
    if format in _UNPLACED:
        return build_lattice(data, kind, cap=LISTING, **query)
    query["limit"] = min(query.get("limit") or MOST_NODES + 1, MOST_NODES + 1)
    lattice = build_lattice(data, kind, **query)
    if len(lattice) > MOST_NODES:
        raise TooLarge(_TOO_LARGE)
    return lattice
