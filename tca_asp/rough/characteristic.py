"""Characteristic sets: for each row, the rows that have its value, or `*`, wherever it is known.

They are Grzymała-Busse's, and with `*` alone Kryszkiewicz's tolerance classes (neither was opened).

>>> from tca_asp import read_table
>>> Equal(read_table("example:cars")).whole(Deadline()).classes.sum(axis=1).max().item()
3
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.partitions import first_rows, partition
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    chunks,
    members,
    pack,
    sizes,
    to_ints,
    unite,
    unpack,
    word_count,
)
from tca_asp.data.table import DecisionTable
from tca_asp.rough.distribution import Distribution
from tca_asp.rough.equality import ConditionCodes, agree
from tca_asp.rough.relation import Counts, Related, check_counts
from tca_asp.schema.columns import STAR

_SETS_AT_A_TIME = 512
"""Fewer sets span fewer rows, and more save calls."""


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
        check_counts(self.total, classes)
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


class Equal(Related):
    """The relation whose granules are the characteristic sets."""

    def __init__(self, table: DecisionTable) -> None:
        super().__init__(table)
        self.cells = ConditionCodes.of(table)

    def counts(self, columns: int, deadline: Deadline) -> Counts:
        return CharacteristicSets(self.cells, columns).counts(self.labels, self.classes, deadline)

    def counter(self, row: int) -> Callable[[int], list[int]]:
        admitted = to_ints(_admits(self.cells.codes[:, row, None], self.cells.codes))
        of_classes = to_ints(self.labels == np.arange(self.classes)[:, None])

        def counts(columns: int) -> list[int]:
            rows = -1
            for column in members(columns):
                rows &= admitted[column]
            return [(rows & each).bit_count() for each in of_classes]

        return counts

    def excluding(self, rows: Ints) -> Words:
        """For each of these rows and every row, the columns that keep it out of the set."""
        apart = self.cells.disagreement(rows[:, None], np.arange(self.size))
        return apart & self.cells.known[rows, None]


def _admits(own: Ints, others: Ints) -> Flags:
    """A cell that is not known keeps no row out."""
    return agree(own, others) | (own < 0)


def _matching(own: Ints, others: Ints) -> Words:
    """For each of some codes, the others that it admits."""
    values, which = np.unique(own, return_inverse=True)
    return pack(_admits(values[:, None], others))[which]


class Approximated(NamedTuple):
    """One approximation in three senses. Each is, for every class and row, whether it is inside."""

    singleton: Flags
    subset: Flags
    concept: Flags


def approximated(
    cells: ConditionCodes, distributions: list[Distribution], deadline: Deadline
) -> Iterator[Approximated]:
    """A set counts for a class if it has the share needed. The singleton approximation is the rows
    with such a set; the other two unite those sets, of all rows or of the class's own."""
    found = CharacteristicSets(cells, cells.everything)
    labels, classes = distributions[0].labels, distributions[0].classes
    counts = found.counts(labels, classes, deadline).classes
    for distribution in distributions:
        enough = distribution.passes_each(counts, counts.sum(axis=1, keepdims=True)).T
        singleton = enough[:, found.set_of]
        own = found.own_counts(labels, classes).T > 0
        chosen = np.concatenate([enough, enough & own])
        united = np.zeros((len(chosen), cells.size), bool)
        for batch in found.batches(deadline):
            sets = unite(pack(chosen[:, batch.numbers]), batch.sets)
            united[:, batch.rows] |= unpack(sets, len(batch.rows))
        yield Approximated(singleton, united[:classes], united[classes:])
