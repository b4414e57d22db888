"""One screen on everything that applies to a file, each part within a short time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from tca_asp.data.context import Context, Data, as_context, as_table
from tca_asp.data.errors import TcaError, TimeLimit, counted, listed
from tca_asp.data.roles import DECISION_HEADERS
from tca_asp.data.table import DecisionTable
from tca_asp.data.watch import Watch
from tca_asp.present.concept_views import KIND_NAMES
from tca_asp.present.reduct_views import reduct_line
from tca_asp.present.rule_views import rule_line, rules_title
from tca_asp.present.text import braced
from tca_asp.present.views import View, Viewer
from tca_asp.theory.basis import find_basis
from tca_asp.theory.concepts import count_concepts, find_concepts
from tca_asp.theory.implications import Implication
from tca_asp.theory.kinds import LATTICE_KINDS
from tca_asp.theory.reducts import find_reducts
from tca_asp.theory.results import Result
from tca_asp.theory.rule_finder import find_rules

_SHOWN, _WIDTH = 4, 110
_MOST_COUNTED, _MOST_REDUCTS, _PART_SECONDS = 1_000_000, 500, 2.0


@dataclass(frozen=True, kw_only=True, eq=False)
class Overview(Result):
    sections: dict[str, tuple[str, ...]]
    """The lines under each heading."""
    left_out: tuple[str, ...]
    """What was too large for an overview, with the command that gives it."""


def analyze(data: Data, *, timeout: float | None = None) -> Overview:
    """Concept counts, the largest concepts, the strongest implications, rules and reducts.

    >>> from tca_asp import read_context
    >>> analyze(read_context("example:mixed")).sections["Concepts"][0]
    '11 OE, 11 AE, 6 classical'
    """
    context, table = as_context(data), decision_table_of(data)
    writer = _Writer(context, table, Watch(timeout))
    parts: dict[str, Callable[[], Iterator[str]]] = {
        "Concepts": writer.counts,
        "What the most objects share and lack": writer.largest,
        "Strongest implications": writer.implications,
    }
    if table is not None:
        parts |= {f"Rules for {listed([column.name for column in table.decisions])}": writer.rules}
        parts |= {"Reducts": writer.reducts}
    sections = {}
    for heading, part in parts.items():
        try:
            sections[heading] = tuple(part())
        except TcaError as error:
            writer.left_out.append(f"{heading.lower()}: {error}")
    notes = [context.note, *([f"for rules: {table.note(table.reading('lost'))}"] if table else [])]
    return Overview(
        sections={heading: lines for heading, lines in sections.items() if lines},
        left_out=tuple(writer.left_out),
        notes=tuple(notes),
        stopped="timeout" if writer.watch.remaining == 0 else None,
    )


def decision_table_of(data: Data) -> DecisionTable | None:
    """The data as a decision table, unless it is a plain cross table or has no fit decision."""
    if isinstance(data, DecisionTable) or data.decisions.any():
        return as_table(data)
    try:
        table = data.to_table() if data.source else None
    except TcaError:
        return None
    if table is None or table.decisions[0].name.casefold() in DECISION_HEADERS:
        return table
    return table if any(column.truth is None for column in (*table.conditions, *table.decisions)) else None


class _Writer:
    def __init__(self, context: Context, table: DecisionTable | None, watch: Watch) -> None:
        self.context, self.table, self.watch = context, table, watch
        self.left_out: list[str] = []

    @property
    def _seconds(self) -> float:
        return _PART_SECONDS if self.watch.remaining is None else min(_PART_SECONDS, self.watch.remaining)

    def counts(self) -> Iterator[str]:
        counts = []
        for kind in LATTICE_KINDS:
            try:
                count = count_concepts(self.context, kind, limit=_MOST_COUNTED + 1, timeout=self._seconds)
                exact = count <= _MOST_COUNTED
            except TimeLimit as error:
                count, exact = error.found, False
            counts.append(f"{'' if exact else 'at least '}{min(count, _MOST_COUNTED):,} {KIND_NAMES.get(kind, kind)}")
            self.left_out += [] if exact else [f"the full count: tca concepts FILE --kind {kind} --count"]
        yield ", ".join(counts)

    def largest(self) -> Iterator[str]:
        concepts = find_concepts(self.context, top=_SHOWN + 1, timeout=self._seconds)
        if not concepts.complete:
            raise TimeLimit("they take longer; run tca concepts FILE --top 10")
        named = [concept for concept in concepts if concept.support and any(concept.intent)]
        yield from (f"{counted(c.support, 'object')}: {c.intent}" for c in named[:_SHOWN])

    def implications(self) -> Iterator[str]:
        """Lowers the support in steps, since the strongest few are found long before the rest."""
        watch, size = Watch(self._seconds), len(self.context)
        found = []
        for percent in (90, 70, 50, 35, 20, 10, 5, 0):
            basis = find_basis(self.context, min_support=max(1, size * percent // 100), timeout=watch.remaining)
            if not basis.complete:
                self.left_out.append("weaker implications: tca basis FILE --min-support N")
                break
            found = [each for each in basis if not self._restates_scaling(each)]
            if len(found) >= _SHOWN:
                break
        yield from (f"{each}  (support {each.support:,})" for each in found[:_SHOWN])

    def _restates_scaling(self, implication: Implication) -> bool:
        names = [name for side in implication[:2] for part in side for name in part]
        return self.context.source is not None and len({name.partition("=")[0] for name in names}) == 1

    def rules(self) -> Iterator[str]:
        assert self.table is not None
        rules = find_rules(self.table, timeout=self._seconds * 2)
        if not rules.complete:
            raise TimeLimit("they take longer; run tca rules FILE")
        yield rules_title(rules)
        yield from map(rule_line, sorted(rules, key=lambda rule: -rule.support)[:_SHOWN])
        if rules.uncovered:
            yield f"no certain rule covers {counted(len(rules.uncovered), 'object')}"

    def reducts(self) -> Iterator[str]:
        assert self.table is not None
        reducts = find_reducts(self.table, limit=_MOST_REDUCTS, timeout=self._seconds)
        if not reducts.complete:
            self.left_out.append("the other reducts: tca reducts FILE --count, or --shortest")
        core = "not proven" if reducts.core is None else braced(reducts.core)
        yield f"{'' if reducts.complete else 'at least '}{counted(len(reducts), 'reduct')}; core {core}"
        yield from map(reduct_line, reducts[:2])


def _view(overview: Overview, _: object) -> View:
    sections = overview.sections | ({"Left out": overview.left_out} if overview.left_out else {})

    def lines() -> Iterator[str]:
        for heading, body in sections.items():
            yield heading
            yield from ("  " + _shortened(line) for line in body)

    records = ({"section": heading, "line": line} for heading, body in sections.items() for line in body)
    summary = {"sections": overview.sections, "left_out": overview.left_out}
    return View("overview", ("section", "line"), records, lines(), summary, listed=False)


def _shortened(line: str) -> str:
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH - 25]} ... {line[-20:]}"


VIEWERS: dict[type, Viewer] = {Overview: _view}
