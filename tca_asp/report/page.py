"""One HTML page: the findings about a file, and then what each rests on."""

import platform
from dataclasses import dataclass
from html import escape
from importlib.metadata import version

import tca_asp
from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import counted
from tca_asp.base.fractions import Number
from tca_asp.base.results import Result
from tca_asp.data.context import Data
from tca_asp.files.output import text_file
from tca_asp.files.source import PathName
from tca_asp.output import pages
from tca_asp.output.formats import check_report_suffix
from tca_asp.report import exhibits
from tca_asp.report.findings import decision_of
from tca_asp.report.overview import overview_of
from tca_asp.report.study import Study
from tca_asp.report.wording import joined, percent, value_words
from tca_asp.rough.distribution import exact_beta
from tca_asp.schema.columns import Role

_LIBRARIES = ("clingo", "python-sat", "highspy", "numba", "numpy")
_FIRST_FOR_A_TABLE = ("Decision", "Prediction", "Columns that matter", "Rules")


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Report(Result):
    html: str

    def save(self, path: PathName) -> None:
        check_report_suffix(path)
        with text_file(path) as file:
            file.write(self.html)

    def __repr__(self) -> str:
        return "<Report: a page to save(path)>"

    __str__ = __repr__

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
    """The findings of `analyze`, each with a section that shows what it rests on.

    A part for which the data is too large is left out, and the page names it.

    Args:
        data: A context or a decision table.
        title: What the heading calls the data.
        beta: The precision of the regions and reducts.
        command: How the page says that it was made.
        timeout: Seconds for all sections together.

    >>> from tca_asp import read_table
    >>> "<h1>Report on cars</h1>" in build_report(read_table("example:cars"), title="cars").html
    True
    """
    exact_beta(beta)
    study = Study(data, beta, Deadline(timeout))
    overview, table = overview_of(study), study.table
    first = {
        heading: lines
        for heading, lines in overview.sections.items()
        if (heading in _FIRST_FOR_A_TABLE if table is not None else heading != "Concepts")
    }
    size = [counted(len(study.context), "object"), counted(study.context.shape[1], "attribute")]
    if table is not None:
        size[0] = counted(len(table), "object")
        size[1] = (
            f"{counted(len(table.conditions), 'column')}, and the decision {decision_of(study)}"
        )
        if unused := [each.name for each in table.schema.columns if each.role is Role.LEFT_OUT]:
            size.append(f"without {joined(unused)}")
    versions = [f"tca_asp {tca_asp.__version__}", f"Python {platform.python_version()}"]
    html = pages.page(
        "report/assets/report.html",
        title=title,
        size=", ".join(size),
        findings=first,
        said=overview.sections,
        study=study,
        percent=percent,
        value_words=value_words,
        columns=exhibits.columns(study),
        rules=exhibits.rules(study),
        regions=study.regions,
        groups=exhibits.groups(study),
        implications=exhibits.implications(study),
        grid=exhibits.grid(study),
        diagram=exhibits.diagram(study, title),
        reading=exhibits.reading(study),
        command=command or "tca_asp.build_report",
        versions=[*versions, *(f"{name} {version(name)}" for name in _LIBRARIES)],
    )
    stopped = "timeout" if study.deadline.remaining == 0 else None
    return Report(html=html, notes=overview.notes, stopped=stopped)
