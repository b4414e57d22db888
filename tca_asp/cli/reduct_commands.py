"""The commands on what columns can tell: approximations, reducts and discernibility."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import tca_asp as tca
from tca_asp.base.limits import LISTING
from tca_asp.cli import idle, options
from tca_asp.cli.help import Section, Subject
from tca_asp.cli.job import DONE, FAILS, Job, command

if TYPE_CHECKING:
    from tca_asp.data.context import Data
    from tca_asp.data.table import DecisionTable
    from tca_asp.files.reading import Opened

_DEFINING = (
    "beta",
    "preserve",
    "kind",
    "epsilon",
    "encoding",
    "const",
    "monotone",
    "relation",
    "thresholds",
    "losses",
    "levels",
)


@command(
    "approximate",
    Subject.REDUCTS,
    "approximate example:cars --beta 0.7",
    "approximate example:flu --characteristic",
    "approximate example:weather --only outlook --losses 0,1,4,5,2,0",
    "approximate example:fuzzy --relation neighborhood --radius 0.4",
)
@options.file
@options.beta
@options.three_way
@options.relation
@options.flag("--characteristic", "Also give each object's characteristic set or neighborhood.")
@idle.only_for(("text", "json"), "characteristic")
@options.result()
@options.table
def approximate(job: Job, **settings: Any) -> int:
    """Find approximations, regions and the dependency degree."""
    table = table_for_relation(job, job.opened_file()) if settings["relation"] else job.table()
    return job.show(tca.approximate(table, timeout=job.timeout, **settings))


@command(
    "reducts",
    Subject.REDUCTS,
    "reducts example:cars --beta 0.7",
    "reducts example:weather --cost temperature=0.5,humidity=2 --limit 1",
    "reducts example:weather --preserve gini --epsilon 0.5",
    "reducts example:fuzzy --relation neighborhood --radius 0.4 --shortest",
    "reducts example:fuzzy --relation fuzzy --greedy",
    "reducts example:scales --levels 'country<region<town' --levels 'half<quarter'",
    "reducts example:mixed --preserve lattice --kind oe",
    "reducts example:cars --beta 0.7 --check P,S,X",
)
@options.file
@options.criterion
@options.three_way
@options.relation
@options.reduct_kind
@options.option(
    "--levels",
    "'A<B<C'",
    "One attribute's columns, coarsest first; find the optimal scales.",
    multiple=True,
)
@options.encoding("Keep the clauses of this file's discerns/2, or the extents of its concepts.")
@options.flag("--monotone", "Assume that more attributes never lose those extents.", Section.ASP)
@options.flag("--published", "The published method's sets, marked right or wrong.")
@options.count
@options.flag("--greedy", "Only the greedy search's reduct, with its steps.")
@options.flag("--shortest", "Only those of least size.")
@options.names("--cost", "a=3,b=0.5", "Cheapest first; other columns cost 1.")
@options.names("--require", "COLS", "Only reducts with these columns.")
@options.names("--forbid", "COLS", "Only reducts without these columns.")
@options.number("--max-size", "The most columns in a reduct.")
@options.names("--check", "COLS", "Say whether this is a reduct; exit with 1 if not.")
@options.limit
@options.engine
@options.result()
@options.context
def reducts(job: Job, count: bool, check: str | None, **query: Any) -> int:
    """Find the minimal sets of columns that do the work of all.

    By default a reduct keeps each class's upper approximation or, for a file of plain crosses,
    the lattice.
    """
    format, definition = job.format(), {name: query.pop(name) for name in _DEFINING}
    if check is not None:
        idle.refuse("--check", "count", *query)
    else:
        definition["greedy"] = query.pop("greedy")
    data = _data_for(job, definition)
    if check is not None:
        verdict = tca.check_reduct(data, check, timeout=job.timeout, **definition)
        job.show(verdict)
        return DONE if verdict else FAILS
    query |= definition | {"timeout": job.timeout}
    if count:
        idle.refuse("a count", "cost")
        return job.show_count(
            lambda: tca.count_reducts(data, **query),
            lambda: (
                (definition["relation"].prepared(data) if definition["relation"] else data).note
            ),
            query["limit"],
        )
    if (
        format == "jsonl"
        or (format in ("csv", "tsv") and query["limit"] is not None)
        or (format == "text" and _proofs_take_time(data, query))
    ):
        return job.show(tca.iter_reducts(data, cap=LISTING, **query), by_line=True)
    return job.show(tca.find_reducts(data, cap=LISTING, **query))


def _proofs_take_time(data: "Data", query: dict[str, Any]) -> bool:
    """Whether to show each reduct as it comes."""
    if isinstance(data, tca.Context) or query["published"] or query["encoding"] or query["greedy"]:
        return False
    return data.has_stars or data.reading == "dont-care"


@command(
    "discernibility",
    Subject.REDUCTS,
    "discernibility example:cars --beta 0.7 --published",
    "discernibility example:mixed --preserve granules --kind classical",
    "discernibility example:weather -o weather.cnf",
)
@options.file
@options.criterion
@options.three_way
@options.relation
@options.reduct_kind
@options.encoding("Take the clauses from this file's discerns/2.")
@options.flag("--published", "The published function, even where * makes it wrong.")
@options.flag("--no-matrix", "Only the function.")
@options.result("dimacs")
@options.context
def discernibility(job: Job, no_matrix: bool, **definition: Any) -> int:
    """Print a criterion's discernibility matrix and function."""
    if dimacs := job.format(["dimacs"]) == "dimacs":
        idle.refuse("dimacs, which holds only the function", "no_matrix")
    matrix = not (no_matrix or dimacs)
    data = _data_for(job, definition)
    result = tca.discernibility(data, matrix=matrix, timeout=job.timeout, **definition)
    return job.show(result, ["dimacs"])


def _data_for(job: Job, definition: dict[str, Any]) -> "Data":
    """The file as a table or as a context, whichever the definition is about."""
    from tca_asp.files.reading import context_of, naming, table_of
    from tca_asp.reducts.goal import Definition, Goal
    from tca_asp.schema.options import given, guessing_no_decision

    opened = job.opened_file()
    goal = Goal(
        given(Definition, definition | {"timeout": job.timeout}), undecided=opened.undecided
    )
    definition["preserve"] = goal.preserve
    opened = opened._replace(choices=replace(opened.choices, levels=goal.levels))
    if goal.relation:
        return table_for_relation(job, opened)
    if goal.reads_table:
        idle.refuse(goal.described, "scale")
        if not goal.decides:
            opened = opened._replace(choices=guessing_no_decision(opened.sheet, opened.choices))
    elif goal.preserve == "consistency" and opened.choices.decision is None:
        idle.refuse("consistency without --decision", "scale")
    with naming(job.file):
        return table_of(opened) if goal.reads_table else context_of(opened)


def table_for_relation(job: Job, opened: "Opened") -> "DecisionTable":
    from tca_asp.files.reading import naming, table_of

    choices = opened.choices
    with naming(job.file):
        table = table_of(opened._replace(choices=replace(choices, for_relation=True)))
    cut = {column.name for column in table.decisions if column.schema.cuts is not None}
    idle_cuts = ["cuts"] * (not cut.issuperset(choices.cuts))
    idle_method = ["discretize"] * (not cut and choices.discretize != "none")
    idle.refuse("a relation, which cuts no condition", "scale", *idle_cuts, *idle_method)
    return table
