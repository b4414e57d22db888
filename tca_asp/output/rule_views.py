"""Views of rules, predictions and evaluations."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tca_asp.base.errors import counted, listed
from tca_asp.names.parts import worded
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.text import aligned, confidence_text, phrase
from tca_asp.output.views import Record, Table, View, view
from tca_asp.rules.evaluation import Evaluation, Fold
from tca_asp.rules.methods import METHODS
from tca_asp.rules.prediction import Prediction, Predictions
from tca_asp.rules.rule_set import Rule, RuleSet

_FIELDS = ("premise", "conclusion", "support", "confidence")
_MOST_NAMED = 50
RULE_SET_KEYS = (
    *("method", "chosen_because", "ordered", "encoding", "optimal", "lower_bound", "consistent"),
    *("inclusion", "witness", "uncovered", "missing", "class_sizes", "schema"),
)
_EVALUATION_KEYS = (
    *("accuracy", "baseline", "beats_baseline", "balanced_accuracy", "rules", "length"),
    *("conditions", "method", "chosen_because", "half", "seed", "classes", "confusion"),
    *("brier", "baseline_brier", "beats_shares"),
)


def _sides(rule: Rule) -> dict[str, Any]:
    """A table's rule is about sets of conditions, and a context's about pairs of sets."""
    both = {"premise": rule.premise, "conclusion": rule.conclusion}
    if rule.decision is None or any(negative for _, negative in both.values()):
        return both
    return {name: positive for name, (positive, _) in both.items()}


def rule_line(rule: Rule, formulas: Formulas = PLAIN, classes: Iterable[str] = ()) -> str:
    """With its `classes`, a list's rule also shows their counts."""
    remarks = [f"support {rule.support:,}"]
    if rule.confidence < 1:
        remarks.append(f"confidence {confidence_text(rule.confidence)}")
    if rule.mirrored:
        remarks.append("mirrored")
    if rule.redundant:
        remarks.append("redundant")
    sides, ending = _sides(rule), f"  ({', '.join(remarks)})"
    if counts := [f"{name}: {count:,}" for name, count in zip(classes, rule.counts) if count]:
        ending += f"  [{'; '.join(counts)}]"
    return worded(formulas.implication(**sides) + ending, rule._replace(**sides), ending)


def rules_title(rules: RuleSet) -> str:
    if rules.encoding:
        return f"{counted(len(rules), 'rule')} from equal extents of {rules.encoding}"
    if rules.ordered:
        size = f"{counted(len(rules), 'rule')} and {counted(rules.size, 'condition')}"
        return f"a list of {size}: the first rule that matches decides"
    if rules.inclusion:
        return f"{counted(len(rules), 'rule')} by the {rules.method} method, by inclusion"
    proof = ""
    if rules.optimal is not None and rules.complete:
        certain = sum(rule.confidence == 1 for rule in rules)
        if len(rules) and not certain:
            proof = ": none is certain"
        elif rules.optimal:
            proof = ": proven the fewest certain rules, and the shortest such"
        elif certain == rules.lower_bound:
            proof = ": proven the fewest certain rules, not proven the shortest such"
        else:
            proof = f": not proven the fewest; at least {rules.lower_bound:,} are needed"
        if 0 < certain < len(rules):
            proof = f", {len(rules) - certain:,} of them uncertain{proof}"
    elif rules.lower_bound:
        proof = f": at least {rules.lower_bound:,} are needed"
    return f"{counted(len(rules), 'rule')} by the {rules.method} method{proof}"


@view.register
def _rules(rules: RuleSet, items: Iterable[Rule]) -> View:
    def lines(formulas: Formulas) -> Iterator[str]:
        yield rules_title(rules)
        digits = len(str(len(rules)))
        for number, rule in enumerate(items, 1):
            yield f"{number:>{digits}}. {rule_line(rule, formulas, rules.class_sizes)}"
            if rule.objects is not None:
                yield f"{'':{digits}}  objects: {formulas.side(rule.objects)}"
        if rules.chosen_because:
            yield choice_line(rules)
        if rules.method == "partition" and rules.complete:
            yield f"the rules are {_certainty(rules)}"
        if rules.consistent is not None:
            yield consistency_line(rules.encoding or rules.method, rules.witness, formulas)
        if rules.uncovered and len(rules.uncovered) == sum(rules.class_sizes.values()):
            yield "no certain rule covers any object"
        elif rules.uncovered:
            count = counted(len(rules.uncovered), "object")
            yield f"no certain rule covers {count}: {listed(rules.uncovered, _MOST_NAMED)}"

    fields: tuple[str, ...] = (
        _FIELDS if METHODS[rules.method].predicts else (*_FIELDS, "mirrored", "redundant")
    )
    summary = {name: getattr(rules, name) for name in RULE_SET_KEYS}
    summary["schema"] = [  # In a rule set the values are the whole order.
        {key: own for key, own in vars(column).items() if key != "order"} for column in rules.schema
    ]
    if rules.ordered:
        fields = (*fields, "counts")
    if len(rules) and rules[0].objects is not None:
        fields = (*fields, "objects")

    def record(rule: Rule) -> Record:
        return rule._asdict() | {"counts": dict(zip(rules.class_sizes, rule.counts))}

    records = map(record, items)
    typeset = Table(fields, (record(rule) | _sides(rule) for rule in items))
    return View("rules", fields, records, lines(PLAIN), summary, notated=lines, typeset=typeset)


