"""The bytes of an input, and what the user said about how to read them."""

import io
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from os import PathLike
from pathlib import Path

import chardet

from tca_asp.data import limits
from tca_asp.data.errors import TcaError, TooLarge, quoted

PathName = str | PathLike[str]

_CHARSETS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "gb18030", "big5"),
)


@dataclass(frozen=True)
class Source:
    data: bytes
    path: Path | None = None
    charset: str | None = None
    header: bool | None = None
    """Whether the first row names the columns; None if the user did not say."""
    delimiter: str | None = None
    skip: int | None = None
    sheet: str | None = None
    id_given: bool = False

    @cached_property
    def encoding(self) -> str:
        name = (
            self.charset
            or chardet.detect(self.data, max_bytes=len(self.data) + 1, include_encodings=_CHARSETS)[
                "encoding"
            ]
        )
        if name is None:
            raise TcaError(
                "this is not text; name its format with --input-format, or its --charset"
            )
        return name

    def lines(self) -> Iterator[str]:
        """The lines with their ends, however those are written."""
        try:
            text = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline="")
        except LookupError:
            raise TcaError(f"--charset {quoted(self.encoding)} is not a known one") from None
        return chain([text.readline().removeprefix("\ufeff")], text)

    def text(self) -> str:
        return "".join(self.lines())

    def origin(self, format_name: str, *details: str) -> str:
        """The start of the note on how the file was understood."""
        return f"{format_name} ({', '.join([self.encoding.lower(), *details])})"


def read_bytes(path: PathName, most: int = limits.FILE_BYTES) -> bytes:
    """A file's bytes, or those of standard input for `-`."""
    too_large = TooLarge(f"the file is past the limit of {most >> 20:,} MB")
    data = io.BytesIO()
    try:
        if path != "-" and Path(path).stat().st_size > most:
            raise too_large
        with Path(path).open("rb") if path != "-" else sys.stdin.buffer as file:
            while piece := file.read(1 << 20):
                if data.write(piece) and data.tell() > most:
                    raise too_large
    except OSError as error:
        raise TcaError(f"cannot be read: {error.strerror}") from None
    return data.getvalue()
