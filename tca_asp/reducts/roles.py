"""Which columns are in every reduct and which in some, without listing the reducts."""

from functools import reduce
from operator import and_, or_

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Words, from_ints, mask_of, members, not_empty, sizes, to_int
from tca_asp.kernels.hitting_sets import unabsorbed
from tca_asp.reducts.search import ReductSearch, Wanted

_MOST_TESTS = 1_000
"""How many more sets each of these searches may test, where the clauses are not all known."""
_LIKELY_ENOUGH = 5_000
"""So many of the shortest clauses usually show every column that is in some reduct."""


def from_clauses(clauses: Words, width: int, deadline: Deadline) -> tuple[int, int]:
    """The core, and the columns of some reduct: those of the clauses that contain no other."""
    lengths = sizes(clauses)
    core = used = to_int(np.bitwise_or.reduce(clauses[lengths == 1]))
    clauses = clauses[lengths.argsort(kind="stable")]
    for shortest in (clauses[:_LIKELY_ENOUGH], clauses):
        waiting = shortest
        while len(waiting := waiting[not_empty(waiting & ~from_ints([used], width))]):
            deadline.check()
            least = shortest[not_empty(shortest & ~waiting[0]).argmin()]
            used |= to_int(least)
            waiting = unabsorbed(waiting, least[None])
    return core, used


def searched_core(search: ReductSearch) -> int | None:
    """The columns that every reduct has, or None if that was not settled within the budget."""
    criterion, tests = search.criterion, 0
    core: int = reduce(and_, search.found, criterion.everything)
    for column in members(core):
        others = Wanted(criterion.everything ^ 1 << column)
        if search.passes(criterion.everything & ~search.chains.with_finer(1 << column)):
            core &= others.within
        while not search.drops_show_core and core >> column & 1:
            if (model := search.propose(others)) is None:
                break
            if (tests := tests + 1) > _MOST_TESTS:
                return None
            if search.confirms(model):
                core &= model
    return core


def witnessed(search: ReductSearch, deadline: Deadline) -> int:
    """Columns that are in some reduct. A few at a time join one, and its own columns go first."""
    used: int = reduce(or_, search.found, 0)
    if not search.found or not search.criterion.monotone:
        return used
    known, budget = search.found[0], search.tests + _MOST_TESTS
    waiting, step = list(members(search.criterion.everything & ~used)), max(1, known.bit_count())
    if 2 * len(waiting) > _MOST_TESTS:
        return used
    while waiting and search.tests < budget:
        joining, waiting = waiting[:step], waiting[step:]
        *_, reduct = search.descent(known | mask_of(joining), [*members(known), *joining], deadline)
        if reduct & ~used:
            waiting += [column for column in joining if not reduct >> column & 1]
        used |= reduct
    return used


def searched_used(search: ReductSearch, used: int) -> int | None:
    """All columns of some reduct, given some, or None if that was not settled within the budget."""
    everything, budget = search.criterion.everything, search.tests + _MOST_TESTS
    for column in members(everything & ~used):
        while not used >> column & 1:
            if (model := search.propose(Wanted(everything, require=1 << column))) is None:
                break
            if search.tests > budget:
                return None
            if search.confirms(model):
                used |= model
            budget -= 1
    return used
