"""The minimal generators of all concepts, size by size, with no lattice.

They are the *free* sets: those whose extent grows if any one item is left out. Every part of a
free set is free, so each size is built from the one before.

The name and the search are Boulicaut, Bykowski and Rigotti's (cited from memory).

>>> from tca_asp import Context, find_generators
>>> [each.attributes for each in find_generators(Context(np.eye(2, dtype=bool)), "classical")]
[(), ('c1',), ('c2',), ('c1', 'c2')]
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.base.listing import Batch
from tca_asp.base.message import Message
from tca_asp.bits.sets import Ints, Words, chunks, singletons, sizes
from tca_asp.concepts.packing import Packing


class _Level(NamedTuple):
    """Free sets of one size."""

    sets: Words
    supports: Ints
    codes: Ints
    """Rising: the position of a set without its last item, times the items, plus that item."""
    parts: Ints
    """For each set, the positions in the level before of its parts that are one item smaller."""


def free_sets(
    packing: Packing, min_support: int, max_size: int | None, deadline: Deadline
) -> Iterator[Batch]:
    """Sets of intent items with their supports, the shortest first. The packing stores intents."""
    if packing.extent_items < min_support:
        return
    yield np.zeros((1, packing.words), np.uint64), np.array([packing.extent_items])
    batches: Iterator[_Level] = iter([_single_items(packing, min_support)])
    for size in count(1) if max_size is None else range(1, max_size + 1):
        found, total = [], 0
        for batch in batches:
            yield batch.sets, batch.supports
            found.append(batch)
            total += len(batch.sets)
            check_room(total, packing.words + size)
        if not total:
            return
        level = _Level(*map(np.concatenate, zip(*found)))
        batches = _extended(level, packing, min_support, deadline)


def check_room(generators: int, words: int) -> None:
    if generators > (most := limits.most_results(words)):
        template = "more than {:,} generators will not fit in memory; use {max_size:N} or {limit:N}"
        raise TooLarge(Message(template, most))


def _single_items(packing: Packing, min_support: int) -> _Level:
    supports = sizes(packing.columns)
    items = np.flatnonzero((supports >= min_support) & (supports < packing.extent_items))
    empty_set = np.zeros((len(items), 1), np.int64)
    return _Level(singletons(items, packing.intent_items), supports[items], items, empty_set)


def _extended(
    level: _Level, packing: Packing, min_support: int, deadline: Deadline
) -> Iterator[_Level]:
    """The free sets of the next size. Each unites two siblings: sets equal but for the last item."""
    width = packing.intent_items
    stems, last_items = np.divmod(level.codes, width)
    positions = np.arange(len(stems))
    later_siblings = np.searchsorted(stems, stems, "right") - positions - 1
    for chunk in chunks(len(stems), int(later_siblings.max()) * packing.words):
        deadline.check(f"generators of size {level.parts.shape[1] + 1}")
        counts = later_siblings[chunk]
        first = np.repeat(positions[chunk], counts)
        second = first + 1 + np.arange(len(first)) - np.repeat(counts.cumsum() - counts, counts)
        parts = first[:, None]
        for dropped in level.parts.T:
            wanted = dropped[parts[:, 0]] * width + last_items[second]
            found = np.searchsorted(level.codes, wanted).clip(max=len(stems) - 1)
            present = level.codes[found] == wanted
            parts, second = np.column_stack([parts, found])[present], second[present]
        sets = level.sets[parts[:, 0]] | level.sets[second]
        supports = np.zeros(len(sets), np.int32)
        for piece in packing.chunks(len(sets)):
            deadline.check()
            supports[piece] = packing.supports(sets[piece])
        free = (supports >= min_support) & (supports < level.supports[parts].min(axis=1))
        codes = parts[:, 0] * width + last_items[second]
        yield _Level(sets[free], supports[free], codes[free], parts[free])
