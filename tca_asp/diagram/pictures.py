"""Line diagrams in every picture format."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import (
    TcaError,
    TimeLimit,
    TooLarge,
    check_choice,
    checks_flags,
    counted,
    optional_module,
)
from tca_asp.base.limits import LISTING
from tca_asp.base.message import Message
from tca_asp.base.processes import call_within
from tca_asp.bits.sets import Floats
from tca_asp.concepts.lattice import Lattice, build_lattice
from tca_asp.data.context import Data
from tca_asp.diagram.converters import image
from tca_asp.diagram.explorer import diagram_html
from tca_asp.diagram.figure import Figure
from tca_asp.diagram.graphs import diagram_dot, diagram_graphml
from tca_asp.diagram.layout import REFINING_SHARE, STYLES, Layout
from tca_asp.diagram.saved_layout import read_layout
from tca_asp.diagram.scene import Look, scene_of
from tca_asp.diagram.svg import diagram_svg
from tca_asp.diagram.tikz import diagram_tikz
from tca_asp.files.output import binary_file, refuse_overwrite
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
        self, lattice: Lattice, look: Look, layout: PathName | None, deadline: Deadline
    ) -> None:
        self._asked, self._look, self._layout = lattice, look, layout
        self._saved = None
        if layout is not None and layout not in STYLES:
            if not Path(layout).suffix and not Path(layout).exists():
                check_choice(str(layout), "layout", (*STYLES, "FILE.json"))
            self._saved = read_layout(layout, lattice)
        self._figure: Figure | None = None
        self._shortcuts: dict[str, None] = {}
        if deadline.remaining is not None:
            lattice = _largest(lattice, max(MOST_NODES, int(deadline.remaining * _NODES_A_SECOND)))
        try:
            self._scene = scene_of(
                lattice, look, deadline.share(REFINING_SHARE), _last(lattice, deadline)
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

    @property
    def positions(self) -> Floats:
        """One row `(x, y)` for each concept of `lattice`, in the SVG's pixels, with y down."""
        return self._in_time(self._placed).points.copy()

    def __repr__(self) -> str:
        return f"<Picture: {counted(len(self.lattice), 'concept')} to save(path)>"

    def text(self, format: str = "svg") -> str:
        """The diagram as `svg`, `html`, `tikz`, `dot` or `graphml`."""
        check_choice(format, "format", (*_PLACED, *_UNPLACED))
        return self._in_time(partial(self._text, format))

    def save(self, path: PathName, format: str | None = None) -> None:
        """Write the diagram in the format of the suffix. `.png` and `.pdf` need the `images` extra."""
        name = format or format_for(path, PICTURES)
        check_choice(name, "format", PICTURES)
        refuse_empty_partial(self.lattice, path)
        if self._layout is not None and self._saved is not None:
            refuse_overwrite(path, self._layout)
        if name in ("png", "pdf"):
            optional_module("vl_convert", "images")
            content = self._in_time(partial(self._image, name))
        else:
            content = self.text(name).encode()
        with binary_file(path) as file:
            file.write(content)

    def _in_time(self, write: Callable[[Deadline], T]) -> T:
        deadline = Deadline(self._seconds)
        try:
            return write(deadline)
        except TimeLimit:
            self._shrink()
            return write(deadline)

    def _shrink(self) -> None:
        part = _largest(self._asked, _FEW_NODES)
        self._scene = scene_of(part, self._look, Deadline(0), Deadline())
        self._figure, self._shortcuts = None, {}

    def _text(self, format: str, deadline: Deadline) -> str:
        last = _last(self.lattice, deadline)
        if format in _UNPLACED:
            if self._layout is not None:
                raise TcaError(Message("{} holds no positions, so leave out {layout}", format))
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
        return call_within(last, partial(image, svg, format, scale), "drawing")

    def _placed(self, deadline: Deadline) -> Figure:
        if len(self._asked) > MOST_NODES:
            raise TooLarge(_TOO_LARGE)
        if self._figure is None:
            layout = Layout(deadline, str(self._layout) if self._layout in STYLES else None)
            source = layout if self._saved is None else self._saved
            last = _last(self.lattice, deadline)
            self._figure = Figure(self._scene, source, deadline.overtime(), last)
            if layout.hurried:
                self._shortcuts[
                    "time ran short: the layout is rough, and edges may pass through nodes"
                ] = None
            if self._figure.hurried:
                self._shortcuts["time ran short: labels may lie on edges"] = None
        return self._figure

    def _repr_svg_(self) -> str:
        return self.text()


def _last(lattice: Lattice, deadline: Deadline) -> Deadline:
    """When to give up on drawing all these concepts. A few are always drawn."""
    return deadline.overtime() if len(lattice) > _FEW_NODES else Deadline()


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


@checks_flags
def draw(
    lattice: Lattice,
    *,
    labels: str | None = None,
    highlight: str | None = None,
    notation: str = "plain",
    layout: PathName | None = None,
    legend: bool = True,
    black_and_white: bool = False,
    captions: bool = False,
    title: str | None = None,
    timeout: float | None = None,
) -> Picture:
    """The line diagram of a lattice.

    Args:
        lattice: What to draw.
        labels: `reduced`, `full`, `counts` or `support`.
        highlight: An implication such as `a -> b`, to show why it holds or fails. On an AE
            lattice its names are objects.
        notation: `paper` labels each node `({1}, ({b, d}, {a, c}))`, and `short` `(1, (bd, ac))`.
        layout: `additive`, `layered`, or a layout file that the HTML page saved. By default a
            small diagram is additive and a large one layered.
        legend: Whether to say how to read the diagram. A part says that it is one in any case.
        black_and_white: Whether to do without colour.
        captions: Whether to write `C1`, `C2`, ... at the nodes, in the lattice's order.
        title: The heading of the HTML page, after which it also names the files that it saves.
        timeout: The seconds for this call and one `text` or `save` together. When they run short
            the layout is rougher, and at worst only the largest concepts are drawn; see the
            picture's `notes` and `lattice`.

    >>> from tca_asp import read_context
    >>> draw(build_lattice(read_context("example:mixed"))).text("svg")[:4]
    '<svg'
    """
    if not isinstance(lattice, Lattice):
        raise TcaError("only a lattice can be drawn; make one with build_lattice")
    spelling = Notation.of(notation, "notation")
    look = Look(labels, highlight, spelling, legend, black_and_white, captions, title)
    return Picture(lattice, look, layout, Deadline(timeout))


def drawable_lattice(data: Data, kind: str | None, format: str, query: dict[str, Any]) -> Lattice:
    """The lattice of a query, refused as soon as it is too large for the format."""
    if format in _UNPLACED:
        return build_lattice(data, kind, cap=LISTING, **query)
    query["limit"] = min(query.get("limit") or MOST_NODES + 1, MOST_NODES + 1)
    lattice = build_lattice(data, kind, **query)
    if len(lattice) > MOST_NODES:
        raise TooLarge(_TOO_LARGE)
    return lattice
