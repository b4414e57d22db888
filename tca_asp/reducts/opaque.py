"""Criteria that only say yes or no, and what follows from their answers if they are monotone."""

from abc import abstractmethod

import numpy as np

from tca_asp.data.bits import Words, from_ints, to_int, word_count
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

    def one_inside(self, columns: int) -> int | None:
        outside = (self._sets[: self._count] & ~from_ints([columns], self._width)).any(axis=1)
        return None if outside.all() else to_int(self._sets[outside.argmin()])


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

    def passed_inside(self, columns: int) -> int | None:
        return self._passed.one_inside(columns)

    def failed_around(self, columns: int) -> int | None:
        left_out = self._left_out_of_failed.one_inside(self.everything & ~columns)
        return None if left_out is None else self.everything & ~left_out

    def _inferred(self, columns: int, deadline: Deadline) -> bool:
        if self.passed_inside(columns) is not None:
            return True
        if self.failed_around(columns) is not None:
            return False
        if passes := self.test(columns, deadline):
            self._passed.add(columns)
        else:
            self._left_out_of_failed.add(self.everything & ~columns)
        return passes
