"""A number for each of some names, such as the costs of columns or the weights of classes."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from tca_asp.base.errors import TcaError, quoted
from tca_asp.base.fractions import Number, exact
from tca_asp.base.message import Message
from tca_asp.names.names import assignments
from tca_asp.names.statements import Names


def amounts(names: Names, given: Mapping[Any, Number] | str, parameter: str) -> list[Fraction]:
    """The amount of each name, from a mapping or from text. One that is not given has 1.

    >>> list(map(str, amounts(Names(["a", "b"], "column"), "b=0.5", "cost")))
    ['1', '1/2']
    """
    noun = parameter.replace("_", " ")
    if not isinstance(given, str) and not hasattr(given, "items"):
        template = "{} must be a mapping from {} names to their {}s"
        raise TcaError(Message(template, Message.naming(parameter), names.what, noun))
    found = [Fraction(1)] * len(names.names)
    for name, amount in assignments(given, parameter) if isinstance(given, str) else given.items():
        what = f"the {noun} of {quoted(str(name))}"
        at, value = names.find(str(name)), exact(amount, what)
        if value < 0:
            raise TcaError(f"{what} must be 0 or more, not {amount}")
        found[at] = value
    return found
