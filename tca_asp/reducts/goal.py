"""What a user asks reducts to keep: a named criterion, a function or an encoding, with its settings."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, check_choice, refuse_idle
from tca_asp.base.fractions import Number, exact
from tca_asp.base.message import Message
from tca_asp.data.context import Context, Data, as_context, as_table, checked
from tca_asp.data.kinds import Kind, lattice_kind
from tca_asp.data.table import DecisionTable
from tca_asp.files.source import PathName
from tca_asp.reducts.criteria.criterion import Criterion, Settings
from tca_asp.reducts.criteria.function import Function, SameValue
from tca_asp.reducts.criteria.named import CRITERIA, Preserved
from tca_asp.rough.distribution import exact_beta
from tca_asp.schema.options import Choices, guessing_no_decision
from tca_asp.solvers.program_text import Constants

if TYPE_CHECKING:
    from tca_asp.reducts.criteria.encoding import ReductEncoding
    from tca_asp.solvers.programs import UserProgram


@dataclass(frozen=True)
class Definition:
    """The parameters of `find_reducts` that say what a reduct is."""

    beta: Number = 1
    preserve: str | Function | None = None
    kind: Kind | str | None = None
    epsilon: Number | None = None
    monotone: bool = False
    encoding: PathName | None = None
    const: Constants | None = None
    published: bool = False
    timeout: float | None = None


class Goal:
    """A definition, checked, before any data is at hand.

    `undecided` says that the data has no decision, as plain crosses have none unless one is named.
    """

    def __init__(self, definition: Definition, *, undecided: bool) -> None:
        self.definition = definition
        self.settings = _settings(definition)
        self.program, self.encoding = _programs(definition)
        """The user's ASP, if any; and the same as a criterion, unless it gives concepts."""
        preserve = definition.preserve
        if preserve is None and self.encoding is None:
            preserve = "lattice" if undecided or definition.kind or self.program else "upper"
        self.preserve = (
            getattr(preserve, "__name__", "function") if callable(preserve) else preserve
        )
        """The name of what is kept; None if an encoding says."""
        self._preserved = self._record(preserve)
        self._check_settings()

    @classmethod
    def for_data(cls, data: Data, definition: Definition) -> "Goal":
        data = checked(data)
        undecided = data.crosses.undecided if isinstance(data, Context) else not data.decisions
        goal = cls(definition, undecided=undecided)
        # A check of an encoding may give β for the sake of its rival, so this waits for data.
        if goal.encoding and not goal.encoding.reads_beta and goal.settings.beta != 1:
            refuse_idle("an encoding that does not read beta_fraction/2", {"beta": definition.beta})
        return goal

    @property
    def reads_table(self) -> bool:
        return self.encoding.reads_table if self.encoding else self._preserved.prepared is as_table

    @property
    def decides(self) -> bool:
        return self._preserved.decides

    @property
    def described(self) -> str:
        beta, epsilon, kind = self.settings
        values = {"beta": f"{float(beta):g}", "epsilon": f"{float(epsilon):g}", "kind": kind.shown}
        return (
            self._preserved.described.format_map(values)
            if self._is_named
            else self._preserved.described
        )

    def setting(self, name: str) -> Any:
        """A setting's value, or None if it plays no part."""
        return getattr(self.settings, name) if name in self._preserved.takes else None

    def prepared(self, data: Data) -> Data:
        """The data in the form that the criterion reads."""
        if not self.decides and isinstance(data, DecisionTable):
            data = data.without_guessed_decision()
        elif not self.decides and self.reads_table and isinstance(data, Context):
            scaling = data.crosses.scaling
            sheet, choices = scaling[:2] if scaling else (data.crosses.to_sheet(), Choices())
            return DecisionTable.from_sheet(sheet, guessing_no_decision(sheet, choices))
        return self._preserved.prepared(data)

    def criterion(self, data: Data, deadline: Deadline) -> Criterion:
        return self._preserved.criterion(data, self.settings, deadline)

    def notes(self, data: Data) -> list[str]:
        notes: list[str] = [data.note]
        if self.definition.monotone:
            notes.append(Message("this rests on {monotone:True}, which is tried on some sets only"))
        return notes

    @property
    def _is_named(self) -> bool:
        return self.program is None and not callable(self.definition.preserve)

    def _record(self, preserve: str | Function | None) -> Preserved:
        if encoding := self.encoding:
            if preserve is not None or self.definition.published:
                raise TcaError(
                    Message(
                        "{} is a criterion itself, and takes no {preserve} or {published}; to "
                        "compare it with one, use encodings check",
                        encoding.name,
                    )
                )
            described = f"the clauses of {encoding.program.name}"
            return Preserved(described, encoding.criterion, ("beta",), encoding.prepared)
        if self.program:
            from tca_asp.concepts.query import Query
            from tca_asp.reducts.criteria.variant import same_extents

            if preserve != "lattice":
                template = (
                    "{} gives concepts, not discerns/2, so it goes only with {preserve:lattice}"
                )
                raise TcaError(Message(template, self.program.name))
            described = f"the extents of {self.program.name}"
            own = self.definition
            query = Query(encoding=own.encoding, const=own.const)
            return Preserved(
                described,
                partial(same_extents, query, own.kind, own.monotone),
                ("kind", "monotone"),
                as_context,
                decides=False,
            )
        if callable(preserve):
            criterion = partial(SameValue, preserve, self.definition.monotone)
            return Preserved(f"the value of {self.preserve}", criterion, ("monotone",), checked)
        check_choice(str(preserve), "preserve", CRITERIA)
        return CRITERIA[str(preserve)]

    def _check_settings(self) -> None:
        definition, usual = self.definition, Settings()._asdict()
        options = {name: own for name, own in self.settings._asdict().items() if own != usual[name]}
        options |= {
            "kind": definition.kind,  # It has no default until it has chosen the criterion.
            "published": definition.published or None,
            "monotone": definition.monotone or None,
        }
        refuse_idle(self.described, options, self._preserved.takes, CRITERIA)


def _settings(definition: Definition) -> Settings:
    if definition.epsilon is None and definition.beta is Definition.beta:
        return Settings(kind=lattice_kind(definition.kind))
    epsilon = exact(definition.epsilon or 0, Message("{epsilon}"))
    if not 0 <= epsilon <= 1:
        raise TcaError(Message("{epsilon} must be from 0 to 1, not {}", definition.epsilon))
    return Settings(exact_beta(definition.beta), epsilon, lattice_kind(definition.kind))


def _programs(definition: Definition) -> "tuple[UserProgram | None, ReductEncoding | None]":
    if definition.encoding is None:
        if definition.const:
            raise TcaError(Message("{const} is for a program in {encoding}"))
        return None, None
    # These load all that runs users' programs, which other jobs are quicker without.
    from tca_asp.reducts.criteria.encoding import ReductEncoding, is_criterion
    from tca_asp.solvers.programs import UserProgram

    program = UserProgram.of(definition.encoding, definition.timeout, definition.const)
    return program, ReductEncoding(program) if is_criterion(program) else None
