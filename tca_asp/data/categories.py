"""Makes every column one of categories, and says what was done to the cells."""

from collections.abc import Sequence

import numpy as np

from tca_asp.data import discretize
from tca_asp.data.bits import Ints
from tca_asp.data.cells import MISSING, STAR, Column
from tca_asp.data.errors import TcaError, counted, listed, quoted
from tca_asp.data.names import Names
from tca_asp.data.partitions import partition
from tca_asp.data.roles import Roles, TableOptions
from tca_asp.data.sheet import number_text


def categorise(roles: Roles, options: TableOptions) -> tuple[list[Column], list[str], Ints]:
    """The columns with their numbers as intervals or categories, notes, and each row's class."""
    method = options.get("discretize")
    # A decision cannot supervise its own cuts.
    plain = None if method in discretize.SUPERVISED else method
    decisions, notes = _categorised(roles, options, plain, None, roles.decisions)
    keys = [(column.codes + 2, len(column.values) + 2) for column in decisions]
    labels, _ = partition(keys, len(roles.objects))
    others = [at for at in range(len(roles.columns)) if at not in roles.decisions]
    conditions, more = _categorised(roles, options, method, labels if decisions else None, others)
    columns = dict(zip([*roles.decisions, *others], decisions + conditions))
    return [columns[at] for at in sorted(columns)], notes + more, labels


def _categorised(
    roles: Roles,
    options: TableOptions,
    method: str | None,
    labels: Ints | None,
    positions: Sequence[int],
) -> tuple[list[Column], list[str]]:
    names = Names([column.name for column in roles.columns], "column")
    given = {
        names.find(str(name)): np.atleast_1d(ends).tolist()
        for name, ends in (options.get("cuts") or {}).items()
    }
    method = method or ("quantile" if labels is None else "discern")
    columns = [roles.columns[at] for at in positions]
    cuts: dict[int, list[float]] = {}
    for place, (at, column) in enumerate(zip(positions, columns)):
        if at in given:
            if column.levels is None or not np.isfinite(given[at]).all():
                raise TcaError(f"--cuts for {quoted(column.name)} needs numbers on both sides")
            columns[place] = discretize.cut(column, sorted(set(given[at])))
        elif method != "none" and not roles.raw[at].nominal and discretize.is_measurement(column):
            cuts[place] = discretize.find_cuts(column, method, labels)
    if cuts and labels is not None and method == "discern":
        cuts = discretize.discerning_cuts(columns, cuts, labels)
    columns = [
        discretize.cut(column, cuts[place]) if place in cuts else column.as_categories()
        for place, column in enumerate(columns)
    ]
    notes = []
    for how, learned in ((f"by {method}", True), ("as given", False)):
        shown = [
            f"{column.name} at {' '.join(map(number_text, column.cuts)) or 'no point'}"
            for place, column in enumerate(columns)
            if column.cuts is not None and (place in cuts) == learned
        ]
        notes += [f"numbers cut {how}: {listed(shown, 20)}"] if shown else []
    return columns, notes


def missing_note(columns: Sequence[Column], missing_as: str, star_as: str) -> list[str]:
    """Says how many cells are missing or `*`, and how they were read."""
    notes = []
    for code, noun, reading in [(MISSING, "missing cell", missing_as), (STAR, "* cell", star_as)]:
        if cells := sum(int(np.count_nonzero(column.codes == code)) for column in columns):
            notes.append(f"{counted(cells, noun)} read as {reading}")
    return notes
