"""Settles which of the user's orders each column has."""

from collections.abc import Collection, Sequence

import numpy as np

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message
from tca_asp.names.orders import Order, places
from tca_asp.names.spelling import all_plain, plain
from tca_asp.names.statements import Names
from tca_asp.schema.cells import LIKELY_GAPS, SURE_GAPS
from tca_asp.schema.sheet import RawColumn, Sheet, default_names


def column_orders(
    sheet: Sheet, orders: Sequence[Order], na: Sequence[str], to_cut: Collection[int]
) -> dict[int, tuple[str, ...]]:
    """The values of each column that has an order. One that names the column comes first."""
    names, found = Names(sheet.titles, "column"), {}
    named = [None if each.column is None else names.find(each.column) for each in orders]
    unused = dict.fromkeys(each for each in orders if each.column is None)
    for at, (title, raw) in enumerate(zip(sheet.titles, sheet.columns) if orders else ()):
        own = [each for each, column in zip(orders, named) if column == at]
        if own and at in to_cut:
            raise TcaError(Message("column {} has both {order} and {cuts}", quoted(title)))
        for order in own:
            if strays := [text for text, place in _placed(raw, order, na).items() if place is None]:
                template = "column {} holds {}, which is not in its {order} {}"
                raise TcaError(Message(template, quoted(title), quoted(strays[0]), str(order)))
        general = [each for each, column in zip(orders, named) if column is None]
        fitting = [each for each in general if at not in to_cut and _fits(raw, each, na)]
        unused = {each: None for each in unused if each not in fitting}
        if chosen := own or fitting:
            found[at] = _agreed(title, raw, chosen, na).values
    for order in unused:
        template = "no column has all its values in {order} {}; put COL= before it to see why not"
        raise TcaError(Message(template, str(order)))
    return found


def gaps_beside(values: Sequence[str], na: Sequence[str]) -> tuple[str, ...]:
    """The spellings of a missing cell. `NA` is none if the order lists it."""
    listed = set(map(plain, values))
    return (*SURE_GAPS, *(gap for gap in LIKELY_GAPS if gap not in listed), *na)


def _placed(raw: RawColumn, order: Order, na: Sequence[str]) -> dict[str, int | None]:
    gaps = {"*", *gaps_beside(order.values, na)}
    texts = [text for text in dict.fromkeys(all_plain(raw.spellings())) if text not in gaps]
    return dict(zip(texts, places(texts, order.values)))


def _fits(raw: RawColumn, order: Order, na: Sequence[str]) -> bool:
    """Whether an order has all of a column's values, and these are not the rows' numbers."""
    found = _placed(raw, order, na).values()
    return bool(found) and None not in found and tuple(raw.texts()) != default_names(len(raw.codes))


def _agreed(title: str, raw: RawColumn, orders: list[Order], na: Sequence[str]) -> Order:
    """The longest of some orders, which must rank the column's own values alike."""

    def ranks(order: Order) -> list[int]:
        found = np.array(list(_placed(raw, order, na).values()), int)
        return list(np.unique(found, return_inverse=True)[1].tolist())

    longest = max(orders, key=lambda order: len(order.values))
    for other in orders:
        if ranks(other) != ranks(longest):
            template = "{order} gives column {} both {} and {}, which disagree"
            raise TcaError(Message(template, quoted(title), str(longest), str(other)))
    return longest
