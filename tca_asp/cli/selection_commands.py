"""The command that selects the columns that matter."""

import tca_asp as tca
from tca_asp.cli import options
from tca_asp.cli.help import Subject
from tca_asp.cli.job import Job, command


@command(
    "select", Subject.REDUCTS, "select example:weather", "select example:weather --format json"
)
@options.file
@options.seed
@options.result(notated=())
@options.table
def select(job: Job, seed: int) -> int:
    """Find the columns that matter for the class, despite noise."""
    return job.show(tca.select_columns(job.table(), seed=seed, timeout=job.timeout))
