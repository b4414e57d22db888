"""Concepts as packed bits, named only when they are looked at."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tca_asp.bits.derivation import Derivation
from tca_asp.bits.set_keys import BitKeys, Keys, shortest_keys
from tca_asp.bits.sets import Flags, Ints, Words, chunks, pack, sizes, unpack, word_count
from tca_asp.bits.sparse import Matrix, Sparse
from tca_asp.concepts.sides import Shape
from tca_asp.data.context import Context
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.names.names import Signed
from tca_asp.names.parts import Parts


class Stored(Enum):
    """The side of a concept that its key holds."""

    EXTENT = auto()
    INTENT = auto()
    BOTH = auto()
    """For a variant, whose sides need not follow from each other."""


class CentralIntent(NamedTuple):
    conditions: tuple[str, ...]
    decisions: tuple[str, ...]


Side = tuple[str, ...] | Signed | CentralIntent | Parts


class Packing(Derivation):
    """How the concepts of a kind are stored: by default as the bits of their narrower side."""

    def __init__(self, context: Context, kind: Kind | Shape, side: Stored | None = None) -> None:
        self.context, self.shape = context, kind if isinstance(kind, Shape) else Shape.of_kind(kind)
        self.kind = kind = self.shape.kind or Kind.CLASSICAL
        if self.shape.kind:
            super().__init__(context.stored_incidence(kind))
        else:  # Only its size, and how common each item is, are of use.
            repeats = len(self.shape.extent_parts), len(self.shape.intent_parts)
            super().__init__(np.tile(context.has, repeats))
        narrow_extent = self.extent_items < self.intent_items and kind in LATTICE_KINDS
        self.side = side or (Stored.EXTENT if narrow_extent else Stored.INTENT)
        self.items: int = {
            Stored.EXTENT: self.extent_items,
            Stored.INTENT: self.intent_items,
            Stored.BOTH: self.extent_items + self.intent_items,
        }[self.side]
        self.keys: Keys = BitKeys(self.items)

    @property
    def words(self) -> int:
        return self.keys.words

    @property
    def key_matrix(self) -> Matrix:
        """The matrix whose columns are the items of keys."""
        return self.cells.T if self.side is Stored.EXTENT else self.cells

    def shorten_keys(self, min_support: int) -> None:
        """Let keys be lists if that saves memory. Only the lister makes those, not the solver."""
        if isinstance(rows := self.key_matrix, Sparse):
            self.keys = shortest_keys(rows, min_support if self.side is Stored.INTENT else 0)

    def extents(self, keys: Words) -> Words:
        if self.side is Stored.BOTH:
            return pack(unpack(keys, self.extent_items))
        sets = self.keys.sets(keys)
        return sets if self.side is Stored.EXTENT else self.extents_of(sets)

    def intents(self, keys: Words) -> Words:
        if self.side is Stored.BOTH:
            return pack(unpack(keys, self.items)[:, self.extent_items :])
        sets = self.keys.sets(keys)
        return sets if self.side is Stored.INTENT else self.intents_of(sets)

    def intent_sizes(self, keys: Words) -> Ints:
        if self.side is Stored.INTENT:
            return self.keys.sizes(keys)
        return self._sizes(self.intents, keys)

    @property
    def ordering_items(self) -> int:
        """How many of an extent's items, from the first, give its support and its order."""
        return len(self.shape.ordering_parts) * len(self.context)

    def ordering(self, keys: Words) -> Words:
        """The extents, without any further parts that a variant shows beside them."""
        if self.side is Stored.BOTH:
            return pack(unpack(keys, self.ordering_items))
        return self.extents(keys)

    def keys_of(self, extents: Words) -> Words:
        """The keys of the concepts with these closed extents."""
        return self.keys.of_sets(
            extents if self.side is Stored.EXTENT else self.intents_of(extents)
        )

    def chunks(self, count: int) -> Iterator[slice]:
        return chunks(count, word_count(self.extent_items + self.intent_items))

    def supports(self, keys: Words) -> Ints:
        return self._sizes(self.ordering, keys)

    def _sizes(self, side_of: Callable[[Words], Words], keys: Words) -> Ints:
        parts = [sizes(side_of(keys[part])) for part in self.chunks(len(keys))]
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
        return self._named(self._names[0], bits, self.shape.extent_parts)

    def intent_names(self, bits: bytes) -> Side:
        names = self._names[1]
        if self.kind is not Kind.CENTRAL:
            return self._named(names, bits, self.shape.intent_parts)
        flags, decisions = _flags(bits, len(names)), self.context.decisions
        return CentralIntent(tuple(names[flags & ~decisions]), tuple(names[flags & decisions]))

    def _named(self, names: NDArray[Any], bits: bytes, parts: tuple[str, ...]) -> Side:
        flags = _flags(bits, len(parts) * len(names))
        if len(parts) == 1:
            return tuple(names[flags].tolist())
        each = [tuple(names[chosen].tolist()) for chosen in flags.reshape(len(parts), len(names))]
        return Signed(*each) if self.shape.kind else Parts(dict(zip(parts, each)))


def _flags(bits: bytes, count: int) -> Flags:
    return np.unpackbits(np.frombuffer(bits, np.uint8), count=count, bitorder="little").view(bool)


class Concept:
    """An extent and an intent. A three-way side is a `Signed`, and a variant's side of several parts
    a `Parts`; any other is a tuple of names."""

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

    @property
    def parts(self) -> dict[str, tuple[str, ...]]:
        """The names that each predicate of the encoding holds."""
        shape = self._packing.shape
        sides = [(shape.extent_parts, self.extent), (shape.intent_parts, self.intent)]
        found: dict[str, Any] = {}
        for parts, side in sides:
            whole = (*side.conditions, *side.decisions) if isinstance(side, CentralIntent) else side
            found.update(zip(parts, [whole] if len(parts) == 1 else side))
        return found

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
