"""A table as the search for rules sees it: every value an item, and the rows that each matches."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.partitions import partition
from tca_asp.bits.sets import Flags, Ints, Words, chunks, distinct, pack, sizes, unpack
from tca_asp.data.scaling import scale_columns
from tca_asp.data.table import DecisionTable
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.rules.rule_set import Condition, Operator, Rule, table_rule

Premise = tuple[int, ...]
"""Items, in rising order."""


class RuleSpace:
    """Coverage goes by known cells; certainty is tested against every row that may match."""

    def __init__(self, table: DecisionTable, deadline: Deadline) -> None:
        self.table, self.deadline, self.size = table, deadline, len(table)
        self.columns = table.resolved
        scaled = scale_columns(self.columns, self.size, "values", lost_lacks=True)
        self.conditions = [
            Condition(column.name, Operator.EQUAL, value)
            for column in self.columns
            for value in column.values
        ]
        self.items = len(self.conditions)
        self.has, self.may_have = scaled.has, scaled.has | scaled.unknown
        self.known, self._possible = Derivation(self.has), Derivation(self.may_have)
        self.rows, self.holders = self.known.rows, self.known.columns
        self.matchers = self._possible.columns
        self.everyone = pack(np.ones(self.size, bool))

    def members(self, label: int) -> Words:
        return pack(self.table.labels == label)

    def reached(self, premises: Words) -> Words:
        """The rows that any of the premises covers."""
        reached = np.zeros_like(self.everyone)
        for part in chunks(len(premises), len(self.everyone)):
            reached |= np.bitwise_or.reduce(self.known.extents_of(premises[part]))
        return reached

    def covered_by(self, premise: Premise) -> Words:
        covered: Words = self.everyone & np.bitwise_and.reduce(self.holders[list(premise)])
        return covered

    def matched_by(self, premise: Sequence[int]) -> Words:
        matched: Words = self.everyone & np.bitwise_and.reduce(self.matchers[list(premise)])
        return matched

    def packed(self, premises: Sequence[Premise]) -> Words:
        flags = np.zeros((len(premises), self.items), bool)
        for row, premise in zip(flags, premises):
            row[list(premise)] = True
        return pack(flags)

    def are_certain(self, premises: Words, labels: Ints) -> Flags:
        certain = np.empty(len(premises), bool)
        for label in np.unique(labels).tolist():
            others, chosen = ~self.members(label), np.flatnonzero(labels == label)
            for part in chunks(len(chosen), len(others)):
                self.deadline.check()
                matching = self._possible.extents_of(premises[chosen[part]])
                certain[chosen[part]] = ~(matching & others).any(axis=1)
        return certain

    @cached_property
    def coverable(self) -> Flags:
        """The rows whose known cells form a certain premise."""
        labels = self.table.labels
        keys = [(column.codes, len(column.values)) for column in self.columns]
        classes, count = partition(keys, self.size)
        some_label = np.zeros(count, labels.dtype)
        some_label[classes] = labels
        coverable: Flags = np.bincount(classes, some_label[classes] != labels)[classes] == 0
        # Equal rows settle it only for a complete row of a table without *.
        open_rows = (sizes(self.rows) < len(self.columns)) | (self.may_have != self.has).any()
        coverable[open_rows] = self.are_certain(self.rows[open_rows], labels[open_rows])
        return coverable

    def reaches(
        self, premise: Sequence[int], members: Words, confidence: Fraction = Fraction(1)
    ) -> bool:
        against = int(sizes(self.matched_by(premise) & ~members))
        if confidence == 1 or not against:
            return not against
        support = int(sizes(self.covered_by(tuple(premise)) & members))
        return support >= confidence * (support + against)

    def simplest(
        self, premise: Sequence[int], members: Words, confidence: Fraction = Fraction(1)
    ) -> Premise:
        """Try to drop the conditions from last to first."""
        kept = list(premise)
        for item in reversed(premise):
            shorter = [other for other in kept if other != item]
            kept = shorter if self.reaches(shorter, members, confidence) else kept
        return tuple(sorted(kept))

    def grown(
        self, row: int, members: Words, wanted: Words, confidence: Fraction = Fraction(1)
    ) -> Premise | None:
        """A simplest rule for a row, built by adding what gains most on the `wanted` rows."""
        candidates = np.flatnonzero(self.has[row])
        holders, matchers = self.holders[candidates], self.matchers[candidates]
        against = self.everyone & ~members
        premise: list[int] = []
        while (faults := int(sizes(against))) and (
            confidence == 1 or not self.reaches(premise, members, confidence)
        ):
            good, bad = sizes(holders & wanted), sizes(matchers & against)
            if not (bad < faults).any():
                return None
            gains = good * np.log(good / (good + bad) * (1 + faults / sizes(wanted)))
            best = int(np.where(bad < faults, gains, -np.inf).argmax())
            premise.append(int(candidates[best]))
            wanted, against = wanted & holders[best], against & matchers[best]
        return self.simplest(premise[::-1], members, confidence)

    def one_by_one(
        self, rows: Ints, label: int, confidence: Fraction = Fraction(1)
    ) -> Iterator[Premise]:
        """Rules that cover these rows of a class, each grown from the first that is not yet covered."""
        members, wanted = self.members(label), pack(np.isin(np.arange(self.size), rows))
        for done, row in enumerate(rows.tolist()):
            if int(wanted[row >> 6]) >> (row & 63) & 1:
                self.deadline.check(f"class {label + 1}: {done:,} of {len(rows):,} objects covered")
                if (premise := self.grown(row, members, wanted, confidence)) is not None:
                    wanted &= ~self.covered_by(premise)
                    yield premise

    def greedy_cover(self, rows: Ints, label: int) -> Words:
        return self.packed(list(self.one_by_one(rows, label)))

    def rules(self, premises: Words, labels: Ints) -> Iterator[Rule]:
        for part in chunks(len(premises), max(len(self.everyone), self.items)):
            chosen = premises[part]
            present, places = np.unique(labels[part], return_inverse=True)
            members = pack(present[:, None] == self.table.labels)[places]
            supports = sizes(self.known.extents_of(chosen) & members)
            against = sizes(self._possible.extents_of(chosen) & ~members)
            figures = zip(labels[part].tolist(), supports.tolist(), against.tolist())
            for flags, (label, support, faults) in zip(unpack(chosen, self.items), figures):
                conditions = (self.conditions[item] for item in flags.nonzero()[0].tolist())
                yield table_rule(self.table, conditions, label, support, support + faults)


def minimal_premises(
    space: RuleSpace, label: int, lister: HittingSets, longest: int | None = None
) -> Iterator[Words]:
    """A premise is certain if every row of another class fails one of its conditions."""
    inside = space.table.labels == label
    clauses = distinct(pack(~space.may_have[~inside]))
    return lister.batches(clauses, distinct(space.rows[inside & space.coverable]), longest)
