"""Contexts as ASP facts."""

from collections.abc import Iterator
from itertools import compress

import numpy as np

from tca_asp.data import limits
from tca_asp.data.bits import Flags
from tca_asp.data.context import Context
from tca_asp.data.errors import TooLarge
from tca_asp.data.names import handles

INPUTS = (
    "#defined object/1. #defined attribute/1. #defined decision/1.\n"
    "#defined has/2. #defined unknown/2.\n"
)
LACKS = (
    "lacks(Object, Attribute) :- object(Object), attribute(Attribute),\n"
    "    not has(Object, Attribute), not unknown(Object, Attribute).\n"
)


class Facts:
    """The term of each object and attribute, and the facts about them."""

    def __init__(self, context: Context) -> None:
        cells = context.has.size
        if cells > limits.GROUND_CELLS:
            raise TooLarge(
                f"the context has {cells:,} cells, past the solver's limit of "
                f"{limits.GROUND_CELLS:,}; use fewer rows or columns, or a query that the "
                "kernel engine can answer"
            )
        self.context = context
        self.objects = _terms(context.objects)
        self.attributes = _terms(context.attributes)

    def text(self, *, lacks: bool = True, pooled: bool = False) -> str:
        """The facts. They ground faster without an unused `lacks/2`, and parse faster `pooled`."""
        decisions = np.flatnonzero(self.context.decisions)
        return "".join(
            [
                INPUTS,
                *(f"object({term}).\n" for term in self.objects),
                *(f"attribute({term}).\n" for term in self.attributes),
                *(f"decision({self.attributes[at]}).\n" for at in decisions),
                *self._pairs("has", self.context.has, pooled),
                *self._pairs("unknown", self.context.unknown, pooled),
                LACKS if lacks else "",
            ]
        )

    def _pairs(self, predicate: str, cells: Flags, pooled: bool) -> Iterator[str]:
        for term, row in zip(self.objects, cells.tolist()):
            attributes = list(compress(self.attributes, row))
            for second in [f"({';'.join(attributes)})"] if pooled and attributes else attributes:
                yield f"{predicate}({term},{second}).\n"


def _terms(names: tuple[str, ...]) -> list[str]:
    from tca_asp.solvers.asp import string_term

    # clingo would end a string at a NUL, and so merge different names.
    return [string_term(name) for name in handles([name.replace("\0", "␀") for name in names])]
