"""Text for users that names parameters, which Python and the command line spell differently."""

from collections.abc import Iterable, Iterator
from string import Formatter
from typing import Any, Self

_OPTIONS = {"with_attributes": "with", "without_attributes": "without"}
"""The options that are not their parameter's name with hyphens."""
_KEYWORDS = {"output_format": "format"}
"""The keywords that are shorter, where a command also has a `--format` for something else."""


class Message(str):
    """As a string it has Python's spelling. In the template `{}` takes the next value, `{kind}` is
    a parameter, and `{kind:oe}` or `{kind:{}}` is one with its value. `{count:count_reducts()}`
    is an option whose job a function does in Python.

    >>> message = Message("{min_support} is past {:,}; give {kind:oe} or {header:False}", 1000)
    >>> print(message)
    min_support is past 1,000; give kind='oe' or header=False
    >>> print(message.for_command_line())
    --min-support is past 1,000; give --kind oe or --no-header
    """

    template: str
    values: tuple[Any, ...]

    def __new__(cls, template: str, *values: Any) -> Self:
        message = super().__new__(cls, "".join(_pieces(template, values, command_line=False)))
        message.template, message.values = template, values
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.template, *self.values

    @classmethod
    def joined(cls, separator: str, parts: Iterable[str | None]) -> "Message":
        """The parts that are not empty, each keeping its parameters."""
        kept = [part for part in parts if part]
        return cls(separator.join(["{}"] * len(kept)), *kept)

    @classmethod
    def naming(cls, parameter: str) -> "Message":
        """Just the name of a parameter."""
        return cls(f"{{{parameter}}}")

    @property
    def parameter(self) -> str | None:
        """The first parameter that it names."""
        own = (field for _, field, _, _ in Formatter().parse(self.template))
        inner = (value.parameter for value in self.values if isinstance(value, Message))
        return next(filter(None, own), None) or next(filter(None, inner), None)

    def for_command_line(self) -> str:
        return "".join(_pieces(self.template, self.values, command_line=True))


def for_command_line(text: str) -> str:
    return text.for_command_line() if isinstance(text, Message) else text


def _pieces(template: str, values: tuple[Any, ...], *, command_line: bool) -> Iterator[str]:
    rest = iter(values)
    for at, (literal, field, given, _) in enumerate(Formatter().parse(template)):
        yield literal
        if field:
            value = str(next(rest)) if given == "{}" else given or ""
            is_subject = at == 0 and not literal
            yield (
                _option(field, value)
                if command_line
                else _keyword(field, value, is_subject=is_subject)
            )
        elif field is not None:
            inner = next(rest)
            yield format(for_command_line(inner) if command_line else inner, given or "")


def _option(parameter: str, value: str) -> str:
    name = _OPTIONS.get(parameter, parameter).replace("_", "-")
    if value in ("", "True", "False") or value.endswith("()"):
        return f"--no-{name}" if value == "False" else f"--{name}"
    return f"--{name} {value}"


def _keyword(parameter: str, value: str, *, is_subject: bool) -> str:
    parameter = _KEYWORDS.get(parameter, parameter)
    if not value:
        return parameter if is_subject else f"{parameter}=..."
    if value.endswith("()"):
        return value
    is_literal = value in ("True", "False") or value.isdigit() or value[0] in "'\""
    return f"{parameter}={value if is_literal or value.isupper() else repr(value)}"
