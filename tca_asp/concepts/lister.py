"""Concepts through the closed-set lister, in independent units of work."""

from collections.abc import Iterator

import numpy as np

from tca_asp.concepts.packing import Packing, Stored
from tca_asp.concepts.refined import are_central, merged_intents
from tca_asp.data.bits import Ints, Words, from_ints, mask_of, sizes
from tca_asp.data.deadline import Deadline
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.data.listing import Batch
from tca_asp.kernels.closed_sets import ClosedSets, Unit, few_closed_sets
from tca_asp.kernels.threads import merged


class ConceptLister:
    """The concepts with some support whose intents hold the `required` items. It can be pickled."""

    def __init__(self, packing: Packing, required: list[int], min_support: int) -> None:
        self.packing = packing
        self._base = packing
        if packing.kind is Kind.MERGED:
            self._base = Packing(packing.context, Kind.AE, Stored.INTENT)
        matrix = self._base.matrix
        holders = np.flatnonzero(matrix[:, required].all(axis=1))
        matrix = matrix[holders] if required else matrix
        if packing.side is Stored.EXTENT:
            self._sets = ClosedSets(matrix.T, holders, packing.items)
        else:
            items = matrix.shape[1]
            least = max(min_support, 1) if packing.kind is Kind.CENTRAL else min_support
            self._sets = ClosedSets(matrix, np.arange(items), items, min(least, len(matrix) + 1))

    def units(self) -> list[Unit]:
        return self._sets.units()

    def batches(self, jobs: int, deadline: Deadline, *, counting: bool = False) -> Iterator[Batch]:
        """All concepts, on `jobs` threads."""
        if jobs == 1:
            return self.unit_batches(Unit(), deadline, counting=counting)
        return merged(
            lambda unit: self.unit_batches(unit, deadline, counting=counting), self.units(), jobs
        )

    def unit_batches(
        self, unit: Unit, deadline: Deadline, *, counting: bool = False
    ) -> Iterator[Batch]:
        """Keys and supports. When `counting`, only the length of a batch has meaning."""
        plain = self.packing.kind in LATTICE_KINDS
        for keys, supports in self._sets.batches(unit, deadline, counting=counting and plain):
            if plain:
                yield (
                    keys,
                    sizes(keys)
                    if self.packing.side is Stored.EXTENT and not counting
                    else supports,
                )
            else:
                yield from (
                    self._refined(keys[part], supports[part])
                    for part in self._base.chunks(len(keys))
                )

    def count(self, unit: Unit, deadline: Deadline) -> int:
        return sum(len(keys) for keys, _ in self.unit_batches(unit, deadline, counting=True))

    def _refined(self, keys: Words, supports: Ints) -> Batch:
        if self.packing.kind is Kind.CENTRAL:
            central = are_central(self.packing, keys)[1]
            return keys[central], supports[central]
        keys, origins = merged_intents(self._base, keys)
        return keys, supports[origins]


def tiny_listing(packing: Packing, required: list[int], min_support: int, counting: bool) -> Batch:
    """The concepts that a `ConceptLister` gives, for a matrix too small to be worth starting one."""
    closed = few_closed_sets(
        packing.holders, packing.extent(mask_of(required)), 1 << packing.matrix.size
    )
    found = [extent for extent in closed or () if extent.bit_count() >= min_support]
    extents = from_ints(found, packing.extent_items)
    return (extents, extents) if counting else (packing.keys_of(extents), sizes(extents))
