"""Writes a huge listing as one file for each unit of work, on any executor."""

import json
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import nullcontext
from functools import partial
from pathlib import Path

from tca_asp.base.deadline import Deadline
from tca_asp.base.errors import TcaError, TimeLimit, check_choice, checks_flags
from tca_asp.base.fractions import Number
from tca_asp.concepts.lister import ConceptLister
from tca_asp.concepts.query import Query
from tca_asp.concepts.search import run_units, shared_search
from tca_asp.data.context import Data, Literals
from tca_asp.data.kinds import Kind
from tca_asp.files.documents import envelope
from tca_asp.files.output import text_file
from tca_asp.files.source import PathName
from tca_asp.kernels.closed_sets import Unit
from tca_asp.output.concept_views import FIELDS, record
from tca_asp.output.formats import write_records
from tca_asp.output.views import Record, View
from tca_asp.schema.options import given
from tca_asp.solvers.engines import Engine


@checks_flags
def write_shards(
    data: Data,
    folder: PathName,
    kind: Kind | str | None = None,
    *,
    format: str = "jsonl",
    executor: Executor | None = None,
    with_attributes: Literals | None = None,
    without_attributes: Literals | None = None,
    with_objects: Literals | None = None,
    without_objects: Literals | None = None,
    min_support: Number | None = None,
    max_support: int | None = None,
    min_intent: int | None = None,
    max_intent: int | None = None,
    min_positive: int | None = None,
    min_negative: int | None = None,
    engine: Engine | str = Engine.AUTO,
    jobs: int = 1,
    timeout: float | None = None,
) -> int:
    """Write all concepts into a new or empty folder, and return their number.

    `manifest.json` lists the finished shards and says whether they are complete. Workers on other
    machines must see the folder under the same path.

    Args:
        data, kind: As for `find_concepts`, and so are the other keywords. A query that needs the
            solver cannot be split, and is refused.
        folder: Where to write.
        format: `jsonl` or `csv`.
        executor: Who does the work; by default `jobs` threads.

    >>> from tca_asp import read_context
    >>> write_shards(read_context("example:mixed"), "shards")
    11
    """
    check_choice(format, "format", ("jsonl", "csv"))
    search, target = shared_search(data, kind, given(Query, locals())), Path(folder).resolve()
    try:
        target.mkdir(parents=True, exist_ok=True)
        if any(target.iterdir()):
            raise TcaError(f"{folder}: the folder for shards must be new or empty")
    except OSError as error:
        raise TcaError(f"{folder}: cannot be written: {error.strerror}") from None
    counts, complete = {}, False
    try:
        with nullcontext(executor) if executor else ThreadPoolExecutor(search.query.jobs) as pool:
            for unit, count in run_units(search, pool, partial(_write_shard, target, format)):
                counts[_file_name(unit, format)] = count
        complete = True
    except TimeLimit:
        raise TimeLimit.after(sum(counts.values()), "concepts") from None
    finally:
        manifest = envelope("tca-shards") | {"complete": complete}
        manifest |= {"kind": search.packing.kind, "shards": dict(sorted(counts.items()))}
        with text_file(target / "manifest.json") as file:
            json.dump(manifest, file, indent=1)
    return sum(counts.values())


def _file_name(unit: Unit, format: str) -> str:
    return f"part-{unit.first * unit.seconds + unit.second:04}.{format}"


def _write_shard(
    folder: Path, format: str, lister: ConceptLister, unit: Unit, deadline: Deadline
) -> int:
    """A shard appears whole under a fixed name, so running a unit again doubles nothing."""
    count = 0

    def records() -> Iterator[Record]:
        nonlocal count
        for keys, supports, *_ in lister.unit_batches(unit, deadline):
            count += len(keys)
            for concept in lister.packing.concepts(keys, supports):
                deadline.check()
                yield record(concept)

    with text_file(folder / _file_name(unit, format)) as file:
        write_records(View("concepts", FIELDS, records(), ()), file, format)
    return count
