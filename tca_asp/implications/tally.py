"""How many objects satisfy literals together. Sparse contexts stay sparse, also under negation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tca_asp.bits.sets import Flags, Ints, Words, chunks, pack, sizes
from tca_asp.bits.sparse import Sparse, column_counts
from tca_asp.data.context import Context

_CACHE_FACTOR = 8
"""A chunk so many times smaller than usual stays in the processor's cache."""


@dataclass(frozen=True)
class Tally:
    """Counts over some objects. A literal is a column of `cells`, or that column's complement."""

    cells: "_Bits | _Lists"
    sources: Ints
    """For each literal, its column."""
    inverted: Flags

    @staticmethod
    def of(context: Context) -> "Tally":
        """The literals are the attributes, and then their negations."""
        width, stored = context.shape[1], context.crosses.cells
        sources, inverted = np.tile(np.arange(width), 2), np.arange(2 * width) >= width
        gappy = np.flatnonzero(context.count_unknown())
        if context.is_sparse and not len(gappy):
            return Tally(_Lists(Sparse.of(stored)), sources, inverted)
        columns = pack(context.has.T)
        if len(gappy):  # An unknown cell satisfies neither literal, so each needs its own column.
            columns = np.vstack([columns, pack(context.lacks.T[gappy])])
            sources[width + gappy] = width + np.arange(len(gappy))
            inverted[width + gappy] = False
        return Tally(_Bits(columns, pack(np.ones(len(context), bool))), sources, inverted)

    @cached_property
    def totals(self) -> Ints:
        """For each literal, the number of objects that satisfy it."""
        counts = self.cells.counts()[self.sources].astype(np.int64)
        return np.where(self.inverted, len(self.cells) - counts, counts)

    def keeping(self, literals: Ints) -> "Tally":
        """The tally of only these literals, numbered in this order."""
        columns, sources = np.unique(self.sources[literals], return_inverse=True)
        return Tally(self.cells.keeping(columns), sources, self.inverted[literals])

    def within(self, literals: Ints) -> "Tally":
        """The tally of the objects that satisfy all these literals."""
        cells = self.cells.within(self.sources[literals], self.inverted[literals])
        return Tally(cells, self.sources, self.inverted)

    def joint(self, literals: Ints) -> Ints:
        """For each of these literals and every literal, the number of objects that satisfy both."""
        columns, places = np.unique(self.sources[literals], return_inverse=True)
        counts = self.cells.shared(columns)[places].take(self.sources, axis=1)
        # So far both are plain columns. Complement the second, and then the first.
        own, turned = self.totals[literals], self.inverted[literals]
        crosses = np.where(turned, len(self.cells) - own, own)
        counts = np.where(self.inverted, crosses[:, None] - counts, counts)
        counts[turned] = self.totals - counts[turned]
        return counts


@dataclass(frozen=True)
class _Bits:
    """Each column as a set of objects."""

    columns: Words
    objects: Words

    def __len__(self) -> int:
        return int(sizes(self.objects))

    def counts(self) -> Ints:
        return sizes(self.columns)

    def keeping(self, columns: Ints) -> "_Bits":
        return _Bits(self.columns[columns], self.objects)

    def within(self, columns: Ints, inverted: Flags) -> "_Bits":
        chosen = np.where(inverted[:, None], ~self.columns[columns], self.columns[columns])
        objects = self.objects & np.bitwise_and.reduce(chosen)
        words = np.flatnonzero(objects)
        return _Bits(self.columns.take(words, axis=1) & objects[words], objects[words])

    def shared(self, columns: Ints) -> Ints:
        """For each of these columns and every column, the number of objects in both."""
        counts = np.empty((len(columns), len(self.columns)), np.int64)
        for part in chunks(len(columns), _CACHE_FACTOR * self.columns.size):
            counts[part] = sizes(self.columns[columns[part], None] & self.columns)
        return counts


@dataclass(frozen=True)
class _Lists:
    """The same, with each object as a list of columns."""

    rows: Sparse

    def __len__(self) -> int:
        return len(self.rows)

    def counts(self) -> Ints:
        return column_counts(self.rows)

    def keeping(self, columns: Ints) -> "_Lists":
        return _Lists(self.rows.take_columns(columns))

    def within(self, columns: Ints, inverted: Flags) -> "_Lists":
        satisfied = np.zeros(len(self), np.int32)
        for objects, turned in zip(self.rows.T.take_rows(columns), inverted):
            satisfied[objects] += -1 if turned else 1
        return _Lists(self.rows.take_rows(np.flatnonzero(satisfied == np.sum(~inverted))))

    def shared(self, columns: Ints) -> Ints:
        holders = self.rows.T.take_rows(columns)
        return np.array([column_counts(self.rows.take_rows(objects)) for objects in holders])
