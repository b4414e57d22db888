"""One screen of findings about a file."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from tca_asp.base.deadline import Deadline
from tca_asp.base.results import Result
from tca_asp.data.context import Data
from tca_asp.output import pages
from tca_asp.output.notation import PLAIN, Formulas
from tca_asp.output.views import View, view
from tca_asp.report.findings import counts_words, findings_of
from tca_asp.report.study import Study

_WIDTH = 116


@dataclass(frozen=True, kw_only=True, eq=False)
class Overview(Result):
    sections: dict[str, tuple[str, ...]]
    """The sentences under each heading."""
    left_out: tuple[str, ...]
    """What was too large for an overview or ran out of time, with the command that gives it."""

    @property
    def shown(self) -> dict[str, tuple[str, ...]]:
        return self.sections | ({"Left out": self.left_out} if self.left_out else {})

    def _repr_html_(self) -> str:
        return pages.page("report/assets/findings.html", findings=self.shown)


def analyze(data: Data, *, timeout: float | None = None) -> Overview:
    """What a reader first wants to know about the data, in sentences.

    For a decision table: how well the decision is predicted, which columns matter and the rules that
    say most. For a context: telling groups of objects. For both: implications, reducts and concept counts.

    Args:
        data: A context or a decision table.
        timeout: Seconds for all sections together. One that does not finish is left out, and named.

    >>> from tca_asp import read_context
    >>> analyze(read_context("example:mixed")).sections["Concepts"][0]
    '11 OE, 11 AE, 6 classical'
    """
    return overview_of(Study(data, 1, Deadline(timeout)))


def overview_of(study: Study) -> Overview:
    sections = findings_of(study)
    if study.counts:
        sections["Concepts"] = (counts_words(study),)
    return Overview(
        sections=sections,
        left_out=tuple(study.left_out),
        notes=(study.context.note if study.table is None else study.table.note,),
        stopped="timeout" if study.deadline.remaining == 0 else None,
    )


@view.register
def _view(overview: Overview, _: object) -> View:
    def lines(formulas: Formulas) -> Iterator[str]:
        for heading, body in overview.shown.items():
            yield heading
            for line in map(formulas.reworded, body):
                yield from textwrap.wrap(
                    line,
                    _WIDTH,
                    initial_indent="  ",
                    subsequent_indent="    ",
                    break_long_words=False,
                    break_on_hyphens=False,
                )

    records = (
        {"section": heading, "line": line}
        for heading, body in overview.shown.items()
        for line in body
    )
    summary = {"sections": overview.sections, "left_out": overview.left_out}
    return View(
        "overview", ("section", "line"), records, lines(PLAIN), summary, listed=False, notated=lines
    )
