"""What a user asks reducts to keep: a named criterion, a function or an encoding, with its settings."""

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, check_choice, refuse_idle
from tca_asp.base.fractions import Number
from tca_asp.base.message import Message
from tca_asp.data.context import Context, Data, as_context, as_table, checked
from tca_asp.data.kinds import Kind
from tca_asp.data.table import DecisionTable
from tca_asp.files.source import PathName
from tca_asp.names.orders import Levels, read_levels
from tca_asp.reducts.criteria.criterion import Criterion
from tca_asp.reducts.criteria.function import Function, SameValue
from tca_asp.reducts.criteria.named import CRITERIA, SETTINGS, Preserved
from tca_asp.rough.numeric import Relation
from tca_asp.rough.three_way import Numbers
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
    relation: Relation | str | None = None
    thresholds: Numbers | None = None
    losses: Numbers | None = None
    levels: Levels | None = None
    published: bool = False
    greedy: bool = False
    timeout: float | None = None


class Goal:
    """A definition, checked, before any data is at hand.

    `undecided` says that the data has no decision, as plain crosses have none unless one is named.
    """

    def __init__(self, definition: Definition, *, undecided: bool) -> None:
        self.definition, given = definition, _given_settings(definition)
        self.program, self.encoding = _programs(definition, given)
        """The user's ASP, if any; and the same as a criterion, unless it gives concepts."""
        preserve = definition.preserve
        if preserve is None and self.encoding is None:
            preserve = "lattice" if self.program else _usual_criterion(definition, undecided)
        self.preserve = (
            getattr(preserve, "__name__", "function") if callable(preserve) else preserve
        )
        """The name of what is kept; None if an encoding says."""
        self._preserved = self._record(preserve)
        self.items, self.decides, takes = (
            self._preserved.items,
            self._preserved.decides,
            self._preserved.takes,
        )
        options = {name: own for name, own in given.items() if own != SETTINGS[name].default}
        # A kind has no default until it has chosen the criterion.
        options |= {
            "kind": definition.kind,
            "published": definition.published or None,
            "greedy": definition.greedy or None,
        }
        self.settings = {
            name: given.get(name, SETTINGS[name].default) for name in takes if name in SETTINGS
        }
        """Those that the criterion takes."""
        refuse_idle(self.described, options, takes, CRITERIA)
        self.relation: Relation | None = self.settings.get("relation")
        if self.relation and self.preserve and self.preserve not in self.relation.keeps:
            template = "under the {} relation, {preserve} must be {}"
            raise TcaError(Message(template, self.relation.name, " or ".join(self.relation.keeps)))
        self.levels = () if definition.levels is None else read_levels(definition.levels)
        if self.levels:
            others = {name: options.get(name) for name in ("relation", "published", "greedy")}
            refuse_idle(Message("a job with {levels}"), others)
            if not (self.reads_table or callable(preserve)):
                template = "{levels} needs a criterion of a table, not {}"
                raise TcaError(Message(template, self.described))

    @classmethod
    def for_data(cls, data: Data, definition: Definition) -> "Goal":
        data = checked(data)
        undecided = data.crosses.undecided if isinstance(data, Context) else not data.decisions
        goal = cls(definition, undecided=undecided)
        # A check of an encoding may give β for the sake of its rival, so this waits for data.
        if goal.encoding and not goal.encoding.reads_beta and goal.settings["beta"] != 1:
            refuse_idle("an encoding that does not read beta_fraction/2", {"beta": definition.beta})
        if goal.encoding:
            from tca_asp.rough.facts import refuse_distances

            refuse_distances(goal.relation, "an encoding, whose facts hold no distances")
        return goal

    @property
    def reads_table(self) -> bool:
        return self.encoding.reads_table if self.encoding else self._preserved.prepared is as_table

    @property
    def described(self) -> str:
        if self.program or callable(self.definition.preserve):  # Their names are the user's text.
            return self._preserved.described
        template = self._preserved.described
        for name, value in self.settings.items():
            if value != SETTINGS[name].default and f"{{{name}}}" not in template:
                template += SETTINGS[name].phrase.replace("{}", f"{{{name}}}")
        return template.format_map({name: _shown(value) for name, value in self.settings.items()})

    def prepared(self, data: Data) -> Any:
        """The data in the form that the criterion reads."""
        prepared = self._without_levels(data)
        if self.levels and not isinstance(prepared, DecisionTable):
            raise TcaError(Message("{levels} needs a table, not a context"))
        return prepared.with_levels(self.levels) if self.levels else prepared

    def _without_levels(self, data: Data) -> Any:
        if not self.decides and isinstance(data, DecisionTable):
            data = data.without_guessed_decision()
        elif not self.decides and self.reads_table and isinstance(data, Context):
            scaling = data.crosses.scaling
            sheet, choices = scaling[:2] if scaling else (data.crosses.to_sheet(), Choices())
            data = DecisionTable.from_sheet(sheet, guessing_no_decision(sheet, choices))
        prepared = self._preserved.prepared(data)
        if derived := self._preserved.derived:
            return derived(prepared, Deadline(self.definition.timeout), **self.settings)
        return self.relation.prepared(prepared) if self.relation else prepared

    def criterion(self, data: Data, deadline: Deadline) -> Criterion:
        return self._preserved.criterion(data, deadline, **self.settings)

    def notes(self, data: Data) -> list[str]:
        notes: list[str] = [data.note]
        if self.definition.monotone:
            notes.append(Message("this rests on {monotone:True}, which is tried on some sets only"))
        return notes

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
            from tca_asp.reducts.criteria.encoding import Discerning

            described = f"the clauses of {encoding.program.name}"
            criterion = partial(Discerning, encoding)
            return Preserved(
                described, criterion, encoding.takes, encoding.prepared, encoding.decides
            )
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
                partial(same_extents, query),
                ("monotone", "kind") if own.kind else ("monotone",),  # Else its parts say the kind.
                as_context,
                decides=False,
            )
        if callable(preserve):
            same = partial(SameValue, preserve)
            return Preserved(f"the value of {self.preserve}", same, ("monotone",), checked)
        check_choice(str(preserve), "preserve", CRITERIA)
        return CRITERIA[str(preserve)]


