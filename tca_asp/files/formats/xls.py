"""Excel's workbooks up to 2003."""

from typing import Any

from tca_asp.files.format import WORKBOOK, Fit, Format
from tca_asp.files.source import Source
from tca_asp.files.workbooks import Area, damaged_as, read_with_calamine
from tca_asp.schema.sheet import Sheet


def recognise(source: Source) -> Fit:
    return Fit.SIGNATURE if source.data.startswith(b"\xd0\xcf\x11\xe0") else Fit.NONE


def read(source: Source) -> Sheet:
    with damaged_as(".xls workbook"):
        return read_with_calamine(source, _areas, merges=True)


def _areas(page: Any) -> tuple[list[Area], list[Area]]:
    merged = ((*start, *end) for start, end in page.merged_cell_ranges)
    return [Area(*(place + 1 for place in corners)) for corners in merged], []


FORMAT = Format("xls", (".xls",), read, recognise, binary=True, takes=WORKBOOK)
