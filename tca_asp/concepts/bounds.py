"""A query's bounds on each side of a concept, in terms of that side's items."""

from collections.abc import Callable
from dataclasses import dataclass

from tca_asp.base.errors import TcaError
from tca_asp.base.fractions import least_rows
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags, Ints
from tca_asp.concepts.query import Query
from tca_asp.concepts.sides import Shape
from tca_asp.data.context import Context, Literals
from tca_asp.data.kinds import Kind

_LARGEST = 1 << 30
"""No side is larger, and the solver's and the lister's integers hold this."""


@dataclass(frozen=True)
class SideBounds:
    required: list[int]
    forbidden: list[int]
    least: int
    most: int | None
    least_of_parts: tuple[int, int] = (0, 0)
    """For a signed side: the least sizes of its positive and its negative part."""

    @property
    def has_part_bounds(self) -> bool:
        return any(self.least_of_parts)

    def admits_sizes(self, sizes: Ints, positives: Ints | None) -> Flags:
        admitted = sizes >= self.least
        if self.most is not None:
            admitted &= sizes <= self.most
        if positives is not None:
            least_positive, least_negative = self.least_of_parts
            admitted &= (positives >= least_positive) & (sizes - positives >= least_negative)
        return admitted


@dataclass(frozen=True)
class QueryBounds:
    extent: SideBounds
    intent: SideBounds

    @classmethod
    def of(cls, query: Query, context: Context, shape: Shape) -> "QueryBounds":
        _check_parts(query, shape)
        kind = shape.kind or Kind.CLASSICAL
        parts, none = (_small(query.min_positive), _small(query.min_negative)), (0, 0)
        signed_intent = len(shape.intent_parts) == 2

        def items(find: Callable[[Literals, Kind], list[int]], names: Literals | None) -> list[int]:
            return [] if names is None else find(names, kind)

        return cls(
            SideBounds(
                items(context.extent_items, query.with_objects),
                items(context.extent_items, query.without_objects),
                _small(least_rows(query.min_support, len(context))),
                None if query.max_support is None else _small(query.max_support),
                none if signed_intent else parts,
            ),
            SideBounds(
                items(context.intent_items, query.with_attributes),
                items(context.intent_items, query.without_attributes),
                _small(query.min_intent),
                None if query.max_intent is None else _small(query.max_intent),
                parts if signed_intent else none,
            ),
        )


def _small(bound: int) -> int:
    return min(int(bound), _LARGEST)


def _check_parts(query: Query, shape: Shape) -> None:
    if query.min_support or query.max_support is not None:
        shape.check_has_extent()
    is_signed = shape.kind is not None and len(shape.parts) > 2
    if (query.min_positive or query.min_negative) and not is_signed:
        kind = shape.kind or "these"
        raise TcaError(Message("{} concepts have no signed side; use {min_intent}", kind))
    sides = [
        (shape.extent_parts, ("with_objects", "without_objects")),
        (shape.intent_parts, ("with_attributes", "without_attributes")),
    ]
    for parts, parameters in sides if shape.kind is None else ():
        if len(parts) != 1 and (asked := [name for name in parameters if name in query.asked]):
            template = "{} does not say which of the parts ({}) it means; use {where}"
            raise TcaError(Message(template, Message.naming(asked[0]), ", ".join(parts)))
