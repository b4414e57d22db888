"""The names of a few rows, or columns, of a lattice kind's matrix."""

from collections.abc import Sequence
from dataclasses import dataclass

from tca_asp.data.context import Context
from tca_asp.data.kinds import Kind
from tca_asp.data.names import Signed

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
