"""A few OE concepts that sum up a context, found without its lattice."""

from collections.abc import Iterator

import numpy as np

from tca_asp.concepts.packing import Packing, Stored
from tca_asp.data.bits import Flags, pack, sizes, unpack
from tca_asp.data.context import Context
from tca_asp.data.deadline import Deadline
from tca_asp.data.kinds import Kind


def telling_groups(
    context: Context, telling: Flags, deadline: Deadline
) -> Iterator[tuple[int, Flags]]:
    """Supports and intents, each saying the most about objects that no earlier one holds.

    A concept says the number of those objects times the information in its `telling` literals.
    """
    packing = Packing(context, Kind.OE, Stored.INTENT)
    columns = packing.columns
    bits = -np.log2(np.maximum(sizes(columns), 1) / max(len(context), 1)) * telling
    everyone = unseen = pack(np.ones(len(context), bool))
    while True:
        extent, best = everyone, 0.0
        while True:
            deadline.check()
            narrower = extent & columns[telling]
            scores = sizes(narrower & unseen) * (
                unpack(packing.intents_of(narrower), len(bits)) @ bits
            )
            if scores.max(initial=0) <= best:
                break
            extent, best = narrower[scores.argmax()], scores.max()
        if not best:
            return
        unseen = unseen & ~extent
        yield int(sizes(extent)), unpack(packing.intents_of(extent[None])[0], len(bits))
