"""A few OE concepts that sum up a context, found without its lattice."""

from collections import Counter
from collections.abc import Iterator
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, Words, pack, sizes, unpack
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.data.context import Context
from tca_asp.data.kinds import Kind
from tca_asp.names.names import Signed, handles

_MOST_TRIED = 40
"""Bounds the work where concept after concept is passed over."""


class Group(NamedTuple):
    objects: tuple[str, ...]
    shared: Signed
    """What they all have and lack, the rarest first, without what holds of every object or follows
    from a scale."""


def worth_lacking(context: Context) -> Flags:
    """To lack one value of a column says little that having another does not say better."""
    sources = zip(context.attributes, context.columns)
    return np.array([not name.startswith(f"{column}=") for name, column in sources], bool)


def worth_having(context: Context) -> Flags:
    """A column with one value, such as a number that is never cut, says only that a cell is filled."""
    sources = list(zip(context.attributes, context.columns))
    values = Counter(column for name, column in sources if name != f"{column}=?")
    return np.logical_or(worth_lacking(context), [values[column] > 1 for _, column in sources])


def telling_groups(context: Context, deadline: Deadline) -> Iterator[Group]:
    """Each says the most about objects that no earlier one holds.

    A concept says the number of those objects times the information in its literals. One that has a
    single literal to tell is passed over.
    """
    packing, width = Packing(context, Kind.OE, Stored.INTENT), context.shape[1]
    columns, names = packing.columns, handles(context.attributes)
    bits = -np.log2(np.maximum(sizes(columns), 1) / max(len(context), 1))
    is_worth_telling = (bits > 0) & np.concatenate([worth_having(context), worth_lacking(context)])
    is_first = np.array([one != other for one, other in pairwise([None, *context.columns])], bool)

    def telling(extents: Words) -> Flags:
        """A value that is had settles its column, so to lack the other values says nothing more."""
        intents: Flags = unpack(packing.intents_of(extents), 2 * width) & is_worth_telling
        settled = np.logical_or.reduceat(intents[:, :width], np.flatnonzero(is_first), axis=1)
        intents[:, width:] &= ~settled[:, is_first.cumsum() - 1]
        return intents

    everyone = unseen = pack(np.ones(len(context), bool))
    for _ in range(_MOST_TRIED if width else 0):
        extent, best = everyone, 0.0
        while True:
            deadline.check()
            narrower = extent & columns
            scores = sizes(narrower & unseen) * (telling(narrower) @ bits) * is_worth_telling
            if scores.max() <= best:
                break
            extent, best = narrower[scores.argmax()], scores.max()
        if not best:
            return
        unseen, intent = unseen & ~extent, telling(extent[None])[0]
        rarest = [at for at in np.argsort(-bits, kind="stable").tolist() if intent[at]]
        if len(rarest) > 1:
            had = tuple(names[at] for at in rarest if at < width)
            lacked = tuple(names[at - width] for at in rarest if at >= width)
            objects = tuple(compress(context.objects, unpack(extent, len(context))))
            yield Group(objects, Signed(had, lacked))
