"""Concepts in their order: cover edges, meet and join, and the labels of a line diagram."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, checks_flags, counted
from tca_asp.base.fractions import Number
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Floats, Ints, Words, distinct, pack, unpack, word_count
from tca_asp.concepts.find import Concepts, collect
from tca_asp.concepts.order import FEW_SETS, Obstacle, OrderedSets, subset_covers
from tca_asp.concepts.packing import Concept, Side, Stored
from tca_asp.concepts.query import Measure, Query
from tca_asp.concepts.search import ConceptSearch
from tca_asp.data.context import Data, Literals
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.files.source import PathName
from tca_asp.kernels.neighbours import closed_set_covers
from tca_asp.names.names import NameList, Signed
from tca_asp.schema.options import given
from tca_asp.solvers.engines import Engine
from tca_asp.solvers.program_text import Constants

Node = TypeVar("Node", bound=int | Concept)
_SHARED_FIELDS = [field.name for field in fields(Concepts)]
_KEPT_ON_TIMEOUT = 2_000
"""So many concepts can be ordered in a moment, after time has run out."""


class Label(NamedTuple):
    """What a node has of its own: objects that no lower node has, and attributes that it does not inherit."""

    objects: Side
    attributes: Side


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Lattice(Concepts):
    """Concepts and their cover relation. A node is a position in the sequence, from the top."""

    edges: Ints
    """One row `[lower, upper]` for each cover, in rising order."""
    whole: bool
    """Whether these are all the concepts of their kind, rather than a selection."""

    def meet(self, *nodes: Node) -> Node:
        """The greatest concept below all the nodes, which are positions or concepts."""
        if self.packing.side is Stored.BOTH:
            return self._like(nodes, self._as_lattice().meet(self._positions(nodes)))
        extents = self.packing.extents(self._keys_at(nodes))
        everything = pack(np.ones(self.packing.extent_items, bool))
        return self._like(nodes, self.node_of(np.bitwise_and.reduce([everything, *extents])))

    def join(self, *nodes: Node) -> Node:
        """The least concept above all the nodes."""
        if self.packing.side is Stored.BOTH:
            return self._like(nodes, self._as_lattice().join(self._positions(nodes)))
        intents = self.packing.intents(self._keys_at(nodes))
        shared = np.bitwise_and.reduce([pack(np.ones(self.packing.intent_items, bool)), *intents])
        return self._like(nodes, self.node_of(self.packing.extents_of(shared[None])[0]))

    def is_below(self, lower: int | Concept, upper: int | Concept) -> bool:
        """Whether the first node's extent lies inside the second's."""
        extents = self.packing.ordering(self._keys_at((lower, upper)))
        return not (extents[0] & ~extents[1]).any()

    def node_of(self, extent: Words) -> int:
        """The position of the concept with this closed extent."""
        if self.kind not in LATTICE_KINDS:
            raise TcaError(f"{self.kind} concepts form an ordered set, which has no meet or join")
        if self.packing.side is Stored.BOTH:
            raise TcaError("implications are read off the stock lattices, not a variant's")
        key = self.packing.keys_of(extent[None])
        found = np.flatnonzero((self.keys == key).all(axis=1))
        if not len(found):
            raise TcaError("that concept is not in this selection of the lattice")
        return int(found[0])

    @property
    def is_lattice(self) -> bool:
        """Whether each two of these concepts have a meet and a join among them."""
        return len(self) > 0 and self.obstacle is None

    @cached_property
    def obstacle(self) -> Obstacle | None:
        """Two nodes that have no meet or no join, if there are such."""
        is_stock = self.kind in LATTICE_KINDS and self.packing.side is not Stored.BOTH
        return None if is_stock and self.whole else self._sets.obstacle(self.edges)

    @cached_property
    def stability(self) -> Floats:
        """For each concept, the share of its extent's subsets that have the same intent."""
        from tca_asp.concepts.stability import stabilities

        return stabilities(self, self.edges if self.whole else None)

    @cached_property
    def inheritance(self) -> str | None:
        """Whether a node also has the attributes of those above it (`down`), or of those below it
        (`up`). None if neither is so."""
        if self.packing.side is not Stored.BOTH:
            return "down"
        if self.packing.ordering_items < self.packing.extent_items:
            return None
        lower, upper = (self.packing.intents(self.keys)[ends] for ends in self.edges.T)
        if not (upper & ~lower).any():
            return "down"
        return None if (lower & ~upper).any() else "up"

    @cached_property
    def labels(self) -> list[Label]:
        """Each node's reduced label. Without an `inheritance`, it has all the node's attributes."""
        return list(self.iter_labels())

    def iter_labels(self) -> Iterator[Label]:
        """The `labels`, worked out as they are read."""
        packing, upwards, downwards = self.packing, self.edges, self.edges[:, ::-1]
        of_objects = upwards if packing.ordering_items == packing.extent_items else upwards[:0]
        of_attributes = {"down": downwards, "up": upwards, None: upwards[:0]}[self.inheritance]
        for part in packing.chunks(len(self)):
            extents = self._uninherited(packing.extents, part, of_objects)
            intents = self._uninherited(packing.intents, part, of_attributes)
            for extent, intent in zip(extents, intents):
                yield Label(
                    packing.extent_names(extent.tobytes()), packing.intent_names(intent.tobytes())
                )

    def to_networkx(self) -> Any:
        """A `DiGraph` with edges from lower to upper; nodes have extent, intent, support, label."""
        import networkx

        graph = networkx.DiGraph(
            kind=str(self.packing.shape.kind or "variant"), complete=self.complete
        )
        for node, (concept, label) in enumerate(zip(self, self.labels)):
            extent, intent = concept
            graph.add_node(node, extent=extent, intent=intent, support=concept.support, label=label)
        graph.add_edges_from(self.edges.tolist())
        return graph

    @cached_property
    def _sets(self) -> OrderedSets:
        return OrderedSets(_growing(self))

    def _uninherited(self, side_of: Callable[[Words], Words], part: slice, flow: Ints) -> Words:
        """One side of some nodes, less what they inherit along the pairs `[source, heir]`."""
        own = side_of(self.keys[part]).copy()
        flow = flow[(flow[:, 1] >= part.start) & (flow[:, 1] < part.stop)]
        flow = flow[flow[:, 1].argsort()]
        for piece in self.packing.chunks(len(flow)):
            heirs, starts = np.unique(flow[piece, 1], return_index=True)
            inherited = np.bitwise_or.reduceat(side_of(self.keys[flow[piece, 0]]), starts)
            own[heirs - part.start] &= ~inherited
        return own

    def _as_lattice(self) -> OrderedSets:
        if self.obstacle is not None:
            first, second, lack = self.obstacle
            raise TcaError(
                f"these concepts form no lattice: {caption(first)} and {caption(second)} have no {lack}"
            )
        if not self.complete or not len(self):
            raise TcaError("meets and joins need all of a variant's concepts")
        return self._sets

    def _positions(self, nodes: tuple[int | Concept, ...]) -> list[int]:
        return [self._position(node) for node in nodes]

    def _position(self, node: int | Concept) -> int:
        if not isinstance(node, Concept):
            if not isinstance(node, int | np.integer) or not -len(self) <= node < len(self):
                raise TcaError(
                    f"there is no node {node!r:.60} among {counted(len(self), 'concept')}; "
                    "give a concept, or its position from 0"
                )
            return int(node)
        extent = np.frombuffer(node.extent_bits, np.uint64)
        if self.packing.side is Stored.BOTH or self.kind not in LATTICE_KINDS:
            if node in self:
                return self.index(node)
        elif len(extent) == word_count(self.packing.extent_items):
            at = self.node_of(extent)
            if self[at] == node:
                return at
        raise TcaError("that concept is not among these")

    def _keys_at(self, nodes: tuple[int | Concept, ...]) -> Words:
        return self.keys[self._positions(nodes)]

    def _like(self, nodes: tuple[Node, ...], position: int) -> Node:
        return cast(Node, self[position] if nodes and isinstance(nodes[0], Concept) else position)


