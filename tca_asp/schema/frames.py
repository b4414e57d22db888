"""Arrays, sparse matrices and data frames into sheets, without importing their libraries."""

import re
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from dataclasses import replace
from datetime import datetime
from itertools import pairwise
from typing import Any

import numpy as np

from tca_asp.base import limits
from tca_asp.base.errors import TcaError, quoted
from tca_asp.bits.sparse import Sparse
from tca_asp.schema.sheet import (
    FEW_TEXTS,
    TEXT,
    ColumnBuilder,
    Declared,
    RawColumn,
    Sheet,
    default_names,
    narrowed,
    number_text,
)

_PANDAS_BLANK_HEADER = re.compile(r"Unnamed: \d+|__index_level_0__")
_FEW_FRACTIONS = 20
"""More are measurements, and stay floats: spelling them would take most of a wide table's time."""


def to_sheet(
    data: Any, names: Iterable[str] | None = None, objects: Iterable[str] | None = None
) -> Sheet:
    """A sheet from a pandas, polars or Arrow table, a mapping of columns, a list of rows as
    mappings, or anything two-dimensional. `names` and `objects` replace those that it has."""
    sheet = data if isinstance(data, Sheet) else _sheet(data, names)
    if objects is None:
        return sheet
    return replace(sheet, objects=checked_names(objects, sheet.size, "object"))


def _sheet(data: Any, names: Iterable[str] | None) -> Sheet:
    data = data.collect() if hasattr(data, "collect") else data
    objects = labels = None
    if hasattr(data, "iloc") and data.ndim == 2:
        columns, labels = list(data.items()), tuple(map(cell_text, data.index))
        # Row numbers in the index give way to a column that names the objects.
        if data.index.name is not None or data.index.dtype.kind not in "iu":
            objects = labels
    elif hasattr(data, "get_columns"):
        columns = [(series.name, series) for series in data.get_columns()]
    elif hasattr(data, "column_names"):
        columns = sorted(
            zip(data.column_names, data.columns), key=lambda each: each[0] != "__index_level_0__"
        )
    elif _is_record_array(data):
        columns = [(name, data[name]) for name in data.dtype.names]
    elif isinstance(data, Mapping):
        columns = _mapped_columns(data)
    elif is_records(data):
        keys = dict.fromkeys(key for record in data for key in record)
        columns = [(key, [record.get(key) for record in data]) for key in keys]
    elif hasattr(data, "tocsc") and data.ndim == 2:
        return _of_sparse(data, names)
    else:
        data = to_matrix(data)
        columns = list(zip(default_names(data.shape[1], "c"), data.T))
    size = len(columns[0][1]) if columns else len(data)
    limits.check_cells(size, len(columns))
    own = [
        "" if _PANDAS_BLANK_HEADER.fullmatch(str(name)) else cell_text(name) for name, _ in columns
    ]
    headers = checked_names(names, len(columns), "column") or own
    raw = (_column(header, cells) for header, (_, cells) in zip(headers, columns))
    return Sheet(tuple(raw), size, objects, row_labels=labels).without_unused_columns()


def _of_sparse(data: Any, names: Iterable[str] | None) -> Sheet:
    """Only the stored cells are looked at, and one zero for all the others in a column."""
    size, width = data.shape
    limits.check_cells(size, width)
    matrix = data.tocsc(copy=True)
    matrix.sum_duplicates()
    headers = checked_names(names, width, "column") or default_names(width, "c")
    columns = []
    for header, (start, end) in zip(headers, pairwise(matrix.indptr.tolist())):
        zero = np.zeros(int(end - start < size), matrix.dtype)
        column = _column(header, np.concatenate([matrix.data[start:end], zero]))
        codes = column.codes[-1:].repeat(size)
        codes[matrix.indices[start:end]] = column.codes[: end - start]
        columns.append(replace(column, codes=codes))
    return Sheet(tuple(columns), size)


def _mapped_columns(data: Mapping[Any, Any]) -> list[tuple[Any, Any]]:
    for cells in data.values():
        if isinstance(cells, str | bytes | Mapping | Set) or not isinstance(cells, Sized):
            raise TcaError(
                "each column of a mapping must be a list of cells; for one row, give [row]"
            )
    if len(set(map(len, data.values()))) > 1:
        raise TcaError("the columns differ in length; for each object's items, give sets")
    return list(data.items())


def is_frame(data: Any) -> bool:
    """Whether the data has named columns."""
    if hasattr(data, "toarray"):
        return False
    framed = hasattr(data, "collect") or hasattr(data, "columns")
    return framed or isinstance(data, Sheet | Mapping) or _is_record_array(data)


def is_records(data: Any) -> bool:
    """Whether the data is a list of rows, each a mapping from column names to cells."""
    listing = isinstance(data, Sequence) and len(data) > 0
    return listing and all(isinstance(each, Mapping) for each in data)


def _is_record_array(data: Any) -> bool:
    return isinstance(data, np.ndarray) and data.dtype.names is not None


