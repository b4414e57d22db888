"""KEEL's .dat: ARFF with `@inputs` and `@outputs`, and `<null>` for a missing cell."""

from dataclasses import replace

from tca_asp.files.format import Format
from tca_asp.files.formats import arff
from tca_asp.files.source import Source
from tca_asp.schema.sheet import Sheet


def read(source: Source) -> Sheet:
    return replace(arff.read(source), origin=source.origin("KEEL"))


# Only the suffix tells it from ARFF, whose reader takes the roles too.
FORMAT = Format("keel", (".dat",), read, opening=arff.FORMAT.opening, comment=arff.FORMAT.comment)
