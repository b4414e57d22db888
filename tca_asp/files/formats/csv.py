"""Delimited text with any of the usual separators, whatever the suffix, which is often wrong."""

from functools import partial

from tca_asp.files import delimited
from tca_asp.files.format import DELIMITED, Fit, Format, Holds

CSV = Format(
    "csv",
    (".csv",),
    read=partial(delimited.read_table, title="CSV"),
    recognise=lambda _: Fit.POSSIBLE,
    write=partial(delimited.write_sheet, delimiter=","),
    holds=Holds.UNKNOWN | Holds.VALUES,
    takes=DELIMITED,
)
"""What text in no other format is taken for."""

TSV = Format(
    "tsv",
    (".tsv", ".tab"),
    read=CSV.read,
    write=partial(delimited.write_sheet, delimiter="\t"),
    holds=CSV.holds,
    takes=DELIMITED,
)

DATA: Format = Format(
    "data",
    (".data", ".dat"),
    read=partial(delimited.read_table, title="CSV", headless=True),
    recognise=lambda source: Fit.POSSIBLE if source.suffix in DATA.suffixes else Fit.NONE,
    takes=DELIMITED,
)
"""UCI's files, which usually have no header."""
