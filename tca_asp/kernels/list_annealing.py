"""Shortens the code of a rule list by simulated annealing, with moves of our own.

Rows are bits, laid out so that each word holds rows of one class: a count of bits is then a count of a
class. A rule lives in a *slot*. Slot 0 is the last rule, which has no conditions.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Floats, Ints, Words
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import Array, count_bits, helper

_DRAWS, _MOVES_AT_A_TIME = 7, 10_000
"""The random numbers that one move takes, and how many moves are drawn at once."""
_TOO_SMALL = 1e6
"""What a rule costs that has less support than it must."""
_NONE = -1


class Coding(NamedTuple):
    """What a list's code length is made of, in nats."""

    holders: Words
    """For each condition, the rows that meet it. Similar conditions are neighbours."""
    prices: Floats
    everyone: Words
    word_classes: Ints
    of_count: Floats
    """By a class's count in a rule: what that saves."""
    of_total: Floats
    """By a rule's rows: what they cost before that."""
    classes: int


def annealed(
    coding: Coding,
    start: Sequence[Sequence[int]],
    limits: tuple[int, int, int],
    heats: Floats,
    deadline: Deadline,
    best: list[list[int]],
) -> None:
    """Make a move at each of the `heats`, and keep in `best` the premises of the shortest list seen.

    `limits` is the most premises, the most conditions in one, and the least support of one.
    """
    most, longest, least = limits
    slots, words = most + 2, len(coding.everyone)
    holders, everyone = coding.holders.view(np.int64), coding.everyone.view(np.int64)
    premises = np.full((slots, longest + 1), _NONE, np.int64)
    order = np.array([*range(1, len(start) + 1), 0, *range(len(start) + 1, slots)])
    covers, lefts = np.zeros((2, words, slots), np.int64)
    counts, codes, rest = np.zeros((slots, coding.classes), np.int64), np.zeros(slots), everyone
    for slot, premise in zip(order.tolist(), [*start, []]):
        premises[slot, : len(premise)] = premise
        covers[:, slot] = everyone & np.bitwise_and.reduce(holders[list(premise)])
        lefts[:, slot], taken = rest, (rest & covers[:, slot]).view(np.uint64)
        counts[slot] = np.bincount(coding.word_classes, np.bitwise_count(taken), coding.classes)
        codes[slot] = _code(counts[slot], coding.of_count, coding.of_total, least if slot else 0)
        rest = rest & ~covers[:, slot]
    kept, state = premises[order].copy(), np.array([len(start), len(start), least])
    lengths, chance = np.zeros(2), np.random.default_rng(0)
    advance = Runner(_advance, deadline, large=True)
    for done in range(0, len(heats), _MOVES_AT_A_TIME):
        deadline.check(f"the rule list: move {done:,} of {len(heats):,}")
        now = heats[done : done + _MOVES_AT_A_TIME]
        advance(
            (0,), holders, coding.prices, everyone, coding.word_classes, coding.of_count,
            coding.of_total, premises, order, covers, lefts, counts, codes, kept, state, lengths,
            now, chance.random((len(now), _DRAWS)),
        )  # fmt: skip
        best[:] = [premise[premise != _NONE].tolist() for premise in kept[: state[1]]]


@helper
def _code(counts: Array, of_count: Floats, of_total: Floats, least: int) -> float:
    total, support, saved = 0, 0, 0.0
    for count in counts:
        total += count
        support = max(support, count)
        saved += of_count[count]
    return float(of_total[total] - saved + (_TOO_SMALL if support < least else 0.0))


@helper
def _price(premise: Array, prices: Floats) -> float:
    price = 0.0
    for condition in premise:
        if condition == _NONE:
            break
        price += prices[condition]
    return price


@helper
def _propose(
    premises: Array, order: Array, rules: int, conditions: int, draw: Floats
) -> tuple[int, int]:
    """The position of a rule to take out, and that of one to put in, either of which may be none.

    The new rule's premise goes into the spare slot.
    """
    new, longest = premises[order[rules + 1]], premises.shape[1] - 1
    move, at, fresh = draw[0], int(draw[1] * rules), int(draw[2] * conditions)
    length = 0
    new[:] = premises[order[at]]
    while new[length] != _NONE:
        length += 1
    chosen, has_room = int(draw[3] * length), rules + 2 < len(order)
    if not rules or move < 0.13:  # A new rule of one or two conditions, anywhere.
        new[:] = _NONE
        new[0] = fresh
        if longest > 1 and draw[3] < 0.5:
            new[1] = int(draw[4] * conditions)
        return _NONE, int(draw[1] * (rules + 1)) if has_room else _NONE
    if move < 0.45:  # A condition more: in place, or as an exception before the rule.
        if length == longest or (move < 0.25 and not has_room):
            return _NONE, _NONE
        new[length] = fresh
        return _NONE if move < 0.25 else at, at
    if move < 0.62:
        new[chosen] = fresh
    elif move < 0.78:  # For a threshold, a neighbour is the same test a little higher or lower.
        new[chosen] = min(max(new[chosen] + int(draw[4] * 7) - 3, 0), conditions - 1)
    elif move < 0.88 and length > 1:
        new[chosen] = new[length - 1]
        new[length - 1] = _NONE
    elif move < 0.93:
        return at, _NONE
    else:  # Mostly a short way, which is quick to work out.
        step = int((2 * draw[4] - 1) ** 3 * rules) + (1 if draw[4] > 0.5 else -1)
        return at, min(max(at + step, 0), rules - 1)
    return at, at


