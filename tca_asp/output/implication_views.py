"""Views of implications and bases."""

from collections.abc import Iterable, Iterator

from tca_asp.data.errors import counted
from tca_asp.implications.basis import Basis
from tca_asp.implications.check import Implication, Verdict
from tca_asp.output.text import phrase, share
from tca_asp.output.views import View, view

_FORMS = {
    "mixed": "canonical mixed basis",
    "classical": "Duquenne-Guigues basis",
    "compact": "compact basis",
}


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    if verdict.vacuous:
        yield f"holds vacuously, since nothing satisfies the premise: {verdict.implication}"
    elif verdict.holds:
        yield f"holds, with support {verdict.implication.support:,}: {verdict.implication}"
    else:
        yield f"fails: {verdict.implication}"
        yield f"{counted(len(verdict.counterexamples), 'counterexample')}: {phrase(verdict.counterexamples)}"
    if verdict.undecided:
        yield f"only for want of a known cell: {phrase(verdict.undecided)}"


@view.register
def _verdict(verdict: Verdict, _: object) -> View:
    names = ("holds", "vacuous", "counterexamples", "undecided")
    record = verdict.implication._asdict() | {name: getattr(verdict, name) for name in names}
    return View("verdict", tuple(record), [record], verdict_lines(verdict), record, listed=False)


@view.register
def _basis(basis: Basis, items: Iterable[Implication]) -> View:
    def lines() -> Iterator[str]:
        exact = int((basis.confidences == 1).sum())
        more = (
            f", and {counted(len(basis) - exact, 'association rule')}" if exact < len(basis) else ""
        )
        noun = "object implication" if basis.of_objects else "implication"
        source = f"of the {_FORMS[basis.form]}"
        if basis.max_premise is not None:
            source = f"of a basis for those with at most {counted(basis.max_premise, 'premise')}"
        yield f"{counted(exact, noun)} {source}{more}"
        for each in items:
            confidence = f", confidence {share(each.confidence)}" if each.confidence < 1 else ""
            statement = (
                each if each.support else f"{each.premise} -> everything, as nothing has this"
            )
            yield f"{statement}  (support {each.support:,}{confidence})"

    records = (each._asdict() for each in items)
    summary = {"form": basis.form, "objects": basis.of_objects}
    return View("implications", Implication._fields, records, lines(), summary)
