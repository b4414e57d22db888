"""Results as text, JSON, JSON Lines, CSV, TSV, LaTeX and data frames."""

import io
import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TextIO, TypeVar

from tca_asp.base.deadline import GRACE_SECONDS, Deadline
from tca_asp.base.errors import TcaError, TimeLimit, check_choice, counted, optional_module
from tca_asp.base.listing import Stream
from tca_asp.base.message import for_command_line
from tca_asp.base.results import Result
from tca_asp.files.delimited import write_rows
from tca_asp.files.documents import envelope
from tca_asp.files.output import spreadsheet_text_file, text_file
from tca_asp.files.source import PathName
from tca_asp.output.notation import Notation, in_text
from tca_asp.output.text import flat, printable
from tca_asp.output.views import Record, Table, View, incomplete, plain, status_of, view_of

FORMATS = ("text", "json", "jsonl", "csv", "tsv", "latex")
_DELIMITERS = {"csv": ",", "tsv": "\t"}
PICTURES = ("svg", "html", "tikz", "dot", "graphml", "png", "pdf")
_SUFFIXES = {
    "txt": "text",
    "tex": "latex",
    "cnf": "dimacs",
    "ndjson": "jsonl",
    "gv": "dot",
    "htm": "html",
}
_DATA_SUFFIXES = (".cxt", ".cex", ".arff", ".dat")
_FOREIGN = (
    *("xlsx", "xls", "ods", "docx", "doc", "odt", "rtf", "pptx", "xml", "yaml", "yml", "toml"),
    *("jpg", "jpeg", "gif", "tif", "tiff", "bmp", "webp", "eps", "ps"),
    *("cxt", "cex", "arff", "mat", "parquet", "npy", "npz", "pkl", "zip", "gz", "bz2", "xz"),
)
"""Suffixes of formats in which no result is written, and whose readers would fail on text."""
_encode = json.JSONEncoder(ensure_ascii=False, default=lambda array: array.tolist()).encode
T = TypeVar("T")


class WritingTime:
    """Reports the progress of one output, and cuts it short at the deadline."""

    def __init__(self, deadline: Deadline, *, quiet: bool) -> None:
        self._deadline, self._quiet = deadline, quiet
        self.cut_after: int | None = None
        """How many lines or records were written, if those were not all."""
        self._note = ""

    def paced(self, items: Iterable[T], noun: str = "record") -> Iterator[T]:
        grace = None
        for count, item in enumerate(items):
            if grace is None and self._deadline.remaining == 0:
                grace = Deadline(GRACE_SECONDS)
            elif grace is not None and grace.remaining == 0:
                self.cut_after = count
                self._note = f"time ran out while writing, after {counted(count, noun)}"
                return
            if not self._quiet:
                self._deadline.report(f"writing {noun} {count + 1:,}")
            yield item

    def status(self, result: object) -> Result | None:
        """The notes and completeness of what was written."""
        status = status_of(result)
        if self.cut_after is None:
            return status
        notes = () if status is None else status.notes
        return Result(notes=(*notes, self._note), stopped="timeout")


def render(result: object, format: str = "text", *, notation: str = "plain") -> str:
    """Any result, context or table as text.

    Args:
        result: What to show. A list of dictionaries is a table of your own.
        format: `text`, `json`, `jsonl`, `csv`, `tsv` or `latex`.
        notation: For text and LaTeX: `plain`, `paper` as in `({d}, ∅) → ({b}, {c})`, or `short` as
            in `(d, ∅) → (b, c)`.

    >>> from tca_asp import find_reducts, read_table
    >>> print(render(find_reducts(read_table("example:cars"), 0.7), "csv"), end="")
    attributes,preserves,minimal
    "S, X",True,True
    >>> render(find_reducts(read_table("example:cars"), 0.7), notation="short").splitlines()[0]
    'SX'
    """
    text = io.StringIO()
    write(result, text, format, notation)
    return text.getvalue()


def save(
    result: object, path: PathName, format: str | None = None, *, notation: str = "plain"
) -> None:
    """Write a result to a file, whole or not at all.

    Args:
        result: What to write.
        path: The file.
        format: As for `render`. By default the suffix gives it.
        notation: As for `render`.

    >>> from tca_asp import find_rules, load_rules, read_table
    >>> save(find_rules(read_table("example:cars"), "fewest"), "rules.json")
    >>> len(load_rules("rules.json"))
    2
    """
    if not format and Path(path).suffix.lower() in _DATA_SUFFIXES:
        raise TcaError(f"{path}: that format holds data, not results; use write_context or convert")
    if not format and Path(path).suffix.lower().removeprefix(".") in PICTURES:
        raise TcaError(
            f"{path}: that format holds a picture or a page; use draw(lattice).save(path) or "
            "build_report(data).save(path)"
        )
    name = format or format_for(path, (*FORMATS, "dimacs"))
    with result_file(path, name) as file:
        write(result, file, name, notation)
        refuse_empty_partial(result, path)


def refuse_empty_partial(result: object, path: PathName | None) -> None:
    """A search that ran out of time with nothing to show must not cost the file that is there."""
    status = status_of(result)
    if path is None or status is None or status.stopped != "timeout" or not Path(path).is_file():
        return
    is_empty = not result.gave_any if isinstance(result, Stream) else not result
    if is_empty:
        raise TimeLimit(f"stopped by the time limit with nothing found; {path} is left as it was")