def caption(node: int) -> str:
    """What a reader sees a node called. Papers count from 1."""
    return f"C{node + 1}"


@checks_flags
def build_lattice(
    data: Data,
    kind: Kind | str | None = None,
    *,
    around: NameList | Signed | None = None,
    stability: bool = False,
    cap: int | None = None,
    with_attributes: Literals | None = None,
    without_attributes: Literals | None = None,
    with_objects: Literals | None = None,
    without_objects: Literals | None = None,
    min_support: Number | None = None,
    max_support: int | None = None,
    min_intent: int | None = None,
    max_intent: int | None = None,
    min_positive: int | None = None,
    min_negative: int | None = None,
    top: int | None = None,
    by: Measure | str | None = None,
    where: str | Iterable[str] | None = None,
    include: PathName | Iterable[PathName] | None = None,
    encoding: PathName | None = None,
    const: Constants | None = None,
    best: bool = False,
    engine: Engine | str = Engine.AUTO,
    jobs: int = 1,
    limit: int | None = None,
    timeout: float | None = None,
) -> Lattice:
    """The concepts of `find_concepts` with the cover edges among them.

    A concept covers another if its extent is larger and no concept lies between them.

    Args:
        data, kind, cap: As for `find_concepts`, and so are the other keywords.
        around: Only the concept that attributes such as `"a, not b"` generate, and its neighbours.
        stability: Work out `stability` now, within the timeout, and show it beside each concept.

    >>> from tca_asp import read_context
    >>> lattice = build_lattice(read_context("example:mixed"))
    >>> len(lattice), len(lattice.edges), lattice[lattice.meet(1, 2)].extent
    (11, 16, ('2', '3'))
    """
    search = ConceptSearch(data, kind, given(Query, locals()), cap)
    search.packing.shape.check_has_extent()
    lattice = _ordered(search) if around is None else _neighbourhood(search, around)
    if stability:
        from tca_asp.concepts.stability import stabilities

        try:
            values = stabilities(lattice, lattice.edges if lattice.whole else None, search.deadline)
        except TimeLimit:
            notes = (*lattice.notes, "time ran out before the stability was known")
            return replace(lattice, notes=notes, stopped="timeout")
        lattice = replace(lattice, measures=(*lattice.measures, "stability"))
        vars(lattice)["stability"] = values
    return lattice


