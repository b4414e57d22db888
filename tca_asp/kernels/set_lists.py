"""Small sets of many elements, as lists laid end to end: how the loops for set covers read them."""

from typing import NamedTuple

import numpy as np

from tca_asp.bits.sets import Ints, Words
from tca_asp.kernels.words import ONE, Array

_FEW_MEMBERS = 500
"""A loop that goes over more than these a hundred times is worth compiling."""


class SetLists(NamedTuple):
    """Set `s` holds `members[starts[s] : starts[s + 1]]`, in rising order. None is empty."""

    starts: Array
    members: Ints

    @staticmethod
    def of(sets: Words) -> "SetLists":
        owners, places = np.nonzero(sets)
        words = sets[owners, places].view(np.int64)
        counts = np.bitwise_count(words.view(np.uint64))
        offsets = _starts(counts)
        members = np.empty(offsets[-1], np.uint32)
        slots, firsts = offsets[:-1], 64 * places
        while len(words):  # Each pass moves the lowest bit of every word to its slot.
            lowest = words & -words
            members[slots] = firsts + np.bitwise_count((lowest - ONE).view(np.uint64))
            left = np.flatnonzero(words != lowest)
            words, slots, firsts = (words ^ lowest)[left], slots[left] + 1, firsts[left]
        return SetLists(offsets[np.searchsorted(owners, np.arange(len(sets) + 1))], members)

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    @property
    def large(self) -> bool:
        return len(self.members) > _FEW_MEMBERS

    def without_gaps(self) -> "SetLists":
        """With the elements numbered anew, so that each has a set that holds it."""
        if (is_held := np.bincount(self.members) > 0).all():
            return self
        return SetLists(self.starts, (is_held.cumsum() - 1).astype(np.uint32)[self.members])

    def members_of(self, each: int) -> Ints:
        return self.members[self.starts[each] : self.starts[each + 1]]

    def joined(self, other: "SetLists") -> "SetLists":
        starts = np.append(self.starts, self.starts[-1] + other.starts[1:])
        return SetLists(starts, np.append(self.members, other.members))

    def taken(self, sets: Ints | list[int]) -> "SetLists":
        sizes = self.sizes[sets]
        starts = _starts(sizes)
        places = np.repeat(self.starts[sets] - starts[:-1], sizes) + np.arange(starts[-1])
        return SetLists(starts, self.members[places])

    def holders(self) -> "SetLists":
        """For each element, the sets that hold it. Every element up to the last must have one."""
        owners = np.repeat(np.arange(len(self.sizes), dtype=np.uint32), self.sizes)
        order = np.argsort(self.members, kind="stable")
        return SetLists(_starts(np.bincount(self.members)), owners[order])

    def sums(self, values: Array) -> Array:
        """For each set, the sum of its elements' values."""
        return np.add.reduceat(values.take(self.members), self.starts[:-1])

    def highest(self, values: Array, elements: int) -> Array:
        """For each element, the highest value of a set that holds it."""
        highest = np.zeros(elements, np.int64)
        np.maximum.at(highest, self.members, np.repeat(values, self.sizes))
        return highest


def _starts(sizes: Ints) -> Array:
    return np.append(0, np.cumsum(sizes, dtype=np.int64))