def to_sparse(data: Any) -> Sparse | None:
    """The crosses of a scipy sparse matrix, if it is one and holds only 0 and 1."""
    if not hasattr(data, "tocsr") or data.ndim != 2:
        return None
    limits.check_cells(0, data.shape[1])
    matrix = data.tocsr(copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not (matrix.data == 1).all():
        return None
    return Sparse(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), data.shape[1])


def to_matrix(data: Any) -> np.ndarray[Any, Any]:
    """A dense two-dimensional array. Cells of mixed types keep their types."""
    if hasattr(data, "toarray") and data.ndim == 2:
        limits.check_cells(*data.shape)
        data = data.toarray() if (cells := to_sparse(data)) is None else cells.dense()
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


def checked_names(names: Iterable[str] | None, count: int, what: str) -> tuple[str, ...] | None:
    if names is None:
        return None
    texts = tuple(map(str, names))
    if len(texts) != count:
        raise TcaError(f"{len(texts):,} {what} names were given for {count:,} {what}s")
    limits.check_names(texts)
    return texts


def _column(name: str, series: Any) -> RawColumn:
    kind = str(getattr(series, "dtype", getattr(series, "type", ""))).lower()
    categorical = kind.startswith(("categor", "enum", "dictionary"))
    declared = Declared("category", order=_order(series)) if categorical else Declared()
    gap = _gap(series, kind)
    if hasattr(series, "to_pylist") and not kind.startswith(("double", "float")):
        cells = np.array(series.to_pylist(), object)
    else:
        cells = np.asarray(series, None if kind else object)
    if cells.ndim != 1:
        return _faulty(name, len(cells), "holds more than one value in a cell")
    if cells.dtype.kind == "f" and kind.startswith(("int", "uint")):  # Gaps made floats of them.
        cells = np.array(series.to_list(), object)
    if cells.dtype.kind == "m":
        cells = cells / np.timedelta64(1, "s")
    if cells.dtype.kind == "f":
        return _floats(name, cells, declared, gap)
    if cells.dtype.kind in "biu":
        values, codes = np.unique(cells, return_inverse=True)
        return RawColumn(name, values.astype(TEXT), narrowed(codes, len(values)), declared)
    if cells.dtype.kind == "M":
        cells = cells.astype("M8[us]")
    absent = series.isna().tolist() if hasattr(series, "isna") else [False] * len(cells)
    builder = ColumnBuilder()
    try:
        builder.add(
            [
                gap if gone or cell is None else cell_text(cell)
                for cell, gone in zip(cells.tolist(), absent)
            ]
        )
    except UnicodeError:
        return _faulty(name, len(cells), "holds bytes that are not UTF-8; decode them first")
    return replace(builder.column(name), declared=declared)


def _faulty(name: str, size: int, fault: str) -> RawColumn:
    cells, codes = np.array(["?"], TEXT), np.zeros(size, np.int8)
    return RawColumn(name, cells, codes, fault=f"column {quoted(name)} {fault}")


def _gap(series: Any, kind: str) -> str:
    """How a file would spell this column's missing values.

    A frame's are what its reader made of blank cells, which among crosses say no. But a type
    that could have said False or 0, and Python's own None, mean that the cell is unknown.
    """
    in_frame = any(hasattr(series, method) for method in ("isna", "is_null"))
    nullable = kind.startswith("bool") or (
        hasattr(series, "isna") and kind.startswith(("int", "uint"))
    )
    return "" if in_frame and not nullable else "?"


def _order(series: Any) -> tuple[str, ...] | None:
    """The categories of an ordered categorical, from least to greatest."""
    if hasattr(series, "type"):
        whole = series.combine_chunks() if hasattr(series, "combine_chunks") else series
        categories = whole.dictionary.to_pylist() if series.type.ordered else None
    elif getattr(series.dtype, "ordered", str(series.dtype).startswith("Enum")):
        categories = series.dtype.categories
    else:
        categories = None
    return None if categories is None else tuple(map(cell_text, categories))


def _floats(name: str, cells: np.ndarray[Any, Any], declared: Declared, gap: str) -> RawColumn:
    values, codes = np.unique(cells, return_inverse=True)
    fault = None
    if np.isinf(values).any():
        fault = f"column {quoted(name)} holds an infinite number; make it finite, or NaN if unknown"
    # Through text, a 32-bit 0.1 stays 0.1.
    values = (values if values.itemsize >= 8 else values.astype(str)).astype(np.float64)
    has_fractions = (np.floor(values) < values).any()
    if len(values) <= (_FEW_FRACTIONS if has_fractions else FEW_TEXTS):
        values = np.array(
            [number_text(value) if value == value else gap for value in values.tolist()], TEXT
        )
    declared = declared if declared.type else Declared("number")
    return RawColumn(name, values, narrowed(codes, len(values)), declared, fault)


def cell_text(cell: object) -> str:
    """A Python value as a file would spell it."""
    if isinstance(cell, float):
        return number_text(float(cell))
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")
    return "?" if cell is None else str(cell)


def is_baskets(data: Any) -> bool:
    """Whether the data is a list or a mapping of each object's set of attributes."""
    items = data.values() if isinstance(data, Mapping) else data
    listing = isinstance(data, Mapping | Sequence) and len(data) > 0
    return listing and all(isinstance(each, Set) for each in items)
