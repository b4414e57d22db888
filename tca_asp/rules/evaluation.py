"""How well rules classify objects that they were not learned from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, check_choice, check_natural, checks_flags
from tca_asp.base.fractions import Number
from tca_asp.base.message import Message
from tca_asp.base.results import TupleItems
from tca_asp.bits.sets import Floats, Ints
from tca_asp.data.context import Data
from tca_asp.data.table import DecisionTable
from tca_asp.rules.auto import FEW_OBJECTS, resolved
from tca_asp.rules.find import request_for, rules_by, table_note
from tca_asp.rules.folds import is_clear_gain, is_clear_lead, stratified_folds
from tca_asp.rules.lists.weights import ClassWeight
from tca_asp.rules.methods import AUTO, predicting_methods
from tca_asp.rules.prediction import predict_sheet
from tca_asp.rules.rule_set import RuleSet
from tca_asp.schema.options import Choices

_FOLDS = 10


class Fold(NamedTuple):
    accuracy: float
    rules: int
    length: float
    """The mean number of conditions in a rule."""
    tested: int


class ClassFigures(NamedTuple):
    name: str
    objects: int
    recall: float
    """The share of its objects that were given it."""
    precision: float | None
    """The share of the objects given it that have it, if any was."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Evaluation(TupleItems[Fold]):
    """One entry for each fold. `accuracy`, `rules`, `length` and `conditions` are means over them."""

    method: str
    half: bool
    seed: int
    classes: tuple[str, ...]
    confusion: tuple[tuple[int, ...], ...]
    """For each of the `classes`, how many of its tested objects were given each."""
    brier: float
    """The Brier score: the mean squared error of an object's probabilities, summed over the classes."""
    baseline_brier: float
    """That of always giving the classes' shares among the objects learned from."""
    beats_shares: bool
    """Whether `brier` is below `baseline_brier` by more than chance would make it. Fewer than 30
    tested objects cannot show that."""
    chosen_because: str | None = None
    """Why `auto` chose the method."""

    @property
    def accuracy(self) -> float:
        return fmean(fold.accuracy for fold in self)

    @property
    def rules(self) -> float:
        return fmean(fold.rules for fold in self)

    @property
    def length(self) -> float:
        return fmean(fold.length for fold in self)

    @property
    def conditions(self) -> float:
        """The total in a model."""
        return fmean(round(fold.rules * fold.length) for fold in self)

    @property
    def by_class(self) -> tuple[ClassFigures, ...]:
        """The classes that were tested."""
        counts = np.array(self.confusion)
        sums = counts.diagonal().tolist(), counts.sum(1).tolist(), counts.sum(0).tolist()
        return tuple(
            ClassFigures(name, size, right / size, right / given if given else None)
            for name, right, size, given in zip(self.classes, *sums)
            if size
        )

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes."""
        return fmean(each.recall for each in self.by_class)

    @property
    def majority(self) -> str:
        """The largest class."""
        return max(self.by_class, key=lambda each: each.objects).name

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the `majority`."""
        sizes = [each.objects for each in self.by_class]
        return max(sizes) / sum(sizes)

    @property
    def beats_baseline(self) -> bool:
        """Whether the rules lead the `baseline` by more than chance would."""
        counts, largest = np.array(self.confusion), self.classes.index(self.majority)
        both = counts[largest, largest]
        return is_clear_lead(counts.trace() - both, counts[largest].sum() - both)


@checks_flags
def evaluate(
    data: Data,
    method: str = AUTO,
    *,
    folds: int | None = None,
    half: bool = False,
    seed: int = 0,
    min_confidence: Number | None = None,
    max_premise: int | None = None,
    min_support: Number | None = None,
    max_rules: int | None = None,
    class_weight: ClassWeight | None = None,
    timeout: float | None = None,
) -> Evaluation:
    """The accuracy of rules on objects that they were not learned from, by cross-validation.

    The folds are stratified, and cuts are learned anew in each. `auto` chooses once, on the
    whole table, so that the method assessed is the one whose rules `find_rules` gives.

    Args:
        data, method, min_confidence, max_premise, min_support, max_rules, class_weight: As for
            `find_rules`.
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
    bounds = (min_confidence, max_premise, min_support, max_rules, class_weight)
    request = request_for(data, method, Deadline(timeout), *bounds)
    table, deadline = request.table, request.deadline
    splits = _splits(table.labels, folds, half, seed)
    method, request, why = resolved(method, request)
    done: list[Fold] = []
    confusion = np.zeros((len(table.classes),) * 2, int)
    errors: list[Floats] = []
    with suppress(TimeLimit):
        for training, testing in splits:
            with deadline.stage(f"fold {len(done) + 1} of {len(splits)}"):
                rules = rules_by(method, request.on_rows(training))
                answers, chances = _held_out(rules, table, testing, deadline)
            truth = table.labels[testing]
            shares = np.bincount(table.labels[training], minlength=len(confusion)) / len(training)
            # Rules without conditions are the baseline, but for rounding that could seem a lead.
            rivals = chances if rules.size else shares, shares
            errors.append(np.array([_squared_errors(each, truth) for each in rivals]))
            np.add.at(confusion, (truth, answers), 1)
            accuracy = float(np.mean(answers == truth))
            done.append(Fold(accuracy, len(rules), rules.mean_length, len(testing)))
    if not done:
        raise TimeLimit("stopped by the time limit before the first fold was done")
    own, of_shares = np.hstack(errors)
    return Evaluation(
        items=tuple(done),
        method=method,
        half=half,
        seed=seed,
        classes=tuple(table.classes),
        confusion=tuple(map(tuple, confusion.tolist())),
        brier=float(own.mean()),
        baseline_brier=float(of_shares.mean()),
        beats_shares=len(own) >= FEW_OBJECTS and is_clear_gain(of_shares - own),
        chosen_because=why,
        notes=(table_note(method, table),),
        stopped=None if len(done) == len(splits) else "timeout",
    )


def _held_out(
    rules: RuleSet, table: DecisionTable, rows: Ints, deadline: Deadline
) -> tuple[Ints, Floats]:
    """The classes and probabilities that rules give some rows, which are read as new ones are."""
    if not rules.complete:
        raise TimeLimit
    labels = {name: label for label, name in enumerate(table.classes)}
    answers = predict_sheet(rules, table.sheet.take(rows), Choices(), deadline)
    chances = np.zeros((len(rows), len(labels)))
    chances[:, [labels[name] for name in answers.classes]] = [a.probabilities for a in answers]
    return np.array([labels[answer.decision] for answer in answers], int), chances


def _squared_errors(chances: Floats, truth: Ints) -> Floats:
    errors: Floats = ((chances - (truth[:, None] == np.arange(chances.shape[-1]))) ** 2).sum(axis=1)
    return errors


def _splits(labels: Ints, folds: int | None, half: bool, seed: int) -> Sequence[tuple[Ints, Ints]]:
    """The rows to learn from and those to test on."""
    size = len(labels)
    count = min(_FOLDS, size) if folds is None else folds
    if size < 2:
        raise TcaError("an evaluation needs at least two objects")
    if half and folds is not None:
        raise TcaError(Message("give {half:True} or {folds}, not both"))
    if not 2 <= count <= size:
        template = "{folds} must be from 2 to the number of objects ({:,}), not {}"
        raise TcaError(Message(template, size, count))
    everyone = np.arange(size)
    if half:
        return [(np.sort(np.random.default_rng(seed).permutation(everyone)[: size // 2]), everyone)]
    parts = stratified_folds(labels, count, seed)
    return [(everyone[parts != part], everyone[parts == part]) for part in range(count)]
