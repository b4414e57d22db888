"""The time that writing a result may take."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from tca_asp.base.deadline import GRACE_SECONDS, Deadline
from tca_asp.base.errors import counted
from tca_asp.base.results import Result
from tca_asp.output.views import status_of

T = TypeVar("T")


class WritingTime:
    """Reports the progress of one output, and cuts it short at the deadline."""

    def __init__(self, deadline: Deadline, *, quiet: bool) -> None:
        self._deadline, self._quiet = deadline, quiet
        self.cut_after: int | None = None
        """How many lines or records were written, if those were not all."""
        self._note = ""

    def paced(self, items: Iterable[T], noun: str = "record") -> Iterator[T]:
        grace = None
        for count, item in enumerate(items):
            if grace is None and self._deadline.remaining == 0:
                grace = Deadline(GRACE_SECONDS)
            elif grace is not None and grace.remaining == 0:
                self.cut_after = count
                self._note = f"time ran out while writing, after {counted(count, noun)}"
                return
            if not self._quiet:
                self._deadline.report(f"writing {noun} {count + 1:,}")
            yield item

    def status(self, result: object) -> Result | None:
        """The notes and completeness of what was written."""
        status = status_of(result)
        if self.cut_after is None:
            return status
        notes = () if status is None else status.notes
        return Result(notes=(*notes, self._note), stopped="timeout")
