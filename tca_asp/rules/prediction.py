"""Applying a rule set to new data, and finding the objects that each rule stands on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress
from os import PathLike
from typing import Any, NamedTuple

import numpy as np

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, checks_flags, counted, listed
from tca_asp.base.fractions import Number, exact
from tca_asp.base.message import Message
from tca_asp.base.results import TupleItems
from tca_asp.data.context import Context, Data, as_table, with_decisions
from tca_asp.data.table import DecisionTable
from tca_asp.files.reading import Parsing, naming, read_file
from tca_asp.names.names import Signed
from tca_asp.rules.deciding import NO_RULE, Decider
from tca_asp.rules.methods import method_named, predicting_methods
from tca_asp.rules.rule_set import Rule, RuleSet, spelt
from tca_asp.schema.columns import MISSING, STAR
from tca_asp.schema.frames import to_sheet
from tca_asp.schema.new_rows import UNSEEN, NewCells, NewRows
from tca_asp.schema.options import Choices, given
from tca_asp.schema.settling import names_of_new_rows
from tca_asp.schema.sheet import Sheet

DEFER = "defer"


class Prediction(NamedTuple):
    object: str
    decision: str
    """A class, or `defer` if it is not as probable as the threshold."""
    basis: str
    """`match`, `conflict` (matching rules disagree), `nearest` (none matches) or `majority`."""
    rule: Rule | None
    number: int | None
    """The rule's number in its set, from 1."""
    probability: float
    """That of the class decided on, which is the likeliest unless classes were weighted."""
    failed: tuple[str, ...]
    """The rule's conditions that the row does not meet."""
    probabilities: tuple[float, ...]
    """That of each of the result's `classes`."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Predictions(TupleItems[Prediction]):
    """One entry for each row, in the rows' order."""

    classes: tuple[str, ...] = ()


