"""Contexts as ASP facts."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import compress

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TooLarge
from tca_asp.bits.sets import Flags
from tca_asp.data.context import Context
from tca_asp.names.names import handles
from tca_asp.names.statements import Names
from tca_asp.solvers.plain_data import Signature

CONTEXT_INPUTS = frozenset(
    {("object", 1), ("attribute", 1), ("decision", 1), ("has", 2), ("unknown", 2), ("lacks", 2)}
)
LACKS = (
    "lacks(Object, Attribute) :- object(Object), attribute(Attribute),\n"
    "    not has(Object, Attribute), not unknown(Object, Attribute).\n"
)


class Facts:
    """The term of each object and attribute, and the facts about them."""

    def __init__(self, context: Context) -> None:
        check_ground_cells(context.has.size)
        self.context = context
        self.objects = terms(context.objects)
        self.attributes = terms(context.attributes)

    def text(
        self,
        objects: Flags | None = None,
        attributes: Flags | None = None,
        *,
        lacks: bool = True,
        pooled: bool = False,
    ) -> str:
        """The facts about some objects and attributes; by default all.

        They ground faster without an unused `lacks/2`, and parse faster `pooled`.
        """
        context = self.context
        rows, columns = (
            np.arange(count) if kept is None else np.flatnonzero(kept)
            for kept, count in zip((objects, attributes), context.shape)
        )
        firsts, seconds = [self.objects[at] for at in rows], [self.attributes[at] for at in columns]

        def pairs(predicate: str, cells: Flags) -> Iterator[str]:
            for term, row in zip(firsts, cells[rows][:, columns].tolist()):
                had = list(compress(seconds, row))
                for second in [f"({';'.join(had)})"] if pooled and had else had:
                    yield f"{predicate}({term},{second}).\n"

        return "".join(
            [
                declared(CONTEXT_INPUTS) + "\n",
                *(f"object({term}).\n" for term in firsts),
                *(f"attribute({term}).\n" for term in seconds),
                *(f"decision({term}).\n" for term in compress(seconds, context.decisions[columns])),
                *pairs("has", context.has),
                *pairs("unknown", context.unknown),
                LACKS if lacks else "",
            ]
        )


def check_ground_cells(cells: int) -> None:
    if cells > limits.GROUND_CELLS:
        raise TooLarge(
            f"the data has {cells:,} cells, past the solver's limit of {limits.GROUND_CELLS:,}; use "
            "fewer rows or columns, or a query that the kernel engine can answer"
        )


def declared(predicates: Iterable[Signature]) -> str:
    """Tells clingo that these may have no fact."""
    return " ".join(f"#defined {name}/{arity}." for name, arity in sorted(predicates))


def terms(names: Sequence[str]) -> list[str]:
    from tca_asp.solvers.asp import string_term

    # clingo would end a string at a NUL, and so merge different names.
    return [string_term(name) for name in handles([name.replace("\0", "␀") for name in names])]


def fact_sorts(objects: Names, attributes: Names) -> dict[str, list[Names | None]]:
    """The sort of name that each argument of the facts takes."""
    sorts: dict[str, list[Names | None]] = {"object": [objects]}
    sorts |= {name: [attributes] for name in ("attribute", "decision")}
    return sorts | {name: [objects, attributes] for name in ("has", "lacks", "unknown")}
