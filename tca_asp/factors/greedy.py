"""A cover and a bound that need no lattice.

The cover is Belohlavek and Vychodil's GreConD (cited from memory), and the bound a fooling set.

>>> len(grecond(Clarified(~np.eye(4, dtype=bool)), Deadline()))
4
"""

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags
from tca_asp.factors.cells import Cells, Clarified


def grecond(clarified: Clarified, deadline: Deadline) -> Flags:
    """The factors' intents. Each grows by the first column whose closure covers most that is new."""
    matrix, (row_weights, column_weights) = clarified.matrix, clarified.weights
    crosses = matrix.astype(np.float32)
    uncovered = crosses * row_weights[:, None].astype(np.float32)
    # For each two columns: the rows that have both, and those of the first that are left in the second.
    all_shared, all_left = crosses.T @ crosses, crosses.T @ uncovered
    intents: list[Flags] = []
    while all_left.any():
        extent, best, shared, left = np.arange(len(matrix)), 0.0, all_shared, all_left
        while True:
            deadline.check(f"a greedy cover: {len(intents):,} factors")
            closures = shared == shared.diagonal()[:, None]
            gains = (left * closures) @ column_weights
            if gains[column := gains.argmax()] <= best:
                break
            extent, intent, best = extent[matrix[extent, column]], closures[column], gains[column]
            own = crosses[extent]
            shared, left = own.T @ own, own.T @ uncovered[extent]
        intents.append(intent)
        all_left[:, intent] -= left[:, intent]
        uncovered[np.ix_(extent, intent)] = 0
    return np.array(intents, bool) if intents else matrix[:0]


def lone_cells(matrix: Flags, cells: Cells, deadline: Deadline) -> int:
    """The size of a set of these crosses of which no concept covers two."""
    crosses, count = matrix.astype(float), 0
    while len(cells.rows):
        deadline.check("bounding the number of factors")
        # A cross shares a concept with the others that lie in its row's columns and its column's rows.
        in_rows, in_columns = (
            np.bincount(own, minlength=size) for own, size in zip(cells, matrix.shape)
        )
        crowding = (crosses @ in_columns)[cells.rows] * (in_rows @ crosses)[cells.columns]
        row, column = (own[crowding.argmin()] for own in cells)
        cells, count = (
            cells.take(~(matrix[row, cells.columns] & matrix[cells.rows, column])),
            count + 1,
        )
    return count
