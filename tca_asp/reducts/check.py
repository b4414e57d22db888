"""Whether one set of columns is a reduct."""

from dataclasses import dataclass
from itertools import compress

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import checks_flags
from tca_asp.base.fractions import Number
from tca_asp.base.results import Result
from tca_asp.bits.sets import mask_of, members
from tca_asp.data.context import Data
from tca_asp.data.kinds import Kind
from tca_asp.files.source import PathName
from tca_asp.names.names import NameList, named
from tca_asp.names.orders import Levels
from tca_asp.reducts.criteria.function import Function
from tca_asp.reducts.goal import Definition, Goal
from tca_asp.reducts.levels import chains_of
from tca_asp.reducts.search import ReductSearch
from tca_asp.rough.numeric import Relation
from tca_asp.rough.three_way import Numbers
from tca_asp.schema.options import given
from tca_asp.solvers.program_text import Constants
from tca_asp.solvers.sat import Formula


@dataclass(frozen=True, kw_only=True, eq=False)
class ReductCheck(Result):
    """Whether a set of columns is a reduct. It is true as a condition if it is."""

    attributes: tuple[str, ...]
    preserves: bool
    changed: tuple[str, ...]
    """The objects on which the set fails, for a criterion that is about each object."""
    lacking: tuple[str, ...]
    """If more columns never hurt: some of which the set needs at least one."""
    spare: tuple[str, ...]
    """The columns of which any one can go."""
    smaller: tuple[str, ...] | None
    """A reduct inside the set, or coarser. With `*` or levels, there can be one though none is spare."""

    @property
    def is_reduct(self) -> bool:
        return self.preserves and self.smaller is None

    def __bool__(self) -> bool:
        return self.is_reduct


@checks_flags
def check_reduct(
    data: Data,
    columns: NameList,
    beta: Number = 1,
    preserve: str | Function | None = None,
    *,
    kind: Kind | str | None = None,
    epsilon: Number | None = None,
    relation: Relation | str | None = None,
    thresholds: Numbers | None = None,
    losses: Numbers | None = None,
    levels: Levels | None = None,
    monotone: bool = False,
    encoding: PathName | None = None,
    const: Constants | None = None,
    timeout: float | None = None,
) -> ReductCheck:
    """Whether some columns are a reduct, and if not, which objects change or which are spare.

    Args:
        data, beta, preserve, kind, epsilon, monotone, encoding, const: As for `find_reducts`.
        relation, thresholds, losses, levels: Likewise.
        columns: The set to check.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from tca_asp import read_table
    >>> check_reduct(read_table("example:cars"), "P, S, X", 0.7).spare
    ('P',)
    """
    deadline, goal = Deadline(timeout), Goal.for_data(data, given(Definition, locals()))
    prepared = goal.prepared(data)
    names, chains = goal.items(prepared), chains_of(prepared, goal.levels)
    chosen = mask_of(names.select(columns))
    criterion, tested = goal.criterion(prepared, deadline), chains.with_coarser(chosen)
    preserves = criterion.holds(tested, deadline)
    changed = None if preserves else criterion.changed(tested, deadline)
    spare, inner, lacking = 0, chosen, 0
    if not preserves and criterion.monotone:
        clauses = (some_of for some_of, _ in criterion.objections(tested, deadline))
        lacking = chains.with_finer(min(clauses, key=int.bit_count))
    if preserves:
        with Formula(criterion.width, deadline, chains) as formula:
            search = ReductSearch(criterion, formula, deadline)
            *_, start = search.descent(chosen, list(members(chosen)), deadline)
            inner = search.prove_inside(start)
            if criterion.monotone:
                spare = chosen & ~chains.with_finer(inner)
            spare |= mask_of(
                at for at in members(chosen & ~spare) if search.passes(chosen ^ 1 << at)
            )
    return ReductCheck(
        attributes=named(names.names, chosen),
        preserves=preserves,
        changed=() if changed is None else tuple(compress(prepared.objects, changed)),
        lacking=named(names.names, lacking),
        spare=named(names.names, spare),
        smaller=None if inner == chosen else named(names.names, inner),
        notes=tuple(goal.notes(prepared)),
    )
