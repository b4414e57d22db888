"""The standard streams: notes, progress and the one line of an error, and a reader that leaves."""

import errno
import io
import logging
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tca_asp.base.message import for_command_line

_QUIET_SECONDS = 10
"""Off a terminal, progress is reported this rarely."""
_CLOSED_PIPE = errno.EINVAL if os.name == "nt" else errno.EPIPE


class Console(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._on_screen = 0
        self._last_progress = time.monotonic()
        self.pipe_closed = False
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # Windows would write a redirected stream in the local code page.
                charset = None if stream.isatty() else "utf-8"
                stream.reconfigure(encoding=charset, errors="backslashreplace")

    @contextmanager
    def until_pipe_closes(self) -> Iterator[None]:
        """A reader such as `head` may leave early, which ends the output but is no failure."""
        try:
            yield
        except OSError as error:
            if error.errno != _CLOSED_PIPE and not isinstance(error, BrokenPipeError):
                raise
            self.pipe_closed = True

    def say(self, text: str) -> None:
        self.clear()
        text = for_command_line(text)
        line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
        _write(f"tca: {line}\n")

    def clear(self) -> None:
        if self._on_screen:
            _write("\r" + " " * self._on_screen + "\r")
            self._on_screen = 0

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno > logging.INFO:
            self.say(record.getMessage())
        elif sys.stderr and sys.stderr.isatty():
            self.clear()
            line = f"tca: {record.getMessage()} ..."[: shutil.get_terminal_size().columns - 1]
            self._on_screen = len(line)
            _write(line + "\r")
        elif time.monotonic() - self._last_progress > _QUIET_SECONDS:
            self._last_progress = time.monotonic()
            self.say(f"still working: {record.getMessage()} (--timeout SECONDS bounds this)")


def _write(text: str) -> None:
    """A standard error that is closed or full does not change how a command ends."""
    if sys.stderr is not None:
        with suppress(OSError):
            sys.stderr.write(text)
            sys.stderr.flush()
