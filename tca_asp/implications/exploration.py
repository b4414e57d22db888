"""Attribute exploration: an expert accepts each implication that holds so far, or refutes it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from tca_asp.base import limits
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TooLarge, checks_flags, counted, quoted
from tca_asp.base.message import Message
from tca_asp.base.results import Result
from tca_asp.bits.sets import mask_of, members
from tca_asp.data.context import Context, Data, Literals, as_context
from tca_asp.data.scaling import scale_columns
from tca_asp.implications.basis import find_basis
from tca_asp.implications.check import Implication
from tca_asp.implications.knowledge import Knowledge
from tca_asp.implications.logic import Pair, halves, row_literals
from tca_asp.implications.questions import classical_questions, mixed_questions
from tca_asp.names.names import Signed, handles, named
from tca_asp.schema.columns import Column
from tca_asp.solvers.sat import Formula

UNFINISHED = "unfinished"
_MOST_ATTRIBUTES = 1_000
"""There is a question for nearly every two of them."""

Expert = Callable[[Implication], tuple[str, Literals] | None]
Background = str | Iterable[str | Implication]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Exploration(Result):
    """All that an exploration has found. Give it to `explore` to go on."""

    context: Context
    """The objects that were given, and then the counterexamples."""
    implications: tuple[Implication, ...] = ()
    """Those accepted, in their order. When classical, also those that the background settled."""
    background: tuple[Implication, ...] = ()
    """What was never in question: the user's implications, and those of a table's scaling."""
    classical: bool = False
    added: int = 0
    """How many of the objects are counterexamples."""

    @property
    def given(self) -> Context:
        """The context that it started from."""
        return self.context.take(range(len(self.context) - self.added))

    def __repr__(self) -> str:
        found = counted(len(self.implications), "implication"), counted(len(self.context), "object")
        return f"<Exploration: {', '.join(found)}{'' if self.complete else ', incomplete'}>"


class StopExploring(Exception):
    """An expert raises this to end `explore`, which then returns an incomplete result."""


class RefusedAnswer(TcaError):
    """An expert's answer cannot be right. `exploration` has the work before it."""

    exploration: Exploration


@checks_flags
def explore(
    context: Data | Exploration,
    expert: Expert,
    classical: bool = False,
    *,
    background: Background = (),
    on_answer: Callable[[Exploration], object] | None = None,
) -> Exploration:
    """Ask an expert about implications until their models are exactly the rows.

    No question follows from the earlier answers by propositional logic, or has a known
    counterexample.

    Args:
        context: A context without unknown cells, which may have no objects; a table to scale; or
            an earlier result, to resume it in its own mode.
        expert: Takes an `Implication`. Returns None to accept it, or a counterexample's name and
            the attributes that it has. It may raise `StopExploring`. A wrong answer raises
            `RefusedAnswer`, whose `exploration` can be resumed.
        classical: Ganter's exploration, without negation. It ends with the Duquenne-Guigues basis.
        background: Implications that are known to hold, such as `a, not b -> c`.
        on_answer: Gets the result so far after every answer, for instance to save it.

    >>> from tca_asp import Context
    >>> def expert(question):
    ...     return ("two", ["even", "prime"]) if "prime" in question.conclusion.negative else None
    >>> found = explore(Context([[1, 0], [0, 1]], ["four", "three"], ["even", "prime"]), expert)
    >>> found.context.objects, str(found.implications[0])
    (('four', 'three', 'two'), 'not even -> prime')
    """
    with exploring(starting_point(context, classical), background) as explorer:
        while (question := explorer.question()) is not None:
            try:
                answer = expert(question)
            except StopExploring:
                break
            try:
                explorer.answer(answer)
            except TcaError as error:
                refusal = RefusedAnswer(error.message)
                refusal.exploration = explorer.result()
                raise refusal from None
            if on_answer is not None:
                on_answer(explorer.result())
        return explorer.result()


def starting_point(data: Data | Exploration, classical: bool) -> Exploration:
    """An exploration in which nothing is answered yet, or the earlier one."""
    if isinstance(data, Exploration):
        if classical and not data.classical:
            raise TcaError(
                Message("this exploration began with negation, so it cannot take {classical:True}")
            )
        return data
    context = as_context(data)
    if context.shape[1] > _MOST_ATTRIBUTES:
        template = "exploring {:,} attributes is past the limit of {:,}; choose some with {only}"
        raise TooLarge(Message(template, context.shape[1], _MOST_ATTRIBUTES))
    if unknown := int(context.count_unknown().sum()):
        template = "exploration needs every cell: fill in the {}, or give {missing:value}"
        raise TcaError(Message(template, counted(unknown, "unknown cell")))
    return Exploration(
        context=context,
        background=tuple(scale_implications(data)),
        classical=classical,
        notes=(context.note,),
        stopped=UNFINISHED,
    )


@contextmanager
def exploring(start: Exploration, background: Background = ()) -> Iterator["Explorer"]:
    with Formula(start.context.shape[1] + 1, Deadline()) as formula:
        yield Explorer(start, Knowledge(start.context.has, formula), background)


