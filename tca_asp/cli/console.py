"""Standard error: notes, progress and the one line of an error."""

import logging
import shutil
import sys
import time

from tca_asp.data.message import for_command_line

_QUIET_SECONDS = 10
"""Off a terminal, progress is reported this rarely."""


class Console(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._on_screen = 0
        self._last_progress = time.monotonic()

    def say(self, text: str) -> None:
        self.clear()
        text = for_command_line(text)
        line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
        print(f"tca: {line}", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._on_screen:
            print("\r" + " " * self._on_screen, end="\r", file=sys.stderr, flush=True)
            self._on_screen = 0

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno > logging.INFO:
            self.say(record.getMessage())
        elif sys.stderr.isatty():
            self.clear()
            line = f"tca: {record.getMessage()} ..."[: shutil.get_terminal_size().columns - 1]
            self._on_screen = len(line)
            print(line, end="\r", file=sys.stderr, flush=True)
        elif time.monotonic() - self._last_progress > _QUIET_SECONDS:
            self._last_progress = time.monotonic()
            self.say(f"still working: {record.getMessage()} (--timeout SECONDS bounds this)")
