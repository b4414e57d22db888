"""How well rules classify objects that they were not learned from."""

from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tca_asp.data.bits import Ints
from tca_asp.data.context import Data, as_table
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, TimeLimit, check_choice, check_natural
from tca_asp.data.exact import Number
from tca_asp.data.message import Message
from tca_asp.data.options import Choices
from tca_asp.data.results import TupleItems
from tca_asp.rules.find import find_rules
from tca_asp.rules.methods import predicting_methods
from tca_asp.rules.prediction import predict_sheet

_FOLDS = 10


class Fold(NamedTuple):
    accuracy: float
    rules: int
    length: float
    """The mean number of conditions in a rule."""
    tested: int


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Evaluation(TupleItems[Fold]):
    """One entry for each fold. `accuracy`, `rules` and `length` are means over them."""

    method: str
    half: bool
    seed: int

    @property
    def accuracy(self) -> float:
        return fmean(fold.accuracy for fold in self)

    @property
    def rules(self) -> float:
        return fmean(fold.rules for fold in self)

    @property
    def length(self) -> float:
        return fmean(fold.length for fold in self)


def evaluate(
    data: Data,
    method: str = "fewest",
    *,
    folds: int | None = None,
    half: bool = False,
    seed: int = 0,
    min_confidence: Number | None = None,
    timeout: float | None = None,
) -> Evaluation:
    """The accuracy of rules on objects that they were not learned from, by cross-validation.

    The folds are stratified, and cuts are learned anew in each.

    Args:
        data, method, min_confidence: As for `find_rules`.
        folds: The number of folds; by default 10.
        half: Give the recognition rate instead: learn on a random half, classify the whole table.
        seed: Seeds the split.
        timeout: Stop after so many seconds, with the folds that are done.

    >>> from tca_asp import read_table
    >>> len(evaluate(read_table("example:weather"), folds=7))
    7
    """
    check_choice(method, "method", predicting_methods())
    check_natural(folds=folds, seed=seed)
    table, deadline = as_table(data), Deadline(timeout)
    count = min(_FOLDS, len(table)) if folds is None else folds
    if len(table) < 2:
        raise TcaError("an evaluation needs at least two objects")
    if half and folds is not None:
        raise TcaError(Message("give {half:True} or {folds}, not both"))
    if not 2 <= count <= len(table):
        raise TcaError(
            Message(
                "{folds} must be from 2 to the number of objects ({:,}), not {}", len(table), count
            )
        )
    everyone = np.arange(len(table))
    if half:
        learned = np.sort(np.random.default_rng(seed).permutation(everyone)[: len(table) // 2])
        splits = [(learned, everyone)]
    else:
        parts = stratified_folds(table.labels, count, seed)
        splits = [(everyone[parts != part], everyone[parts == part]) for part in range(count)]
    done: list[Fold] = []
    with suppress(TimeLimit):
        for training, testing in splits:
            with deadline.stage(f"fold {len(done) + 1} of {len(splits)}"):
                known = table.take(training)
                rules = find_rules(
                    known, method, min_confidence=min_confidence, timeout=deadline.remaining
                )
                if not rules.complete:
                    break
                answers = predict_sheet(rules, table.sheet.take(testing), Choices(), deadline)
            right = (
                answer.decision == table.classes[label]
                for answer, label in zip(answers, table.labels[testing])
            )
            done.append(Fold(fmean(right), len(rules), rules.mean_length, len(testing)))
    if not done:
        raise TimeLimit("stopped by the time limit before the first fold was done")
    return Evaluation(
        items=tuple(done),
        method=method,
        half=half,
        seed=seed,
        notes=(table.note,),
        stopped=None if len(done) == len(splits) else "timeout",
    )


def stratified_folds(labels: Ints, count: int, seed: int) -> Ints:
    """Each row's fold: every class is shuffled and dealt out in turn."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    parts = np.empty(len(labels), int)
    parts[shuffled[labels[shuffled].argsort(kind="stable")]] = np.arange(len(labels)) % count
    return parts
