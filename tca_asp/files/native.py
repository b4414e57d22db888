"""Our own JSON: contexts and tables, and the envelope that every saved result has."""

import json
from dataclasses import replace
from typing import Any, TextIO

from tca_asp.data import limits
from tca_asp.data.context import Context
from tca_asp.data.errors import TcaError
from tca_asp.data.sheet import Sheet
from tca_asp.files.cxt import cell_rows, read_cells
from tca_asp.files.source import Source

FORMAT_VERSION = 1


def read_document(source: Source, *formats: str) -> dict[str, Any]:
    """A JSON object that says it has one of these formats, in a version that we know."""
    try:
        document = json.loads(source.text())
    except json.JSONDecodeError as error:
        raise TcaError(f"line {error.lineno}: this is not JSON: {error.msg}") from None
    except (RecursionError, ValueError) as error:
        raise TcaError(f"this is not JSON that can be read: {error}") from None
    if not isinstance(document, dict) or document.get("format") not in formats:
        raise TcaError(f'expected JSON with "format": "{" or ".join(formats)}", as tca writes it')
    if document.get("version") != FORMAT_VERSION:
        raise TcaError(
            f"the format version is {document.get('version')!r:.20}, and this release reads "
            f"{FORMAT_VERSION}; a newer tca_asp may read it"
        )
    return document


def read(source: Source) -> Sheet | Context:
    document = read_document(source, "tca-context", "tca-table")
    if document["format"] == "tca-table":
        names, rows = texts(document, "columns"), document.get("rows")
        if not isinstance(rows, list) or any(
            len(texts({"row": row}, "row")) != len(names) for row in rows
        ):
            raise TcaError(f'"rows" must be lists of {len(names)} strings')
        sheet, nominal = Sheet.from_rows(names, rows), texts({"nominal": []} | document, "nominal")
        columns = (replace(column, nominal=column.name in nominal) for column in sheet.columns)
        return replace(sheet, columns=tuple(columns), origin=source.origin("JSON"))
    objects, attributes, marks = (texts(document, key) for key in ("objects", "attributes", "rows"))
    limits.check_cells(len(marks), len(attributes))
    has, unknown = read_cells(
        [(f"row {at}", row) for at, row in enumerate(marks, 1)], len(attributes)
    )
    context = Context.from_flags(objects, attributes, has, unknown, origin=source.origin("JSON"))
    context.decisions[
        context.attribute_names.select(texts({"decisions": []} | document, "decisions"))
    ] = True
    return context


def texts(document: dict[str, Any], key: str) -> list[str]:
    values = document.get(key)
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TcaError(f'"{key}" must be a list of strings')
    "".join(values).encode()  # Half a surrogate pair is valid JSON, but not text.
    return values


def write(content: Sheet | Context, file: TextIO) -> None:
    if isinstance(content, Context):
        body: dict[str, Any] = {
            "format": "tca-context",
            "objects": content.objects,
            "attributes": content.attributes,
            "decisions": content.decision_names,
            "rows": cell_rows(content),
        }
    else:
        header, *rows = content.rows()
        nominal = [column.name for column in content.columns if column.nominal]
        body = {"format": "tca-table", "columns": header, "nominal": nominal, "rows": rows}
    json.dump({"version": FORMAT_VERSION} | body, file, ensure_ascii=False, indent=1)
    file.write("\n")
