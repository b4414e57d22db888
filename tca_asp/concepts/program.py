"""The ASP program that a concept query compiles to."""

from collections.abc import Iterable, Iterator
from itertools import compress
from os import PathLike
from pathlib import Path

import numpy as np

from tca_asp.base.errors import TcaError
from tca_asp.base.message import Message
from tca_asp.bits.sets import Flags
from tca_asp.concepts.bounds import QueryBounds, SideBounds
from tca_asp.concepts.packing import Packing, Stored
from tca_asp.concepts.query import Measure, Query
from tca_asp.concepts.sides import Shape, shape_of
from tca_asp.data.kinds import Kind
from tca_asp.names.statements import Names
from tca_asp.solvers.encodings import encoding_path, is_unedited, stock_encoding
from tca_asp.solvers.facts import CONTEXT_INPUTS, Facts, fact_sorts
from tca_asp.solvers.name_check import check_names
from tca_asp.solvers.plain_data import Signature
from tca_asp.solvers.program_text import parse_program, read_encoding, read_program
from tca_asp.solvers.programs import Program, UserProgram, outline_of

_DENIALS = {
    Kind.CLASSICAL: (["excluded"], ["unshared"]),
    Kind.CENTRAL: (["excluded"], ["unshared"]),
    Kind.OE: (["excluded"], ["not_all_have", "not_all_lack"]),
    Kind.AE: (["misses_some", "may_have_some"], ["excluded"]),
}
"""In each stock encoding, the predicates that keep a name out of each part of an answer."""
_HIGHEST_LEVEL = 32_000
"""A heuristic's level has 16 bits."""


