"""Reads a rule set back from the JSON that `save` wrote, in any version of its format."""

from typing import Any

from tca_asp.base.errors import TcaError
from tca_asp.files.documents import read_document
from tca_asp.files.reading import naming
from tca_asp.files.source import PathName, Source, read_bytes
from tca_asp.names.names import Signed
from tca_asp.names.parts import Parts
from tca_asp.rules.methods import METHODS
from tca_asp.rules.rule_set import Condition, Operator, Rule, RuleSet
from tca_asp.schema.cells import LIKELY_GAPS, SURE_GAPS
from tca_asp.schema.columns import CellType, ColumnSchema, Role
from tca_asp.schema.marks import BLANK, mark_of
from tca_asp.schema.options import READINGS

_EXACT_IN_A_FLOAT = 1 << 53


def load_rules(path: PathName) -> RuleSet:
    """The rule set in a file written by `save(rules, "rules.json")` or `tca rules -o rules.json`.

    Args:
        path: A file saved by this release or an earlier one.

    >>> from tca_asp import find_rules, read_table, save
    >>> save(find_rules(read_table("example:cars"), "fewest"), "rules.json")
    >>> print(load_rules("rules.json")[1])
    S=compact -> d=poor
    """
    with naming(path):
        document = read_document(Source(read_bytes(path)), "tca-rules")
        try:
            return _checked(
                _rule_set(_from_version_1(document) if document["version"] == 1 else document)
            )
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            raise TcaError(f"the rule set is damaged: {error!r:.100}") from None


def _from_version_1(document: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had `features` in place of a schema, and one `na` and `decimal` for all columns.
    Its conditions were pairs of a column and a value."""
    features = document["features"]
    return document | {
        "rules": [
            rule | {"conditions": list(map(_equality, rule["conditions"]))}
            for rule in document["rules"]
        ],
        "schema": [_column_of_feature(feature, document) for feature in features],
    }


def _equality(pair: list[str]) -> dict[str, str]:
    return Condition(pair[0], Operator.EQUAL, pair[1])._asdict()


def _column_of_feature(feature: dict[str, Any], document: dict[str, Any]) -> dict[str, Any]:
    values = feature["values"]
    gaps = [gap for gap in (*SURE_GAPS, *LIKELY_GAPS, *document["na"]) if gap not in values]
    column = {"name": feature["name"], "type": CellType.CATEGORY, "values": values, "gaps": gaps}
    if feature["crosses"]:
        gaps.remove(BLANK)
        return column | {
            "type": CellType.YES_NO,
            "truth": feature["truth"],
            "marks": {"x": True, BLANK: False},
        }
    if feature["truth"] is not None:
        marks = {mark_of(value): says for value, says in zip(values, feature["truth"])}
        return column | {"type": CellType.YES_NO, "truth": feature["truth"], "marks": marks}
    column |= {"decimal": document["decimal"], "cuts": feature["cuts"]}
    if feature["cuts"] is not None:
        return column | {"type": CellType.NUMBER}
    return column | {"type": CellType.NUMBER, "levels": values} if feature["numeric"] else column


def _rule_set(document: dict[str, Any]) -> RuleSet:
    witness = document["witness"]
    as_saved = ("method", "optimal", "lower_bound", "consistent", "missing", "stopped")
    return RuleSet(
        items=tuple(map(_rule, document["rules"])),
        schema=tuple(map(_column, document["schema"])),
        ordered=bool(document.get("ordered")),
        inclusion=bool(document.get("inclusion")),
        chosen_because=document.get("chosen_because"),
        witness=_signed(witness) if isinstance(witness, dict) else _optional(str, witness),
        encoding=document.get("encoding"),
        uncovered=tuple(map(str, document["uncovered"])),
        notes=tuple(map(str, document["notes"])),
        class_sizes={name: int(size) for name, size in document["class_sizes"].items()},
        **{key: document[key] for key in as_saved},
    )


def _rule(record: dict[str, Any]) -> Rule:
    return Rule(
        _signed(record["premise"]),
        _signed(record["conclusion"]),
        int(record["support"]),
        float(record["confidence"]),
        bool(record["mirrored"]),
        bool(record["redundant"]),
        tuple(
            Condition(str(each["column"]), Operator(each["operator"]), str(each["value"]))
            for each in record["conditions"]
        ),
        record["decision"],
        tuple(map(int, record.get("counts", {}).values())),
        _optional(str, record.get("objects")),
    )


def _column(record: dict[str, Any]) -> ColumnSchema:
    lists = {"values": str, "gaps": str, "truth": bool, "levels": float, "cuts": float}
    typed: dict[str, Any] = {
        key: _optional(kind, record[key]) for key, kind in lists.items() if key in record
    }
    typed |= {
        "name": str(record["name"]),
        "type": CellType(record["type"]),
        "role": Role(record.get("role", Role.CONDITION)),
    }
    column = ColumnSchema(**record | typed)
    measured = column.type in (CellType.NUMBER, CellType.DATE)
    ends = column.levels if column.cuts is None else (*column.cuts, 0)
    sound = (
        len((ends if measured else column.truth or column.values) or ()) == len(column.values)
        and column.decimal in (None, "point", "comma")
        and column.dates in (None, "day-first", "month-first")
        and isinstance(column.unit, str)
        and all(isinstance(says, bool) for says in column.marks.values())
        and len(column.gaps) > 0
    )
    if not sound:
        raise ValueError(f"the schema of {column.name} does not fit together")
    return column


def _signed(record: dict[str, Any]) -> Signed | Parts:
    parts = {name: tuple(map(str, names)) for name, names in record.items()}
    return Signed(**parts) if parts.keys() == set(Signed._fields) else Parts(parts)


def _optional(kind: type, values: list[Any] | None) -> tuple[Any, ...] | None:
    return None if values is None else tuple(map(kind, values))


def _checked(rules: RuleSet) -> RuleSet:
    if rules.method not in METHODS or rules.stopped not in (None, "limit", "timeout"):
        raise ValueError("unknown method or state")
    if not all(0 <= size < _EXACT_IN_A_FLOAT for size in rules.class_sizes.values()):
        raise ValueError("the size of a class is impossible")
    if rules.missing not in (None, *READINGS):
        raise ValueError("unknown reading of missing cells")
    known = {(column.name, "?", False) for column in rules.schema}
    for column in rules.schema:
        known.update((column.name, value, False) for value in column.values)
        known.update((column.name, end, True) for end in column.upper_ends)
    bounding = (Operator.AT_MOST, Operator.ABOVE)
    for number, rule in enumerate(rules if METHODS[rules.method].predicts else (), 1):
        sound = 0 <= rule.support < _EXACT_IN_A_FLOAT and 0 <= rule.confidence <= 1
        sound &= len(rule.counts) in (0, len(rules.class_sizes))
        sound &= all(0 <= count < _EXACT_IN_A_FLOAT for count in rule.counts)
        if (
            not sound
            or rule.decision not in rules.class_sizes
            or not known.issuperset(
                (each.column, each.value, each.operator in bounding) for each in rule.conditions
            )
        ):
            raise ValueError(f"rule {number} has an unknown class, column or value")
    return rules
