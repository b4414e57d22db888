"""The closed-set lister on sparse data, whose branches keep only the items that are common in them.

The idea is that of Uno, Kiyomi and Arimura's LCM (cited from memory). It always runs compiled, and
lists the same sets as `closed_sets.py`, which has an example.
"""

from collections.abc import Iterator

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.base.limits import CELLS
from tca_asp.base.message import Message
from tca_asp.bits.set_keys import Keys
from tca_asp.bits.sets import Flags, Ints, word_count
from tca_asp.bits.sparse import Matrix, Sparse, column_counts
from tca_asp.kernels import sparse_rows
from tca_asp.kernels.closed_sets import ClosedSets, Floor, Pruning, Unit
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.sparse_rows import END, FREE, ROOM, WORD_ITEMS, Bits, Lists, Numbers
from tca_asp.kernels.words import Array, width_of, with_room

_CELLS_WORTH_LISTS = 1_000_000
"""On fewer, lists gain too little to be worth compiling a second loop."""
_DENSEST_FOR_LISTS = 0.15
_WORDS_FOR_A_PAIR = 60
"""As a list, a row costs a step for each pair of its items; as words, for each word and column.
So many of those cost as much as one pair. Measured on random contexts, as is the density above."""


def closed_sets_of(
    matrix: Matrix, labels: Ints, keys: Keys, pruning: Pruning, marked: Flags | None = None
) -> ClosedSets:
    """`ClosedSets`, with the rows in the form that is quicker."""
    supports = column_counts(matrix)
    has_carried = pruning.carried is not None and pruning.carried.any()
    needs_words = marked is not None or pruning.least_sizes or has_carried
    if not needs_words and _lists_pay(len(matrix), supports, pruning.min_support):
        return ProjectedSets(matrix, supports, labels, keys, pruning)
    return ClosedSets(matrix, supports, labels, keys, pruning, marked)


def _lists_pay(rows: int, supports: Ints, min_support: int) -> bool:
    frequent, cells = supports[supports >= min_support], rows * len(supports)
    if rows * len(frequent) > CELLS:
        return True
    is_sparse = cells >= _CELLS_WORTH_LISTS and supports.sum() <= _DENSEST_FOR_LISTS * cells
    if not is_sparse or len(frequent) <= WORD_ITEMS:
        return False
    pairs = (int(frequent.sum()) / rows) ** 2
    # Words try every item that a branch holds, where lists drop the rare ones in one pass.
    steps_in_words = len(frequent) * word_count(len(frequent)) * max(min_support, 1) ** 2
    return _WORDS_FOR_A_PAIR * pairs < steps_in_words


class ProjectedSets(ClosedSets):
    """It knows no marked rows, carried columns or least sizes of parts."""

    def _take(self, matrix: Matrix, supports: Ints, labels: Ints, marked: Flags | None) -> None:
        barred = self._pruning.barred
        barred = np.zeros(len(labels), bool) if barred is None else barred
        # Barred columns come last, so every branch has passed them.
        order = np.lexsort([-supports, barred])
        self._columns = order = order[supports[order] >= max(self._pruning.min_support, 1)]
        self._matrix, self._labels = Sparse.of(matrix), labels[order].astype(np.int64)
        self._starts = np.append(0, np.cumsum(supports[order]))
        self._open = np.flatnonzero(~barred[order] & (supports[order] < len(matrix)))
        self._root: Numbers | None = None

    def units(self) -> list[Unit]:
        """A projection is too costly to make for a share of its branches."""
        return [unit._replace(seconds=1) for unit in super().units() if not unit.second]

    def _search(
        self, unit: Unit, deadline: Deadline, found_shape: tuple[int, int], floor: Floor
    ) -> Iterator[Array]:
        if self._root is None:
            self._root = self._laid_out(deadline)
        count, pruning = len(self._labels), self._pruning
        branches = self._first_branches(unit, len(self._root))
        waiting, depth = len(branches), -1
        weights, places, touched = np.zeros((3, count + 1), np.int32)
        path, pool = np.zeros(count, np.int64), np.empty(0, np.int32)
        bits = _unused_bits(len(self._matrix), found_shape[1])
        advance = Runner(sparse_rows.advance_lists, deadline, large=True)
        while waiting or depth >= 0:
            deadline.check()
            branches = with_room(branches, waiting + count)
            if waiting:
                pool = with_room(pool, _reachable(branches[waiting - 1, [FREE, ROOM]].sum()))
            needed = 2 * int(bits.bounds[depth + 1]) - int(bits.bounds[max(depth, 0)]) + 1
            bits = bits._replace(rows=with_room(bits.rows, needed))
            found = np.empty(found_shape, np.int64)
            waiting, depth, filled = advance(
                width_of(1),
                self._root,
                self._labels,
                Lists(pool, branches, path, weights, places, touched),
                waiting,
                bits,
                depth,
                max(pruning.min_support, floor.rows, 1),
                max(pruning.min_size, floor.size),
                count if pruning.max_size is None else pruning.max_size,
                self._keys.item_bits,
                found,
            )
            yield found[:filled]

    def _laid_out(self, deadline: Deadline) -> Numbers:
        from tca_asp.kernels.compiler import compiled

        matrix = self._matrix
        items = np.full(matrix.width, -1, np.int32)
        items[self._columns] = np.arange(len(self._columns))
        root = np.empty(_reachable(2 * (self._starts[-1] + len(matrix))), np.int32)
        order = _alike_together(matrix, self._columns[:WORD_ITEMS])
        arguments = matrix.starts, matrix.columns, items, order, self._starts.copy(), root
        compiled(sparse_rows.lay_out, arguments, deadline)(*arguments)
        return root

    def _first_branches(self, unit: Unit, room: int) -> Array:
        """The commonest item's is on top, so that a floor rises early."""
        items = self._open[unit.first :: unit.firsts][::-1]
        branches = np.zeros((len(items), len(sparse_rows.BRANCH_FIELDS)), np.int64)
        branches[:, sparse_rows.ITEM], branches[:, ROOM] = items, room
        branches[:, sparse_rows.FIRST] = self._starts[items]
        branches[:, sparse_rows.LAST] = self._starts[items + 1]
        return branches


def _alike_together(matrix: Sparse, commonest: Ints) -> Ints:
    """The rows that are not empty, in the order of which of the commonest columns they hold."""
    bits = np.zeros(matrix.width, np.uint64)
    bits[commonest] = 1 << np.arange(len(commonest), dtype=np.uint64)[::-1]
    rows = np.flatnonzero(matrix.lengths)
    return rows[np.add.reduceat(bits.take(matrix.columns), matrix.starts[rows]).argsort()]


def _unused_bits(rows: int, stem_words: int) -> Bits:
    levels = WORD_ITEMS + 3
    return Bits(
        rows=np.empty((2 * rows + 1, 2), np.int64),
        bounds=np.zeros(levels, np.int64),
        opened=np.zeros((levels, 1), np.int64),
        passed=np.zeros((levels, 1), np.int64),
        share=np.array(Unit(), np.int64).reshape(2, 2),
        needs=np.full((1, 2), -1, np.int64),
        carried=np.zeros(1, np.int64),
        labels=np.zeros(WORD_ITEMS, np.int64),
        stem=np.zeros(stem_words, np.int64),
    )


def _reachable(numbers: int) -> int:
    """Places among lists are 32-bit numbers, and a stack grows to twice what it needs."""
    if 2 * numbers > END:
        raise TooLarge(Message("there are too many crosses to search; raise {min_support}"))
    return int(numbers)
