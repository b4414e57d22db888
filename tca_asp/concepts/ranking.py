"""The order of concepts, and the best few of them."""

import numpy as np

from tca_asp.base.listing import Batch
from tca_asp.bits.sets import Ints, Words
from tca_asp.bits.sparse import column_counts, row_counts
from tca_asp.concepts.delta import delta_scores, deltas_of
from tca_asp.concepts.packing import Packing
from tca_asp.concepts.query import Measure


def scores(packing: Packing, measure: Measure, batch: Batch) -> Ints:
    """A batch is keys, supports and, if they are at hand, the sizes of the intents."""
    keys, supports, *known = batch
    if measure is Measure.SUPPORT:
        return supports
    if measure is Measure.DELTA:
        return delta_scores(deltas_of(packing, keys), supports, packing.extent_items)
    lengths = (known[0] if known else packing.intent_sizes(keys)).astype(np.int64)
    return lengths if measure is Measure.SIZE else lengths * supports


def order_by(packing: Packing, keys: Words, scores: Ints) -> Ints:
    """Highest score first, and then by the keys."""
    if (best := scores.max(initial=0)) >= 1 << 32:  # Sorting takes 32 bits at most.
        scores, best = np.unique_inverse(scores).inverse_indices, len(scores)
    return packing.keys.order(keys, best - scores)


class Best:
    """The `count` best of the concepts that it is offered."""

    def __init__(self, packing: Packing, measure: Measure, count: int) -> None:
        self._packing, self._measure, self.count = packing, measure, count
        self._keys: Words = np.zeros((0, packing.words), np.uint64)
        self._supports: Ints = np.zeros(0, np.int64)
        self._scores: Ints = np.zeros(0, np.int64)

    @property
    def is_full(self) -> bool:
        return len(self._keys) == self.count

    @property
    def least(self) -> int:
        """The score that a concept must reach to get in."""
        return int(self._scores[-1]) if self.is_full else 0

    @property
    def batch(self) -> Batch:
        return self._keys, self._supports

    def offer(self, batch: Batch) -> None:
        """A concept that is offered again counts once."""
        offered = scores(self._packing, self._measure, batch)
        least = self.least
        if len(offered) > self.count:
            least = max(least, int(np.partition(offered, -self.count)[-self.count]))
        if not len(good := np.flatnonzero(offered >= least)):
            return
        keys = np.concatenate([self._keys, batch[0][good]])
        supports = np.concatenate([self._supports, batch[1][good]])
        offered = np.concatenate([self._scores, offered[good]])
        order = order_by(self._packing, keys, offered)
        is_new = np.append(True, (keys[order[1:]] != keys[order[:-1]]).any(axis=1))
        first = order[is_new][: self.count]
        self._keys, self._supports, self._scores = keys[first], supports[first], offered[first]


def area_ceiling(packing: Packing) -> int:
    """No concept's area is larger: its intent has only columns with its support, and fits its rows."""
    columns, rows = (np.sort(count(packing.cells))[::-1] for count in (column_counts, row_counts))
    lengths = np.arange(1, len(columns) + 1)
    long_enough = np.searchsorted(-rows, -lengths, side="right")
    return int((lengths * np.minimum(columns, long_enough)).max(initial=0))
