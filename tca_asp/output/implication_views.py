"""Views of implications and bases."""

from collections.abc import Iterable, Iterator
from functools import partial

from tca_asp.base.errors import counted
from tca_asp.implications.basis import Basis
from tca_asp.implications.check import Implication, Verdict
from tca_asp.names.statements import EVERYTHING
from tca_asp.output.notation import PLAIN, Formulas, for_sets_of, sides_of
from tca_asp.output.text import confidence_text, phrase
from tca_asp.output.views import Table, View, view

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
