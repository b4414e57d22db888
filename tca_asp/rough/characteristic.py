"""Characteristic sets: for each row, the rows that have its value, or `*`, wherever it is known."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.bits.partitions import first_rows, partition
from tca_asp.bits.sets import Ints, Words, chunks, members, pack, sizes, word_count
from tca_asp.rough.disagreement import ConditionCodes
from tca_asp.schema.columns import STAR

_SETS_AT_A_TIME = 512
"""Fewer sets span fewer rows, and more save calls."""


class Counts(NamedTuple):
    """Row `r` has the characteristic set `set_of[r]`, with `classes[set, d]` rows of class `d`."""

    set_of: Ints
    classes: Ints


class Batch(NamedTuple):
    """The characteristic sets with some numbers. Bit `i` of a set stands for `rows[i]`."""

    numbers: slice
    rows: Ints
    sets: Words


class CharacteristicSets:
    """Those of a table on some columns. Rows with the same known cells share one number."""

    def __init__(self, cells: ConditionCodes, columns: int) -> None:
        self._cells = cells
        self._gapped = list(members(columns & cells.gapped))
        complete = ((cells.codes[at], cells.values[at]) for at in members(columns & ~cells.gapped))
        self._parts, self._part_count = partition(complete, cells.size)
        """The partition by the columns without gaps. No set reaches across its classes."""
        self.set_of, self.total = self._parts, self._part_count
        if self._gapped:
            known = (
                (np.maximum(cells.codes[at], STAR) + 1, cells.values[at] + 1) for at in self._gapped
            )
            self.set_of, self.total = partition([(self._parts, self.total), *known], cells.size)

    def own_counts(self, labels: Ints, classes: int) -> Ints:
        """For each set and class, how many of the rows whose set it is are in the class."""
        if self.total * classes > limits.CLASS_COUNTS:
            raise TooLarge(
                f"{self.total:,} different rows by {classes:,} classes is past the limit of "
                f"{limits.CLASS_COUNTS:,} counts"
            )
        keys = self.set_of.astype(np.int64) * classes + labels
        return np.bincount(keys, minlength=self.total * classes).reshape(self.total, classes)

    def counts(self, labels: Ints, classes: int, deadline: Deadline) -> Counts:
        counts = self.own_counts(labels, classes)
        for batch in self.batches(deadline) if self._gapped else ():
            for label, holders in enumerate(
                pack(labels[batch.rows] == np.arange(classes)[:, None])
            ):
                counts[batch.numbers, label] = sizes(batch.sets & holders)
        return Counts(self.set_of, counts)

    def batches(self, deadline: Deadline) -> Iterator[Batch]:
        """All sets. They are numbered in the order of their parts, so a batch spans few rows."""
        firsts = first_rows(self.set_of, self.total)
        by_part = self._parts.argsort(kind="stable")
        starts = np.concatenate([[0], np.cumsum(np.bincount(self._parts))])
        step = min(_SETS_AT_A_TIME, next(chunks(1, word_count(self._cells.size))).stop)
        for start in range(0, self.total, step):
            deadline.check(f"characteristic sets: {start:,} of {self.total:,}")
            owners = firsts[start : start + step]
            rows = by_part[starts[self._parts[owners[0]]] : starts[self._parts[owners[-1]] + 1]]
            sets = _matching(self._parts[owners], self._parts[rows])
            for at in self._gapped:
                sets &= _matching(self._cells.codes[at, owners], self._cells.codes[at, rows])
            yield Batch(slice(start, start + step), rows, sets)


def _matching(own: Ints, others: Ints) -> Words:
    """For each of some codes, the others that equal it or are `*`; all, for one that is unknown."""
    values, which = np.unique(own, return_inverse=True)
    return pack((others == values[:, None]) | (others == STAR) | (values[:, None] < 0))[which]
