"""Mixed implications: checked against the data, and read off a lattice."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import compress
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from tca_asp.base.errors import TcaError, checks_flags
from tca_asp.base.message import Message
from tca_asp.base.results import Result
from tca_asp.bits.sets import Flags, chunks, from_ints, pack, to_ints, unpack, word_count
from tca_asp.bits.sparse import dense_columns
from tca_asp.concepts.lattice import Lattice
from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.kinds import Kind, signed
from tca_asp.names.names import Signed
from tca_asp.names.statements import Names


class Implication(NamedTuple):
    """`support` counts the objects on both sides, `confidence` their share of the premise's."""

    premise: Signed
    conclusion: Signed
    support: int
    confidence: float = 1.0

    def __str__(self) -> str:
        return f"{self.premise} -> {self.conclusion}".strip()


@dataclass(frozen=True, kw_only=True, eq=False)
class Verdict(Result):
    """Whether an implication holds. It is true as a condition if it does."""

    implication: Implication
    holds: bool
    counterexamples: tuple[str, ...]
    vacuous: bool
    """Nothing satisfies the premise."""
    undecided: tuple[str, ...]
    """The counterexamples that fail only on unknown cells."""
    nodes: tuple[int, int] | None = None
    """On a lattice: the meets (for objects, the joins) of the premise's and conclusion's nodes."""

    def __bool__(self) -> bool:
        return self.holds


@checks_flags
def check_implication(data: Data | Lattice, implication: str, *, objects: bool = False) -> Verdict:
    """Whether every object that satisfies the premise also satisfies the conclusion.

    Args:
        data: A context or a table; or a lattice, from the order of two of whose nodes the verdict
            is then read.
        implication: Text such as `d -> b, not c`.
        objects: Its names are objects, and attributes take the place of objects.

    >>> from tca_asp import read_context
    >>> check_implication(read_context("example:mixed"), "c -> a, not b").counterexamples
    ('3',)
    """
    original = data.context if isinstance(data, Lattice) else as_context(data)
    context = original.transpose() if objects else original
    names = original.object_names if objects else original.attribute_names
    premise, conclusion = literals(names, implication, negation=has_negation(data, objects))
    everyone = (1 << len(context)) - 1
    left, right = (
        reduce(and_, _holders(context, side), everyone) for side in (premise, conclusion)
    )
    failing = left & ~right
    refuted = reduce(or_, _holders(context, np.roll(conclusion, context.shape[1])), 0)
    support = (left & right).bit_count()
    holds, nodes = not failing, None
    if isinstance(data, Lattice):
        nodes = _node(data, premise, objects), _node(data, conclusion, objects)
        holds = data.is_below(*(nodes[::-1] if objects else nodes))
    confidence = support / left.bit_count() if left else 1.0
    return Verdict(
        implication=Implication(
            signed(context.attributes, premise),
            signed(context.attributes, conclusion),
            support,
            confidence,
        ),
        holds=holds,
        counterexamples=_objects(context, failing),
        vacuous=not left,
        undecided=_objects(context, failing & ~refuted),
        nodes=nodes,
        notes=(context.note,),
    )


def _holders(context: Context, chosen: Flags) -> Iterator[int]:
    """The objects that satisfy each chosen literal. Only those attributes' cells are looked at."""
    for negated, flags in enumerate(chosen.reshape(2, -1)):
        attributes = np.flatnonzero(flags)
        for part in chunks(len(attributes), word_count(len(context))):
            cells = dense_columns(context.crosses.cells, attributes[part])
            if negated and context.crosses.unknown is not None:
                cells |= context.unknown[:, attributes[part]]
            yield from to_ints(~cells.T if negated else cells.T)


def _objects(context: Context, chosen: int) -> tuple[str, ...]:
    return tuple(
        compress(context.objects, unpack(from_ints([chosen], len(context)), len(context))[0])
    )


def has_negation(data: Data | Lattice, objects: bool) -> bool:
    """Whether an implication on this may negate its names."""
    return not isinstance(data, Lattice) or data.kind is (Kind.AE if objects else Kind.OE)


def literals(names: Names, implication: str, *, negation: bool = True) -> Flags:
    """The two sides of an implication, each as flags for all names and then their negations."""
    flags = np.zeros((2, 2, len(names.names)), bool)
    for side, (positive, negative) in zip(flags, names.implication(implication, negation=negation)):
        side[0, positive] = side[1, negative] = True
    return flags.reshape(2, -1)


def _node(lattice: Lattice, flags: Flags, objects: bool) -> int:
    """The meet of the nodes that these attributes label, or the join of these objects' nodes."""
    packing = lattice.packing
    count = packing.extent_items if objects else packing.intent_items
    if flags[count:].any():
        raise TcaError(
            Message(
                "the {} lattice has no negated {}; use {kind:{}}",
                lattice.kind,
                "objects" if objects else "attributes",
                Kind.AE if objects else Kind.OE,
            )
        )
    if lattice.kind is (Kind.OE if objects else Kind.AE):
        raise TcaError(
            "attribute implications are read off the oe lattice, object implications off the ae one"
        )
    chosen = pack(flags[None, :count])
    return lattice.node_of(packing.extents_of(packing.intents_of(chosen) if objects else chosen)[0])
