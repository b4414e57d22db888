"""All minimal certain rules, as hitting sets."""

from collections.abc import Iterator

from tca_asp.data.bits import Words, distinct, pack
from tca_asp.kernels.hitting_sets import HittingSets
from tca_asp.rules.space import RuleSpace


def minimal_premises(
    space: RuleSpace, label: int, lister: HittingSets, longest: int | None = None
) -> Iterator[Words]:
    """A premise is certain if every row of another class fails one of its conditions."""
    inside = space.table.labels == label
    clauses = distinct(pack(~space.may_have[~inside]))
    return lister.batches(clauses, distinct(space.rows[inside & space.coverable]), longest)
