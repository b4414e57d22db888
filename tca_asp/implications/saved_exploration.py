"""Reads an exploration back from the JSON that `save` and `tca explore` write."""

import codecs
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tca_asp.base.errors import TcaError
from tca_asp.data.context import Context
from tca_asp.files.documents import read_document, texts
from tca_asp.files.formats.cxt import read_cells
from tca_asp.files.reading import naming
from tca_asp.files.source import PathName, Source, read_bytes
from tca_asp.implications.check import Implication
from tca_asp.implications.exploration import UNFINISHED, Exploration, exploring
from tca_asp.names.names import Signed

_FORMAT = "tca-exploration"


def load_exploration(path: PathName) -> Exploration:
    """The exploration in a file written by `save(result, "state.json")` or `tca explore`.

    Args:
        path: A file saved by this release or an earlier one.

    >>> from tca_asp import explore, read_context, save
    >>> save(explore(read_context("example:mixed"), lambda question: None), "state.json")
    >>> load_exploration("state.json").context
    <Context: 4 objects, 4 attributes>
    """
    with naming(path):
        document = read_document(Source(read_bytes(path), charset="utf-8"), _FORMAT)
        try:
            # Starting on it checks its implications against its attributes and its objects.
            with exploring(_exploration(document)) as explorer:
                stopped = None if _flag(document, "complete") else UNFINISHED
                return replace(explorer.result(), stopped=stopped)
        except TcaError as error:
            raise TcaError(f"the exploration is damaged: {error}") from None
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise TcaError(f"the exploration is damaged: {error!r:.100}") from None


def holds_exploration(path: PathName) -> bool:
    """Whether a file is JSON that names this format, be it damaged or not."""
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        start = file.read(len(codecs.BOM_UTF8) + 1)
        is_json = start.removeprefix(codecs.BOM_UTF8).startswith(b"{")
        return is_json and any(f'"{_FORMAT}"'.encode() in line for line in file)


def _exploration(document: dict[str, Any]) -> Exploration:
    objects, attributes, marks = (texts(document, key) for key in ("objects", "attributes", "rows"))
    rows = [(f"row {at}", row) for at, row in enumerate(marks, 1)]
    has, unknown = read_cells(rows, len(attributes))
    if unknown.any():
        raise TcaError("it has unknown cells")
    context = Context.from_flags(objects, attributes, has)
    deciding = context.attribute_names.select(texts(document, "decisions"))
    decisions = np.isin(np.arange(len(attributes)), deciding)
    added, classical = document["added"], _flag(document, "classical")
    if not isinstance(added, int) or not 0 <= added <= len(objects):
        raise TcaError('"added" must count some of the objects')
    implications = tuple(map(_implication, document["implications"]))
    if classical and any(
        each.premise.negative or each.conclusion.negative for each in implications
    ):
        raise TcaError("it is classical, yet negates an attribute")
    return Exploration(
        context=Context.of(replace(context.crosses, decisions=decisions)),
        implications=implications,
        background=tuple(map(_implication, document["background"])),
        classical=classical,
        added=added,
    )


def _flag(document: dict[str, Any], key: str) -> bool:
    if not isinstance(value := document.get(key), bool):
        raise TcaError(f'"{key}" must be true or false')
    return value


def _implication(record: dict[str, Any]) -> Implication:
    premise, conclusion = (
        Signed(*(tuple(texts(record[side], sign)) for sign in Signed._fields))
        for side in ("premise", "conclusion")
    )
    return Implication(premise, conclusion, record["support"])
