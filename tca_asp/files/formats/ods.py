"""OpenDocument spreadsheets, as LibreOffice saves them."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from tca_asp.files.format import WORKBOOK, Fit, Format
from tca_asp.files.source import Source
from tca_asp.files.workbooks import Area, checked_archive, damaged_as, read_with_calamine
from tca_asp.schema.sheet import Sheet

_MEDIA_TYPE = b"application/vnd.oasis.opendocument.spreadsheet"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def recognise(source: Source) -> Fit:
    zipped = source.data.startswith(b"PK\3\4")
    typed = _MEDIA_TYPE in source.data[:200] or source.suffix == ".ods"
    return Fit.SIGNATURE if zipped and typed else Fit.NONE


def read(source: Source) -> Sheet:
    with damaged_as(".ods workbook"):
        markup = checked_archive(source).read("content.xml")
        return read_with_calamine(source, lambda page: _areas(markup, page.name), merges=False)


def _areas(markup: bytes, title: str) -> tuple[list[Area], list[Area]]:
    """The merged cells and the formulas without a value, of which calamine does not tell."""
    from defusedxml.ElementTree import fromstring

    merged: list[Area] = []
    uncomputed: list[Area] = []
    if b"-spanned" in markup or b":formula" in markup:
        tables = fromstring(markup).iter(_TABLE + "table")
        for row, column, cell in _cells(
            next(each for each in tables if each.get(_TABLE + "name") == title)
        ):
            height, width = (_count(cell, f"number-{side}-spanned") for side in ("rows", "columns"))
            if height > 1 or width > 1:
                merged.append(Area(row, column, row + height - 1, column + width - 1))
            if cell.get(_TABLE + "formula") and cell.get(_VALUE_TYPE) is None and not len(cell):
                uncomputed.append(Area(row, column, row, column))
    return merged, uncomputed


def _cells(table: Element) -> Iterator[tuple[int, int, Element]]:
    row = 1
    for line in table.iter(_TABLE + "table-row"):
        column = 1
        for cell in line:
            yield row, column, cell
            column += _count(cell, "number-columns-repeated")
        row += _count(line, "number-rows-repeated")


def _count(element: Element, attribute: str) -> int:
    return int(element.get(_TABLE + attribute, "1"))


FORMAT = Format("ods", (".ods",), read, recognise, binary=True, takes=WORKBOOK)
