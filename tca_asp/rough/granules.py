"""Where the partition by conditions meets the partition by decisions."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tca_asp.base.errors import TcaError, quoted
from tca_asp.bits.partitions import first_rows, partition
from tca_asp.bits.sets import Flags, Ints
from tca_asp.schema.columns import STAR, Column

Partition = tuple[Ints, int]
"""Each row's class, and the number of classes."""


def partition_by(columns: Sequence[Column], size: int, start: Partition | None = None) -> Partition:
    """The partition by some columns, or the refinement of `start` by them."""
    for column in columns:
        if (column.codes == STAR).any():
            raise TcaError(
                f"column {quoted(column.name)} has don't-care cells, so it gives no partition; "
                "use approximate and reducts, which work on consistent blocks"
            )
    keys = [(column.codes, len(column.values)) for column in columns]
    return partition([start, *keys] if start else keys, size)


class Granules:
    """Each condition class and decision class that meet form a rule. A rule goes by its first row."""

    def __init__(self, conditions: Partition, decisions: Partition) -> None:
        self.conditions, self.decisions = conditions, decisions
        self.rule_of, self.rules = partition([conditions, decisions], len(conditions[0]))
        self.firsts = first_rows(self.rule_of, self.rules)
        self.supports = np.bincount(self.rule_of, minlength=self.rules)
        self.class_sizes = np.bincount(conditions[0])[conditions[0][self.firsts]]
        """For each rule, the size of its condition class."""
        self.certain: Flags = self.supports == self.class_sizes

    @cached_property
    def lower(self) -> Flags:
        """The rows in the lower approximation of the decision partition."""
        return self.certain[self.rule_of]

    def also_in(self, other: "Granules") -> Flags:
        """Which rules the other has too: the same condition class, with the same rows decided."""
        theirs = other.rule_of[self.firsts]
        same: Flags = (other.supports[theirs] == self.supports) & (
            other.class_sizes[theirs] == self.class_sizes
        )
        same[self.rule_of[other.rule_of != theirs[self.rule_of]]] = False
        own_classes, their_classes = self.conditions[0], other.conditions[0]
        sample = np.zeros(self.conditions[1], their_classes.dtype)
        sample[own_classes] = their_classes
        split = np.zeros(self.conditions[1], bool)
        split[own_classes[sample[own_classes] != their_classes]] = True
        return same & ~split[own_classes[self.firsts]]
