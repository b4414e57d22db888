"""Reads a rule set back from the JSON that `save` wrote."""

from typing import Any

from tca_asp.data.errors import TcaError
from tca_asp.data.names import Signed
from tca_asp.files.native import read_document
from tca_asp.files.reading import naming
from tca_asp.files.source import PathName, Source, read_bytes
from tca_asp.theory.rules import CONCEPT_METHODS, TABLE_METHODS, Feature, Rule, RuleSet


def load_rules(path: PathName) -> RuleSet:
    """The rule set in a file written by `save(rules, "rules.json")` or `tca rules -o rules.json`."""
    with naming(path):
        document = read_document(Source(read_bytes(path)), "tca-rules")
        try:
            return _checked(_rule_set(document))
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise TcaError(f"the rule set is damaged: {error!r:.100}") from None


def _rule_set(document: dict[str, Any]) -> RuleSet:
    witness = document["witness"]
    return RuleSet(
        rules=tuple(map(_rule, document["rules"])),
        features=tuple(map(_feature, document["features"])),
        witness=_signed(witness) if isinstance(witness, dict) else _optional(str, witness),
        uncovered=tuple(map(str, document["uncovered"])),
        na=tuple(map(str, document["na"])),
        notes=tuple(map(str, document["notes"])),
        class_sizes={name: int(size) for name, size in document["class_sizes"].items()},
        **{
            key: document[key]
            for key in (
                "method",
                "optimal",
                "lower_bound",
                "consistent",
                "missing",
                "decimal",
                "stopped",
            )
        },
    )


def _rule(record: dict[str, Any]) -> Rule:
    return Rule(
        _signed(record["premise"]),
        _signed(record["conclusion"]),
        int(record["support"]),
        float(record["confidence"]),
        bool(record["mirrored"]),
        bool(record["redundant"]),
        tuple((str(column), str(value)) for column, value in record["conditions"]),
        record["decision"],
    )


def _feature(record: dict[str, Any]) -> Feature:
    cuts, truth = _optional(float, record["cuts"]), _optional(bool, record["truth"])
    values = tuple(map(str, record["values"]))
    return Feature(
        str(record["name"]),
        values,
        cuts,
        truth,
        bool(record["crosses"]),
        bool(record["numeric"]),
        tuple(tuple(map(int, row)) for row in record["counts"]),
    )


def _signed(record: dict[str, Any]) -> Signed:
    return Signed(tuple(map(str, record["positive"])), tuple(map(str, record["negative"])))


def _optional(kind: type, values: list[Any] | None) -> tuple[Any, ...] | None:
    return None if values is None else tuple(map(kind, values))


def _checked(rules: RuleSet) -> RuleSet:
    known = {
        (feature.name, value) for feature in rules.features for value in (*feature.values, "?")
    }
    if rules.method not in (*TABLE_METHODS, *CONCEPT_METHODS) or rules.stopped not in (
        None,
        "limit",
        "timeout",
    ):
        raise ValueError("unknown method or state")
    if rules.missing not in (None, "lost", "value", "dont-care"):
        raise ValueError("unknown reading of missing cells")
    for feature in rules.features:
        shape = len(feature.counts), {len(row) for row in feature.counts} | {len(rules.class_sizes)}
        lengths = {
            len(feature.truth or feature.values),
            len(feature.values if feature.cuts is None else (0, *feature.cuts)),
        }
        if (
            {shape[0], *lengths} != {len(feature.values)}
            or len(shape[1]) > 1
            or not all(0 <= n < 1 << 53 for row in feature.counts for n in row)
        ):
            raise ValueError(f"the values, cuts and counts of {feature.name} do not fit")
    for number, rule in enumerate(rules if rules.method in TABLE_METHODS else (), 1):
        sound = 0 <= rule.support < 1 << 53 and 0 <= rule.confidence <= 1
        if (
            not sound
            or rule.decision not in rules.class_sizes
            or not known.issuperset(rule.conditions)
        ):
            raise ValueError(f"rule {number} has an unknown class, column or value")
    return rules
