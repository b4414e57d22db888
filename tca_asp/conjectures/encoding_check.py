"""Compares an encoding with a definition on small cases."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tca_asp import reference
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, check_natural, refuse_idle
from tca_asp.base.fractions import Number
from tca_asp.base.message import Message
from tca_asp.base.results import Result
from tca_asp.concepts.find import find_concepts
from tca_asp.concepts.packing import CentralIntent, Side
from tca_asp.concepts.sides import Shape, shape_of
from tca_asp.conjectures.counterexample import find_counterexample
from tca_asp.conjectures.stages import Cells, Stage, context_stages, table_stages
from tca_asp.data.context import Context, Data
from tca_asp.data.kinds import Kind
from tca_asp.files.source import PathName
from tca_asp.names.names import Signed, named
from tca_asp.names.parts import Parts
from tca_asp.reducts.criteria.encoding import (
    OPTION_CONSTANTS,
    RuledOut,
    constant_options,
    is_criterion,
)
from tca_asp.reducts.criteria.function import Function, NothingToKeep
from tca_asp.reducts.goal import Definition, Goal
from tca_asp.reducts.search import all_reducts
from tca_asp.rough.facts import refuse_distances
from tca_asp.rough.numeric import Dominance, Relation
from tca_asp.rough.three_way import Numbers
from tca_asp.schema.options import given
from tca_asp.solvers.program_text import Constants, those_in
from tca_asp.solvers.programs import UserProgram

_CONSISTENCY_DECISIONS = 3
_NEED_A_PARTITION = ("gini", "entropy")
_ALIKE = "tables that differ only in the order of rows and columns"


@dataclass(frozen=True, kw_only=True, eq=False)
class EncodingCheck(Result):
    """It is true as a condition if no difference was found."""

    of_reducts: bool
    """Whether the answers are reducts; else they are concepts."""
    against: str
    """What the encoding was compared with, in words."""
    other: str | None
    """The other encoding, if it was one."""
    tried: int
    covered: tuple[str, ...]
    """The sorts of cases on all of which the two agree."""
    ruled_out: int = 0
    """The number of those cases that were not tried, since an encoding has no answer set on them."""
    alike: str | None = None
    """For tables: which of them counted as the same, so that only one was tried."""
    counterexample: Data | None = None
    """A context or a table on which they differ, from which no object or column can go."""
    smallest: bool = False
    """Whether it is proven that no such case has fewer cells."""
    missing: tuple[Any, ...] = ()
    """The right answers that the encoding does not give there."""
    extra: tuple[Any, ...] = ()

    def __bool__(self) -> bool:
        return self.counterexample is None


class _Comparison(NamedTuple):
    against: str
    stages: Iterable[Stage]
    answers: Callable[[Any], tuple[set[Any], set[Any]]]
    """The encoding's answers on a case, and the right ones."""
    alike: str | None = None


