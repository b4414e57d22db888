"""Tab-separated values. They are read as CSV is, since the suffix is often wrong."""

from functools import partial

from tca_asp.files import delimited
from tca_asp.files.format import DELIMITED, Format, Holds

FORMAT = Format(
    "tsv",
    (".tsv", ".tab"),
    read=partial(delimited.read_table, title="CSV"),
    write=partial(delimited.write_sheet, delimiter="\t"),
    holds=Holds.UNKNOWN | Holds.VALUES,
    takes=DELIMITED,
)
