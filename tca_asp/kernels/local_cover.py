"""A good set cover without a proof: greedy, then improved by a seeded local search.

That is the row-weighting search of Gao, Yao, Weise and Li (cited from memory).

>>> sets = SetLists.of(np.array([[0b011110], [0b000111], [0b111000]], np.uint64))
>>> start = greedy_cover(sets, np.ones(3, int), Deadline())
>>> start, improved_cover(sets, start, 2, 1_000, Deadline(), "sets")
([0, 1, 2], [1, 2])
"""

from contextlib import suppress

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.sets import Ints
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.set_lists import SetLists
from tca_asp.kernels.words import Array, unsigned

_SIZE, _BEST_SIZE, _UNCOVERED, _SWAPS, _STEPS, _CHANCE = range(6)
_TIMES, _HOLDER_SUM, _URGENCY, _PLACE = range(4)
_MULTIPLIER, _MODULUS = 48_271, (1 << 31) - 1
"""Lehmer's generator, which gives the same numbers compiled or not."""


def greedy_cover(sets: SetLists, weights: Ints, deadline: Deadline) -> list[int]:
    """Take what covers the most that is new, and of such sets the lightest."""
    holders, chosen = sets.holders(), []
    uncovered = np.ones(len(holders.sizes), bool)
    gains = sets.sizes - weights / (weights.max() + 1)
    while uncovered.any():
        deadline.check("choosing a cover")
        chosen.append(int(gains.argmax()))
        members = sets.members_of(chosen[-1])
        np.subtract.at(gains, holders.taken(members[uncovered[members]]).members, 1.0)
        uncovered[members] = False
    return chosen


def improved_cover(
    sets: SetLists, start: list[int], bound: int, most_steps: int, deadline: Deadline, noun: str
) -> list[int]:
    """The best cover within the budget or by the deadline, or the first with only `bound` > 0 sets."""
    if len(start) <= bound:
        return start
    holders = sets.holders()
    count = len(holders.sizes)
    chosen, best = np.array([start, start], np.int64)
    is_chosen = np.bincount(chosen, minlength=len(sets.sizes))
    elements = np.ones((count, 4), np.int64)
    elements[:, _TIMES] = holders.sums(is_chosen)
    elements[:, _HOLDER_SUM] = holders.sums(is_chosen * np.arange(len(is_chosen)))
    scores = is_chosen * sets.sums((elements[:, _TIMES] == 1).astype(np.int64))
    moved, uncovered = np.zeros_like(scores), np.arange(count)
    state = np.array([len(start), len(start), 0, 1, 0, 1], np.int64)
    given = *sets, *holders, bound, most_steps
    swap = Runner(_swap, deadline, large=sets.large)
    with suppress(TimeLimit):
        while not swap(state, *given, elements, uncovered, scores, moved, chosen, best):
            deadline.check(f"improving a cover of {state[_BEST_SIZE]:,} {noun}")
    return sorted(best[: state[_BEST_SIZE]].tolist())


def widened(sets: SetLists, weights: Ints, chosen: list[int], deadline: Deadline) -> list[int]:
    """The cover with each set exchanged for the largest, and no heavier, that can stand in for it.

    A set that the others make needless is dropped. At the deadline the rest stay as they are.
    """
    holders, sizes = sets.holders(), sets.sizes
    kept: list[int] = []
    times = np.bincount(sets.taken(chosen).members)
    for at, current in enumerate(chosen):
        if deadline.remaining == 0:
            return kept + chosen[at:]
        members = sets.members_of(current)
        times[members] -= 1
        if len(own := members[times[members] == 0]):
            others, held = np.unique(holders.taken(own).members, return_counts=True)
            able = others[(held == len(own)) & (weights[others] <= weights[current])]
            kept.append(int(able[sizes[able].argmax()]))
            times[sets.members_of(kept[-1])] += 1
    return kept