def check_encoding(
    path: PathName,
    kind: Kind | str | None = None,
    *,
    other: PathName | None = None,
    const: Constants | None = None,
    preserve: str | Function | None = None,
    beta: Number = 1,
    epsilon: Number | None = None,
    relation: Relation | str | None = None,
    thresholds: Numbers | None = None,
    losses: Numbers | None = None,
    cells: str = "all",
    trials: int = 200,
    seed: int = 0,
    timeout: float | None = None,
) -> EncodingCheck:
    """Whether an encoding gives the right answers, and if not, a small case where it does not.

    An encoding of concepts is compared with the stock ones. One that derives `discerns/2` is
    compared with the reducts by a definition. All very small cases are tried, and then random ones:
    first those without gaps, then those with `*` or unknown cells, and then those with lost cells.
    Tables are ordered under a relation, or if an encoding reads ranks.

    Args:
        path: The encoding's file, or its text.
        kind: The stock concepts to compare with; by default those with its predicates.
        other: Another encoding to compare with, in place of either.
        const: Values for the constants of `path`, and for those that `other` has too.
        preserve, beta, epsilon, relation, thresholds, losses: The definition of a reduct, as for
            `find_reducts`, with `kind`.
        cells: `known` for only cases without gaps, `dont-care` for none with lost cells, or `all`.
        trials, seed: How many random cases of each sort to try, and what seeds them.
        timeout: The seconds after which `TimeLimit` is raised.

    >>> from pathlib import Path
    >>> from tca_asp import stock_encoding
    >>> _ = Path("mine.lp").write_text(stock_encoding("classical"), "utf-8")
    >>> bool(check_encoding("mine.lp", trials=5))
    True
    """
    check_natural(trials=trials, seed=seed)
    deadline, allowed = Deadline(timeout), Cells.of(cells, "cells")
    program = UserProgram.of(path, timeout, const)
    of_reducts = is_criterion(program)
    own = given(Definition, {**locals(), "encoding": path})
    rival = None
    if other is not None:
        second = UserProgram.of(other, timeout, None)
        if preserve is not None:
            raise TcaError(Message("give another encoding or {preserve}, not both"))
        if is_criterion(second) != of_reducts:
            raise TcaError("one of the encodings gives clauses, and the other concepts")
        rival = replace(own, encoding=other, const=those_in(const or {}, second.parts))
    if of_reducts:
        comparison = _of_reducts(
            own, constant_options(program), rival, allowed, trials, seed, deadline
        )
    elif preserve is not None:
        raise TcaError(Message("{preserve} is for an encoding that derives discerns/2"))
    else:
        of_tables = {"relation": relation, "thresholds": thresholds, "losses": losses}
        refuse_idle("a check of concepts", of_tables)
        comparison = _of_concepts(own, rival, allowed, trials, seed, deadline)
    return _compared(comparison, deadline, of_reducts=of_reducts, other=rival and second.name)


def _compared(comparison: _Comparison, deadline: Deadline, **about: Any) -> EncodingCheck:
    skipped: list[type[Exception] | None] = []

    def agree(case: Data) -> bool:
        skipped.append(None)
        try:
            theirs, right = comparison.answers(case)
        except (NothingToKeep, RuledOut) as reason:  # One side has no reducts to compare with.
            skipped[-1] = type(reason)
            return True
        return theirs == right

    tried, ruled_out, covered = 0, 0, []
    for cases, is_exhaustive in (
        each for stage in comparison.stages for each in zip(stage, (True, False))
    ):
        trial = find_counterexample(agree, cases, shrink=True, timeout=deadline.remaining)
        compared = skipped[: trial.tried].count(None)
        tried += compared
        ruled_out += skipped[: trial.tried].count(RuledOut)
        skipped.clear()
        if trial.counterexample is not None and trial.complete:
            theirs, right = comparison.answers(trial.counterexample)
            missing, extra = (tuple(sorted(part)) for part in (right - theirs, theirs - right))
            about |= {"counterexample": trial.counterexample, "missing": missing, "extra": extra}
            about["smallest"] = is_exhaustive
            break
        if not trial.complete:
            raise TimeLimit.after(tried, "cases")
        covered += [trial.covered] if compared else []
    if ruled_out and not tried:
        raise TcaError(
            "the encoding has no answer set on any case, so its constraints rule out all"
        )
    if not tried:
        raise TcaError(Message("{preserve} is False for all the columns of every case"))
    return EncodingCheck(
        against=comparison.against,
        alike=comparison.alike,
        tried=tried,
        ruled_out=ruled_out,
        covered=tuple(covered),
        **about,
    )


