"""The values that a user gives to a program's constants."""

import re
from collections.abc import Mapping

from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.message import Message
from tca_asp.data.names import assignments
from tca_asp.data.quoting import in_quotes
from tca_asp.solvers.program_text import Part, parse_program

Constants = str | Mapping[str, int | str]
"""Text such as `k=2, who=frog`, or the values by name."""

_IDENTIFIER = re.compile(r"_*[a-z][\w']*", re.ASCII)
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def overriding(constants: Constants, parts: list[Part]) -> list[Part]:
    """A part that sets the constants, whatever values the other parts give them."""
    code = "\n".join(part.code for part in parts)
    words, lines = _words(parts), []
    for name, value in _by_name(constants).items():
        if name not in words or not _IDENTIFIER.fullmatch(name):
            raise TcaError(Message("{const}: the program has no constant {}", quoted(str(name))))
        is_name = re.search(rf'#const\s+{re.escape(name)}\s*=\s*"', code) is not None
        lines.append(f"#const {name} = {_term(name, str(value), is_name)}. [override]")
    return parse_program(Message.naming("const"), "\n".join(lines), set())


def those_in(constants: Constants, parts: list[Part]) -> Constants:
    """The constants that a program has."""
    words = _words(parts)
    return {name: value for name, value in _by_name(constants).items() if name in words}


def _by_name(constants: Constants) -> Mapping[str, int | str]:
    return dict(assignments(constants, "const")) if isinstance(constants, str) else constants


def _words(parts: list[Part]) -> set[str]:
    return {word for part in parts for word in re.findall(r"[\w']+", _STRING.sub("", part.code))}


def _term(name: str, value: str, is_name: bool) -> str:
    """A value is a string if the program's own is one, or if it can be nothing else."""
    if _STRING.fullmatch(value):
        return value
    if not is_name and (re.fullmatch(r"-?[0-9]+", value) or _IDENTIFIER.fullmatch(value)):
        return value
    if not is_name and re.fullmatch(r"[-+.,/0-9]*|True|False", value):
        template = "{const}: {} must be a whole number, since clingo has no others, not {}"
        raise TcaError(Message(template, name, quoted(value)))
    return in_quotes(value).replace("\n", "\\n")
