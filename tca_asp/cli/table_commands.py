"""The commands on decision tables: rules, predictions and trends."""

from typing import Any

import click

import tca_asp as tca
from tca_asp.cli import options
from tca_asp.cli.job import DONE, FAILS, Job, command
from tca_asp.data.errors import counted


@command(
    "rules",
    "rules example:weather -o rules.json",
    "rules example:decision-context --decision g,h,k --method ae --irredundant",
)
@options.file
@options.listing("--method", options.method_names, default="auto")
@options.encoding("Rules from the equal extents of this file's concepts.")
@options.flag("--irredundant", "Leave out the rules that another makes redundant.")
@options.min_confidence
@options.rule_bounds
@options.flag("--objects", "Name each rule's objects.")
@options.count
@options.limit
@options.result()
@options.table
def rules(job: Job, method: str, count: bool, **settings: Any) -> int:
    """Learn decision rules. Save them as JSON to predict with them."""
    from tca_asp.output.rule_views import choice_line, rules_title
    from tca_asp.rules.methods import method_named

    of_table = not settings["encoding"] and method_named(method).predicts
    data = job.table() if of_table else job.context()
    found = tca.find_rules(data, method, timeout=job.timeout, **settings)
    status = job.show_length(found) if count else job.show(found)
    if job.output:
        title = rules_title(found)
        if found.chosen_because:
            job.say(choice_line(found))
        job.say(
            f"{title}; no certain rule covers {counted(len(found.uncovered), 'object')}"
            if found.uncovered
            else title
        )
    return status


@command("consistent", "consistent example:decision-context --decision g,h,k --kind merged")
@options.file
@click.option("--kind", metavar="KIND", help="oe (default), ae, classical, merged or ae-oe.")
@options.encoding("Use this file's concepts.")
@options.result()
@options.context
def consistent(job: Job, **settings: Any) -> int:
    """Check that a decision context is consistent; exit with 1 if not."""
    verdict = tca.check_consistency(job.context(), timeout=job.timeout, **settings)
    job.show(verdict)
    return DONE if verdict else FAILS


@command("predict", "predict rules.json example:weather")
@click.argument("rules_file", metavar="RULES.json")
@options.file
@click.option("--threshold", metavar="P", help="Answer defer where no class is so probable.")
@options.result()
@options.parsing
def predict(job: Job, rules_file: str, threshold: str | None) -> int:
    """Classify the rows of FILE, naming the rule behind each answer."""
    return job.show(
        tca.predict(tca.load_rules(rules_file), job.file, threshold=threshold, **job.reading)
    )


@command(
    "evaluate",
    "evaluate example:weather --folds 7",
    "evaluate example:central --method central --half",
)
@options.file
@options.listing("--method", options.predicting_method_names, default="auto")
@options.number("--folds", "The number of stratified folds (default 10).")
@options.flag("--half", "The recognition rate: learn on half, classify all.")
@click.option(
    "--seed", type=options.NATURAL, default=0, metavar="N", help="Seeds the split (default 0)."
)
@options.min_confidence
@options.rule_bounds
@options.result()
@options.table
def evaluate(job: Job, **settings: Any) -> int:
    """Measure how well rules classify objects they were not learned from."""
    return job.show(tca.evaluate(job.table(), timeout=job.timeout, **settings))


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
