"""The published procedure: simplest rules from the first central concepts, layer by layer.

It is that of the third of the five papers.

>>> from tca_asp import DecisionTable, find_rules
>>> print(*find_rules(DecisionTable({"a": list("xxy"), "d": list("ppq")}), "central"), sep="; ")
a=x -> d=p; a=y -> d=q
"""

from collections.abc import Iterator

import numpy as np

from tca_asp.bits.sets import from_ints, members, pack, to_int, unpack
from tca_asp.rules.certain.space import Premise, RuleSpace

_MOST_CONCEPTS, _MOST_BITS, _MOST_INTERSECTIONS = 150_000, 1 << 32, 10_000_000
"""The budget of the layers: some seconds, and half a gigabyte."""
_EARLIER_FIRST = bytes(255 - int(f"{byte:08b}"[::-1], 2) for byte in range(256))
"""Each byte's rank when sets that hold earlier objects come first."""


class CentralProcedure:
    """Extents are Python integers. `extents` collects those of the concepts that gave a rule."""

    def __init__(self, space: RuleSpace) -> None:
        self._space = space
        self.extents: list[int] = []
        self.notes: list[str] = []

    def premises(self) -> Iterator[tuple[Premise, int]]:
        """Each rule's premise and class. Equal rules may come more than once."""
        space, labels = self._space, self._space.table.labels
        self._uncovered = to_int(pack(space.coverable))
        self._classes = [to_int(space.members(label)) for label in range(len(space.table.classes))]
        if len(self._classes) == 1:
            yield (), 0
            return
        for layer in self._layers():
            for extent in self._pure(layer):
                space.deadline.check()
                if extent & self._uncovered and (premise := self._simplest_rule(extent)):
                    self._uncovered &= ~extent
                    self.extents.append(extent)
                    yield premise, self._label(extent)
        rest = unpack(from_ints([self._uncovered], space.size)[0], space.size)
        if rest.any():
            self.notes.append(
                f"the layers passed their budget of concepts; the last {rest.sum():,} objects "
                "were covered one at a time with simplest rules"
            )
        for label in np.unique(labels[rest]).tolist():
            for premise in space.one_by_one(np.flatnonzero(rest & (labels == label)), label):
                yield premise, label

    def _layers(self) -> Iterator[list[int]]:
        """The new extents of each layer that still hold an uncovered object.

        Pairwise intersections double the number of attributes behind a concept. Adding one
        attribute at a time, up to that number, reaches the same concepts with far less work.
        """
        singles = {*self._space.known.holders, *self._classes}
        seen = {extent for extent in singles if extent}
        frontier, depth, work = list(seen), 1, 0
        most = min(_MOST_CONCEPTS, _MOST_BITS // max(self._space.size, 1))
        yield frontier
        while self._uncovered and frontier:
            layer: list[int] = []
            for _ in range(depth):
                parents, frontier = [each for each in frontier if each & self._uncovered], []
                for parent in parents:
                    self._space.deadline.check(f"{len(seen):,} concepts")
                    parts = {parent & single for single in singles} - seen
                    fresh = [extent for extent in parts if extent & self._uncovered]
                    seen.update(fresh)
                    frontier += fresh
                    if len(seen) > most or (work := work + len(singles)) > _MOST_INTERSECTIONS:
                        return
                layer += frontier
            depth *= 2
            yield layer

    def _pure(self, layer: list[int]) -> Iterator[int]:
        """The extents inside one class: the largest first, then those with earlier objects."""
        by_size: dict[int, list[int]] = {}
        for extent in layer:
            self._space.deadline.check()
            if extent & self._classes[self._label(extent)] == extent:
                by_size.setdefault(extent.bit_count(), []).append(extent)
        for size in sorted(by_size, reverse=True):
            yield from sorted(by_size[size], key=self._rank)

    def _rank(self, extent: int) -> bytes:
        self._space.deadline.check()
        return extent.to_bytes(self._space.size // 8 + 1, "little").translate(_EARLIER_FIRST)

    def _label(self, extent: int) -> int:
        return int(self._space.table.labels[extent.bit_length() - 1])

    def _simplest_rule(self, extent: int) -> Premise | None:
        """The simplest rule of a concept inside one class, if the concept is central."""
        of_one_row = to_int(self._space.rows[extent.bit_length() - 1])
        intent = list(members(self._space.known.intent(extent, of_one_row)))
        in_class = self._space.members(self._label(extent))
        is_central = self._space.reaches(intent, in_class)
        return self._space.simplest(intent, in_class) if is_central else None
