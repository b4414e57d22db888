"""Concepts through the closed-set lister, in independent units of work.

The side that a key holds gives the lister's columns, and the other side its rows. What a query
requires narrows the matrix, what it bounds prunes the search, and the rest is filtered out.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from tca_asp.concepts.bounds import Bounds
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.concepts.refined import are_central, merged_intents
from tca_asp.data.bits import Flags, Ints, Words, from_ints, mask_of, not_empty, pack, sizes
from tca_asp.data.deadline import Deadline
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.data.listing import Batch
from tca_asp.data.sparse import Matrix, columns_shared, dense, rows_holding, submatrix
from tca_asp.kernels.closed_sets import ClosedSets, Floor, Pruning, Unit, few_closed_sets
from tca_asp.kernels.threads import merged


class ConceptLister:
    """The concepts within some bounds. It can be pickled."""

    def __init__(self, packing: Packing, bounds: Bounds) -> None:
        self.packing, self._base = packing, packing
        if packing.kind is Kind.MERGED:
            self._base = Packing(packing.context, Kind.AE, Stored.INTENT)
        self._by_extent = packing.side is Stored.EXTENT
        sides = bounds.extent, bounds.intent
        self._own, self._other = sides if self._by_extent else sides[::-1]
        matrix = packing.key_matrix
        self._forbidden_lines = dense(submatrix(matrix, np.array(self._other.forbidden, int)))
        if packing.kind is Kind.MERGED:
            matrix = packing.matrix[:, : self._base.items]
        self._sets = self._closed_sets(matrix)

    def _closed_sets(self, matrix: Matrix) -> ClosedSets | None:
        """None if what is required of the two sides cannot both be had."""
        from tca_asp.kernels.projections import closed_sets_of  # Small jobs never need it.

        own, other, kind = self._own, self._other, self.packing.kind
        count = matrix.shape[1]
        carried = self.packing.context.decisions if kind is Kind.CENTRAL else np.zeros(count, bool)
        narrowing = [item for item in own.required if item < count and not carried[item]]
        rows, columns = rows_holding(matrix, narrowing), columns_shared(matrix, other.required)
        if other.required and not np.isin(other.required, rows).all():
            return None
        positive_rows = rows < len(matrix) // 2 if other.has_part_bounds else None
        matrix = submatrix(matrix, rows if narrowing else None, columns if other.required else None)
        least_sizes = []
        if kind is not Kind.MERGED:  # Its keys have more items than the sets that are listed.
            positive = columns < count // 2
            least_sizes = [*zip((positive, ~positive), own.least_of_parts)]
        pruning = Pruning(
            min_support=max(other.least, int(kind is Kind.CENTRAL)),
            min_size=0 if kind is Kind.MERGED else own.least,
            max_size=own.most,
            least_sizes=[(part, least) for part, least in least_sizes if least],
            barred=np.isin(columns, own.forbidden),
            carried=carried[columns],
        )
        return closed_sets_of(matrix, columns, self._base.keys, pruning, positive_rows)

    @property
    def is_exact(self) -> bool:
        """Whether the closed sets are the concepts wanted, with nothing to filter out."""
        own, other = self._own, self._other
        unbounded = own.most is None and other.most is None and not own.least
        signed = own.has_part_bounds or other.has_part_bounds
        plain = self.packing.kind in LATTICE_KINDS and not (own.forbidden or other.forbidden)
        return unbounded and plain and not signed

    def units(self) -> list[Unit]:
        return [Unit()] if self._sets is None else self._sets.units()

    def batches(
        self, jobs: int, deadline: Deadline, *, counting: bool = False, floor: Floor | None = None
    ) -> Iterator[Batch]:
        """All concepts, on `jobs` threads."""

        def of_unit(unit: Unit) -> Iterator[Batch]:
            return self.unit_batches(unit, deadline, counting=counting, floor=floor)

        return of_unit(Unit()) if jobs == 1 else merged(of_unit, self.units(), jobs)

    def unit_batches(
        self, unit: Unit, deadline: Deadline, *, counting: bool = False, floor: Floor | None = None
    ) -> Iterator[Batch]:
        """Keys, supports and the sizes of intents. When `counting`, only their number has meaning.

        The caller may raise the `floor` between two batches; those below it may then be left out.
        """
        if self._sets is None:
            return
        is_exact = self.is_exact
        batches = self._sets.batches(unit, deadline, counting and is_exact, floor)
        for keys, rows, *_ in batches if is_exact else self._filtered(batches, deadline):
            if counting or not self._by_extent:
                yield keys, rows
            else:
                yield keys, self.packing.keys.sizes(keys), rows

    def count(self, unit: Unit, deadline: Deadline) -> int:
        return sum(len(batch[0]) for batch in self.unit_batches(unit, deadline, counting=True))

    def _filtered(
        self, batches: Iterable[tuple[Words, Ints, Ints | None]], deadline: Deadline
    ) -> Iterator[tuple[Words, Ints]]:
        """A refinement unfolds extents, so it goes by chunks, which also let a limit end it."""
        for keys, rows, positives in batches:
            refined = self.packing.kind not in LATTICE_KINDS and len(keys)
            for part in self.packing.chunks(len(keys)) if refined else [slice(None)]:
                yield self._selected(
                    keys[part], rows[part], None if positives is None else positives[part]
                )
                deadline.check()

    def _selected(self, keys: Words, rows: Ints, positives: Ints | None) -> tuple[Words, Ints]:
        own, kind, items = self._own, self.packing.kind, self.packing.items
        if not (admitted := self._other.admits_sizes(rows, positives)).all():
            keys, rows = keys.compress(admitted, axis=0), rows[admitted]
        if kind is Kind.MERGED:
            keys, origins = merged_intents(self._base, keys)
            rows = rows[origins]
        form, admitted = self.packing.keys, np.ones(len(keys), bool)
        if own.forbidden:
            admitted &= ~form.meet(keys, np.isin(np.arange(items), own.forbidden))
        if own.least or own.most is not None or own.has_part_bounds:
            positive = from_ints([(1 << items // 2) - 1], items)
            parts = sizes(keys & positive) if own.has_part_bounds else None
            admitted &= own.admits_sizes(form.sizes(keys), parts)
        if own.required and kind not in LATTICE_KINDS:
            admitted &= ~not_empty(~keys & from_ints([mask_of(own.required)], items))
        for line in self._forbidden_lines:
            admitted &= form.meet(keys, ~line)
        if kind is Kind.CENTRAL:
            admitted[admitted] = self._are_central(keys.compress(admitted, axis=0))
        return keys.compress(admitted, axis=0), rows[admitted]

    def _are_central(self, keys: Words) -> Flags:
        """Decisions join these intents only if the conditions imply them, unless a `*` may match."""
        context = self.packing.context
        if context.count_unknown().any() or not context.decisions.any():
            return are_central(self.packing, keys)[1]
        deciding = pack(context.decisions)
        return not_empty(keys & deciding) & not_empty(keys & ~deciding)


def tiny_listing(packing: Packing, bounds: Bounds, counting: bool) -> Batch:
    """The concepts with some attributes and support, of a matrix too small to start a lister for."""
    start = packing.extent(mask_of(bounds.intent.required))
    closed = few_closed_sets(packing.holders, start, 1 << min(packing.matrix.shape))
    found = [extent for extent in closed or () if extent.bit_count() >= bounds.extent.least]
    extents = from_ints(found, packing.extent_items)
    return (extents, extents) if counting else (packing.keys_of(extents), sizes(extents))
