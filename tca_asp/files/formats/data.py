"""UCI's .data: delimited rows, usually without a header."""

from functools import partial

from tca_asp.files import delimited
from tca_asp.files.format import DELIMITED, Fit, Format

_SUFFIXES = (".data", ".dat")

FORMAT = Format(
    "data",
    _SUFFIXES,
    read=partial(delimited.read_table, title="CSV", headless=True),
    recognise=lambda source: Fit.POSSIBLE if source.suffix in _SUFFIXES else Fit.NONE,
    takes=DELIMITED,
)