def _certainty(rules: RuleSet) -> str:
    if rules.consistent:
        return "all certain"
    return "all uncertain" if all(rule.confidence < 1 for rule in rules) else "mixed"


def consistency_line(kind: str, witness: Sequence[Any] | None, formulas: Formulas) -> str:
    if witness is None:
        return f"consistent ({kind})"
    faults = {
        "partition": "the condition class {} has several decisions",
        "ae-oe": "the OE extent {} is no side of an AE extent",
    }
    fault = faults.get(kind, "the decision extent {} is no condition extent")
    return f"not consistent ({kind}): {fault.format(formulas.side(witness))}"


@view.register
def _predictions(result: Predictions, items: Iterable[Prediction]) -> View:
    fields = ("object", "decision", "basis", "number", "rule", "probability", "failed")

    def records(formulas: Formulas) -> Iterator[Record]:
        for each in items:
            rule = each.rule and formulas.implication(**_sides(each.rule))
            chances = dict(zip(result.classes, each.probabilities))
            yield each._asdict() | {"rule": rule, "probabilities": chances}

    def lines(formulas: Formulas) -> Iterator[str]:
        shown = ("object", "decision", "probability", "basis", "number", "rule")
        rows: list[Sequence[object]] = [shown]
        for each in records(formulas):
            each["probability"] = f"{each['probability']:.2f}"
            if each["failed"]:
                each["rule"] += f"  (but not {phrase(each['failed'])})"
            rows.append(tuple(each[name] or "" for name in shown))
        yield from aligned(rows)

    blank = dict.fromkeys(("premise", "conclusion"))
    typeset = Table(
        (*fields[:4], *blank, *fields[5:]),
        (each._asdict() | (_sides(each.rule) if each.rule else blank) for each in items),
    )
    return View("predictions", fields, records(PLAIN), lines(PLAIN), notated=lines, typeset=typeset)


@view.register
def _evaluation(result: Evaluation, items: Iterable[Fold]) -> View:
    how = (
        "recognition rate from a random half"
        if result.half
        else f"accuracy over {counted(len(result), 'fold')}"
    )
    summary = {name: getattr(result, name) for name in _EVALUATION_KEYS}
    summary["by_class"] = [each._asdict() for each in result.by_class]
    rows = [
        (
            name,
            f"{size:,}",
            f"{recall:.1%}",
            "never given" if precision is None else f"{precision:.1%}",
        )
        for name, size, recall, precision in result.by_class
    ]
    lines = [
        f"{how} (seed {result.seed}): {result.accuracy:.1%}",
        f"baseline, always answering {result.majority}: {result.baseline:.1%}; "
        f"the rules are {verdict_on(result)}",
        f"balanced accuracy: {result.balanced_accuracy:.1%}",
        f"error of the probabilities (Brier score): {result.brier:.3f}; "
        f"of the classes' shares: {result.baseline_brier:.3f}",
        *aligned([("class", "objects", "recall", "precision"), *rows]),
        f"{result.method} method: {result.rules:.1f} rules of mean length {result.length:.2f}, "
        f"{result.conditions:.1f} conditions in all",
    ]
    if result.chosen_because:
        lines.append(choice_line(result))
    return View("folds", Fold._fields, (fold._asdict() for fold in items), lines, summary)


def verdict_on(result: Evaluation) -> str:
    """How the rules compare with the baseline, in their answers and in their probabilities."""
    if result.beats_baseline:
        return "clearly better"
    if result.beats_shares:
        return "clearly better at telling how likely each class is, though not at naming the class"
    right = sum(row[at] for at, row in enumerate(result.confusion))
    leads = right > max(map(sum, result.confusion)) or result.brier < result.baseline_brier
    return "not clearly better" if leads else "no better"


def choice_line(result: RuleSet | Evaluation) -> str:
    return f"auto chose the {result.method} method, since {result.chosen_because}"
