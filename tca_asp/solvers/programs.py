"""Users' ASP text, checked before clingo sees it, since some mistakes would end the process."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tca_asp.data import limits
from tca_asp.data.errors import TcaError, quoted
from tca_asp.data.message import Message
from tca_asp.data.names import Names
from tca_asp.files.reading import naming
from tca_asp.files.source import PathName, Source, read_bytes

LARGEST_NUMBER = 1 << 30
"""clingo's integers wrap at 32 bits, so any larger bound is given as this."""
STRING = r'"(?:[^"\\\n\0]|\\["\\n])*"'
_LEXEME = re.compile(rf"(?P<string>{STRING})|%\*|%[^\n]*|(?P<bad>[^\t\n -~]|\")")
_IN_COMMENT = re.compile(r"%\*|\*%|%[^\n]*")
_INCLUDE = re.compile(rf"{STRING}|#include\s*(?P<path>{STRING})\s*\.")
_REFUSED = re.compile(
    r"#script|#theory|#project|#include|#program(?!\s+base\s*\.)|@\s*[a-z_][\w']*\s*\("
)
_STATEMENT = re.compile(r"(?:[^.]|\.\.)+")
_ATOM = re.compile(r"(?<![\w'#])(_*[a-z][\w']*)\s*\(")
_CONSTANT = re.compile(
    r"(?P<before>[<>]=?|[(=]|)\s*(?<![\w'#])(?P<name>[a-z][\w']*+)(?!\s*\()(?=\s*(?P<after>[)=!<>])?)"
)
_DEEPEST, _MOST_OPERATORS, _MOST_POOLED = 100, 2_000, 1_000_000


@dataclass(frozen=True)
class Part:
    """One file or `--where` text, with its comments blanked out and its lines where they were."""

    name: str
    code: str

    @property
    def skeleton(self) -> str:
        """The code with the inside of its strings blanked out too."""
        return re.sub(STRING, lambda found: '"' + " " * (len(found[0]) - 2) + '"', self.code)

    def error(self, position: int, message: str) -> TcaError:
        return TcaError(
            Message("{}:{}: {}", self.name, self.code.count("\n", 0, position) + 1, message)
        )


def read_program(path: PathName, seen: set[Path]) -> list[Part]:
    """A file and those that it includes. Files in `seen` are not read twice."""
    if (resolved := Path(path).resolve()) in seen:
        return []
    seen.add(resolved)
    with naming(path):
        text = Source(read_bytes(path, limits.PROGRAM_BYTES)).text()
    return parse_program(str(path), text, seen, Path(path).parent)


def parse_program(name: str, text: str, seen: set[Path], folder: Path = Path()) -> list[Part]:
    part = _without_comments(Part(name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))))
    included: list[Part] = []

    def include(found: re.Match[str]) -> str:
        if not found["path"]:
            return found[0]
        try:
            included.extend(read_program(folder / string_value(found["path"]), seen))
        except TcaError as error:
            raise part.error(found.start(), error.message) from None
        return _blanked(found[0])

    part = Part(name, _INCLUDE.sub(include, part.code))
    _check_structure(part)
    return [part, *included]


def string_value(term: str) -> str:
    return re.sub(r"\\(.)", lambda escape: escape[1].replace("n", "\n"), term[1:-1])


def _blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _without_comments(part: Part) -> Part:
    text, pieces, position = part.code, [], 0
    while found := _LEXEME.search(text, position):
        end = found.end()
        if found["bad"] == '"':
            raise part.error(end, 'a string is left open, or has an escape other than \\" \\\\ \\n')
        if found["bad"] and not found["bad"].isspace():
            raise part.error(end, f'{quoted(found["bad"])} can stand only inside "straight quotes"')
        depth = int(found[0] == "%*")
        while depth:
            if not (mark := _IN_COMMENT.search(text, end)):
                raise part.error(found.start(), "a %* comment is never closed")
            depth += {"%*": 1, "*%": -1}.get(mark[0], 0)
            end = mark.end()
        pieces += [
            text[position : found.start()],
            found["string"] or _blanked(text[found.start() : end]),
        ]
        position = end
    return Part(part.name, "".join([*pieces, text[position:]]))


