"""The kinds of concept, each as the closed sets of one matrix, and concepts as packed bits."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tca_asp.data.bits import Flags, Ints, Words, chunks, intersect, pack, sizes, unpack, word_count
from tca_asp.data.context import Context, Data, as_context, as_table
from tca_asp.data.errors import TcaError
from tca_asp.data.names import Signed
from tca_asp.data.table import DecisionTable


class Kind(NamedTuple):
    """The predicates of an answer. A side with two has a positive and a negative part."""

    extent: tuple[str, ...]
    intent: tuple[str, ...]


KINDS = {
    "oe": Kind(("extent",), ("positive", "negative")),
    "ae": Kind(("positive", "negative"), ("intent",)),
    "classical": Kind(("extent",), ("intent",)),
    "merged": Kind(("positive", "negative"), ("intent", "contrary")),
    "central": Kind(("extent",), ("intent",)),
}
LATTICE_KINDS = ("oe", "ae", "classical")


class CentralIntent(NamedTuple):
    conditions: tuple[str, ...]
    decisions: tuple[str, ...]


Side = tuple[str, ...] | Signed | CentralIntent


def incidence(context: Context, kind: str) -> Flags:
    """Which items of an extent (rows) go with which items of an intent (columns)."""
    if kind == "oe":
        return np.hstack([context.has, context.lacks])
    if kind == "ae":
        return np.vstack([context.has, context.lacks])
    if kind == "merged":  # The contrary attributes follow from the extent and do not narrow it.
        matrix = incidence(context, "ae")
        return np.hstack([matrix, np.ones_like(matrix)])
    return context.has


def scaled_for(data: Data, kind: str) -> tuple[Context, DecisionTable | None]:
    """The context in which a kind's concepts live, and the table if every value was scaled."""
    scaled = isinstance(data, DecisionTable) or as_context(data).settled is not None
    decided = isinstance(data, DecisionTable) or as_context(data).decisions.any()
    if kind == "central" and (scaled or not decided):
        table = as_table(data)
        return Context.from_table(table, every_value=True), table
    if kind == "classical" and scaled and decided and getattr(data, "scale", None) is None:
        table = as_table(data)
        if any(column.schema.truth is None for column in (*table.conditions, *table.decisions)):
            return Context.from_table(table, every_value=True), table
    return as_context(data), None


class Packing:
    """How concepts are stored: a key holds one `side`, from which the other follows, or `both`."""

    def __init__(self, context: Context, kind: str, side: str | None = None) -> None:
        self.context, self.kind = context, kind
        self.matrix = incidence(context, kind)
        self.extent_items, self.intent_items = self.matrix.shape
        narrow_extent = self.extent_items < self.intent_items and kind in LATTICE_KINDS
        self.side = side or ("extent" if narrow_extent else "intent")
        self.items = self.extent_items * (self.side != "intent")
        self.items += self.intent_items * (self.side != "extent")
        self.words = word_count(self.items)

    @cached_property
    def rows(self) -> Words:
        return pack(self.matrix)

    @cached_property
    def columns(self) -> Words:
        return pack(self.matrix.T)

    def extents_of(self, intents: Words) -> Words:
        return intersect(intents, self.columns, self.extent_items)

    def intents_of(self, extents: Words) -> Words:
        return intersect(extents, self.rows, self.intent_items)

    def extents(self, keys: Words) -> Words:
        if self.side == "both":
            return pack(unpack(keys, self.extent_items))
        return keys if self.side == "extent" else self.extents_of(keys)

    def intents(self, keys: Words) -> Words:
        if self.side == "both":
            return pack(unpack(keys, self.items)[:, self.extent_items :])
        return keys if self.side == "intent" else self.intents_of(keys)

    def keys_of(self, extents: Words) -> Words:
        """The keys of the concepts with these closed extents."""
        return extents if self.side == "extent" else self.intents_of(extents)

    def chunks(self, count: int) -> Iterator[slice]:
        return chunks(count, word_count(self.extent_items + self.intent_items))

    def supports(self, keys: Words) -> Ints:
        parts = [sizes(self.extents(keys[part])) for part in self.chunks(len(keys))]
        return np.concatenate([np.zeros(0, np.int32), *parts])

    def concepts(self, keys: Words, supports: Ints) -> Iterator["Concept"]:
        for part in self.chunks(len(keys)):
            sides = self.extents(keys[part]), self.intents(keys[part]), supports[part].tolist()
            for extent, intent, support in zip(*sides):
                yield Concept(self, extent.tobytes(), intent.tobytes(), support)

    @cached_property
    def _names(self) -> tuple[NDArray[Any], NDArray[Any]]:
        return np.array(self.context.objects, object), np.array(self.context.attributes, object)

    def extent_names(self, bits: bytes) -> Side:
        return _named(self._names[0], bits, len(KINDS[self.kind].extent))

    def intent_names(self, bits: bytes) -> Side:
        names = self._names[1]
        if self.kind != "central":
            return _named(names, bits, len(KINDS[self.kind].intent))
        flags, decisions = _flags(bits, len(names)), self.context.decisions
        return CentralIntent(tuple(names[flags & ~decisions]), tuple(names[flags & decisions]))


