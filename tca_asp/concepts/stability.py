"""Stability: the share of the subsets of an extent that have the same intent.

The measure is Kuznetsov's (cited from memory). Counting it from gaps, for a selection, is ours:

>>> _Counter(Deadline()).share_meeting([0b011, 0b110], bits=60)
0.625
"""

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TooLarge
from tca_asp.bits.sets import Floats, Ints, Words, minimal_sets, sizes, to_ints, unpack
from tca_asp.concepts.find import Concepts
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.data.kinds import LATTICE_KINDS
from tca_asp.kernels.stability import lattice_stabilities

_PRECISION_BITS = 60
"""An event with a chance below 2 ** -60 is lost in the rounding of a float."""
_MOST_STEPS = 60_000_000
"""The work that a selection may take, in comparisons of two gaps: some five seconds."""
_STEPS_FOR_A_CONCEPT, _STEPS_FOR_A_COUNT, _STEPS_FOR_A_GAP = 800, 50, 4
"""What the other work costs, by measurement."""

Gaps = tuple[int, ...]


def stabilities(lattice: Concepts, edges: Ints | None, deadline: Deadline | None = None) -> Floats:
    """Each concept's stability in the whole context, given the `edges` if the lattice is whole."""
    if lattice.kind not in LATTICE_KINDS or lattice.packing.side is Stored.BOTH:
        whose = "a variant's" if lattice.kind in LATTICE_KINDS else f"{lattice.kind} ones"
        raise TcaError(f"stability is defined for oe, ae and classical concepts, not {whose}")
    deadline = deadline or Deadline()
    if edges is not None:
        return lattice_stabilities(edges, lattice.supports, deadline)
    packing, counter = lattice.packing, _Counter(deadline)
    counter.spend(_STEPS_FOR_A_CONCEPT * len(lattice))
    return np.array(
        [
            counter.share_meeting(_gaps(packing, extent), _PRECISION_BITS)
            for part in packing.chunks(len(lattice))
            for extent in packing.extents(lattice.keys[part])
        ],
        float,
    )


def _gaps(packing: Packing, extent: Words) -> list[int]:
    """For each item outside the intent, the part of the extent without it, unless that is large.

    A subset has the extent's intent just if it meets every gap.
    """
    gaps = extent & ~packing.columns
    lengths = sizes(gaps)
    gaps = gaps[(lengths > 0) & (lengths <= _PRECISION_BITS)]
    used = np.bitwise_or.reduce(gaps)
    flags = unpack(gaps[:, used != 0], 64 * int(np.count_nonzero(used)))
    return to_ints(flags[:, flags.any(axis=0)])


class _Counter:
    """Counts subsets from the gaps alone, which is #P-hard, and so has a budget."""

    def __init__(self, deadline: Deadline) -> None:
        self._deadline, self._steps = deadline, 0
        self._known: dict[Gaps, tuple[int, float]] = {}

    def share_meeting(self, gaps: list[int], bits: int) -> float:
        """The share of all sets that meet every gap, but for events rarer than 2 ** -bits."""
        minimal = minimal_sets({gap for gap in gaps if gap.bit_count() <= bits})
        self.spend(_STEPS_FOR_A_COUNT + len(gaps) * (_STEPS_FOR_A_GAP + len(minimal) // 2))
        share = 1.0
        for group in _overlapping(minimal):
            known_bits, known = self._known.get(group, (-1, 0.0))
            if known_bits < bits:
                known = self._share_of_group(group, bits)
                self._known[group] = bits, known
            share *= known
        return share

    def _share_of_group(self, gaps: Gaps, bits: int) -> float:
        """Take away, for each gap, the sets that miss it and meet all the earlier ones."""
        share = 1.0
        for at, gap in enumerate(gaps):
            rests, size = [earlier & ~gap for earlier in gaps[:at]], gap.bit_count()
            share -= 0.5**size * self.share_meeting(rests, bits - size)
        return share

    def spend(self, steps: int) -> None:
        self._deadline.check()
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TooLarge(
                "the stability of this selection depends on too many concepts below it; "
                "select fewer concepts, or take the whole lattice"
            )


def _overlapping(gaps: list[int]) -> list[Gaps]:
    """The gaps in groups that share no object, and are therefore met independently."""
    unions: list[int] = []
    for gap in gaps:
        touched = sum(union for union in unions if union & gap)
        unions = [*(union for union in unions if not union & gap), touched | gap]
    return [tuple(gap for gap in gaps if gap & union) for union in unions]
