"""The stock encodings, and whether they have been edited."""

import hashlib
from pathlib import Path

from tca_asp.base.bundled import bundled_folder
from tca_asp.base.errors import TcaError, quoted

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


def criterion_paths() -> dict[str, Path]:
    """The file that states each criterion's matrix. The built-in criteria do not run these."""
    paths = (bundled_folder("encodings") / "reducts").glob("*.lp")
    return dict(sorted((path.stem, path) for path in paths))


def stock_encoding(kind: str) -> str:
    """The text of the encoding that a kind of concept runs by default, or of a criterion's matrix.

    Args:
        kind: `oe`, `ae`, `classical`, `merged` or `central`; or a name that `preserve` takes,
            except `incidence`; or `dominance`.

    >>> "extent(" in stock_encoding("classical")
    True
    >>> "discerns(" in stock_encoding("positive-region")
    True
    """
    paths = {name: encoding_path(name) for name in STOCK_DIGESTS} | criterion_paths()
    if (kind := kind.removesuffix(".lp")) not in paths:
        raise TcaError(f"there is no stock encoding {quoted(kind)}; there are {', '.join(paths)}")
    return paths[kind].read_text("utf-8")


def digest(kind: str) -> str:
    # A loop over tiny contexts asks every time, and would notice the making of a `Path`.
    with open(f"{bundled_folder('encodings')}/{kind}.lp", "rb", buffering=0) as file:  # noqa: PTH123
        return hashlib.sha256(file.readall().replace(b"\r\n", b"\n")).hexdigest()[:16]


def is_unedited(kind: str) -> bool:
    return digest(kind) == STOCK_DIGESTS[kind]
