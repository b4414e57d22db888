"""CSV, with any of the usual separators. It is what text in no other format is taken for."""

from functools import partial

from tca_asp.files import delimited
from tca_asp.files.format import DELIMITED, Fit, Format, Holds

FORMAT = Format(
    "csv",
    (".csv",),
    read=partial(delimited.read_table, title="CSV"),
    recognise=lambda _: Fit.POSSIBLE,
    write=partial(delimited.write_sheet, delimiter=","),
    holds=Holds.UNKNOWN | Holds.VALUES,
    takes=DELIMITED,
)