def _usual_criterion(definition: Definition, undecided: bool) -> str:
    if definition.thresholds is not None or definition.losses is not None:
        return "regions"
    if definition.relation is not None or definition.greedy:
        return "positive-region"
    return "lattice" if undecided or definition.kind else "upper"


def _given_settings(definition: Definition) -> dict[str, Any]:
    second = definition.beta
    if callable(second) or (isinstance(second, str) and second in (*CRITERIA, *Kind)):
        meant = Message.naming("kind" if second in tuple(Kind) else "preserve")
        raise TcaError(Message("the second parameter is {beta}; give this as {}", meant))
    return {
        name: setting.checked(value)
        for name, setting in SETTINGS.items()
        if (value := getattr(definition, name)) is not getattr(Definition, name)
    }


def _shown(setting: object) -> str:
    if isinstance(setting, Kind):
        return setting.shown
    return f"{float(setting):g}" if isinstance(setting, Fraction) else str(setting)


def _programs(
    definition: Definition, settings: dict[str, Any]
) -> "tuple[UserProgram | None, ReductEncoding | None]":
    if definition.encoding is None:
        if definition.const:
            raise TcaError(Message("{const} is for a program in {encoding}"))
        return None, None
    # These load all that runs users' programs, which other jobs are quicker without.
    from tca_asp.reducts.criteria.encoding import ReductEncoding, is_criterion
    from tca_asp.solvers.programs import UserProgram

    program = UserProgram.of(definition.encoding, definition.timeout, definition.const)
    if not is_criterion(program):
        return program, None
    return program, ReductEncoding(program, settings, definition.timeout)
