"""The layout of `--help`: commands by subject, and a command's options in sections."""

from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

import click


class Subject(Enum):
    """The headings of `tca --help`, in their order."""

    FILES = "Files and overviews"
    CONCEPTS = "Concepts and lattices"
    IMPLICATIONS = "Implications and associations"
    REDUCTS = "Rough sets and reducts"
    RULES = "Decision rules"
    ASP = "Answer set programming (ASP)"


class Section(Enum):
    """The headings of a command's options, in their order."""

    OWN = "Options"
    RELATION = "Numbers and order"
    PICTURES = "Pictures"
    ASP = "Your own ASP"
    OUTPUT = "Output"
    RUNNING = "Limits and speed"
    READING = "Reading FILE"


class Option(click.Option):
    """An option of a section. Its `choices` are looked up only to end its help with them."""

    def __init__(
        self,
        *arguments: Any,
        section: Section,
        choices: Callable[[], Iterable[str]] | None = None,
        **settings: Any,
    ) -> None:
        super().__init__(*arguments, **settings)
        self.section, self._choices = section, choices

    def explanation(self) -> str:
        if self._choices is None:
            return self.help or ""
        names = (f"{name} (default)" if name == self.default else name for name in self._choices())
        return f"{self.help}: {alternatives(*names)}."


def alternatives(*names: str) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}" if others else last


def section_of(parameter: click.Parameter) -> Section:
    return parameter.section if isinstance(parameter, Option) else Section.OWN


class Command(click.Command):
    def __init__(self, *arguments: Any, subject: Subject, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.subject = subject

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows: dict[Section, list[tuple[str, str]]] = {section: [] for section in Section}
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                spelling, text = record
                if isinstance(option, Option):
                    text = option.explanation()
                rows[section_of(option)].append((spelling, text))
        for section in Section:
            _write_section(formatter, section.value, rows[section])


class Group(click.Group):
    """Lists its commands with the whole first line of each one's help."""

    def __init__(self, *arguments: Any, subject: Subject | None = None, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.subject = subject

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        rows: dict[Subject | None, list[tuple[str, str]]] = {subject: [] for subject in Subject}
        for name, command in self.commands.items():
            assert isinstance(command, Command | Group)
            summary = (command.help or "").partition("\n")[0]
            rows[command.subject].append((name.ljust(width), summary))
        for subject in Subject:
            heading = "Commands" if subject is self.subject else subject.value
            _write_section(formatter, heading, rows[subject])


def _write_section(
    formatter: click.HelpFormatter, heading: str, rows: list[tuple[str, str]]
) -> None:
    if rows:
        with formatter.section(heading):
            formatter.write_dl(rows)


def examples_text(*lines: str) -> str:
    """The end of a help page. Click does not reflow a paragraph that starts with a backspace."""
    return "\b\nExamples:\n" + "\n".join(f"  tca {line}" for line in lines)
