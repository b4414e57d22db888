"""One HTML page with everything that applies to a file."""

import platform
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from importlib.metadata import version
from typing import Any, TypeVar

import tca_asp
from tca_asp.concepts.find import count_concepts
from tca_asp.concepts.lattice import build_lattice
from tca_asp.data.context import Context, Data, as_context
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, counted, listed
from tca_asp.data.exact import Number
from tca_asp.data.kinds import Kind
from tca_asp.data.results import Items, Result
from tca_asp.data.table import DecisionTable
from tca_asp.diagram.pictures import draw
from tca_asp.diagram.svg import trend_svg
from tca_asp.files.output import text_file
from tca_asp.files.source import PathName
from tca_asp.implications.basis import Basis, find_basis
from tca_asp.output import pages
from tca_asp.output.reduct_views import BLOCK_FIELDS, blocks_title
from tca_asp.output.rule_views import rules_title
from tca_asp.output.text import braced, share
from tca_asp.output.views import incomplete, view_of
from tca_asp.reducts.find import find_reducts
from tca_asp.report.overview import decision_table_of
from tca_asp.report.timebox import timeboxed
from tca_asp.rough.approximation import approximate
from tca_asp.rough.distribution import exact_beta
from tca_asp.rules.find import find_rules
from tca_asp.trends.trend import find_trend

T = TypeVar("T")
_MOST_ROWS, _MOST_NODES, _TOP_NODES, _MOST_LISTED = 50, 80, 25, 5_000
_MOST_DATA_ROWS, _MOST_UNCOVERED = 20, 30
_SECONDS, _RULE_SECONDS = 4.0, 28.0
_SUPPORT_PERCENTS = (50, 20, 5, 0)
_FEW_OBJECTS = 100
"""Up to here the whole basis is worth finding, even when the strongest part fills the table."""
_LIBRARIES = ("clingo", "python-sat", "highspy", "numba", "numpy")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Report(Result):
    html: str

    def save(self, path: PathName) -> None:
        with text_file(path) as file:
            file.write(self.html)

    def _repr_html_(self) -> str:
        return f'<iframe style="width:100%;height:80vh" srcdoc="{escape(self.html)}"></iframe>'


def build_report(
    data: Data,
    *,
    title: str = "the data",
    beta: Number = 1,
    command: str | None = None,
    timeout: float | None = None,
) -> Report:
    """The data, its diagram and basis, and for a decision table its rules, reducts and trend.

    Each section has a few seconds, and says so if it was cut short.

    Args:
        data: A context or a decision table.
        title: What the heading calls the data.
        beta: The precision of the approximations and reducts.
        command: How the page says that it was made.
        timeout: Seconds for all sections together.

    >>> from tca_asp import read_table
    >>> "<h1>Report on cars</h1>" in build_report(read_table("example:cars"), title="cars").html
    True
    """
    exact_beta(beta)
    context, table = as_context(data), decision_table_of(data)
    writer = _Writer(context, beta, Deadline(timeout))
    sections: dict[str, Iterator[str]] = {
        "Data as read": writer.data(table),
        "Line diagram": writer.diagram(),
        "Implications": writer.basis(),
    }
    if table is not None:
        sections["Rules"] = writer.rules(table)
        sections["Approximations"] = writer.approximations(table)
        sections["Reducts"] = writer.reducts(table)
        if not table.has_stars:
            sections["Trend"] = writer.trend(table)
    versions = [f"tca_asp {tca_asp.__version__}", f"Python {platform.python_version()}"]
    versions += [f"{name} {version(name)}" for name in _LIBRARIES]
    html = pages.page(
        "report/assets/report.html",
        title=title,
        sections={heading: _as_far_as_it_goes(parts) for heading, parts in sections.items()},
        command=command or "tca_asp.build_report",
        versions=versions,
    )
    return Report(
        html=html,
        notes=(context.note,),
        stopped="timeout" if writer.deadline.remaining == 0 else None,
    )


def _as_far_as_it_goes(parts: Iterator[str]) -> Iterator[str]:
    try:
        yield from parts
    except TcaError as error:
        yield pages.paragraph(f"Cut short: {error}.", "cut")


