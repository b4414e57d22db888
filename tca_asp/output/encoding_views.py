"""The views of a claim's trial, and of a comparison between an encoding and a definition."""

from collections.abc import Iterator

from tca_asp.base.errors import counted
from tca_asp.conjectures.counterexample import Trial
from tca_asp.conjectures.encoding_check import EncodingCheck
from tca_asp.data.context import Context
from tca_asp.data.table import DecisionTable
from tca_asp.output.text import braced
from tca_asp.output.views import Record, View, view, view_of


def _case_lines(case: object) -> Iterator[str]:
    if not isinstance(case, Context | DecisionTable):
        yield f"  {case!r}"
        return
    yield from (f"  {line}" for line in view_of(case).lines)
    if isinstance(case, Context) and case.decisions.any():
        yield f"  decision: {', '.join(case.crosses.decision_names)}"


def _case_rows(case: object) -> object:
    if isinstance(case, Context | DecisionTable):
        return list(view_of(case).records)
    return None if case is None else repr(case)


@view.register
def _trial(trial: Trial, _: object) -> View:
    def lines() -> Iterator[str]:
        if trial.counterexample is None:
            yield f"no counterexample in {counted(trial.tried, 'case')}: {trial.covered}"
        else:
            yield f"a counterexample, from {trial.covered}:"
            yield from _case_lines(trial.counterexample)

    record = {
        "refuted": trial.counterexample is not None,
        "tried": trial.tried,
        "covered": trial.covered,
    }
    summary = record | {"counterexample": _case_rows(trial.counterexample)}
    return View("trial", tuple(record), [record], lines(), summary, listed=False)


@view.register
def _check(check: EncodingCheck, _: object) -> View:
    case = check.counterexample
    noun = "table" if isinstance(case, DecisionTable) else "context"
    parts = ("attributes",) if check.of_reducts else ("extent", "intent")
    right = check.other or ("by the definition" if check.of_reducts else "stock")
    records: list[Record] = [
        {"only": side, **dict(zip(parts, [answer] if check.of_reducts else answer))}
        for side, answers in ((right, check.missing), ("yours", check.extra))
        for answer in answers
    ]

    def lines() -> Iterator[str]:
        if case is None:
            yield f"the same as {check.against} on all {check.tried:,} cases tried:"
        else:
            yield f"differs from {check.against} on this {noun}:"
            yield from _case_lines(case)
            for record in records:
                yield f"only {record['only']}: {'  '.join(braced(record[part]) for part in parts)}"
            if check.smallest:
                yield f"no such {noun} that was tried has fewer cells"
            else:
                yield f"no object or column can go from this {noun}"
            if check.covered:
                yield "they agree on:"
        yield from (f"  {cases}" for cases in check.covered)
        if check.ruled_out and check.covered:
            yield f"not tried: {counted(check.ruled_out, 'case')} that a constraint rules out"
        if case is None and check.alike:
            yield f"counted as the same: {check.alike}"

    summary = {"same": bool(check), "against": check.against, "tried": check.tried}
    summary |= {"ruled_out": check.ruled_out}
    summary |= {"covered": check.covered, "alike": check.alike, noun: _case_rows(case)}
    return View("differences", ("only", *parts), records, lines(), summary)
