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
    """The merged intents that AE intents give, and which AE intent each came from."""
    context = ae.context
    opposite = Derivation(np.vstack([context.lacks, context.has]))
    having = pack(np.arange(ae.extent_items) < len(context))
    extents = ae.extents_of(intents)
    sides = extents & having, extents & ~having
    arises = [(ae.intents_of(side) == intents).all(axis=1) for side in sides]
    contrary = [opposite.intents_of(side) for side in sides]
    arises[1] &= ~(arises[0] & (contrary[0] == contrary[1]).all(axis=1))
    origins = np.concatenate([np.flatnonzero(flags) for flags in arises])
    seconds = np.concatenate([bits[flags] for bits, flags in zip(contrary, arises)])
    halves = [unpack(half, ae.intent_items) for half in (intents[origins], seconds)]
    return pack(np.hstack(halves)), origins
