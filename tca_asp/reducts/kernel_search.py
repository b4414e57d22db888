"""The reducts that the kernels find, where a criterion's clauses are complete."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from tca_asp.data.bits import Words, from_ints
from tca_asp.data.deadline import Deadline
from tca_asp.kernels.hitting_sets import HittingSets, unabsorbed
from tca_asp.kernels.short_hitting_sets import short_hitting_sets
from tca_asp.reducts import roles
from tca_asp.reducts.criterion import Criterion, TooManyClauses
from tca_asp.reducts.narrowing import Narrowed
from tca_asp.reducts.search import ReductSearch, Selection
from tca_asp.solvers import engines

_FEW_CLAUSES = 120
"""With no more, the lister may well finish before its compiled form has loaded."""


def prepare_clauses(criterion: Criterion, deadline: Deadline) -> bool:
    """Find all clauses, unless that takes too much work or room. Returns whether it was done."""
    if not engines.lister_can_compare(criterion.count_different_pairs(), criterion.width):
        return False
    try:
        criterion.all_clauses(deadline, engines.MOST_CLAUSE_WORDS)
    except TooManyClauses:
        return False
    return True


class Handover:
    """The solver gives way after an effort of `patience`, unless that is None or it cannot."""

    def __init__(self, search: ReductSearch, patience: int | None, deadline: Deadline) -> None:
        self._search, self._patience, self._deadline = search, patience, deadline
        self.happened = False

    def is_due(self) -> bool:
        if self._patience is not None and self._search.effort >= self._patience:
            self._patience = None
            self.happened = prepare_clauses(self._search.criterion, self._deadline)
        return self.happened


class KernelSearch:
    """The wanted reducts of a criterion, in batches that may be empty."""

    def __init__(self, criterion: Criterion, wanted: Selection, deadline: Deadline) -> None:
        self._width, self._wanted, self._deadline = criterion.width, wanted, deadline
        self._function = Narrowed(criterion.all_clauses(deadline), self._width, wanted.within)
        core, mentioned = self._function.core, self._function.mentioned
        self._core_size = core.bit_count()
        self._allowed = self._function.narrow(mentioned)
        self._possible = not core & ~wanted.within and not wanted.require & ~(core | mentioned)
        if self._possible and wanted.require:
            used = roles.from_clauses(criterion.all_clauses(deadline), self._width, deadline)[1]
            self._possible = not wanted.require & ~used
        self.largest = self._core_size + min(mentioned.bit_count(), len(self._function.clauses))
        """No wanted reduct has more columns."""
        if wanted.max_size is not None:
            self.largest = min(self.largest, wanted.max_size)

    def listed(self, *, rare: bool) -> Iterator[Words]:
        """`rare` says that few are thought to meet the bound on their size, if there is one."""
        bounded = rare and self._wanted.max_size is not None
        batches = (
            self.up_to(self.largest) if bounded else map(self._function.widen, self._narrow_sets())
        )
        count = 0
        for sets in batches:
            count += len(sets)
            self._deadline.report(f"{count:,} reducts")
            yield sets

    def has_more_than(self, most: int) -> bool:
        """It keeps no reduct, so that a refusal takes no memory."""
        for count in accumulate(map(len, self._narrow_sets())):
            self._deadline.report(f"counted {count:,} reducts")
            if count > most:
                return True
        return False

    def up_to(self, size: int, *, none_shorter: bool = False) -> Iterator[Words]:
        """Those of at most `size` columns, by the search that is quickest if they are rare."""
        if self._possible:
            function = self._function
            require = function.narrow(self._wanted.require)
            for sets in short_hitting_sets(
                function.clauses,
                require,
                self._allowed,
                size - self._core_size,
                self._deadline,
                none_shorter=none_shorter and not require.any(),
            ):
                yield function.widen(sets)

    def _narrow_sets(self) -> Iterator[Words]:
        if not self._possible or self.largest < self._core_size:
            return
        clauses = self._function.clauses
        require = self._function.narrow(self._wanted.require)
        most = None if self._wanted.max_size is None else self._wanted.max_size - self._core_size
        lister = HittingSets(self._deadline, large=len(clauses) > _FEW_CLAUSES)
        for sets in lister.batches(clauses, self._allowed[None], most):
            if self._wanted.require:
                sets = sets[(sets & require == require).all(axis=1)]
            yield sets


def other_than(given: list[int], batches: Iterator[Words], width: int) -> Iterator[Words]:
    """Batches of reducts without those that were given already."""
    if not given:
        yield from batches
        return
    known = from_ints(given, width)
    prints = np.bitwise_xor.reduce(known, axis=1)
    for sets in batches:
        if (suspects := np.isin(np.bitwise_xor.reduce(sets, axis=1), prints)).any():
            sets = np.concatenate([sets[~suspects], unabsorbed(sets[suspects], known)])
        yield sets
