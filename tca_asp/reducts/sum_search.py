"""The reducts that a kernel finds where a criterion is sums, which no short clauses state."""

from collections.abc import Iterator

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import Words, from_ints, members
from tca_asp.kernels.short_sums import ShortSums
from tca_asp.reducts import roles
from tca_asp.reducts.search import ReductSearch, Wanted

_LINES_TO_START_WITH = 2_000
"""A search starts from so many of the hardest lines that earlier ones have met."""


class SumSearch:
    """The kernel proposes a set that meets the lines so far, and the criterion teaches it more."""

    def __init__(self, search: ReductSearch, wanted: Wanted, deadline: Deadline) -> None:
        self._criterion, self._wanted, self._deadline = search.criterion, wanted, deadline
        self._core = roles.searched_core(search) or 0
        self._lessons = [search.criterion.unmet_sums(0, deadline)]
        allowed = wanted.within.bit_count()
        self.largest = allowed if wanted.max_size is None else min(allowed, wanted.max_size)
        """No wanted reduct has more columns."""

    def up_to(self, size: int, *, none_shorter: bool = False) -> Iterator[Words]:
        """The wanted reducts of at most `size` columns, in batches that may be empty."""
        criterion, wanted, deadline = self._criterion, self._wanted, self._deadline
        if self._core & ~wanted.within:
            return
        values, needs = map(np.concatenate, zip(*self._lessons))
        # A gap beyond the need makes a line no easier.
        ease = np.minimum(values / needs[:, None], 1).sum(axis=1)
        hardest = np.unique(ease, return_index=True)[1][:_LINES_TO_START_WITH]
        self._lessons = [(values[hardest], needs[hardest])]
        require, is_minimal = wanted.require | self._core, none_shorter and not wanted.require
        kernel = ShortSums(*self._lessons[0], require, wanted.within, size, deadline)
        for columns in kernel.proposals():
            found = []
            if columns is not None:
                values, needs = criterion.unmet_sums(columns, deadline)
                if len(needs):
                    self._lessons.append((values, needs))
                    kernel.learn(values, needs)
                elif is_minimal or not self._has_spare(columns):
                    found = [columns]
            yield from_ints(found, criterion.width)

    def _has_spare(self, columns: int) -> bool:
        fewer = (columns ^ 1 << column for column in members(columns & ~self._core))
        return any(self._criterion.holds(each, self._deadline) for each in fewer)