def _of_reducts(
    definition: Definition,
    taken: list[str],
    rival: Definition | None,
    cells: Cells,
    trials: int,
    seed: int,
    deadline: Deadline,
) -> _Comparison:
    naming = definition.preserve, definition.relation, definition.thresholds, definition.losses
    if rival is None and all(each is None for each in naming):
        raise TcaError(
            Message("name the definition to check these clauses against, with {preserve}")
        )
    unread: dict[str, Any] = dict.fromkeys({"preserve", "epsilon", *OPTION_CONSTANTS} - {*taken})
    own = Goal(replace(definition, **unread), undecided=False)
    assert own.encoding is not None
    # An encoding may use settings, though a function cannot be told them.
    untold: dict[str, Any] = {"beta": 1, **dict.fromkeys(["relation", *taken])}
    is_function = callable(definition.preserve)
    told = replace(definition, **untold) if is_function else definition
    goal = Goal(rival or replace(told, encoding=None, const=None), undecided=False)
    if rival or is_function:
        refuse_distances(own.relation, "a check against a function or an encoding")
    if isinstance(own.relation, Dominance):
        turned = {"lower_is_better": own.relation.lower_is_better or None}
        refuse_idle("a check, which tries every order of the values", turned)
    if not is_function and own.reads_table != goal.reads_table:
        forms = ["a table", "a context"] if own.reads_table else ["a context", "a table"]
        template = "{} reads the facts of {}, but {} is about {}"
        raise TcaError(Message(template, own.encoding.name, forms[0], goal.described, forms[1]))

    def answers(data: Data) -> tuple[set[Any], set[Any]]:
        data = own.prepared(data) if is_function else goal.prepared(data)
        names = goal.items(data).names
        theirs, right = (
            {
                named(names, reduct)
                for reduct in all_reducts(each.criterion(data, deadline), deadline)
            }
            for each in (own, goal)
        )
        return theirs, right

    if definition.preserve in _NEED_A_PARTITION:
        cells = Cells.KNOWN
    elif own.relation and cells is Cells.ALL:  # It reads no cell as lost.
        cells = Cells.DONT_CARE
    alike = None
    if own.reads_table:
        ordered = any(
            each.relation or (each.encoding and each.encoding.reads_ranks) for each in (own, goal)
        )
        stages = table_stages(cells, trials, seed, ordered=ordered)
        alike = _ALIKE if ordered else f"{_ALIKE}, or in the names of values and classes"
    else:
        decided = goal.preserve == "consistency" or own.encoding.needs_decisions
        stages = context_stages(cells, _CONSISTENCY_DECISIONS if decided else 0, trials, seed)
    return _Comparison(f"the reducts for {goal.described}", stages, answers, alike)


def _of_concepts(
    own: Definition,
    rival: Definition | None,
    cells: Cells,
    trials: int,
    seed: int,
    deadline: Deadline,
) -> _Comparison:
    def shape(definition: Definition) -> Shape:
        program = UserProgram.of(str(definition.encoding), deadline.remaining, definition.const)
        return shape_of(program, Kind.of(definition.kind, "kind") if definition.kind else None)

    shapes = [shape(each) for each in (own, rival) if each]
    kind, by_name = shapes[0].kind, set(shapes[0].parts) == set(shapes[-1].parts)
    if rival is None and kind is None:
        raise TcaError(
            "no stock kind has this encoding's parts; name another encoding to compare with"
        )

    def concepts(definition: Definition, context: Context) -> set[Any]:
        found = find_concepts(
            context,
            definition.kind,
            encoding=definition.encoding,
            const=definition.const,
            timeout=deadline.remaining,
        )
        if not found.complete:
            raise TimeLimit
        return {tuple(_sorted(side) if by_name else side for side in each) for each in found}

    def answers(context: Context) -> tuple[set[Any], set[Any]]:
        if rival is None:
            return concepts(own, context), _stock_concepts(context, Kind(str(kind)))
        return concepts(own, context), concepts(rival, context)

    against = f"the concepts of {shapes[-1].source}" if rival else f"the stock {kind} concepts"
    return _Comparison(
        against, context_stages(cells, int(kind is Kind.CENTRAL), trials, seed), answers
    )


def _sorted(side: Side) -> Side:
    """Parts of the same names are compared by those, in whatever order they are shown."""
    return Parts(dict(sorted(side._asdict().items()))) if isinstance(side, Parts) else side


def _stock_concepts(context: Context, kind: Kind) -> set[Any]:
    rows = np.where(context.unknown, np.array(None), context.has).tolist()
    defined = reference.Context(rows, context.shape[1], np.flatnonzero(context.decisions).tolist())
    return {_named(context, kind, *pair) for pair in defined.concepts(kind)}


def _named(context: Context, kind: Kind, extent: Any, intent: Any) -> tuple[Any, ...]:
    def side(names: tuple[str, ...], positions: Any) -> Side:
        if isinstance(positions, tuple):
            return Signed(*(tuple(names[at] for at in sorted(part)) for part in positions))
        return tuple(names[at] for at in sorted(positions))

    if kind is Kind.CENTRAL:
        names = [context.attributes[at] for at in sorted(intent)]
        return side(context.objects, extent), CentralIntent(tuple(names[:-1]), tuple(names[-1:]))
    return side(context.objects, extent), side(context.attributes, intent)
