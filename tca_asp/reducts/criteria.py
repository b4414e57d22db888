"""Everything that a reduct can be asked to keep, by the name that `preserve` takes."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import check_choice
from tca_asp.data.table import DecisionTable
from tca_asp.reducts.criterion import Criterion
from tca_asp.reducts.distribution import DistributionCriterion
from tca_asp.reducts.pairs import same_blocks
from tca_asp.rough.approximation import Approximating


class Preserved(NamedTuple):
    described: str
    """What is kept, for a result's heading. `{beta}` stands for the precision."""
    criterion: Callable[[DecisionTable, Fraction, Deadline], Criterion]


CRITERIA = {
    **{
        str(name): Preserved(
            f"the {name} distribution at beta {{beta}}", partial(DistributionCriterion, name)
        )
        for name in Approximating
    },
    "blocks": Preserved("the blocks", same_blocks),
}


def preserved(name: str) -> Preserved:
    check_choice(name, "preserve", CRITERIA)
    return CRITERIA[name]
