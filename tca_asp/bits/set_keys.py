"""Sets as keys: rows of words that are equal just if the sets are, and that can be sorted."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tca_asp.bits.sets import Flags, Ints, Words, not_empty, pack, sizes, sort_order, word_count
from tca_asp.bits.sparse import Sparse

_SAVING_WORTH_A_LIST = 2
"""Bits are quicker to work with, so lists are used only where they are so many times shorter."""


class BitKeys:
    """A key is its set's bits."""

    def __init__(self, items: int) -> None:
        self.items, self.item_bits, self.words = items, 0, word_count(items)

    def of_sets(self, sets: Words) -> Words:
        return sets

    def of_written(self, written: Words) -> Words:
        return written

    def sets(self, keys: Words) -> Words:
        return keys

    def sizes(self, keys: Words) -> Ints:
        return sizes(keys)

    def meet(self, keys: Words, chosen: Flags) -> Flags:
        """Whether each set holds any of the chosen items."""
        return not_empty(keys & pack(chosen))

    def order(self, keys: Words, rank: Ints) -> Ints:
        """The order by `rank`, then with the sets that hold earlier items first."""
        return sort_order(keys, self.items, rank)


class ListKeys:
    """A key lists its set's items in rising order, and its spare slots are all ones.

    It holds up to `longest` items. Any larger set is taken for that of all items, whose key is all
    zeros. The methods are those of `BitKeys`.
    """

    def __init__(self, items: int, longest: int) -> None:
        self.items, self.longest = items, longest
        self.item_bits = 16 if items < 1 << 16 else 32
        self.words = word_count(longest * self.item_bits)

    def of_sets(self, sets: Words) -> Words:
        keys = np.zeros((len(sets), self.words), np.uint64)
        partial = np.flatnonzero(sizes(sets) <= self.longest)
        lists = Sparse.of_words(sets[partial], self.items)
        places = np.arange(len(lists.columns)) - lists.starts[lists.rows]
        keys[partial] = ~keys[partial]
        self._slots(keys)[partial[lists.rows], places] = lists.columns
        return keys

    def of_written(self, written: Words) -> Words:
        """Keys from a kernel's lists: each item plus one in any order, and zero in spare slots."""
        slots: NDArray[Any] = self._slots(written) - 1
        slots.sort(axis=1)
        return slots.view(np.uint64)

    def sets(self, keys: Words) -> Words:
        slots = self._slots(keys)
        rows, places = np.nonzero(slots < self.items)
        sets = Sparse.at(rows, slots[rows, places], (len(keys), self.items)).packed()
        sets[self._are_full(keys)] = pack(np.ones(self.items, bool))
        return sets

    def sizes(self, keys: Words) -> Ints:
        listed = np.count_nonzero(self._slots(keys) < self.items, axis=1)
        return np.where(self._are_full(keys), self.items, listed)

    def meet(self, keys: Words, chosen: Flags) -> Flags:
        listed = np.append(chosen, False).take(self._slots(keys), mode="clip").any(axis=1)
        return np.where(self._are_full(keys), chosen.any(), listed)

    def order(self, keys: Words, rank: Ints) -> Ints:
        # Written with their highest bytes first, the rank and the items compare as one string.
        text = np.empty(len(keys), [("rank", ">u4"), ("items", *self._big_endian)])
        text["rank"], text["items"] = rank, self._slots(keys)
        return text.view(f"S{text.itemsize}").argsort(kind="stable")

    @property
    def _big_endian(self) -> tuple[str, tuple[int]]:
        return f">u{self.item_bits // 8}", (64 * self.words // self.item_bits,)

    def _slots(self, keys: Words) -> NDArray[Any]:
        return np.ascontiguousarray(keys).view(f"u{self.item_bits // 8}")

    def _are_full(self, keys: Words) -> Flags:
        """No list starts with the same item twice."""
        full: Flags = keys[:, 0] == 0
        return full


Keys = BitKeys | ListKeys


def key_of(keys: Keys, items: Ints) -> Words:
    """The key of one set, as a row."""
    flags = np.zeros((1, keys.items), bool)
    flags[0, items] = True
    return keys.of_sets(pack(flags))


def shortest_keys(rows: Sparse, min_support: int) -> Keys:
    """For the sets of columns that at least `min_support` rows share."""
    lengths = np.sort(rows.lengths)[::-1][max(min_support, 1) - 1 :]
    bits, lists = BitKeys(rows.width), ListKeys(rows.width, int(lengths.max(initial=0)))
    return lists if _SAVING_WORTH_A_LIST * lists.words <= bits.words else bits
