"""What the search for association rules keeps of the premises of one length."""

from typing import NamedTuple

import numpy as np

from tca_asp.base.listing import Collector
from tca_asp.bits.sets import Flags, Floats, Ints
from tca_asp.bits.sparse import Sparse


class Level(NamedTuple):
    """The premises of one length that may be part of a longer one, in lexicographic order."""

    premises: Ints
    keys: Ints
    """Each premise as one number: the place of all but its last literal, and that literal."""
    sizes: Ints
    """The number of objects that satisfy each."""
    frequent: Sparse
    """By premise, the conclusions with enough support. No other has it with a longer premise."""
    best: Floats
    """For each of those, the highest confidence of the premise or a part of it."""
    extensions: Sparse
    """By premise, the later literals that it may go on with."""

    def best_of(self, places: Ints) -> Floats:
        """`best` for some premises and all conclusions."""
        best, lengths = np.zeros((len(places), self.frequent.width)), self.frequent.lengths[places]
        crosses = self.frequent.crosses_of(places)
        rows = np.repeat(np.arange(len(places)), lengths)
        best[rows, self.frequent.columns[crosses]] = self.best[crosses]
        return best


class GrowingLevel:
    """A level's rows, as they are found."""

    def __init__(self, length: int, width: int) -> None:
        self._premises, self._keys = Collector(np.int32, length), Collector(np.int64)
        self._sizes, self._best = Collector(np.int64), Collector(np.float64)
        self._frequent, self._extensions = _GrowingSparse(width), _GrowingSparse(width)
        self.conclusions = 0

    def add(
        self, premises: Ints, keys: Ints, sizes: Ints, frequent: Flags, best: Floats, onward: Flags
    ) -> None:
        self._premises.add(premises)
        self._keys.add(keys)
        self._sizes.add(sizes)
        self._frequent.add(frequent)
        self._best.add(best[frequent])
        self._extensions.add(onward)
        self.conclusions += int(np.count_nonzero(frequent))

    def level(self) -> Level:
        return Level(
            self._premises.array(),
            self._keys.array(),
            self._sizes.array(),
            self._frequent.sparse(),
            self._best.array(),
            self._extensions.sparse(),
        )


class _GrowingSparse:
    def __init__(self, width: int) -> None:
        self._width, self._lengths, self._columns = width, Collector(np.int64), Collector(np.int32)

    def add(self, rows: Flags) -> None:
        crosses = Sparse.of(rows)
        self._lengths.add(crosses.lengths)
        self._columns.add(crosses.columns)

    def sparse(self) -> Sparse:
        starts = np.append(0, np.cumsum(self._lengths.array()))
        return Sparse(starts, self._columns.array(), self._width)
