"""Criteria that only say yes or no, and what follows from their answers if they are monotone."""

from abc import abstractmethod

import numpy as np

from tca_asp.data.bits import Words, from_ints, word_count
from tca_asp.data.deadline import Deadline
from tca_asp.reducts.criterion import Clause, Criterion


class Family:
    """A growing list of sets of columns."""

    def __init__(self, width: int) -> None:
        self._width, self._count = width, 0
        self._sets: Words = np.zeros((16, word_count(width)), np.uint64)

    def add(self, columns: int) -> None:
        if self._count == len(self._sets):
            self._sets = np.concatenate([self._sets, self._sets])
        self._sets[self._count] = from_ints([columns], self._width)
        self._count += 1

    def has_one_inside(self, columns: int) -> bool:
        outside = (self._sets[: self._count] & ~from_ints([columns], self._width)).any(axis=1)
        return not outside.all()


class OpaqueCriterion(Criterion):
    """If it is monotone, `test` is not asked what its earlier answers imply."""

    opaque = True

    def __init__(self, width: int, *, monotone: bool) -> None:
        self.width, self.monotone = width, monotone
        self._passed, self._left_out_of_failed = Family(width), Family(width)

    @abstractmethod
    def test(self, columns: int, deadline: Deadline) -> bool: ...

    def objections(self, columns: int, deadline: Deadline) -> list[Clause]:
        passes = (
            self._inferred(columns, deadline) if self.monotone else self.test(columns, deadline)
        )
        return [] if passes else [self.plain_objection(columns)]

    def _inferred(self, columns: int, deadline: Deadline) -> bool:
        left_out = self.everything & ~columns
        if self._passed.has_one_inside(columns):
            return True
        if self._left_out_of_failed.has_one_inside(left_out):
            return False
        if passes := self.test(columns, deadline):
            self._passed.add(columns)
        else:
            self._left_out_of_failed.add(left_out)
        return passes
