"""MATLAB's .mat, versions 4 to 7: a matrix, with the labels and the names that lie beside it."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from math import prod
from typing import Any

import numpy as np

from tca_asp.base.errors import TcaError, listed, unknown_name
from tca_asp.base.message import Message
from tca_asp.files.format import Fit, Format
from tca_asp.files.grid import find_table
from tca_asp.files.source import Source
from tca_asp.files.workbooks import damaged_as
from tca_asp.schema.frames import cell_text, to_matrix, to_sheet
from tca_asp.schema.options import NONE
from tca_asp.schema.sheet import RawColumn, Sheet, default_names

Variables = dict[str, Any]
"""Arrays of numbers or of texts, by names such as `data.X`. None is what scipy cannot read."""

_LABELS = re.compile(
    r"(?i:label|target|class|gnd|truth)|(?:\b|_)(?i:y|gt)(?:\b|[_\dA-Z]|t[res])|[a-z]Y\b"
)
_VERSION_4 = re.compile(rb"(?s)(?:.\0\0\0|\0\0[\3\4].).{8}[\0\1]\0\0[\0\1].{4}[A-Za-z]\w*\0")
"""It has no signature, but starts with a variable's type, size, complexity and name."""
_TURNED = ".T"


def recognise(source: Source) -> Fit:
    signed = source.data.startswith(b"MATLAB ") and source.data[126:128] in (b"IM", b"MI")
    return Fit.SIGNATURE if signed or _VERSION_4.match(source.data) else Fit.NONE


def read(source: Source) -> Sheet:
    variables = _variables(source)
    if source.sheet is None and (sheet := _of_vectors(variables)):
        return sheet
    name, *named = map(str.strip, (source.sheet or _only_matrix(variables)).split(","))
    turned = name not in variables and name.endswith(_TURNED)
    name = name.removesuffix(_TURNED) if turned else name
    matrix = _named(variables, name).T if turned else _named(variables, name)
    beside = {other: value for other, value in variables.items() if other != name}
    chosen = named or _labels_of(name, matrix, beside, told=source.sheet is not None)
    labels = {other: _named(beside, other) for other in chosen if other != NONE}
    if not turned and any(_objects(each, matrix) != matrix.shape[0] for each in labels.values()):
        matrix, turned = matrix.T, True

    sheet = _table(matrix, source, {k: v for k, v in beside.items() if k not in labels})
    decisions = [column for each in labels.items() for column in _decisions(*each, sheet.size)]
    used = " and ".join([name + (" transposed" if turned else ""), *labels])
    origin = f"MATLAB (variable{'s' if labels else ''} {used})"
    return replace(sheet, columns=(*sheet.columns, *decisions), origin=origin)


def _variables(source: Source) -> Variables:
    from scipy.io import loadmat

    if source.data.startswith(b"MATLAB 7.3"):
        raise TcaError("a MATLAB 7.3 file cannot be read; save it again with save(..., '-v7')")
    with damaged_as("MATLAB file"), warnings.catch_warnings(action="ignore"):
        loaded = loadmat(io.BytesIO(source.data))
        return dict(each for name in loaded if name[0] != "_" for each in _flat(name, loaded[name]))


def _flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """The arrays in a variable. Single numbers and texts are remarks, and are left out."""
    from scipy.io.matlab import MatlabOpaque

    if isinstance(value, MatlabOpaque):
        yield "an object" if name == "None" else name, None
    elif value.dtype.names:
        for field in value.dtype.names:
            inner = value[field]
            yield from _flat(f"{name}.{field}", inner.item() if inner.size == 1 else inner)
    elif value.dtype == object and any(cell is None or cell.size > 1 for cell in value.flat):
        for at, cell in enumerate(value.ravel("F"), 1):
            yield from () if cell is None else _flat(f"{name}{{{at}}}", cell)
    elif prod(value.shape) < 2:
        return
    elif value.dtype.kind == "c":
        yield name, None
    elif value.dtype == object:
        texts = [cell_text(cell.item()) if cell.size else "" for cell in value.flat]
        yield name, np.array(texts, object).reshape(value.shape)
    elif value.dtype.kind == "U":  # The rows of a character matrix are padded.
        yield name, np.strings.rstrip(value).astype(object)[:, None]
    else:
        yield name, value


def _is_flat(value: Any) -> bool:
    return value is not None and value.ndim == 2


def _is_vector(value: Any) -> bool:
    return _is_flat(value) and 1 in value.shape


def _is_names(name: str, value: Any) -> bool:
    """Whether these are texts that all differ. `labels` may be so by chance, but not `classNames`."""
    differ = _is_vector(value) and value.dtype == object and len(set(value.flat)) == value.size
    return differ and ("name" in name.casefold() or not _called_labels(name))


def _called_labels(name: str) -> bool:
    return bool(_LABELS.search(name.rpartition(".")[2]))


def _named(variables: Variables, name: str) -> Any:
    if name not in variables:
        raise unknown_name(name, "matrix", variables)
    if not _is_flat(variables[name]):
        raise _unreadable(name)
    return variables[name]


