"""Notices a reduct that keeps the decisions merely by telling the rows apart."""

from collections.abc import Collection

from tca_asp.data.partitions import partition
from tca_asp.data.table import DecisionTable
from tca_asp.reducts.query import ReductJob

_LEAST_OBJECTS = 100
"""In a smaller table, such as a paper's example, a few columns tell most rows apart anyway."""
_MOST_DIFFERENT = 0.8


def identifying_note(job: ReductJob, reduct: Collection[str]) -> list[str]:
    """A note if the rows nearly all differ on a reduct that was not meant to keep them apart."""
    table = job.data
    if not isinstance(table, DecisionTable) or len(table) < _LEAST_OBJECTS:
        return []
    if not table.decisions or job.goal.preserve == "blocks":
        return []
    columns = (column for column in table.conditions if column.name in reduct)
    _, count = partition(((c.codes + 2, len(c.values) + 2) for c in columns), len(table))
    if count < _MOST_DIFFERENT * len(table):
        return []
    return [
        f"the first reduct has {count:,} different rows for {len(table):,} objects, so it may only "
        "identify them; for noisy data, tca select (select_columns) finds the columns that matter"
    ]
