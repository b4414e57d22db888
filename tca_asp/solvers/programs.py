"""A whole program: what we wrote, and the user's text with its outline."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError
from tca_asp.base.message import Message
from tca_asp.files.source import PathName
from tca_asp.solvers.plain_data import Fault, Outline, Signature
from tca_asp.solvers.program_text import Constants, Part, overriding, read_encoding
from tca_asp.solvers.worker import Worker

_LEAST_SECONDS_TO_READ = 2
"""Reading always gets this long, since before it not even an empty result has a form."""
_MOST_OUTLINES_KEPT = 16
_outlines: dict[str, Outline] = {}


def outline_of(text: str, timeout: float | None) -> Outline:
    if (outline := _outlines.get(text)) is None:
        deadline = Deadline(None if timeout is None else max(timeout, _LEAST_SECONDS_TO_READ))
        worker = Worker.take()
        try:
            outline = worker.ask("outline", (text,), deadline, "reading the program")
        finally:
            worker.give_back()
        if len(_outlines) >= _MOST_OUTLINES_KEPT:
            _outlines.clear()
        _outlines[text] = outline
    return outline


class UserProgram:
    """The parts of a user's program as one text, in which a line number tells the part."""

    def __init__(self, parts: list[Part], timeout: float | None, const: Constants | None) -> None:
        self.parts = parts = [*parts, *overriding(const, parts)] if const else parts
        self.text = "\n".join(part.code for part in parts)
        self._starts = [1]
        for part in parts:
            self._starts.append(self._starts[-1] + part.code.count("\n") + 1)
        with self.placing():
            self.outline = outline_of(self.text, timeout)

    @classmethod
    def of(
        cls, encoding: PathName, timeout: float | None, const: Constants | None
    ) -> "UserProgram":
        return cls(read_encoding(encoding, set()), timeout, const)

    @property
    def name(self) -> str:
        """What to call it in a heading: its file's name, without the folder."""
        name = self.parts[0].name
        return "the given encoding" if isinstance(name, Message) else Path(name).name

    @contextmanager
    def placing(self) -> Iterator[None]:
        """Gives a `Fault` its file and line."""
        try:
            yield
        except Fault as fault:
            at = min(bisect_right(self._starts, fault.line), len(self.parts)) - 1
            name, line = self.parts[at].name, fault.line - self._starts[at] + 1
            raise TcaError(Message("{}:{}: {}", name, line, fault.message)) from None

    def check_defined(self, supplied: Collection[Signature]) -> None:
        """clingo takes a predicate that nothing gives for false, so a typo would change the answer."""
        known = {*supplied, *self.outline.derived, *self.outline.declared}
        with self.placing():
            for (name, arity), line in self.outline.used.items():
                if (name, arity) not in known:
                    raise Fault(
                        f"undefined predicate {name}/{arity}: no rule or fact gives it", line
                    )


@dataclass(frozen=True)
class Program:
    own: str
    """The text that we wrote or ship."""
    atoms: Sequence[str]
    """An answer is the set of these ground atoms that are true."""
    user: UserProgram | None
    cells: int
    """The size of the context, with which the limit on memory grows."""
