"""The fewest implications that entail all those with short premises.

The canonical basis cannot be cut by size for this: a pseudo-intent may be far larger than the
premise that generates it. So this is the canonical basis of what the short premises say, with each
of its pseudo-closed sets written as a shortest premise that leads to it.

The method is ours. `find_basis` reaches it through `max_premise`.
"""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.base.listing import Batch
from tca_asp.bits.sets import (
    Flags,
    Ints,
    Words,
    pack,
    singletons,
    sizes,
    to_int,
    unite,
    unpack,
)
from tca_asp.kernels.hitting_sets import absorbed

_PREMISE, _KNOWN, _CLOSURE = range(3)
"""An implication is three sets: its premise, what others derive from that, and its closure."""
_PREMISES_AT_ONCE = 4_096
"""Enough to pay for the tables of `unite`, and few enough to look at the clock in time."""


def short_premise_basis(
    matrix: Flags,
    impossible: Flags,
    min_support: int,
    longest: int,
    enough: int | None,
    deadline: Deadline,
) -> Iterator[Batch]:
    """Premises, and each with its conclusion. Nothing need say what `impossible` sets imply.

    On a timeout, or with more than `enough`, it is the basis for the last size that was finished.
    """
    items = matrix.shape[1]
    given = np.stack([pack(impossible), pack(impossible), pack(np.ones_like(impossible))], axis=1)
    basis = given[:0]

    def batch() -> Batch:
        premises, known, closures = basis.transpose(1, 0, 2)
        return premises, premises | closures & ~known

    try:
        for _, level in groupby(_premises(matrix, min_support, longest, deadline), itemgetter(0)):
            earlier = np.concatenate([given, basis])
            fresh = [_not_entailed(part, earlier, items, deadline) for _, part in level]
            basis = _fewest(np.concatenate([basis, *fresh]), given, items, deadline)
            if enough and len(basis) > enough:
                break
    except TimeLimit:
        yield batch()
        raise
    yield batch()


def shortest_premises(
    matrix: Flags, min_support: int, longest: int, deadline: Deadline
) -> dict[int, int]:
    """For each closure of at most `longest` items, a shortest set that has it."""
    shortest: dict[int, int] = {}
    for _, part in _premises(matrix, min_support, longest, deadline):
        for premise, _, closure in part:
            shortest.setdefault(to_int(closure), to_int(premise))
    return shortest


def _premises(
    matrix: Flags, min_support: int, longest: int, deadline: Deadline
) -> Iterator[tuple[int, Words]]:
    """Implications by rising size of premise, each batch with that size.

    Premises with one closure say the same with any further item, so only the first is extended.
    """
    if len(matrix) < min_support:
        return
    items, columns = matrix.shape[1], np.ascontiguousarray(matrix.T)
    nothing = np.zeros(items, bool)
    first = pack(np.array([[nothing, nothing, matrix.all(axis=0)]]))
    yield 0, first
    seen, level = {first[0, _CLOSURE].tobytes()}, list(first)
    for size in range(1, longest + 1):
        shorter, level, waiting, count = level, [], [], 0
        for done, (premise, _, closure) in enumerate(shorter, 1):
            deadline.check(f"premises of {size}: {done:,} of {len(shorter):,} extended")
            inside = columns[unpack(premise, items)].all(axis=0)
            wanted, closures = _with_each_item(
                columns.compress(inside, axis=1), min_support, deadline
            )
            added = singletons(wanted, items)
            longer = np.stack([premise | added, closure | added, closures], axis=1)
            if size < longest:
                for implication in longer:
                    if (key := implication[_CLOSURE].tobytes()) not in seen:
                        seen.add(key)
                        level.append(implication.copy())
            waiting.append(longer)
            if (count := count + len(longer)) >= _PREMISES_AT_ONCE or done == len(shorter):
                yield size, np.concatenate(waiting)
                waiting, count = [], 0


def _with_each_item(columns: Flags, min_support: int, deadline: Deadline) -> tuple[Ints, Words]:
    """The items that enough of these rows hold but not all, and what the holders of each share."""
    holders = pack(columns)
    supports = sizes(holders)
    universal = supports == columns.shape[1]
    added = np.flatnonzero(~universal & (supports >= min_support))
    shared = universal | (supports[added, None] == 0)
    which, other = np.nonzero(~shared & (supports[added, None] <= supports))
    for word in np.ascontiguousarray(holders.T):
        deadline.check()
        unrefuted = word[added][which] & (~word)[other] == 0
        which, other = which[unrefuted], other[unrefuted]
    shared[which, other] = True
    return added, pack(shared)


def _not_entailed(implications: Words, by: Words, items: int, deadline: Deadline) -> Words:
    """The implications that do not follow, each knowing all that does follow from its premise."""
    needing = pack(unpack(by[:, _PREMISE], items).T)
    implications = implications.copy()
    known, closures = implications[:, _KNOWN], implications[:, _CLOSURE]
    for start in range(0, len(known), _PREMISES_AT_ONCE):
        growing = np.arange(start, min(start + _PREMISES_AT_ONCE, len(known)))
        while len(by) and len(
            growing := growing[(known[growing] != closures[growing]).any(axis=1)]
        ):
            deadline.check()
            before = known[growing]
            known[growing] |= unite(~unite(~before, needing), by[:, _CLOSURE])
            growing = growing[(known[growing] != before).any(axis=1)]
    return implications.compress((known != closures).any(axis=1), axis=0)


def _fewest(implications: Words, given: Words, items: int, deadline: Deadline) -> Words:
    """An equivalent set of least size. Of two that serve alike, the earlier stays.

    Once the smaller closures have had their say, the pseudo-closed sets are the minimal known ones.
    """
    kept, lengths = given, sizes(implications[:, _CLOSURE])
    for length in np.unique(lengths):
        group = implications[lengths == length]
        group[:, _KNOWN] = group[:, _PREMISE]
        group = _not_entailed(group, kept, items, deadline)
        first = {group[at, _KNOWN].tobytes(): at for at in reversed(range(len(group)))}
        minimal = absorbed(group[:, _KNOWN], deadline=deadline)
        kept = np.concatenate([kept, group[sorted(first[known.tobytes()] for known in minimal)]])
    return kept[len(given) :]
