"""The stability of every concept of a whole lattice, by a fast Möbius inversion.

The measure is Kuznetsov's (cited from memory); this way to compute it is ours. In a chain of two:

>>> lattice_stabilities(np.array([[1, 0]]), np.array([3, 1]), Deadline()).tolist()
[0.75, 1.0]
"""

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Floats, Ints
from tca_asp.kernels.runner import Runner
from tca_asp.kernels.words import Array, unsigned

_MOST_INTERPRETED_STEPS = 100_000
"""A pass over the edges cannot be cut short, so a job of more steps is compiled at once."""


def lattice_stabilities(edges: Ints, supports: Ints, deadline: Deadline) -> Floats:
    """`supports` never rise, and `edges` are the covers `[lower, upper]` in rising order."""
    irreducibles = np.flatnonzero(np.bincount(edges[:, 0], minlength=len(supports)) == 1)
    large = len(edges) * len(irreducibles) > _MOST_INTERPRETED_STEPS
    advance = Runner(_advance, deadline, large=large)
    arrays = irreducibles, np.array(edges, np.int32, order="C"), supports.astype(np.int64)
    shares, ancestors, done = np.ones(len(supports)), np.zeros(len(supports), np.int64), 0
    while done < len(irreducibles):
        deadline.check(f"stability: {done:,} of {len(irreducibles):,} attributes")
        done = advance(*arrays, shares, ancestors, done)
    return shares


def _advance(
    irreducibles: Array,
    edges: Ints,
    supports: Array,
    shares: Floats,
    ancestors: Array,
    done: int,
    steps: int,
) -> int:
    """Takes the meet-irreducible nodes in turn, from `done` on. Returns how many are done.

    A node's entry in `shares` is the share of its extent's subsets that lie in the extent of no
    irreducible so far, other than those at or above the node, which `ancestors` counts. The next
    irreducible takes away the subsets of its meet with the node. If that meet has a further
    ancestor they are gone already; otherwise they are the meet's own share. At most half of a share
    goes in one step, so no subtraction cancels.
    """
    nodes = len(supports)
    meets = np.empty(nodes, np.int32)
    while done < len(irreducibles) and steps > 0:
        # Downwards: a node at or below the irreducible is its own meet with it.
        meets[:] = nodes
        meets[irreducibles[done]] = irreducibles[done]
        for edge in range(len(edges)):
            lower, upper = unsigned(edges[edge, 0]), unsigned(edges[edge, 1])
            if meets[upper] < nodes:
                meets[lower] = edges[edge, 0]
        # Upwards: any other node's meet is the largest of its lower covers' meets.
        for edge in range(len(edges) - 1, -1, -1):
            lower, upper = unsigned(edges[edge, 0]), unsigned(edges[edge, 1])
            meets[upper] = min(meets[upper], meets[lower])
        # A meet comes after its nodes, so they see its ancestors before this one is counted.
        for node in range(nodes):
            meet = meets[node]
            if meet == node:
                ancestors[node] += 1
            elif ancestors[meet] == ancestors[node]:
                shares[node] -= shares[meet] * 0.5 ** float(supports[node] - supports[meet])
        done += 1
        steps -= 2 * len(edges) + nodes
    return done