def _ordered(search: ConceptSearch) -> Lattice:
    concepts = collect(search)
    selected = set(search.query.asked) - {"encoding", "const"}
    # Without ASP or a ranking, a query that selects two concepts selects all between them.
    convex = not search.needs_solver and not search.query.top and concepts.kind in LATTICE_KINDS
    try:
        if concepts.stopped != "timeout":
            edges = _covers(concepts, search.deadline, convex=convex and concepts.complete)
            return _lattice(concepts, edges, whole=concepts.complete and not selected)
    except TimeLimit:
        pass
    part = _selection(replace(concepts, stopped="timeout"), slice(_KEPT_ON_TIMEOUT))
    if len(part) < len(concepts):
        note = (
            f"time ran out: of {len(concepts):,} concepts found, the {len(part):,} largest are kept"
        )
        part = replace(part, notes=(*part.notes, note))
    return _lattice(part, _covers(part, Deadline(), convex=False), whole=False)


def _covers(concepts: Concepts, deadline: Deadline, *, convex: bool) -> Ints:
    packing, keys = concepts.packing, concepts.packing.keys.sets(concepts.keys)
    convex = convex and len(keys) > FEW_SETS and packing.cells.size <= limits.CELLS
    if convex and packing.side is Stored.EXTENT:
        return closed_set_covers(packing.matrix.T, keys, deadline)
    if convex:
        return closed_set_covers(packing.matrix, keys, deadline)[:, ::-1]
    if packing.side is Stored.INTENT:  # Intents have fewer items than their complements.
        return subset_covers(unpack(keys, packing.items), deadline)[:, ::-1]
    return subset_covers(_growing(concepts), deadline)


def _growing(concepts: Concepts) -> Flags:
    """Sets that grow as the concepts rise. Extents grow and intents shrink; a stock key settles both."""
    packing = concepts.packing
    flags = unpack(packing.keys.sets(concepts.keys), packing.items)
    if packing.side is not Stored.BOTH:
        return ~flags if packing.side is Stored.INTENT else flags
    extents, intents = np.hsplit(flags, [packing.extent_items])
    if concepts.kind is Kind.MERGED:
        return np.hstack([extents, ~intents])
    return extents[:, : packing.ordering_items]


def _lattice(concepts: Concepts, edges: Ints, *, whole: bool) -> Lattice:
    codes = np.sort(edges[:, 0].astype(np.int64) << 32 | edges[:, 1])
    ordered = np.ascontiguousarray(codes.view(np.int32).reshape(-1, 2)[:, ::-1])
    shared = {name: getattr(concepts, name) for name in _SHARED_FIELDS}
    return Lattice(**shared, edges=ordered, whole=whole)


def _selection(concepts: Concepts, nodes: Ints | slice) -> Concepts:
    return replace(concepts, keys=concepts.keys[nodes], supports=concepts.supports[nodes])


def _neighbourhood(search: ConceptSearch, around: NameList | Signed) -> Lattice:
    packing, query = search.packing, search.query
    if packing.kind not in LATTICE_KINDS or search.needs_solver or query.asked:
        raise TcaError(
            Message("{around} works on the stock oe, ae and classical concepts, with no query")
        )
    wanted = np.isin(
        np.arange(packing.intent_items), packing.context.intent_items(around, packing.kind)
    )
    centre = packing.extents_of(pack(wanted[None]))
    below = centre & packing.columns
    above = packing.extents_of(distinct(packing.intents_of(centre) & packing.rows))
    keys = distinct(packing.keys_of(np.concatenate([centre, below, above])))
    supports = packing.supports(keys)
    order = search.order(keys, supports)
    near = Concepts(
        packing=packing,
        keys=keys[order],
        supports=supports[order],
        engine="direct",
        table=search.table,
    )
    edges = _covers(near, search.deadline, convex=False)
    middle = _lattice(near, edges, whole=False).node_of(centre[0])
    nodes = np.unique([middle, *edges[(edges == middle).any(axis=1)].ravel()])
    part = replace(_selection(near, nodes), notes=tuple(search.listing.notes))
    return _lattice(part, _covers(part, search.deadline, convex=False), whole=False)
