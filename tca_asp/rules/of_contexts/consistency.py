"""Whether a decision context is consistent for a kind of concept."""

from dataclasses import dataclass

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import check_choice
from tca_asp.base.results import Result
from tca_asp.concepts.packing import Side
from tca_asp.concepts.query import Query
from tca_asp.data.context import Data, as_context, with_decisions
from tca_asp.data.kinds import Kind
from tca_asp.files.source import PathName
from tca_asp.names.names import Signed, named
from tca_asp.rules.of_contexts.decision_context import DecisionContext, Extent
from tca_asp.rules.of_contexts.from_encoding import EqualExtents
from tca_asp.solvers.program_text import Constants

AE_OE = "ae-oe"


@dataclass(frozen=True, kw_only=True, eq=False)
class Consistency(Result):
    """Whether a context is consistent for a kind. It is true as a condition if it is."""

    kind: str
    """Or the name of the encoding."""
    witness: Side | None
    """An extent that shows that it is not."""

    @property
    def consistent(self) -> bool:
        return self.witness is None

    def __bool__(self) -> bool:
        return self.consistent


def check_consistency(
    data: Data,
    kind: Kind | str | None = None,
    *,
    encoding: PathName | None = None,
    const: Constants | None = None,
    timeout: float | None = None,
) -> Consistency:
    """Whether every decision extent of a kind is also a condition extent.

    Args:
        data: A context with decisions, or a decision table.
        kind: `oe` (the default), `ae`, `classical` or `merged`. `ae-oe` asks instead whether
            every OE extent is a side of some AE extent, among the conditions if decisions are
            marked and else among all.
        encoding, const: Your own kind of concept, as for `find_concepts`.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from tca_asp import read_context
    >>> context = read_context("example:decision-context", decision="g, h, k")
    >>> check_consistency(context, "merged").consistent, check_consistency(context, "ae-oe").witness
    (True, ('1', '3'))
    """
    if encoding is not None or const:
        context = with_decisions(data)
        own = EqualExtents(context, kind, Query(encoding=encoding, const=const, timeout=timeout))
        return Consistency(kind=str(own.name), witness=own.witness(), notes=(context.note,))
    kind = kind or Kind.OE
    check_choice(kind, "kind", (Kind.CLASSICAL, Kind.AE, Kind.OE, Kind.MERGED, AE_OE))
    deadline = Deadline(timeout)
    context = as_context(data) if kind == AE_OE else with_decisions(data)
    sides = DecisionContext(context, deadline)
    witness = (
        _oe_extent_outside_ae(sides) if kind == AE_OE else inconsistent_extent(sides, Kind(kind))
    )
    return Consistency(kind=kind, witness=witness, notes=(context.note,))


def inconsistent_extent(sides: DecisionContext, kind: Kind) -> Side | None:
    """The first decision extent that is no condition extent."""
    for extent in sides.extents(sides.decisions, kind):
        if not _is_condition_extent(sides, extent, kind):
            names = Signed(*(named(sides.context.objects, part) for part in extent))
            return names if len(kind.extent_parts) == 2 else names.positive
    return None


def _is_condition_extent(sides: DecisionContext, extent: Extent, kind: Kind) -> bool:
    if kind is Kind.AE:
        return sides.ae_intent(extent, sides.conditions) is not None
    if kind is Kind.MERGED:
        return bool(sides.merged_sides(extent, sides.conditions))
    intent = sides.had(extent.having, sides.conditions)
    if kind is Kind.OE:
        intent |= sides.negated(sides.lacked(extent.having, sides.conditions))
    return sides.extent(intent) == extent.having


def _oe_extent_outside_ae(sides: DecisionContext) -> Side | None:
    for objects, _ in sides.extents(sides.conditions, Kind.OE):
        has, lacks = sides.had(objects, sides.conditions), sides.lacked(objects, sides.conditions)
        if objects not in (sides.extent(has), sides.extent(sides.negated(lacks))):
            return named(sides.context.objects, objects)
    return None
