"""`tca encodings`: list, show, copy and check ASP encodings."""

from pathlib import Path
from typing import Any

import click

import tca_asp as tca
from tca_asp.base.errors import TcaError
from tca_asp.cli import idle, options
from tca_asp.cli.help import Group, Subject, examples_text
from tca_asp.cli.job import DONE, FAILS, Job, command
from tca_asp.solvers.encodings import (
    STOCK_DIGESTS,
    criterion_paths,
    encoding_path,
    is_unedited,
    stock_encoding,
)


@click.group(
    cls=Group,
    subject=Subject.ASP,
    invoke_without_command=True,
    epilog=examples_text("encodings", "encodings show oe"),
)
@click.pass_context
def encodings(call: click.Context) -> Any:
    """List, show, copy or check the ASP encodings."""
    return None if call.invoked_subcommand else call.invoke(list_)


@command("list", Subject.ASP, "encodings list")
def list_(job: Job) -> int:
    """List the stock encodings of concepts and of reducts, and their files."""
    with job.opened("text") as file:
        for kind in STOCK_DIGESTS:
            edited = "" if is_unedited(kind) else "  (edited)"
            print(f"{kind:20}  concepts  {encoding_path(kind)}{edited}", file=file)
        for name, path in criterion_paths().items():
            print(f"{name:20}  reducts   {path}", file=file)
    return DONE


@command("show", Subject.ASP, "encodings show oe")
@click.argument("name")
def show(job: Job, name: str) -> int:
    """Print a stock encoding."""
    text = stock_encoding(name)
    with job.opened("asp") as file:
        file.write(text)
    return DONE


@command("copy", Subject.ASP, "encodings copy classical mine.lp", "encodings copy upper")
@click.argument("name")
@click.argument("target", metavar="[FILE.lp]", required=False)
def copy(job: Job, name: str, target: str | None) -> int:
    """Copy a stock encoding to a new file, to edit it."""
    name = name.removesuffix(".lp")
    text, job.output = stock_encoding(name), target or f"{name}.lp"
    job.writes_only("lp")
    if Path(job.output).exists():
        raise TcaError(f"{job.output} exists, and may hold your edits; choose another name")
    with job.opened("asp") as file:
        file.write(text)
    verb = "concepts" if name in STOCK_DIGESTS else "reducts"
    job.say(f"wrote {job.output}; run it with: tca {verb} FILE --encoding {job.output}")
    return DONE


@command(
    "check",
    Subject.ASP,
    "encodings check mine.lp",
    "encodings check matrix.lp --preserve upper --beta 0.7",
)
@click.argument("encoding", metavar="FILE.lp")
@click.argument("other", metavar="[OTHER.lp]", required=False)
@options.const
@options.kind("The kind of the stock concepts, or of a criterion on a context.")
@options.criterion
@options.three_way
@options.relation
@options.option(
    "--cells", "known|dont-care|all", "The cells that cases may have (default: all).", default="all"
)
@options.number("--trials", "Random cases of each sort (default: 200).", default=200)
@options.seed
@options.result(notated=("latex",))
def check(job: Job, encoding: str, **settings: Any) -> int:
    """Look for a case that an encoding gets wrong; exit with 1 if found.

    The cases are small. Concepts are compared with the stock ones, and the clauses of
    discerns/2 with --preserve; or either with those of OTHER.lp.
    """
    if all(
        settings[name] is None for name in ("preserve", "other", "relation", "thresholds", "losses")
    ):
        idle.refuse("a check without --preserve", "beta", "epsilon")
    if not settings["trials"]:
        idle.refuse("a check without trials", "seed")
    verdict = tca.check_encoding(encoding, timeout=job.timeout, **settings)
    job.show(verdict)
    return DONE if verdict else FAILS


for subcommand in (list_, show, copy, check):
    encodings.add_command(subcommand)
