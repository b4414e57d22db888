"""Views of rules, consistency, predictions, evaluations and trends."""

from collections.abc import Iterable, Iterator

from tca_asp.data.errors import counted, listed
from tca_asp.output.text import aligned, braced, share
from tca_asp.output.views import View, view
from tca_asp.rules.consistency import Consistency
from tca_asp.rules.evaluation import Evaluation, Fold
from tca_asp.rules.methods import METHODS
from tca_asp.rules.prediction import Prediction, Predictions
from tca_asp.rules.rule_set import Rule, RuleSet
from tca_asp.trends.trend import Details, Trend

_FIELDS = ("premise", "conclusion", "support", "confidence")
_MOST_NAMED = 50
RULE_SET_KEYS = (
    *("method", "optimal", "lower_bound", "consistent", "witness", "uncovered"),
    *("missing", "class_sizes", "schema", "value_counts"),
)


def rule_line(rule: Rule) -> str:
    remarks = [f"support {rule.support:,}"]
    if rule.confidence < 1:
        remarks.append(f"confidence {share(rule.confidence)}")
    if rule.mirrored:
        remarks.append("mirrored")
    if rule.redundant:
        remarks.append("redundant")
    return f"{rule}  ({', '.join(remarks)})"


def rules_title(rules: RuleSet) -> str:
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
    def lines() -> Iterator[str]:
        yield rules_title(rules)
        digits = len(str(len(rules)))
        yield from (
            f"{number:>{digits}}. {rule_line(rule)}" for number, rule in enumerate(items, 1)
        )
        if rules.method == "partition" and rules.complete:
            yield f"the rules are {_certainty(rules)}"
        if rules.consistent is not None:
            yield _consistency_line(rules.method, rules.witness)
        if rules.uncovered:
            count = counted(len(rules.uncovered), "object")
            yield f"no certain rule covers {count}: {listed(rules.uncovered, _MOST_NAMED)}"

    fields = _FIELDS if METHODS[rules.method].predicts else (*_FIELDS, "mirrored", "redundant")
    summary = {name: getattr(rules, name) for name in RULE_SET_KEYS}
    return View("rules", fields, (rule._asdict() for rule in items), lines(), summary)


def _certainty(rules: RuleSet) -> str:
    if rules.consistent:
        return "all certain"
    return "all uncertain" if all(rule.confidence < 1 for rule in rules) else "mixed"


def _consistency_line(kind: str, witness: Iterable[object] | None) -> str:
    if witness is None:
        return f"consistent ({kind})"
    faults = {
        "partition": "the condition class {} has several decisions",
        "ae-oe": "the OE extent {} is no side of an AE extent",
    }
    fault = faults.get(kind, "the decision extent {} is no condition extent")
    return f"not consistent ({kind}): {fault.format(braced(witness))}"  # type: ignore[arg-type]


@view.register
def _consistency(result: Consistency, _: object) -> View:
    record = {"kind": result.kind, "consistent": result.consistent, "witness": result.witness}
    lines = [_consistency_line(result.kind, result.witness)]
    return View("consistency", tuple(record), [record], lines, record, listed=False)


@view.register
def _predictions(_: Predictions, items: Iterable[Prediction]) -> View:
    fields = ("object", "decision", "basis", "number", "rule")
    records = (each._asdict() | {"rule": each.rule and str(each.rule)} for each in items)

    def lines() -> Iterator[str]:
        rows = ([each[name] or "" for name in fields] for each in records)
        yield from aligned([fields, *rows])

    return View("predictions", fields, records, lines())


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


@view.register
def _trend(trend: Trend, _: object) -> View:
    counts = ("classes", "certain", "uncertain", "lower", "boundary", "gained", "lost")
    fields = ("change", *counts, "state", "predicted", "observed_lower", "observed_certain")
    records = [step._asdict() | {"state": step.state} for step in trend]

    def lines() -> Iterator[str]:
        for start in trend[:1]:
            yield f"start: conditions {braced(start.conditions)}, decisions {braced(start.decisions)}"
        header = [name.replace("observed_", "seen: ") for name in fields]
        rows = (["" if each[name] is None else each[name] for name in fields] for each in records)
        yield from aligned([header, *rows])
        for step in trend:
            if step.details:
                yield f"after {step.change}:"
                yield from (f"  {line}" for line in _detail_lines(step.details))

    return View("steps", fields, records, lines())


def _detail_lines(details: Details) -> Iterator[str]:
    yield f"classes {' '.join(map(braced, details.classes))}"
    for name, lower in details.lower.items():
        yield f"{name}: lower {braced(lower)}, upper {braced(details.upper[name])}"
    yield f"boundary {braced(details.boundary)}"
    yield from (f"gained {rule_line(rule)}" for rule in details.gained)
    yield from (f"lost {rule_line(rule)}" for rule in details.lost)
