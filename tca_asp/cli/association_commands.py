"""The command for association rules."""

from typing import Any

import tca_asp as tca
from tca_asp.cli import idle, options
from tca_asp.cli.help import Subject
from tca_asp.cli.job import Job, command, is_classical

_SCREENFUL = 20


@command(
    "associations",
    Subject.IMPLICATIONS,
    "associations example:weather",
    "associations example:weather --max-premise 1 --min-support 20% --top 5 --by confidence",
    "associations example:weather --classical --min-confidence 0.9 -o rules.csv",
)
@options.file
@options.kind(
    "The kind of rule: oe (with negation) or classical (without). The default is oe, except for "
    "baskets: contexts with crosses in under 2% of the cells.",
    negatable=True,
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
