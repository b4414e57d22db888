"""The objects and attributes from which a lattice's other concepts are built."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from tca_asp.base.deadline import Deadline
from tca_asp.base.results import TupleItems
from tca_asp.bits.derivation import Derivation
from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.kinds import Kind, lattice_kind
from tca_asp.names.names import Signed

Named = tuple[str, ...] | Signed


@dataclass(frozen=True)
class ItemNames:
    """The items are the names and then, with two signs, their negations."""

    names: tuple[str, ...]
    signs: int

    @classmethod
    def of(cls, context: Context, kind: Kind) -> tuple["ItemNames", "ItemNames"]:
        """Those of extents, and those of intents."""
        objects = cls(context.objects, len(kind.extent_parts))
        return objects, cls(context.attributes, len(kind.intent_parts))

    def named(self, items: Sequence[int]) -> Named:
        names, count = self.names, len(self.names)
        positive = tuple(names[at] for at in items if at < count)
        if self.signs == 1:
            return positive
        return Signed(positive, tuple(names[at - count] for at in items if at >= count))

    def each(self) -> list[Named]:
        """Every item on its own."""
        return [self.named([at]) for at in range(self.signs * len(self.names))]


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
