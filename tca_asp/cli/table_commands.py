"""The commands on decision tables: rules, approximations, reducts and trends."""

from typing import Any

import click

import tca_asp as tca
from tca_asp.cli import options
from tca_asp.cli.job import DONE, FAILS, Job, command
from tca_asp.data.errors import TcaError, counted
from tca_asp.data.limits import LISTING


@command(
    "rules",
    "rules example:weather -o rules.json",
    "rules example:decision-context --decision g,h,k --method ae --irredundant",
)
@options.file
@options.listing("--method", options.method_names, default="fewest")
@options.flag("--irredundant", "Leave out the rules that another makes redundant.")
@options.min_confidence
@options.count
@options.limit
@options.result()
@options.table
def rules(job: Job, method: str, count: bool, **settings: Any) -> int:
    """Learn decision rules. Save them as JSON to predict with them."""
    from tca_asp.output.rule_views import rules_title
    from tca_asp.rules.methods import method_named

    data = job.table() if method_named(method).predicts else job.context()
    found = tca.find_rules(data, method, timeout=job.timeout, **settings)
    status = job.show_length(found) if count else job.show(found)
    if job.output:
        title = rules_title(found)
        job.say(
            f"{title}; none covers {counted(len(found.uncovered), 'object')}"
            if found.uncovered
            else title
        )
    return status


@command("consistent", "consistent example:decision-context --decision g,h,k --kind merged")
@options.file
@click.option(
    "--kind", default="oe", metavar="KIND", help="oe (default), ae, classical, merged or ae-oe."
)
@options.result()
@options.context
def consistent(job: Job, kind: str) -> int:
    """Check that a decision context is consistent; exit with 1 if not."""
    verdict = tca.check_consistency(job.context(), kind, timeout=job.timeout)
    job.show(verdict)
    return DONE if verdict else FAILS


@command("predict", "predict rules.json example:weather")
@click.argument("rules_file", metavar="RULES.json")
@options.file
@options.result()
@options.parsing
def predict(job: Job, rules_file: str) -> int:
    """Classify the rows of FILE, naming the rule behind each answer."""
    return job.show(tca.predict(tca.load_rules(rules_file), job.file, **job.reading))


@command(
    "evaluate",
    "evaluate example:weather --folds 7",
    "evaluate example:central --method central --half",
)
@options.file
@options.listing("--method", options.predicting_method_names, default="fewest")
@options.number("--folds", "The number of stratified folds (default 10).")
@options.flag("--half", "The recognition rate: learn on half, classify all.")
@click.option(
    "--seed", type=options.NATURAL, default=0, metavar="N", help="Seeds the split (default 0)."
)
@options.min_confidence
@options.result()
@options.table
def evaluate(job: Job, **settings: Any) -> int:
    """Measure how well rules classify objects they were not learned from."""
    return job.show(tca.evaluate(job.table(), timeout=job.timeout, **settings))


@command(
    "approximate", "approximate example:cars --beta 0.7", "approximate example:flu --characteristic"
)
@options.file
@options.beta
@options.flag("--characteristic", "Also give each object's characteristic set.")
@options.result()
@options.table
def approximate(job: Job, **settings: Any) -> int:
    """Find the consistent blocks and each class's approximations."""
    return job.show(tca.approximate(job.table(), timeout=job.timeout, **settings))


@command(
    "reducts",
    "reducts example:cars --beta 0.7",
    "reducts example:weather --cost temperature=0.5,humidity=2 --limit 1",
    "reducts example:cars --beta 0.7 --check P,S,X",
)
@options.file
@options.preserve
@options.beta
@options.flag("--published", "The published method's sets, marked right or wrong.")
@options.count
@options.flag("--shortest", "Only those of least size.")
@options.names("--cost", metavar="a=3,b=0.5", text="Cheapest first; other columns cost 1.")
@options.names("--require", metavar="COLS", text="Only reducts with these columns.")
@options.names("--forbid", metavar="COLS", text="Only reducts without these columns.")
@options.number("--max-size", "Only reducts of at most N columns.")
@options.names("--check", metavar="COLS", text="Say whether this is a reduct; exit with 1 if not.")
@options.engine
@options.limit
@options.result()
@options.table
def reducts(
    job: Job, beta: str, preserve: str, count: bool, check: str | None, **query: Any
) -> int:
    """Find the minimal sets of columns that classify as all of them do."""
    format, table = job.format(), job.table()
    if check is not None:
        if count or any(value not in (None, False, "auto") for value in query.values()):
            raise TcaError("--check goes only with --beta and --preserve, not with a query")
        verdict = tca.check_reduct(table, check, beta, preserve, timeout=job.timeout)
        job.show(verdict)
        return DONE if verdict else FAILS
    query["timeout"] = job.timeout
    if count:
        return job.show_count(
            lambda: tca.count_reducts(table, beta, preserve, **query),
            lambda: table.note,
            query["limit"],
        )
    # With *, proofs take time: show each reduct as it comes, unless the format needs them all.
    slow = (table.has_stars or table.reading == "dont-care") and not query["published"]
    if (
        format == "jsonl"
        or (format in ("csv", "tsv") and query["limit"] is not None)
        or (format == "text" and slow)
    ):
        return job.show(tca.iter_reducts(table, beta, preserve, cap=LISTING, **query), by_line=True)
    return job.show(tca.find_reducts(table, beta, preserve, cap=LISTING, **query))


@command(
    "discernibility",
    "discernibility example:cars --beta 0.7",
    "discernibility example:weather -o weather.cnf",
)
@options.file
@options.preserve
@options.beta
@options.flag("--no-matrix", "Only the function.")
@options.result("dimacs")
@options.table
def discernibility(job: Job, beta: str, preserve: str, no_matrix: bool) -> int:
    """Print the published discernibility matrix and function."""
    matrix = not no_matrix and job.format(["dimacs"]) != "dimacs"
    result = tca.discernibility(job.table(), beta, preserve, matrix=matrix, timeout=job.timeout)
    return job.show(result, ["dimacs"])


@command(
    "trend",
    "trend example:weather",
    "trend example:weather --start outlook --step +windy --step '-outlook,+decision:humidity'",
)
@options.file
@options.names("--start", metavar="COLS", text="The conditions to begin with.")
@click.option(
    "--step",
    "steps",
    multiple=True,
    metavar="'+c,-a'",
    help="One step; +decision:e adds a decision.",
)
@options.flag("--details", "List the classes, approximations and rules of each step.")
@options.result()
@options.table
def trend(job: Job, **settings: Any) -> int:
    """Follow rules and approximations as columns come and go."""
    return job.show(tca.find_trend(job.table(), timeout=job.timeout, **settings))
