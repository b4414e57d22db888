"""An exploration's questions and answers, as lines on a terminal or through pipes."""

import locale
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TextIO

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import for_command_line
from tca_asp.implications.check import Implication
from tca_asp.implications.exploration import Exploration, Explorer, StopExploring
from tca_asp.output.text import phrase, printable

_YES, _NO, _QUIT = ("y", "yes", "是"), ("n", "no", "否"), ("q", "quit", "退出")


class Dialogue:
    def __init__(self, explorer: Explorer, screen: TextIO) -> None:
        self._explorer, self._screen = explorer, screen
        self._attributes = explorer.result().context.attributes

    def run(self, save: Callable[[Exploration], None]) -> None:
        """Ask until all is settled or the user stops, and save after every answer."""
        with suppress(StopExploring):
            while (question := self._explorer.question()) is not None:
                try:
                    self._explorer.answer(self._answer(question))
                except TcaError as error:
                    self._say(f"Refused: {for_command_line(error.message)}")
                else:
                    save(self._explorer.result())

    def _answer(self, question: Implication) -> tuple[str, str] | None:
        reply = self._ask(f"{_worded(question)} [y/n/q]")
        if reply.casefold() in _YES:
            return None
        if reply.casefold() not in _NO:
            raise TcaError(f"answer y for yes, n for no or q to stop, not {quoted(reply)}")
        name = self._ask("Name of a counterexample:")
        prompt = f"Attributes that it has, with commas (of {phrase(self._attributes)}):"
        return name, self._ask(prompt, literally=self._attributes)

    def _ask(self, prompt: str, literally: tuple[str, ...] = ()) -> str:
        """A line of input. A word for quitting stops, unless it is one to take `literally`."""
        typed = sys.stdin is not None and sys.stdin.isatty() and self._screen.isatty()
        self._say(prompt, end=" " if typed else "\n")
        line = b"" if sys.stdin is None else sys.stdin.buffer.readline()
        if not line:
            self._say("", end="\n" if typed else "")
            raise StopExploring
        reply = _decoded(line).strip()
        if reply.casefold() in _QUIT and reply not in literally:
            raise StopExploring
        return reply

    def _say(self, text: str, end: str = "\n") -> None:
        print(printable(text), end=end, file=self._screen, flush=True)


def _worded(question: Implication) -> str:
    if question.support:
        return f"Does this always hold? {question}"
    if any(question.premise):
        return f"Does this always hold? {question} (no object so far meets the premise)"
    return f"There are no objects yet; answer n to give one. Does this always hold? {question}"


def _decoded(line: bytes) -> str:
    """UTF-8, or else the local code page, in which cmd.exe writes to a pipe."""
    for charset in ("utf-8-sig", locale.getencoding()):
        with suppress(UnicodeDecodeError):
            return line.decode(charset)
    raise TcaError("this line is not UTF-8 text")
