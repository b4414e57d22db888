"""What a study found, in plain sentences. The overview, the report and the notebook all show these."""

import math
from collections.abc import Iterator

from tca_asp.base.errors import counted
from tca_asp.base.message import Message, for_command_line
from tca_asp.concepts.groups import Group
from tca_asp.implications.check import Implication
from tca_asp.names.parts import worded
from tca_asp.output.rule_views import verdict_on
from tca_asp.reducts.find import Reducts
from tca_asp.report.study import Study
from tca_asp.report.wording import Literals, joined, named, premise_words, value_words
from tca_asp.rules.evaluation import Evaluation
from tca_asp.rules.rule_set import Rule, RuleSet, matched
from tca_asp.schema.settling import no_condition_note

THIN = 2
"""A rule with no more support is marked."""
_SHOWN, _MOST_CLASSES, _MOST_LITERALS = 3, 8, 4
_WEAK = 0.1
"""A class whose recall is so far below the accuracy is named."""


def findings_of(study: Study) -> dict[str, tuple[str, ...]]:
    """The sentences under each heading, first what a reader most wants to know."""
    literals = Literals(study.context)
    topics: dict[str, Iterator[str]] = {"Decision": map(for_command_line, _doubts(study))}
    if study.table is not None:
        topics["Prediction"] = _prediction(study)
        topics["Columns that matter"] = _columns(study)
        topics["Rules"] = _rules(study)
    topics["What groups of objects share and lack"] = (
        group_words(group, literals, _MOST_LITERALS) for group in (study.groups or ())[:_SHOWN]
    )
    topics["Implications"] = _implications(study, literals)
    topics["Reducts"] = _redundancy(study) if study.table is None else _reducts(study)
    return {heading: lines for heading, each in topics.items() if (lines := tuple(each))}


def decision_of(study: Study) -> str:
    assert study.table is not None
    return named([column.name for column in study.table.decisions])


def _doubts(study: Study) -> Iterator[str]:
    """What the reader must know of the columns' roles before trusting the rest."""
    if study.refusal is not None:
        yield Message("Nothing is predicted: {}.", study.refusal)
    if (table := study.table) is None:
        return
    if table.decides_by_place:
        yield Message(
            "The decision is taken to be {} only because it comes last; name another with {decision}.",
            decision_of(study),
        )
    if not table.conditions:
        yield Message("Nothing can be learned: {}.", no_condition_note(table.schema))


def _prediction(study: Study) -> Iterator[str]:
    if (result := study.evaluation) is None:
        if study.rules is not None:
            yield "The rules were not tested, so their accuracy on new objects is unknown."
        return
    low, high = _interval(result)
    part = "" if result.complete else f" Time ran out after {counted(len(result), 'fold')}."
    yield (
        f"The rules predict {decision_of(study)} rightly for {result.accuracy:.1%} of held-out "
        f"objects (likely {low:.0%} to {high:.0%} on new ones).{part}"
    )
    yield (
        f"The baseline, always answering that it is {value_words(result.majority)}, is right for "
        f"{result.baseline:.1%}. The rules are {verdict_on(result)}."
    )
    least = min(each.recall for each in result.by_class)
    if least < result.accuracy - _WEAK:
        weakest = [each for each in result.by_class if each.recall == least]
        names = joined([value_words(each.name) for each in weakest], word="or")
        objects = counted(sum(each.objects for each in weakest), "object")
        yield (
            f"They are weakest where {decision_of(study)} is {names}: "
            f"they find {least:.0%} of those {objects}."
        )


def _interval(result: Evaluation) -> tuple[float, float]:
    """Agresti and Coull's, at 95%."""
    tested = sum(fold.tested for fold in result)
    middle = (result.accuracy * tested + 2) / (tested + 4)
    reach = 2 * math.sqrt(middle * (1 - middle) / (tested + 4))
    return max(middle - reach, 0), min(middle + reach, 1)


def _columns(study: Study) -> Iterator[str]:
    assert study.table is not None
    used = [column.name for column in study.rules.schema] if study.rules is not None else []
    total, chosen = len(study.table.conditions), study.selection
    if chosen is None:
        if study.rules is not None:
            some = f"{named(used, 8) or 'none'}, of {counted(total, 'column')}"
            yield f"The rules use {'every column' if len(used) == total else some}."
        return
    part = "" if chosen.complete else " Time ran out, so there may be more."
    if chosen.columns:
        verb = "says" if len(chosen) == 1 else "say"
        yield (
            f"Of {counted(total, 'column')}, {named(chosen.columns, 8)} {verb} most about "
            f"{decision_of(study)}{'' if len(chosen) == 1 else ', in that order'}.{part}"
        )
    else:
        yield f"No column says more about {decision_of(study)} than chance would.{part}"
    if others := [name for name in used if name not in chosen.columns]:
        yield f"For some of the objects, the rules also use {named(others)}."