@checks_flags
def predict(
    rules: RuleSet,
    data: Any,
    *,
    threshold: Number | None = None,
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

    In a list, the first rule that matches decides. Otherwise matching rules vote with their support.
    If none matches, every rule votes, with a weight that falls steeply with the conditions it misses.
    If no condition of any rule holds, the answer is the largest class. A category that the rules
    never saw equals none of theirs; a number that they test for equality counts as the nearest.

    Args:
        rules: Rules that name classes, from `find_rules` or `load_rules`.
        data: A file, frame, mapping of columns, list of dictionaries, table or context, which
            needs only the rules' columns.
        threshold: Answer `defer` where the class decided on is less probable than this.
        id, missing, na, decimal, dates, input_format, header, skip, delimiter, charset, sheet: As
            for `read_table`. By default cells are read as those of the rules' own table were.

    >>> from tca_asp import find_rules, read_table
    >>> rules = find_rules(read_table("example:cars"), "fewest")
    >>> predict(rules, {"X": ["high"], "S": ["compact"]})[0].decision
    'poor'
    """
    parsing, choices = given(Parsing, locals()), given(Choices, locals())
    if not isinstance(rules, RuleSet):
        raise TcaError(
            Message(
                "{rules} must come from find_rules or load_rules, not be a {}", type(rules).__name__
            )
        )
    if not method_named(rules.method).predicts:
        others = ", ".join(predicting_methods())
        raise TcaError(
            Message("rules by {method:{}} name no classes; use {}", rules.method, others)
        )
    least = float(exact(threshold or 0, Message("{threshold}")))
    if not 0 <= least <= 1:
        raise TcaError(Message("{threshold} must be from 0 to 1, not {}", threshold))
    if least and DEFER in rules.class_sizes:
        raise TcaError(Message("a class is called defer, so {threshold} would be ambiguous"))
    if not rules.class_sizes:
        raise TcaError("these rules were learned from no objects")
    if isinstance(data, str | PathLike | bytes) or hasattr(data, "read"):
        with naming(data):
            opened = read_file(data, parsing, choices, to_classify=True)
            return predict_sheet(rules, opened.sheet, opened.choices, Deadline(), least)
    cells = as_table(data).sheet if isinstance(data, Context | DecisionTable) else to_sheet(data)
    return predict_sheet(rules, cells, choices, Deadline(), least)


def predict_sheet(
    rules: RuleSet, sheet: Sheet, choices: Choices, deadline: Deadline, threshold: float = 0
) -> Predictions:
    """`predict` for cells that are already read. It raises `TimeLimit` at the deadline."""
    rows = NewRows(sheet, choices)
    reading = choices.missing or rules.missing
    columns = []
    for schema in rules.schema:
        cells = rows.read(schema)
        if reading != "lost":
            cells.codes[cells.codes == MISSING] = len(schema.values) if reading == "value" else STAR
        if rules.ordered:
            cells.codes[cells.codes == STAR] = MISSING
        columns.append(cells)
    named = dict(zip((schema.name for schema in rules.schema), columns))
    notes = ["; ".join(filter(None, [sheet.origin, counted(sheet.size, "object")]))]
    if unseen := [name for name, cells in named.items() if (cells.codes == UNSEEN).any()]:
        notes.append(f"values that the rules never saw equal none of theirs, in {listed(unseen)}")
    if rounded := [name for name, cells in named.items() if cells.rounded.any()]:
        notes.append(f"numbers that the rules never saw count as the nearest, in {listed(rounded)}")
    if not rules.complete:
        notes.append("the rule set is incomplete")
    objects = names_of_new_rows(sheet, choices, list(map(rows.position, named)))
    answers = _answers(rules, objects, named, threshold, deadline)
    return Predictions(items=tuple(answers), classes=tuple(rules.class_sizes), notes=tuple(notes))


def covered_objects(rules: RuleSet, data: Data) -> Iterator[tuple[str, ...]]:
    """For each rule, the objects whose known cells meet it or, in a list, those that it decides."""
    if rules.encoding:
        raise TcaError(Message("{objects} does not go with {encoding}; tca concepts names them"))
    if not method_named(rules.method).predicts:
        context = with_decisions(data)
        yield from (tuple(map(str, context.extent(Signed(*rule.premise)))) for rule in rules)
        return
    table = as_table(data)
    if rules.ordered:
        answers = predict_sheet(rules, table.sheet, Choices(), Deadline()) if len(rules) else ()
        numbers = np.array([each.number if each.basis == "match" else 0 for each in answers])
        yield from (tuple(compress(table.objects, numbers == at + 1)) for at in range(len(rules)))
        return
    columns = {
        own.name: (own.schema, read.codes) for own, read in zip(table.conditions, table.resolved)
    }
    for rule in rules:
        met = np.ones(len(table), bool)
        for each in rule.conditions:
            schema, codes = columns[each.column]
            met &= each.met(codes, schema) & (codes != STAR)
        yield tuple(table.objects[row] for row in np.flatnonzero(met).tolist())


def _answers(
    rules: RuleSet,
    objects: Sequence[str],
    cells: dict[str, NewCells],
    threshold: float,
    deadline: Deadline,
) -> Iterator[Prediction]:
    decider, classes = Decider(rules), list(rules.class_sizes)
    schemas = {column.name: column for column in rules.schema}
    positions = {each: at for at, each in enumerate(decider.conditions)}
    meets = np.zeros((len(positions), len(objects)), bool)
    for each, at in positions.items():
        meets[at] = each.met(cells[each.column].codes, schemas[each.column])
    is_rounded = np.any(
        [np.zeros(len(objects), bool), *(each.rounded for each in cells.values())], 0
    )
    parts = decider.decide(meets.T, deadline)
    rows = chain.from_iterable(zip(*(array.tolist() for array in part)) for part in parts)
    for row, (label, number, matched, contested, chances) in enumerate(rows):
        rule = None if number == NO_RULE else rules.items[number]
        failed: tuple[str, ...] = ()
        basis = "majority" if rule is None else "conflict" if contested else "match"
        if rule is not None and (not matched or is_rounded[row]):
            failed = spelt(
                [
                    each
                    for each in rule.conditions
                    if not meets[positions[each], row] or cells[each.column].rounded[row]
                ]
            )
            basis = "nearest" if failed else basis
        decision = classes[label] if chances[label] >= threshold else DEFER
        yield Prediction(
            objects[row],
            decision,
            basis,
            rule,
            rule and number + 1,
            chances[label],
            failed,
            tuple(chances),
        )
