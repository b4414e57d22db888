"""Refuses the options that a command has no use for, given its other options."""

from collections.abc import Callable, Collection
from functools import wraps
from typing import Any

import click

from tca_asp.base.errors import refuse_idle
from tca_asp.cli.job import Job


def refuse(what: str, *names: str) -> None:
    """Refuse these options of the running command, unless they restate their defaults."""
    call = click.get_current_context()
    values = ((each, call.params.get(str(each.name))) for each in call.command.params)
    given = {
        str(each.name): True
        for each, value in values
        if each.name in names
        and value is not False
        and value not in (None, (), each.default, *_HARMLESS.get(str(each.name), ()))
    }
    refuse_idle(what, given)


_HARMLESS: dict[str, list[object]] = {
    "scale": ["nominal"],
    "limit": [0],
    "format": ["text", "json"],
}
"""Values that restate what holds anyway, or that are heeded wherever these options are refused."""


def only_for(
    formats: Collection[str], *names: str, more: Collection[str] = ()
) -> Callable[[Any], Any]:
    """Declare that some options of a command change only these formats, and never a count.

    `more` are the command's formats beside the usual ones.
    """

    def decorate(function: Callable[..., int]) -> Callable[..., int]:
        @wraps(function)
        def checked(job: Job, **values: Any) -> int:
            if values.get("count"):
                refuse("a count", "format", *names)
                job.format()  # A suffix that no count has is refused before the work.
            elif (format := job.format(more)) not in formats:
                refuse(f"this result as {format}", *names)
            return function(job, **values)

        return checked

    return decorate