class Explorer:
    """An exploration in progress: take a `question`, and then `answer` it."""

    def __init__(self, start: Exploration, known: Knowledge, background: Background) -> None:
        self._start, self._known = start, known
        self._objects = list(start.context.objects)
        self._attributes = handles(start.context.attributes)
        more = [background] if isinstance(background, str) else background
        self._background = list(dict.fromkeys(map(self._assume, [*start.background, *more])))
        self._accepted = [self._assume(each) for each in start.implications]
        self._questions = (
            classical_questions(known, self._accepted)
            if start.classical
            else mixed_questions(known)
        )
        self._open: Pair | None = None
        self._finished = False

    def question(self) -> Implication | None:
        """The question that awaits an answer; None when all is settled."""
        if self._open is None:
            self._open = next(self._questions, None)
            self._finished = self._open is None
        return None if self._open is None else self._implication(self._open)

    def answer(self, answer: tuple[str, Literals] | None) -> None:
        """Accept the question, or add a counterexample. A refused answer changes nothing."""
        assert self._open is not None
        if answer is None:
            self._accept(*self._open)
        elif isinstance(answer, tuple | list) and len(answer) == 2:
            self._refute(self._open, str(answer[0]), self._row(answer[1]))
        else:
            raise TcaError(
                "an expert returns None to accept, or a name and the attributes that it has, "
                f"not {answer!r:.60}"
            )
        self._open = None

    def result(self) -> Exploration:
        before = self._start.context
        has = self._known.rows.matrix[:, : self._known.count]
        return replace(
            self._start,
            context=Context.from_flags(
                self._objects, before.attributes, has, decisions=before.decisions
            ),
            implications=tuple(map(self._implication, self._accepted)),
            background=tuple(map(self._implication, self._background)),
            added=self._start.added + len(self._objects) - len(before),
            stopped=None if self._finished else UNFINISHED,
        )

    def _assume(self, implication: str | Implication) -> Pair:
        """Take an implication as true, unless an object refutes it."""
        names = self._start.context.attribute_names
        if isinstance(implication, str):
            sides = names.implication(implication)
        elif isinstance(implication, Implication):
            sides = [names.signed(implication.premise), names.signed(implication.conclusion)]
        else:
            raise TcaError(f"expected an implication such as 'a -> b', not {implication!r:.60}")
        premise, conclusion = (self._literals(*side) for side in sides)
        rows = self._known.rows
        if failing := rows.extent(premise) & ~rows.extent(conclusion):
            culprit = self._objects[next(members(failing))]
            raise TcaError(f"the object {quoted(culprit)} refutes {implication}")
        self._known.add_implication(premise, conclusion)
        return premise, conclusion

    def _accept(self, premise: int, conclusion: int) -> None:
        if self._start.classical:  # The basis also has what the background spared the expert.
            conclusion, _ = halves(self._known.closure(premise) & ~premise, self._known.count)
        self._accepted.append((premise, conclusion))
        self._known.add_implication(premise, conclusion)

    def _refute(self, question: Pair, name: str, row: int) -> None:
        if not name.strip():
            raise TcaError("a counterexample needs a name")
        limits.check_names([name])
        premise, conclusion = question
        if unmet := premise & ~row:
            raise TcaError(
                f"{quoted(name)} is no counterexample: it fails the premise on {self._signed(unmet)}"
            )
        if not conclusion & ~row:
            raise TcaError(f"{quoted(name)} is no counterexample: it meets the whole conclusion")
        for source, pairs in (("background", self._background), ("accepted", self._accepted)):
            for left, right in pairs:
                if not left & ~row and right & ~row:
                    broken = self._implication((left, right & ~row))
                    raise TcaError(f"{quoted(name)} contradicts the {source} implication {broken}")
        self._known.add_row(row)
        self._objects.append(name)

    def _row(self, attributes: Literals) -> int:
        """The literals of an object, which lacks whatever it is not said to have."""
        names = self._start.context.attribute_names
        if isinstance(attributes, str | Signed) and attributes not in self._attributes:
            has, lacks = names.signed(attributes)
        else:
            has, lacks = names.select(attributes), []
        if both := named(self._attributes, mask_of(has) & mask_of(lacks)):
            raise TcaError(f"an object cannot both have and lack {quoted(both[0])}")
        return row_literals(mask_of(has), self._known.count)

    def _literals(self, positive: list[int], negative: list[int]) -> int:
        return mask_of(positive) | mask_of(negative) << self._known.count

    def _signed(self, literals: int) -> Signed:
        positive, negative = halves(literals, self._known.count)
        return Signed(named(self._attributes, positive), named(self._attributes, negative))

    def _implication(self, pair: Pair) -> Implication:
        premise, conclusion = pair
        support = self._known.rows.extent(premise).bit_count()
        return Implication(self._signed(premise), self._signed(conclusion), support)


def scale_implications(data: Data) -> Iterator[Implication]:
    """What a scaling says, whatever the rows: each column has exactly one of its values."""
    context = as_context(data)
    if not isinstance(data, Context):
        columns, scale = [*data.conditions, *data.decisions], None
    elif (scaling := context.crosses.scaling) is not None:
        columns = [*scaling.settled.conditions, *scaling.settled.decisions]
        scale = scaling.choices.scale
    else:
        return
    attributes = list(zip(handles(context.attributes), context.columns))
    for column in columns:
        names = [name for name, source in attributes if source == column.name]
        if len(names) > 1:  # A lone attribute may be had or lacked, whichever the rows show.
            schema = column.resolved("value").schema
            size = len(schema.values)
            each_value = Column(schema, np.arange(size))
            has = scale_columns([each_value], size, scale or "nominal", lost_lacks=False).has
            yield from find_basis(Context.from_flags(None, names, has), compact=True)
