"""What the scaling of a many-valued table says about its attributes, whatever the rows."""

from collections.abc import Iterator

import numpy as np

from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.scaling import scale_columns
from tca_asp.implications.basis import find_basis
from tca_asp.implications.check import Implication
from tca_asp.names.names import handles
from tca_asp.schema.columns import Column


def scale_implications(data: Data) -> Iterator[Implication]:
    """Implications which say that each column has exactly one of its values."""
    context = as_context(data)
    if not isinstance(data, Context):
        columns, scale = [*data.conditions, *data.decisions], None
    elif (scaling := context.crosses.scaling) is not None:
        columns = [*scaling.settled.conditions, *scaling.settled.decisions]
        scale = scaling.choices.scale
    else:
        return
    attributes = list(zip(handles(context.attributes), context.columns))
    for column in columns:
        names = [name for name, source in attributes if source == column.name]
        if len(names) > 1:  # A lone attribute may be had or lacked, whichever the rows show.
            schema = column.resolved("value").schema
            size = len(schema.values)
            each_value = Column(schema, np.arange(size))
            has = scale_columns([each_value], size, scale or "nominal", lost_lacks=False).has
            yield from find_basis(Context.from_flags(None, names, has), compact=True)
