"""HTML: the frame of a self-contained page, and a view as a table."""

from html import escape
from importlib.resources import files
from itertools import islice

from tca_asp.output.formats import flat
from tca_asp.output.text import printable, share
from tca_asp.output.views import View

_MOST_COLUMNS, _LONGEST_CELL = 40, 400


def asset(package: str, name: str) -> str:
    return (files(package) / "assets" / name).read_text("utf-8")


def page(title: str, body: str, style: str) -> str:
    """One file that needs, and may fetch, nothing else."""
    policy = (
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<link rel="icon" href="data:,">
<title>{text(title)}</title>
<style>
{asset("tca_asp.output", "page.css")}</style>
</head>
<body class="{style}">
{body}
</body>
</html>
"""


def text(value: object) -> str:
    return escape(printable(str(value)))


def paragraph(words: str, style: str = "note") -> str:
    return f'<p class="{style}">{text(words)}</p>' if words else ""


def table(view: View, total: int | None, most: int) -> str:
    """The first records, and a line that says what is not shown."""
    fields, records = view.fields[:_MOST_COLUMNS], list(islice(view.records, most + 1))
    rows = ["".join(f"<th>{text(name)}</th>" for name in fields)]
    rows += [
        "".join(f"<td>{_cell(record[name])}</td>" for name in fields) for record in records[:most]
    ]
    cuts = [f"the first {most:,}{f' of {total:,}' if total else ''} rows"] * (len(records) > most)
    cuts += [f"the first {len(fields)} of {len(view.fields):,} columns"] * (
        len(fields) < len(view.fields)
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    cut = paragraph(f"Showing {' and '.join(cuts)}." * bool(cuts), "cut")
    return f'<div class="scroll" style="overflow:auto"><table>\n{body}\n</table></div>{cut}'


def _cell(value: object) -> str:
    cell = flat(value)
    words = share(cell) if isinstance(cell, float) else "" if cell is None else str(cell)
    if len(words) > _LONGEST_CELL:
        words = f"{words[:_LONGEST_CELL]} … (cut short)"
    return text(words)
