"""How the steps of a drawing share its time."""

from tca_asp.base.deadline import Deadline

GRACE_SECONDS = 0.5
"""How long the steps that a picture cannot do without may run late."""


def halved(deadline: Deadline) -> Deadline:
    """The deadline of a refinement, which must leave time for the steps after it."""
    return deadline.share(0.5)


def with_grace(deadline: Deadline) -> Deadline:
    """The deadline of a step that a picture cannot do without. All such steps share the grace."""
    late = Deadline()
    late.end = deadline.end + GRACE_SECONDS
    return late
