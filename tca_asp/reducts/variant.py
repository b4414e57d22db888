"""The criterion that keeps the extents of a user's kind of concept."""

import numpy as np

from tca_asp.concepts.find import collect
from tca_asp.concepts.query import Query
from tca_asp.concepts.search import ConceptSearch
from tca_asp.data.context import Context
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TimeLimit
from tca_asp.reducts.criterion import Criterion, Settings
from tca_asp.reducts.definition import Definition
from tca_asp.reducts.function import SameValue


def same_extents(
    definition: Definition, context: Context, settings: Settings, deadline: Deadline
) -> Criterion:
    """Nothing is known of a variant, so its concepts are listed for each set that is tested."""

    def extents(part: Context) -> frozenset[bytes]:
        conditions = part.take(columns=np.flatnonzero(~part.decisions).tolist())
        query = Query(
            encoding=definition.encoding, const=definition.const, timeout=deadline.remaining
        )
        found = collect(ConceptSearch(conditions, definition.kind, query))
        found.packing.shape.check_has_extent()
        if not found.complete:
            raise TimeLimit
        return frozenset(extent.tobytes() for extent in found.packing.ordering(found.keys))

    return SameValue(extents, definition.monotone, context, settings, deadline)
