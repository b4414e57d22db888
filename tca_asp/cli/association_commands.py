"""The command for association rules."""

from typing import Any

import click

import tca_asp as tca
from tca_asp.cli import options
from tca_asp.cli.job import Job, command

_SCREENFUL = 20


@command(
    "associations",
    "associations example:weather",
    "associations example:weather --max-premise 1 --min-support 20% --top 5 --by confidence",
    "associations example:weather --classical --min-confidence 0.9 -o rules.csv",
)
@options.file
@click.option(
    "--classical/--no-classical",
    default=None,
    help="Without negation. The default only for baskets: crosses in under 2% of the cells.",
)
@click.option(
    "--max-premise",
    type=options.NATURAL,
    default=2,
    metavar="N",
    help="Only premises of at most N attributes (default: 2).",
)
@click.option(
    "--min-support",
    metavar="N|SHARE",
    help="The least number of objects, or a share (default: 5%; for baskets 0.5%).",
)
@click.option("--min-confidence", metavar="C", help="The least confidence (default: 0.6).")
@options.number("--top", f"Only the N best (default: {_SCREENFUL} for text without -o, else all).")
@click.option(
    "--by", default="lift", metavar="lift|confidence|support", help="The order (default: lift)."
)
@options.flag("--keep-pointless", "Also rules that a shorter one or a column's scale explains.")
@options.limit
@options.count
@options.result()
@options.context
def associations(job: Job, count: bool, top: int | None, limit: int | None, **query: Any) -> int:
    """Find what goes with what: rules with their support, confidence and lift."""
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
