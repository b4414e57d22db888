"""Concept queries: the options, and the ASP program that they compile to."""

import re
from collections.abc import Iterable, Mapping, Sized
from os import PathLike
from pathlib import Path
from typing import TypedDict, cast

import numpy as np

from tca_asp.concepts.packing import KINDS, Packing
from tca_asp.data.errors import TcaError, check_choice, check_keywords, check_natural
from tca_asp.data.names import NameList, Names, Signed, handles, repeatable
from tca_asp.data.results import ENGINES
from tca_asp.files.source import PathName
from tca_asp.solvers.asp import Program
from tca_asp.solvers.encodings import encoding_path, is_unedited, stock_encoding
from tca_asp.solvers.facts import Facts
from tca_asp.solvers.programs import Part, UserProgram, parse_program, predicates_of, read_program

MEASURES = ("support", "size", "area")
_BOUNDS = ("min_support", "max_support", "min_intent", "max_intent", "min_positive", "min_negative")
_INPUTS = {"object", "attribute", "decision", "has", "unknown", "lacks"}


class Query(TypedDict, total=False):
    """The keywords of `find_concepts`, `iter_concepts`, `count_concepts` and `build_lattice`."""

    with_attributes: NameList | Signed | None
    """What the intent must hold, such as `a, not b`."""
    without_attributes: NameList | Signed | None
    with_objects: NameList | Signed | None
    without_objects: NameList | Signed | None
    min_support: int | None
    max_support: int | None
    min_intent: int | None
    max_intent: int | None
    min_positive: int | None
    """The least size of the positive part of the three-way side."""
    min_negative: int | None
    top: int | None
    by: str | None
    """What `top` ranks by: `support`, `size` (of the intent) or `area` (their product)."""
    where: str | Iterable[str] | None
    """ASP rules to add."""
    include: PathName | Iterable[PathName] | None
    encoding: PathName | None
    """An ASP file to run in place of the stock encoding."""
    best: bool
    """Only the answers that are optimal under the user's `#minimize` or `#maximize`."""
    engine: str
    jobs: int
    limit: int | None
    timeout: float | None


def checked_query(given: Query) -> Query:
    """The query without the options that ask for nothing."""
    check_keywords(given, Query)
    query = cast(
        Query, {name: value for name, value in repeatable(given).items() if _asks(name, value)}
    )
    check_choice(query.get("engine", "auto"), "--engine", ENGINES)
    check_choice(query.get("by") or "support", "--by", MEASURES)
    check_natural(**{name: query.get(name) for name in (*_BOUNDS, "top", "jobs")})  # type: ignore[arg-type]
    if query.get("top") == 0 or query.get("jobs") == 0:
        raise TcaError("--top and --jobs must be 1 or more")
    if query.get("by") and not query.get("top"):
        raise TcaError("--by ranks for --top; give --top too")
    if query.get("top") and query.get("best"):
        raise TcaError("give --top or --best, not both")
    return query


def _asks(name: str, value: object) -> bool:
    if isinstance(value, Sized):
        return len(value) > 0
    return value is not None and not (value == 0 and name.startswith(("min_", "best")))


def kind_of(kind: str | None, encoding: PathName | None) -> str:
    """The kind that was asked for, else the one whose answers the encoding gives, else OE."""
    if kind is None and encoding is not None:
        used = predicates_of("\n".join(part.skeleton for part in read_program(encoding, set())))
        names = ["central"] * ("decision" in used) + ["merged", "oe", "ae", "classical"]
        kind = next((n for n in names if used >= {*KINDS[n].extent, *KINDS[n].intent}), None)
    check_choice(kind or "oe", "--kind", KINDS)
    return kind or "oe"


