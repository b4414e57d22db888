"""The published method: blocks with different labels must stay apart."""

from tca_asp.data.deadline import Deadline
from tca_asp.reducts.criterion import Criterion
from tca_asp.reducts.pairs import BlockCriterion, PairCriterion
from tca_asp.rough.blocks import Blocks, maximal_blocks
from tca_asp.rough.disagreement import ConditionCodes


def between_blocks(truth: PairCriterion, deadline: Deadline) -> tuple[PairCriterion, Blocks]:
    """The method's test for what a criterion keeps, and the blocks, which are that test's rows."""
    blocks = maximal_blocks(truth.cells, truth.everything, deadline)
    values = ConditionCodes(blocks.values(truth.cells, range(truth.width)))
    return PairCriterion(values, truth.block_groups(blocks)), blocks


def published_criterion(truth: Criterion, deadline: Deadline) -> Criterion:
    """Without `*` the method is exactly right, and the true criterion serves."""
    assert isinstance(truth, BlockCriterion)
    if not truth.cells.starred:
        return truth
    criterion = between_blocks(truth, deadline)[0]
    # With *, the test by blocks knows nothing of labels, so only the clauses state this method.
    criterion.all_clauses(deadline)
    return criterion
