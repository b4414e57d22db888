"""The search for a few items whose values reach a needed sum in each of many lines. It is ours.

With `k` items left to choose, a line that still needs `r` must get an item worth `r / k` or more.
The search knows only a pool of the lines, and is told of more whenever it proposes too early.

>>> values, needs = np.array([[3.0, 2.0, 2.0], [0.0, 1.0, 1.0]]), np.array([4.0, 1.0])
>>> search = ShortSums(values, needs, 0, 0b111, 2, Deadline())
>>> sorted(filter(None, search.proposals()))
[3, 5, 6]
"""

from collections.abc import Iterator, Sized

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Floats, from_ints, mask_of, unpack
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import Array, helper, with_room

_LINES, _NEXT, _BRANCHES, _CHOSEN = range(4)
_UNOPENED = -1
_LINES_COMPARED = 48
"""A node branches on the best of so many lines. The first are the hardest, so more gain little."""
_FEW_ITEMS = 8
"""With no more, the search ends before its compiled form has loaded."""
_ROUNDING = 1 - 1e-12
"""Keeps a branch that only a rounding error would cut."""


class ShortSums:
    """The sets between `require` and `within` that have at most `most` items. Hard lines come first."""

    def __init__(
        self,
        values: Floats,
        needs: Floats,
        require: int,
        within: int,
        most: int,
        deadline: Deadline,
    ) -> None:
        items, self._require, self._deadline = values.shape[1], require, deadline
        self._required, self._free = unpack(
            from_ints([require, within & ~require], items), items
        ).copy()
        self._left = most - require.bit_count()
        levels = max(self._left, 0) + 1
        self._nodes = np.zeros((levels, 4), np.int64)
        self._branches = np.zeros((levels, items), np.int64)
        self._depth, self._count = 0, 0
        self._values = np.empty((0, items))
        self._lines, self._rests = np.empty((levels, 0), np.int64), np.empty((levels, 0))
        self._advance = Runner(_advance, deadline, large=items > _FEW_ITEMS)
        unmet = values @ self._required < needs
        self.learn(values[unmet], needs[unmet])

    def proposals(self) -> Iterator[int | None]:
        """Each set that meets the pool, where none on the way to it did; and None after each slice.

        Every minimal set that meets all lines comes once, if `learn` is called whenever one does not.
        """
        while self._depth >= 0 and self._left >= 0:
            self._deadline.check()
            self._depth, proposes = self._advance(
                *((0,), self._values, self._lines, self._rests),
                *(self._nodes, self._branches, self._free, self._depth),
            )
            chosen = self._nodes[: max(self._depth, 0), _CHOSEN].tolist()
            yield self._require | mask_of(chosen) if proposes else None

    def learn(self, values: Floats, needs: Floats) -> None:
        """Add lines that the last proposal does not meet, and so no node above it does."""
        new = np.arange(self._count, self._count + len(needs))
        self._count += len(needs)
        self._values = with_room(self._values, self._count)
        self._values[new] = values
        if self._lines.shape[1] < self._count:
            more = (0, 0), (0, len(self._values) - self._lines.shape[1])
            self._lines, self._rests = np.pad(self._lines, more), np.pad(self._rests, more)
        above = self._nodes[: self._depth + 1]
        taken = np.column_stack([values @ self._required, values[:, above[:-1, _CHOSEN]]])
        places = np.arange(len(above))[:, None], above[:, _LINES, None] + np.arange(len(needs))
        self._lines[places], self._rests[places] = new, needs - taken.cumsum(axis=1).T
        above[:, _LINES] += len(needs)
        above[-1, _NEXT] = _UNOPENED


def _advance(
    width: Sized,
    values: Floats,
    lines: Array,
    rests: Floats,
    nodes: Array,
    branches: Array,
    free: Flags,
    depth: int,
    steps: int,
) -> tuple[int, bool]:
    """Depth first. Returns the new depth (-1 at the end), and whether the node there is a proposal.

    `lines[depth]` lists the lines that a node's items do not meet, and `rests[depth]` what each still
    needs. Its branches are items of one such line, and each is barred from those after it.
    """
    while depth >= 0 and steps > 0:
        node, left = nodes[depth], len(nodes) - 1 - depth
        if node[_NEXT] == _UNOPENED:
            node[_NEXT] = node[_BRANCHES] = 0
            if not node[_LINES]:
                return depth, True
            if left:
                count = min(node[_LINES], _LINES_COMPARED)
                node[_BRANCHES] = _branch(
                    values, lines[depth, :count], rests[depth], free, left, branches[depth]
                )
                steps -= count * len(free) // 4
        if node[_NEXT] == node[_BRANCHES]:
            for item in branches[depth, : node[_BRANCHES]]:
                free[item] = True
            depth -= 1
            continue
        item = node[_CHOSEN] = branches[depth, node[_NEXT]]
        node[_NEXT], free[item], kept = node[_NEXT] + 1, False, 0
        own_lines, own_rests = lines[depth], rests[depth]
        below_lines, below_rests = lines[depth + 1], rests[depth + 1]
        for at in range(node[_LINES]):
            rest = own_rests[at] - values[own_lines[at], item]
            below_lines[kept], below_rests[kept] = own_lines[at], rest
            kept += rest > 0
            steps -= 1
            if kept and left == 1:
                break
        if left > 1 or not kept:
            depth += 1
            nodes[depth, _LINES], nodes[depth, _NEXT] = kept, _UNOPENED
    return depth, False


@helper
def _branch(
    values: Floats, lines: Array, rests: Floats, free: Flags, left: int, branches: Array
) -> int:
    """Writes the items of the line that has the fewest worth trying, best first, and counts them."""
    best, fewest = 0, len(free) + 1
    for at in range(len(lines)):
        line, least, count = values[lines[at]], rests[at] / left * _ROUNDING, 0
        for item in range(len(free)):
            count += free[item] & (line[item] >= least)
        if count < fewest:
            best, fewest = at, count
            if not count:
                return 0
    line, least, count = values[lines[best]], rests[best] / left * _ROUNDING, 0
    for item in range(len(free)):
        if free[item] and line[item] >= least:
            place, count = count, count + 1
            while place and line[branches[place - 1]] < line[item]:
                branches[place], place = branches[place - 1], place - 1
            branches[place] = item
    return count
