"""Applying a rule set to new data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from tca_asp.data.bits import Floats, chunks
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, counted, listed
from tca_asp.data.frames import to_sheet
from tca_asp.data.message import Message
from tca_asp.data.new_rows import UNSEEN, NewCells, NewRows
from tca_asp.data.options import Choices, given
from tca_asp.data.results import TupleItems
from tca_asp.data.schema import MISSING, STAR
from tca_asp.data.settling import names_of_new_rows
from tca_asp.data.sheet import Sheet
from tca_asp.data.table import DecisionTable
from tca_asp.files.reading import Parsing, naming, read_file
from tca_asp.rules.methods import method_named, predicting_methods
from tca_asp.rules.rule_set import Rule, RuleSet

_SMOOTHING = 0.5
_STEEPNESS = 20
"""A rule that does not match votes with the share of its conditions met, to this power."""


class Prediction(NamedTuple):
    object: str
    decision: str
    basis: str
    """`match`, `conflict` (matching rules disagree), `nearest` (none matches) or `majority`."""
    rule: Rule | None
    number: int | None
    """The rule's number in its set, from 1."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Predictions(TupleItems[Prediction]):
    """One entry for each row, in the rows' order."""


def predict(
    rules: RuleSet,
    data: Any,
    *,
    id: str | None = None,
    missing: str | None = None,
    na: Sequence[str] | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    input_format: str | None = None,
    header: bool | None = None,
    skip: int | None = None,
    delimiter: str | None = None,
    charset: str | None = None,
    sheet: str | None = None,
) -> Predictions:
    """A class for each row, with the rule behind it.

    Matching rules vote with their support. If none matches, every rule votes, with a weight that
    falls steeply with the conditions it misses. A class's votes are multiplied by how likely the
    row's values are in it. If no condition of any rule holds, the answer is the largest class.
    A category that the rules never saw meets no condition; a number counts as the nearest.

    Args:
        rules: Rules that name classes, from `find_rules` or `load_rules`.
        data: A file, frame, mapping or table, which needs only the rules' columns.
        id, missing, na, decimal, dates, input_format, header, skip, delimiter, charset, sheet: As
            for `read_table`. By default cells are read as those of the rules' own table were.

    >>> from tca_asp import find_rules, read_table
    >>> rules = find_rules(read_table("example:cars"))
    >>> predict(rules, {"X": ["high"], "S": ["compact"]})[0].decision
    'poor'
    """
    parsing, choices = given(Parsing, locals()), given(Choices, locals())
    if not method_named(rules.method).predicts:
        others = ", ".join(predicting_methods())
        raise TcaError(
            Message("rules by {method:{}} name no classes; use {}", rules.method, others)
        )
    if not rules.class_sizes:
        raise TcaError("these rules were learned from no objects")
    if isinstance(data, str | PathLike | bytes) or hasattr(data, "read"):
        with naming(data):
            opened = read_file(data, parsing, choices, to_classify=True)
            return predict_sheet(rules, opened.sheet, opened.choices, Deadline())
    cells = data.sheet if isinstance(data, DecisionTable) else to_sheet(data)
    return predict_sheet(rules, cells, choices, Deadline())


def predict_sheet(
    rules: RuleSet, sheet: Sheet, choices: Choices, deadline: Deadline
) -> Predictions:
    """`predict` for cells that are already read. It raises `TimeLimit` at the deadline."""
    rows = NewRows(sheet, choices)
    reading = choices.missing or rules.missing
    columns = []
    for schema in rules.schema:
        cells = rows.read(schema)
        if reading != "lost":
            cells.codes[cells.codes == MISSING] = len(schema.values) if reading == "value" else STAR
        columns.append(cells)
    named = dict(zip((schema.name for schema in rules.schema), columns))
    notes = ["; ".join(filter(None, [sheet.origin, counted(sheet.size, "object")]))]
    if unseen := [name for name, cells in named.items() if (cells.codes == UNSEEN).any()]:
        notes.append(f"values that the rules never saw meet no condition, in {listed(unseen)}")
    if rounded := [name for name, cells in named.items() if cells.rounded.any()]:
        notes.append(f"numbers that the rules never saw count as the nearest, in {listed(rounded)}")
    if not rules.complete:
        notes.append("the rule set is incomplete")
    objects = names_of_new_rows(sheet, choices, list(map(rows.position, named)))
    return Predictions(items=tuple(_decide(rules, objects, named, deadline)), notes=tuple(notes))


def _decide(
    rules: RuleSet, objects: Sequence[str], cells: dict[str, NewCells], deadline: Deadline
) -> Iterable[Prediction]:
    codes = [column.codes for column in cells.values()]
    classes, largest = (
        list(rules.class_sizes),
        max(rules.class_sizes, key=rules.class_sizes.__getitem__),
    )
    likelihoods = [_log_likelihoods(rules.value_counts[name], len(classes)) for name in cells]
    ranks = {name: at for at, name in enumerate(classes)}
    conditions = {
        each: at
        for at, each in enumerate(dict.fromkeys(each for rule in rules for each in rule.conditions))
    }
    values = {column.name: column.values for column in rules.schema}
    meets = np.zeros((len(objects), len(conditions)), bool)
    for condition, at in conditions.items():
        meets[:, at] = condition.met(cells[condition.column].codes, values[condition.column])
    premises = np.zeros((len(conditions), len(rules)), np.float32)
    for at, rule in enumerate(rules):
        deadline.check()
        premises[[conditions[each] for each in rule.conditions], at] = 1
    lengths = premises.sum(axis=0)
    strengths = np.array([rule.support * rule.confidence for rule in rules])
    labels = np.array([ranks[rule.decision or ""] for rule in rules], int)
    concludes = labels[:, None] == np.arange(len(classes))
    for part in chunks(len(objects), len(rules)):
        deadline.check()
        met = meets[part].astype(np.float32) @ premises
        matches = met == lengths
        matched = matches.any(axis=1)
        weights = np.where(matched[:, None], matches, _nearness(met, lengths)) * strengths
        votes = weights @ concludes
        scores = np.log(votes, out=np.full(votes.shape, -np.inf), where=votes > 0)
        for table, column in zip(likelihoods, codes):
            scores += table[column[part]]
        winners = scores.argmax(axis=1)
        behind = np.where(labels == winners[:, None], weights, 0)
        for row, winner, is_match, tally, own in zip(
            range(len(objects))[part], winners, matched, votes, behind
        ):
            name = objects[row]
            if not own.any():
                yield Prediction(name, largest, "majority", None, None)
                continue
            number = int(own.argmax())
            rule = rules.items[number]
            if not is_match or any(cells[each.column].rounded[row] for each in rule.conditions):
                basis = "nearest"
            else:
                basis = "conflict" if np.count_nonzero(tally) > 1 else "match"
            yield Prediction(name, classes[winner], basis, rule, number + 1)


def _log_likelihoods(value_counts: Sequence[Sequence[int]], classes: int) -> Floats:
    """By code and class, smoothed. The codes that are no value, at either end, say nothing."""
    counts = np.array(value_counts).reshape(-1, classes) + _SMOOTHING
    return np.vstack([np.log(counts / counts.sum(axis=0)), np.zeros((1 - UNSEEN, classes))])


def _nearness(met: Any, lengths: Any) -> Any:
    return (met / np.maximum(lengths, 1)).astype(np.float64) ** _STEEPNESS
