"""One run of a command: its input, its output, its clock, and its exit status."""

import io
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, check_choice, refuse_idle
from tca_asp.base.message import Message
from tca_asp.cli.console import Console
from tca_asp.cli.help import Command, Section, Subject, examples_text, section_of
from tca_asp.names.names import assignments

if TYPE_CHECKING:
    from tca_asp.base.results import Items
    from tca_asp.data.context import Context
    from tca_asp.data.table import DecisionTable
    from tca_asp.files.reading import Opened

DONE, FAILS, BAD_INPUT, TIMED_OUT, INTERNAL_ERROR, INTERRUPTED = 0, 1, 2, 3, 4, 130


def command(
    name: str, subject: Subject, *examples: str
) -> Callable[[Callable[..., int]], click.Command]:
    """Make a command of a function that takes a `Job` and its own options, and returns a status."""

    def make(function: Callable[..., int]) -> click.Command:
        @wraps(function)
        def callback(**values: Any) -> int:
            return function(Job(click.get_current_context(), values), **values)

        epilog = examples_text(*examples)
        return click.command(name, cls=Command, subject=subject, epilog=epilog)(callback)

    return make


def _one_relation(relation: str | None, **settings: Any) -> object:
    if relation is None:
        refuse_idle(Message("a job without {relation}"), settings)
        return None
    from tca_asp.rough.numeric import as_relation

    return as_relation(relation, **settings)


def _one_kind(kind: str | None, classical: bool | None) -> str | None:
    if classical is None:
        return kind
    flag, meant = ("--classical", "classical") if classical else ("--no-classical", "oe")
    if kind not in (None, meant):
        raise TcaError(f"{flag} is short for --kind {meant}, so it does not go with --kind {kind}")
    return meant


def is_classical(kind: str | None) -> bool:
    """For implications, which have only two kinds."""
    check_choice(kind or "oe", "kind", ("oe", "classical"))
    return kind == "classical"


