"""What a user asks reducts to keep: a named criterion, a function or an encoding, with its settings."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from tca_asp.data.context import Context, Data, as_table, checked
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, check_choice
from tca_asp.data.exact import Number, exact
from tca_asp.data.kinds import LATTICE_KINDS, Kind
from tca_asp.data.message import Message
from tca_asp.files.source import PathName
from tca_asp.reducts.criteria import CRITERIA, Preserved
from tca_asp.reducts.criterion import Criterion, Settings
from tca_asp.reducts.function import Function, SameValue
from tca_asp.reducts.published import published_criterion
from tca_asp.rough.distribution import exact_beta

if TYPE_CHECKING:
    from tca_asp.reducts.encoding import ReductEncoding


@dataclass(frozen=True)
class Definition:
    """The parameters of `find_reducts` that say what a reduct is."""

    beta: Number = 1
    preserve: str | Function | None = None
    kind: Kind | str | None = None
    epsilon: Number | None = None
    monotone: bool = False
    encoding: PathName | None = None
    published: bool = False
    timeout: float | None = None


class Goal:
    """A definition, checked, before any data is at hand.

    `undecided` says that the data is plain crosses, which can have no decision unless one is named.
    """

    def __init__(self, definition: Definition, *, undecided: bool) -> None:
        self.definition = definition
        self.settings = _settings(definition)
        self.encoding = _encoding(definition)
        preserve = definition.preserve
        if preserve is None and self.encoding is None:
            preserve = "lattice" if undecided or definition.kind else "upper"
        self.preserve = (
            getattr(preserve, "__name__", "function") if callable(preserve) else preserve
        )
        """The name of what is kept; None if the encoding alone says."""
        self._truth = self._preserved(preserve)
        self._check_settings()

    @classmethod
    def for_data(cls, data: Data, definition: Definition) -> "Goal":
        data = checked(data)
        return cls(definition, undecided=isinstance(data, Context) and data.crosses.undecided)

    @property
    def reads_table(self) -> bool:
        return self.encoding.reads_table if self.encoding else self._truth.prepared is as_table

    @property
    def is_marked(self) -> bool:
        """Whether the sets come from clauses that may be wrong, and are then tested."""
        return self.definition.published or bool(self.encoding and self.preserve)

    @property
    def described(self) -> str:
        beta, epsilon, kind = self.settings
        values = {"beta": f"{float(beta):g}", "epsilon": f"{float(epsilon):g}", "kind": kind.shown}
        return self._truth.described.format_map(values) if self._is_named else self._truth.described

    def setting(self, name: str) -> Any:
        """A setting's value, or None if it plays no part."""
        return getattr(self.settings, name) if name in self._truth.takes else None

    def prepared(self, data: Data) -> Data:
        """The data in the form that the criteria read."""
        data = self._truth.prepared(data)
        return self.encoding.prepared(data) if self.encoding else data

    def criteria(self, data: Data, deadline: Deadline) -> tuple[Criterion, Criterion]:
        """The criterion to search by, and the true one. They differ only if the sets are marked."""
        truth = self._truth.criterion(data, self.settings, deadline)
        if self.definition.published:
            return published_criterion(truth, deadline), truth
        if self.encoding and self.preserve:
            return self.encoding.criterion(data, self.settings, deadline), truth
        return truth, truth

    def notes(self, data: Data) -> list[str]:
        notes: list[str] = [data.note]
        if self.settings.beta != 1 and not self.preserve and self.setting("beta") is None:
            notes.append(
                Message("{beta} reaches an encoding only as beta_fraction/2, which is unused")
            )
        return notes

    @property
    def _is_named(self) -> bool:
        return self.preserve is not None and not callable(self.definition.preserve)

    def _preserved(self, preserve: str | Function | None) -> Preserved:
        encoding = self.encoding
        if callable(preserve):
            criterion = partial(SameValue, preserve, self.definition.monotone)
            prepared = encoding.prepared if encoding else checked
            return Preserved(f"the value of {self.preserve}", criterion, (), prepared)
        if preserve is None:
            assert encoding is not None
            takes = ("beta",) if encoding.reads_beta else ()
            return Preserved(f"the clauses of {encoding.name}", encoding.criterion, takes, checked)
        check_choice(str(preserve), "preserve", CRITERIA)
        named = CRITERIA[preserve]
        if encoding and encoding.reads_table != (named.prepared is as_table):
            forms = ["a table", "a context"] if encoding.reads_table else ["a context", "a table"]
            template = "{} reads the facts of {}, but {preserve:{}} is about {}"
            raise TcaError(Message(template, encoding.name, forms[0], preserve, forms[1]))
        return named

    def _check_settings(self) -> None:
        definition = self.definition
        given = {
            "beta": self.settings.beta != 1 and self.encoding is None,
            "epsilon": definition.epsilon is not None,
            "kind": definition.kind is not None,
        }
        for name, is_given in given.items():
            if is_given and name not in self._truth.takes:
                takers = ", ".join(key for key, each in CRITERIA.items() if name in each.takes)
                template = "{} plays no part in {}; it goes with {preserve} {}"
                raise TcaError(Message(template, Message.naming(name), self.described, takers))
        if definition.monotone and not callable(definition.preserve):
            raise TcaError(Message("{monotone} is only for a function that is given as {preserve}"))
        if definition.published and self.encoding:
            raise TcaError(Message("{published} and {encoding} each give the clauses; choose one"))


def _settings(definition: Definition) -> Settings:
    epsilon = exact(definition.epsilon or 0, Message("{epsilon}"))
    if not 0 <= epsilon <= 1:
        raise TcaError(Message("{epsilon} must be from 0 to 1, not {}", definition.epsilon))
    check_choice(definition.kind or Kind.OE, "kind", LATTICE_KINDS)
    return Settings(exact_beta(definition.beta), epsilon, Kind(definition.kind or Kind.OE))


def _encoding(definition: Definition) -> "ReductEncoding | None":
    if definition.encoding is None:
        return None
    from tca_asp.reducts.encoding import ReductEncoding  # It loads all that runs users' programs.

    return ReductEncoding(definition.encoding, definition.timeout)
