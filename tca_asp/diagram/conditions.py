"""The conditions that the page can look up, so that it needs no rules of its own for them."""

from collections.abc import Iterator
from itertools import product

from tca_asp.data.context import Context
from tca_asp.data.scaling import as_attributes

_MOST_VALUES = 200
"""The work on a column grows with the square of its number of values."""


def conditions_of(context: Context) -> Iterator[tuple[str, list[int]]]:
    """Each `COLUMN=VALUE` and `COLUMN!=VALUE` that is no attribute, with the items that say it.

    >>> from tca_asp import read_context
    >>> weather = read_context("example:weather")
    >>> dict(conditions_of(weather))["windy=true"] == [weather.attributes.index("windy")]
    True
    """
    if (scaling := context.crosses.scaling) is None:
        return
    names, width = context.attribute_names, len(context.attributes)
    for column in (*scaling.settled.conditions, *scaling.settled.decisions):
        if len(column.values) > _MOST_VALUES:
            continue
        for operator, value in product(("=", "!="), column.values):
            text = f"{column.name}{operator}{value}"
            meant = None if names.knows(text) else as_attributes(text, [column])
            if meant is not None and all(names.knows(name) for name, _ in meant):
                yield text, [names.find(name) + width * negated for name, negated in meant]
