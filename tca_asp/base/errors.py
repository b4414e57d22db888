"""The errors that users see, the wording that their messages share, and checks of arguments."""

import difflib
import importlib
from collections.abc import Callable, Collection, Iterable, Mapping
from enum import StrEnum
from functools import wraps
from types import ModuleType
from typing import ParamSpec, Protocol, Self, TypeVar

from tca_asp.base.message import Message

P = ParamSpec("P")
T = TypeVar("T")
_LONGEST_QUOTE = 60


class TcaError(ValueError):
    """Bad input or usage. The message is one line that names the place and the cause.

    >>> from tca_asp import find_concepts, read_context
    >>> try:
    ...     find_concepts(read_context("example:mixed"), "eo")
    ... except TcaError as error:
    ...     print(error.parameter, "|", error)
    kind | kind must be one of oe, ae, classical, merged, central, not 'eo'
    """

    @property
    def message(self) -> str:
        """The text, which is a `Message` if it names parameters."""
        return self.args[0] if self.args else ""

    @property
    def parameter(self) -> str | None:
        """The parameter that is at fault, or that would settle the matter."""
        return self.message.parameter if isinstance(self.message, Message) else None


class TooLarge(TcaError):
    """An input or a result is past a stated limit."""


class TimeLimit(TcaError):
    """Time ran out in a job whose answer has no partial form. `found` is the count so far."""

    def __init__(self, message: str = "stopped by the time limit", found: int = 0) -> None:
        super().__init__(message)
        self.found = found

    @classmethod
    def after(cls, found: int, what: str) -> "TimeLimit":
        return cls(f"stopped by the time limit after {found:,} {what}", found)


def quoted(text: str) -> str:
    """A user's text as it appears in a message: quoted, on one line and of bounded length."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "...")


def counted(number: int, noun: str) -> str:
    """`3 classes`, `1 rule`."""
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{number:,} {noun if number == 1 else plural}"


def listed(names: Collection[str], most: int = 6) -> str:
    """The first few names, and how many more there are."""
    shown = ", ".join(name for name, _ in zip(names, range(most)))
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def unknown_name(name: str, what: str, names: Iterable[str]) -> TcaError:
    """The error for a name that is not there, with the nearest ones that are."""
    folded = {known.casefold(): known for known in names}
    near = difflib.get_close_matches(name.casefold(), folded, n=2)
    near = near or [known for known in folded if known.startswith(name.casefold() + "=")][:3]
    if near:
        hint = "did you mean " + " or ".join(quoted(folded[match]) for match in near) + "?"
    else:
        hint = "there are: " + (listed([quoted(known) for known in folded.values()]) or "none")
    return TcaError(f"no {what} is named {quoted(name)}; {hint}")


def check_choice(value: str, parameter: str, choices: Collection[str]) -> None:
    if value not in choices:
        template = "{} must be one of {}, not {}"
        raise TcaError(
            Message(template, Message.naming(parameter), ", ".join(choices), quoted(str(value)))
        )


def check_natural(**values: int | None) -> None:
    for parameter, value in values.items():
        is_whole = hasattr(value, "__index__") and not isinstance(value, bool)
        if value is not None and (not is_whole or value < 0):
            template = "{} must be a whole number, 0 or more, not {}"
            raise TcaError(Message(template, Message.naming(parameter), repr(value)))


def checks_flags(function: Callable[P, T]) -> Callable[P, T]:
    """Makes a public function refuse text for a boolean parameter, since `"no"` is true."""
    flags = {name for name, kind in function.__annotations__.items() if kind in (bool, bool | None)}
    in_order = function.__code__.co_varnames

    @wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> T:
        for name, value in (*zip(in_order, arguments), *keywords.items()):
            if name in flags and isinstance(value, str):
                template = "{} must be True or False, not {}"
                raise TcaError(Message(template, Message.naming(name), quoted(value)))
        return function(*arguments, **keywords)

    return checked


def optional_module(module: str, extra: str) -> ModuleType:
    """Import a module that an extra provides, or say how to add the extra."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise TcaError(
            f"this needs the '{extra}' extra: run pip install \".[{extra}]\" in a tca_asp checkout"
        ) from None


class Choice(StrEnum):
    """Users may give a member's text, and see only that."""

    __repr__ = str.__repr__

    @classmethod
    def of(cls, value: str, parameter: str) -> Self:
        check_choice(value, parameter, list(cls))
        return cls(value)


class Taker(Protocol):
    @property
    def takes(self) -> Collection[str]: ...


def refuse_idle(
    what: str,
    options: Mapping[str, object],
    takes: Collection[str] = (),
    among: Mapping[str, Taker] | None = None,
) -> None:
    """Refuse the first option that is not None and that `what` does not take.

    A method, a criterion or a format declares the options that it `takes`. What the cells hold, and
    which engine `auto` picks, play no part. The message names those `among` its like that take it.

    >>> refuse_idle("a count", {"limit": 5, "by": None, "header": False}, takes=["limit"])
    Traceback (most recent call last):
    tca_asp.base.errors.TcaError: header=False plays no part in a count
    """
    for name, value in options.items():
        if value is not None and name not in takes:
            option = Message.naming(f"{name}:False" if value is False else name)
            takers = ", ".join(key for key, each in (among or {}).items() if name in each.takes)
            hint = f"; it goes with {takers}" if takers else ""
            raise TcaError(Message("{} plays no part in {}{}", option, what, hint))