class Compiled:
    """A query's ASP: the encoding in force, and the user's additions."""

    def __init__(self, kind: str, query: Query) -> None:
        self.kind, self.query = kind, query
        self.edited = query.get("encoding") is not None or not is_unedited(kind)
        seen: set[Path] = set()
        parts: list[Part] = []
        self.stock = "" if self.edited else stock_encoding(kind)
        if self.edited:
            parts += read_program(query.get("encoding") or encoding_path(kind), seen)
            self._check_outputs(parts)
        include, where = query.get("include") or [], query.get("where") or []
        for path in [include] if isinstance(include, str | PathLike) else include:
            parts += read_program(path, seen)
        for text in [where] if isinstance(where, str) else where:
            parts += parse_program("--where", text, seen)
        self.user = UserProgram(parts) if parts else None
        if query.get("best") and not (self.user and self.user.optimises):
            raise TcaError("--best needs a #minimize or #maximize in --where or --include")
        stock_predicates = predicates_of(re.sub("%.*", "", self.stock)) | _INPUTS
        self.variant = self.edited or bool(self.user and self.user.may_define(stock_predicates))
        """Whether answers may be other than stock concepts, so that both sides must be read."""

    def _check_outputs(self, parts: list[Part]) -> None:
        outputs = [*KINDS[self.kind].extent, *KINDS[self.kind].intent]
        for predicate in outputs:
            if not UserProgram(parts).may_define([predicate]):
                raise TcaError(
                    f"{parts[0].name}: no rule gives {predicate}/1; an encoding of kind "
                    f"{self.kind} answers with {', '.join(outputs)} (see --kind)"
                )

    def program(self, packing: Packing) -> Program:
        context, kind = packing.context, KINDS[self.kind]
        facts = Facts(context)
        extent = [f"{predicate}({term})" for predicate in kind.extent for term in facts.objects]
        intent = [f"{predicate}({term})" for predicate in kind.intent for term in facts.attributes]
        atoms = {"extent": extent, "intent": intent, "both": extent + intent}[packing.side]
        rules = [*self._constraints(packing, extent, intent), *_hints(packing, extent, intent)]
        if self.user:
            self.user.check_names(*_sorts(packing))
            rules += [f"#project {predicate}/1." for predicate in (*kind.extent, *kind.intent)]
        if self.query.get("by") == "area":
            rules.append(f"_size(S) :- S = 1..{len(intent)}, S <= {_count(kind.intent)}.")
        lacks = "lacks" in predicates_of(self.stock + (self.user.skeleton if self.user else ""))
        own = "\n".join([facts.text(lacks=lacks, pooled=True), self.stock, *rules])
        return Program(own, atoms, self.user, not self.variant, 1_000_000 + 12 * context.has.size)

    def _constraints(self, packing: Packing, extent: list[str], intent: list[str]) -> list[str]:
        query, kind = self.query, KINDS[self.kind]
        rules = [f":- not {intent[at]}." for at in items(packing, query, "with_attributes")]
        rules += [f":- {intent[at]}." for at in items(packing, query, "without_attributes")]
        rules += [f":- not {extent[at]}." for at in items(packing, query, "with_objects")]
        rules += [f":- {extent[at]}." for at in items(packing, query, "without_objects")]
        signed = kind.intent if len(kind.intent) == 2 else kind.extent
        if len(signed) < 2 and (query.get("min_positive") or query.get("min_negative")):
            raise TcaError(f"{self.kind} concepts have no signed side; use --min-intent")
        counted = [kind.extent, kind.extent, kind.intent, kind.intent, signed[:1], signed[1:]]
        for option, predicates in zip(_BOUNDS, counted):
            if (bound := cast(int | None, query.get(option))) is not None:
                # clingo's integers wrap at 32 bits.
                relation = "<" if option.startswith("min") else ">"
                rules.append(f":- {_count(predicates)} {relation} {min(int(bound), 1 << 30)}.")
        return rules

    def below(self, packing: Packing, score: int) -> str:
        """A rule body that holds when a concept scores less than `score`."""
        kind, measure = KINDS[self.kind], self.query.get("by") or "support"
        if measure != "area" or not score:
            return f"{_count(kind.intent if measure == 'size' else kind.extent)} < {score}"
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
        objects = [f"1,{predicate},X:{predicate}(X)" for predicate in kind.extent]
        return f"#sum{{{';'.join(objects + savings)}}} < {ceiling}"


def items(packing: Packing, query: Mapping[str, object], option: str) -> list[int]:
    """The positions in an intent or an extent of the names that an option lists."""
    context, kind = packing.context, KINDS[packing.kind]
    of_objects = option.endswith("objects")
    names = context.object_names if of_objects else context.attribute_names
    positive, negative = names.signed(query.get(option))  # type: ignore[arg-type]
    if negative and len(kind.extent if of_objects else kind.intent) == 1:
        raise TcaError(
            f"{packing.kind} concepts have no negated {names.what}s; use --kind "
            + ("ae, or --without-objects" if of_objects else "oe, or --without")
        )
    return positive + [len(names.names) + at for at in negative]


def _count(predicates: Iterable[str]) -> str:
    return "#count{" + ";".join(f"{name},X:{name}(X)" for name in predicates) + "}"


def _hints(packing: Packing, extent: list[str], intent: list[str]) -> list[str]:
    """Decide only the narrow side, false first and rarest first: no choice then needs learning."""
    by_extent = packing.side == "extent"
    frequencies = packing.matrix.sum(axis=int(by_extent))
    atoms = extent if by_extent else intent
    order = np.argsort(-frequencies, kind="stable").tolist()
    return [
        f"#heuristic {atoms[at]}. [{min(level, 32_000)},false]" for level, at in enumerate(order, 1)
    ]


def _sorts(packing: Packing) -> tuple[dict[str, list[Names]], Names]:
    """The sort of name that each argument of the vocabulary takes, and all names."""
    context, kind = packing.context, KINDS[packing.kind]
    objects, attributes = context.object_names, context.attribute_names
    sorts = {name: [objects, attributes] for name in ("has", "lacks", "unknown")}
    sorts |= {name: [objects] for name in ("object", *kind.extent)}
    sorts |= {name: [attributes] for name in ("attribute", "decision", *kind.intent)}
    every = dict.fromkeys([*handles(context.objects), *handles(context.attributes)])
    return sorts, Names(list(every), "object or attribute")
