"""Our own JSON for contexts and tables."""

import json
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TcaError
from tca_asp.data.context import Context
from tca_asp.data.crosses import Crosses, of_cells
from tca_asp.files.documents import envelope, read_document, texts
from tca_asp.files.format import Fit, Format, Holds
from tca_asp.files.formats.cxt import cell_rows, read_cells
from tca_asp.files.output import text_output
from tca_asp.files.source import PathName, Source
from tca_asp.names.statements import Names
from tca_asp.schema.column_types import ColumnTypes
from tca_asp.schema.marks import mark_of
from tca_asp.schema.options import READINGS, Choices
from tca_asp.schema.roles import LAST, Named, Roles, why_header_identifies
from tca_asp.schema.sheet import Declared, Sheet
from tca_asp.schema.variety import FEW_ROWS_EACH, numbers_rows, why_no_classes, why_texts_are_names

_DECLARABLE = {
    "type": ("category", "text", "number"),
    "role": ("condition", "decision", "other"),
    "dates": ("day-first", "month-first"),
    "lower_is_better": (True, False),
}


def recognise(source: Source) -> Fit:
    start = "".join(source.head[:2])
    return (
        Fit.SIGNATURE if start.startswith("{") and start[1:].lstrip().startswith('"') else Fit.NONE
    )


def read(source: Source) -> Sheet | Crosses:
    document = read_document(source, "tca-context", "tca-table")
    reader = _read_table if document["format"] == "tca-table" else _read_context
    return reader(document, source.origin("JSON"))


def _read_context(document: dict[str, Any], origin: str) -> Crosses:
    objects, attributes, marks = (texts(document, key) for key in ("objects", "attributes", "rows"))
    limits.check_cells(len(marks), len(attributes))
    rows = [(f"row {at}", row) for at, row in enumerate(marks, 1)]
    content = of_cells(objects, attributes, *read_cells(rows, len(attributes)), origin=origin)
    decisions = texts({"decisions": []} | document, "decisions")
    deciding = Names(attributes, "attribute").select(decisions)
    return replace(content, decisions=np.isin(np.arange(len(attributes)), deciding))


def _read_table(document: dict[str, Any], origin: str) -> Sheet:
    names, rows = texts(document, "columns"), document.get("rows")
    if not isinstance(rows, list) or any(
        len(texts({"row": row}, "row")) != len(names) for row in rows
    ):
        raise TcaError(f'"rows" must be lists of {len(names)} strings')
    if document["version"] == 1:
        nominal = texts({"nominal": []} | document, "nominal")
        document["declared"] = [
            {"type": "category"} if name in nominal or _differ_in_case(rows, at) else {}
            for at, name in enumerate(names)
        ]
    declared, missing = document.get("declared", [{}] * len(names)), document.get("missing")
    if (
        not isinstance(declared, list)
        or len(declared) != len(names)
        or missing not in (None, *READINGS)
    ):
        raise TcaError('"declared" must have an entry for each column, and "missing" be a reading')
    sheet = Sheet.from_rows(names, rows).declaring(map(_declared, declared))
    sheet = replace(sheet, origin=origin, missing=missing)
    return _with_earlier_roles(sheet) if document["version"] < 3 else sheet


def _with_earlier_roles(sheet: Sheet) -> Sheet:
    """Declares the roles that would now be guessed otherwise. Up to version 2 only a header made
    numbers identify the rows, any `y` was the decision, and so was a constant or a count."""
    choices = Choices()
    named, types = Named.by(choices, sheet), ColumnTypes(sheet, choices, [], [])
    declared = [raw.declared for raw in sheet.columns]
    for at, raw in enumerate(sheet.columns):
        column = types[at].column
        noticed = why_header_identifies(raw, column) or not (raw.name or at)
        names_rows = numbers_rows(column) or why_texts_are_names(column) == FEW_ROWS_EACH
        if names_rows and not noticed and raw.declared.role is None:
            declared[at] = replace(raw.declared, role="condition")
    roles = Roles(sheet.declaring(declared), choices, named, types)
    names = roles.names()
    free = [at for at, each in enumerate(declared) if at not in names and each.role != "other"]
    if free and all(each.role != "decision" for each in declared):
        at, why = roles.likely_decision(free, y_anywhere=True)
        by_place = why == LAST
        differs = roles.objection(at, by_place=by_place) or roles.likely_decision(free)[0] != at
        if differs and not why_no_classes(types[at].column, by_place=by_place):
            declared[at] = replace(declared[at], role="decision")
    return sheet.declaring(declared)


def _differ_in_case(rows: list[list[str]], column: int) -> bool:
    """In version 1, `Red` and `red` were two values, though `Yes` and `yes` were one."""
    words = {word for word in {row[column].strip() for row in rows} if mark_of(word) is None}
    return len({word.casefold() for word in words}) < len(words)


def _declared(record: Any) -> Declared:
    if not isinstance(record, dict) or not all(
        key == "order" or value in _DECLARABLE.get(key, ()) for key, value in record.items()
    ):
        raise TcaError(f'{record!r:.60} is no entry of "declared"')
    order = tuple(texts(record, "order")) if "order" in record else None
    is_cost = bool(record.get("lower_is_better"))
    return Declared(record.get("type"), record.get("role"), order, record.get("dates"), is_cost)


def write(content: Sheet | Context, path: PathName) -> None:
    if isinstance(content, Context):
        document = envelope("tca-context") | {
            "objects": content.objects,
            "attributes": content.attributes,
            "decisions": content.crosses.decision_names,
            "rows": cell_rows(content),
        }
    else:
        header, *rows = content.rows()
        declared = [
            {key: own for key, own in asdict(column.declared).items() if own not in (None, False)}
            for column in content.with_names_column().columns
        ]
        document = envelope("tca-table") | {
            "columns": header,
            "declared": declared,
            "missing": content.missing,
            "rows": rows,
        }
    with text_output(path) as file:
        json.dump(document, file, ensure_ascii=False, indent=1)
        file.write("\n")


FORMAT = Format(
    "json",
    (".json",),
    read,
    recognise,
    write=write,
    holds=Holds.UNKNOWN | Holds.VALUES | Holds.ROLES,
    keeps_contexts=True,
    takes=("charset",),
)
