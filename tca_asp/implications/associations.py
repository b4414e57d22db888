"""Association rules: what goes with what, how often, and how much more often than by chance."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import Choice, TcaError, TooLarge, check_natural, checks_flags
from tca_asp.base.fractions import Number, exact_confidence, least_rows
from tca_asp.base.listing import Batch, Listing
from tca_asp.base.message import Message
from tca_asp.base.results import Items
from tca_asp.bits.sets import Flags, Floats, Ints, chunks
from tca_asp.bits.sparse import column_counts
from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.kinds import Kind, implication_kind
from tca_asp.implications.association_search import AssociationSearch, RuleBounds
from tca_asp.names.names import NameList, Signed, handles

_CELLS_FOR_A_CROSS_IN_BASKETS = 50
"""With fewer crosses, nearly every object lacks nearly everything, and negation says little."""
_SUPPORT, _SUPPORT_IN_BASKETS, _CONFIDENCE = "5%", "0.5%", "0.6"
"""The defaults. They leave hundreds of rules or more in common tables and in shops' baskets."""
_FEWEST_OBJECTS = 2
"""By default, what a single object shows is no rule."""
_RULES_BETWEEN_CUTS = 20_000
"""So many beyond the top are gathered before they are sorted, to keep sorting a small cost."""
_SIDES_REMEMBERED = 1 << 16
"""Rules share their sides, and naming those is most of the time that reading them takes."""
_NO_LITERAL = -1


class Ranking(Choice):
    LIFT = "lift"
    CONFIDENCE = "confidence"
    SUPPORT = "support"


class Association(NamedTuple):
    """An `Implication`'s fields, and `lift`: the confidence over the conclusion's share of all."""

    premise: Signed
    conclusion: Signed
    support: int
    confidence: float
    lift: float

    def __str__(self) -> str:
        return f"{self.premise} -> {self.conclusion}"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Associations(Items[Association]):
    """Association rules, the best first, and the bounds that they were found under."""

    context: Context
    classical: bool
    conclusion: tuple[str, ...]
    """The columns and attributes that the conclusions were fixed to, if any."""
    max_premise: int
    min_support: int
    min_confidence: Fraction
    keep_pointless: bool
    by: Ranking
    total: int
    """How many rules were found, which with `top` may be more than are listed."""
    premises: Ints
    """Positions of attributes, those of negations after them all; -1 fills a short row."""
    conclusions: Ints
    supports: Ints
    confidences: Floats
    lifts: Floats

    def __len__(self) -> int:
        return len(self.supports)

    def _items(self, part: slice) -> Iterator[Association]:
        names = handles(self.context.attributes)
        width = len(names)

        @lru_cache(_SIDES_REMEMBERED)
        def side(*literals: int) -> Signed:
            return Signed(
                tuple([names[at] for at in literals if 0 <= at < width]),
                tuple([names[at - width] for at in literals if at >= width]),
            )

        arrays = self.premises, self.conclusions, self.supports, self.confidences, self.lifts
        for piece in chunks(len(self.supports[part]), len(arrays)):
            for premise, conclusion, *measures in zip(*(a[part][piece].tolist() for a in arrays)):
                yield Association(side(*premise), side(conclusion), *measures)


@checks_flags
def find_associations(
    data: Data,
    kind: Kind | str | None = None,
    *,
    classical: bool | None = None,
    conclusion: NameList | None = None,
    max_premise: int = 2,
    min_support: Number | None = None,
    min_confidence: Number | None = None,
    top: int | None = None,
    by: str = "lift",
    keep_pointless: bool = False,
    limit: int | None = None,
    timeout: float | None = None,
) -> Associations:
    """The rules from a few literals to one other that are frequent and confident enough.

    A rule is pointless, and left out, if a part of its premise gives the conclusion with at least
    its confidence; the empty part does so for a lift of at most 1. So is one that restates a scale:
    it concludes about a column of its premise, or says by other literals of a column what one
    attribute of that column says. An unknown cell satisfies no literal.

    Args:
        data: A context, or a decision table to scale.
        kind: `oe`, with negation, or `classical`, without. The default is `oe`, except for baskets:
            data with crosses in under 2% of its cells.
        classical: True is short for the kind `classical`, and False for `oe`.
        conclusion: Only rules that conclude one of these attributes, or an attribute of one of these
            columns, or the negation of one.
        max_premise: The greatest number of literals in a premise.
        min_support: The least number of objects on both sides, or a share such as 0.05 or `5%`.
            By default 5%, or 0.5% for baskets, and at least 2.
        min_confidence: The least share of the premise's objects that satisfy the conclusion. By
            default 0.6.
        top: Only so many of the best.
        by: What comes first: `lift`, `confidence` or `support`. Ties go by the others, in that
            order, and then to the shorter premise.
        keep_pointless: Leave no rule out.
        limit, timeout: Stop after so many rules or seconds, with a result marked incomplete. A
            limit of 0 lifts the cap of a million.

    >>> from tca_asp import read_context
    >>> (rule,) = find_associations(read_context("example:weather"), min_support=3, top=1)
    >>> print(rule, rule.support, round(rule.lift, 2))
    outlook=sunny, humidity=high -> play=N 3 2.8
    """
    check_natural(max_premise=max_premise, top=top)
    for parameter, value in {"max_premise": max_premise, "top": top}.items():
        if value == 0:
            raise TcaError(Message("{} must be at least 1", Message.naming(parameter)))
    if top and limit:
        raise TcaError(Message("{top} cannot be combined with {limit}"))
    context, deadline, ranking = as_context(data), Deadline(timeout), Ranking.of(by, "by")
    kind, baskets = implication_kind(kind, classical), _is_baskets(context)
    if min_support is None:
        share = _SUPPORT_IN_BASKETS if baskets else _SUPPORT
        min_support = max(least_rows(share, len(context)), _FEWEST_OBJECTS)
    asked, concluded = _concluded(context, conclusion)
    bounds = RuleBounds(
        negation=not baskets if kind is None else kind is Kind.OE,
        max_premise=max_premise,
        min_support=max(1, least_rows(min_support, len(context))),
        min_confidence=exact_confidence(_CONFIDENCE if min_confidence is None else min_confidence),
        keep_pointless=keep_pointless,
        concluded=concluded,
    )
    listing = _listing(bounds, limit, top)
    listing.notes.append(context.note)
    if baskets and kind is None:
        listing.notes.append(
            Message("few cells have a cross, so no rule negates; {classical:False} lets them")
        )
    patient = limit is not None or timeout is not None
    search = AssociationSearch(context, bounds, deadline, _to_try_fewer(bounds), patient)
    batches = listing.bounded(_measured(batch, len(context)) for batch in search.batches())
    (premises, conclusions, supports, confidences, lifts), total = _best(batches, ranking, top)
    return Associations(
        context=context,
        classical=not bounds.negation,
        conclusion=asked,
        max_premise=max_premise,
        min_support=bounds.min_support,
        min_confidence=bounds.min_confidence,
        keep_pointless=keep_pointless,
        by=ranking,
        total=total,
        premises=premises,
        conclusions=conclusions,
        supports=supports,
        confidences=confidences,
        lifts=lifts,
        notes=tuple(listing.notes),
        stopped=listing.stopped,
    )


