"""Applying a rule set to new data."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, NamedTuple, Unpack

import numpy as np

from tca_asp.data.bits import Floats, Ints, chunks
from tca_asp.data.cells import MISSING, STAR, Spelling, marked_cells, read_numbers, truth_of
from tca_asp.data.errors import TcaError, counted, listed, quoted
from tca_asp.data.frames import to_sheet
from tca_asp.data.names import Names, tidy
from tca_asp.data.roles import TableOptions, check_options, name_objects, spelling_of
from tca_asp.data.sheet import TEXT, RawColumn, number_text
from tca_asp.data.table import DecisionTable
from tca_asp.files.reading import FileOptions, naming, read_sheet
from tca_asp.theory.results import Items
from tca_asp.theory.rules import TABLE_METHODS, Feature, Rule, RuleSet

_UNSEEN = -3


class Prediction(NamedTuple):
    object: str
    decision: str
    basis: str
    """`match`, `conflict` (matching rules disagree), `nearest` (none matches) or `majority`."""
    rule: Rule | None
    number: int | None
    """The rule's number in its set, from 1."""


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Predictions(Items[Prediction]):
    predictions: tuple[Prediction, ...]

    def __len__(self) -> int:
        return len(self.predictions)

    def _items(self, part: slice) -> Iterable[Prediction]:
        return self.predictions[part]


def predict(rules: RuleSet, data: Any, **settings: Unpack[FileOptions]) -> Predictions:
    """A class for each row of a file, frame, mapping or table, which needs only the rules' columns.

    Matching rules vote with their support. If none matches, every rule votes, with a weight that
    falls steeply with the conditions it misses. A class's votes are multiplied by how likely the
    row's values are in it. If no condition of any rule holds, the answer is the largest class.
    A value that the rules never saw meets no condition.

    >>> from tca_asp import find_rules, read_table
    >>> rules = find_rules(read_table("example:cars"))
    >>> predict(rules, {"X": ["high"], "S": ["compact"]})[0].decision
    'poor'
    """
    if rules.method not in TABLE_METHODS:
        raise TcaError(
            f"rules by --method {rules.method} name no classes; use {', '.join(TABLE_METHODS)}"
        )
    if not rules.class_sizes:
        raise TcaError("these rules were learned from no objects")
    if isinstance(data, str | PathLike):
        sheet, rest = read_sheet(data, settings)
        with naming(data):
            return predict(rules, sheet, **rest)
    options = TableOptions(na=rules.na, decimal=rules.decimal, missing=rules.missing) | settings
    check_options(options)
    sheet = data.sheet if isinstance(data, DecisionTable) else to_sheet(data)
    spelling = spelling_of(sheet, options)
    names = Names([*map(sheet.title, range(len(sheet.columns)))], "column")
    try:
        positions = [names.find(feature.name) for feature in rules.features]
    except TcaError as error:
        raise TcaError(f"the rules need a column that the data does not have: {error}") from None
    objects, _ = name_objects(sheet, options, keep=positions)
    reading = options.get("missing")
    codes = [
        _codes(sheet.columns[at], f, spelling, reading) for at, f in zip(positions, rules.features)
    ]
    notes = ["; ".join(filter(None, [sheet.origin, counted(sheet.size, "object")]))]
    if unseen := [f.name for f, column in zip(rules.features, codes) if (column == _UNSEEN).any()]:
        notes.append(f"values that the rules never saw meet no condition, in {listed(unseen)}")
    if not rules.complete:
        notes.append("the rule set is incomplete")
    return Predictions(predictions=tuple(_decide(rules, objects, codes)), notes=tuple(notes))


def _codes(raw: RawColumn, feature: Feature, spelling: Spelling, reading: str | None) -> Ints:
    """Each row's value among the feature's, read as the training column was."""
    cells, marks = marked_cells(
        replace(raw, nominal=raw.nominal or "NA" in feature.values), spelling
    )
    codes, known = marks.astype(np.int64), marks == 0
    present = cells[known]
    if feature.cuts is not None or feature.numeric:
        numbers = read_numbers(raw.name, present, spelling) if present.dtype == TEXT else present
        if feature.cuts is not None and np.isnan(numbers).any():
            stray = str(present[np.isnan(numbers)][0])
            raise TcaError(
                f"column {quoted(raw.name)} must hold numbers, not {quoted(stray)}; see --na"
            )
        present = numbers
    if feature.cuts is not None:
        codes[known] = np.searchsorted(feature.cuts, present)
    else:
        texts = map(tidy if present.dtype == TEXT else number_text, present.tolist())
        meanings = {meaning: at for at, meaning in enumerate(feature.truth or feature.values)}
        codes[known] = [
            meanings.get(truth_of(text) if feature.truth else text, _UNSEEN) for text in texts
        ]
    if feature.crosses and cells.dtype == TEXT:
        codes[cells == ""] = 1
    codes[codes == MISSING] = {"value": len(feature.values), "dont-care": STAR}.get(
        reading or "", MISSING
    )
    return codes[raw.codes]


def _decide(rules: RuleSet, objects: Sequence[str], codes: list[Ints]) -> Iterable[Prediction]:
    classes, largest = (
        list(rules.class_sizes),
        max(rules.class_sizes, key=rules.class_sizes.__getitem__),
    )
    likelihoods = [_log_likelihoods(feature, len(classes)) for feature in rules.features]
    ranks = {name: at for at, name in enumerate(classes)}
    items = {
        pair: at
        for at, pair in enumerate(dict.fromkeys(c for rule in rules for c in rule.conditions))
    }
    columns = {f.name: (column, [*f.values, "?"]) for f, column in zip(rules.features, codes)}
    meets = np.zeros((len(objects), len(items)), bool)
    for (name, value), at in items.items():
        column, values = columns[name]
        meets[:, at] = (column == values.index(value)) | (column == STAR)
    premises = np.zeros((len(items), len(rules)), np.float32)
    for at, rule in enumerate(rules):
        premises[[items[pair] for pair in rule.conditions], at] = 1
    lengths = premises.sum(axis=0)
    strengths = np.array([rule.support * rule.confidence for rule in rules])
    labels = np.array([ranks[rule.decision or ""] for rule in rules], int)
    concludes = labels[:, None] == np.arange(len(classes))
    for part in chunks(len(objects), len(rules)):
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
        for name, winner, is_match, tally, own in zip(
            objects[part], winners, matched, votes, behind
        ):
            if not own.any():
                yield Prediction(name, largest, "majority", None, None)
                continue
            basis = (
                "nearest"
                if not is_match
                else "conflict"
                if np.count_nonzero(tally) > 1
                else "match"
            )
            number = int(own.argmax())
            yield Prediction(name, classes[winner], basis, rules.rules[number], number + 1)


def _log_likelihoods(feature: Feature, classes: int) -> Floats:
    """By code and class, smoothed. The codes that are no value, at either end, say nothing."""
    counts = np.array(feature.counts).reshape(-1, classes) + 0.5
    return np.vstack([np.log(counts / counts.sum(axis=0)), np.zeros((1 - _UNSEEN, classes))])


def _nearness(met: Any, lengths: Any) -> Any:
    return (met / np.maximum(lengths, 1)).astype(np.float64) ** 20
