"""Concept reducts: the items are a lattice's concepts, and each cell must stay covered by one.

They are usually credited to Cao, Wei and Qi (not opened).

>>> from tca_asp import find_reducts, read_context
>>> len(find_reducts(read_context("example:mixed"), preserve="incidence"))
7
"""

from collections.abc import Iterator

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit, TooLarge
from tca_asp.base.message import Message
from tca_asp.bits.sets import Words, mask_of, pack, unpack, word_count
from tca_asp.concepts.find import find_concepts
from tca_asp.concepts.lattice import caption
from tca_asp.data.context import Data
from tca_asp.data.kinds import Kind
from tca_asp.factors.cells import Cells, Clarified, Rectangles, essential_cells
from tca_asp.names.names import written
from tca_asp.names.statements import Names
from tca_asp.reducts.criteria.clauses import ClauseCriterion
from tca_asp.reducts.criteria.criterion import Matrix, check_matrix_size
from tca_asp.solvers.set_cover import least_cover


class NamedConcepts:
    """All concepts of some data, by the names that their lattice gives them."""

    def __init__(self, data: Data, deadline: Deadline, kind: Kind) -> None:
        most = limits.COLUMNS
        self.concepts = find_concepts(data, kind, limit=most, timeout=deadline.remaining)
        if self.concepts.stopped == "timeout":
            raise TimeLimit.after(len(self.concepts), "concepts")
        if not self.concepts.complete:
            template = (
                "concept reducts need the whole lattice, which has over {:,} concepts; "
                "tca factors (find_factors) finds a shortest"
            )
            raise TooLarge(Message(template, most))
        limits.check_cells(self.concepts.packing.intent_items, len(self.concepts))
        self.names = Names([caption(at) for at in range(len(self.concepts))], "concept")
        self.note = self.concepts.context.note


class CellsCovered(ClauseCriterion):
    pairs = 0

    def __init__(self, named: NamedConcepts, deadline: Deadline, kind: Kind) -> None:
        self._packing = packing = named.concepts.packing
        self.width = len(named.concepts)
        intents = unpack(packing.intents(named.concepts.keys), packing.intent_items)
        self._concepts = Rectangles(packing.matrix, intents)
        clarified = Clarified(packing.matrix)
        rows, columns = essential_cells(clarified.matrix, deadline)
        limits.check_cells(len(rows), self.width)
        self._essential = Cells(clarified.rows[rows], clarified.columns[columns])
        self.all_clauses(deadline)

    def clause_batches(self, deadline: Deadline) -> Iterator[Words]:
        for cells in self._concepts.chunks(self._essential):
            deadline.check()
            yield self._concepts.covering(cells)

    def head_start(self, deadline: Deadline) -> tuple[int, int]:
        sets = pack(unpack(self.all_clauses(deadline), self.width).T)
        cover = least_cover(sets, deadline=deadline, noun="concepts")
        return mask_of(cover.chosen), cover.lower_bound

    def matrix(self, deadline: Deadline) -> Matrix:
        """The representative concept matrix. A cell is had or lacked, so its two halves overlay."""
        context, cells = self._packing.context, Cells(*np.nonzero(self._packing.matrix))
        height, width = context.shape
        check_matrix_size(height, width)
        limits.check_cells(height * width, self.width)
        entries = np.zeros((height, width, word_count(self.width)), np.uint64)
        entries[cells.rows % max(height, 1), cells.columns % max(width, 1)] = (
            self._concepts.covering(cells)
        )
        return Matrix(
            [*map(written, context.objects)], [*map(written, context.attributes)], list(entries)
        )
