"""Sets as bits: rows of 64-bit words in bulk, Python integers one at a time.

Item `i` is bit `i % 64` of word `i // 64`. A row always has at least one word.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Flags = NDArray[np.bool_]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]

_SELECTIONS_FOR_A_TABLE = 200
_WORDS_AT_ONCE = 20_000
"""Up to here, a copy of all sets for each selection is quicker than either loop."""
_FEW_WORDS = 8
_WORDS_IN_A_CHUNK = 1 << 19

# Each byte's rank when sets that hold earlier items come first; then the same for two at once.
_BYTE_RANKS = ~np.packbits(
    np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little"), bitorder="big"
)
_RANKS = (_BYTE_RANKS.astype(np.uint16)[:, None] << 8 | _BYTE_RANKS).ravel()


def word_count(items: int) -> int:
    return max(1, -(-items // 64))


def pack(flags: Flags) -> Words:
    """One row of words per row of flags."""
    octets = np.zeros((*flags.shape[:-1], 8 * word_count(flags.shape[-1])), np.uint8)
    packed = np.packbits(np.ascontiguousarray(flags), axis=-1, bitorder="little")
    octets[..., : packed.shape[-1]] = packed
    return octets.view(np.uint64)


def unpack(sets: Words, items: int) -> Flags:
    octets = np.ascontiguousarray(sets).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=items, bitorder="little").view(np.bool_)


def sizes(sets: Words) -> Ints:
    counts: Ints = np.bitwise_count(sets).sum(axis=-1, dtype=np.int32)
    return counts


def not_empty(sets: Words) -> Flags:
    """Several times quicker than `any` along an axis of a few words."""
    if sets.shape[-1] > _FEW_WORDS:
        return sets.any(axis=-1)  # type: ignore[return-value]
    found: Flags = sets[..., 0] != 0
    for word in range(1, sets.shape[-1]):
        found |= sets[..., word] != 0
    return found


def singletons(positions: Ints, items: int) -> Words:
    """The one-item set of each position."""
    sets = np.zeros((len(positions), word_count(items)), np.uint64)
    sets[np.arange(len(positions)), positions // 64] = 1 << (positions % 64).astype(np.uint64)
    return sets


def intersect(selections: Words, sets: Words, items: int) -> Words:
    """For each selection, the intersection of the sets that it selects (of none: all items)."""
    return _fold(np.bitwise_and, selections, sets, pack(np.ones(items, bool)))


def unite(selections: Words, sets: Words) -> Words:
    """For each selection, the union of the sets that it selects."""
    return _fold(np.bitwise_or, selections, sets, np.zeros(sets.shape[1], np.uint64))


def _fold(operation: np.ufunc, selections: Words, sets: Words, neutral: Words) -> Words:
    if len(sets) and len(selections) * sets.size <= _WORDS_AT_ONCE:
        chosen = np.where(unpack(selections, len(sets))[:, :, None], sets, neutral)
        return operation.reduce(chosen, axis=1)  # type: ignore[no-any-return]
    result = np.tile(neutral, (len(selections), 1))
    if len(selections) < _SELECTIONS_FOR_A_TABLE:
        for row, flags in zip(result, unpack(selections, len(sets))):
            operation(row, operation.reduce(sets[flags]), out=row)
        return result
    # With many selections it pays to tabulate all 256 outcomes of each eight sets.
    octets = np.ascontiguousarray(selections).view(np.uint8)
    table = np.tile(neutral, (256, 1))
    for first in range(0, len(sets), 8):
        for bit, row in enumerate(sets[first : first + 8]):
            operation(table[: 1 << bit], row, out=table[1 << bit : 2 << bit])
        operation(result, table.take(octets[:, first // 8], axis=0), out=result)
    return result


def sort_order(sets: Words, items: int, rank: Ints) -> Ints:
    """The order by `rank` (below 2 ** 32), then with the sets that hold earlier items first."""
    order: Ints = np.arange(len(sets), dtype=np.int32)
    halves = np.ascontiguousarray(sets).view(np.uint32)
    for half in reversed(range(-(-items // 32))):
        order = _resorted(order, _RANKS[halves[:, half].byteswap().view(np.uint16)].view(np.uint32))
    return _resorted(order, rank)


def _resorted(order: Ints, digits: Ints) -> Ints:
    """Sorting digit and place as one number is stable, and several times faster than argsort."""
    pairs = np.empty((len(order), 2), np.uint32)
    pairs[:, 0] = np.arange(len(order), dtype=np.uint32)
    pairs[:, 1] = digits[order]
    pairs.view(np.uint64).ravel().sort()
    return order[pairs[:, 0]]


def distinct(sets: Words) -> Words:
    """The rows without repeats, in no stated order."""
    ordered = np.sort(sets, axis=0) if sets.shape[1] == 1 else sets[np.lexsort(sets.T)]
    fresh = np.ones(len(ordered), bool)
    fresh[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    return ordered[fresh]


def chunks(count: int, words: int) -> Iterator[slice]:
    """Slices of `count` rows such that each slice, at `words` a row, takes a few megabytes."""
    step = max(1, _WORDS_IN_A_CHUNK // max(words, 8))
    return (slice(start, start + step) for start in range(0, count, step))


def to_int(words: Words) -> int:
    return int.from_bytes(words.tobytes(), "little")


def to_ints(flags: Flags) -> list[int]:
    sets = pack(flags)
    return sets[:, 0].tolist() if sets.shape[1] == 1 else [to_int(row) for row in sets]


def from_ints(sets: Iterable[int], items: int) -> Words:
    words = word_count(items)
    if words == 1:
        return np.fromiter(sets, np.uint64).reshape(-1, 1)
    octets = b"".join(bits.to_bytes(8 * words, "little") for bits in sets)
    return np.frombuffer(octets, np.uint64).reshape(-1, words).copy()


def mask_of(positions: Iterable[int]) -> int:
    return sum(1 << int(position) for position in set(positions))


def members(bits: int) -> Iterator[int]:
    """The items of a set, in rising order."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def minimal_sets(sets: Iterable[int]) -> list[int]:
    """The sets that contain no other, each once: the smallest first, and else in the order given.

    >>> minimal_sets([0b111, 0b011, 0b100, 0b011])
    [4, 3]
    """
    kept: list[int] = []
    for items in sorted(sets, key=int.bit_count):
        for smaller in kept:
            if smaller & items == smaller:
                break
        else:
            kept.append(items)
    return kept
