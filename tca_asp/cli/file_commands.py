"""The commands on a file as a whole: inspection, overview, report and conversion."""

import shlex
from pathlib import Path

import click

import tca_asp as tca
from tca_asp.cli import options
from tca_asp.cli.job import DONE, Job, command


@command("inspect", "inspect example:cars", "inspect example:weather --decision none")
@options.file
@options.result()
@options.context
def inspect(job: Job) -> int:
    """Show how each column of FILE is read, why, and the option that changes it."""
    return job.show(tca.inspect(job.file, **job.reading))


@command("analyze", "analyze", "analyze example:cars")
@click.argument("file", default="example:weather")
@options.result()
@options.context
def analyze(job: Job) -> int:
    """Say in sentences what FILE, or a bundled example, shows."""
    return job.show(tca.analyze(job.context(), timeout=job.timeout))


@command("report", "report example:weather -o report.html")
@options.file
@options.beta
@click.option("-o", "--output", metavar="FILE.html", required=True, help="Where to write it.")
@options.timeout
@options.context
def report(job: Job, beta: str) -> int:
    """Write the findings about FILE, and what they rest on, as one HTML page."""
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
    "convert example:mixed mixed.cxt",
    "convert example:weather weather.xlsx",
    "convert example:mixed reduced.cxt --reduce --kind oe",
)
@click.argument("file", metavar="IN")
@click.argument("target", metavar="OUT")
@options.listing("--output-format", options.writable_format_names)
@options.flag("--clarify", "Merge equal objects, and equal attributes.")
@options.flag("--reduce", "Drop the attributes and objects that the lattice does not need.")
@click.option("--kind", metavar="KIND", help="For those two: oe (default), ae or classical.")
@options.context
def convert(
    job: Job, target: str, output_format: str | None, clarify: bool, reduce: bool, kind: str | None
) -> int:
    """Write IN in the format of OUT, unless something would be lost."""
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
