"""The objects and attributes from which a lattice's other concepts are built."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from tca_asp.concepts.items import ItemNames, Named
from tca_asp.data.context import Data, as_context
from tca_asp.data.deadline import Deadline
from tca_asp.data.derivation import Derivation
from tca_asp.data.kinds import Kind, lattice_kind
from tca_asp.data.results import TupleItems


class Irreducible(NamedTuple):
    """The equal objects of a join-irreducible concept, or attributes of a meet-irreducible one."""

    side: str
    """`object` or `attribute`."""
    names: Named


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Irreducibles(TupleItems[Irreducible]):
    """The join-irreducible concepts, and then the meet-irreducible ones."""

    kind: Kind
    objects: Named
    """All the irreducible objects; for AE with signs."""
    attributes: Named
    """All the irreducible attributes; for OE with signs."""


def find_irreducibles(
    data: Data, kind: Kind | str | None = None, *, timeout: float | None = None
) -> Irreducibles:
    """The objects whose intent is no intersection of larger ones, and likewise the attributes.

    Their concepts are those with one lower cover, and those with one upper cover. No lattice is
    listed.

    Args:
        data: A context, or a decision table to scale.
        kind: `oe` (the default), `ae` or `classical`.
        timeout: Raise `TimeLimit` after so many seconds.

    >>> from tca_asp import read_context
    >>> print(find_irreducibles(read_context("example:lattice-reducts")).attributes)
    a, b, d, not c, not e
    """
    context, kind, deadline = as_context(data), lattice_kind(kind), Deadline(timeout)
    matrix = context.incidence(kind)
    objects, attributes = ItemNames.of(context, kind)
    rows, columns = (
        [equal.tolist() for equal in Derivation(lines).irreducible_classes(deadline)]
        for lines in (matrix.T, matrix)
    )
    return Irreducibles(
        items=(
            *(Irreducible("object", objects.named(equal)) for equal in rows),
            *(Irreducible("attribute", attributes.named(equal)) for equal in columns),
        ),
        kind=kind,
        objects=objects.named(sorted(chain(*rows))),
        attributes=attributes.named(sorted(chain(*columns))),
        notes=(context.note,),
    )
