"""The fewest certain rules that cover each class, or the best that are known when time runs out."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from tca_asp.data.bits import Flags, Ints, Words, chunks, pack, sizes, unpack
from tca_asp.data.errors import TimeLimit
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.kernels.local_cover import greedy_cover, widened
from tca_asp.rules.minimal import minimal_premises
from tca_asp.rules.space import Premise, RuleSpace
from tca_asp.solvers.set_cover import Cover, least_cover

# The budget. It counts work, never time, so that a run repeats exactly.
_LISTER_STEPS = 6_000_000_000
_MOST_CANDIDATES, _MOST_COVER_CELLS = 100_000, 100_000_000
_POOL_PASSES, _POOL_WORK = 12, 1_500_000_000
_WORK_FOR_A_WORD, _WORK_FOR_A_RULE = 8, 50_000
_BOUND_ROWS = 300

_GREEDY_GRACE_SECONDS, _BOUND_GRACE_SECONDS = 0.4, 0.1
"""How long the first covers and then the bounds may run late: half of the second that is allowed."""


class FewestSearch:
    """Under a deadline every class first gets a greedy cover, which stands until one is better."""

    def __init__(self, space: RuleSpace) -> None:
        self._space, self._lister = space, HittingSets(space.deadline)
        self._labels = range(len(space.table.classes))
        self._share = 1 / max(len(self._labels), 1)
        self._greedy: dict[int, list[Premise]] = {}
        self._best: dict[int, Words] = {}
        self._bounds: dict[int, int] = {}
        self.optimal = True
        """Whether each class so far has the fewest rules, and the shortest such."""

    @property
    def lower_bound(self) -> int:
        return sum(self._bounds.values())

    def premises(self) -> Iterator[tuple[Words, int]]:
        """Each class's cover. At the deadline the rest come as they stand, and then `TimeLimit`."""
        space, waiting = self._space, deque(self._labels)
        # Growing a rule shows whether a row has one, so all are tried if that is not yet known.
        coverable = np.ones(space.size, bool)
        try:
            coverable = space.coverable
            if space.deadline.remaining is not None:
                self._cover_greedily(coverable)
            while waiting:
                space.deadline.check()
                self._cover(waiting[0], self._rows(waiting[0], coverable))
                space.deadline.check()
                yield self._best[waiting[0]], waiting.popleft()
        except TimeLimit:
            if not self._greedy:
                self._cover_greedily(coverable)
            self._bound_quickly(waiting)
            yield from ((self._best_known(label), label) for label in waiting)
            raise

    def _rows(self, label: int, among: Flags) -> Ints:
        return np.flatnonzero((self._space.table.labels == label) & among)

    def _cover_greedily(self, among: Flags) -> None:
        """The classes take turns, so that each has rules even if these covers are cut short."""
        space = self._space.with_grace(_GREEDY_GRACE_SECONDS)
        self._greedy = {label: [] for label in self._labels}

        def cover(label: int) -> Iterator[Premise]:
            yield from space.one_by_one(self._rows(label, among), label)

        turns = deque((label, cover(label)) for label in self._labels)
        with suppress(TimeLimit):
            while turns:
                label, premises = turns.popleft()
                if (premise := next(premises, None)) is not None:
                    self._greedy[label].append(premise)
                    turns.append((label, premises))

    def _best_known(self, label: int) -> Words:
        greedy = self._space.packed(self._greedy[label])
        return min(self._best.get(label, greedy), greedy, key=len)

    def _bound_quickly(self, labels: deque[int]) -> None:
        """A class with a rule needs one; where time allows, rows that share none say more."""
        space = self._space.with_grace(_BOUND_GRACE_SECONDS)
        for label in labels:
            self._raise_bound(label, min(len(self._greedy[label]), 1))
        with suppress(TimeLimit):
            for label in labels:
                space.deadline.check()
                self._raise_bound(label, _apart(space, label, self._rows(label, space.coverable)))

    def _raise_bound(self, label: int, bound: int) -> None:
        self._bounds[label] = max(self._bounds.get(label, 0), bound)

    def _cover(self, label: int, rows: Ints) -> None:
        """Find a class's cover, and what is proven about it among all rules."""
        space, deadline = self._space, self._space.deadline
        candidates = self._all_within_budget(label, len(rows))
        exhaustive = candidates is not None
        if candidates is None:
            candidates = self._pool(label, rows)
        if not len(candidates):
            self._best[label] = candidates
            return
        sets, lengths = _covered(space, candidates, rows), sizes(candidates)
        if len(candidates) * len(rows) <= _MOST_COVER_CELLS:
            cover = least_cover(sets, lengths, deadline, prove=exhaustive, effort=self._share)
        else:
            cover = Cover(greedy_cover(sets, lengths, deadline), 1, False)
        self._best[label] = candidates[widened(sets, lengths, cover.chosen, deadline)]
        if exhaustive:
            self._raise_bound(label, cover.lower_bound)
        if not (exhaustive and cover.optimal):
            self.optimal = False
            self._raise_bound(label, _apart(space, label, rows))

    def _all_within_budget(self, label: int, rows: int) -> Words | None:
        space, lister = self._space, self._lister
        most = min(_MOST_CANDIDATES, _MOST_COVER_CELLS // max(rows, 1))
        last_step = lister.steps + _LISTER_STEPS * self._share
        found, count = [space.rows[:0]], 0
        for premises in minimal_premises(space, label, lister):
            found.append(premises)
            space.deadline.report(f"class {label + 1}: {count:,} minimal rules")
            if (count := count + len(premises)) > most or lister.steps > last_step:
                return None
        return np.concatenate(found)

    def _pool(self, label: int, rows: Ints) -> Words:
        """The rules of several greedy covers, each from the rows in another order."""
        space, shuffle = self._space, np.random.default_rng(0)
        premises = list(self._greedy.get(label) or space.one_by_one(rows, label))
        work = len(premises) * (
            len(space.columns) * len(space.everyone) * _WORK_FOR_A_WORD + _WORK_FOR_A_RULE
        )
        for _ in range(min(_POOL_PASSES, int(_POOL_WORK * self._share // max(work, 1)))):
            premises += space.one_by_one(shuffle.permutation(rows), label)
        return space.packed(list(dict.fromkeys(premises)))


def _covered(space: RuleSpace, premises: Words, rows: Ints) -> Words:
    """For each premise, those of the rows that it covers."""
    covered = []
    for part in chunks(len(premises), space.size // 8):
        space.deadline.check()
        covered.append(pack(unpack(space.covered(premises[part]), space.size)[:, rows]))
    return np.concatenate(covered)


def _apart(space: RuleSpace, label: int, rows: Ints) -> int:
    """The size of a set of rows of which no two fit one certain rule: each needs its own.

    At the deadline it is the set so far.
    """
    left = rows[:: len(rows) // _BOUND_ROWS + 1]
    count = 0
    with suppress(TimeLimit):
        while len(left):
            count += 1
            shared = space.rows[left[0]] & space.rows[left]
            left = left[~space.are_certain(shared, np.full(len(left), label))]
    return count
