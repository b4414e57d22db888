"""The two derivation operators of a Boolean matrix, on which every closure rests."""

from functools import cached_property

from tca_asp.data.bits import Flags, Words, intersect, mask_of, members, pack, to_ints


class Derivation:
    """The matrix's rows are the items of extents, and its columns those of intents.

    Many sets at once are rows of words. A single set is a Python integer, which is far quicker.
    """

    def __init__(self, matrix: Flags) -> None:
        self.matrix = matrix
        self.extent_items, self.intent_items = matrix.shape
        self.everyone: int = (1 << self.extent_items) - 1

    @cached_property
    def rows(self) -> Words:
        return pack(self.matrix)

    @cached_property
    def columns(self) -> Words:
        return pack(self.matrix.T)

    @cached_property
    def holders(self) -> list[int]:
        """`columns`, each as an integer."""
        return to_ints(self.matrix.T)

    def extents_of(self, intents: Words) -> Words:
        return intersect(intents, self.columns, self.extent_items)

    def intents_of(self, extents: Words) -> Words:
        return intersect(extents, self.rows, self.intent_items)

    def extent(self, intent: int) -> int:
        """The rows that hold all these columns."""
        extent, holders = self.everyone, self.holders
        for column in members(intent):
            extent &= holders[column]
        return extent

    def intent(self, extent: int, among: int | None = None) -> int:
        """The columns that all these rows hold, of `among` or of all."""
        columns = range(self.intent_items) if among is None else members(among)
        holders = self.holders
        return mask_of(column for column in columns if not extent & ~holders[column])