def _swap(
    state: Array,
    set_starts: Array,
    members: Ints,
    holder_starts: Array,
    holders: Ints,
    bound: int,
    most_steps: int,
    elements: Array,
    uncovered: Array,
    scores: Array,
    moved: Array,
    chosen: Array,
    best: Array,
    steps: int,
) -> bool:
    """The local search. Returns whether it has ended.

    It keeps one set fewer than the best cover: it drops the set that loses least, and adds the one
    that gains most among those that hold a random uncovered element, while uncovered elements grow
    more urgent. Ties go to the set that has rested longest, and no move is undone at once.
    A chosen set's score is the urgency of what it alone covers, and another's that of the uncovered
    elements that it holds. The sum of the chosen sets that hold an element names its holder when
    there is one only. An uncovered element knows its place in the list of those.
    """
    size, best_size, missing = state[_SIZE], state[_BEST_SIZE], state[_UNCOVERED]
    swaps, taken, chance = state[_SWAPS], state[_STEPS], state[_CHANCE]
    pause, ended = taken + steps, False
    while taken < pause:
        if missing == 0 and size < best_size:
            best_size = size
            for at in range(size):
                best[at] = chosen[at]
        ended = best_size <= bound or taken >= most_steps
        if ended:
            break
        dropping = size >= best_size - 1
        just_added, just_dropped = 2 * swaps - 1, 2 * swaps
        if dropping:
            place, least = np.int64(0), np.int64(1) << 62
            for at in range(unsigned(size)):
                each = unsigned(chosen[at])
                if scores[each] > least or moved[each] == just_added:
                    continue
                if scores[each] < least or moved[each] < moved[chosen[place]]:
                    place, least = np.int64(at), scores[each]
            flipped, change = chosen[place], -1
            size, taken = size - 1, taken + size
            chosen[place], moved[flipped] = chosen[size], just_dropped
        else:
            chance = chance * _MULTIPLIER % _MODULUS
            element = uncovered[chance % missing]
            first, last = holder_starts[element], holder_starts[element + 1]
            flipped, change, most = np.int64(holders[first]), 1, 0
            for at in range(unsigned(first), unsigned(last)):
                each = unsigned(holders[at])
                if scores[each] < most or moved[each] == just_dropped:
                    continue
                if scores[each] > most or moved[each] < moved[flipped]:
                    flipped, most = np.int64(each), scores[each]
            chosen[size], moved[flipped] = flipped, just_dropped + 1
            size, swaps, taken = size + 1, swaps + 1, taken + last - first

        score = scores[flipped]
        for member in range(set_starts[flipped], set_starts[flipped + 1]):
            element = np.int64(members[member])
            others = elements[element, _TIMES] - (1 if dropping else 0)
            other_sum = elements[element, _HOLDER_SUM] - (flipped if dropping else 0)
            elements[element, _TIMES] += change
            elements[element, _HOLDER_SUM] += change * flipped
            urgency = change * elements[element, _URGENCY]
            if others == 1:
                scores[other_sum] -= urgency
            elif others == 0:
                first, last = holder_starts[element], holder_starts[element + 1]
                for at in range(unsigned(first), unsigned(last)):
                    scores[holders[at]] -= urgency
                missing, taken = missing - change, taken + last - first
                if dropping:
                    uncovered[missing - 1], elements[element, _PLACE] = element, missing - 1
                else:
                    uncovered[elements[element, _PLACE]] = uncovered[missing]
                    elements[uncovered[missing], _PLACE] = elements[element, _PLACE]
            taken += 8
        scores[flipped] = score  # What it gains by coming is what it would lose by going.

        if not dropping:
            for element in uncovered[:missing]:
                elements[element, _URGENCY] += 1
                first, last = holder_starts[element], holder_starts[element + 1]
                for at in range(unsigned(first), unsigned(last)):
                    scores[holders[at]] += 1
                taken += last - first + 8
    state[_SIZE], state[_BEST_SIZE], state[_UNCOVERED] = size, best_size, missing
    state[_SWAPS], state[_STEPS], state[_CHANCE] = swaps, taken, chance
    return ended
