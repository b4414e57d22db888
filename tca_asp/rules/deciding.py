"""Which rule decides each row, given the conditions that the rows meet. The vote is our own."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Floats, Ints, chunks
from tca_asp.rules.rule_set import Condition, RuleSet, matched, prior

_STEEPNESS = 20
"""A rule that does not match votes with the share of its conditions met, to this power."""
_LEAD = 1e-6
"""The class that wins the vote is at least so much more probable than any other."""
NO_RULE = -1


class Decided(NamedTuple):
    """For some rows each."""

    labels: Ints
    rules: Ints
    """The position of the rule that is named, or `NO_RULE`."""
    matched: Flags
    contested: Flags
    """Rules of several classes match."""
    probabilities: Floats


class Decider:
    def __init__(self, rules: RuleSet) -> None:
        self._ordered = rules.ordered
        self.conditions: list[Condition] = list(
            dict.fromkeys(each for rule in rules for each in rule.conditions)
        )
        positions = {each: at for at, each in enumerate(self.conditions)}
        self._premises = np.zeros((len(positions), len(rules)), np.float32)
        for at, rule in enumerate(rules):
            self._premises[[positions[each] for each in rule.conditions], at] = 1
        self._lengths = self._premises.sum(axis=0)
        ranks = {name: at for at, name in enumerate(rules.class_sizes)}
        self._labels = np.array([ranks[rule.decision or ""] for rule in rules], int)
        self._concludes = self._labels[:, None] == np.arange(len(ranks))
        self._strengths = np.array([rule.support * rule.confidence for rule in rules])
        sizes = np.array(list(rules.class_sizes.values()))
        self._shares = sizes / max(sizes.sum(), 1)
        counts = self._counts(rules) + prior(len(ranks))
        self._chances = counts / counts.sum(axis=1, keepdims=True)

    def _counts(self, rules: RuleSet) -> Floats:
        """Each rule's rows by class. Where only their number is known, the others share the rest."""
        counts = np.zeros(self._concludes.shape)
        for row, own, rule in zip(counts, self._concludes, rules):
            against = max(matched(rule) - rule.support, 0)
            row[:] = rule.counts or np.where(own, rule.support, against / max(len(row) - 1, 1))
        return counts

    def decide(self, meets: Flags, deadline: Deadline) -> Iterator[Decided]:
        """`meets` says, for each row, which of the `conditions` it meets."""
        for part in chunks(len(meets), len(self._labels) + len(self._shares)):
            deadline.check()
            met = meets[part].astype(np.float32) @ self._premises
            matches = met == self._lengths
            if self._ordered:
                matches &= matches.cumsum(axis=1) == 1
            yield self._voted(np.where(matches, 1, met / np.maximum(self._lengths, 1)), matches)

    def _voted(self, nearness: Floats, matches: Flags) -> Decided:
        is_matched = np.logical_or.reduce(matches, axis=1)
        weights = np.where(is_matched[:, None], matches, nearness.astype(float) ** _STEEPNESS)
        if not self._ordered:
            weights *= self._strengths
        votes = weights @ self._concludes
        voted = votes.max(axis=1, initial=0) > 0
        labels = np.where(
            voted, (votes * (1 + _LEAD * self._shares)).argmax(axis=1), self._shares.argmax()
        )
        behind = np.where(self._labels == labels[:, None], weights, 0)
        rules = np.where(voted, behind.argmax(axis=1) if behind.size else 0, NO_RULE)
        # A rule speaks for a row as far as its conditions are met; for the rest, the table does.
        spoken = weights * nearness / np.where(voted, weights.sum(axis=1), 1)[:, None]
        chances = spoken @ self._chances + (1 - spoken.sum(axis=1, keepdims=True)) * self._shares
        rows = np.arange(len(labels))
        others = np.where(np.arange(len(self._shares)) == labels[:, None], 0, chances).max(axis=1)
        own = chances[rows, labels]
        # Under class weights, a list's rule may conclude a less probable class.
        is_turned = self._ordered & is_matched & (own < others)
        chances[rows, labels] = np.where(is_turned, own, np.maximum(own, others + _LEAD))
        contested = np.count_nonzero(votes, axis=1) > 1
        return Decided(
            labels, rules, is_matched, contested, chances / chances.sum(axis=1, keepdims=True)
        )
