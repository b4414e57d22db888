"""Inclusion among arbitrary sets, where no closure operator can name the neighbours."""

import numpy as np

from tca_asp.data.bits import Flags, Ints, to_ints
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TooLarge
from tca_asp.data.message import Message

MOST_SETS = 100_000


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