def _flags(bits: bytes, count: int) -> Flags:
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=count, bitorder="little").view(bool)


def _named(names: NDArray[Any], bits: bytes, parts: int) -> Side:
    count = len(names)
    flags = _flags(bits, parts * count)
    if parts == 1:
        return tuple(names[flags].tolist())
    return Signed(tuple(names[flags[:count]].tolist()), tuple(names[flags[count:]].tolist()))


class Concept:
    """An extent and an intent. A three-way side is a `Signed`, any other a tuple of names."""

    __slots__ = ("_packing", "extent_bits", "intent_bits", "support")

    def __init__(self, packing: Packing, extent: bytes, intent: bytes, support: int) -> None:
        self._packing, self.extent_bits, self.intent_bits = packing, extent, intent
        self.support = support

    @property
    def extent(self) -> Side:
        return self._packing.extent_names(self.extent_bits)

    @property
    def intent(self) -> Side:
        return self._packing.intent_names(self.intent_bits)

    def __iter__(self) -> Iterator[Side]:
        return iter((self.extent, self.intent))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Concept):
            return NotImplemented
        same = (self.extent_bits, self.intent_bits) == (other.extent_bits, other.intent_bits)
        return same and (self._packing is other._packing or tuple(self) == tuple(other))

    def __hash__(self) -> int:
        return hash((self.extent_bits, self.intent_bits))

    def __repr__(self) -> str:
        return f"Concept(extent={self.extent!r}, intent={self.intent!r})"


def are_central(packing: Packing, intents: Words) -> tuple[Flags, Flags]:
    """Which classical intents with an object are comprehensive, and which of those central."""
    context = packing.context
    if not context.decisions.any():
        raise TcaError("central concepts need a decision: name one with --decision")
    deciding = pack(context.decisions)
    conditions, decisions = intents & ~deciding, intents & deciding
    comprehensive: Flags = (sizes(conditions) > 0) & (sizes(decisions) > 0)
    candidates = np.flatnonzero(comprehensive)
    may_have, central = pack((context.has | context.unknown).T), comprehensive.copy()
    for part in packing.chunks(len(candidates)):
        rows = candidates[part]
        matching = intersect(conditions[rows], may_have, len(context))
        central[rows] = ~(matching & ~packing.extents_of(decisions[rows])).any(axis=1)
    return comprehensive, central


def merged_intents(ae: Packing, intents: Words) -> tuple[Words, Ints]:
    """The merged intents that AE intents give, and which AE intent each came from."""
    context = ae.context
    opposite = pack(np.vstack([context.lacks, context.has]))
    having = pack(np.arange(ae.extent_items) < len(context))
    extents = ae.extents_of(intents)
    sides = extents & having, extents & ~having
    arises = [(ae.intents_of(side) == intents).all(axis=1) for side in sides]
    contrary = [intersect(side, opposite, ae.intent_items) for side in sides]
    arises[1] &= ~(arises[0] & (contrary[0] == contrary[1]).all(axis=1))
    origins = np.concatenate([np.flatnonzero(flags) for flags in arises])
    seconds = np.concatenate([bits[flags] for bits, flags in zip(contrary, arises)])
    halves = [unpack(half, ae.intent_items) for half in (intents[origins], seconds)]
    return pack(np.hstack(halves)), origins
