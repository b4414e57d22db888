"""The envelope of every JSON file that we save: its format, and that format's version."""

import json
from typing import Any

from tca_asp.base.errors import TcaError, quoted
from tca_asp.files.source import Source

_LATER_VERSIONS = {"tca-layout": 2, "tca-rules": 3, "tca-table": 3}


def envelope(format: str) -> dict[str, Any]:
    """The first keys of a document in the current version of its format."""
    return {"format": format, "version": _LATER_VERSIONS.get(format, 1)}


def read_document(source: Source, *formats: str) -> dict[str, Any]:
    """A JSON object that says it has one of these formats, in a version that we know."""
    try:
        document = json.loads(source.text())
    except json.JSONDecodeError as error:
        raise TcaError(f"line {error.lineno}: this is not JSON: {error.msg}") from None
    except TcaError:
        raise
    except (RecursionError, ValueError) as error:
        raise TcaError(f"this is not JSON that can be read: {error}") from None
    found = document.get("format") if isinstance(document, dict) else None
    if not isinstance(document, dict) or found not in formats:
        wanted = " or ".join(f'"{format}"' for format in formats)
        ending = "as tca writes it" if found is None else f"not {quoted(str(found))}"
        raise TcaError(f'expected JSON with "format": {wanted}, {ending}')
    latest = envelope(document["format"])["version"]
    if document.get("version") not in range(1, latest + 1):
        raise TcaError(
            f"the format version is {document.get('version')!r:.20}, and this release reads "
            f"up to {latest}; a newer tca_asp may read it"
        )
    return document


def texts(document: dict[str, Any], key: str) -> list[str]:
    values = document.get(key)
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise TcaError(f'"{key}" must be a list of strings')
    "".join(values).encode()  # Half a surrogate pair is valid JSON, but not text.
    return values
