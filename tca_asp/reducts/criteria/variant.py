"""The criterion that keeps the extents of a user's kind of concept."""

from dataclasses import replace

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TimeLimit
from tca_asp.concepts.find import collect
from tca_asp.concepts.query import Query
from tca_asp.concepts.search import ConceptSearch
from tca_asp.data.context import Context
from tca_asp.data.kinds import Kind
from tca_asp.reducts.criteria.criterion import Criterion
from tca_asp.reducts.criteria.function import SameValue


def same_extents(
    query: Query, context: Context, deadline: Deadline, monotone: bool, kind: Kind | None = None
) -> Criterion:
    """Nothing is known of a variant, so its concepts are listed for each set that is tested."""

    def extents(part: Context) -> frozenset[bytes]:
        conditions = part.take(columns=np.flatnonzero(~part.decisions).tolist())
        found = collect(ConceptSearch(conditions, kind, replace(query, timeout=deadline.remaining)))
        found.packing.shape.check_has_extent()
        if not found.complete:
            raise TimeLimit
        return frozenset(extent.tobytes() for extent in found.packing.ordering(found.keys))

    return SameValue(extents, context, deadline, monotone)
