"""The cells that a set of concepts must cover, and the concepts that cover each.

Essential cells are Belohlavek and Trnecka's (not opened). Concepts that cover those cover all.

>>> rows, columns = essential_cells(np.array([[True, True], [True, False]]), Deadline())
>>> list(zip(rows.tolist(), columns.tolist()))
[(0, 1), (1, 0)]
"""

from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.partitions import by_appearance, equal_rows
from tca_asp.bits.sets import Flags, Ints, Words, chunks, pack, singletons, unite, unpack


class Cells(NamedTuple):
    rows: Ints
    columns: Ints

    def take(self, which: Ints | Flags | slice) -> "Cells":
        return Cells(self.rows[which], self.columns[which])


class Clarified:
    """A matrix with one of each row and column, in the order of their first appearance."""

    def __init__(self, matrix: Flags) -> None:
        self.row_of, self.rows = by_appearance(*equal_rows(pack(matrix)))
        matrix = matrix[self.rows]
        self.column_of, self.columns = by_appearance(*equal_rows(pack(matrix.T)))
        self.matrix = np.ascontiguousarray(matrix[:, self.columns])
        self.weights = np.bincount(self.row_of), np.bincount(self.column_of)
        """How many rows, and how many columns, each one stands for."""


def essential_cells(matrix: Flags, deadline: Deadline) -> Cells:
    """The crosses of a clarified matrix that no smaller row and no smaller column shares."""
    shared = _in_smaller_rows(matrix, deadline) | _in_smaller_rows(matrix.T, deadline).T
    return Cells(*np.nonzero(matrix & ~shared))


def _in_smaller_rows(matrix: Flags, deadline: Deadline) -> Flags:
    rows, columns, count = pack(matrix), pack(matrix.T), len(matrix)
    held, everyone = np.zeros_like(rows), pack(np.ones(count, bool))
    for part in chunks(count, len(everyone)):
        deadline.check("finding the essential cells")
        inside = everyone & ~unite(~rows[part] & pack(np.ones(len(columns), bool)), columns)
        inside &= ~singletons(np.arange(count)[part], count)
        some = np.flatnonzero(inside.any(axis=1))
        held[part][some] = unite(inside[some], rows)
    return unpack(held, len(columns))


class Rectangles:
    """Concepts of a matrix, by their intents."""

    def __init__(self, matrix: Flags, intents: Flags) -> None:
        self.matrix, self.intents = matrix, intents
        self._holders = pack(intents.T)

    def __len__(self) -> int:
        return len(self.intents)

    def covering(self, cells: Cells) -> Words:
        """For each cross, the concepts whose intent holds its column and lies inside its row."""
        rows, which = np.unique(cells.rows, return_inverse=True)
        outside = unite(pack(~self.matrix[rows]), self._holders)
        return self._holders[cells.columns] & ~outside[which]

    def chunks(self, cells: Cells) -> list[Cells]:
        """Parts of the cells, each of which is soon dealt with."""
        return [cells.take(part) for part in chunks(len(cells.rows), self._holders.shape[1])]
