"""HTML from the Jinja templates in each subject's `assets` folder."""

from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Any

from tca_asp.output.text import flat, printable, share
from tca_asp.output.views import View

if TYPE_CHECKING:
    import jinja2

_MOST_COLUMNS, _LONGEST_CELL = 40, 400


def page(template: str, **values: object) -> str:
    """A template, named by its path in the package, with its values escaped."""
    return _environment().get_template(template).render(values)


def paragraph(words: str) -> str:
    return str(_parts().paragraph(words)) if words else ""


def picture(svg: str) -> str:
    return str(_parts().picture(svg))


def table(view: View, total: int | None, most: int) -> str:
    """The first records, and a line that says what is not shown."""
    fields, records = view.fields[:_MOST_COLUMNS], list(islice(view.records, most + 1))
    rows = [[_cell(record[name]) for name in fields] for record in records[:most]]
    cuts = []
    if len(records) > most:
        cuts.append(
            f"the first {most:,} of {total:,} rows" if total else f"the first {most:,} rows"
        )
    if len(fields) < len(view.fields):
        cuts.append(f"the first {len(fields)} of {len(view.fields):,} columns")
    return str(_parts().table(fields, rows, cuts))


def _cell(value: object) -> str:
    cell = flat(value)
    if cell is None:
        return ""
    words = share(cell) if isinstance(cell, float) else str(cell)
    if len(words) > _LONGEST_CELL:
        return f"{words[:_LONGEST_CELL]} … (cut short)"
    return words


def _parts() -> Any:
    return _environment().get_template("output/assets/parts.html").module


@cache
def _environment() -> "jinja2.Environment":
    import jinja2  # Most commands write no page.

    def without_controls(value: object) -> object:
        is_markup = hasattr(value, "__html__")
        return value if is_markup else printable(str(value))

    return jinja2.Environment(
        loader=jinja2.PackageLoader("tca_asp", ""),
        autoescape=True,
        finalize=without_controls,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
