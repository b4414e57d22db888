"""What a study found, in plain sentences. The overview, the report and the notebook all show these."""

import math
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from tca_asp.base.errors import counted
from tca_asp.base.message import Message, for_command_line
from tca_asp.concepts.groups import Group
from tca_asp.implications.check import Implication
from tca_asp.names.parts import worded
from tca_asp.output.rule_views import verdict_on
from tca_asp.reducts.find import Reducts
from tca_asp.report.study import Study
from tca_asp.report.wording import Literals, joined, percent, premise_words, value_words
from tca_asp.rules.evaluation import Evaluation
from tca_asp.rules.rule_set import Rule, RuleSet, matched
from tca_asp.schema.settling import no_condition_note

THIN = 2
"""A rule that rests on no more objects is marked."""
_SHOWN, _MOST_CLASSES, _MOST_LITERALS, _MOST_COLUMNS = 3, 8, 4, 8
_WEAK = 0.1
"""A class whose recall is so far below the accuracy is named."""
_FEW_ERRORS, _FEW_OF_THE_BASELINES = 0.05, 0.2
"""A column nearly gives the decision if it errs for so few objects, and beside the baseline."""


def findings_of(study: Study) -> dict[str, tuple[str, ...]]:
    """The sentences under each heading, first what a reader most wants to know."""
    literals = Literals(study.context)
    doubts = chain(_giveaways(study), map(for_command_line, _doubts(study)))
    topics: dict[str, Iterator[str]] = {"Decision": doubts}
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
    return joined(study.decisions)


def ranked_columns(study: Study) -> dict[str, float]:
    """The columns that tell something alone, and the bits that each saves, from the most."""
    alone = {} if study.selection is None else study.selection.alone
    return {name: alone[name] for name in sorted(alone, key=lambda n: -alone[n]) if alone[name]}


def _giveaways(study: Study) -> Iterator[str]:
    if (table := study.table) is None or not (ranked := ranked_columns(study)):
        return
    columns = {column.name: column for column in table.conditions}
    baseline_errors = len(table) - np.bincount(table.labels).max()
    few = min(_FEW_ERRORS * len(table), _FEW_OF_THE_BASELINES * baseline_errors)
    for name in list(ranked)[:_SHOWN]:
        values, codes = np.unique(columns[name].codes, return_inverse=True)
        counts = np.zeros((len(values), table.class_count), int)
        np.add.at(counts, (codes, table.labels), 1)
        if len(table) - (right := counts.max(axis=1).sum()) <= few:
            yield (
                f"By itself, {name} gives {decision_of(study)} for {percent(right / len(table), 1)} "
                "of the objects. It may have been recorded afterwards, once that was known; "
                "if so, leave it out with "
                "--ignore."
            )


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
    if not study.is_sample:
        yield "So few objects show nothing about new ones: what follows describes only this table."
        return
    if (result := study.evaluation) is None:
        if study.rules is not None:
            yield "The rules were not tested, so their accuracy on new objects is unknown."
        return
    low, high = _interval(result)
    yield (
        f"The rules predict {decision_of(study)} rightly for {percent(result.accuracy, 1)} of "
        f"held-out objects (likely {low:.1%} to {high:.1%} on new ones)."
    )
    yield (
        f"The baseline, always answering that it is {value_words(result.majority)}, is right for "
        f"{percent(result.baseline, 1)}. The rules are {verdict_on(result)}."
    )
    least = min(each.recall for each in result.by_class)
    if least < result.accuracy - _WEAK:
        weakest = [each for each in result.by_class if each.recall == least]
        names = joined([value_words(each.name) for each in weakest], word="or")
        objects = sum(each.objects for each in weakest)
        yield (
            f"They are weakest where {decision_of(study)} is {names}: "
            f"right for {round(least * objects):,} of {counted(objects, 'object')}."
        )


def _interval(result: Evaluation) -> tuple[float, float]:
    """Agresti and Coull's, at 95%, widened to whole thousandths."""
    tested = sum(fold.tested for fold in result)
    middle = (result.accuracy * tested + 2) / (tested + 4)
    reach = 2 * math.sqrt(middle * (1 - middle) / (tested + 4))
    low, high = math.floor(1000 * (middle - reach)), math.ceil(1000 * (middle + reach))
    return max(low / 1000, 0), min(high / 1000, 1)


def _columns(study: Study) -> Iterator[str]:
    assert study.table is not None
    names, decision = study.table.attributes, decision_of(study)
    total = counted(len(names), "column")
    if study.selection is None:
        if study.rules is not None:
            used = [column.name for column in study.rules.schema]
            some = f"{joined(used, _MOST_COLUMNS) or 'none'}, of {total}"
            yield f"The rules use {'every column' if len(used) == len(names) else some}."
        return
    ranked = list(ranked_columns(study))
    if len(ranked) > 1:
        yield (
            f"Of {total}, {len(ranked):,} tell something about {decision} by themselves. "
            f"From the strongest: {joined(ranked, _MOST_COLUMNS)}."
        )
    elif ranked:
        yield f"Of {total}, {ranked[0]} is the one that clearly tells about {decision} by itself."
    else:
        yield f"No column by itself clearly tells more about {decision} than chance would."
    if len(together := [name for name in names if name in study.selection.columns]) > 1:
        yield (
            f"A few that do well together, in no order: {joined(together, _MOST_COLUMNS)}. "
            "Others may do as well."
        )