def result_file(path: PathName, format: str) -> AbstractContextManager[TextIO]:
    return spreadsheet_text_file(path) if format in _DELIMITERS else text_file(path)


def format_for(path: PathName, known: Collection[str]) -> str:
    """The format that a file's suffix stands for; text if it stands for none."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    name = "tikz" if suffix == "tex" and "tikz" in known else _SUFFIXES.get(suffix, suffix)
    if name not in known and name in (*FORMATS, *PICTURES, "dimacs", *_FOREIGN):
        raise TcaError(
            f"{path}: this result cannot be written as {name}; choose from {', '.join(known)}"
        )
    return name if name in known else "text"


def check_suffix(path: PathName | None, format: str) -> None:
    """Refuse another format's suffix, for plain text that comes in only this one."""
    if path is not None and Path(path).suffix.lower() != ".txt":
        format_for(path, [format])


def check_report_suffix(path: PathName | None) -> None:
    """A path without a suffix may be a device or a pipe."""
    if path is not None and Path(path).suffix.lower() not in ("", ".html", ".htm"):
        raise TcaError(
            f"{path}: a report is an HTML page, so name it .html; "
            "for a PDF, open that in a browser and print it"
        )


def write(
    result: object,
    file: TextIO,
    format: str,
    notation: str = "plain",
    deadline: Deadline | None = None,
) -> Result | None:
    """Write to an open file, and return the status of what was written, which is marked if partial."""
    check_choice(format, "format", (*FORMATS, "dimacs"))
    chosen = Notation.of(notation, "notation")
    # On a terminal the output is its own sign of progress, and a report would break into it.
    time = WritingTime(deadline or Deadline(), quiet=file.isatty())
    view = view_of(result)
    view = replace(view, records=time.paced(view.records))
    lines: Iterable[str] = ()
    if format in (*_DELIMITERS, "jsonl"):
        write_records(view, file, format)
    elif format == "json":
        _write_json(result, view, file, time)
    elif format == "text":
        lines = view.notated(in_text(chosen)) if view.notated else view.lines
        lines = map(printable, time.paced(lines, "line"))
    elif format == "latex":
        lines = _latex_lines(result, view, chosen, time)
    elif view.name == "discernibility":
        from tca_asp.output.reduct_views import dimacs_lines

        lines = dimacs_lines(result)  # type: ignore[arg-type]
    else:
        raise TcaError("only a discernibility function can be written as DIMACS")
    for line in lines:
        file.write(line + "\n")
    if (status := time.status(result)) is not None and (mark := incomplete(status)):
        marks = {"text": mark, "latex": rf"\par\emph{{{mark}}}"}
        if status.stopped == "timeout":  # Who asks a program for N rows must get N rows.
            marks |= {
                **dict.fromkeys(_DELIMITERS, f"# {mark}"),
                "jsonl": _encode({"complete": False, "stopped": "timeout"}),
            }
        file.write(marks[format] + "\n" if format in marks else "")
    return status


def write_records(view: View, file: TextIO, format: str) -> None:
    """The records as `csv`, `tsv` or `jsonl`, one by one."""
    if format in _DELIMITERS:
        write_rows(chain([view.fields], _rows(view)), file, _DELIMITERS[format])
    else:
        file.writelines(_encode(plain(record)) + "\n" for record in view.records)


def to_frame(result: object) -> Any:
    """A result's records as a pandas data frame. `attrs` holds its notes and completeness.

    >>> from tca_asp import find_rules, read_table
    >>> to_frame(find_rules(read_table("example:cars"), "fewest"))["support"].tolist()
    [2, 1]
    """
    view = view_of(result)
    frame = optional_module("pandas", "frames").DataFrame(
        list(_rows(view)), columns=list(view.fields)
    )
    frame.attrs.update(_status(status_of(result)))
    return frame


def _rows(view: View) -> Iterator[list[Any]]:
    for record in view.records:
        yield [flat(record[name]) for name in view.fields]


def _status(status: Result | None) -> Record:
    if status is None:
        return {}
    return {
        "complete": status.complete,
        "stopped": status.stopped,
        "notes": tuple(map(for_command_line, status.notes)),
    }


def _write_json(result: object, view: View, file: TextIO, time: WritingTime) -> None:
    """One record a line, and then the summary, which a stream knows only at its end."""
    file.write(_encode(envelope(f"tca-{view.document or view.name}")).removesuffix("}") + ",\n")
    if view.listed:
        file.write(f' "{view.name}": [')
        separator = ""
        for record in view.records:
            file.write(f"{separator}\n  {_encode(plain(record))}")
            separator = ","
        file.write("\n ],\n")
    status = status_of(result)
    summary = (view if status is result or status is None else view_of(status)).summary
    summary = summary | _status(time.status(result))
    if time.cut_after is not None and view.summary_of_first:
        summary |= view.summary_of_first(time.cut_after)
    members = (
        f" {_encode(key)}: {_encode(plain(value))}"
        for key, value in (summary or {"complete": True}).items()
    )
    file.write(",\n".join(members) + "\n}\n")


def _latex_lines(
    result: object, view: View, notation: Notation, time: WritingTime
) -> Iterator[str]:
    from tca_asp.output.latex import Latex, tabular

    table = view.typeset or Table(view.fields, view.records, own_headings=status_of(result) is None)
    if view.typeset:
        table = table._replace(records=time.paced(table.records))
    yield from tabular(table, notation)
    if view.name == "discernibility":
        yield f"\n${Latex(notation).function(view.summary['function'])}$"