def fair_choice(rules: RuleSet, most: int) -> list[int]:
    """The positions of the rules of most support, taken from each class in turn."""
    taken = dict.fromkeys(rules.class_sizes, 0)
    turns = []
    for at in sorted(range(len(rules)), key=lambda at: -rules[at].support):
        turns.append((taken[rules[at].decision or ""], at))
        taken[rules[at].decision or ""] += 1
    return sorted(at for _, at in sorted(turns, key=lambda turn: turn[0])[:most])


def _rules(study: Study) -> Iterator[str]:
    if (rules := study.rules) is None:
        return
    concluded = {rule.decision for rule in rules}
    shown = fair_choice(rules, min(max(len(concluded), _SHOWN), _MOST_CLASSES))
    size = counted(len(rules), "rule") + ("" if rules.complete else " (time ran out)")
    is_list = rules.ordered and len(rules) > 1
    order = " in a list: each decides only what the earlier ones leave" if is_list else ""
    which = "" if len(shown) == len(rules) else " The strongest, from each class in turn:"
    if len(concluded) > len(shown):
        which = f" The strongest for {len(shown)} of the {len(concluded)} classes:"
    yield f"There {'is' if len(rules) == 1 else 'are'} {size}{order}.{which}"
    for at in shown:
        rule, text = rules[at], _rule_words(rules, at, decision_of(study))
        yield worded(text, f"Rule {at + 1}: ", rule, f" is {record_words(rule)}.")
    if never := [name for name in rules.class_sizes if name not in concluded]:
        yield f"No rule concludes {named(never)}."


def _rule_words(rules: RuleSet, at: int, decision: str) -> str:
    rule = rules[at]
    premise = f"if {premise_words(rule.conditions)}, then" if rule.conditions else "always"
    if rules.ordered and at:
        left = "rule 1 leaves" if at == 1 else f"rules 1 to {at} leave"
        premise = f"of what {left}, {premise}" if rule.conditions else f"for all that {left},"
    conclusion = f"{decision} is {value_words(rule.decision or '')}"
    return f"Rule {at + 1}: {premise} {conclusion} ({record_words(rule)})."


def record_words(rule: Rule) -> str:
    thin = "; too few to trust" if rule.support <= THIN else ""
    return f"right for {rule.support:,} of {matched(rule):,}{thin}"


def group_words(group: Group, literals: Literals, most: int) -> str:
    count = len(group.objects)
    who = counted(count, "object")
    if not all(name.isdigit() for name in group.objects[:most]):
        who = (
            named(group.objects, _SHOWN)
            if count <= _SHOWN
            else f"{who} ({named(group.objects, _SHOWN)})"
        )
    verbs = ("has", "lacks") if count == 1 else ("have", "lack")
    return f"{who} {literals.said(group.shared, most, verbs)}."


def implication_words(implication: Implication, literals: Literals, most: int) -> str:
    premise, conclusion = (literals.said(side, most) for side in implication[:2])
    ending = f" ({counted(implication.support, 'object')}, no exception)."
    return worded(f"Whatever {premise} also {conclusion}{ending}", implication, ending)


def _implications(study: Study, literals: Literals) -> Iterator[str]:
    if study.implications == []:
        yield "No short implication is both common and without exception."
    for implication in (study.implications or ())[:_SHOWN]:
        yield implication_words(implication, literals, _MOST_LITERALS)


def _how_many(reducts: Reducts) -> str:
    if len(reducts) == 1:
        return "the only reduct" if reducts.complete else "a reduct; there may be others"
    return f"{'a shortest of' if reducts.complete else 'one of at least'} {counted(len(reducts), 'reduct')}"


def _reducts(study: Study) -> Iterator[str]:
    if not (reducts := study.reducts) or not reducts.minimal:
        return
    kept = reducts[0].attributes
    which = f"all {len(kept)} columns" if len(kept) == len(reducts.columns) > 1 else named(kept)
    yield (
        f"To tell the classes apart as well as the whole table does takes {which or 'no column'} "
        f"({_how_many(reducts)})."
    )
    if reducts.core and len(reducts) > 1:
        yield f"Every reduct has {named(reducts.core)}."
    if study.rules is not None and study.rules.ordered:
        yield (
            "Reducts do not rank columns: they need some only for a few exceptions, and can lack a "
            "strong one that others replace."
        )


def _redundancy(study: Study) -> Iterator[str]:
    if not (reducts := study.reducts) or not reducts.minimal:
        return
    kept, total = len(reducts[0].attributes), len(reducts.columns)
    if kept == total:
        yield f"No attribute is redundant: all {total:,} are needed to form the same groups."
        return
    yield f"{kept:,} of the {total:,} attributes form the same groups ({_how_many(reducts)})."
    if reducts.unnecessary:
        yield f"Never needed, being constant or a combination of others: {named(reducts.unnecessary)}."
    if reducts.relative:
        yield f"These stand in for each other, so some but not all can go: {named(reducts.relative)}."


def counts_words(study: Study) -> str:
    return ", ".join(
        f"{'' if exact else 'at least '}{count:,} {kind.shown}"
        for kind, (count, exact) in study.counts.items()
    )
