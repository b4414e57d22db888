"""The hitting-set lister: every minimal set of items that meets each of some clauses.

The search is Murakami and Uno's MMCS (cited from memory). A few items need only Berge's method:

>>> tiny_hitting_sets([0b011, 0b110])
[2, 5]
"""

from collections.abc import Iterable, Iterator, Sized

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Words, distinct, members, minimal_sets, sizes
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import (
    ONE,
    Array,
    count_bits,
    lowest_bit,
    scratch,
    unsigned,
    width_of,
    with_room,
)

_ONCE, _ONCE_END, _UNHIT, _UNHIT_END, _HOLDERS, _END = range(6)
_CHOSEN, _ALLOWED, _BRANCHES = range(3)

MOST_FOR_PLAIN_PYTHON = 8
"""So many items have at most 70 minimal sets, which integers list before arrays are set up."""
_FEW_TO_ABSORB = 64
"""So many one-word clauses are compared sooner as integers."""


def absorbed(clauses: Words, effort: int | None = None, deadline: Deadline | None = None) -> Words:
    """The clauses that contain no other, shortest first.

    Past `effort` comparisons the rest is kept as it is, which changes no hitting set.
    """
    if clauses.shape[1] == 1 and len(clauses) <= _FEW_TO_ABSORB:
        return np.array(minimal_sets(sorted(clauses[:, 0].tolist())), np.uint64)[:, None]
    rest = distinct(clauses)
    rest = rest[sizes(rest).astype(np.uint16).argsort(kind="stable")]
    kept, step = [rest[:0].copy()], 4
    while len(rest) and (effort is None or effort > 0):
        if deadline:
            deadline.check(f"simplifying {len(rest):,} clauses")
        # Different clauses of one size cannot absorb each other.
        lengths = sizes(rest[:step])
        shortest, rest = np.split(rest, [np.count_nonzero(lengths == lengths[0])])
        kept.append(shortest.copy())  # A view would keep all of `rest` alive.
        rest = unabsorbed(rest, shortest)
        step = max(4, min(2 * step, (1 << 22) // (len(rest) + 1)))
        effort = effort and effort - len(shortest) * len(rest)
    return np.concatenate([*kept, rest])


def tiny_hitting_sets(clauses: Iterable[int]) -> list[int]:
    """The minimal hitting sets over a few items, by multiplying the clauses out (Berge)."""
    sets = [0]
    for clause in clauses:
        if missing := [each for each in sets if not each & clause]:
            grown = [each | 1 << item for item in members(clause) for each in missing]
            sets = minimal_sets(sorted([each for each in sets if each & clause] + grown))
    return sets


def unabsorbed(clauses: Words, by: Words) -> Words:
    """The clauses that contain none of `by`."""
    single = sizes(by) == 1
    if single.any():
        clauses, by = _missing_all(clauses, np.bitwise_or.reduce(by[single])), by[~single]
    start, step = 0, 2
    while start < len(by) and len(clauses):  # The first few absorb most, and leave less to compare.
        missing, survives = ~clauses.T.copy(), np.ones(len(clauses), bool)
        for clause in by[start : start + step]:
            outside = missing[0] & clause[0]
            for word in range(1, len(clause)):
                outside |= missing[word] & clause[word]
            survives &= outside != 0
        clauses, start, step = clauses.compress(survives, axis=0), start + step, 4 * step
    return clauses


def _missing_all(clauses: Words, items: Words) -> Words:
    shared = clauses[:, 0] & items[0]
    for word in range(1, len(items)):
        shared |= clauses[:, word] & items[word]
    return clauses.compress(shared == 0, axis=0)


class HittingSets:
    """Lists minimal hitting sets. `steps` counts its work, the same on every run."""

    def __init__(self, deadline: Deadline, *, large: bool = False) -> None:
        self._deadline = deadline
        self._advance = Runner(_advance, deadline, large=large)
        self.steps = 0

    def batches(self, clauses: Words, holders: Words, max_size: int | None) -> Iterator[Words]:
        """The minimal hitting sets that lie inside one of `holders`."""
        words = clauses.shape[1]
        if not len(holders) or (len(clauses) and max_size == 0):
            return
        if not len(clauses):
            yield np.zeros((1, words), np.uint64)
            return
        lines = np.zeros((len(clauses) + len(holders), words + 1), np.int64)
        lines[:, :words] = np.concatenate([clauses, holders]).view(np.int64)
        deepest = min(int(sizes(holders).max()), len(clauses), max_size or len(clauses))
        bounds = np.zeros((deepest + 2, 6), np.int64)
        bounds[0] = 0, 0, 0, len(clauses), len(clauses), len(lines)
        sets = np.zeros((deepest + 2, 3, words), np.int64)
        allowed = np.bitwise_or.reduce(holders)
        sets[0, _ALLOWED] = allowed.view(np.int64)
        sets[0, _BRANCHES] = (clauses[sizes(clauses & allowed).argmin()] & allowed).view(np.int64)
        found, depth = np.empty((64 * words + (1 << 15), words), np.int64), 0
        while depth >= 0:
            self._deadline.check()
            lines = with_room(
                lines, 3 * int(bounds[depth, _END]) - 2 * int(bounds[depth, _ONCE]) + 4
            )
            depth, count, steps = self._advance(
                width_of(words), lines, bounds, sets, depth, deepest, found
            )
            self.steps += steps
            yield found[:count].view(np.uint64).copy()


def _advance(
    width: Sized,
    lines: Array,
    bounds: Array,
    sets: Array,
    depth: int,
    max_size: int,
    found: Array,
    steps: int,
) -> tuple[int, int, int]:
    """MMCS, depth first. Returns the new depth (-1 at the end), the sets found and the steps taken.

    The node at `depth` has chosen `depth` items. Its stretch of `lines` lists the clauses that
    exactly one of them hits (with that item's depth in the last word), the clauses that none hits,
    and the holders that contain them all. An item is allowed only if some holder has it and every
    chosen item would keep a clause of its own, so each node is minimal so far. The branches are
    the allowed items of the shortest unhit clause; each excludes those that come after it.
    """
    words = len(width)
    allowed, common, own = scratch(width), scratch(width), scratch(width)
    needed = np.empty((len(bounds), words), np.int64)
    count, taken = 0, 0
    while depth >= 0 and taken < steps and count + 64 * words < len(found):
        word = 0
        while word < words and sets[depth, _BRANCHES, word] == 0:
            word += 1
        if word == words:
            depth -= 1
            continue
        base, below = bounds[depth, _END], depth + 1
        if base + 2 * (base - bounds[depth, _ONCE]) + 4 > len(lines):
            break
        at = unsigned(word if words > 1 else 0)
        bit = lowest_bit(sets[depth, _BRANCHES, at])
        sets[depth, _BRANCHES, at] ^= ONE << bit
        for w in range(words):
            sets[below, _CHOSEN, w] = sets[depth, _CHOSEN, w]
            allowed[w], common[w], own[w] = 0, -1, -1
            for owner in range(depth):
                needed[owner, w] = -1
        sets[below, _CHOSEN, at] |= ONE << bit

        once = unsigned(base)
        for line in range(unsigned(bounds[depth, _ONCE]), unsigned(bounds[depth, _ONCE_END])):
            hit = (lines[line, at] >> bit) & 1
            owner = lines[line, words]
            for w in range(words):
                lines[once, w] = items = lines[line, w]
                needed[unsigned(owner), w] &= items | -hit
            lines[once, words] = owner
            once += unsigned(1 - hit)
        start, stop = unsigned(bounds[depth, _UNHIT]), unsigned(bounds[depth, _UNHIT_END])
        unhit = first_unhit = once + (stop - start) + unsigned(1)
        for line in range(start, stop):
            hit = (lines[line, at] >> bit) & 1
            for w in range(words):
                lines[once, w] = lines[unhit, w] = items = lines[line, w]
                own[w] &= items | (hit - 1)
                common[w] &= items | -hit
            lines[once, words] = depth
            once += unsigned(hit)
            unhit += unsigned(1 - hit)
        end = unhit
        for line in range(unsigned(bounds[depth, _HOLDERS]), unsigned(base)):
            holds = (lines[line, at] >> bit) & 1
            for w in range(words):
                lines[end, w] = items = lines[line, w]
                allowed[w] |= items & -holds
            end += unsigned(holds)
        taken += (np.int64(end - first_unhit + once) - base + 8) * 2 * words

        if unhit == first_unhit:
            for w in range(words):
                found[count, w] = sets[below, _CHOSEN, w]
            count += 1
        if unhit == first_unhit or below == max_size:
            continue
        for w in range(words):
            allowed[w] &= sets[depth, _ALLOWED, w] & ~sets[depth, _BRANCHES, w] & ~own[w]
            for owner in range(depth):
                allowed[w] &= ~needed[owner, w]
            # An item in every unhit clause completes a set, with no need for a node of its own.
            last_items = allowed[w] & common[w]
            allowed[w] ^= last_items
            while last_items:
                for other in range(words):
                    found[count, other] = sets[below, _CHOSEN, other]
                found[count, w] |= last_items & -last_items
                last_items &= last_items - 1
                count += 1
        if below + 1 == max_size:
            continue
        best = np.int64(1) << 62
        for line in range(first_unhit, unhit):
            size = 0
            for w in range(words):
                size += count_bits(lines[line, w] & allowed[w])
            best = min(best, size << 40 | np.int64(line))
        if best >> 40:
            for w in range(words):
                sets[below, _ALLOWED, w] = allowed[w]
                sets[below, _BRANCHES, w] = lines[best & ((1 << 40) - 1), w] & allowed[w]
            bounds[below, _ONCE], bounds[below, _ONCE_END] = base, once
            bounds[below, _UNHIT], bounds[below, _UNHIT_END] = first_unhit, unhit
            bounds[below, _HOLDERS], bounds[below, _END] = unhit, end
            depth = below
    return depth, count, taken
