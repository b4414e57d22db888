"""The regions and approximations that go by each object's characteristic set."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Flags, pack, unite, unpack
from tca_asp.rough.characteristic import CharacteristicSets
from tca_asp.rough.disagreement import ConditionCodes
from tca_asp.rough.distribution import Distribution


class Approximated(NamedTuple):
    """One approximation in three senses. Each is, for every class and row, whether it is inside."""

    singleton: Flags
    subset: Flags
    concept: Flags


def approximated(
    cells: ConditionCodes, distributions: list[Distribution], deadline: Deadline
) -> Iterator[Approximated]:
    """A set counts for a class if it has the share needed. The singleton approximation is the rows
    with such a set; the other two unite those sets, of all rows or of the class's own."""
    found = CharacteristicSets(cells, cells.everything)
    labels, classes = distributions[0].labels, distributions[0].classes
    counts = found.counts(labels, classes, deadline).classes
    for distribution in distributions:
        enough = distribution.passes_each(counts, counts.sum(axis=1, keepdims=True)).T
        singleton = enough[:, found.set_of]
        own = found.own_counts(labels, classes).T > 0
        chosen = np.concatenate([enough, enough & own])
        united = np.zeros((len(chosen), cells.size), bool)
        for batch in found.batches(deadline):
            sets = unite(pack(chosen[:, batch.numbers]), batch.sets)
            united[:, batch.rows] |= unpack(sets, len(batch.rows))
        yield Approximated(singleton, united[:classes], united[classes:])
