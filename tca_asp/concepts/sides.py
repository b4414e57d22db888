"""The parts of a concept: those of a stock kind, or those that a user's encoding shows."""

from dataclasses import dataclass

from tca_asp.base.errors import TcaError
from tca_asp.base.message import Message
from tca_asp.data.kinds import Kind
from tca_asp.names.statements import Names
from tca_asp.solvers.facts import fact_sorts
from tca_asp.solvers.name_check import sorts_of
from tca_asp.solvers.plain_data import Fault
from tca_asp.solvers.programs import UserProgram

_OBJECTS, _ATTRIBUTES = Names((), "object"), Names((), "attribute")


@dataclass(frozen=True)
class Shape:
    """The predicates over objects that make an answer's extent, and those over attributes."""

    kind: Kind | None
    """The stock kind that has these parts, if one has."""
    extent_parts: tuple[str, ...]
    intent_parts: tuple[str, ...]
    source: str | None = None
    """The name of the encoding, unless it is a stock one."""

    @classmethod
    def of_kind(cls, kind: Kind, source: str | None = None) -> "Shape":
        return cls(kind, kind.extent_parts, kind.intent_parts, source)

    @property
    def parts(self) -> tuple[str, ...]:
        return *self.extent_parts, *self.intent_parts

    @property
    def ordering_parts(self) -> tuple[str, ...]:
        """Those that give the support and the order: `extent`, which is then first, or else all."""
        return ("extent",) if "extent" in self.extent_parts else self.extent_parts

    def check_has_extent(self) -> None:
        if not self.extent_parts:
            raise TcaError(f"this needs extents, but {self.source} shows no predicate over objects")


def shape_of(encoding: UserProgram, kind: Kind | None) -> Shape:
    """The parts that an encoding shows. If a stock kind has them all, or it shows none, that kind's."""
    outline, source = encoding.outline, encoding.name
    derived = {name for name, arity in outline.derived if arity == 1}
    if kind is not None:
        return _of_given_kind(kind, derived, encoding)
    if outline.shown_terms:
        name, line = next(iter(outline.shown_terms.items()))
        with encoding.placing():
            raise Fault(
                f"a part is a predicate: give {name}(X) by a rule, and #show {name}/1", line
            )
    sorts = sorts_of(outline, fact_sorts(_OBJECTS, _ATTRIBUTES))
    shown = [name for name in outline.shown if len(sorts(name)) == 1]
    candidates = [Kind.MERGED, Kind.OE, Kind.AE, Kind.CLASSICAL]
    if "decision" in outline.predicates:
        candidates.insert(0, Kind.CENTRAL)

    def fits(shape: Shape) -> bool:
        misplaced = [name for name in shape.extent_parts if sorts(name) == {_ATTRIBUTES}]
        misplaced += [name for name in shape.intent_parts if sorts(name) == {_OBJECTS}]
        return set(shown) <= set(shape.parts) <= derived and not misplaced

    fitting = list(filter(fits, (Shape.of_kind(each, source) for each in candidates)))
    exact = [shape for shape in fitting if set(shape.parts) == set(outline.shown)]
    if fitting:
        return (exact or fitting)[0]
    if not outline.shown:
        raise TcaError(
            Message(
                "{}: it shows no part of a concept; derive extent/1 and intent/1, or #show unary "
                "predicates of your own",
                encoding.parts[0].name,
            )
        )
    if unsorted := [name for name in outline.shown if name not in shown]:
        raise _unsorted(encoding, unsorted[0])
    of_objects = (name for name in shown if sorts(name) == {_OBJECTS})
    extent = tuple(sorted(of_objects, key=lambda name: name != "extent"))
    return Shape(None, extent, tuple(name for name in shown if name not in extent), source)


def _of_given_kind(kind: Kind, derived: set[str], encoding: UserProgram) -> Shape:
    shape = Shape.of_kind(kind, encoding.name)
    if absent := [name for name in shape.parts if name not in derived]:
        template = "{}: no rule gives {}/1; an encoding of kind {} answers with {} (see {kind})"
        name = encoding.parts[0].name
        raise TcaError(Message(template, name, absent[0], kind, ", ".join(shape.parts)))
    return shape


def _unsorted(encoding: UserProgram, predicate: str) -> TcaError:
    template = (
        "{}: a part that is shown holds either objects or attributes; say which for {}/1, by "
        "object(X) or attribute(X) in the rules that give it"
    )
    return TcaError(Message(template, encoding.parts[0].name, predicate))
