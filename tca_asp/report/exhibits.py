"""The tables and pictures of a report, as plain data for its template."""

from collections import Counter
from typing import NamedTuple

from tca_asp.concepts.find import count_concepts
from tca_asp.concepts.lattice import build_lattice
from tca_asp.data.context import Context
from tca_asp.data.kinds import Kind
from tca_asp.diagram.pictures import draw
from tca_asp.names.names import handles
from tca_asp.report.findings import (
    THIN,
    Raised,
    fair_choice,
    group_words,
    implication_words,
    raised_by,
    ranked_columns,
)
from tca_asp.report.inspection import cells_words, gaps_words, inspect
from tca_asp.report.study import Study
from tca_asp.report.wording import Literals, premise_words, value_words
from tca_asp.rules.rule_set import matched

_OPEN_RULES, _MOST_RULES, _MOST_LITERALS, _MOST_REDUCTS = 16, 300, 6, 8
_MOST_NODES, _TOP_NODES, _MOST_COLUMNS = 45, 12, 200
_MOST_CORE_ROWS, _MOST_DRAWN_COLUMNS, _MOST_NODES_OF_COLUMNS = 16, 4, 25
_MOST_OBJECTS_IN_THE_PAGE = 5_000


class ColumnRow(NamedTuple):
    name: str
    bits: float
    selected: bool
    rules: int


def columns(study: Study) -> list[ColumnRow]:
    """Those that tell something alone, from the strongest; then those selected or in a rule."""
    alone, selected = ranked_columns(study), [each.column for each in study.selection or ()]
    uses = Counter(
        name
        for rule in study.rules or ()
        for name in dict.fromkeys(c.column for c in rule.conditions)
    )
    names = dict.fromkeys([*alone, *selected, *(name for name, _ in uses.most_common())])
    return [ColumnRow(name, alone.get(name, 0), name in selected, uses[name]) for name in names]


class RuleRow(NamedTuple):
    number: int
    premise: str
    raised: Raised
    matched: int
    parts: list[tuple[int | None, str, int]]
    """A class's position and name, or None for all other classes together; and its objects."""
    thin: bool


class RuleRows(NamedTuple):
    chosen: list[RuleRow]
    others: list[RuleRow]


def rules(study: Study) -> RuleRows | None:
    if not (found := study.rules):
        return None
    classes = list(found.class_sizes)

    def row(at: int) -> RuleRow:
        rule = found[at]
        own = classes.index(rule.decision or "")
        counts: list[tuple[int | None, int]] = [(own, rule.support)]
        counts += [(label, count) for label, count in enumerate(rule.counts) if label != own]
        if not rule.counts:
            counts.append((None, matched(rule) - rule.support))
        parts = [
            (label, "others" if label is None else value_words(classes[label]), count)
            for label, count in counts
            if count
        ]
        premise = premise_words(rule.conditions) or ("otherwise" if found.ordered else "always")
        raised = raised_by(rule, found)
        return RuleRow(at + 1, premise, raised, matched(rule), parts, raised.objects <= THIN)

    def first(most: int) -> list[int]:
        """A rule of a list can be read only after the earlier ones."""
        return list(range(min(len(found), most))) if found.ordered else fair_choice(found, most)

    chosen = first(max(_OPEN_RULES, len(classes)))
    others = sorted(set(first(_MOST_RULES)) - set(chosen))
    return RuleRows(list(map(row, chosen)), list(map(row, others)))


def groups(study: Study) -> list[str]:
    literals = Literals(study.context)
    return [group_words(group, literals, _MOST_LITERALS) for group in study.groups or ()]


def implications(study: Study) -> list[str]:
    literals = Literals(study.context)
    return [implication_words(each, literals, _MOST_LITERALS) for each in study.implications or ()]


class Grid(NamedTuple):
    rows: list[tuple[str, str, list[bool]]]
    """A column, its role, and which of the reducts shown have it."""
    sizes: list[int]
    core: list[str]
    """The columns of every reduct, if they are too many to have rows."""


def grid(study: Study) -> Grid | None:
    if not (reducts := study.reducts) or not reducts.minimal:
        return None
    shown = [set(reduct.attributes) for reduct in reducts[:_MOST_REDUCTS]]
    by_role = {"every": reducts.core, "some": reducts.relative, "none": reducts.unnecessary}
    roles = {name: role for role, names in by_role.items() for name in names or ()}
    core = list(reducts.core or ())
    core = core if len(core) > _MOST_CORE_ROWS else []
    rows = [
        (name, roles.get(name, "not known"), [name in reduct for reduct in shown])
        for name in reducts.columns
        if name not in core
    ]
    rows.sort(key=lambda row: (-sum(row[2]), row[1]))
    return Grid(rows[:_MOST_COLUMNS], list(map(len, shown)), core)


class Diagram(NamedTuple):
    kind: Kind
    top: int | None
    columns: list[str]
    """If it shows only some columns: those."""
    svg: str
    page: str | None
    """The interactive diagram, which holds every object's row, unless those are very many."""
    height: int


def diagram(study: Study, title: str) -> Diagram | None:
    """The OE lattice if it can be read, or the classical one; else that of the columns that matter
    most, or the top of the whole."""
    small = [
        kind
        for kind in (Kind.OE, Kind.CLASSICAL)
        if kind in study.counts and study.counts[kind] <= _MOST_NODES
    ]
    kind = small[0] if small else Kind.CLASSICAL

    def drawn(timeout: float | None) -> Diagram:
        context, names = (study.context, []) if small else _few_columns(study)
        top = None if small or names else _TOP_NODES
        lattice = build_lattice(context, kind, top=top, timeout=timeout)
        study.deadline.check()
        labels = "support" if len(context) > _MOST_NODES else None
        picture = draw(lattice, labels=labels, title=title, timeout=study.deadline.remaining)
        study.deadline.check()
        height = int(picture.positions[:, 1].max(initial=0))
        page = picture.text("html") if len(context) <= _MOST_OBJECTS_IN_THE_PAGE else None
        return Diagram(kind, top, names, picture.text("svg"), page, height)

    return study.run("the diagram", "lattice FILE --top 12", drawn, fits=study.is_drawable)


def _few_columns(study: Study) -> tuple[Context, list[str]]:
    """The context of the decision and as many of the first columns as can be drawn, if any can."""
    context, ranked = study.context, [row.name for row in columns(study)]
    for count in range(min(len(ranked), _MOST_DRAWN_COLUMNS), 0, -1):
        names = [*ranked[:count], *study.decisions]
        sources = zip(handles(context.attributes), context.columns)
        part = context.select(attributes=[name for name, column in sources if column in names])
        most = _MOST_NODES_OF_COLUMNS
        if count_concepts(part, Kind.CLASSICAL, limit=most + 1) <= most:
            return part, names
    return context, []


class Reading(NamedTuple):
    origin: str
    rows: list[tuple[str, ...]]
    total: int
    remarks: tuple[str, ...]


def reading(study: Study) -> Reading:
    found = inspect(study.context if study.table is None else study.table)
    rows = [
        (each.name, each.role, each.type, cells_words(each), gaps_words(each), each.why)
        for each in found[:_MOST_COLUMNS]
    ]
    return Reading(found.origin, list(rows), len(found), found.remarks)
