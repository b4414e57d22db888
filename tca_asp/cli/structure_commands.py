"""The commands on a lattice's structure, none of which needs the lattice listed."""

from typing import Any

import tca_asp as tca
from tca_asp.base.limits import LISTING
from tca_asp.cli import options
from tca_asp.cli.help import Subject
from tca_asp.cli.job import Job, command


@command(
    "irreducibles",
    Subject.CONCEPTS,
    "irreducibles example:mixed",
    "irreducibles example:mixed --kind ae",
)
@options.file
@options.concept_kind()
@options.result()
@options.context
def irreducibles(job: Job, kind: str | None) -> int:
    """List the objects and attributes that no others combine to."""
    return job.show(tca.find_irreducibles(job.context(), kind, timeout=job.timeout))


@command(
    "arrows",
    Subject.CONCEPTS,
    "arrows example:mixed --kind classical",
    "arrows example:mixed --format csv",
)
@options.file
@options.concept_kind()
@options.result(notated=())
@options.context
def arrows(job: Job, kind: str | None) -> int:
    """Show the cross table with its arrow relations."""
    return job.show(tca.find_arrows(job.context(), kind, timeout=job.timeout))


@command(
    "generators",
    Subject.CONCEPTS,
    "generators example:mixed --intent 'b, not d'",
    "generators example:weather --max-size 2 --min-support 4",
)
@options.file
@options.concept_kind()
@options.names("--intent", options.LITERALS, "Only for the concept of these attributes.")
@options.min_support()
@options.number("--max-size", "The most attributes in a generator.")
@options.limit
@options.count
@options.result()
@options.context
def generators(job: Job, kind: str | None, count: bool, **query: Any) -> int:
    """List the minimal sets of attributes that give each concept."""
    cap = None if count else LISTING
    found = tca.find_generators(job.context(), kind, cap=cap, timeout=job.timeout, **query)
    return job.show_length(found) if count else job.show(found)


@command(
    "factors",
    Subject.CONCEPTS,
    "factors example:mixed --kind classical",
    "factors example:weather --timeout 10",
)
@options.file
@options.concept_kind()
@options.result()
@options.context
def factors(job: Job, kind: str | None) -> int:
    """Find the fewest concepts that rebuild the context."""
    return job.show(tca.find_factors(job.context(), kind, timeout=job.timeout))
