"""Partitions of the rows, as a class number for each row."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tca_asp.bits.sets import Ints, Words

_FEW_ROWS = 16
"""Up to here, Python sorts the rows in less time than numpy takes to be called for each column."""


def renumber(keys: Ints, span: int) -> tuple[Ints, int]:
    """Number the different keys, which lie in `range(span)`, from 0 in rising order."""
    if len(keys) <= _FEW_ROWS:
        return _numbered(keys.tolist())
    if span <= 4 * len(keys) + 1024:
        used = np.zeros(span, bool)
        used[keys] = True
        ranks = used.cumsum(dtype=np.int32)
        return ranks[keys] - 1, int(ranks[-1]) if span else 0
    different, numbers = np.unique(keys, return_inverse=True)
    return numbers.astype(np.int32), len(different)


def partition(columns: Iterable[tuple[Ints, int]], size: int) -> tuple[Ints, int]:
    """The classes of rows that are equal on all columns, and how many there are.

    Each column comes with its number of values. A row with a negative code is alone in its class.
    """
    if size <= _FEW_ROWS:
        return _partition_of_few([codes.tolist() for codes, _ in columns], size)
    keys, span = np.zeros(size, np.int64), 1
    alone = np.zeros(size, bool)
    for codes, values in columns:
        if span * values >= 1 << 62:
            numbers, span = renumber(np.maximum(keys, 0), span)
            if span == size:  # Each row is alone, whatever the other columns say.
                return numbers, span
            keys = numbers.astype(np.int64)
        keys *= values
        keys += codes
        span *= max(values, 1)
        alone |= codes < 0
    singles = int(np.count_nonzero(alone))
    keys[alone] = np.arange(span, span + singles)
    return renumber(keys, span + singles)


def _partition_of_few(columns: list[list[int]], size: int) -> tuple[Ints, int]:
    rows = zip(*columns) if columns else [(0,)] * size
    return _numbered([(at + 1, ()) if min(row) < 0 else (0, row) for at, row in enumerate(rows)])


def _numbered(keys: list[Any]) -> tuple[Ints, int]:
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return np.array([numbers[key] for key in keys], np.int32), len(numbers)


def equal_rows(sets: Words) -> tuple[Ints, int]:
    """The classes of equal sets, and how many there are."""
    pieces = np.ascontiguousarray(sets).view(np.uint16).T
    if len(sets) <= _FEW_ROWS:
        return _numbered(list(map(tuple, pieces.T.tolist())))
    return partition([(piece, int(piece.max(initial=0)) + 1) for piece in pieces], len(sets))


def first_rows(classes: Ints, count: int) -> Ints:
    """The first row of each class."""
    firsts = np.full(count, len(classes), np.int64)
    np.minimum.at(firsts, classes, np.arange(len(classes)))
    return firsts


def by_appearance(classes: Ints, count: int) -> tuple[Ints, Ints]:
    """The classes renumbered in the order of their first rows, and those rows."""
    firsts = first_rows(classes, count)
    order = firsts.argsort()
    ranks = np.empty(count, np.int32)
    ranks[order] = np.arange(count)
    return ranks[classes], firsts[order]


def groups(classes: Ints, count: int) -> list[Ints]:
    """The rows of each class."""
    ends = np.cumsum(np.bincount(classes, minlength=count))
    return [*np.split(classes.argsort(kind="stable"), ends)[:-1]]


def joint(first: Ints, second: Ints) -> Ints:
    """The classes of rows that share a class in both of two partitions."""
    both = [(classes, int(classes.max(initial=0)) + 1) for classes in (first, second)]
    return partition(both, len(first))[0]


def earlier(classes: Ints) -> Ints:
    """For each row, how many rows before it are in its class."""
    counts = np.bincount(classes)
    before = np.empty(len(classes), np.int64)
    order = classes.astype(np.min_scalar_type(len(counts))).argsort(kind="stable")
    before[order] = np.arange(len(classes)) - np.repeat(np.cumsum(counts) - counts, counts)
    return before
