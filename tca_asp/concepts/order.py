"""Inclusion among arbitrary sets, where no closure operator can name the neighbours."""

from itertools import combinations
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.base.message import Message
from tca_asp.bits.partitions import earlier, equal_rows, groups
from tca_asp.bits.sets import Flags, Ints, members, pack, to_ints

MOST_SETS = 100_000
FEW_SETS = 200
"""For so many, products of matrices are quicker than any loop takes to start."""


class Inclusion:
    """For each item, the sets that hold it. Sets are numbered by the rows of `flags`."""

    def __init__(self, flags: Flags) -> None:
        self._all = (1 << len(flags)) - 1
        self._holders = to_ints(flags.T)

    def around(self, items: Flags) -> int:
        """The sets that hold all these items."""
        found = self._all
        for item in np.flatnonzero(items).tolist():
            found &= self._holders[item]
        return found

    def inside(self, items: Flags) -> int:
        """The sets that hold no other items."""
        outside = 0
        for item in np.flatnonzero(~items).tolist():
            outside |= self._holders[item]
        return self._all ^ outside


class Obstacle(NamedTuple):
    """Two nodes that keep an ordered set from being a lattice."""

    first: int
    second: int
    lack: str
    """They have no `meet`, no `join`, or, since their extents are equal, no `order`."""


class OrderedSets:
    """Some sets under inclusion. Inside, they are numbered from the largest."""

    def __init__(self, flags: Flags) -> None:
        self._order = np.argsort(-flags.sum(axis=1), kind="stable")
        self._ranks, self._flags = self._order.argsort(), flags[self._order]
        self._inclusion = Inclusion(self._flags)

    def join(self, nodes: list[int]) -> int:
        """The smallest set around some, which in a lattice is their join."""
        around = self._inclusion.around(np.logical_or.reduce(self._flags[self._ranks[nodes]]))
        return int(self._order[around.bit_length() - 1])

    def meet(self, nodes: list[int]) -> int:
        inside = self._inclusion.inside(np.logical_and.reduce(self._flags[self._ranks[nodes]]))
        return int(self._order[next(members(inside))])

    def obstacle(self, edges: Ints) -> Obstacle | None:
        """With one bottom, it is a lattice if each two covers of a node have a join (Björner, Edelman
        and Ziegler). `edges` is the pairs (lower, upper)."""
        equal = equal_rows(pack(self._flags[self._ranks]))[0]
        if len(repeats := np.flatnonzero(earlier(equal))):
            return Obstacle(int(np.argmax(equal == equal[repeats[0]])), int(repeats[0]), "order")
        for covered, lack in ((edges[:, 0], "join"), (edges[:, 1], "meet")):
            if len(ends := np.setdiff1d(self._order, covered).tolist()) > 1:
                return Obstacle(ends[0], ends[1], lack)
        above = [self._inclusion.around(row) for row in self._flags]
        for covers in groups(edges[:, 0], len(above)):
            for one, other in combinations(self._ranks[edges[covers, 1]].tolist(), 2):
                common = above[one] & above[other]
                if above[common.bit_length() - 1] != common:
                    return Obstacle(int(self._order[one]), int(self._order[other]), "join")
        return None


def subset_covers(flags: Flags, deadline: Deadline) -> Ints:
    """The pairs (smaller, larger) of rows with no row strictly between."""
    if len(flags) > MOST_SETS:
        raise TooLarge(
            Message(
                "ordering {:,} selected concepts is past the limit of {:,}; select fewer, or "
                "select only by {min_support} and {with_attributes}",
                len(flags),
                MOST_SETS,
            )
        )
    if len(flags) <= FEW_SETS:
        items = flags.astype(np.float32)
        shared = items @ items.T
        lengths = shared.diagonal()
        inside = ((shared == lengths[:, None]) & (lengths[:, None] < lengths)).astype(np.float32)
        return np.argwhere((inside > 0) & (inside @ inside == 0))
    # With the largest first, the highest bit of any selection is one of its minimal sets.
    order = np.argsort(-flags.sum(axis=1), kind="stable")
    flags = flags[order]
    lengths = flags.sum(axis=1)
    larger = np.searchsorted(-lengths, -lengths).tolist()
    inclusion = Inclusion(flags)
    above: list[int] = []
    pairs = []
    for at, row in enumerate(flags):
        deadline.check(f"cover edges: {at:,} of {len(flags):,} concepts")
        rest = inclusion.around(row) & ((1 << larger[at]) - 1)
        above.append(rest)
        while rest:
            cover = rest.bit_length() - 1
            pairs.append((at, cover))
            rest &= ~(above[cover] | 1 << cover)
    return order[np.array(pairs, np.int64).reshape(-1, 2)]
