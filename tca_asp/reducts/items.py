"""The columns among which reducts choose: a table's conditions, or a context's other than decisions."""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from tca_asp.data.context import Context, Data
from tca_asp.names.statements import Names

if TYPE_CHECKING:
    from tca_asp.concepts.find import Concepts


def column_labels(data: Data) -> tuple[str, ...]:
    if not isinstance(data, Context):
        return data.attributes
    return tuple(compress(data.attributes, (~data.decisions).tolist()))


def column_names(data: Data) -> Names:
    if not isinstance(data, Context):
        return data.column_names
    if not data.decisions.any():
        return data.attribute_names
    decisions = dict.fromkeys(compress(data.attributes, data.decisions), "it is a decision")
    return Names(column_labels(data), "condition", decisions)


def on_columns(data: Data, positions: Sequence[int]) -> Data:
    """The data with only these of its columns, and its decisions."""
    if not isinstance(data, Context):
        return data.take_conditions(positions)
    kept = data.decisions.copy()
    kept[np.flatnonzero(~data.decisions)[list(positions)]] = True
    return data.take(columns=np.flatnonzero(kept).tolist())


def concepts_of(prepared: object) -> "Concepts | None":
    """The items of a criterion's data, if they are concepts."""
    return getattr(prepared, "concepts", None)
