"""Maximal consistent blocks, as Leung and Li define them (not opened). The splitting is ours.

>>> cells = ConditionCodes(np.array([[0, STAR, 1]]))
>>> maximal_blocks(cells, 0b1, Deadline()).listed()[1]
[[0, 1], [1, 2]]
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TooLarge
from tca_asp.base.message import Message
from tca_asp.bits.partitions import groups, partition, renumber
from tca_asp.bits.sets import Ints, members
from tca_asp.rough.equality import ConditionCodes, agree
from tca_asp.schema.columns import MISSING, STAR


class Blocks(NamedTuple):
    """Row `rows[i]` is in block `blocks[i]`, of `total` blocks."""

    blocks: Ints
    rows: Ints
    total: int

    def values(self, cells: ConditionCodes, columns: Sequence[int]) -> Ints:
        """Each block's code in each column: lost, else its members' known value, else `*`."""
        values = np.full((len(columns), self.total), STAR, cells.codes.dtype)
        for row, column in zip(values, columns):
            codes = cells.codes[column][self.rows]
            known = codes != STAR
            row[self.blocks[known]] = codes[known]
        return values

    def listed(self) -> tuple[list[int], list[list[int]]]:
        """The blocks' numbers and their rows, ordered by those rows."""
        rows = [sorted(self.rows[part].tolist()) for part in groups(self.blocks, self.total)]
        order = sorted(range(self.total), key=rows.__getitem__)
        return order, [rows[block] for block in order]


def maximal_blocks(cells: ConditionCodes, columns: int, deadline: Deadline) -> Blocks:
    """The maximal sets of rows that agree pairwise on a set of columns."""
    starred = list(members(columns & cells.starred))
    keys: Iterable[tuple[Ints, int]] = (
        (cells.codes[at], cells.values[at]) for at in members(columns & ~cells.starred)
    )
    if starred:
        keys = [*keys, (-(cells.codes[starred] == MISSING).any(axis=0).astype(np.int8), 1)]
    classes, count = partition(keys, cells.size)
    found = Blocks(classes, np.arange(cells.size), count)
    pruned_size = cells.size
    for done, column in enumerate(starred, 1):
        deadline.check(f"blocks: column {done:,} of {len(starred):,}")
        if len(found.rows) == found.total:  # Each row is alone, whatever the other columns say.
            return Blocks(np.arange(cells.size), np.arange(cells.size), cells.size)
        found = _split(found, cells.codes[column], cells.values[column])
        if len(found.rows) > (2 * pruned_size if done < len(starred) else cells.size):
            found = _maximal(found, found.values(cells, starred[:done]), cells.size)
            pruned_size = len(found.rows)
    return found


def _split(found: Blocks, codes: Ints, values: int) -> Blocks:
    """Split each block by the values in one column. A row with `*` goes into every part."""
    cells = codes[found.rows]
    has_value = np.zeros(found.total, bool)
    has_value[found.blocks[cells >= 0]] = True
    floating = (cells < 0) & has_value[found.blocks]
    parents, settled = found.blocks[~floating], np.maximum(cells[~floating], 0)
    parts, total = renumber(parents.astype(np.int64) * values + settled, found.total * values)
    parent_of = np.zeros(total, np.int64)
    parent_of[parts] = parents
    children = np.bincount(parent_of, minlength=found.total)
    copies, more = _expand(
        children, found.blocks[floating], limits.BLOCK_MEMBERSHIPS + len(codes) - len(parts)
    )
    rows = np.concatenate([found.rows[~floating], found.rows[floating][copies]])
    return Blocks(np.concatenate([parts, more]), rows, total)


def _maximal(found: Blocks, values: Ints, size: int) -> Blocks:
    """Drop the blocks that lie inside another.

    Only a block with `*` among its values can. It does if a block that shares a row with it
    has all its known values and is larger, or is the same block under a lower number.
    """
    blocks_of_row = np.bincount(found.rows, minlength=size)
    rarest = np.full(found.total, np.iinfo(np.int64).max)
    np.minimum.at(rarest, found.blocks, blocks_of_row[found.rows] * size + found.rows)
    suspects = np.flatnonzero((values == STAR).any(axis=0) & (rarest >= 2 * size))
    which, places = _expand(blocks_of_row, rarest[suspects] % size, 10 * limits.BLOCK_MEMBERSHIPS)
    inner, outer = suspects[which], found.blocks[found.rows.argsort(kind="stable")][places]
    rank = np.bincount(found.blocks) * found.total - np.arange(found.total)
    inside = rank[inner] < rank[outer]
    for column in values:
        inner, outer = inner[inside], outer[inside]
        inside = agree(column[outer], column[inner])
    kept = np.ones(found.total, bool)
    kept[inner[inside]] = False
    stays = kept[found.blocks]
    return Blocks((np.cumsum(kept) - 1)[found.blocks[stays]], found.rows[stays], int(kept.sum()))


def _expand(lengths: Ints, chosen: Ints, most: int) -> tuple[Ints, Ints]:
    """Of consecutive runs with these lengths, every position in each chosen run, and whose it is."""
    counts = lengths[chosen]
    total = int(counts.sum())
    if total > most:
        raise TooLarge(
            Message(
                "the don't-care cells give too many overlapping blocks (the limit is {:,} "
                "memberships); use {missing:value} or lost, or leave out the columns with "
                "the most * by {ignore}",
                limits.BLOCK_MEMBERSHIPS,
            )
        )
    whose = np.repeat(np.arange(len(chosen)), counts)
    shifts = (np.cumsum(lengths) - lengths)[chosen] - (np.cumsum(counts) - counts)
    return whose, np.arange(total) + shifts[whose]
