"""Minimal generators: the smallest descriptions of concepts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import check_natural
from tca_asp.base.fractions import Number, least_rows
from tca_asp.base.listing import Batch, Collector, Listing
from tca_asp.base.message import Message
from tca_asp.base.results import Items
from tca_asp.bits.sets import Ints, Words, from_ints, mask_of, sizes, sort_order, unpack
from tca_asp.concepts.free_sets import check_room, free_sets
from tca_asp.concepts.packing import Concept, Packing, Side, Stored
from tca_asp.data.context import Data, Literals, as_context
from tca_asp.data.kinds import Kind, lattice_kind
from tca_asp.kernels.hitting_sets import HittingSets, absorbed

_ABSORBING_EFFORT = 100_000_000
"""Comparisons of clauses that take some tenths of a second."""


class MinimalGenerator(NamedTuple):
    """Attributes that have a concept's extent, and of which none can be left out."""

    attributes: Side
    concept: Concept


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Generators(Items[MinimalGenerator]):
    """Minimal generators, shortest first. They are kept as bits, and named when looked at."""

    packing: Packing
    sets: Words
    supports: Ints

    @property
    def kind(self) -> Kind:
        return self.packing.kind

    def by_concept(self) -> dict[Concept, list[Side]]:
        """Each concept's generators; of a partial result, those that were found."""
        grouped: dict[Concept, list[Side]] = {}
        for attributes, concept in self:
            grouped.setdefault(concept, []).append(attributes)
        return grouped

    def __len__(self) -> int:
        return len(self.sets)

    def _items(self, part: slice) -> Iterable[MinimalGenerator]:
        packing, sets, supports = self.packing, self.sets[part], self.supports[part]
        for chunk in packing.chunks(len(sets)):
            intents = packing.intents_of(packing.extents_of(sets[chunk]))
            for bits, concept in zip(sets[chunk], packing.concepts(intents, supports[chunk])):
                yield MinimalGenerator(packing.intent_names(bits.tobytes()), concept)


def find_generators(
    data: Data,
    kind: Kind | str | None = None,
    *,
    intent: Literals | None = None,
    min_support: Number | None = None,
    max_size: int | None = None,
    cap: int | None = None,
    limit: int | None = None,
    timeout: float | None = None,
) -> Generators:
    """The minimal parts of each concept's intent that have the same extent, shortest first.

    No lattice is listed, so the short generators of a huge one are found quickly.

    Args:
        data: A context, or a decision table to scale.
        kind: `oe` (the default), `ae` or `classical`.
        intent: Only for the concept of attributes such as `"a, not b"`, whose intent is all that
            they imply.
        min_support: Only for concepts with an extent of at least this size, or this share of the
            objects, such as 0.05 or `"5%"`.
        max_size: Only generators of at most so many attributes.
        cap: Unless a `limit` is given, refuse more generators than this.
        limit, timeout: Stop after so many generators or seconds, with a result marked incomplete.

    >>> from tca_asp import read_context
    >>> found = find_generators(read_context("example:mixed"), intent="b, not d")
    >>> [str(generator.attributes) for generator in found]
    ['b, not d', 'not c, not d']
    """
    check_natural(max_size=max_size)
    context, kind, deadline = as_context(data), lattice_kind(kind), Deadline(timeout)
    least = least_rows(min_support, len(context))
    packing = Packing(context, kind, Stored.INTENT)
    ways_out = Message("use {max_size:N}, {min_support:N}, or {limit:N} (0 lifts the cap)")
    listing = Listing("minimal generators", ways_out, limit, cap)
    if intent is None:
        batches = free_sets(packing, least, max_size, deadline)
    else:
        given = from_ints([mask_of(context.intent_items(intent, kind))], packing.intent_items)
        batches = _of_extent(packing, packing.extents_of(given), least, max_size, deadline)
    sets, supports = _gathered(listing.bounded(batches), packing.words)
    order = sort_order(sets, packing.intent_items, sizes(sets))
    return Generators(
        packing=packing,
        sets=sets[order],
        supports=supports[order],
        notes=(context.note,),
        stopped=listing.stopped,
    )


def _of_extent(
    packing: Packing, extent: Words, min_support: int, max_size: int | None, deadline: Deadline
) -> Iterator[Batch]:
    """A generator holds, for each object outside the extent, an item of the intent that it lacks."""
    support, intent = int(sizes(extent)[0]), packing.intents_of(extent)
    if support < min_support:
        return
    outside = packing.rows[~unpack(extent[0], packing.extent_items)]
    clauses = absorbed(intent & ~outside, _ABSORBING_EFFORT, deadline)
    for sets in HittingSets(deadline).batches(clauses, intent, max_size):
        yield sets, np.full(len(sets), support)


def _gathered(batches: Iterable[Batch], words: int) -> tuple[Words, Ints]:
    all_sets, all_supports, total = Collector(np.uint64, words), Collector(np.int32), 0
    for sets, supports in batches:
        total += len(sets)
        check_room(total, words)
        all_sets.add(sets)
        all_supports.add(supports)
    return all_sets.array(), all_supports.array()
