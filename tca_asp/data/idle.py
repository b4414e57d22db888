"""Refuses an option that can have no effect.

A method, a criterion or a format declares the options that it `takes`, and any other is refused
unless it restates its default. What the cells hold, and which engine `auto` picks, play no part.
"""

from collections.abc import Collection, Mapping
from typing import Protocol

from tca_asp.data.errors import TcaError
from tca_asp.data.message import Message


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

    The message names those `among` its like that do take it.

    >>> refuse_idle("a count", {"limit": 5, "by": None, "header": False}, takes=["limit"])
    Traceback (most recent call last):
    tca_asp.data.errors.TcaError: header=False plays no part in a count
    """
    for name, value in options.items():
        if value is not None and name not in takes:
            option = Message.naming(f"{name}:False" if value is False else name)
            takers = ", ".join(key for key, each in (among or {}).items() if name in each.takes)
            hint = f"; it goes with {takers}" if takers else ""
            raise TcaError(Message("{} plays no part in {}{}", option, what, hint))
