"""Shares a search for concepts out among the workers of an executor."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor, as_completed
from functools import partial
from typing import TypeVar

from tca_asp.concepts.lister import ConceptLister
from tca_asp.concepts.query import Query
from tca_asp.concepts.search import ConceptSearch
from tca_asp.data.context import Data
from tca_asp.data.deadline import Deadline
from tca_asp.data.errors import TcaError, TimeLimit
from tca_asp.data.kinds import Kind
from tca_asp.data.message import Message
from tca_asp.kernels.closed_sets import Unit
from tca_asp.solvers.engines import Engine

T = TypeVar("T")


def shared_search(data: Data, kind: Kind | str | None, query: Query) -> ConceptSearch:
    """A search that can be shared out."""
    search = ConceptSearch(data, kind, query)
    obstacle = search.needs_solver
    if not obstacle and (query.engine == Engine.SOLVER or query.top or query.limit):
        obstacle = Message("{engine:solver}, {top} or {limit} is given")
    if obstacle:
        raise TcaError(Message("this search cannot be split among workers: {}", obstacle))
    return search


def run_units(
    search: ConceptSearch, executor: Executor, task: Callable[[ConceptLister, Unit, Deadline], T]
) -> Iterator[tuple[Unit, T]]:
    """Run `task` on every unit. A unit may be run again, so a task must be safe to repeat."""
    lister, deadline = search.lister(), search.deadline
    work = partial(task, lister)
    futures = {executor.submit(work, unit, deadline): unit for unit in lister.units()}
    try:
        for done, future in enumerate(as_completed(futures, deadline.remaining), 1):
            deadline.report(f"{done} of {len(futures)} units")
            yield futures[future], future.result()
    except TimeoutError:
        raise TimeLimit from None
    finally:
        deadline.end = 0  # Ends the units that are running on threads of this process.
        for future in futures:
            future.cancel()
