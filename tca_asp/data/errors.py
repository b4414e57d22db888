"""The errors that users see, and the wording that their messages share."""

import difflib
import importlib
from collections.abc import Collection, Iterable
from types import ModuleType


class TcaError(ValueError):
    """Bad input or usage. The message is one line that names the place and the cause."""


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
    return repr(text if len(text) <= 60 else text[:57] + "...")


def counted(number: int, noun: str) -> str:
    """`3 classes`, `1 rule`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")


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


def check_choice(value: str, what: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise TcaError(f"{what} must be one of {', '.join(choices)}, not {quoted(str(value))}")


def check_keywords(given: Iterable[str], accepted: type) -> None:
    for keyword in set(given) - accepted.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {keyword!r}")


def check_natural(**values: int | None) -> None:
    for name, value in values.items():
        if value is not None and (not hasattr(value, "__index__") or value < 0):
            raise TcaError(f"{name} must be a whole number, 0 or more, not {value!r}")


def optional_module(module: str, extra: str) -> ModuleType:
    """Import a module that an extra provides, or say how to add the extra."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise TcaError(
            f"this needs the '{extra}' extra: run pip install \".[{extra}]\" in a tca_asp checkout"
        ) from None
