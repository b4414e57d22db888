"""MATLAB's .mat, up to version 7: one matrix, or a matrix and the vector of its rows' classes."""

import io
import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from tca_asp.data.errors import TcaError, listed, unknown_name
from tca_asp.data.frames import to_matrix, to_sheet
from tca_asp.data.message import Message
from tca_asp.data.sheet import Sheet
from tca_asp.files.format import Fit, Format
from tca_asp.files.source import Source
from tca_asp.files.workbooks import damaged_as


def recognise(source: Source) -> Fit:
    signed = source.data.startswith(b"MATLAB ") and source.data[126:128] in (b"IM", b"MI")
    return Fit.SIGNATURE if signed else Fit.NONE


def read(source: Source) -> Sheet:
    from scipy.io import loadmat

    if source.data.startswith(b"MATLAB 7.3"):
        raise TcaError("a MATLAB 7.3 file cannot be read; save it again with save(..., '-v7')")
    with damaged_as("MATLAB file"), warnings.catch_warnings(action="ignore"):
        variables = loadmat(io.BytesIO(source.data))
    arrays = {name: value for name, value in variables.items() if _holds_numbers(value)}
    name = _chosen_matrix(arrays, source.sheet)
    sheet = to_sheet(to_matrix(arrays[name]))
    labels = {other: _labels(value) for other, value in variables.items() if other != name}
    vectors = [other for other, cells in labels.items() if len(cells) == sheet.size > 1]
    origin = f"MATLAB (variable {name})"
    if len(vectors) > 1 and source.sheet is None:
        raise TcaError(
            f"{listed(vectors)} could each be the classes of {name}; save only one of them"
        )
    if len(vectors) == 1:
        (classes,) = to_sheet({vectors[0]: labels[vectors[0]]}).columns
        classes = replace(classes, declared=replace(classes.declared, role="decision"))
        sheet, origin = (
            replace(sheet, columns=(*sheet.columns, classes)),
            f"MATLAB (variables {name} and {vectors[0]})",
        )
    return replace(sheet, origin=origin, headless=True)


def _holds_numbers(value: Any) -> bool:
    dtype = getattr(value, "dtype", np.dtype(object))
    return bool(dtype.kind in "biuf" and value.ndim == 2 and min(value.shape) > 0)


def _labels(value: Any) -> list[Any]:
    """The cells of a vector of numbers, a character matrix or a cell array; else none."""
    if not isinstance(value, np.ndarray) or value.size != max(value.shape, default=0):
        return []
    cells = value.ravel().tolist()
    if value.dtype != object:
        return cells if value.dtype.kind in "biufU" else []
    return (
        [cell.item() for cell in cells]
        if all(np.size(cell) == 1 and isinstance(cell, np.ndarray) for cell in cells)
        else []
    )


def _chosen_matrix(arrays: dict[str, Any], name: str | None) -> str:
    if name is not None:
        if name not in arrays:
            raise unknown_name(name, "matrix", arrays)
        return name
    matrices = [name for name, value in arrays.items() if min(value.shape) > 1]
    if not matrices:
        raise TcaError("the file holds no matrix of numbers")
    if len(matrices) > 1:
        raise TcaError(
            Message("the file holds several matrices ({}); choose with {sheet}", listed(matrices))
        )
    return matrices[0]


FORMAT = Format("mat", (".mat",), read, recognise, binary=True, takes=("sheet",))
