"""The commands on decision tables: rules, predictions, trends and the columns that matter."""

from typing import Any

import click

import tca_asp as tca
from tca_asp.base.errors import counted
from tca_asp.cli import idle, options
from tca_asp.cli.help import Subject
from tca_asp.cli.job import DONE, FAILS, Job, command


@command(
    "rules",
    Subject.RULES,
    "rules example:weather -o rules.json",
    "rules example:decision-context --decision g,h,k --method ae --irredundant",
)
@options.file
@options.method(options.method_names)
@options.encoding("Rules from the equal extents of this file's concepts.")
@options.flag("--irredundant", "Leave out the rules that another makes redundant.")
@options.flag("--inclusion", "For classical and oe: extents need not be equal.")
@options.rule_settings
@options.flag("--objects", "Also name each rule's objects.")
@options.count
@options.limit
@options.result()
@options.table
def rules(job: Job, method: str, count: bool, **settings: Any) -> int:
    """Learn decision rules; save them as JSON to predict."""
    from tca_asp.output.rule_views import choice_line, rules_title
    from tca_asp.rules.methods import method_named

    if count:
        idle.refuse("a count", "objects")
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


@command(
    "consistent",
    Subject.RULES,
    "consistent example:decision-context --decision g,h,k --kind merged",
)
@options.file
@options.concept_kind("merged", "ae-oe")
@options.encoding("Use this file's concepts.")
@options.result()
@options.context
def consistent(job: Job, **settings: Any) -> int:
    """Check that a decision context is consistent.

    Exit with 1 if it is not.
    """
    if not (context := job.context()).decisions.any():
        idle.refuse("consistency without --decision", "scale")
    verdict = tca.check_consistency(context, timeout=job.timeout, **settings)
    job.show(verdict)
    return DONE if verdict else FAILS


@command("predict", Subject.RULES, "predict rules.json example:weather")
@click.argument("rules_file", metavar="RULES.json")
@options.file
@options.proportion("--threshold", "P", "Answer defer where the class is less probable.")
@options.result(searches=False)
@options.parsing
def predict(job: Job, rules_file: str, threshold: str | None) -> int:
    """Classify rows, naming the rule behind each answer.

    RULES.json comes from: tca rules TABLE -o RULES.json
    """
    return job.show(
        tca.predict(tca.load_rules(rules_file), job.file, threshold=threshold, **job.reading)
    )


@command(
    "evaluate",
    Subject.RULES,
    "evaluate example:weather --folds 7",
    "evaluate example:central --method central --half",
)
@options.file
@options.method(options.predicting_method_names)
@options.number("--folds", "The number of stratified folds (default: 10).")
@options.flag("--half", "The recognition rate: learn on half, classify all.")
@options.seed
@options.rule_settings
@options.result(notated=())
@options.table
def evaluate(job: Job, **settings: Any) -> int:
    """Measure how well rules classify unseen objects."""
    return job.show(tca.evaluate(job.table(), timeout=job.timeout, **settings))


@command(
    "trend",
    Subject.RULES,
    "trend example:weather",
    "trend example:weather --start outlook --step +windy --step '-outlook,+decision:humidity'",
)
@options.file
@options.names("--start", "COLS", "The conditions to begin with.")
@options.option("--step steps", "'+c,-a'", "One step; +decision:e adds a decision.", multiple=True)
@options.flag("--details", "List the classes, approximations and rules of each step.")
@idle.only_for(("text", "json", "jsonl"), "details")
@options.result()
@options.table
def trend(job: Job, **settings: Any) -> int:
    """Follow rules and approximations as columns come and go."""
    return job.show(tca.find_trend(job.table(), timeout=job.timeout, **settings))


@command(
    "select", Subject.REDUCTS, "select example:weather", "select example:weather --format json"
)
@options.file
@options.seed
@options.result(notated=())
@options.table
def select(job: Job, seed: int) -> int:
    """Rank the columns, and find a few that do well together."""
    return job.show(tca.select_columns(job.table(), seed=seed, timeout=job.timeout))
