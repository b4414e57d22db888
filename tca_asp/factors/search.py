"""The search for the fewest concepts that cover a matrix. The growing pool is ours.

A least cover of some essential cells bounds all covers. The pool takes in cells that its cover
misses, until there are none. `find_factors` has an example.
"""

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Flags, Ints, Words, not_empty, pack, sizes, unpack
from tca_asp.concepts.find import count_concepts, find_concepts
from tca_asp.data.context import Context
from tca_asp.factors.cells import Cells, Clarified, Rectangles, essential_cells
from tca_asp.factors.greedy import grecond, lone_cells
from tca_asp.solvers.set_cover import Branching, least_cover

_CELLS_IN_A_ROUND, _ROUNDS = 192, 30
"""The pool's budget. With more cells at a time, the set cover proves less."""
_BITS_AT_ONCE = 100_000_000
"""If all essential cells by all concepts are no more, they are one pool."""
_MOST_GREEDY_WORK = 10**10
"""In rows by columns squared. A step of the greedy cover then takes a second."""


class FactorSearch:
    """It always holds a cover. Rows and columns change places if that makes intents shorter."""

    def __init__(self, clarified: Clarified, deadline: Deadline) -> None:
        self._clarified, self._deadline = clarified, deadline
        rows, columns = clarified.matrix.shape
        self._is_turned = rows < columns
        self._matrix = clarified.matrix.T if self._is_turned else clarified.matrix
        self._derivation = Derivation(self._matrix)
        self._of_columns = self._closed(self._derivation.columns)
        """The intent of each column's concept."""
        self._intents = self._of_columns[self._matrix.any(axis=0)]
        self.lower_bound = min(len(self._intents), 1)
        self.timed_out = False

    @property
    def extents(self) -> Flags:
        """Those of the best cover so far, over the clarified rows."""
        if self._is_turned:
            return self._intents
        return unpack(self._derivation.extents_of(pack(self._intents)), len(self._matrix))

    @property
    def is_proven(self) -> bool:
        return len(self._intents) == self.lower_bound

    def run(self) -> None:
        try:
            cells = essential_cells(self._matrix, self._deadline)
            self._offer(self._matrix[:0], cells)
            self.lower_bound = lone_cells(self._matrix, cells, self._deadline)
            if not self.is_proven and (lattice := self._lattice()) is not None:
                self._cover(lattice, cells, bounds=True)
            if not self.is_proven:
                self._cover(self._likely_concepts(), cells, bounds=False)
            self._deadline.check()
        except TimeLimit:
            self.timed_out = not self.is_proven

    def _lattice(self) -> Rectangles | None:
        """All concepts, unless they are too many."""
        context, width = Context.from_flags(None, None, self._matrix), self._matrix.shape[1]
        most, deadline = min(limits.LISTING, limits.CELLS // width), self._deadline
        if count_concepts(context, "classical", limit=most, timeout=deadline.remaining) == most:
            return None
        found = find_concepts(context, "classical", timeout=deadline.remaining)
        if not found.complete:
            raise TimeLimit
        return Rectangles(self._matrix, unpack(found.packing.intents(found.keys), width))

    def _likely_concepts(self) -> Rectangles:
        """Those of the best cover so far, of a greedy one, and of the columns."""
        matrix = self._clarified.matrix
        if matrix.size * matrix.shape[1] <= _MOST_GREEDY_WORK:
            before, greedy = self._intents, grecond(self._clarified, self._deadline)
            if self._is_turned:  # Its intents are our extents.
                greedy = self._closed(pack(greedy))
            self._offer(greedy, None)
            return Rectangles(self._matrix, np.concatenate([before, greedy, self._of_columns]))
        return Rectangles(self._matrix, np.concatenate([self._intents, self._of_columns]))

    def _cover(self, concepts: Rectangles, cells: Cells, *, bounds: bool) -> None:
        """With `bounds`, the concepts are all that there are."""
        at_once = len(cells.rows) * len(concepts) <= _BITS_AT_ONCE
        # The cells that the fewest concepts cover say the most.
        counts = [self._counts(concepts, part) for part in concepts.chunks(cells)]
        missed = cells = cells.take(np.concatenate(counts).argsort(kind="stable"))
        pool = np.zeros((len(concepts), 0), np.uint64)
        for _ in range(_ROUNDS):
            step = 1 if at_once else len(missed.rows) // _CELLS_IN_A_ROUND + 1
            pool = np.hstack([pool, _sets_of(concepts, missed.take(slice(None, None, step)))])
            cover = least_cover(
                pool,
                deadline=self._deadline,
                branching=Branching.FULL if at_once else Branching.NONE,
                noun="factors",
            )
            if bounds:
                self.lower_bound = max(self.lower_bound, cover.lower_bound)
            chosen = Rectangles(self._matrix, concepts.intents[cover.chosen])
            missed = cells.take(~not_empty(chosen.covering(cells)))
            self._offer(chosen.intents, missed)
            # A larger pool would give no smaller cover, and be harder still to prove.
            is_stuck = len(chosen) >= len(self._intents) and not cover.optimal
            if self.is_proven or is_stuck or not len(missed.rows):
                return
            self._deadline.check(f"between {self.lower_bound:,} and {len(self._intents):,} factors")

    def _counts(self, concepts: Rectangles, cells: Cells) -> Ints:
        self._deadline.check("counting the concepts over each cell")
        return sizes(concepts.covering(cells))

    def _offer(self, intents: Flags, missed: Cells | None) -> None:
        """Some concepts, which those of the columns complete where they have missed a cell."""
        if missed is not None:
            intents = np.concatenate([intents, self._of_columns[np.unique(missed.columns)]])
        if len(intents) < len(self._intents):
            self._intents = intents

    def _closed(self, extents: Words) -> Flags:
        return unpack(self._derivation.intents_of(extents), self._matrix.shape[1])


def _sets_of(concepts: Rectangles, cells: Cells) -> Words:
    """For each concept, those of the cells that it covers."""
    words = (cells.take(slice(at, at + 64)) for at in range(0, len(cells.rows), 64))
    return np.hstack([pack(unpack(concepts.covering(each), len(concepts)).T) for each in words])
