"""Views of rules, predictions and evaluations."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from tca_asp.data.errors import counted, listed
from tca_asp.data.worded import worded
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.text import aligned, share
from tca_asp.output.views import Record, Table, View, view
from tca_asp.rules.evaluation import Evaluation, Fold
from tca_asp.rules.methods import METHODS
from tca_asp.rules.prediction import Prediction, Predictions
from tca_asp.rules.rule_set import Rule, RuleSet

_FIELDS = ("premise", "conclusion", "support", "confidence")
_MOST_NAMED = 50
RULE_SET_KEYS = (
    *("method", "encoding", "optimal", "lower_bound", "consistent", "witness", "uncovered"),
    *("missing", "class_sizes", "schema", "value_counts"),
)


def _sides(rule: Rule) -> dict[str, Any]:
    """A table's rule is about sets of conditions, and a context's about pairs of sets."""
    both = {"premise": rule.premise, "conclusion": rule.conclusion}
    if rule.decision is None or any(negative for _, negative in both.values()):
        return both
    return {name: positive for name, (positive, _) in both.items()}


def rule_line(rule: Rule, formulas: Formulas = PLAIN) -> str:
    remarks = [f"support {rule.support:,}"]
    if rule.confidence < 1:
        remarks.append(f"confidence {share(rule.confidence)}")
    if rule.mirrored:
        remarks.append("mirrored")
    if rule.redundant:
        remarks.append("redundant")
    sides, ending = _sides(rule), f"  ({', '.join(remarks)})"
    return worded(formulas.implication(**sides) + ending, rule._replace(**sides), ending)


def rules_title(rules: RuleSet) -> str:
    if rules.encoding:
        return f"{counted(len(rules), 'rule')} from equal extents of {rules.encoding}"
    proof = ""
    if rules.optimal is not None and rules.complete:
        certain = sum(rule.confidence == 1 for rule in rules)
        if rules.optimal:
            proof = ": proven the fewest certain rules, and the shortest such"
        elif certain == rules.lower_bound:
            proof = ": proven the fewest certain rules, not proven the shortest such"
        else:
            proof = f": not proven the fewest; at least {rules.lower_bound:,} are needed"
    elif rules.lower_bound:
        proof = f": at least {rules.lower_bound:,} are needed"
    return f"{counted(len(rules), 'rule')} by the {rules.method} method{proof}"


@view.register
def _rules(rules: RuleSet, items: Iterable[Rule]) -> View:
    def lines(formulas: Formulas) -> Iterator[str]:
        yield rules_title(rules)
        digits = len(str(len(rules)))
        yield from (
            f"{number:>{digits}}. {rule_line(rule, formulas)}"
            for number, rule in enumerate(items, 1)
        )
        if rules.method == "partition" and rules.complete:
            yield f"the rules are {_certainty(rules)}"
        if rules.consistent is not None:
            yield consistency_line(rules.encoding or rules.method, rules.witness, formulas)
        if rules.uncovered:
            count = counted(len(rules.uncovered), "object")
            yield f"no certain rule covers {count}: {listed(rules.uncovered, _MOST_NAMED)}"

    fields = _FIELDS if METHODS[rules.method].predicts else (*_FIELDS, "mirrored", "redundant")
    summary = {name: getattr(rules, name) for name in RULE_SET_KEYS}
    records = (rule._asdict() for rule in items)
    typeset = Table(fields, (rule._asdict() | _sides(rule) for rule in items))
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
def _predictions(_: Predictions, items: Iterable[Prediction]) -> View:
    fields = ("object", "decision", "basis", "number", "rule")

    def records(formulas: Formulas) -> Iterator[Record]:
        for each in items:
            yield each._asdict() | {"rule": each.rule and formulas.implication(**_sides(each.rule))}

    def lines(formulas: Formulas) -> Iterator[str]:
        rows = ([each[name] or "" for name in fields] for each in records(formulas))
        yield from aligned([fields, *rows])

    blank = dict.fromkeys(("premise", "conclusion"))
    typeset = Table(
        (*fields[:-1], *blank),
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
    lines = [
        f"{how} (seed {result.seed}): {result.accuracy:.1%}",
        f"{result.method} method: {result.rules:.1f} rules of mean length {result.length:.2f}",
    ]
    names = ("accuracy", "rules", "length", "method", "half", "seed")
    summary = {name: getattr(result, name) for name in names}
    return View("folds", Fold._fields, (fold._asdict() for fold in items), lines, summary)
