"""The order of an exploration's questions: with negation, and Ganter's without.

Each generator yields a premise and the conclusion that is still open. It reads the answer from
what is known when it is asked for the next.

The order with negation is ours. Ganter's is that of his Next Closure (cited from memory):

>>> bin(_ClosedSets(2, [(0b10, 0b01)]).after(0b00))
'0b1'
"""

from collections.abc import Iterator
from itertools import combinations, product
from math import comb

from tca_asp.bits.sets import mask_of, members
from tca_asp.implications.knowledge import Knowledge
from tca_asp.implications.logic import Pair, opposite, ruling_out

MOST_PREMISES_IN_ORDER = 10_000
"""Premises of one size are tried in turn while there are at most so many, which takes some tenths
of a second. That is all sizes for 9 attributes, 3 literals for 20, and 2 for 71."""


def mixed_questions(known: Knowledge) -> Iterator[Pair]:
    """Questions until the models of the implications are exactly the rows."""
    yield from _shortest_first(known)
    while known.count and (model := known.unseen_model()) is not None:
        premise, closure = ruling_out(model, known.rows)
        yield premise, known.shortened(known.not_following(premise, closure))


def _shortest_first(known: Knowledge) -> Iterator[Pair]:
    """A premise is settled once its closure follows, and no later answer can change that."""
    count = known.count
    settled: dict[int, int] = {}
    for size in range(count):
        if comb(count, size) << size > MOST_PREMISES_IN_ORDER:
            return
        for premise in _premises(count, size):
            if (derived := _from_shorter(premise, settled, count)) is None:
                continue
            while conclusion := known.not_following(premise, known.closure(premise) & ~derived):
                yield premise, known.shortened(conclusion)
            settled[premise] = known.closure(premise)


def _premises(count: int, size: int) -> Iterator[int]:
    for attributes in combinations(range(count), size):
        yield from map(mask_of, product(*((at, count + at) for at in attributes)))


def _from_shorter(premise: int, settled: dict[int, int], count: int) -> int | None:
    """What the parts of a premise imply; None if they decide one of its own literals."""
    derived = 0
    for literal in members(premise):
        closure = settled.get(premise ^ 1 << literal)
        if closure is None or closure & (1 << literal | 1 << opposite(literal, count)):
            return None
        derived |= closure
    return derived


def classical_questions(known: Knowledge, basis: list[Pair]) -> Iterator[Pair]:
    """Ganter's exploration: the pseudo-intents in lectic order.

    The caller adds each accepted one to `basis`. One that the background settles is added here.
    """
    everything = (1 << known.count) - 1
    closed_sets = _ClosedSets(known.count, basis)
    premise: int | None = closed_sets.closure(0)
    while premise is not None:
        while closed_sets.closure(premise) == premise:
            if not (implied := known.closure(premise) & everything & ~premise):
                break
            if conclusion := known.not_following(premise, implied):
                yield premise, conclusion
            else:
                basis.append((premise, implied))
        premise = closed_sets.after(premise)


class _ClosedSets:
    """The sets of attributes that respect a growing list of implications without negation."""

    def __init__(self, count: int, implications: list[Pair]) -> None:
        self._count, self._implications, self._indexed = count, implications, 0
        self._needing, self._giving = [0] * count, [0] * count
        """For each attribute, the implications with it in their premise, and in their conclusion."""

    def closure(self, attributes: int) -> int:
        self._index_new_implications()
        while True:
            missing = [at for at in range(self._count) if not attributes >> at & 1]
            applying = (1 << self._indexed) - 1
            for at in missing:
                applying &= ~self._needing[at]
            if not (gained := mask_of(at for at in missing if self._giving[at] & applying)):
                return attributes
            attributes |= gained

    def after(self, attributes: int) -> int | None:
        """Next Closure: the closed set that follows in lectic order."""
        for at in reversed(range(self._count)):
            if not attributes >> at & 1:
                earlier = (1 << at) - 1
                closed = self.closure(attributes & earlier | 1 << at)
                if closed & earlier == attributes & earlier:
                    return closed
        return None

    def _index_new_implications(self) -> None:
        for premise, conclusion in self._implications[self._indexed :]:
            for index, side in ((self._needing, premise), (self._giving, conclusion)):
                for at in members(side):
                    index[at] |= 1 << self._indexed
            self._indexed += 1