def _advance(
    width: tuple[int],
    holders: Array,
    prices: Floats,
    everyone: Array,
    word_classes: Ints,
    of_count: Floats,
    of_total: Floats,
    premises: Array,
    order: Array,
    covers: Array,
    lefts: Array,
    counts: Array,
    codes: Floats,
    kept: Array,
    state: Array,
    lengths: Floats,
    heats: Floats,
    draws: Floats,
    steps: int,
) -> None:
    """Try a move at each heat. `state` is the rules now, the rules `kept`, and their least support.

    `order` lists the slots of the rules, then slot 0, then the free ones. A rule decides the rows that
    it `covers` of those that the earlier ones have left. A move changes what is left only until the
    rows that it frees or takes have met their rule, so each word is followed just that far.
    `lengths` is the code length now and the least so far, both from that at the start.
    """
    trial, changes = order.copy(), np.zeros_like(counts)
    touched, is_touched = np.zeros(len(order), np.int64), np.zeros(len(order), np.bool_)
    for move in range(len(heats)):
        rules, least = state[0], state[2]
        out, into = _propose(premises, order, rules, len(holders), draws[move])
        if out == into == _NONE:
            continue
        new, size, change = order[rules + 1], 0, 0.0
        for position in range(rules + 1):
            if position != out:
                if size == into:
                    trial[size] = new
                    size += 1
                trial[size] = order[position]
                size += 1
        if out != _NONE:
            change -= codes[order[out]] + _price(premises[order[out]], prices)
        count = 0
        if into != _NONE:
            change += _price(premises[new], prices)
            counts[new], codes[new] = 0, 0.0
            touched[0], is_touched[new], count = new, True, 1
            for word in range(len(everyone)):
                covers[word, new], lefts[word, new] = everyone[word], 0
            for condition in premises[new]:
                if condition == _NONE:
                    break
                for word in range(len(everyone)):
                    covers[word, new] &= holders[condition, word]
        first = max(out, into) if min(out, into) == _NONE else min(out, into)
        settled = max(out, into + 1)
        for word in range(len(everyone)):
            rest = lefts[word, order[first]]
            for position in range(first, size):
                slot = trial[position]
                cover, before = covers[word, slot], lefts[word, slot]
                if position >= settled and rest == before:
                    break
                if (rest ^ before) & cover:
                    changes[slot, word_classes[word]] += count_bits(rest & cover) - count_bits(
                        before & cover
                    )
                    if not is_touched[slot]:
                        touched[count], is_touched[slot] = slot, True
                        count += 1
                rest &= ~cover
        for slot in touched[:count]:
            for label in range(counts.shape[1]):
                changes[slot, label] += counts[slot, label]
            change += _code(changes[slot], of_count, of_total, least if slot else 0) - codes[slot]
        is_taken = change < -heats[move] * math.log(1 - draws[move, _DRAWS - 1])
        for slot in touched[:count]:
            if is_taken:
                counts[slot] = changes[slot]
                codes[slot] = _code(counts[slot], of_count, of_total, least if slot else 0)
            changes[slot], is_touched[slot] = 0, False
        if not is_taken:
            continue

        for word in range(len(everyone)):
            rest = lefts[word, order[first]]
            for position in range(first, size):
                slot = trial[position]
                if position >= settled and rest == lefts[word, slot]:
                    break
                lefts[word, slot] = rest
                rest &= ~covers[word, slot]
        if out != _NONE:
            order[size] = order[out]
        for position in range(first, size):
            order[position] = trial[position]
        state[0] = size - 1
        lengths[0] += change
        if lengths[0] < lengths[1] - 1e-9:
            lengths[1], state[1] = lengths[0], size - 1
            for position in range(size - 1):
                kept[position] = premises[order[position]]