class Raised(NamedTuple):
    """The class whose share a rule raises most, which need not be the one that it answers."""

    name: str
    objects: int
    share: float
    share_of_all: float


def raised_by(rule: Rule, rules: RuleSet) -> Raised:
    sizes, size = rules.class_sizes, max(matched(rule), 1)
    counts = dict(zip(sizes, rule.counts)) or {rule.decision or "": rule.support}
    total = sum(sizes.values())
    each = (Raised(name, own, own / size, sizes[name] / total) for name, own in counts.items())
    return max(each, key=lambda one: (one.share - one.share_of_all, one.objects))


def fair_choice(rules: RuleSet, most: int) -> list[int]:
    """The positions of the rules of most support, taken from each class in turn."""
    taken = dict.fromkeys(rules.class_sizes, 0)
    raised = [raised_by(rule, rules) for rule in rules]
    turns = []
    for at in sorted(range(len(rules)), key=lambda at: -raised[at].objects):
        turns.append((taken[raised[at].name], at))
        taken[raised[at].name] += 1
    return sorted(at for _, at in sorted(turns, key=lambda turn: turn[0])[:most])


def _rules(study: Study) -> Iterator[str]:
    if (rules := study.rules) is None:
        return
    if not any(rule.conditions for rule in rules):
        yield "No rule was found that tells the classes apart."
        return
    about = {raised_by(rule, rules).name for rule in rules}
    shown = fair_choice(rules, min(max(len(about), _SHOWN), _MOST_CLASSES))
    order = " in a list: each decides only what the earlier ones leave" if rules.ordered else ""
    which = "" if len(shown) == len(rules) else " The largest, from each class in turn:"
    if len(about) > len(shown):
        which = f" The largest for {len(shown)} of the {len(rules.class_sizes)} classes:"
    yield f"There {'is' if len(rules) == 1 else 'are'} {counted(len(rules), 'rule')}{order}.{which}"
    for at in shown:
        rule, text = rules[at], _rule_words(rules, at, decision_of(study))
        if raised_by(rule, rules).name == rule.decision:  # Only then does its formula say the same.
            text = worded(text, f"Rule {at + 1}: ", rule, f" holds {_share_words(rule, rules)}.")
        yield text
    answered = {rule.decision for rule in rules}
    if never := [value_words(name) for name in rules.class_sizes if name not in answered]:
        yield f"Under no rule is {joined(never, word='or')} the likeliest, so it is never the answer."


def _rule_words(rules: RuleSet, at: int, decision: str) -> str:
    rule = rules[at]
    premise = f"if {premise_words(rule.conditions)}, then" if rule.conditions else "always"
    if rules.ordered and at:
        left = "rule 1 leaves" if at == 1 else f"rules 1 to {at} leave"
        premise = f"of what {left}, {premise}" if rule.conditions else f"in all that {left},"
    conclusion = f"{decision} is {value_words(raised_by(rule, rules).name)}"
    return f"Rule {at + 1}: {premise} {conclusion} {_share_words(rule, rules)}."


def _share_words(rule: Rule, rules: RuleSet) -> str:
    raised = raised_by(rule, rules)
    thin = "; too few to trust" if raised.objects <= THIN else ""
    return (
        f"for {percent(raised.share)} ({raised.objects:,} of {matched(rule):,}{thin}), "
        f"against {percent(raised.share_of_all)} in the whole table"
    )


def group_words(group: Group, literals: Literals, most: int) -> str:
    count = len(group.objects)
    who = counted(count, "object")
    if not all(name.isdigit() for name in group.objects[:most]):
        who = (
            joined(group.objects, _SHOWN)
            if count <= _SHOWN
            else f"{who} ({joined(group.objects, _SHOWN)})"
        )
    verbs = ("has", "lacks") if count == 1 else ("have", "lack")
    return f"{who} {literals.said(group.shared, most, verbs)}."


def implication_words(implication: Implication, literals: Literals, most: int) -> str:
    premise, conclusion = (literals.said(side, most) for side in implication[:2])
    ending = f" ({counted(implication.support, 'object')}, no exception)."
    return worded(f"Whatever {premise} also {conclusion}{ending}", implication, ending)


def _implications(study: Study, literals: Literals) -> Iterator[str]:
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
    which = "every column" if len(kept) == len(reducts.columns) > 1 else joined(kept)
    yield (
        f"To tell the classes apart as well as the whole table does takes {which or 'no column'} "
        f"({_how_many(reducts)})."
    )
    if reducts.core and len(reducts) > 1:
        yield f"Every reduct has {joined(reducts.core)}."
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
        yield f"Never needed, being constant or a combination of others: {joined(reducts.unnecessary)}."
    if reducts.relative:
        yield f"These stand in for each other, so some but not all can go: {joined(reducts.relative)}."


def counts_words(study: Study) -> str:
    return ", ".join(f"{count:,} {kind.shown}" for kind, count in study.counts.items())
