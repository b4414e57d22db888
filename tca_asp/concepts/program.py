"""The ASP program that a concept query compiles to."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np

from tca_asp.concepts.packing import Packing, Stored
from tca_asp.concepts.query import Measure, Query
from tca_asp.data.context import Context
from tca_asp.data.errors import TcaError
from tca_asp.data.kinds import Kind
from tca_asp.data.message import Message
from tca_asp.data.names import Names
from tca_asp.files.source import PathName
from tca_asp.solvers.encodings import encoding_path, is_unedited, stock_encoding
from tca_asp.solvers.facts import CONTEXT_INPUTS, Facts, context_sorts
from tca_asp.solvers.name_check import check_names
from tca_asp.solvers.program_text import Part, parse_program, read_encoding, read_program
from tca_asp.solvers.programs import LARGEST_NUMBER, Program, UserProgram, outline_of

_HIGHEST_LEVEL = 32_000
"""A heuristic's level has 16 bits."""


def kind_of(kind: Kind | str | None, encoding: PathName | None, timeout: float | None) -> Kind:
    """The kind that was asked for, else the one whose answers the encoding gives, else OE."""
    if kind is not None or encoding is None:
        return Kind.of(kind or Kind.OE, "kind")
    used = UserProgram(read_encoding(encoding, set()), timeout).outline.predicates
    candidates = [Kind.MERGED, Kind.OE, Kind.AE, Kind.CLASSICAL]
    if "decision" in used:
        candidates.insert(0, Kind.CENTRAL)
    fitting = (each for each in candidates if used >= {*each.extent_parts, *each.intent_parts})
    return next(fitting, Kind.OE)


class QueryProgram:
    """A query's ASP: the encoding in force, and the user's additions."""

    def __init__(self, kind: Kind, query: Query) -> None:
        self.kind, self.query = kind, query
        self.edited = query.encoding is not None or not is_unedited(kind)
        seen: set[Path] = set()
        parts: list[Part] = []
        self.stock = "" if self.edited else stock_encoding(kind)
        if self.edited:
            parts += read_encoding(query.encoding or encoding_path(kind), seen)
            self._check_outputs(parts)
        include, where = query.include or (), query.where or ()
        for path in [include] if isinstance(include, str | PathLike) else include:
            parts += read_program(path, seen)
        for text in [where] if isinstance(where, str) else where:
            parts += parse_program(Message.naming("where"), text, seen)
        self.user = UserProgram(parts, query.timeout) if parts else None
        if query.best and not (self.user and self.user.outline.optimises):
            raise TcaError(Message("{best} needs a #minimize or #maximize in {where} or {include}"))
        self.variant = self.edited
        """Whether answers may be other than stock concepts, so that both sides must be read."""
        if self.user:
            supplied = CONTEXT_INPUTS | outline_of(self.stock, None).derived
            self.user.check_defined(supplied)
            self.variant |= not supplied.isdisjoint(self.user.outline.derived)

    def notes(self) -> Iterator[str]:
        if self.edited and self.query.encoding is None:
            yield f"the stock encoding {self.kind}.lp is edited, and is used as it is"
        if self.user and self.user.outline.optimises and not self.query.best:
            yield Message("the program's #minimize or #maximize counts only with {best:True}")

    def _check_outputs(self, parts: list[Part]) -> None:
        outputs = [*self.kind.extent_parts, *self.kind.intent_parts]
        derived = UserProgram(parts, self.query.timeout).outline.derived
        for predicate in outputs:
            if (predicate, 1) not in derived:
                raise TcaError(
                    Message(
                        "{}: no rule gives {}/1; an encoding of kind {} answers with {} (see {kind})",
                        parts[0].name,
                        predicate,
                        self.kind,
                        ", ".join(outputs),
                    )
                )

    def on(self, packing: Packing) -> Program:
        """The whole program, with the facts of a context."""
        context, kind = packing.context, self.kind
        facts = Facts(context)
        extent = [
            f"{predicate}({term})" for predicate in kind.extent_parts for term in facts.objects
        ]
        intent = [
            f"{predicate}({term})" for predicate in kind.intent_parts for term in facts.attributes
        ]
        atoms = {Stored.EXTENT: extent, Stored.INTENT: intent, Stored.BOTH: extent + intent}[
            packing.side
        ]
        rules = [
            *self._constraints(context, extent, intent),
            *self._bounds(),
            *_hints(packing, extent, intent),
        ]
        if self.user:
            with self.user.placing():
                check_names(self.user.outline, _sorts(packing))
            rules += [
                f"#project {predicate}/1." for predicate in (*kind.extent_parts, *kind.intent_parts)
            ]
        if self.query.measure is Measure.AREA:
            rules.append(f"_size(S) :- S = 1..{len(intent)}, S <= {_count(kind.intent_parts)}.")
        lacks = "lacks(" in self.stock or bool(
            self.user and "lacks" in self.user.outline.predicates
        )
        own = "\n".join([facts.text(lacks=lacks, pooled=True), self.stock, *rules])
        return Program(own, atoms, self.user, context.has.size)

    def _constraints(self, context: Context, extent: list[str], intent: list[str]) -> list[str]:
        query, kind = self.query, self.kind
        return [
            *(f":- not {intent[at]}." for at in context.intent_items(query.with_attributes, kind)),
            *(f":- {intent[at]}." for at in context.intent_items(query.without_attributes, kind)),
            *(f":- not {extent[at]}." for at in context.extent_items(query.with_objects, kind)),
            *(f":- {extent[at]}." for at in context.extent_items(query.without_objects, kind)),
        ]

    def _bounds(self) -> Iterator[str]:
        query, extent, intent = self.query, self.kind.extent_parts, self.kind.intent_parts
        signed = intent if len(intent) == 2 else extent
        if len(signed) < 2 and (query.min_positive or query.min_negative):
            raise TcaError(Message("{} concepts have no signed side; use {min_intent}", self.kind))
        bounds = [
            (extent, query.min_support, query.max_support),
            (intent, query.min_intent, query.max_intent),
            (signed[:1], query.min_positive, None),
            (signed[1:], query.min_negative, None),
        ]
        for predicates, least, most in bounds:
            if least:
                yield f":- {_count(predicates)} < {min(least, LARGEST_NUMBER)}."
            if most is not None:
                yield f":- {_count(predicates)} > {min(most, LARGEST_NUMBER)}."

    def below(self, packing: Packing, score: int) -> str:
        """A rule body that holds when a concept scores less than `score`."""
        kind, measure = self.kind, self.query.measure
        if measure is not Measure.AREA or not score:
            return f"{_count(kind.intent_parts if measure is Measure.SIZE else kind.extent_parts)} < {score}"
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
        objects = [f"1,{predicate},X:{predicate}(X)" for predicate in kind.extent_parts]
        return f"#sum{{{';'.join(objects + savings)}}} < {ceiling}"


def _count(predicates: Iterable[str]) -> str:
    return "#count{" + ";".join(f"{name},X:{name}(X)" for name in predicates) + "}"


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
    context, kind = packing.context, packing.kind
    sorts = context_sorts(context)
    sorts |= {name: [context.object_names] for name in kind.extent_parts}
    return sorts | {name: [context.attribute_names] for name in kind.intent_parts}
