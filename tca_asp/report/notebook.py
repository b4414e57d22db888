"""How data and results show themselves in a notebook."""

from collections.abc import Sized

from tca_asp.concepts.find import Concepts
from tca_asp.concepts.lattice import Lattice
from tca_asp.diagram.pictures import draw
from tca_asp.output import pages
from tca_asp.output.views import incomplete, status_of, view, view_of

_MOST_ROWS, _MOST_NODES = 30, 150


def preview(result: object) -> str:
    """A result as HTML for a notebook: a small lattice as its diagram, anything else as a table.

    >>> from tca_asp import find_rules, read_table
    >>> preview(find_rules(read_table("example:cars"), "fewest")).count("<tr>")
    3
    """
    if isinstance(result, Lattice) and len(result) <= _MOST_NODES:
        return pages.picture(draw(result).text())
    status = status_of(result)
    shown = view_of(result)
    if isinstance(result, Lattice):  # Its records would label every node first.
        shown = view.dispatch(Concepts)(result, result)
    mark = "" if status is None else pages.paragraph(incomplete(status))
    return pages.table(shown, len(result) if isinstance(result, Sized) else None, _MOST_ROWS) + mark
