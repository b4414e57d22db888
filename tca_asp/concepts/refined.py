"""Central concepts as a refinement of classical ones, and merged concepts of AE ones."""

import numpy as np

from tca_asp.concepts.packing import Packing
from tca_asp.data.bits import Flags, Ints, Words, pack, sizes, unpack
from tca_asp.data.derivation import Derivation
from tca_asp.data.errors import TcaError
from tca_asp.data.message import Message


def are_central(packing: Packing, intents: Words) -> tuple[Flags, Flags]:
    """Which classical intents with an object are comprehensive, and which of those central."""
    context = packing.context
    if not context.decisions.any():
        raise TcaError(Message("central concepts need a decision: name one with {decision}"))
    deciding = pack(context.decisions)
    conditions, decisions = intents & ~deciding, intents & deciding
    comprehensive: Flags = (sizes(conditions) > 0) & (sizes(decisions) > 0)
    candidates = np.flatnonzero(comprehensive)
    may_have, central = Derivation(~context.lacks), comprehensive.copy()
    for part in packing.chunks(len(candidates)):
        rows = candidates[part]
        matching = may_have.extents_of(conditions[rows])
        central[rows] = ~(matching & ~packing.extents_of(decisions[rows])).any(axis=1)
    return comprehensive, central


def merged_intents(ae: Packing, intents: Words) -> tuple[Words, Ints]:
    """The merged intents that AE intents give, and which AE intent each came from, in their order.

    It unfolds all their extents at once, so give it one of `ae.chunks` at a time.
    """
    having, lacking = Derivation(ae.context.has), Derivation(ae.context.lacks)
    arises, contrary = [], []
    for side, opposite in ((having, lacking), (lacking, having)):
        extents = side.extents_of(intents)
        arises.append((side.intents_of(extents) == intents).all(axis=1))
        contrary.append(opposite.intents_of(extents))
    arises[1] &= ~(arises[0] & (contrary[0] == contrary[1]).all(axis=1))
    origins, sides = np.nonzero(np.column_stack(arises))
    halves = intents[origins], np.stack(contrary)[sides, origins]
    return pack(np.hstack([unpack(half, ae.intent_items) for half in halves])), origins
