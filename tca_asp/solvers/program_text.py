"""Reads users' ASP: its includes, its constants, and the slips that are lost once clingo has parsed it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.message import Message
from tca_asp.files.reading import naming
from tca_asp.files.source import PathName, Source, read_bytes
from tca_asp.names.names import assignments, in_quotes
from tca_asp.solvers.plain_data import INTEGERS, TOO_LARGE

_STRING = r'"(?:[^"\\\n\0]|\\["\\n])*"'
_LONG_NUMBER = r"(?<![\w'])(?:0x[0-9A-Fa-f]{8,}|0o[0-7]{11,}|0b[01]{32,}|[1-9][0-9]{9,})"
_LEXEME = re.compile(
    rf"(?P<string>{_STRING})|(?P<number>-?{_LONG_NUMBER})|%\*|%[^\n]*|(?P<bad>[^\t\n -~]|\")"
)
_IN_COMMENT = re.compile(r"%\*|\*%|%[^\n]*")
_INCLUDE = re.compile(rf"{_STRING}|(?P<include>#include)(?:\s*(?P<path>{_STRING})\s*\.)?")
_LONGEST_INTEGER = 100


@dataclass(frozen=True)
class Part:
    """One file or text, with its comments blanked out and its lines where they were."""

    name: str
    code: str

    def error(self, position: int, message: str) -> TcaError:
        line = self.code.count("\n", 0, position) + 1
        return TcaError(Message("{}:{}: {}", self.name, line, message))


def _is_program_text(given: PathName) -> bool:
    """Whether this is ASP itself: no path has a line break or `:-`, or ends as a statement does."""
    return isinstance(given, str) and bool(re.search(r"\n|:-|[^./\\]\.\s*$", given))


def read_encoding(encoding: PathName, seen: set[Path]) -> list[Part]:
    """What a user gives as `encoding`: a file, or the text itself."""
    if _is_program_text(encoding):
        return parse_program(Message.naming("encoding"), str(encoding), seen)
    return read_program(encoding, seen)


def read_program(path: PathName, seen: set[Path]) -> list[Part]:
    """A file and those that it includes. Files in `seen` are not read twice."""
    if (resolved := Path(path).resolve()) in seen:
        return []
    seen.add(resolved)
    with naming(path):
        text = Source(read_bytes(path, limits.PROGRAM_BYTES)).text()
    return parse_program(str(path), text, seen, Path(path).parent)


def parse_program(name: str, text: str, seen: set[Path], folder: Path = Path()) -> list[Part]:
    part = _checked(Part(name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))))
    included: list[Part] = []

    def include(found: re.Match[str]) -> str:
        if not found["include"]:
            return found[0]
        if not found["path"]:
            raise part.error(found.start(), '#include takes a "path" in quotes, and a full stop')
        try:
            included.extend(read_program(folder / _string_value(found["path"]), seen))
        except TcaError as error:
            raise part.error(found.start(), error.message) from None
        return _blanked(found[0])

    code = _INCLUDE.sub(include, part.code)
    if code.strip() and not code.rstrip().endswith((".", "]")):
        raise part.error(len(code.rstrip()), "syntax error, the last rule needs a full stop")
    return [Part(name, code), *included]


def _string_value(term: str) -> str:
    return re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), term[1:-1])


def _blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _checked(part: Part) -> Part:
    """The part without comments. clingo would wrap a long number, and abort on a foreign letter."""
    text, pieces, position = part.code, [], 0
    while found := _LEXEME.search(text, position):
        end, number = found.end(), found["number"]
        if found["bad"] == '"':
            raise part.error(end, 'a string is left open, or has an escape other than \\" \\\\ \\n')
        if found["bad"] and not found["bad"].isspace():
            raise part.error(end, f'{quoted(found["bad"])} can stand only inside "straight quotes"')
        if number and int(number[:_LONGEST_INTEGER], 0) not in INTEGERS:
            shown = number[:_LONGEST_INTEGER]
            raise part.error(end, f"{shown} {TOO_LARGE}")
        depth = int(found[0] == "%*")
        while depth:
            if not (mark := _IN_COMMENT.search(text, end)):
                raise part.error(found.start(), "a %* comment is never closed")
            depth += {"%*": 1, "*%": -1}.get(mark[0], 0)
            end = mark.end()
        kept = found["string"] or number or _blanked(text[found.start() : end])
        pieces += [text[position : found.start()], kept]
        position = end
    return Part(part.name, "".join([*pieces, text[position:]]))


Constants = str | Mapping[str, int | str]
"""Text such as `k=2, who=frog`, or the values by name."""

_IDENTIFIER = re.compile(r"_*[a-z][\w']*", re.ASCII)
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')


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
    return {word for part in parts for word in re.findall(r"[\w']+", _QUOTED.sub("", part.code))}


def _term(name: str, value: str, is_name: bool) -> str:
    """A value is a string if the program's own is one, or if it can be nothing else."""
    if _QUOTED.fullmatch(value):
        return value
    if not is_name and (re.fullmatch(r"-?[0-9]+", value) or _IDENTIFIER.fullmatch(value)):
        return value
    if not is_name and re.fullmatch(r"[-+.,/0-9]*|True|False", value):
        template = "{const}: {} must be a whole number, since clingo has no others, not {}"
        raise TcaError(Message(template, name, quoted(value)))
    return in_quotes(value).replace("\n", "\\n")
