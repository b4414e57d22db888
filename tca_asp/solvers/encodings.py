"""The stock encodings, and whether they have been edited."""

import hashlib
from pathlib import Path

from tca_asp.base.bundled import bundled_folder
from tca_asp.base.errors import check_choice

STOCK_DIGESTS = {
    "oe": "c4b837673d569686",
    "ae": "37f998f8192983a6",
    "classical": "b660eddbafba3947",
    "merged": "58eedf8aacaeca76",
    "central": "636347110be2e7c8",
}
"""The start of each stock file's SHA-256. Only a file that matches may give way to the lister."""


def encoding_path(kind: str) -> Path:
    return bundled_folder("encodings") / f"{kind}.lp"


def stock_encoding(kind: str) -> str:
    """The text of the encoding that a kind of concept runs by default.

    Args:
        kind: `oe`, `ae`, `classical`, `merged` or `central`.

    >>> "extent(" in stock_encoding("classical")
    True
    """
    check_choice(kind := kind.removesuffix(".lp"), "kind", STOCK_DIGESTS)
    return encoding_path(kind).read_text("utf-8")


def digest(kind: str) -> str:
    # A loop over tiny contexts asks every time, and would notice the making of a `Path`.
    with open(f"{bundled_folder('encodings')}/{kind}.lp", "rb", buffering=0) as file:  # noqa: PTH123
        return hashlib.sha256(file.readall().replace(b"\r\n", b"\n")).hexdigest()[:16]


def is_unedited(kind: str) -> bool:
    return digest(kind) == STOCK_DIGESTS[kind]
