"""The rows of a large delimited file all at once, by Arrow's parser, which is slow to import.

Arrow gives the cells that the `csv` module gives, or else nothing: whatever is wrong with a file is
found and worded when it is read row by row.
"""

import csv
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as arrow
from numpy.typing import NDArray
from pyarrow import compute
from pyarrow import csv as arrow_csv

from tca_asp.base import limits
from tca_asp.bits.sets import Flags, Floats
from tca_asp.files.source import Source
from tca_asp.schema.amounts import PLAIN_NUMBER, PLAIN_NUMBERS_END, are_plain_numbers
from tca_asp.schema.cells import LIKELY_GAPS, SURE_GAPS
from tca_asp.schema.sheet import FEW_TEXTS, TEXT, Parsed, RawColumn, Sheet, gathered, narrowed

Texts = Any
"""An Arrow array of strings."""

_GAPS = (*SURE_GAPS, *LIKELY_GAPS)
_DECIMAL_MARKS = {"point": ".", "comma": ","}
_LEAST_BLOCK_BYTES, _BLOCK_BYTES_FOR_A_COLUMN = 1 << 20, 4_000
"""A block should fit a processor's cache, yet hold some hundreds of rows."""
_FIRST_CELLS, _LEAST_DIFFERENT = 32, 12
"""So many cells show whether a column is worth parsing: few numbers are quicker shared."""


def read_body(source: Source, delimiter: str, names: Sequence[str], line: int) -> Sheet | None:
    """The rows from `line` on, if each has a cell for every name."""
    is_utf8 = source.encoding.lower() in ("utf-8", "utf-8-sig") or (
        source.encoding == "ascii" and source.charset is None
    )
    data = source.data if is_utf8 else source.text().encode()
    has_quotes = b'"' in data
    keys = list(map(str, range(len(names))))
    block = max(_LEAST_BLOCK_BYTES, _BLOCK_BYTES_FOR_A_COLUMN * len(names))
    try:
        table = arrow_csv.read_csv(
            arrow.BufferReader(data),
            arrow_csv.ReadOptions(
                use_threads=False, block_size=block, skip_rows=line - 1, column_names=keys
            ),
            arrow_csv.ParseOptions(delimiter=delimiter, newlines_in_values=has_quotes),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(keys, arrow.string()), check_utf8=not data.isascii()
            ),
        )
    except ValueError:
        return None
    size, unread = table.num_rows, table.columns
    del table
    if not size or size * len(names) > limits.CELLS or _ends_inside_quotes(data, unread[-1]):
        return None
    has_spaces, columns = b" " in data, []
    for name in reversed(names):
        texts = unread.pop().combine_chunks()
        if has_spaces and compute.any(compute.starts_with(texts, " ")).as_py():
            if has_quotes:  # To Arrow, a quote after a space is no quote.
                return None
            texts = compute.ascii_ltrim(texts, " ")
        if compute.max(compute.binary_length(texts)).as_py() >= csv.field_size_limit():
            return None
        columns.append(_parsed_column(name, texts) or _text_column(name, texts))
    return Sheet(tuple(reversed(columns)), size)


def _ends_inside_quotes(data: bytes, last_column: Texts) -> bool:
    last_cell: str = last_column[-1].as_py()
    return data.endswith(b'"' + last_cell.replace('"', '""').encode())


def _text_column(name: str, texts: Texts) -> RawColumn:
    shared = texts.dictionary_encode()
    if len(shared.dictionary) > FEW_TEXTS:
        return gathered(name, texts.to_pylist())
    cells = np.array(shared.dictionary.to_pylist(), TEXT)
    codes = np.from_dlpack(shared.indices).view(np.int32)
    return RawColumn(name, cells, narrowed(codes, len(cells)))


def _parsed_column(name: str, texts: Texts) -> RawColumn | None:
    """The column as floats, if it holds many plain numbers and otherwise only gaps."""
    first = {text.replace(",", ".") for text in texts[:_FIRST_CELLS].to_pylist()}.difference(_GAPS)
    if len(first) < _LEAST_DIFFERENT or not are_plain_numbers(first):
        return None
    _, offsets, values = texts.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(texts) + 1)
    letters = np.frombuffer(values, np.uint8, bounds[-1])
    marks = [word for word, mark in _DECIMAL_MARKS.items() if (letters == ord(mark)).any()]
    if len(marks) > 1:
        return None
    parsed = Parsed(letters, bounds[:-1], bounds[1:], marks[0] if marks else None)
    if parsed.decimal == "comma":
        texts = compute.replace_substring(texts, ",", ".")
    if (numbers := _numbers(texts, parsed)) is None:
        return None
    codes = narrowed(np.arange(len(numbers), dtype=np.int32), len(numbers))
    return RawColumn(name, numbers, codes, parsed=parsed)


def _numbers(texts: Texts, parsed: Parsed) -> Floats | None:
    """Each cell's number, or NaN for a gap. Arrow takes more for a number than we do, such as 007."""
    initials = parsed.letters.take(parsed.starts, mode="clip")
    known = (initials >= ord("+")) & (initials <= ord("9")) & (parsed.starts < parsed.ends)
    has_gaps = not known.all()
    if has_gaps and set(_chosen(texts, ~known).unique().to_pylist()).difference(_GAPS):
        return None
    try:
        floats = (_chosen(texts, known) if has_gaps else texts).cast(arrow.float64())
    except ValueError:
        return None
    numbers = np.from_dlpack(floats).view(np.float64)
    if not -PLAIN_NUMBERS_END < numbers.min() <= numbers.max() < PLAIN_NUMBERS_END:
        return None
    if (doubtful := known & _may_not_be_plain(parsed, initials)).any():
        plain = compute.match_substring_regex(_chosen(texts, doubtful), f"^{PLAIN_NUMBER}$")
        if not compute.all(plain).as_py():
            return None
    if has_gaps:
        numbers, found = np.full(len(known), np.nan), numbers
        numbers[known] = found
    return numbers


def _may_not_be_plain(parsed: Parsed, initials: NDArray[np.uint8]) -> Flags:
    """The cells with a leading zero or an exponent. To match all would take longer than to parse."""
    signed = (initials == ord("-")) | (initials == ord("+"))
    after_sign = np.add(parsed.starts, signed, dtype=np.intp)
    first = parsed.letters.take(after_sign, mode="clip")
    second = parsed.letters[1:].take(after_sign, mode="clip")
    doubtful: Flags = (first == ord("0")) & (second >= ord("0"))
    exponents = np.flatnonzero(parsed.letters > ord("9")).astype(parsed.ends.dtype)
    doubtful[np.searchsorted(parsed.ends, exponents, side="right")] = True
    return doubtful


def _chosen(texts: Texts, rows: Flags) -> Texts:
    # Arrow would import pandas to convert an array.
    bits = arrow.py_buffer(np.packbits(rows, bitorder="little"))
    return texts.filter(arrow.Array.from_buffers(arrow.bool_(), len(rows), [None, bits]))
