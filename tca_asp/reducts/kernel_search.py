"""The reducts that the kernels find, where a criterion's clauses are complete."""

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.chains import Chains
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    chunks,
    from_ints,
    not_empty,
    sizes,
    to_int,
    unpack,
    word_count,
)
from tca_asp.kernels.hitting_sets import HittingSets, unabsorbed
from tca_asp.kernels.short_hitting_sets import short_hitting_sets
from tca_asp.reducts import roles
from tca_asp.reducts.criteria.criterion import Criterion, TooManyClauses
from tca_asp.reducts.search import ReductSearch, Wanted
from tca_asp.solvers import engines

_FEW_CLAUSES = 120
"""With no more, the lister may well finish before its compiled form has loaded."""


def prepare_clauses(criterion: Criterion, deadline: Deadline) -> bool:
    """Find all clauses, unless that takes too much work or room. Returns whether it was done."""
    if criterion.pairs is None:
        return False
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
            criterion = self._search.criterion
            self.happened = criterion.adds_up or prepare_clauses(criterion, self._deadline)
        return self.happened


class KernelSearch:
    """The wanted reducts of a criterion, in batches that may be empty."""

    def __init__(self, search: ReductSearch, wanted: Wanted, deadline: Deadline) -> None:
        self._width, self._wanted, self._deadline = search.criterion.width, wanted, deadline
        self._levels = LevelClauses(
            search.criterion.all_clauses(deadline), search.chains, self._width, deadline
        )
        clauses, self._chains = self._levels.clauses, search.chains
        self._function = Narrowed(clauses, self._width, wanted.within)
        core, mentioned = self._function.core, self._function.mentioned
        self._core_size = core.bit_count()
        self._allowed = self._function.narrow(mentioned)
        self._possible = not core & ~wanted.within and not wanted.require & ~(core | mentioned)
        if self._possible and wanted.require:
            used = roles.from_clauses(clauses, self._width, deadline)[1]
            self._possible = not wanted.require & ~used
        self.largest = self._core_size + min(mentioned.bit_count(), len(self._function.clauses))
        """No wanted reduct has more columns."""
        if wanted.max_size is not None:
            self.largest = min(self.largest, wanted.max_size)

    def listed(self, *, rare: bool) -> Iterator[Words]:
        """`rare` says that few are thought to meet the bound on their size, if there is one."""
        bounded = rare and self._wanted.max_size is not None
        batches = self.up_to(self.largest) if bounded else map(self._reducts, self._narrow_sets())
        count = 0
        for sets in batches:
            count += len(sets)
            self._deadline.report(f"{count:,} reducts")
            yield sets

    def has_more_than(self, most: int) -> bool:
        """It keeps no reduct, so that a refusal takes no memory."""
        batches = map(self._reducts, self._narrow_sets()) if self._chains else self._narrow_sets()
        for count in accumulate(map(len, batches)):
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
                none_shorter=none_shorter and not require.any() and not self._chains,
            ):
                yield self._reducts(sets)

    def _reducts(self, narrow_sets: Words) -> Words:
        return self._levels.optimal(self._function.widen(narrow_sets))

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


class LevelClauses:
    """Clauses that hold, with each level, the finer ones. The optimal scales are those of their
    minimal hitting sets in which each level alone meets a clause that the coarser one does not."""

    def __init__(self, clauses: Words, chains: Chains, width: int, deadline: Deadline) -> None:
        self._deadline = deadline
        self._needing: list[tuple[Words, Words]] = []
        """Each level that has a coarser one, and the rest of the clauses that only it can meet."""
        steps = [from_ints([1 << at for at in step], width) for step in chains.steps]
        for coarse, fine in steps:
            deadline.check()
            clauses = clauses | fine * not_empty(clauses & coarse)[:, None]
        for coarse, fine in steps:
            deadline.check()
            only = not_empty(clauses & fine) & ~not_empty(clauses & coarse)
            self._needing.append((fine, clauses[only] & ~fine))
        self.clauses = clauses

    def optimal(self, sets: Words) -> Words:
        for level, rests in self._needing:
            has = not_empty(sets & level)
            left_out = ~sets[has]  # In the end, by the sets in which the coarser level would do.
            for part in chunks(len(rests), len(left_out)):
                self._deadline.check()
                left_out = unabsorbed(left_out, rests[part])
            has[has] = _among(sets[has], ~left_out)
            sets = sets[~has]
        return sets


def _among(sets: Words, others: Words) -> Flags:
    whole = np.dtype((np.void, sets.itemsize * sets.shape[1]))
    return np.isin(sets.view(whole)[:, 0], others.view(whole)[:, 0])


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


_OCTET_BITS = unpack(np.arange(256, dtype=np.uint64)[:, None], 8).astype(np.uint64)


class Narrowed:
    """The `clauses` that the `core` misses, on the allowed columns that they mention.

    A large core would be chosen anew on every branch, and in a wide table whose numbers were cut
    most columns are in no clause. Columns are renumbered only if that saves a word.
    """

    def __init__(self, clauses: Words, width: int, within: int) -> None:
        self._width = width
        self._core: Words = np.bitwise_or.reduce(clauses[sizes(clauses) == 1])
        self.core = to_int(self._core)
        if self.core:
            clauses = clauses.compress(~not_empty(clauses & self._core), axis=0)
        self.mentioned = to_int(np.bitwise_or.reduce(clauses)) & within
        self._columns: Ints | None = None
        if word_count(self.mentioned.bit_count()) < word_count(width):
            self._columns = np.flatnonzero(unpack(from_ints([self.mentioned], width), width))
        self.clauses = self._narrowed(clauses)

    def narrow(self, columns: int) -> Words:
        """One set of the table's columns, as the kernel sees it."""
        row: Words = self._narrowed(from_ints([columns & self.mentioned], self._width))[0]
        return row

    def widen(self, sets: Words) -> Words:
        """A kernel's sets as sets of the table's columns, with the core."""
        if self._columns is not None:
            sets = _moved(sets, np.arange(len(self._columns)), self._columns, self._width)
        return sets | self._core

    def _narrowed(self, sets: Words) -> Words:
        if self._columns is None:
            return sets
        return _moved(sets, self._columns, np.arange(len(self._columns)), len(self._columns))


def _moved(sets: Words, sources: Ints, targets: Ints, width: int) -> Words:
    """The sets with the item at each source put at its target. Both rise, so a byte moves at once."""
    moved = np.zeros((len(sets), word_count(width)), np.uint64)
    if not len(sets) or not len(sources):
        return moved
    octets = np.ascontiguousarray(sets).view(np.uint8)
    breaks = np.flatnonzero(np.diff(sources // 8) | np.diff(targets // 64)) + 1
    for old, new in zip(np.split(sources, breaks), np.split(targets, breaks)):
        table = _OCTET_BITS[:, old % 8] @ (np.uint64(1) << (new % 64).astype(np.uint64))
        moved[:, new[0] // 64] |= table.take(octets[:, old[0] // 8])
    return moved
