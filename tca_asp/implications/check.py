"""Mixed implications: checked against the data, and read off a lattice."""

from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from tca_asp.concepts.lattice import Lattice
from tca_asp.concepts.packing import KINDS, incidence
from tca_asp.data.bits import Flags, pack
from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.errors import TcaError
from tca_asp.data.names import Names, Signed
from tca_asp.data.results import Result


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


def check_implication(data: Data | Lattice, implication: str, *, objects: bool = False) -> Verdict:
    """Check text such as `d -> b, not c`. With `objects` its names are objects.

    Given a lattice, the verdict is read from the order of two of its nodes.

    >>> from tca_asp import read_context
    >>> check_implication(read_context("example:mixed"), "c -> a, not b").counterexamples
    ('3',)
    """
    original = data.context if isinstance(data, Lattice) else as_context(data)
    context = original.transposed() if objects else original
    names = original.object_names if objects else original.attribute_names
    premise, conclusion = literals(names, implication)
    matrix = incidence(context, "oe")
    left, right = matrix[:, premise].all(axis=1), matrix[:, conclusion].all(axis=1)
    refuted = matrix[:, np.roll(conclusion, context.shape[1])].any(axis=1)
    failing: Flags = np.asarray(left & ~right)
    support = int((left & right).sum())
    holds, nodes = not failing.any(), None
    if isinstance(data, Lattice):
        nodes = _node(data, premise, objects), _node(data, conclusion, objects)
        holds = data.is_below(*(nodes[::-1] if objects else nodes))
    confidence = support / int(left.sum()) if left.any() else 1.0
    return Verdict(
        implication=Implication(
            signed(context, premise), signed(context, conclusion), support, confidence
        ),
        holds=holds,
        counterexamples=tuple(compress(context.objects, failing)),
        vacuous=not left.any(),
        undecided=tuple(compress(context.objects, failing & ~refuted)),
        nodes=nodes,
        notes=(context.note,),
    )


def literals(names: Names, implication: str) -> Flags:
    """The two sides of an implication, each as flags for all names and then their negations."""
    flags = np.zeros((2, 2, len(names.names)), bool)
    for side, (positive, negative) in zip(flags, names.implication(implication)):
        side[0, positive] = side[1, negative] = True
    return flags.reshape(2, -1)


def signed(context: Context, flags: Flags) -> Signed:
    """The names of flags for all attributes and then, if there are more, their negations."""
    names, chosen = context.attributes, flags.tolist()
    return Signed(tuple(compress(names, chosen)), tuple(compress(names, chosen[len(names) :])))


def _node(lattice: Lattice, flags: Flags, objects: bool) -> int:
    """The meet of the nodes that these attributes label, or the join of these objects' nodes."""
    packing, kind = lattice.packing, KINDS[lattice.kind]
    count = packing.extent_items if objects else packing.intent_items
    if flags[count:].any():
        raise TcaError(
            f"the {lattice.kind} lattice has no negated {'objects' if objects else 'attributes'}; "
            f"use --kind {'ae' if len(kind.extent) == 1 and objects else 'oe'}"
        )
    if lattice.kind == ("oe" if objects else "ae"):
        raise TcaError(
            "attribute implications are read off the oe lattice, object implications off the ae one"
        )
    chosen = pack(flags[None, :count])
    return lattice.node_of(packing.extents_of(packing.intents_of(chosen) if objects else chosen)[0])
