"""What a user says that a reduct is."""

from dataclasses import dataclass

from tca_asp.data.exact import Number
from tca_asp.data.kinds import Kind
from tca_asp.files.source import PathName
from tca_asp.reducts.function import Function
from tca_asp.solvers.constants import Constants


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
