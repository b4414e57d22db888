"""The commands on a file as a whole: inspection, overview, report and conversion."""

import shlex
from pathlib import Path

import click

import tca_asp as tca
from tca_asp.cli import options
from tca_asp.cli.help import Section, Subject
from tca_asp.cli.job import DONE, Job, command


@command(
    "inspect", Subject.FILES, "inspect example:cars", "inspect example:weather --decision none"
)
@options.file
@options.result(searches=False, notated=("latex",))
@options.context
def inspect(job: Job) -> int:
    """Show how each column is read, why, and how to change that."""
    return job.show(tca.inspect(job.file, **job.reading))


@command("analyze", Subject.FILES, "analyze", "analyze example:cars")
@click.argument("file", default="example:weather")
@options.result()
@options.context
def analyze(job: Job) -> int:
    """Say in sentences what FILE, or a bundled example, shows."""
    return job.show(tca.analyze(job.context(), timeout=job.timeout))


@command("report", Subject.FILES, "report example:weather -o report.html")
@options.file
@options.beta
@options.option(
    "-o --output", "FILE.html", "Write the page here (required).", Section.OUTPUT, required=True
)
@options.timeout()
@options.context
def report(job: Job, beta: str) -> int:
    """Write the findings and their evidence as one HTML page."""
    from tca_asp.output.formats import check_report_suffix

    check_report_suffix(job.output)
    words = click.get_current_context().meta["arguments"]
    line = shlex.join(["tca", *(_without_folder(word, [job.file, job.output]) for word in words)])
    page = tca.build_report(
        job.context(), title=job.name or "the data", beta=beta, command=line, timeout=job.timeout
    )
    with job.opened("html") as file:
        file.write(page.html)
    return job.finish(page)


def _without_folder(word: str, paths: list[str | None]) -> str:
    """The page is sent to others, who should not learn where its files were."""
    for path in sorted(filter(None, paths), key=len, reverse=True):
        if word.endswith(path):
            return word.removesuffix(path) + Path(path).name
    return word


@command(
    "convert",
    Subject.FILES,
    "convert example:mixed mixed.cxt",
    "convert example:weather weather.xlsx",
    "convert example:mixed reduced.cxt --reduce --kind oe",
)
@click.argument("file", metavar="IN")
@click.argument("target", metavar="OUT")
@options.option(
    "--output-format",
    "NAME",
    "The format of OUT, if its suffix does not give it",
    Section.OUTPUT,
    choices=options.writable_format_names,
)
@options.flag("--clarify", "Merge equal objects, and equal attributes.")
@options.flag("--reduce", "Drop the attributes and objects that the lattice does not need.")
@options.concept_kind(purpose=", for --clarify and --reduce")
@options.context
def convert(
    job: Job, target: str, output_format: str | None, clarify: bool, reduce: bool, kind: str | None
) -> int:
    """Write IN in the format of OUT, if nothing would be lost."""
    with job.opened("data"):
        note = tca.convert(
            job.file,
            target,
            output_format,
            clarify=clarify,
            reduce=reduce,
            kind=kind,
            **job.reading,
        )
    job.say(note)
    return DONE
