"""The search for a rule list of least code length: a greedy list, and then annealing.

The search is our own. Premises grow by the gain of Quinlan's FOIL (cited from memory).

>>> labels = np.arange(40) % 2
>>> search = ListSearch(labels, 2, ListBounds(), Deadline())
>>> search.run(search.packed(np.array([np.arange(40) < 20, labels == 1])), np.ones(2), effort=0)
>>> search.best
[[1]]
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Floats, Ints, Words, pack
from tca_asp.kernels.list_annealing import Coding, annealed
from tca_asp.rules.rule_set import prior

Premises = list[list[int]]
"""Those of a list's rules but the last, as the positions of their conditions."""

_MOVES, _MOVES_FOR_A_RULE = 200_000, 3_000
_FIRST_HEAT, _LAST_HEAT = 1.5, 0.1
_NEARLY_BEST = 1.05
_SPARE_RULES = 40
"""Annealing may add so many rules to the greedy list."""
_LONGEST, _MOST_RULES = 12, 2_000


class ListBounds(NamedTuple):
    most_rules: int | None = None
    """With the last one."""
    most_conditions: int | None = None
    least_support: int = 0


class ListSearch:
    """`best` is always the premises of the best list so far, without its last rule."""

    def __init__(self, labels: Ints, classes: int, bounds: ListBounds, deadline: Deadline) -> None:
        self._classes, self._deadline = classes, deadline
        most_rules = _MOST_RULES if bounds.most_rules is None else bounds.most_rules - 1
        longest = _LONGEST if bounds.most_conditions is None else bounds.most_conditions
        self._most_rules = min(most_rules, _MOST_RULES)
        self._longest, self._least = min(longest, _LONGEST), bounds.least_support
        counts = np.bincount(labels, minlength=classes)
        words = -(-counts // 64)
        self._word_classes = np.repeat(np.arange(classes), words)
        starts = 64 * (np.cumsum(words) - words) - (np.cumsum(counts) - counts)
        by_class = labels.argsort(kind="stable")
        self._places = np.empty(len(labels), np.int64)
        self._places[by_class] = np.arange(len(labels)) + starts[labels[by_class]]
        self.best: Premises = []
        self.saving = 0.0
        """After a run with some effort: how much shorter `best` makes the code of the classes."""

    def packed(self, rows: Flags) -> Words:
        """Rows as bits, with each class in words of its own."""
        flags = np.zeros((*rows.shape[:-1], 64 * len(self._word_classes)), bool)
        flags[..., self._places] = rows
        return pack(flags)

    def run(self, holders: Words, prices: Floats, effort: float) -> None:
        """Condition `c` holds for the `packed` rows `holders[c]`, and costs `prices[c]`.

        With no `effort`, the list is the greedy one.
        """
        if not (len(holders) and self._most_rules and self._longest) or self._classes < 2:
            return
        size, alpha = len(self._places), prior(self._classes)
        coding = Coding(
            holders,
            prices,
            self.packed(np.ones(size, bool)),
            self._word_classes,
            rising_logs(alpha, size),
            rising_logs(alpha * self._classes, size),
            self._classes,
        )
        for premise in self._greedy(coding):
            self.best.append(premise)
        if not effort:
            return
        moves = int(effort * (_MOVES + _MOVES_FOR_A_RULE * len(self.best)))
        limits = min(len(self.best) + _SPARE_RULES, self._most_rules), self._longest, self._least
        heats = np.linspace(_FIRST_HEAT, _LAST_HEAT, moves)
        annealed(coding, list(self.best), limits, heats, self._deadline, self.best)
        self.saving = self._saving(coding)

    def centre(self, holders: Words, series: Ints) -> None:
        """Of the thresholds that make a rule decide the same rows, take the middle one.

        Conditions of one `series` are neighbours, and differ only in their threshold.
        """
        left = self.packed(np.ones(len(self._places), bool))
        for premise in self.best:
            for at, condition in enumerate(premise):
                rows = left & np.bitwise_and.reduce(holders[premise[:at] + premise[at + 1 :]])
                rivals = np.flatnonzero(series == series[condition])
                alike = rivals[~((holders[rivals] ^ holders[condition]) & rows).any(axis=1)]
                premise[at] = int(alike[len(alike) // 2])
            left = left & ~np.bitwise_and.reduce(holders[premise])

    def _greedy(self, coding: Coding) -> Iterator[list[int]]:
        """Again and again, the rule that saves most for each row that it decides.

        A class's rule is grown anew only when what it saved before is clearly the most.
        """
        left, savings = coding.everyone, np.full(self._classes, np.inf)
        grown: dict[int, list[int]] = {}
        while len(self.best) < self._most_rules and savings.max() > 0:
            self._deadline.check(f"the rule list: {len(self.best):,} rules")
            is_fresh = np.isin(np.arange(self._classes), list(grown))
            label = int(np.where(is_fresh, _NEARLY_BEST * savings, savings).argmax())
            if label not in grown:
                savings[label], grown[label] = self._grown(coding, left, label)
                continue
            yield grown[label]
            left = left & ~np.bitwise_and.reduce(coding.holders[grown[label]])
            grown.clear()
            savings[savings <= 0] = math.ulp(0)  # They are tried again before the end.

    def _grown(self, coding: Coding, left: Words, label: int) -> tuple[float, list[int]]:
        """Add conditions by Quinlan's gain. Of the premises on the way, give that which saves most."""
        everyone = self._counts(left)
        whole, cover, counts = _code(coding, everyone), left, everyone
        best: tuple[float, list[int]] = 0.0, []
        premise: list[int] = []
        while len(premise) < self._longest and 0 < counts[label] < counts.sum():
            words = np.flatnonzero(cover)
            met = np.bitwise_count(coding.holders[:, words] & cover[words])
            rows = met.sum(axis=1, dtype=np.int32)
            right = met[:, self._word_classes[words] == label].sum(axis=1, dtype=np.int32)
            with np.errstate(all="ignore"):
                gains = right * np.log(right / rows * (counts.sum() / counts[label]))
            gains = np.where(right >= max(self._least, 1), gains, 0)
            if gains.max() <= 0:
                break
            premise = [*premise, int(gains.argmax())]
            cover = cover & coding.holders[premise[-1]]
            counts = self._counts(cover)
            split = _code(coding, counts) + _code(coding, everyone - counts)
            saving = (whole - split - coding.prices[premise].sum()) / counts.sum()
            best = max(best, (saving, premise))
        return best

    def _saving(self, coding: Coding) -> float:
        left = coding.everyone
        saving = _code(coding, self._counts(left))
        for premise in [*self.best, []]:
            cover = left & np.bitwise_and.reduce(coding.holders[premise])
            saving, left = saving - _code(coding, self._counts(cover)), left & ~cover
        return saving

    def _counts(self, rows: Words) -> Ints:
        return np.bincount(self._word_classes, np.bitwise_count(rows), self._classes).astype(int)


def _code(coding: Coding, counts: Ints) -> float:
    return float(coding.of_total[counts.sum()] - coding.of_count[counts].sum())


def rising_logs(start: float, most: int) -> Floats:
    """For each n, the logarithm of start (start + 1) ... (start + n - 1)."""
    return np.concatenate([[0.0], np.cumsum(np.log(start + np.arange(most)))])
