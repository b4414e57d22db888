"""KEEL's .dat: ARFF with `@inputs` and `@outputs`, and `<null>` for a missing cell."""

from dataclasses import replace

from tca_asp.data.sheet import Sheet
from tca_asp.files.format import Fit, Format
from tca_asp.files.formats import arff
from tca_asp.files.source import Source


def recognise(source: Source) -> Fit:
    """The suffix tells it from ARFF, whose reader takes the roles too."""
    return arff.recognise(source) if source.suffix == ".dat" else Fit.NONE


def read(source: Source) -> Sheet:
    return replace(arff.read(source), origin=source.origin("KEEL"))


FORMAT = Format("keel", (".dat",), read, recognise)
