"""The fewest concepts that rebuild a context."""

from dataclasses import dataclass

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Flags, Ints, pack, sizes, unpack
from tca_asp.concepts.find import Concepts
from tca_asp.concepts.packing import Packing
from tca_asp.concepts.scaled import scaled_for
from tca_asp.data.context import Data
from tca_asp.data.kinds import Kind, lattice_kind
from tca_asp.factors.cells import Clarified
from tca_asp.factors.search import FactorSearch


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Factors(Concepts):
    """Concepts that cover a context. Each covers the most cells that the earlier ones leave.

    `optimal` says whether it is proven that no fewer do.
    """

    lower_bound: int
    """No cover has fewer concepts."""
    coverage: tuple[float, ...]
    """For each factor, the share of the cells that it and the earlier ones cover."""


def find_factors(
    data: Data, kind: Kind | str | None = None, *, timeout: float | None = None
) -> Factors:
    """An optimal Boolean factorisation: the fewest concepts that cover all that the lattice does.

    That is the crosses for the classical kind, and every known cell for OE and AE. Past a fixed
    budget of work, the result is the best cover so far, with a proven bound.

    Args:
        data: A context, or a decision table to scale.
        kind: `oe` (the default), `ae` or `classical`.
        timeout: After so many seconds, give the best cover so far, marked incomplete.

    >>> from tca_asp import read_context
    >>> factors = find_factors(read_context("example:lattice-reducts"), "classical")
    >>> len(factors), factors.optimal, factors.coverage[-1]
    (3, True, 1.0)
    """
    deadline, kind = Deadline(timeout), lattice_kind(kind)
    context, table = scaled_for(data, kind)
    packing = Packing(context, kind)
    clarified = Clarified(packing.matrix)
    search = FactorSearch(clarified, deadline)
    search.run()
    extents, gains = _most_first(clarified, search.extents)
    packed = pack(extents[:, clarified.row_of])
    return Factors(
        packing=packing,
        keys=packing.keys_of(packed),
        supports=sizes(packed),
        engine="set cover",
        table=table,
        optimal=len(gains) == search.lower_bound,
        lower_bound=search.lower_bound,
        coverage=tuple((gains.cumsum() / max(gains.sum(), 1)).tolist()),
        notes=(context.note,),
        stopped="timeout" if search.timed_out else None,
    )


def _most_first(clarified: Clarified, extents: Flags) -> tuple[Flags, Ints]:
    """The concepts in the order of how many new cells they cover, and those numbers, if not 0."""
    matrix, (row_weights, column_weights) = clarified.matrix, clarified.weights
    intents = unpack(Derivation(matrix).intents_of(pack(extents)), matrix.shape[1])
    uncovered = matrix * row_weights[:, None]

    def gain(at: int) -> int:
        return int(
            uncovered[np.ix_(extents[at], intents[at])].sum(axis=0) @ column_weights[intents[at]]
        )

    # A gain only falls, so only the highest needs working out again.
    gains, order = np.array([gain(at) for at in range(len(extents))], np.int64), {}
    while gains.any():
        best = int(gains.argmax())
        gains[best], before = gain(best), gains[best]
        if gains[best] == before:
            order[best], gains[best] = before, 0
            uncovered[np.ix_(extents[best], intents[best])] = 0
    return extents[list(order)], np.array([*order.values()], np.int64)