def _concluded(context: Context, conclusion: NameList | None) -> tuple[tuple[str, ...], Flags]:
    """The names that were asked for, and for each attribute whether they mean it."""
    if conclusion is None:
        return (), np.ones(context.shape[1], bool)
    names = context.attribute_names.with_more(context.columns, "column or attribute")
    if not (chosen := names.select(conclusion)):
        raise TcaError(Message("{conclusion} must name a column or an attribute"))
    asked = dict.fromkeys(names.names[at] for at in chosen)
    pairs = zip(context.attributes, context.columns)
    scaled = np.array([column in asked and name != column for name, column in pairs])
    return tuple(asked), scaled | np.isin(np.arange(len(scaled)), chosen)


def _is_baskets(context: Context) -> bool:
    cells = context.crosses.cells
    return int(column_counts(cells).sum()) * _CELLS_FOR_A_CROSS_IN_BASKETS < cells.size


def _to_try_fewer(bounds: RuleBounds) -> Message:
    ways = [Message("raise {min_support:N}")]
    if bounds.max_premise > 1:
        ways.append(Message("lower {max_premise:N}"))
    if bounds.negation:
        ways.append(Message("use {classical:True}"))
    return Message.joined(", or ", ways)


def _listing(bounds: RuleBounds, limit: int | None, top: int | None) -> Listing:
    ways_out = Message(
        "use {top:N} or {limit:N} (0 lifts the cap), or raise {min_confidence:C}, or {}",
        _to_try_fewer(bounds),
    )
    return Listing("association rules", ways_out, limit, None if top else limits.LISTING)


def _measured(batch: Batch, objects: int) -> Batch:
    """With confidences and lifts. Each is one division, so that equal ones come out equal."""
    premises, conclusions, supports, of_premises, of_conclusions = batch
    lifts = supports * objects / (of_premises * of_conclusions)
    return premises, conclusions, supports, supports / of_premises, lifts


def _best(batches: Iterable[Batch], by: Ranking, top: int | None) -> tuple[Batch, int]:
    """The first `top` rules in order, and how many there were."""
    nothing = np.zeros(0, np.int32)
    pool: list[Batch] = [(nothing.reshape(0, 1), nothing, nothing, np.zeros(0), np.zeros(0))]
    total, waiting, floor = 0, 0, 0.0
    for batch in batches:
        total += len(batch[0])
        contending = _scores(batch)[by] >= floor
        pool.append(tuple(array[contending] for array in batch))
        waiting += len(pool[-1][0])
        if top and waiting > top + _RULES_BETWEEN_CUTS:
            pool, waiting = [_in_order(pool, by, top)], 0
            floor = _scores(pool[0])[by][-1]
        elif waiting > limits.most_results(batch[0].shape[1] + len(batch)):
            raise TooLarge(Message("{:,} rules fill the memory allowed; use {top:N}", waiting))
    return _in_order(pool, by, top), total


def _scores(batch: Batch) -> dict[Ranking, Floats]:
    *_, supports, confidences, lifts = batch
    return {Ranking.LIFT: lifts, Ranking.CONFIDENCE: confidences, Ranking.SUPPORT: supports}


def _in_order(batches: list[Batch], by: Ranking, top: int | None) -> Batch:
    """One batch. The sort is stable, so full ties stay as they were found: shorter first."""
    premises, *others = zip(*batches)
    padded = np.full((sum(map(len, premises)), premises[-1].shape[1]), _NO_LITERAL, np.int32)
    start = 0
    for part in premises:
        padded[start : start + len(part), : part.shape[1]] = part
        start += len(part)
    joined = padded, *map(np.concatenate, others)
    scores = _scores(joined)
    keys = [scores.pop(by), *scores.values()]
    order = np.lexsort([-key for key in reversed(keys)])[:top]
    return tuple(array[order] for array in joined)
