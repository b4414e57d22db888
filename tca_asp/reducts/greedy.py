"""The greedy reduct: add the best column until the criterion holds, then drop what can be spared.

The first half is the field's baseline, as in Chouchoulas and Shen's QuickReduct (cited from memory).
`Fuzzy` has an example.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tca_asp.base.deadline import Deadline
from tca_asp.bits.sets import members
from tca_asp.reducts.criteria.criterion import Measure
from tca_asp.reducts.search import ReductSearch


class GreedyStep(NamedTuple):
    """A column that the greedy search added."""

    column: str
    measure: float
    """That of all columns so far: the dependency degree, the Gini index, or the entropy in bits."""
    gains: bool
    """Whether it improved the measure. Published searches mostly stop before the first that does not."""
    kept: bool | None
    """False if it could be spared in the end, and None if time ran out before that was known."""


class GreedySearch:
    def __init__(self, search: ReductSearch, measure: Measure) -> None:
        self._search, self.measure = search, measure
        self._added: list[tuple[int, float, bool]] = []
        self.reduct: int | None = None

    def passing_sets(self, deadline: Deadline) -> Iterator[int]:
        """Ever smaller sets that pass. The last is the `reduct`."""
        search, measure = self._search, self.measure
        yield search.criterion.everything
        columns, value = 0, measure.of(0, deadline)
        while not search.passes(columns, deadline):
            deadline.report(f"greedy: {len(self._added)} columns, {measure.name} {value:.4f}")
            before, others = value, list(members(search.criterion.everything & ~columns))
            column, value = measure.best_addition(columns, others, deadline)
            self._added.append((column, value, measure.is_better(value, before)))
            columns |= 1 << column
        last_first = [column for column, _, _ in reversed(self._added)]
        for fewer in search.descent(columns, last_first, deadline):
            yield fewer
        self.reduct = fewer

    def steps(self, names: Sequence[str]) -> tuple[GreedyStep, ...]:
        return tuple(
            GreedyStep(
                names[at],
                value,
                gains,
                None if self.reduct is None else bool(self.reduct >> at & 1),
            )
            for at, value, gains in self._added
        )
