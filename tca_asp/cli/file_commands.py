"""The commands on a file as a whole: inspection, overview, report and conversion."""

import shlex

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
    """Give a one-screen overview of FILE, or of a bundled example."""
    return job.show(tca.analyze(job.context(), timeout=job.timeout))


@command("report", "report example:weather -o report.html")
@options.file
@options.beta
@click.option("-o", "--output", metavar="FILE.html", required=True, help="Where to write it.")
@options.timeout
@options.context
def report(job: Job, beta: str) -> int:
    """Write one HTML page with everything that applies to FILE."""
    line = shlex.join(["tca", *click.get_current_context().meta["arguments"]])
    page = tca.build_report(
        job.context(), title=job.file, beta=beta, command=line, timeout=job.timeout
    )
    with job.opened("html") as file:
        file.write(page.html)
    return job.finish(page)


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
