"""Implication bases, and association rules beside them.

The basis is Guigues and Duquenne's, and the rules are Luxenburger's (cited from memory).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import Choice, TcaError, TimeLimit, TooLarge, check_natural, checks_flags
from tca_asp.base.fractions import Number, exact_confidence, least_rows
from tca_asp.base.listing import Batch, Listing
from tca_asp.base.message import Message
from tca_asp.base.results import Items
from tca_asp.bits.sets import (
    Flags,
    Floats,
    Ints,
    Words,
    from_ints,
    pack,
    sizes,
    sort_order,
    to_int,
    unpack,
)
from tca_asp.concepts.lattice import build_lattice
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.kinds import Kind, implication_kind, signed
from tca_asp.implications.check import Implication, literals
from tca_asp.implications.compact import compact_basis, entails
from tca_asp.implications.short_premises import short_premise_basis, shortest_premises
from tca_asp.kernels.pseudo_closed import pseudo_closed_sets

MOST_LITERALS = 4_096


class Form(Choice):
    MIXED = "mixed"
    CLASSICAL = "classical"
    COMPACT = "compact"


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Basis(Items[Implication]):
    """Implications, largest support first, and then any association rules."""

    context: Context
    """The context whose attributes the implications relate: for objects, the transposed one."""
    form: Form
    of_objects: bool
    max_premise: int | None
    """The bound on premises, if there is one that could leave anything out."""
    premises: Words
    conclusions: Words
    supports: Ints
    confidences: Floats

    def follows(self, implication: str) -> bool:
        """Whether text such as `a, not b -> c` follows from the exact implications listed here.

        A part of a basis can say yes, but not always no. If `timeout` cut it short, that raises
        `TimeLimit`. It raises `TcaError` if `limit` did, or if the implication holds in the data and
        `max_premise` or `min_support` left it out.
        """
        names = self.context.attribute_names
        premise, conclusion = literals(names, implication, negation=self.form is not Form.CLASSICAL)
        if self.form is Form.CLASSICAL and (premise | conclusion)[len(names.names) :].any():
            raise TcaError("a classical basis says nothing about negated attributes")
        if self._entails(premise, conclusion):
            return True
        undecided = "the basis cannot tell whether this follows, since {}"
        if self.stopped == "timeout":
            raise TimeLimit(undecided.format("the time limit cut it short"), len(self))
        if self.stopped:
            raise TcaError(Message(undecided, Message("{} cut it short", Message.naming("limit"))))
        rows = Packing(self.context, Kind.OE, Stored.INTENT).matrix
        if rows[rows[:, premise].all(axis=1)][:, conclusion].all():
            is_long = self.max_premise is not None and premise.sum() > self.max_premise
            bound = Message.naming("max_premise" if is_long else "min_support")
            raise TcaError(Message(undecided, Message("{} leaves out its premise", bound)))
        return False

    def _entails(self, premise: Flags, conclusion: Flags) -> bool:
        exact = self.confidences == 1
        premises, conclusions = self.premises[exact], self.conclusions[exact]
        if self.form is Form.COMPACT:
            return entails(premises, conclusions, premise, conclusion)
        known = pack(premise[: self._items_per_set])
        while True:
            applicable = ~(premises & ~known).any(axis=1)
            grown = known | np.bitwise_or.reduce(conclusions[applicable])
            if (grown == known).all():
                break
            known = grown
        flags = unpack(known, len(premise))
        return bool(flags.reshape(2, -1).all(axis=0).any() or (flags >= conclusion).all())

    @property
    def _items_per_set(self) -> int:
        return self.context.shape[1] * (1 if self.form is Form.CLASSICAL else 2)

    def __len__(self) -> int:
        return len(self.premises)

    def _items(self, part: slice) -> Iterator[Implication]:
        for at in range(len(self))[part]:
            sides = unpack(np.array([self.premises[at], self.conclusions[at]]), self._items_per_set)
            premise, conclusion = (signed(self.context.attributes, side) for side in sides)
            yield Implication(
                premise, conclusion, int(self.supports[at]), float(self.confidences[at])
            )


@checks_flags
def find_basis(
    data: Data,
    kind: Kind | str | None = None,
    *,
    classical: bool | None = None,
    objects: bool = False,
    compact: bool = False,
    min_support: Number | None = None,
    max_premise: int | None = None,
    min_confidence: Number | None = None,
    limit: int | None = None,
    timeout: float | None = None,
) -> Basis:
    """The fewest implications from which all that hold follow: the canonical mixed basis.

    Args:
        data: A context, or a decision table to scale.
        kind: `oe`, the default, or `classical` for the Duquenne-Guigues basis, without negation.
        classical: True is short for that kind.
        objects: Implications between objects.
        compact: A basis whose models are exactly the rows, by propositional logic.
        min_support: Only premises that so many objects satisfy, or a share such as 0.05 or `"5%"`.
        max_premise: The fewest with premises of at most so many literals, from which all such follow.
        min_confidence: Add an association rule for each cover edge of the lattice that reaches this.
        limit, timeout: Stop after so many implications or seconds, with a result marked incomplete.

    >>> from tca_asp import read_context
    >>> print(find_basis(read_context("example:mixed"), min_support=2)[0])
    b -> not a, not c
    """
    check_natural(max_premise=max_premise)
    context = as_context(data).transpose() if objects else as_context(data)
    kind, deadline = implication_kind(kind, classical) or Kind.OE, Deadline(timeout)
    classical = kind is Kind.CLASSICAL
    least, confidence = least_rows(min_support, len(context)), exact_confidence(min_confidence)
    packing = Packing(context, kind, Stored.INTENT)
    if packing.items > MOST_LITERALS:
        raise TooLarge(
            f"a basis over {packing.items:,} literals is past the limit of {MOST_LITERALS:,}"
        )
    ways_out = Message("use {min_support:N}, {max_premise:N}, or {limit:N} (0 lifts the cap)")
    listing = Listing("implications", ways_out, limit, limits.LISTING, notes=[context.note])
    longest = None if max_premise is None or max_premise >= packing.items else max_premise
    form = Form.CLASSICAL if classical else Form.MIXED
    batches: Iterator[Batch]
    if compact:
        form = Form.COMPACT
        if classical or least or max_premise is not None:
            raise TcaError(
                Message(
                    "{compact} cannot be combined with {classical:True}, {min_support} or {max_premise}"
                )
            )
        if context.unknown.any():
            raise TcaError(
                Message("a compact basis exists only without unknown cells; see {missing:value}")
            )
        batches = compact_basis(packing.matrix, deadline)
    else:
        pairs = np.tile(np.eye(context.shape[1], dtype=bool), 2)
        impossible = packing.matrix[:0] if classical else pairs
        if longest is None:
            batches = pseudo_closed_sets(packing.matrix, impossible, least, deadline)
        else:
            enough = listing.limit or listing.cap
            batches = short_premise_basis(
                packing.matrix, impossible, least, longest, enough, deadline
            )
    exact = ((premises, closures, np.ones(len(premises))) for premises, closures in batches)

    def everything() -> Iterator[Batch]:
        yield from exact
        if confidence < 1:
            yield from _association_rules(packing, max(least, 1), longest, confidence, deadline)

    empty = packing.rows[:0], packing.rows[:0], np.zeros(0)
    premises, closures, confidences = map(
        np.concatenate, zip(empty, *listing.bounded(everything()))
    )
    supports = packing.supports(closures)
    order = sort_order(premises, packing.items, sizes(premises))
    order = order[np.lexsort([-supports[order], confidences[order] < 1])]
    return Basis(
        context=context,
        form=form,
        of_objects=objects,
        max_premise=longest,
        premises=premises[order],
        conclusions=(closures & ~premises)[order],
        supports=supports[order],
        confidences=confidences[order],
        notes=tuple(listing.notes),
        stopped=listing.stopped,
    )


def _association_rules(
    packing: Packing,
    min_support: int,
    longest: int | None,
    confidence: Fraction,
    deadline: Deadline,
) -> Iterator[Batch]:
    """Luxenburger's rules: with the basis they give every association rule and its confidence."""
    try:
        lattice = build_lattice(
            packing.context,
            packing.kind,
            min_support=min_support,
            cap=limits.LISTING,
            timeout=deadline.remaining,
        )
    except TooLarge:
        raise TooLarge(
            Message(
                "{min_confidence} takes a basis's rules from the lattice, which is too large here; "
                "raise {min_support:N}, or use tca associations (in Python, find_associations), "
                "which needs no lattice"
            )
        ) from None
    deadline.check()
    lower, upper = lattice.edges.T
    intents, supports = lattice.packing.intents(lattice.keys), lattice.supports.astype(object)
    kept = supports[lower] * confidence.denominator >= supports[upper] * confidence.numerator
    kept, premises = kept.astype(bool), intents
    if longest is not None:
        shortest = shortest_premises(packing.matrix, min_support, longest, deadline)
        closures = [to_int(intent) for intent in intents]
        kept &= np.array([closure in shortest for closure in closures], bool)[upper]
        premises = from_ints([shortest.get(closure, 0) for closure in closures], packing.items)
    lower, upper = lower[kept], upper[kept]
    wholes = premises[upper] | intents[lower] & ~intents[upper]
    yield premises[upper], wholes, lattice.supports[lower] / lattice.supports[upper]