class _Writer:
    def __init__(self, context: Context, beta: Number, deadline: Deadline) -> None:
        self.context, self.beta, self.deadline = context, beta, deadline

    def data(self, table: DecisionTable | None) -> Iterator[str]:
        yield pages.paragraph(
            f"For the diagram and implications: {self.context.note}."
            if table
            else self.context.note
        )
        yield pages.paragraph("" if table is None else f"For rules: {table.note}.")
        shown = self.context if table is None else table
        yield pages.table(view_of(shown), len(shown), _MOST_DATA_ROWS, "data")

    def diagram(self) -> Iterator[str]:
        def is_small(kind: Kind) -> bool:
            count = self._run(
                lambda t: count_concepts(self.context, kind, limit=_MOST_NODES + 1, timeout=t)
            )
            return count <= _MOST_NODES

        kind = Kind.OE if is_small(Kind.OE) else Kind.CLASSICAL
        top = None if kind is Kind.OE or is_small(kind) else _TOP_NODES
        lattice = self._run(
            lambda seconds: build_lattice(self.context, kind, top=top, timeout=seconds)
        )
        if kind is not Kind.OE:
            shown = (
                f"the {top} classical concepts of largest support"
                if top
                else "the classical lattice"
            )
            yield pages.paragraph(
                f"Cut short: there are more than {_MOST_NODES} OE concepts, so this is {shown}.",
                "cut",
            )
        yield pages.picture(draw(lattice).text())

    def basis(self) -> Iterator[str]:
        """Lowers the support in steps, so that what is shown is the strongest."""
        best, support, stop = None, 0, Deadline(3 * _SECONDS)
        for percent in _SUPPORT_PERCENTS:
            least = max(1, len(self.context) * percent // 100)
            basis = self._run(partial(self._basis, least))
            if best is None or basis.complete:
                best, support = basis, least
            if (
                not basis.complete
                or stop.remaining == 0
                or (len(basis) >= _MOST_ROWS and len(self.context) > _FEW_OBJECTS)
            ):
                break
        assert best is not None
        yield pages.paragraph(
            "The canonical mixed basis, without premises that no object satisfies: "
            f"{counted(len(best), 'implication')}."
        )
        if support > 1:
            yield pages.paragraph(
                f"Cut short: only a support of {support:,} or more was searched.", "cut"
            )
        yield from _listing(best, ("premise", "conclusion", "support"), "tca basis")

    def _basis(self, support: int, seconds: float) -> Basis:
        return find_basis(self.context, min_support=support, limit=_MOST_LISTED, timeout=seconds)

    def rules(self, table: DecisionTable) -> Iterator[str]:
        rules = self._run(lambda seconds: find_rules(table, timeout=seconds), _RULE_SECONDS)
        yield pages.paragraph(f"{rules_title(rules)}.")
        yield from _listing(rules, ("premise", "conclusion", "support", "confidence"), "tca rules")
        if rules.uncovered:
            yield pages.paragraph(
                f"No certain rule covers: {listed(rules.uncovered, _MOST_UNCOVERED)}."
            )

    def approximations(self, table: DecisionTable) -> Iterator[str]:
        result = self._run(lambda seconds: approximate(table, self.beta, timeout=seconds))
        yield pages.paragraph(
            f"{blocks_title(result)}; beta {share(result.beta)}; {result.notes[0]}."
        )
        view = replace(view_of(result), fields=("class", *BLOCK_FIELDS))
        if len(table) > _MOST_ROWS:
            yield pages.paragraph("The numbers of objects; tca approximate names them.")
            sizes = (
                {key: len(v) if isinstance(v, tuple) else v for key, v in r.items()}
                for r in view.records
            )
            view = replace(view, records=sizes)
        yield pages.table(view, len(result.classes), _MOST_ROWS)

    def reducts(self, table: DecisionTable) -> Iterator[str]:
        reducts = self._run(
            lambda seconds: find_reducts(table, self.beta, limit=_MOST_LISTED, timeout=seconds)
        )
        core = "not proven" if reducts.core is None else braced(reducts.core)
        yield pages.paragraph(
            f"{counted(len(reducts), 'reduct')} found for the upper distribution; core: {core}."
        )
        yield from _listing(
            reducts,
            ("attributes",) if reducts.minimal else ("attributes", "minimal"),
            "tca reducts",
        )

    def trend(self, table: DecisionTable) -> Iterator[str]:
        trend = self._run(lambda seconds: find_trend(table, timeout=seconds))
        yield pages.paragraph("The conditions are added one at a time, in the order of the file.")
        yield pages.picture(trend_svg(trend))
        yield from _listing(
            trend, ("change", "classes", "certain", "uncertain", "lower", "state"), "tca trend"
        )

    def _run(self, job: Callable[[float], T], seconds: float = _SECONDS) -> T:
        return timeboxed(job, seconds, self.deadline)


def _listing(result: Items[Any], fields: tuple[str, ...], command: str) -> Iterator[str]:
    if not result.complete:
        yield pages.paragraph(f"Cut short ({incomplete(result)}); {command} gives more.", "cut")
    yield pages.table(replace(view_of(result), fields=fields), len(result), _MOST_ROWS)
