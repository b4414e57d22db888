"""The number of a listing's results, as a result of its own."""

from dataclasses import dataclass

from tca_asp.base.results import Result
from tca_asp.output.views import View, view


@dataclass(frozen=True, kw_only=True, eq=False)
class Count(Result):
    count: int


@view.register
def _count(result: Count, _: object) -> View:
    record = {"count": result.count}
    return View("count", tuple(record), [record], [str(result.count)], record, listed=False)
