"""Arrays, sparse matrices and data frames into sheets, without importing their libraries."""

from collections.abc import Mapping, Sequence, Set, Sized
from typing import Any

import numpy as np

from tca_asp.data import limits
from tca_asp.data.errors import TcaError
from tca_asp.data.sheet import TEXT, ColumnBuilder, RawColumn, Sheet, narrowed, number_text


def to_sheet(data: Any, names: Sequence[str] | None = None) -> Sheet:
    """A sheet from a pandas or polars frame, a mapping of columns, or anything two-dimensional."""
    if isinstance(data, Sheet):
        return data
    objects = labels = None
    if hasattr(data, "iloc") and data.ndim == 2:
        columns, size, labels = list(data.items()), len(data), tuple(map(str, data.index))
        # Row numbers in the index give way to a column that names the objects.
        if data.index.name is not None or data.index.dtype.kind not in "iu":
            objects = labels
    elif hasattr(data, "get_columns"):
        columns, size = [(series.name, series) for series in data.get_columns()], len(data)
    elif is_frame(data):
        columns = list(data.items())
        if any(
            isinstance(cells, str | Mapping | Set) or not isinstance(cells, Sized)
            for _, cells in columns
        ):
            raise TcaError("each column of a mapping must be a list of cells")
        size = len(columns[0][1]) if columns else 0
        if any(len(cells) != size for _, cells in columns):
            raise TcaError("the columns differ in length")
    else:
        matrix = to_matrix(data)
        columns, size = list(zip(default_names(matrix.shape[1], "c"), matrix.T)), len(matrix)
    limits.check_cells(size, len(columns))
    headers = checked_names(names, len(columns), "column") or [str(name) for name, _ in columns]
    raw = (_column(header, cells) for header, (_, cells) in zip(headers, columns))
    return Sheet(tuple(raw), size, objects, row_labels=labels)


def is_frame(data: Any) -> bool:
    return (isinstance(data, Sheet | Mapping) or hasattr(data, "columns")) and not hasattr(
        data, "toarray"
    )


def to_matrix(data: Any) -> np.ndarray[Any, Any]:
    """A dense two-dimensional array. Cells of mixed types keep their types."""
    if hasattr(data, "toarray") and data.ndim == 2:
        limits.check_cells(*data.shape)
        data = (data.astype(bool) if np.isin(data.tocoo().data, (0, 1)).all() else data).toarray()
    if isinstance(data, np.ma.MaskedArray):
        data = np.where(np.ma.getmaskarray(data), np.array(None), data.data)
    matrix = np.asarray(data, None if isinstance(data, np.ndarray) else object)
    if matrix.shape == (0,):
        matrix = matrix.reshape(0, 0)
    if matrix.ndim != 2:
        hint = "; use read_context or read_table for a file" if matrix.ndim == 0 else ""
        raise TcaError(f"expected a data frame or rows of equal length{hint}")
    limits.check_cells(*matrix.shape)
    return matrix


def default_names(count: int, prefix: str = "") -> tuple[str, ...]:
    return tuple([f"{prefix}{number}" for number in range(1, count + 1)])


def checked_names(names: Sequence[str] | None, count: int, what: str) -> tuple[str, ...] | None:
    if names is None:
        return None
    texts = tuple(map(str, names))
    if len(texts) != count:
        raise TcaError(f"{len(texts):,} {what} names were given for {count:,} {what}s")
    limits.check_names(texts)
    return texts


def _column(name: str, series: Any) -> RawColumn:
    kind = str(getattr(series, "dtype", "")).lower()
    nominal = kind.startswith(("categor", "enum"))
    cells = np.asarray(series, None if kind else object)
    if cells.ndim != 1:
        raise TcaError(f"column {name!r} holds more than one value in a cell")
    if cells.dtype.kind == "f" and kind.startswith(("int", "uint")):  # Gaps made floats of them.
        cells = np.array(series.to_list(), object)
    if cells.dtype.kind == "M":
        cells = np.datetime_as_string(cells, "auto")
    if cells.dtype.kind in "biuf":
        values, codes = np.unique(cells, return_inverse=True)
        if cells.dtype.kind == "f":
            if np.isinf(values).any():
                raise TcaError(f"column {name!r} holds an infinite number")
            # Through text, a 32-bit 0.1 stays 0.1.
            values = (values if values.itemsize >= 8 else values.astype(str)).astype(np.float64)
        else:
            values = values.astype(TEXT)
        return RawColumn(name, values, narrowed(codes, len(values)), nominal)
    absent = series.isna().tolist() if hasattr(series, "isna") else [False] * len(cells)
    builder = ColumnBuilder()
    items = cells.astype("m8[us]").tolist() if cells.dtype.kind == "m" else cells.tolist()
    builder.add(["?" if gone else cell_text(cell) for cell, gone in zip(items, absent)])
    column = builder.column(name)
    return RawColumn(name, column.cells, column.codes, nominal)


def cell_text(cell: object) -> str:
    """A Python value as a file would spell it."""
    if isinstance(cell, float):
        return number_text(float(cell))
    return "?" if cell is None else str(cell)