class Job:
    """Takes the shared options out of `values`, and leaves the command its own."""

    def __init__(self, call: click.Context, values: dict[str, Any]) -> None:
        self.console: Console = call.obj
        self.file: str = values.pop("file", "")
        self.output: str | None = values.pop("output", None)
        self.output = None if self.output == "-" else self.output
        self._format: str | None = values.pop("format", None)
        self.notation: str = values.pop("notation", "plain")
        self._deadline = Deadline(values.pop("timeout", None))
        if "classical" in values:
            values["kind"] = _one_kind(values["kind"], values.pop("classical"))
        if "relation" in values:
            names = [str(p.name) for p in call.command.params if section_of(p) is Section.RELATION]
            values["relation"] = _one_relation(**{name: values.pop(name) for name in names})
        names = [str(p.name) for p in call.command.params if section_of(p) is Section.READING]
        self.reading = {
            name: value for name in names if (value := values.pop(name)) not in (None, ())
        }
        if "cuts" in self.reading:
            given = assignments(",".join(self.reading["cuts"]), "cuts")
            self.reading["cuts"] = {name: ends.split() for name, ends in given}
        if self.output:
            from tca_asp.files.output import refuse_overwrite
            from tca_asp.files.reading import locate
            from tca_asp.files.source import files_read

            files_read.set([])
            if self.file:  # Say so before the work, where the name is known by then.
                refuse_overwrite(self.output, locate(self.file))

    @property
    def timeout(self) -> float | None:
        """The seconds that are left."""
        return self._deadline.remaining

    def context(self) -> "Context":
        from tca_asp.files.reading import read_context

        return read_context(self.file, **self.reading)

    def table(self) -> "DecisionTable":
        from tca_asp.files.reading import read_table

        return read_table(self.file, **self.reading)

    def opened_file(self) -> "Opened":
        """What the file holds, before it is read as a context or a table."""
        from tca_asp.files.reading import Parsing, naming, read_file
        from tca_asp.schema.options import Choices, given

        with naming(self.file):
            return read_file(self.file, given(Parsing, self.reading), given(Choices, self.reading))

    @property
    def name(self) -> str | None:
        """The file's name without its folder, for a page's title."""
        return None if self.file == "-" else Path(self.file.removeprefix("example:")).name

    def format(self, more: Collection[str] = ()) -> str:
        from tca_asp.output.formats import FORMATS, format_for

        known = (*FORMATS, *more)
        name = self._format or (format_for(self.output, known) if self.output else "text")
        check_choice(name, "format", known)
        return name

    def writes_only(self, format: str) -> None:
        from tca_asp.output.formats import check_suffix

        check_suffix(self.output, format)

    @contextmanager
    def opened(self, format: str, *, by_line: bool = False) -> Iterator[TextIO]:
        """The output. Text for people adapts to a terminal; all else is UTF-8."""
        with self.console.until_pipe_closes():
            if self.output:
                from tca_asp.output.formats import result_file

                with result_file(self.output, format) as file:
                    yield file
                return
            if sys.stdout is None:
                raise TcaError("standard output is closed; name a file with -o")
            self.console.clear()
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(
                    encoding=None if format == "text" else "utf-8",
                    errors="backslashreplace",
                    line_buffering=by_line or None,
                    write_through=False,
                )
            yield sys.stdout
            sys.stdout.flush()

    def show(
        self, result: object, more_formats: Collection[str] = (), *, by_line: bool = False
    ) -> int:
        """Print a result and its notes."""
        from tca_asp.output.formats import refuse_empty_partial, write
        from tca_asp.output.views import status_of

        format, early = self.format(more_formats), status_of(result)
        said = early.notes if early is not None and early is result else ()
        written = None
        with self.opened(format, by_line=by_line) as file:
            self.say(*said)
            written = write(result, file, format, self.notation, self._deadline)
            refuse_empty_partial(result, self.output)
        marked = format == "text" and not self.output
        return self.finish(result if written is None else written, len(said), marked=marked)

    def finish(self, result: object, said: int = 0, *, marked: bool = False) -> int:
        """Give the notes that are not yet said, and the exit status."""
        from tca_asp.output.views import incomplete, status_of

        status = status_of(result)
        assert status is not None
        if not self.console.pipe_closed:
            self.say(*status.notes[said:], "" if marked else incomplete(status))
        return TIMED_OUT if status.stopped == "timeout" else DONE

    def show_count(
        self, counter: Callable[[], int], note: Callable[[], str], limit: int | None
    ) -> int:
        try:
            total = counter()
            stopped = "limit" if limit and total == limit else None
            remark = "INCOMPLETE: stopped at the limit; there may be more" if stopped else ""
        except TimeLimit as error:
            if not error.found and self.output:
                raise
            total, stopped, remark = error.found, "timeout", f"INCOMPLETE: {error}"
        self.say(reading := note(), remark)
        self._print_count(total, tuple(filter(None, [reading])), stopped)
        return TIMED_OUT if stopped == "timeout" else DONE

    def show_length(self, result: "Items[Any]", total: int | None = None) -> int:
        """Print how many items a result has, or the `total` that it has kept only some of."""
        from tca_asp.output.formats import refuse_empty_partial

        refuse_empty_partial(result, self.output)
        status = self.finish(result)
        self._print_count(len(result) if total is None else total, result.notes, result.stopped)
        return status

    def _print_count(self, total: int, notes: tuple[str, ...], stopped: str | None) -> None:
        from tca_asp.output.formats import write
        from tca_asp.output.views import Count

        format = "json" if self.format() == "json" else "text"
        with self.opened(format) as file:
            if format == "json":
                write(Count(count=total, notes=notes, stopped=stopped), file, format)
            elif stopped == "timeout" and self.output:  # A file outlives the status and the notes.
                print(f"at least {total} (INCOMPLETE)", file=file)
            else:
                print(total, file=file)

    def say(self, *notes: str) -> None:
        for note in filter(None, notes):
            self.console.say(note)
