"""The fewest certain rules that cover each class, or the best that are known when time runs out.

The search is our own: a set cover by all minimal rules or, if they are too many, by a pool of them.
`find_rules` shows an example.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from copy import copy

import numpy as np

from tca_asp.base.deadline import GRACE_SECONDS
from tca_asp.base.errors import TimeLimit
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Flags, Ints, Words, sizes
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.rules.certain.pool import RulePool
from tca_asp.rules.certain.space import Premise, RuleSpace, minimal_premises
from tca_asp.solvers.set_cover import Branching, least_cover

# The budget. It counts work, never time, so that a run repeats exactly.
_LISTER_STEPS, _LATER_LISTER_STEPS = 6_000_000_000, 200_000_000
"""For listing all minimal rules: at first, and once a class has had too many."""
_MOST_CANDIDATES, _MOST_COVER_CELLS = 400_000, 400_000_000
_POOL_STEPS_FOR_A_CELL, _LEAST_POOL_STEPS, _MOST_POOL_STEPS = 120_000, 1_500_000_000, 24_000_000_000
"""For the classes that have too many. A billion steps take a little over a second."""
_PROOF_PART = 0.6
"""So much of a class's part may go to its bound; the rest goes to its cover."""
_SMALL_CLASS = 220
"""Up to so many rows, branching often proves a cover of noisy data within seconds."""
_BOUND_ROWS = 300


class FewestSearch:
    """Under a deadline every class first gets a greedy cover, which stands until one is better."""

    def __init__(self, space: RuleSpace) -> None:
        self._space, self._lister = space, HittingSets(space.deadline)
        self._late = copy(space)
        """For the greedy covers and the quick bounds, which share one grace period."""
        self._late.deadline = space.deadline.extended(GRACE_SECONDS)
        self._labels = range(len(space.table.classes))
        self._share = 1 / max(len(self._labels), 1)
        self._lister_steps = _LISTER_STEPS
        steps = _POOL_STEPS_FOR_A_CELL * space.size * len(space.columns)
        self._pool_steps = min(max(steps, _LEAST_POOL_STEPS), _MOST_POOL_STEPS)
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
            coverable = self._late.coverable = space.coverable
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
        self._greedy = {label: [] for label in self._labels}

        def cover(label: int) -> Iterator[Premise]:
            yield from self._late.one_by_one(self._rows(label, among), label)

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
        space = self._late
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
        space = self._space
        candidates = self._all_within_budget(label, len(rows))
        if candidates is None:
            self.optimal, self._lister_steps = False, _LATER_LISTER_STEPS
            self._cover_from_pool(label, rows)
        elif len(candidates):
            sets = Derivation(space.has[rows]).extents_of(candidates)
            cover = least_cover(
                sets,
                sizes(candidates),
                deadline=space.deadline,
                effort=self._share,
                branching=self._branching,
                noun="rules",
            )
            self._best[label] = candidates[cover.chosen]
            self._raise_bound(label, cover.lower_bound)
            self.optimal &= cover.optimal
        else:
            self._best[label] = candidates
        if 2 * self._bounds.get(label, 0) < len(self._best[label]):
            self._raise_bound(label, _apart(space, label, rows))

    @property
    def _branching(self) -> Branching:
        """A proof is likely if all classes are small, and of less use once one class has none."""
        if np.bincount(self._space.table.labels[self._space.coverable]).max() <= _SMALL_CLASS:
            return Branching.FULL
        return Branching.BRIEF if self.optimal else Branching.NONE

    def _all_within_budget(self, label: int, rows: int) -> Words | None:
        space, lister = self._space, self._lister
        most = min(_MOST_CANDIDATES, _MOST_COVER_CELLS // max(rows, 1))
        last_step = lister.steps + self._lister_steps * self._share
        found, count = [space.rows[:0]], 0
        for premises in minimal_premises(space, label, lister):
            found.append(premises)
            space.deadline.report(f"class {label + 1}: {count:,} minimal rules")
            if (count := count + len(premises)) > most or lister.steps > last_step:
                return None
        return np.concatenate(found)

    def _cover_from_pool(self, label: int, rows: Ints) -> None:
        """The class gets its rows' part of the budget that is left."""
        space = self._space
        waiting = np.count_nonzero(space.coverable & (space.table.labels >= label))
        budget = max(self._pool_steps, 0) * len(rows) // int(waiting)
        pool = RulePool(space, label, rows, space.greedy_cover(rows, label))
        with suppress(TimeLimit):
            pool.raise_bound(int(_PROOF_PART * budget))
            pool.shorten_cover(budget - pool.steps)
        self._pool_steps -= pool.steps
        self._best[label] = pool.cover
        self._raise_bound(label, pool.lower_bound)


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
