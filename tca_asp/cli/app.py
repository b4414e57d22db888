"""The `tca` command: its subcommands, and how every failure becomes one line and a status."""

import importlib
import logging
import pkgutil
import sys
import traceback
from collections.abc import Sequence
from contextvars import copy_context
from itertools import chain

import click

import tca_asp
from tca_asp import cli
from tca_asp.base.deadline import log
from tca_asp.base.errors import TcaError, TimeLimit
from tca_asp.base.message import Message
from tca_asp.cli.console import Console
from tca_asp.cli.help import Group, alternatives
from tca_asp.cli.job import BAD_INPUT, DONE, INTERNAL_ERROR, INTERRUPTED, TIMED_OUT

_MOST_COMMANDS_NAMED = 7
"""More would not fit in a line of an error."""


def _commands() -> list[click.Command]:
    """Those of the modules named `*_commands`, other than the members of a group."""
    names = [each.name for each in pkgutil.iter_modules(cli.__path__) if "_commands" in each.name]
    values = (vars(importlib.import_module(f"{cli.__name__}.{name}")).values() for name in names)
    found = [value for value in chain(*values) if isinstance(value, click.Command)]
    grouped = [each.commands.values() for each in found if isinstance(each, click.Group)]
    return [each for each in found if each not in chain(*grouped)]


@click.group(
    cls=Group,
    commands=_commands(),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nStart with:\n  tca analyze\n  tca inspect FILE\n  tca COMMAND --help",
)
@click.version_option(tca_asp.__version__, prog_name="tca_asp")
def tca() -> None:
    """Three-way concepts, implications, decision rules and rough-set reducts.

    FILE is a path, - for standard input, or example:NAME for a bundled table: cars, central,
    decision-context, flu, lattice-reducts, mixed, twelve or weather.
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
