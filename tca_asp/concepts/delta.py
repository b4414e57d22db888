"""Delta: a concept's support, less the largest support of a concept below it.

The measure and the search, Sofia, are Buzmakov, Kuznetsov and Napoli's (cited from memory).

>>> rows = Derivation(np.array([[1, 0], [1, 0], [1, 1]], bool))
>>> _deltas(rows, rows.columns).tolist()
[2, 0]
"""

from collections.abc import Iterator

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Ints, Words, chunks, distinct, sizes
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.data.kinds import LATTICE_KINDS

_LEAST_ROOM, _GROWTH = 40, 4


def deltas_of(packing: Packing, keys: Words) -> Ints:
    """The delta of each concept. The bottom has none, and gets 0."""
    check_has_deltas(packing)
    parts = (_deltas(packing, packing.extents(keys[part])) for part in packing.chunks(len(keys)))
    return np.concatenate([np.zeros(0, np.int32), *parts])


def _deltas(derivation: Derivation, extents: Words) -> Ints:
    endless = derivation.extent_items + 1
    least = _least_loss(_losses(extents, derivation.columns), endless)
    return np.where(least < endless, least, 0)


def check_has_deltas(packing: Packing) -> None:
    if packing.kind not in LATTICE_KINDS or packing.side is Stored.BOTH:
        raise TcaError("delta is defined for the stock oe, ae and classical concepts")


def delta_scores(deltas: Ints, supports: Ints, items: int) -> Ints:
    """What ranks by delta, and then by support."""
    return deltas.astype(np.int64) * (items + 1) + supports


def highest_deltas(
    derivation: Derivation, start: Words, min_support: int, count: int, deadline: Deadline
) -> Iterator[Words]:
    """Ever better candidates for the extents inside `start` that rank highest. The last has them all.

    Columns join one at a time. Neither an extent nor its intersection with the new column can then
    score more than the extent did, so whatever falls to some floor is dropped for good. The floor
    rises as needed to keep within some room, and if it ends too high, the search restarts with more.
    """
    room = max(_LEAST_ROOM, _GROWTH * count)
    safe = _safe_floor(derivation, start, min_support, count, room)
    while True:
        extents, floor = _above_a_floor(derivation, start, min_support, safe, room, deadline)
        yield extents
        if floor == safe or len(extents) > count:  # One of them may be the bottom.
            return
        room *= _GROWTH


def _safe_floor(
    derivation: Derivation, start: Words, min_support: int, count: int, room: int
) -> int:
    """A score that `count` of the commonest columns' extents exceed, or else 0."""
    columns, items = start & derivation.columns, derivation.extent_items
    extents = distinct(columns[np.argsort(-sizes(columns))[:room]])
    extents = extents[sizes(extents) >= min_support]
    scores = np.sort(delta_scores(_deltas(derivation, extents), sizes(extents), items))
    return max(0, int(scores[-count]) - 1) if len(scores) >= count else 0


def _above_a_floor(
    derivation: Derivation,
    start: Words,
    min_support: int,
    floor: int,
    room: int,
    deadline: Deadline,
) -> tuple[Words, int]:
    items, columns = derivation.extent_items, derivation.columns
    extents = start[None][: int(sizes(start) >= min_support)]
    supports = sizes(extents)
    least, shared = np.full(len(extents), items + 1), np.zeros(len(extents), int)
    for at, column in enumerate(columns):
        deadline.check(f"deltas: attribute {at:,} of {len(columns):,}, with room for {room:,}")
        narrower = extents & column
        left = sizes(narrower)
        splits = left < supports
        best_case = delta_scores(least, left, items)
        parents = np.flatnonzero(splits & (left >= min_support) & (best_case > floor))
        np.minimum(least, supports - left, out=least, where=splits)
        shared += ~splits
        if len(parents):
            losses = _losses(narrower[parents], columns[:at])
            # An intersection is new only if no earlier column joins its intent.
            new = np.count_nonzero(losses == 0, axis=1) == shared[parents]
            parents = parents[new]
            extents = np.concatenate([extents, narrower[parents]])
            supports = np.concatenate([supports, left[parents]])
            least = np.concatenate([least, _least_loss(losses[new], items + 1)])
            shared = np.concatenate([shared, shared[parents] + 1])
        scores = delta_scores(least, supports, items)
        if len(scores) > room:
            floor = max(floor, int(np.partition(scores, -room - 1)[-room - 1]))
        if not (kept := scores > floor).all():
            extents, supports = extents[kept], supports[kept]
            least, shared = least[kept], shared[kept]
    return extents, floor


def _losses(extents: Words, columns: Words) -> Ints:
    """For each extent and column, how many of the extent's items the column lacks."""
    losses, outside = np.zeros((len(extents), len(columns)), np.int32), ~columns
    for part in chunks(len(extents), 8 * columns.size):
        losses[part] = sizes(extents[part, None] & outside)
    return losses


def _least_loss(losses: Ints, otherwise: int) -> Ints:
    least: Ints = losses.min(axis=1, where=losses > 0, initial=otherwise)
    return least
