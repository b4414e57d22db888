"""Views of implications, bases, association rules and explorations."""

from collections.abc import Iterable, Iterator
from functools import partial

from tca_asp.base.errors import counted, listed
from tca_asp.files.formats.cxt import cell_rows
from tca_asp.implications.associations import Association, Associations
from tca_asp.implications.basis import Basis
from tca_asp.implications.check import Implication, Verdict
from tca_asp.implications.exploration import Exploration
from tca_asp.names.statements import EVERYTHING
from tca_asp.output.notation import PLAIN, Formulas, for_sets_of, sides_of
from tca_asp.output.text import confidence_text, phrase, share
from tca_asp.output.views import Table, View, view

_EXPLORED_FIELDS = ("premise", "conclusion", "support")
_FORMS = {
    "mixed": "canonical mixed basis",
    "classical": "Duquenne-Guigues basis",
    "compact": "compact basis",
}


def verdict_lines(verdict: Verdict, formulas: Formulas = PLAIN) -> Iterator[str]:
    statement = formulas.implication(verdict.implication.premise, verdict.implication.conclusion)
    if verdict.vacuous:
        yield f"holds vacuously, since nothing satisfies the premise: {statement}"
    elif verdict.holds:
        yield f"holds, with support {verdict.implication.support:,}: {statement}"
    else:
        yield f"fails: {statement}"
        yield f"{counted(len(verdict.counterexamples), 'counterexample')}: {phrase(verdict.counterexamples)}"
    if verdict.undecided:
        yield f"only for want of a known cell: {phrase(verdict.undecided)}"


@view.register
def _verdict(verdict: Verdict, _: object) -> View:
    names = ("holds", "vacuous", "counterexamples", "undecided")
    record = verdict.implication._asdict() | {name: getattr(verdict, name) for name in names}
    lines = partial(verdict_lines, verdict)
    return View("verdict", tuple(record), [record], lines(), record, listed=False, notated=lines)


@view.register
def _basis(basis: Basis, items: Iterable[Implication]) -> View:
    sides = partial(sides_of, classical=basis.form == "classical")

    def lines(formulas: Formulas) -> Iterator[str]:
        exact = int((basis.confidences == 1).sum())
        more = (
            f", and {counted(len(basis) - exact, 'association rule')}" if exact < len(basis) else ""
        )
        noun = "object implication" if basis.of_objects else "implication"
        source = f"of the {_FORMS[basis.form]}"
        if basis.max_premise is not None:
            source = f"of a basis for those with at most {counted(basis.max_premise, 'premise')}"
        yield f"{counted(exact, noun)} {source}{more}"
        if basis.form == "classical":
            formulas = for_sets_of(formulas, basis.context.attributes)
        for each in items:
            confidence = (
                f", confidence {confidence_text(each.confidence)}" if each.confidence < 1 else ""
            )
            if formulas is PLAIN and not each.support:
                statement = f"{each.premise} -> {EVERYTHING}"
            else:
                statement = formulas.implication(**sides(each))
            yield f"{statement}  (support {each.support:,}{confidence})"

    records = (each._asdict() for each in items)
    summary = {"form": basis.form, "objects": basis.of_objects}
    fields = Implication._fields
    typeset = Table(fields, (each._asdict() | sides(each) for each in items))
    return View(
        "implications", fields, records, lines(PLAIN), summary, notated=lines, typeset=typeset
    )


@view.register
def _associations(found: Associations, items: Iterable[Association]) -> View:
    sides = partial(sides_of, classical=found.classical)

    def lines(formulas: Formulas) -> Iterator[str]:
        yield _associations_heading(found)
        if found.classical:
            formulas = for_sets_of(formulas, found.context.attributes)
        for rule in items:
            measures = f"support {rule.support:,}, confidence {confidence_text(rule.confidence)}"
            yield f"{formulas.implication(**sides(rule))}  ({measures}, lift {share(rule.lift)})"

    names = "classical", "max_premise", "min_support", "min_confidence", "keep_pointless", "by"
    return View(
        "rules",
        Association._fields,
        (rule._asdict() for rule in items),
        lines(PLAIN),
        {name: getattr(found, name) for name in (*names, "conclusion", "total")},
        notated=lines,
        typeset=Table(Association._fields, (rule._asdict() | sides(rule) for rule in items)),
        document="associations",
    )


def _associations_heading(found: Associations) -> str:
    rules = counted(found.total, "association rule")
    if found.conclusion:
        rules += f" about {listed(found.conclusion)}"
    if len(found) < found.total:
        rules = f"the top {len(found):,} of {rules}"
    return (
        f"{rules} by {found.by}, with at most {counted(found.max_premise, 'premise')}, "
        f"support from {found.min_support:,} and confidence from {float(found.min_confidence):g}"
    )


def _exploration_lines(exploration: Exploration, formulas: Formulas) -> Iterator[str]:
    context = exploration.context
    noun = "classical implication" if exploration.classical else "implication"
    heading = counted(len(exploration.implications), noun)
    if exploration.background:
        heading += f" (and {len(exploration.background):,} in the background)"
    yield f"{heading} on {counted(len(context), 'object')}"
    for each in exploration.implications:
        yield f"{formulas.formula(each)}  (support {each.support:,})"
    if exploration.added:
        names = phrase(context.objects[-exploration.added :])
        yield f"{counted(exploration.added, 'counterexample')}: {names}"


@view.register
def _exploration(exploration: Exploration, _: object) -> View:
    """Its JSON is the file from which it resumes."""
    context = exploration.context
    records, background = (
        [{name: getattr(each, name) for name in _EXPLORED_FIELDS} for each in implications]
        for implications in (exploration.implications, exploration.background)
    )
    summary = {
        "classical": exploration.classical,
        "attributes": context.attributes,
        "decisions": context.crosses.decision_names,
        "objects": context.objects,
        "rows": cell_rows(context),
        "added": exploration.added,
        "background": background,
        "implications": records,
    }
    lines = partial(_exploration_lines, exploration)
    return View(
        "exploration", _EXPLORED_FIELDS, records, lines(PLAIN), summary, listed=False, notated=lines
    )
