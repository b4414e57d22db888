"""Boolean matrices that are stored as their crosses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from tca_asp.base import limits
from tca_asp.bits.sets import Flags, Ints, Words, pack, unpack, word_count


@dataclass(frozen=True, eq=False)
class Sparse:
    """Row `r` has its crosses in `columns[starts[r]:starts[r + 1]]`, which rise."""

    starts: Ints
    columns: Ints
    width: int

    @classmethod
    def at(cls, rows: Ints, columns: Ints, shape: tuple[int, int]) -> "Sparse":
        """Crosses at these positions, which may repeat and come in any order."""
        height, width = shape
        places = np.sort(rows.astype(np.int64) << 32 | columns)
        places = places[np.diff(places, prepend=-1) > 0]
        return cls(
            _starts(np.bincount(places >> 32, minlength=height)), places.astype(np.int32), width
        )

    @classmethod
    def of(cls, matrix: "Matrix") -> "Sparse":
        if isinstance(matrix, Sparse):
            return matrix
        rows, columns = np.divmod(np.flatnonzero(matrix), max(matrix.shape[1], 1))
        starts = _starts(np.bincount(rows, minlength=len(matrix)))
        return cls(starts, columns.astype(np.int32), matrix.shape[1])

    @classmethod
    def of_words(cls, sets: Words, width: int) -> "Sparse":
        rows, words = np.nonzero(sets)
        origins, bits = np.nonzero(unpack(sets[rows, words][:, None], 64))
        return cls.at(rows[origins], 64 * words[origins] + bits, (len(sets), width))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[Ints]:
        """The columns of each row."""
        return (self.columns[start:stop] for start, stop in pairwise(self.starts.tolist()))

    def __reduce__(self) -> tuple[type, tuple[Ints, Ints, int]]:
        return Sparse, (self.starts, self.columns, self.width)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.width

    @property
    def size(self) -> int:
        return len(self) * self.width

    @cached_property
    def lengths(self) -> Ints:
        """The number of crosses in each row."""
        return np.diff(self.starts)

    @property
    def rows(self) -> Ints:
        """The row of each cross."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def T(self) -> "Sparse":
        return Sparse.at(self.columns, self.rows, (self.width, len(self)))

    def crosses_of(self, rows: Ints) -> Ints:
        """Where in `columns` the crosses of these rows are, row after row."""
        return self._gathered(rows)[1]

    def _gathered(self, rows: Ints) -> tuple[Ints, Ints]:
        """The `starts` of these rows on their own, and `crosses_of` them."""
        lengths = self.lengths[rows]
        starts = _starts(lengths)
        return starts, np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])

    def take_rows(self, rows: Ints) -> "Sparse":
        starts, crosses = self._gathered(rows)
        return Sparse(starts, self.columns[crosses], self.width)

    def take_columns(self, columns: Ints) -> "Sparse":
        return self.T.take_rows(columns).T

    def dense(self) -> Flags:
        limits.check_dense(*self.shape)
        flags = np.zeros(self.shape, bool)
        flags[self.rows, self.columns] = True
        return flags

    def packed(self) -> Words:
        """One row of words for each row."""
        sets = np.zeros((len(self), word_count(self.width)), np.uint64)
        bits = np.uint64(1) << (self.columns & 63).astype(np.uint64)
        np.bitwise_or.at(sets, (self.rows, self.columns >> 6), bits)
        return sets

    def intersect(self, selections: Words) -> Words:
        """For each selection of rows, the columns that they all hold."""
        sets = np.empty((len(selections), word_count(self.width)), np.uint64)
        for shared, selection in zip(sets, selections):
            flags = np.zeros(self.width, bool)
            flags[self.shared_by(np.flatnonzero(unpack(selection, len(self))))] = True
            shared[:] = pack(flags)
        return sets

    def shared_by(self, rows: Ints) -> Ints:
        """The columns that all these rows hold: those of the shortest that are found in the rest."""
        if not len(rows):
            return np.arange(self.width)
        shortest = rows[self.lengths[rows].argmin()]
        candidates = self.columns[self.starts[shortest] : self.starts[shortest + 1]]
        wanted = rows[rows != shortest, None].astype(np.int64) << 32 | candidates
        found = self._places.take(self._places.searchsorted(wanted), mode="clip")
        shared: Ints = candidates[(found == wanted).all(axis=0)]
        return shared

    @cached_property
    def _places(self) -> Ints:
        """Each cross as one number. They rise."""
        return self.rows.astype(np.int64) << 32 | self.columns


Matrix = Flags | Sparse


def dense(matrix: Matrix) -> Flags:
    return matrix.dense() if isinstance(matrix, Sparse) else matrix


def are_equal(one: Matrix, other: Matrix) -> bool:
    if not isinstance(one, Sparse) and not isinstance(other, Sparse):
        return np.array_equal(one, other)
    one, other = Sparse.of(one), Sparse.of(other)
    same_lengths = one.width == other.width and np.array_equal(one.starts, other.starts)
    return same_lengths and np.array_equal(one.columns, other.columns)


def submatrix(matrix: Matrix, rows: Ints | None = None, columns: Ints | None = None) -> Matrix:
    """Some rows and columns, in the order given; by default all."""
    if rows is not None:
        matrix = matrix.take_rows(rows) if isinstance(matrix, Sparse) else matrix[rows]
    if columns is None:
        return matrix
    return matrix.take_columns(columns) if isinstance(matrix, Sparse) else matrix.take(columns, 1)


def dense_columns(matrix: Matrix, columns: Ints) -> Flags:
    """A new array of some different columns, in the order given."""
    if not isinstance(matrix, Sparse):
        return matrix.take(columns, axis=1)
    limits.check_dense(len(matrix), len(columns))
    places = np.full(matrix.width, len(columns))  # All other columns share a spare one.
    places[columns] = np.arange(len(columns))
    flags = np.zeros((len(matrix), len(columns) + 1), bool)
    flags[matrix.rows, places.take(matrix.columns)] = True
    return flags[:, :-1]


def rows_holding(matrix: Matrix, columns: Sequence[int]) -> Ints:
    """The rows that hold all these columns."""
    if not columns:
        return np.arange(len(matrix))
    if isinstance(matrix, Sparse):
        return matrix.T.shared_by(np.array(columns))
    return np.flatnonzero(matrix[:, columns].all(axis=1))


def columns_shared(matrix: Matrix, rows: Sequence[int]) -> Ints:
    """The columns that all these rows hold."""
    if isinstance(matrix, Sparse):
        return matrix.shared_by(np.array(rows, int))
    return rows_holding(matrix.T, rows)


def column_counts(matrix: Matrix) -> Ints:
    """The number of crosses in each column."""
    if isinstance(matrix, Sparse):
        return np.bincount(matrix.columns, minlength=matrix.width)
    counts: Ints = np.count_nonzero(matrix, axis=0)
    return counts


def row_counts(matrix: Matrix) -> Ints:
    return matrix.lengths if isinstance(matrix, Sparse) else column_counts(matrix.T)


def _starts(lengths: Ints) -> Ints:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths)])
