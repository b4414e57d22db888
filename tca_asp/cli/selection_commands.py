"""The command that selects the columns that matter."""

import click

import tca_asp as tca
from tca_asp.cli import options
from tca_asp.cli.job import Job, command


@command("select", "select example:weather", "select example:weather --format json")
@options.file
@click.option(
    "--seed", type=options.NATURAL, default=0, metavar="N", help="Seeds the search (default 0)."
)
@options.result()
@options.table
def select(job: Job, seed: int) -> int:
    """Find the columns that matter for the decision, even in a noisy table."""
    return job.show(tca.select_columns(job.table(), seed=seed, timeout=job.timeout))
