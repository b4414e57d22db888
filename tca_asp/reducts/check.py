"""Whether one set of columns is a reduct."""

from dataclasses import dataclass
from itertools import compress

from tca_asp.data.bits import mask_of, members
from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.exact import Number
from tca_asp.data.names import NameList, named
from tca_asp.data.results import Result
from tca_asp.reducts.criteria import preserved
from tca_asp.reducts.search import ReductSearch
from tca_asp.rough.approximation import exact_beta
from tca_asp.solvers.sat import Formula


@dataclass(frozen=True, kw_only=True, eq=False)
class ReductCheck(Result):
    """Whether a set of columns is a reduct. It is true as a condition if it is."""

    attributes: tuple[str, ...]
    preserves: bool
    changed: tuple[str, ...]
    """The objects whose approximations, or blocks, differ from those on all columns."""
    spare: tuple[str, ...]
    """The columns of which any one can go."""
    smaller: tuple[str, ...] | None
    """A reduct strictly inside the set. With `*` there can be one though no column is spare."""

    @property
    def is_reduct(self) -> bool:
        return self.preserves and self.smaller is None

    def __bool__(self) -> bool:
        return self.is_reduct


def check_reduct(
    data: Data,
    columns: NameList,
    beta: Number = 1,
    preserve: str = "upper",
    *,
    timeout: float | None = None,
) -> ReductCheck:
    """Whether some columns are a reduct, and if not, which objects change or which are spare.

    Args:
        data, beta, preserve: As for `find_reducts`.
        columns: The set to check.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from tca_asp import read_table
    >>> check_reduct(read_table("example:cars"), "P, S, X", 0.7).spare
    ('P',)
    """
    table, deadline = as_table(data), Deadline(timeout)
    chosen = mask_of(table.column_names.select(columns))
    criterion = preserved(preserve).criterion(table, exact_beta(beta), deadline)
    preserves = criterion.holds(chosen, deadline)
    changed = None if preserves else criterion.changed(chosen, deadline)
    spare, inner = 0, chosen
    if preserves:
        with Formula(criterion.width, deadline) as formula:
            search = ReductSearch(criterion, formula, deadline)
            *_, start = search.descent(chosen, list(members(chosen)), deadline)
            inner = search.prove_inside(start)
            if criterion.monotone:
                spare = chosen & ~inner
            spare |= mask_of(
                at for at in members(chosen & ~spare) if search.passes(chosen ^ 1 << at)
            )
    return ReductCheck(
        attributes=named(table.attributes, chosen),
        preserves=preserves,
        changed=() if changed is None else tuple(compress(table.objects, changed)),
        spare=named(table.attributes, spare),
        smaller=None if inner == chosen else named(table.attributes, inner),
        notes=(table.note,),
    )
