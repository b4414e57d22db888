"""The commands on implications: checks, bases, association rules and exploration."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import tca_asp as tca
from tca_asp.base.errors import TcaError, counted
from tca_asp.cli import idle, options
from tca_asp.cli.help import Section, Subject
from tca_asp.cli.job import DONE, FAILS, INTERRUPTED, Job, command, is_classical

_SCREENFUL = 20
if TYPE_CHECKING:
    from tca_asp.implications.exploration import Exploration

_STATE_SUFFIX = ".exploration.json"


@command(
    "explore",
    Subject.IMPLICATIONS,
    "explore example:mixed",
    "explore example:mixed --classical --background 'd -> b' -o state.json",
    "explore state.json --context final.cxt --implications basis.csv",
)
@options.file
@options.kind(
    "The kind of exploration: oe (default, with negation) or classical (Ganter's, without)."
)
@options.option("--background", "'a -> b'", "An implication that is known to hold.", multiple=True)
@options.option(
    "-o --output state",
    "STATE.json",
    f"Save here after every answer (default: NAME{_STATE_SUFFIX} beside FILE).",
    Section.OUTPUT,
)
@options.option(
    "--context context_file", "FILE", "At the end, write the context here.", Section.OUTPUT
)
@options.option(
    "--implications output", "FILE", "At the end, write the implications here.", Section.OUTPUT
)
@options.formatting()
@options.context
def explore(
    job: Job,
    kind: str | None,
    background: tuple[str, ...],
    state: str | None,
    context_file: str | None,
) -> int:
    """Complete a context by answering which implications hold.

    Answer y, n or q. The same command resumes, and so does giving the saved file as FILE.
    """
    from tca_asp.cli.dialogue import Dialogue
    from tca_asp.files.format import format_to_write
    from tca_asp.implications.exploration import exploring
    from tca_asp.output.formats import check_suffix

    if "-" in (job.file, state, context_file):
        raise TcaError("the dialogue takes standard input and output, so - cannot name a file")
    # Whatever can be wrong with the outputs is said before the first question.
    output_is_data = job.format() != "text" and not job.output
    if context_file:
        format_to_write(context_file, None)
    start, state = _start_and_state(job, is_classical(kind), state, context_file)
    if not Path(state).exists():  # One that was saved before resumes under any name.
        check_suffix(state, "json")
    screen = sys.stderr if output_is_data else sys.stdout

    def save(exploration: "Exploration") -> None:
        tca.save(exploration, state, "json")

    status = DONE
    with exploring(start, background) as explorer:
        save(explorer.result())
        job.say(*start.notes, f"saving to {state} after every answer")
        try:
            Dialogue(explorer, screen).run(save)
        except KeyboardInterrupt:
            print(file=screen)
            status = INTERRUPTED
        save(result := explorer.result())
    if context_file:
        tca.write_context(result.context, context_file)
    notes = () if result.complete else (f"to go on, run tca explore on {state}",)
    return job.show(replace(result, notes=notes)) or status


def _start_and_state(
    job: Job, classical: bool, state: str | None, context_file: str | None
) -> tuple["Exploration", str]:
    """The exploration to go on with, and the file in which to keep it."""
    from tca_asp.files.output import refuse_overwrite
    from tca_asp.files.source import PathName, files_read
    from tca_asp.implications.exploration import starting_point
    from tca_asp.implications.saved_exploration import holds_exploration

    from_state = holds_exploration(job.file)
    if from_state and job.reading:
        raise TcaError(f"{job.file} is a saved exploration, so no option for reading applies to it")
    state = state or (job.file if from_state else _beside(job.file))
    outputs = [path for path in (state, context_file, job.output) if path]
    if len({Path(path).resolve() for path in outputs}) < len(outputs):
        raise TcaError(
            "the saved state, --context and --implications each need a file of their own"
        )
    saved = (
        tca.load_exploration(state) if Path(state).is_file() and _differ(state, job.file) else None
    )
    inputs: list[PathName] = []
    files_read.set(inputs)
    given = tca.load_exploration(job.file) if from_state else job.context()
    if from_state and not _differ(state, job.file):
        inputs.clear()  # The state alone is there to be replaced.
    for path in outputs:
        refuse_overwrite(path, *inputs)
    start = starting_point(given, classical)
    if saved is not None:
        if saved.given != start.given:
            raise TcaError(
                f"{state} is the exploration of another context; name a new file with -o"
            )
        start = starting_point(saved, classical)
    if from_state or saved is not None:
        answered = (
            counted(len(start.implications), "implication"),
            counted(start.added, "counterexample"),
        )
        mode = "without" if start.classical else "with"
        start = replace(start, notes=(f"resuming {mode} negation, after {' and '.join(answered)}",))
    return start, state


def _beside(file: str) -> str:
    """For a bundled example, this is in the working folder."""
    path = Path(file.removeprefix("example:"))
    return str(path.parent / (path.stem + _STATE_SUFFIX))


def _differ(path: str, other: str) -> bool:
    return Path(path).resolve() != Path(other).resolve()


@command(
    "associations",
    Subject.IMPLICATIONS,
    "associations example:weather",
    "associations example:weather --conclusion play",
    "associations example:weather --max-premise 1 --min-support 20% --top 5 --by confidence",
    "associations example:weather --classical --min-confidence 0.9 -o rules.csv",
)
@options.file
@options.kind(
    "The kind of rule: oe (with negation) or classical (without). The default is oe, except for "
    "baskets: contexts with crosses in under 2% of the cells.",
    negatable=True,
)
@options.names(
    "--conclusion", "COLS", "Only rules that conclude about these columns or attributes."
)
@options.max_premise(2)
@options.min_support("5%; for baskets 0.5%")
@options.min_confidence("0.6")
@options.top(f"{_SCREENFUL} for text without -o, else all")
@options.by("lift", "confidence", "support", default="lift")
@options.flag("--keep-pointless", "Also rules that a shorter one or a column's scale explains.")
@options.limit
@options.count
@options.result()
@options.context
def associations(
    job: Job, kind: str | None, count: bool, top: int | None, limit: int | None, **query: Any
) -> int:
    """Find association rules, with support, confidence and lift."""
    if count:
        idle.refuse("a count", "by")
    query["classical"] = None if kind is None else is_classical(kind)
    unbounded = top is None and limit is None
    on_screen = job.format() == "text" and not job.output
    if unbounded and (count or on_screen):  # Neither needs all the rules kept.
        top = _SCREENFUL
    found = tca.find_associations(job.context(), top=top, limit=limit, timeout=job.timeout, **query)
    if count:
        return job.show_length(found, found.total if unbounded else None)
    status = job.show(found)
    if unbounded and len(found) < found.total:
        job.say("--top N shows more, and --limit 0 or -o FILE gives all")
    return status


@command(
    "implies",
    Subject.IMPLICATIONS,
    "implies example:mixed 'd -> b, not c'",
    "implies example:mixed '1 -> 2' --objects",
)
@options.file
@click.argument("implication")
@options.objects
@options.result(searches=False)
@options.context
def implies(job: Job, implication: str, objects: bool) -> int:
    """Check an implication; exit with 1 if it fails.

    Put a name in double quotes if it has a comma or could be read as a negation.
    """
    verdict = tca.check_implication(job.context(), implication, objects=objects)
    job.show(verdict)
    return DONE if verdict else FAILS


@command(
    "basis",
    Subject.IMPLICATIONS,
    "basis example:mixed",
    "basis example:mixed --compact --follows 'a -> not d'",
)
@options.file
@options.kind(
    "The kind of basis: oe (default, with negation) or classical (Duquenne-Guigues, without)."
)
@options.objects
@options.flag("--compact", "A basis whose models are exactly the rows.")
@options.max_premise()
@options.min_support()
@options.min_confidence()
@options.option("--follows", "'a -> b'", "Say only whether this follows; exit with 1 if not.")
@options.count
@options.limit
@options.result()
@options.context
def basis(job: Job, kind: str | None, follows: str | None, count: bool, **settings: Any) -> int:
    """Find the fewest implications from which all others follow."""
    if follows is not None:
        idle.refuse("--follows", "count", "notation", "min_confidence")
        if job.format() not in ("text", "json", "jsonl"):
            raise TcaError("--follows answers only in text, json or jsonl")
    found = tca.find_basis(job.context(), kind, timeout=job.timeout, **settings)
    if follows is None:
        return job.show_length(found) if count else job.show(found)
    holds = found.follows(follows)
    with job.opened("text") as file:
        if job.format() in ("json", "jsonl"):
            print(json.dumps({"follows": holds, "complete": found.complete}), file=file)
        else:
            print(
                "follows from" if holds else "does not follow from",
                f"these {len(found):,} implications",
                file=file,
            )
    return job.finish(found) or (DONE if holds else FAILS)