def _check_structure(part: Part) -> None:
    skeleton = part.skeleton
    if found := _REFUSED.search(skeleton):
        raise part.error(found.start(), f"{found[0].rstrip('( ')} is not available here")
    for statement in _STATEMENT.finditer(skeleton):
        # clingo recurses over terms and multiplies pools out before any limit of ours applies.
        pools, product, deepest = [1], 1, 0
        for mark in re.findall(r"[();]", statement[0]):
            if mark == "(":
                pools.append(1)
            elif mark == ";":
                pools[-1] += 1
            elif len(pools) > 1:
                product = min(product * pools.pop(), _MOST_POOLED + 1)
            deepest = max(deepest, len(pools))
        operators = len(re.findall(r"[-+*/\\^&?~|]|\.\.", statement[0]))
        if deepest > _DEEPEST or operators > _MOST_OPERATORS or product > _MOST_POOLED:
            raise part.error(statement.end(), "this statement is too deeply nested or too large")
    if skeleton.strip() and not skeleton.rstrip().endswith((".", "]")):
        raise part.error(len(skeleton.rstrip()), "syntax error, the last rule needs a full stop")


class UserProgram:
    """The parts of a user's program as one text, in which a line number tells the part."""

    def __init__(self, parts: list[Part]) -> None:
        self.parts = parts
        self.text = "\n".join(part.code for part in parts)
        self.skeleton = "\n".join(part.skeleton for part in parts)
        self._starts = [1]
        for part in parts:
            self._starts.append(self._starts[-1] + part.code.count("\n") + 1)

    def place(self, line: int) -> str:
        """`file:line` for a line of the whole text."""
        at = min(bisect_right(self._starts, line), len(self.parts)) - 1
        return Message("{}:{}", self.parts[at].name, line - self._starts[at] + 1)

    @property
    def optimises(self) -> bool:
        return bool(re.search(r"#m(?:in|ax)imi[sz]e|:~", self.skeleton))

    def may_define(self, predicates: Collection[str]) -> bool:
        """Whether a rule's head mentions one of these predicates."""
        for statement in _STATEMENT.findall(re.sub(r"\[[^\]]*\]", "", self.skeleton)):
            head = re.split(r":[-~]", statement)[0].strip()
            if head.startswith("#program"):
                return True
            directive = head.startswith(("#m", "#show", "#const", "#defined", "#heuristic"))
            if not directive and not predicates_of(head).isdisjoint(predicates):
                return True
        return False

    def check_names(self, arguments: Mapping[str, list[Names]], anywhere: Names) -> None:
        """Every string must be a name, and of the right sort in a predicate of `arguments`."""
        constants = set(re.findall(r"#const\s+([\w']+)", self.skeleton))
        for part in self.parts:
            for position, term, sort in _arguments(part, arguments):
                if term.startswith('"'):
                    names, name = sort or anywhere, string_value(term)
                    if not names.has_handle(name):
                        raise part.error(position, names.not_found(name).message)
                elif sort and term not in constants:
                    raise part.error(position, f'names are strings: write "{term}", not {term}')
            # clingo compares any constant with anything, so a slip would go unnoticed.
            for found in _CONSTANT.finditer(part.skeleton):
                term, before, after = found["name"], found["before"], found["after"] or ""
                if term in constants or term == "not":
                    continue
                if anywhere.has_handle(term) and (before in ("(", "=") or after in (")", "=", "!")):
                    raise part.error(found.end(), f'names are strings: write "{term}", not {term}')
                if {"<", ">"} & {before[:1], after}:
                    raise part.error(
                        found.end(), f"{term} is compared, but no #const gives its value"
                    )


@dataclass(frozen=True)
class Program:
    own: str
    """The text that we wrote or ship."""
    atoms: Sequence[str]
    """An answer is the set of these ground atoms that are true."""
    user: UserProgram | None = None
    separable: bool = False
    """The user's rules only build on our own, so they can be grounded afterwards."""
    most_rules: int = 0
    """How many ground rules may arise while the user's text is grounded."""


def predicates_of(code: str) -> set[str]:
    return set(_ATOM.findall(code))


def _arguments(
    part: Part, arguments: Mapping[str, list[Names]]
) -> Iterator[tuple[int, str, Names | None]]:
    """Each string and each plain constant, with the sort of name that its place calls for."""
    token = rf"{STRING}|(?:[\w']+\s*)?\(|[),;]|[\w']+"
    open_atoms: list[tuple[str, int]] = [("", 0)]
    for found in re.finditer(token, part.code):
        text, (predicate, index) = found[0], open_atoms[-1]
        if text.endswith("("):
            open_atoms.append((text[:-1].strip(), 0))
        elif text == ")":
            open_atoms = open_atoms[:-1] or [("", 0)]
        elif text in ",;":
            open_atoms[-1] = (predicate, index + 1 if text == "," else 0)
        elif not text[0].isupper() and text[0] != "_":
            sorts = arguments.get(predicate, [])
            yield found.start(), text, sorts[index] if index < len(sorts) else None
