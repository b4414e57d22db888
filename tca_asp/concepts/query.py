"""What a user asks of concepts."""

import os
from collections.abc import Iterable, Sized
from dataclasses import dataclass, fields
from functools import cached_property

from tca_asp.base.errors import Choice, TcaError, check_choice, check_natural, refuse_idle
from tca_asp.base.fractions import Number
from tca_asp.base.message import Message
from tca_asp.data.context import Literals
from tca_asp.files.source import PathName
from tca_asp.solvers.engines import Engine
from tca_asp.solvers.program_text import Constants

_HOW_TO_RUN = ("engine", "jobs", "limit", "timeout")


class Measure(Choice):
    """What the best concepts are ranked by."""

    SUPPORT = "support"
    SIZE = "size"
    AREA = "area"
    DELTA = "delta"


@dataclass(frozen=True)
class Query:
    """The keywords of `find_concepts`, which explains them."""

    with_attributes: Literals | None = None
    without_attributes: Literals | None = None
    with_objects: Literals | None = None
    without_objects: Literals | None = None
    min_support: Number = 0
    max_support: int | None = None
    min_intent: int = 0
    max_intent: int | None = None
    min_positive: int = 0
    min_negative: int = 0
    top: int | None = None
    by: Measure | str | None = None
    where: str | Iterable[str] = ()
    include: PathName | Iterable[PathName] = ()
    encoding: PathName | None = None
    const: Constants | None = None
    best: bool = False
    engine: Engine | str = Engine.AUTO
    jobs: int = 1
    limit: int | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        check_choice(self.engine, "engine", list(Engine))
        check_choice(self.by or Measure.SUPPORT, "by", list(Measure))
        if self.by == Measure.SUPPORT:
            vars(self)["by"] = None
        check_natural(
            max_support=self.max_support,
            min_intent=self.min_intent,
            max_intent=self.max_intent,
            min_positive=self.min_positive,
            min_negative=self.min_negative,
            top=self.top,
            jobs=self.jobs,
        )
        if self.top == 0 or self.jobs == 0:
            raise TcaError(
                Message("{} must be 1 or more", Message.naming("jobs" if self.top != 0 else "top"))
            )
        if self.by and not self.top:
            raise TcaError(Message("{by} ranks the best concepts; give {top:N} too"))
        if self.top and self.best:
            raise TcaError(Message("give {top:N} or {best:True}, not both"))
        if self.jobs > 1:
            if self.engine == Engine.SOLVER or {"where", "include", "encoding"} & {*self.asked}:
                refuse_idle("a search by the solver", {"jobs": self.jobs})
            # Further threads would only take memory, and no result depends on their number.
            vars(self)["jobs"] = min(self.jobs, os.cpu_count() or 1)

    @property
    def measure(self) -> Measure:
        return Measure(self.by or Measure.SUPPORT)

    @cached_property
    def asked(self) -> list[str]:
        """The keywords that were given and bear on which concepts are the answer."""
        return [
            name
            for name, default in _DEFAULTS.items()
            if (value := getattr(self, name)) is not default
            and (len(value) > 0 if isinstance(value, Sized) else value != default)
        ]


_DEFAULTS = {field.name: field.default for field in fields(Query) if field.name not in _HOW_TO_RUN}
