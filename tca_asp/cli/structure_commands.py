"""The commands on a lattice's structure, none of which lists the lattice."""

from typing import Any

import click

import tca_asp as tca
from tca_asp.cli import options
from tca_asp.cli.job import Job, command
from tca_asp.data.limits import LISTING

_kind = click.option("--kind", metavar="KIND", help="oe (default), ae or classical.")


@command("irreducibles", "irreducibles example:mixed", "irreducibles example:mixed --kind ae")
@options.file
@_kind
@options.result()
@options.context
def irreducibles(job: Job, kind: str | None) -> int:
    """List the objects and attributes that no others combine to."""
    return job.show(tca.find_irreducibles(job.context(), kind, timeout=job.timeout))


@command("arrows", "arrows example:mixed --kind classical", "arrows example:mixed --format csv")
@options.file
@_kind
@options.result()
@options.context
def arrows(job: Job, kind: str | None) -> int:
    """Show the cross table with its arrow relations."""
    return job.show(tca.find_arrows(job.context(), kind, timeout=job.timeout))


@command(
    "generators",
    "generators example:mixed --intent 'b, not d'",
    "generators example:weather --max-size 2 --min-support 4",
)
@options.file
@_kind
@options.names("--intent", metavar="'a, not b'", text="Only for the concept of these attributes.")
@options.number("--min-support", "The least number of objects.")
@options.number("--max-size", "The greatest number of attributes in a generator.")
@options.limit
@options.count
@options.result()
@options.context
def generators(job: Job, kind: str | None, count: bool, **query: Any) -> int:
    """List the minimal sets of attributes that give each concept."""
    cap = None if count else LISTING
    found = tca.find_generators(job.context(), kind, cap=cap, timeout=job.timeout, **query)
    return job.show_length(found) if count else job.show(found)