def _unreadable(name: str) -> TcaError:
    return TcaError(
        f"{name} is no plain matrix of rows and columns; save images with reshape, a table with "
        "writetable, and categories or strings with cellstr"
    )


def _of_vectors(variables: Variables) -> Sheet | None:
    """Vectors of one length, such as the fields of a struct, are the columns of a table."""
    vectors = variables.values()
    if not all(map(_is_vector, vectors)) or len({max(each.shape) for each in vectors}) != 1:
        return None
    names = [name.rpartition(".")[2] for name in variables]
    sheet = to_sheet({name: to_matrix(each).ravel() for name, each in variables.items()}, names)
    return replace(sheet, origin=f"MATLAB (variables {listed(variables)})")


def _only_matrix(variables: Variables) -> str:
    others = [name for name, value in variables.items() if not _is_vector(value)]
    others = [name for name in others if not _called_labels(name)] or others
    matrices = [name for name in others if _is_flat(variables[name])]
    if not matrices:
        raise _unreadable(others[0]) if others else TcaError("the file holds no matrix")
    if len(others) > 1:
        largest = max(matrices, key=lambda name: prod(variables[name].shape))
        template = (
            "the file holds several arrays ({}); choose as in {sheet:{}}, and put any labels' "
            "name after a comma"
        )
        raise TcaError(Message(template, listed(others), largest))
    return matrices[0]


def _labels_of(name: str, matrix: Any, beside: Variables, *, told: bool) -> list[str]:
    """The variable that holds the objects' labels, if there is one. Any doubt is a refusal."""
    beside = {other: value for other, value in beside.items() if not _is_names(other, value)}
    called = list(filter(_called_labels, beside))
    vectors = [other for other, value in beside.items() if _is_vector(value)]
    fitting = (
        [other for other in called if _objects(beside[other], matrix)]
        or [other for other in vectors if _objects(beside[other], matrix) == matrix.shape[0]]
        or [other for other in vectors if _objects(beside[other], matrix)]
    )
    if not fitting:
        if doubtful := called or ([] if told else vectors):
            template = (
                "{} cannot be read as a label for each row or column of {}; give {sheet:{}} to go "
                "without"
            )
            raise TcaError(Message(template, listed(doubtful), name, f"{name},{NONE}"))
        return []
    best = max(fitting, key=lambda other: SequenceMatcher(None, name, other).ratio())
    (rows, columns), labels = matrix.shape, beside[best]
    if rows == columns != labels.shape[0]:
        template = "{} may label the rows or the columns of {}; give {sheet:{}} or {sheet:{}}"
        raise TcaError(Message(template, best, name, f"{name},{best}", f"{name}{_TURNED},{best}"))
    if len(fitting) > 1 or (best not in called and _objects(labels, matrix) != rows):
        template = "{} may hold the labels of {}; choose as in {sheet:{}}, or give {sheet:{}}"
        raise TcaError(Message(template, listed(fitting), name, f"{name},{best}", f"{name},{NONE}"))
    return fitting


def _objects(labels: Any, matrix: Any) -> int:
    """How many objects the two have in common, along either side of each; else 0."""
    sides = labels.shape if _is_flat(labels) else ()
    return max((side for side in sides if side > 1 and side in matrix.shape), default=0)


def _table(matrix: Any, source: Source, beside: Variables) -> Sheet:
    names = [tuple(value.flat) for name, value in beside.items() if _is_names(name, value)]
    objects, headers = (next((n for n in names if len(n) == side), None) for side in matrix.shape)
    if matrix.shape[0] == matrix.shape[1]:  # Nothing shows which side they name.
        objects = headers = None
    if matrix.dtype == object and not headers:  # A cell array may start with its own header.
        grid = enumerate(matrix.tolist(), 1)
        sheet = find_table(grid, source, "", positional=True, headless=True)
        return replace(sheet, objects=objects) if sheet.size == len(matrix) else sheet
    return replace(to_sheet(matrix, headers, objects), headless=not headers)


def _decisions(name: str, labels: Any, objects: int) -> list[RawColumn]:
    """One column for a vector or a one-hot matrix, and else one for each label."""
    if objects not in labels.shape:
        raise TcaError(f"{name} does not hold a label for each of the {objects:,} objects")
    cells, name = to_matrix(labels if labels.shape[0] == objects else labels.T), name.split(".")[-1]
    if cells.shape[1] > 1 and cells.dtype != object and np.isin(cells, (-1, 0, 1)).all():
        had = cells == 1
        if (had.sum(axis=1) == 1).all():
            cells = had.argmax(axis=1)[:, None] + 1
    names = default_names(cells.shape[1], name) if cells.shape[1] > 1 else [name]
    return [
        replace(column, declared=replace(column.declared, role="decision"))
        for column in to_sheet(cells, names).columns
    ]


FORMAT = Format("mat", (".mat",), read, recognise, binary=True, takes=("sheet", "header"))
