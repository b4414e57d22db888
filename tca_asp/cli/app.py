"""The `tca` command: its subcommands, and how every failure becomes one line and a status."""

import logging
import sys
import traceback
from collections.abc import Sequence
from contextvars import copy_context

import click

import tca_asp
from tca_asp.base.deadline import log
from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.message import Message
from tca_asp.cli import (
    concept_commands,
    encoding_commands,
    file_commands,
    implication_commands,
    reduct_commands,
    structure_commands,
    table_commands,
)
from tca_asp.cli.console import Console
from tca_asp.cli.help import Group, alternatives
from tca_asp.cli.job import BAD_INPUT, DONE, INTERNAL_ERROR, INTERRUPTED, TIMED_OUT

_MOST_COMMANDS_NAMED = 7
"""More would not fit in a line of an error."""
_COMMANDS = (
    file_commands.inspect,
    file_commands.analyze,
    file_commands.report,
    file_commands.convert,
    concept_commands.concepts,
    concept_commands.lattice,
    concept_commands.facts,
    structure_commands.irreducibles,
    structure_commands.arrows,
    structure_commands.generators,
    structure_commands.factors,
    implication_commands.associations,
    implication_commands.implies,
    implication_commands.basis,
    implication_commands.explore,
    table_commands.rules,
    table_commands.consistent,
    table_commands.predict,
    table_commands.evaluate,
    table_commands.trend,
    reduct_commands.approximate,
    reduct_commands.reducts,
    reduct_commands.discernibility,
    table_commands.select,
    encoding_commands.encodings,
)
"""The help lists those of one subject in this order."""


@click.group(
    cls=Group,
    commands=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nStart with:\n  tca analyze\n  tca inspect FILE\n  tca COMMAND --help",
)
@click.version_option(tca_asp.__version__, prog_name="tca_asp")
def tca() -> None:
    """Three-way concepts, implications, decision rules and rough-set reducts.

    FILE is a path, - for standard input, or example:NAME for a bundled table: cars, central,
    decision-context, flu, fuzzy, lattice-reducts, mixed, pupils, scales, twelve or weather.
    """


def run(arguments: Sequence[str]) -> int:
    """Run the command line, and return the exit status."""
    console = Console()
    log.addHandler(console)
    log.setLevel(logging.INFO)
    try:
        status = DONE
        with console.until_pipe_closes():
            status = copy_context().run(_dispatch, list(arguments) or ["--help"], console)
            if sys.stdout is not None:
                sys.stdout.flush()
        return status
    except click.ClickException as error:
        console.say(f"error: {_usage_problem(error)}")
    except TimeLimit as error:
        console.say(f"INCOMPLETE: {error}")
        return TIMED_OUT
    except TcaError as error:
        console.say(Message("error: {}", error.message))
    except KeyboardInterrupt:
        console.say("interrupted; any output so far is incomplete")
        return INTERRUPTED
    except OSError as error:
        console.say(f"error: {error.filename or 'the output'}: {error.strerror}")
    except MemoryError:
        console.say("error: out of memory; ask for less with --min-support, --limit or --ignore")
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        console.say(f"internal error in {place.name}, line {place.lineno}: {error!r}")
        return INTERNAL_ERROR
    finally:
        console.clear()
        log.removeHandler(console)
    return BAD_INPUT


def _usage_problem(error: click.ClickException) -> str:
    """Click's complaint in one line, with the help page that answers it."""
    text = " ".join(error.format_message().split())
    call = error.ctx if isinstance(error, click.UsageError) else None
    if call is None:
        return f"{text} (see --help)"
    if isinstance(error, click.NoSuchOption):
        # Click would suggest whatever is spelt alike, such as --output for --top.
        takers = [
            name
            for name, command in sorted(tca.commands.items())
            if any(error.option_name in each.opts for each in command.params)
        ]
        if takers and call.parent is None:
            text = f"{error.option_name} goes after the command"
        elif takers:
            text = f"{error.option_name} does not go with {call.info_name}"
            if len(takers) <= _MOST_COMMANDS_NAMED:
                text += f", only with {alternatives(*takers)}"
    elif isinstance(error, click.MissingParameter) and isinstance(error.param, click.Argument):
        usage = " ".join([call.command_path, *call.command.collect_usage_pieces(call)])
        text = f"an argument is missing; the usage is {usage}"
    return f"{text} (see {call.command_path} --help)"


def _dispatch(arguments: list[str], console: Console) -> int:
    # An implication may start with a minus sign, and is then no option.
    guarded = [
        " " + word if word.startswith("-") and not word.startswith("--") and "->" in word else word
        for word in arguments
    ]
    try:
        with tca.make_context("tca", guarded, obj=console) as call:
            call.meta["arguments"] = arguments
            return int(tca.invoke(call) or DONE)
    except click.exceptions.Exit as finished:
        return finished.exit_code