class QueryProgram:
    """A query's ASP: the encoding in force, and the user's additions."""

    def __init__(self, kind: Kind | str | None, query: Query) -> None:
        self.query = query
        given = None if kind is None else Kind.of(kind, "kind")
        stock_kind = given or Kind.OE
        self.edited = query.encoding is not None or not is_unedited(stock_kind)
        self.shape = Shape.of_kind(stock_kind)
        seen: set[Path] = set()
        parts = (
            read_encoding(query.encoding or encoding_path(stock_kind), seen) if self.edited else []
        )
        include, where = query.include or (), query.where or ()
        for path in [include] if isinstance(include, str | PathLike) else include:
            parts += read_program(path, seen)
        for text in [where] if isinstance(where, str) else where:
            parts += parse_program(Message.naming("where"), text, seen)
        if query.const and not parts:
            raise TcaError(Message("{const} is for a program in {encoding}, {include} or {where}"))
        self.user = UserProgram(parts, query.timeout, query.const) if parts else None
        if query.best and not (self.user and self.user.outline.optimises):
            raise TcaError(Message("{best} needs a #minimize or #maximize in {where} or {include}"))
        self.variant = self.edited
        """Whether answers may be other than stock concepts, so that both sides must be read."""
        self._read: set[Signature] = set()
        """The predicates of the facts and the stock encoding that the user's text asks for."""
        if self.user:
            supplied = CONTEXT_INPUTS | outline_of(self.stock, None).derived
            self._read = self.user.outline.used.keys() & supplied
            self.user.check_defined(supplied)
            self.variant |= not supplied.isdisjoint(self.user.outline.derived)
            if self.edited:
                self.shape = shape_of(self.user, given if query.encoding else stock_kind)

    @property
    def stock(self) -> str:
        return "" if self.edited else stock_encoding(str(self.shape.kind))

    def notes(self) -> Iterator[str]:
        if self.edited and self.query.encoding is None:
            yield f"the stock encoding {self.shape.kind}.lp is edited, and is used as it is"
        if self.user and self.user.outline.optimises and not self.query.best:
            yield Message("the program's #minimize or #maximize counts only with {best:True}")

    def on(self, packing: Packing, bounds: QueryBounds) -> Program:
        """The whole program, with the facts of a context."""
        context, shape = packing.context, self.shape
        facts = Facts(context)
        extent = [
            f"{predicate}({term})" for predicate in shape.extent_parts for term in facts.objects
        ]
        intent = [
            f"{predicate}({term})" for predicate in shape.intent_parts for term in facts.attributes
        ]
        atoms = {Stored.EXTENT: extent, Stored.INTENT: intent, Stored.BOTH: extent + intent}[
            packing.side
        ]
        rules = [
            *self._bounds(bounds.extent, shape.ordering_parts, extent),
            *self._bounds(bounds.intent, shape.intent_parts, intent),
            *_hints(packing, extent, intent),
        ]
        if self.user:
            with self.user.placing():
                check_names(self.user.outline, _sorts(packing))
            rules += [f"#project {predicate}/1." for predicate in shape.parts]
        if self.query.measure is Measure.AREA:
            rules.append(f"_size(S) :- S = 1..{len(intent)}, S <= {_count(shape.intent_parts)}.")
        lacks = "lacks(" in self.stock or bool(
            self.user and "lacks" in self.user.outline.predicates
        )
        kept: tuple[Flags | None, Flags | None] = None, None
        if (
            not self.variant
            and packing.kind in _DENIALS
            and (bounds.intent.required or bounds.extent.least)
        ):
            denials, kept = self._narrowing(packing, bounds, facts)
            rules += denials
        own = "\n".join([facts.text(*kept, lacks=lacks, pooled=True), self.stock, *rules])
        return Program(own, atoms, self.user, context.has.size)

    def _narrowing(
        self, packing: Packing, bounds: QueryBounds, facts: Facts
    ) -> tuple[list[str], tuple[Flags | None, Flags | None]]:
        """What spares the grounding of items that are in no answer: facts that say so, which are true
        in every answer; and the objects and attributes whose own facts are still needed."""
        denials: list[str] = []
        needed = []
        sides = zip(
            _DENIALS[packing.kind], (facts.objects, facts.attributes), _possible(packing, bounds)
        )
        for predicates, names, possible in sides:
            atoms = (f"{predicate}({term})." for predicate in predicates for term in names)
            denials += compress(atoms, ~possible)
            needed.append(np.logical_or.reduce(possible.reshape(len(predicates), len(names))))
        # An addition that looks past the answer's own parts must see the whole context.
        if any(name not in self.shape.parts for name, _ in self._read):
            return denials, (None, None)
        # Any object can make a central concept's rule uncertain.
        return denials, (None if packing.kind is Kind.CENTRAL else needed[0], needed[1])

    def _bounds(
        self, bounds: SideBounds, parts: tuple[str, ...], atoms: list[str]
    ) -> Iterator[str]:
        yield from (f":- not {atoms[at]}." for at in bounds.required)
        yield from (f":- {atoms[at]}." for at in bounds.forbidden)
        if bounds.least:
            yield f":- {_count(parts)} < {bounds.least}."
        if bounds.most is not None:
            yield f":- {_count(parts)} > {bounds.most}."
        for part, least in zip(parts, bounds.least_of_parts):
            if least:
                yield f":- {_count([part])} < {least}."

    def below(self, packing: Packing, score: int) -> str:
        """A rule body that holds when a concept scores less than `score`, which is above 0."""
        shape, measure = self.shape, self.query.measure
        if measure is not Measure.AREA:
            counted = shape.intent_parts if measure is Measure.SIZE else shape.ordering_parts
            return f"{_count(counted)} < {score}"
        # Each further attribute lowers the support that is needed, which makes the product a sum.
        ceiling = packing.extent_items + 1
        needed = [
            ceiling,
            *(min(ceiling, -(-score // s)) for s in range(1, packing.intent_items + 1)),
        ]
        savings = [
            f"{needed[size - 1] - needed[size]},{size}:_size({size})"
            for size in range(1, len(needed))
        ]
        objects = [f"1,{predicate},X:{predicate}(X)" for predicate in shape.ordering_parts]
        return f"#sum{{{';'.join(objects + savings)}}} < {ceiling}"


def _count(predicates: Iterable[str]) -> str:
    return "#count{" + ";".join(f"{name},X:{name}(X)" for name in predicates) + "}"


def _possible(packing: Packing, bounds: QueryBounds) -> tuple[Flags, Flags]:
    """The items that can be in the extent of an answer to the query, and in its intent."""
    candidates: Flags = np.logical_and.reduce(packing.matrix[:, bounds.intent.required], axis=1)
    return candidates, packing.matrix[candidates].sum(axis=0) >= bounds.extent.least


def _hints(packing: Packing, extent: list[str], intent: list[str]) -> list[str]:
    """Decide only the narrow side, false first and rarest first: no choice then needs learning."""
    by_extent = packing.side is Stored.EXTENT
    frequencies = packing.matrix.sum(axis=int(by_extent))
    atoms = extent if by_extent else intent
    order = np.argsort(-frequencies, kind="stable").tolist()
    return [
        f"#heuristic {atoms[at]}. [{min(level, _HIGHEST_LEVEL)},false]"
        for level, at in enumerate(order, 1)
    ]


def _sorts(packing: Packing) -> dict[str, list[Names | None]]:
    """The sort of name that each argument of the vocabulary takes."""
    context, shape = packing.context, packing.shape
    sorts = fact_sorts(context.object_names, context.attribute_names)
    sorts |= {name: [context.object_names] for name in shape.extent_parts}
    return sorts | {name: [context.attribute_names] for name in shape.intent_parts}
