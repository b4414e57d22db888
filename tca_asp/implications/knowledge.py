"""What an exploration knows: the objects seen, and the implications that count as true."""

import numpy as np

from tca_asp.bits.derivation import Derivation
from tca_asp.bits.sets import Flags, from_ints, mask_of, members, unpack
from tca_asp.implications.logic import (
    add_clause,
    add_implication,
    halves,
    opposite,
    row_literals,
)
from tca_asp.solvers.sat import Formula


class Knowledge:
    """Sets of literals are as in `logic.py`. The formula has a variable for each attribute, and
    one more that rules out the rows while it is true."""

    def __init__(self, has: Flags, formula: Formula) -> None:
        self.count: int = has.shape[1]
        self.rows = Derivation(np.hstack([has, ~has]))
        self._formula, self._no_row = formula, 1 << self.count

    def add_row(self, literals: int) -> None:
        row = unpack(from_ints([literals], 2 * self.count), 2 * self.count)
        self.rows = Derivation(np.vstack([self.rows.matrix, row]))

    def add_implication(self, premise: int, conclusion: int) -> None:
        add_implication(self._formula, self.count, premise, conclusion)

    def closure(self, premise: int) -> int:
        """The literals that hold for every row with this premise."""
        return self.rows.intent(self.rows.extent(premise))

    def not_following(self, premise: int, literals: int) -> int:
        """Those of the literals that the implications do not derive from the premise."""
        return mask_of(
            literal
            for literal in members(literals & ~premise)
            if self._possible(premise | 1 << opposite(literal, self.count))
        )

    def shortened(self, literals: int) -> int:
        """The literals without those that follow from the others. Negated ones go first."""
        for literal in reversed(list(members(literals))):
            if not self.not_following(literals ^ 1 << literal, 1 << literal):
                literals ^= 1 << literal
        return literals

    def unseen_model(self) -> int | None:
        """The attributes of an object that the implications allow and that is no row."""
        while (model := self._formula.model(self._no_row)) is not None:
            has: int = model ^ self._no_row
            literals = row_literals(has, self.count)
            if not self.rows.extent(literals):
                return has
            add_clause(self._formula, self.count, literals, self._no_row)
        return None

    def _possible(self, literals: int) -> bool:
        return self._formula.model(*halves(literals, self.count)) is not None
